//! Sentences for the user that name settings.
//!
//! The command calls a setting `--burn-in`, and Python calls it `burn_in`. A [`Message`] therefore
//! keeps the settings apart from the words around them, and each front end spells them its own way.
//! Text that comes from the user, such as a path, is never searched for flags.

use std::fmt::Display;

/// Builds a [`Message`] as `format!` builds a string, but with nothing inside the braces.
///
/// ```
/// use soupstat_message::{flag, message};
///
/// let advice = message!("keep {} runs with {}", 20, flag("series").set_to("all"));
/// assert_eq!(advice.with_flags(), "keep 20 runs with --series all");
/// assert_eq!(advice.with_keywords(), "keep 20 runs with series=\"all\"");
/// ```
#[macro_export]
macro_rules! message {
    ($template:literal $(, $value:expr)* $(,)?) => {{
        // The compiler checks here that the template has a pair of braces for each value.
        let _ = format_args!(concat!($template) $(, stringify!($value))*);
        $crate::Message::fill($template, &[$(&$value),*])
    }};
}

/// Words and settings, in the order in which they are read.
///
/// A message has no `Display`, so that `format!` cannot lose its settings by accident.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message(Vec<Segment>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Segment {
    Words(String),
    Setting(Mention),
}

/// A setting as a message names it. [`flag`] and [`key`] make one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    name: String,
    form: MentionForm,
}

/// How a setting is written: as made by [`key`], [`flag`], `set_to` or `switched_on`.
#[derive(Clone, Debug, PartialEq, Eq)]
enum MentionForm {
    Key,
    Flag,
    WithValue(String),
    SwitchedOn,
}

/// A setting as the user would give it: `--burn-in`, or in Python `burn_in`.
pub fn flag(name: &str) -> Mention {
    Mention { name: name.into(), form: MentionForm::Flag }
}

/// The bare name of a setting: `burn-in`, or in Python `burn_in`.
pub fn key(name: &str) -> Mention {
    Mention { name: name.into(), form: MentionForm::Key }
}

/// Python's keyword for a flag.
pub fn keyword(flag: &str) -> String {
    if flag == "from" { "from_".into() } else { flag.replace('-', "_") }
}

impl Mention {
    /// The setting with a value: `--series all`, or in Python `series="all"`.
    pub fn set_to(self, value: impl Display) -> Self {
        Self { form: MentionForm::WithValue(value.to_string()), ..self }
    }

    /// A switch that is on: `--force`, or in Python `force=True`.
    pub fn switched_on(self) -> Self {
        Self { form: MentionForm::SwitchedOn, ..self }
    }

    fn as_flag(&self) -> String {
        match &self.form {
            MentionForm::Key => self.name.clone(),
            MentionForm::Flag | MentionForm::SwitchedOn => format!("--{}", self.name),
            MentionForm::WithValue(value) => format!("--{} {value}", self.name),
        }
    }

    fn as_keyword(&self) -> String {
        let keyword = keyword(&self.name);
        match &self.form {
            MentionForm::Key | MentionForm::Flag => keyword,
            MentionForm::SwitchedOn => format!("{keyword}=True"),
            MentionForm::WithValue(value) if value.parse::<f64>().is_ok() => {
                format!("{keyword}={value}")
            }
            MentionForm::WithValue(value) => format!("{keyword}=\"{value}\""),
        }
    }
}

/// Anything that can stand in a message: text, a number, a setting or another message.
pub trait Wording {
    fn add_to(&self, message: &mut Message);
}

impl<T: Display + ?Sized> Wording for T {
    fn add_to(&self, message: &mut Message) {
        message.0.push(Segment::Words(self.to_string()));
    }
}

impl Wording for Mention {
    fn add_to(&self, message: &mut Message) {
        message.0.push(Segment::Setting(self.clone()));
    }
}

impl Wording for Message {
    fn add_to(&self, message: &mut Message) {
        message.0.extend_from_slice(&self.0);
    }
}

impl Message {
    /// Puts a value in the place of each `{}`. [`message!`] is the way to call this.
    pub fn fill(template: &'static str, values: &[&dyn Wording]) -> Self {
        let (mut message, mut values) = (Self::default(), values.iter());
        for words in template.split("{}") {
            words.add_to(&mut message);
            values.next().inspect(|value| value.add_to(&mut message));
        }
        message
    }

    /// The items one after the other, with `separator` between them.
    pub fn joined(items: impl IntoIterator<Item = impl Wording>, separator: &str) -> Self {
        let mut message = Self::default();
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                separator.add_to(&mut message);
            }
            item.add_to(&mut message);
        }
        message
    }

    /// The items as a list in a sentence, such as "a, b and c".
    pub fn listed(items: impl IntoIterator<Item = impl Wording>) -> Self {
        let (mut message, mut items) = (Self::default(), items.into_iter().enumerate().peekable());
        while let Some((index, item)) = items.next() {
            if index > 0 {
                (if items.peek().is_some() { ", " } else { " and " }).add_to(&mut message);
            }
            item.add_to(&mut message);
        }
        message
    }

    /// The first setting that the message names.
    pub fn first_setting(&self) -> Option<&str> {
        self.0.iter().find_map(|segment| match segment {
            Segment::Setting(setting) => Some(setting.name.as_str()),
            Segment::Words(_) => None,
        })
    }

    /// The text for users of the command and of the Rust library.
    pub fn with_flags(&self) -> String {
        self.spelled(Mention::as_flag)
    }

    /// The text for users of Python.
    pub fn with_keywords(&self) -> String {
        self.spelled(Mention::as_keyword)
    }

    fn spelled(&self, spell: fn(&Mention) -> String) -> String {
        let text = |segment: &Segment| match segment {
            Segment::Words(words) => words.clone(),
            Segment::Setting(setting) => spell(setting),
        };
        self.0.iter().map(text).collect()
    }
}

impl From<String> for Message {
    fn from(words: String) -> Self {
        Self(vec![Segment::Words(words)])
    }
}

impl From<&str> for Message {
    fn from(words: &str) -> Self {
        words.to_owned().into()
    }
}

/// Messages that are not errors. Each is also kept as text, since the public API lends out strings.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    messages: Vec<Message>,
    texts: Vec<String>,
}

impl Notes {
    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    pub fn with_flags(&self) -> &[String] {
        &self.texts
    }
}

impl Extend<Message> for Notes {
    fn extend<I: IntoIterator<Item = Message>>(&mut self, messages: I) {
        for message in messages {
            self.texts.push(message.with_flags());
            self.messages.push(message);
        }
    }
}

impl From<Vec<Message>> for Notes {
    fn from(messages: Vec<Message>) -> Self {
        Self { texts: messages.iter().map(Message::with_flags).collect(), messages }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_settings_are_spelled_anew() {
        let path = "results/--burn-in {} burn-in";
        let remedy = message!("{} or {}", flag("force").switched_on(), flag("from").set_to(5));
        let whole = message!("{} has another {}; use {}", path, key("burn-in"), remedy);
        assert_eq!(
            whole.with_flags(),
            format!("{path} has another burn-in; use --force or --from 5")
        );
        assert_eq!(
            whole.with_keywords(),
            format!("{path} has another burn_in; use force=True or from_=5")
        );
    }
}
