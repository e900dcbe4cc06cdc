//! Experiment files: TOML whose keys are the names of the flags.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use soupstat_message::{Error, Explain, Result, SIGNATURE, excerpt, input_error, message, refuse};
use toml::de::{DeTable, DeValue};

use super::builder::{ExperimentBuilder, SettingEntry};
use super::definition::Experiment;
use super::given::{Assignment, assign};
use super::named_files::{Files, NoFiles};
use super::settings::{SETTINGS, Setting, ValueForm};
use super::worlds::Worlds;
use super::{keys, numbers};
use crate::pattern::Pattern;

/// The newest version of experiment files and results folders.
pub(crate) const FORMAT: u64 = 3;
pub(crate) const EXPERIMENT_FILE: &str = "experiment.toml";

/// The keys that hold a start itself, each paired with the setting that then only names the start.
/// `cells` holds a pattern as RLE, and `stack` identifies a stack that is saved beside the file.
const CONTENTS: [(&str, &str); 2] = [("cells", "pattern"), ("stack", "worlds")];

/// The format that a file states, or else 1. Fails for a newer format. Call this before parsing,
/// since such a file may hold anything.
pub(crate) fn check_format(text: &str) -> Result<u64> {
    let stated =
        text.lines().find_map(|line| line.trim().strip_prefix("format")?.trim().strip_prefix('='));
    let number = |value: &str| {
        numbers::whole(value.split('#').next().unwrap_or("").trim().trim_matches('"'), 1..=u64::MAX)
    };
    match stated.map(number).transpose().map_err(|error| error.within("format"))? {
        Some(format) if format > FORMAT => {
            refuse!(
                "the file has format {format}, and this soupstat reads up to format {FORMAT}; install a newer soupstat"
            )
        }
        format => Ok(format.unwrap_or(1)),
    }
}

/// Turns values such as `True` into lower case, which is all that TOML accepts.
fn lower_booleans(text: &str) -> String {
    let is_boolean = |line: &str| {
        let value = line.split_once('=').and_then(|(_, value)| value.split('#').next());
        value.is_some_and(|value| {
            ["true", "false"].contains(&value.trim().to_ascii_lowercase().as_str())
        })
    };
    text.split_inclusive('\n')
        .map(|line| if is_boolean(line) { line.to_ascii_lowercase() } else { line.into() })
        .collect()
}

/// Spells a TOML value as it would be typed after its flag.
fn as_flag(value: &DeValue) -> Result<String> {
    Ok(match value {
        DeValue::String(text) => text.to_string(),
        DeValue::Integer(number) if number.radix() == 10 => number.as_str().into(),
        DeValue::Float(number) => number.as_str().into(),
        DeValue::Boolean(switch) => switch.to_string(),
        DeValue::Array(items) if !items.iter().any(|item| item.get_ref().is_array()) => {
            items.iter().map(|item| as_flag(item.get_ref())).collect::<Result<Vec<_>>>()?.join(",")
        }
        _ => refuse!("expected a decimal number, a text in quotes, or a list of them"),
    })
}

/// The advice to append to a TOML syntax error in this line. It may be empty.
fn syntax_hint(line: &str) -> &'static str {
    let value = line.split_once('=').map_or("", |(_, value)| value.trim());
    if value.contains('\\') {
        "; put a Windows path in single quotes"
    } else if value.starts_with(['"', '\'', '[']) || value.is_empty() {
        ""
    } else if value.contains(',') {
        "; write a list as [0.1, 0.5], and a decimal comma as a point (0.5)"
    } else {
        "; put all but plain numbers in straight quotes, like \"100x50\""
    }
}

/// Notes that a size such as `[30, 20]` is two squares, though it looks like a width and a height.
fn note_on_pair(key: &str, value: &DeValue) -> Option<String> {
    let [first, second] = value.as_array()?.as_ref() else { return None };
    let (first, second) = (first.get_ref().as_integer()?, second.get_ref().as_integer()?);
    ["size", "soup"].contains(&key).then(|| {
        format!(
            "[{first}, {second}] is a sweep over two squares; for one rectangle, write \"{first}x{second}\""
        )
    })
}

/// Reads the text of an experiment file. It may hold a pattern, but not name a file.
impl FromStr for Experiment {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        ExperimentBuilder::from_text(text, "the experiment", &NoFiles)?.build()
    }
}

impl ExperimentBuilder {
    /// Starts from the text of an experiment file. Messages call it `name`.
    pub(crate) fn from_text(text: &str, name: &str, files: &dyn Files) -> Result<Self> {
        check_format(text).map_err(|error| error.within(name))?;
        let text = lower_booleans(text);
        let line = |offset: usize| text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        let place = |offset: usize| format!("{}, line {}", name, line(offset) + 1);
        let table = DeTable::parse(&text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let line = text.lines().nth(line(offset)).unwrap_or("").trim();
            input_error(format!(
                "{}: {} in `{}`{}",
                place(offset),
                error.message(),
                excerpt(line),
                syntax_hint(line)
            ))
        })?;
        let table = table.get_ref();
        let mut lines: Vec<_> = table.iter().collect();
        // `cells` and `stack` come first, so that `pattern` and `worlds` are then not read as
        // files.
        lines.sort_by_key(|(key, _)| (!is_content(key.get_ref()), key.span().start));

        let mut builder = Self::default();
        for (key, value) in lines {
            builder.read_line(
                key.get_ref(),
                value.get_ref(),
                table,
                files,
                place(key.span().start),
            )?;
        }
        Ok(builder)
    }

    fn read_line(
        &mut self,
        key: &str,
        value: &DeValue,
        table: &DeTable,
        files: &dyn Files,
        place: String,
    ) -> Result<()> {
        let at_line = |error: Error| error.within(&place);
        if key == "format" {
            return Ok(());
        } else if value.is_table() {
            refuse!("{place}: [{}] is a section; put all keys at the top level", excerpt(key));
        }
        let setting = keys::find(CONTENTS.iter().find(|(own, _)| *own == key).map_or(key, |c| c.1));
        let setting = setting.map_err(at_line)?;
        let text = as_flag(value).map_err(at_line)?;
        if is_content(key) {
            let name =
                table.iter().find(|(key, _)| key.get_ref().eq_ignore_ascii_case(setting.key));
            let name =
                name.map(|(_, name)| as_flag(name.get_ref())).transpose().map_err(at_line)?;
            let value =
                content(key, &text, name.map(|name| name.trim().into()), files).map_err(at_line)?;
            self.entries.insert(
                setting.key,
                SettingEntry { value: Ok(value), place: Some(place), note: None },
            );
        } else if self.entries.contains_key(setting.key) {
            let is_mere_name =
                |&(own, named): &(&str, &str)| named == setting.key && table.contains_key(own);
            if !CONTENTS.iter().any(is_mere_name) {
                refuse!("{place}: {} is set twice", setting.key);
            }
        } else {
            let text = if setting.form == ValueForm::Name { text.trim() } else { &text };
            let read = self.read(setting, text, files, Some(place.clone()));
            read.map_err(|error| {
                error.within(message!("{}, {}", place, soupstat_message::key(setting.key)))
            })?;
            if let Some(entry) = self.entries.get_mut(setting.key) {
                entry.note = entry.note.take().or(note_on_pair(setting.key, value));
            }
        }
        Ok(())
    }
}

fn is_content(key: &str) -> bool {
    CONTENTS.iter().any(|(own, _)| *own == key)
}

fn content(key: &str, text: &str, name: Option<String>, files: &dyn Files) -> Result<Assignment> {
    if key == "cells" {
        let mut pattern = Pattern::parse(text)?;
        pattern.name = name.unwrap_or(pattern.name);
        return Ok(assign(Some(Arc::new(pattern)), |given| &mut given.pattern));
    }
    let worlds = Worlds::of_stack(name.unwrap_or("worlds".into()), files.stack(text)?);
    Ok(assign(Some(worlds), |given| &mut given.worlds))
}

fn as_toml(setting: &Setting, value: &str) -> String {
    match setting.form {
        ValueForm::Real if !value.contains('.') => format!("{value}.0"),
        ValueForm::Real => value.into(),
        ValueForm::Plain if value.parse::<i64>().is_ok() || value.parse::<bool>().is_ok() => {
            value.into()
        }
        // A rule needs no escapes, and there may be 262,144 of them.
        ValueForm::Plain if setting.key == "rule" => ["\"", value, "\""].concat(),
        ValueForm::Plain | ValueForm::Name => toml::Value::from(excerpt(value)).to_string(),
    }
}

/// Spells a setting's values as one value of TOML, unless there are none.
pub(super) fn values_as_toml(setting: &Setting, values: &[String]) -> Option<String> {
    let values: Vec<_> = values.iter().map(|value| as_toml(setting, value)).collect();
    Some(match &values[..] {
        [] => return None,
        [value] => value.clone(),
        _ if values.len() <= 8 => format!("[{}]", values.join(", ")),
        _ => {
            let lines = values.chunks(8).map(|line| format!("    {},\n", line.join(", ")));
            format!("[\n{}]", lines.collect::<String>())
        }
    })
}

impl fmt::Display for Experiment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# {SIGNATURE}. `soupstat run` on this file resumes or extends its folder.")?;
        writeln!(f, "format = {FORMAT}")?;
        for setting @ Setting { key, write, .. } in SETTINGS {
            if let Some(value) = values_as_toml(setting, &write(self)) {
                writeln!(f, "{key} = {value}")?;
            }
        }
        if let Some(stack) = self.stack() {
            writeln!(f, "stack = \"{stack}\"")?;
        }
        if let Some(pattern) = &self.pattern {
            let (width, height) = (pattern.size.width(), pattern.size.height());
            writeln!(f, "cells = '''\nx = {width}, y = {height}\n{}'''", pattern.to_rle())?;
        }
        Ok(())
    }
}
