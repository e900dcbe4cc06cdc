//! Changes an experiment file into that of another experiment, and keeps what the user wrote there.

use toml::de::DeTable;

use super::builder::ExperimentBuilder;
use super::definition::Experiment;
use super::file::{FORMAT, values_as_toml};
use super::keys;
use super::named_files::Files;
use super::settings::{SETTINGS, ValueForm};

impl Experiment {
    /// The text that makes the experiment file `old` describe this experiment, or `None` if that is
    /// `old` itself. It changes as little as it can, and keeps every comment.
    pub(crate) fn amended(&self, old: String, files: &dyn Files) -> Option<String> {
        let fresh = self.to_string();
        if old == fresh {
            return None;
        }
        let mut text = self.with_new_values(old.clone(), files).unwrap_or(fresh);
        let kept: Vec<_> = comments(&text).collect();
        let lost: Vec<_> = comments(&old).filter(|comment| !kept.contains(comment)).collect();
        lost.into_iter().for_each(|comment| add_line(&mut text, comment));
        (text != old).then_some(text)
    }

    /// The `text` of an experiment file with this experiment's values. Returns `None` if the user
    /// has not touched the text, or if new values are not enough.
    fn with_new_values(&self, mut text: String, files: &dyn Files) -> Option<String> {
        let parse = |text: &str| ExperimentBuilder::from_text(text, "", files).ok();
        let read = |text: &str| parse(text)?.build().ok();
        replace_value(&mut text, &|key| key == "format", &FORMAT.to_string());
        let mut stated = read(&text)?;
        if stated != *self && text == stated.to_string() {
            return None;
        }
        // A new value may change the default of another setting, which a second pass then states.
        for _ in 0..2 {
            if stated != *self {
                text = self.amend(text, &stated)?;
                stated = read(&text)?;
            }
        }
        (stated == *self).then_some(text)
    }

    /// Writes this experiment's values into `text`, wherever they are not the `stated` ones.
    fn amend(&self, mut text: String, stated: &Self) -> Option<String> {
        for setting in SETTINGS.iter().filter(|setting| setting.form != ValueForm::Name) {
            let values = setting.values(self);
            if values != setting.values(stated) {
                let is_its_key =
                    |key: &str| keys::find(key).is_ok_and(|own| own.key == setting.key);
                let value = values_as_toml(setting, &values).unwrap_or("\"none\"".into());
                if !replace_value(&mut text, &is_its_key, &value)? {
                    add_line(&mut text, &format!("{} = {value}", setting.key));
                }
            }
        }
        Some(text)
    }
}

fn add_line(text: &mut String, line: &str) {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text.extend([line, "\n"]);
}

/// Each line's comment: the rest of the line from the first `#` that is not in quotes.
fn comments(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| {
        let mut quote = None;
        let start = line.find(|character| {
            match quote {
                None if matches!(character, '"' | '\'') => quote = Some(character),
                Some(opening) if opening == character => quote = None,
                _ => {}
            }
            quote.is_none() && character == '#'
        });
        Some(&line[start?..])
    })
}

/// Replaces the value of a key, and returns whether `text` has that key.
fn replace_value(text: &mut String, is_key: &dyn Fn(&str) -> bool, value: &str) -> Option<bool> {
    let table = DeTable::parse(text).ok()?;
    let found = table.get_ref().iter().find(|(key, _)| is_key(key.get_ref()));
    let Some(span) = found.map(|(_, old)| old.span()) else { return Some(false) };
    text.replace_range(span, value);
    Some(true)
}
