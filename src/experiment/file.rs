//! Experiment files: TOML with the flags for keys.

use std::{fmt, path::Path, sync::Arc};

use toml::de::{DeTable, DeValue};

use super::builder::{KEYS, Setting, known_key};
use super::{Experiment, ExperimentBuilder, Series, numbers};
use crate::disk::SIGNATURE;
use crate::error::{Error, Result, refuse};
use crate::pattern::Pattern;
use crate::text::{self, excerpt};

/// The version of experiment files and results folders.
pub(crate) const FORMAT: u64 = 1;
pub(crate) const EXPERIMENT_FILE: &str = "experiment.toml";

/// Fails for a newer format. It comes before all else, since such a file may hold anything.
pub(crate) fn check_format(text: &str) -> Result<()> {
    let stated =
        text.lines().find_map(|line| line.trim().strip_prefix("format")?.trim().strip_prefix('='));
    let number = |value: &str| {
        numbers::whole(value.split('#').next().unwrap_or("").trim().trim_matches('"'), 1..=u64::MAX)
    };
    match stated.map(number).transpose().map_err(|error| error.within("format"))? {
        Some(format) if format > FORMAT => {
            refuse!(
                "it has format {format}, and this soupstat reads up to format {FORMAT}; install a newer soupstat"
            )
        }
        _ => Ok(()),
    }
}

/// TOML knows `true` and `false` only in lower case.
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

/// A value as it would be typed after its flag.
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

impl ExperimentBuilder {
    /// Starts from an experiment file, whose values later calls override.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let read = Self::from_text(&text::read_file(path)?, path)?;
        Ok(Self { file: Some(path.into()), unflagged: Some(Arc::new(read.clone())), ..read })
    }

    pub(crate) fn from_text(text: &str, path: &Path) -> Result<Self> {
        check_format(text).map_err(|error| error.within(path.display()))?;
        let text = lower_booleans(text);
        let line = |offset: usize| text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        let place = |offset: usize| format!("{}, line {}", path.display(), line(offset) + 1);
        let table = DeTable::parse(&text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let line = text.lines().nth(line(offset)).unwrap_or("").trim();
            Error::input(format!(
                "{}: {} in `{}`{}",
                place(offset),
                error.message(),
                excerpt(line),
                syntax_hint(line)
            ))
        })?;
        let mut entries: Vec<_> = table.get_ref().iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);

        let (mut builder, mut cells) = (Self::default(), None);
        for (key, value) in entries {
            let place = place(key.span().start);
            let mut read = || {
                match key.get_ref().as_ref() {
                    "format" => {}
                    "cells" => cells = Some(Pattern::parse(&as_flag(value.get_ref())?)?),
                    key if value.get_ref().is_table() => {
                        refuse!("[{}] is a section; put all keys at the top level", excerpt(key))
                    }
                    key => {
                        let (key, text) = (known_key(key)?, as_flag(value.get_ref())?);
                        if builder
                            .settings
                            .insert(key, Setting { text, place: Some(place.clone()) })
                            .is_some()
                        {
                            refuse!("{key} is set twice");
                        }
                    }
                }
                Ok(())
            };
            read().map_err(|error| error.within(&place))?;
        }
        // With `cells`, `pattern` is only their name.
        let pattern = match cells {
            Some(mut pattern) => {
                pattern.name =
                    builder.get("pattern", |name| Ok(name.to_string()))?.unwrap_or(pattern.name);
                Some(pattern)
            }
            None => {
                let base = path.parent().unwrap_or(Path::new(""));
                let find = |name: &str| {
                    (!name.eq_ignore_ascii_case("none"))
                        .then(|| Pattern::find(name, base))
                        .transpose()
                };
                builder.get("pattern", find)?.flatten()
            }
        };
        Ok(Self { pattern: pattern.map(Arc::new), ..builder })
    }
}

impl Experiment {
    /// A file of the same experiment with this one's `runs` and `series`, if changing just those
    /// two lines does it.
    pub(crate) fn amend(&self, text: &str, path: &Path) -> Option<String> {
        let values = self.values();
        let amend_line = |line: &str| {
            let key = line.split_once('=')?.0.trim();
            let (_, value) =
                values.iter().find(|(own, _)| *own == key && ["runs", "series"].contains(own))?;
            let comment = line.find('#').map_or(String::new(), |at| format!(" {}", &line[at..]));
            Some(format!("{key} = {}{comment}", as_toml(key, &value[0])))
        };
        let text: String =
            text.lines().map(|line| amend_line(line).unwrap_or(line.into()) + "\n").collect();
        (ExperimentBuilder::from_text(&text, path).ok()?.build().ok()? == *self).then_some(text)
    }

    /// Each key with its values, as they would be typed. A key that is not in use has none.
    pub(crate) fn values(&self) -> Vec<(&'static str, Vec<String>)> {
        fn all<T: ToString>(values: impl IntoIterator<Item = T>) -> Vec<String> {
            values.into_iter().map(|value| value.to_string()).collect()
        }
        let series = match self.series {
            Series::Auto => "auto".into(),
            Series::All => "all".into(),
            Series::First(runs) => runs.to_string(),
        };
        let values: [Vec<String>; KEYS.len()] = [
            all([self.runs]),
            all([self.generations()]),
            all([self.seed]),
            all(&self.rules),
            all(&self.boundaries),
            all(&self.sizes),
            all(self.densities.iter().filter(|_| self.pattern.is_none())),
            all(&self.synchronies),
            all(&self.noises),
            all(self.pattern.iter().map(|pattern| &pattern.name)),
            all(self
                .pattern
                .iter()
                .map(|_| self.at.map_or("centred".into(), |(x, y)| format!("{x},{y}")))),
            all([self.timeline.every]),
            all([series]),
            all([self.confidence.level]),
            all([self.confidence.interval]),
            all(self.precision),
            all(self.timeline.burn_in),
            all([self.census]),
        ];
        KEYS.into_iter().zip(values).collect()
    }
}

fn as_toml(key: &str, value: &str) -> String {
    let is_float = ["density", "synchrony", "noise", "confidence", "precision"].contains(&key);
    match value {
        _ if is_float && !value.contains('.') => format!("{value}.0"),
        _ if is_float || key == "census" || (key != "pattern" && value.parse::<i64>().is_ok()) => {
            value.into()
        }
        _ => toml::Value::from(excerpt(value)).to_string(),
    }
}

pub(super) fn write(experiment: &Experiment, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    writeln!(f, "# {SIGNATURE}. `soupstat run` on this file resumes or extends its folder.")?;
    writeln!(f, "format = {FORMAT}")?;
    for (key, values) in experiment.values() {
        let values: Vec<String> = values.iter().map(|value| as_toml(key, value)).collect();
        match &values[..] {
            [] => {}
            [value] => writeln!(f, "{key} = {value}")?,
            _ if values.len() <= 8 => writeln!(f, "{key} = [{}]", values.join(", "))?,
            _ => {
                writeln!(f, "{key} = [")?;
                values.chunks(8).try_for_each(|line| writeln!(f, "    {},", line.join(", ")))?;
                writeln!(f, "]")?;
            }
        }
    }
    let Some(pattern) = &experiment.pattern else { return Ok(()) };
    let (width, height) = (pattern.size.width, pattern.size.height);
    writeln!(f, "cells = '''\nx = {width}, y = {height}\n{}'''", pattern.to_rle())
}
