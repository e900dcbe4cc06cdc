//! The library's errors as Python's exceptions, with keywords where the command has flags.

use pyo3::PyErr;
use pyo3::exceptions::{PyMemoryError, PyOSError, PyValueError};

use crate::error::{Error, ErrorKind};

#[rustfmt::skip]
const KEYS: [&str; 24] = ["runs", "generations", "seed", "rule", "boundary", "size", "soup", "symmetry", "density", "synchrony", "noise", "pattern", "worlds", "at", "every", "series", "confidence", "interval", "precision", "burn-in", "census", "measure", "quantiles", "avalanches"];

/// The flags that are keywords too, besides the settings.
#[rustfmt::skip]
const OTHER_FLAGS: [&str; 29] = [
    "out", "threads", "engine", "force", "shard", "checkpoint", "no-plot", "run", "generation",
    "condition", "window", "start", "delay", "scale", "chart", "x", "y", "band", "from", "to",
    "log-x", "log-y", "y-range", "font-size", "dpi", "title", "x-label", "y-label", "no-caption",
];

/// Words that are a flag's value when they follow it in a message.
#[rustfmt::skip]
const VALUES: [&str; 11] = [
    "random", "all", "dead", "torus", "plane", "quantiles", "histogram", "activity", "unrest",
    "damage", "occupancy",
];

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        let message = with_keywords(&error.to_string());
        if error.is_out_of_memory() {
            PyMemoryError::new_err(message)
        } else if error.kind() == ErrorKind::Input {
            PyValueError::new_err(message)
        } else {
            PyOSError::new_err(message)
        }
    }
}

pub fn keyword(flag: &str) -> String {
    if flag == "from" { "from_".into() } else { flag.replace('-', "_") }
}

pub fn all_with_keywords(messages: &[String]) -> Vec<String> {
    messages.iter().map(|message| with_keywords(message)).collect()
}

/// Turns `--burn-in` into `burn_in`, and `--series all` into `series="all"`. Quoted text stays as it
/// is: it is the user's own, or a command to type.
pub fn with_keywords(message: &str) -> String {
    let mut text = String::new();
    let mut rest = message;
    while let Some((before, after)) = rest.split_once("--") {
        text += before;
        let is_quoted = ['"', '`'].iter().any(|&mark| text.matches(mark).count() % 2 == 1);
        let starts_word = text.is_empty() || text.ends_with([' ', '(']);
        let (flag, after_flag) = split_word(after, &['-']);
        let is_keyword = OTHER_FLAGS.contains(&flag) || KEYS.contains(&flag);
        if is_quoted || !starts_word || !is_keyword {
            text += "--";
            rest = after;
            continue;
        }
        text += &keyword(flag);
        rest = after_flag;
        let (value, after_value) =
            split_word(rest.strip_prefix(' ').unwrap_or(""), &['.', ',', '%']);
        let is_name = value == "population" || KEYS.contains(&value);
        let takes_a_name = matches!(flag, "x" | "y") && is_name;
        if flag == "force" {
            text += "=True";
        } else if value.starts_with(|c: char| c.is_ascii_digit()) && value.parse::<f64>().is_ok() {
            text += &format!("={value}");
            rest = after_value;
        } else if value.starts_with(|c: char| c.is_ascii_digit())
            || VALUES.contains(&value)
            || takes_a_name
        {
            text += &format!("=\"{value}\"");
            rest = after_value;
        }
    }
    (text + rest).split_inclusive(' ').map(key_as_keyword).collect()
}

/// A word that is a setting's key, as its keyword. A path or a flag that holds a key stays as it is.
fn key_as_keyword(word: &str) -> String {
    let bare = word.trim_matches([' ', '"', '?', ';', ',']);
    let is_key = KEYS.contains(&bare);
    if is_key { word.replace(bare, &keyword(bare)) } else { word.into() }
}

/// The letters and digits that a text starts with, with some marks among them, and the rest.
fn split_word<'a>(text: &'a str, marks: &[char]) -> (&'a str, &'a str) {
    let is_inside = |c: char| c.is_ascii_alphanumeric() || marks.contains(&c);
    let end = text.find(|c| !is_inside(c)).unwrap_or(text.len());
    text.split_at(text[..end].trim_end_matches(['.', ',', '-']).len())
}
