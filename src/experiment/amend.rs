//! Changes an experiment file into that of another experiment, and keeps what the user wrote there.

use std::path::Path;

use toml::de::DeTable;

use super::builder::ExperimentBuilder;
use super::definition::Experiment;
use super::file::values_as_toml;
use super::keys;
use super::settings::{SETTINGS, ValueForm};
use crate::text;

impl Experiment {
    /// The text of the experiment file at `path`, with as few changes as make it describe this
    /// experiment. Returns `None` if the file is missing, or new values are not enough.
    pub(crate) fn amended_file(&self, path: &Path) -> Option<String> {
        let parse = |text: &str| ExperimentBuilder::from_text(text, path, path.parent()?).ok();
        let read = |text: &str| parse(text)?.build().ok();
        let mut text = text::read_file(path).ok()?;
        let mut stated = read(&text)?;
        if stated != *self && text == stated.to_string() {
            return Some(self.to_string());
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
            let values = (setting.write)(self);
            if values != (setting.write)(stated) {
                let is_its_key =
                    |key: &str| keys::find(key).is_ok_and(|own| own.key == setting.key);
                let value = values_as_toml(setting, &values).unwrap_or("\"none\"".into());
                if !replace_value(&mut text, &is_its_key, &value)? {
                    text += if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
                    text += &format!("{} = {value}\n", setting.key);
                }
            }
        }
        if self.format() != stated.format() {
            replace_value(&mut text, &|key| key == "format", &self.format().to_string())?;
        }
        Some(text)
    }
}

/// Replaces the value of a key, and returns whether `text` has that key.
fn replace_value(text: &mut String, is_key: &dyn Fn(&str) -> bool, value: &str) -> Option<bool> {
    let table = DeTable::parse(text).ok()?;
    let found = table.get_ref().iter().find(|(key, _)| is_key(key.get_ref()));
    let Some(span) = found.map(|(_, old)| old.span()) else { return Some(false) };
    text.replace_range(span, value);
    Some(true)
}
