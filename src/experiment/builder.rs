//! Collects an experiment's settings, each with where it came from.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use soupstat_message::{Error, Explain, Message, Result, flag, key, message};

use super::given::{Assignment, Given};
use super::named_files::Files;
use super::settings::{SETTINGS, Setting, ValueForm};
use super::{keys, numbers};

/// What gave a setting its value. Later variants override earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum SetBy {
    Nothing,
    File,
    /// A flag, or a call to a method of the builder.
    Flag,
}

/// The value that was given for one setting.
#[derive(Clone)]
pub(super) struct SettingEntry {
    /// The value, or its error. The error is reported only if nothing overrides this entry.
    pub(super) value: Result<Assignment>,
    /// The file and line, if the value came from a file.
    pub(super) place: Option<String>,
    /// A note on how the value was read, if the user may have meant something else.
    pub(super) note: Option<String>,
}

/// Collects the settings of an [`Experiment`](crate::Experiment). [`build`](Self::build) checks the
/// settings together.
///
/// ```
/// use soupstat::{Boundary, Experiment};
///
/// let sweep = Experiment::builder().boundaries([Boundary::Dead, Boundary::Torus]).size(64, 64);
/// assert_eq!(sweep.set("density", "0.1:0.9:0.1")?.build()?.conditions().len(), 18);
/// # Ok::<(), soupstat::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct ExperimentBuilder {
    pub(super) entries: BTreeMap<&'static str, SettingEntry>,
    pub(super) file: Option<PathBuf>,
    /// The entries of the experiment file, before any flag overrode them.
    pub(super) unflagged: BTreeMap<&'static str, SettingEntry>,
}

impl ExperimentBuilder {
    /// Sets a key from the text of its flag.
    pub(crate) fn set_with(mut self, key: &str, value: &str, files: &dyn Files) -> Result<Self> {
        self.read(keys::find(key)?, value, files, None)?;
        Ok(self)
    }

    pub(super) fn read(
        &mut self,
        setting: &Setting,
        text: &str,
        files: &dyn Files,
        place: Option<String>,
    ) -> Result<()> {
        let (value, note) = match setting.form {
            ValueForm::Name => (Ok((setting.read)(text, files)?), None),
            _ => ((setting.read)(text.trim(), files), numbers::note_on_ranges(text)),
        };
        self.entries.insert(setting.key, SettingEntry { value, place, note });
        Ok(())
    }

    pub(super) fn with(mut self, key: &'static str, value: Result<Assignment>) -> Self {
        debug_assert!(SETTINGS.iter().any(|setting| setting.key == key));
        self.entries.insert(key, SettingEntry { value, place: None, note: None });
        self
    }

    /// Marks the settings so far as those of an experiment file, which later ones override.
    pub(crate) fn read_from(self, file: PathBuf) -> Self {
        Self { file: Some(file), unflagged: self.entries.clone(), ..self }
    }

    /// Collects the values of all entries. Fails if one is wrong.
    pub(super) fn given(&self) -> Result<Given> {
        let mut given = Given::default();
        for (key, entry) in &self.entries {
            let assignment =
                entry.value.as_ref().map_err(|error| self.blame(key, error.clone()))?;
            assignment(&mut given);
        }
        Ok(given)
    }

    pub(super) fn notes(&self) -> Vec<Message> {
        let note = |(key, entry): (&&str, &SettingEntry)| {
            Some(message!("{}: {}", self.place(key), entry.note.as_ref()?))
        };
        self.entries.iter().filter_map(note).collect()
    }

    /// The flag or the line that gave a setting.
    fn place(&self, name: &str) -> Message {
        match self.entries.get(name).and_then(|entry| entry.place.as_ref()) {
            Some(place) => message!("{}, {}", place, key(name)),
            None => message!("{}", flag(name)),
        }
    }

    /// Puts the flag or the line that gave the setting `key` in front of an error.
    pub(super) fn blame(&self, key: &str, error: Error) -> Error {
        error.within(self.place(key))
    }

    pub(super) fn set_by(&self, key: &str) -> SetBy {
        match self.entries.get(key) {
            None => SetBy::Nothing,
            Some(SettingEntry { place: Some(_), .. }) => SetBy::File,
            Some(SettingEntry { place: None, .. }) => SetBy::Flag,
        }
    }
}

impl fmt::Debug for ExperimentBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut builder = f.debug_struct("ExperimentBuilder");
        builder.field("file", &self.file).field("set", &self.entries.keys()).finish_non_exhaustive()
    }
}
