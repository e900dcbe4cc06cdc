//! The command and the line of Python that run an experiment.

use soupstat_message::keyword;

use super::file::EXPERIMENT_FILE;
use super::settings::{SETTINGS, Setting, switch};

/// The keys of some settings, each with the text of its flag.
pub(crate) type Pairs = Vec<(String, String)>;

/// The same experiment for the command, and for Python.
pub(crate) struct Commands {
    pub(crate) shell: String,
    pub(crate) python: String,
    /// Whether both refer to the experiment file.
    pub(crate) needs_file: bool,
}

impl Commands {
    /// Gives flags and keywords where that is safe, and otherwise refers to the experiment file.
    pub(crate) fn of(pairs: &Pairs) -> Self {
        // The browser page's address may repeat a key, and then its last value counts.
        let is_last =
            |&index: &usize| pairs[index + 1..].iter().all(|(key, _)| *key != pairs[index].0);
        let last = (0..pairs.len()).filter(is_last).map(|index| &pairs[index]);
        let given: Option<Vec<_>> = last.map(|(key, text)| Given::new(key, text)).collect();
        let Some(given) = given else { return Self::of_file() };
        let flags: String = given.iter().map(|one| format!(" {}", one.flag())).collect();
        let keywords: Vec<_> = given.iter().map(Given::keyword).collect();
        Self {
            shell: format!("soupstat run{flags}"),
            python: format!("soupstat.run({})", keywords.join(", ")),
            needs_file: false,
        }
    }

    pub(crate) fn of_file() -> Self {
        Self {
            shell: format!("soupstat run {EXPERIMENT_FILE}"),
            python: format!("soupstat.run(\"{EXPERIMENT_FILE}\")"),
            needs_file: true,
        }
    }
}

struct Given<'a> {
    setting: &'static Setting,
    text: &'a str,
}

impl<'a> Given<'a> {
    /// Gives None for a key that is no flag, and for a text that a shell or Python could read as anything but text.
    fn new(key: &str, text: &'a str) -> Option<Self> {
        let is_safe = text.chars().all(|c| c.is_ascii_alphanumeric() || " &/._-+,:%".contains(c));
        let setting = SETTINGS.iter().find(|setting| setting.key == key)?;
        is_safe.then_some(Self { setting, text: text.trim() })
    }

    /// The value of a switch, or None for any other setting.
    fn switch(&self) -> Option<bool> {
        self.setting.placeholder.is_none().then(|| switch(self.text).unwrap_or(false))
    }

    fn flag(&self) -> String {
        let key = self.setting.key;
        match self.switch() {
            Some(true) => format!("--{key}"),
            Some(false) => format!("--{key}=false"),
            None if self.text.contains([' ', '&']) => format!("--{key} \"{}\"", self.text),
            None => format!("--{key} {}", self.text),
        }
    }

    fn keyword(&self) -> String {
        let is_number = self.text.parse::<u64>().is_ok_and(|whole| whole.to_string() == self.text)
            || self.text.parse::<f64>().is_ok_and(|real| real.to_string() == self.text);
        let value = match self.switch() {
            Some(true) => "True".into(),
            Some(false) => "False".into(),
            None if is_number => self.text.into(),
            None => format!("\"{}\"", self.text),
        };
        format!("{}={value}", keyword(self.setting.key))
    }
}
