//! Tells a line of words, such as a title, from a row of cells.

use super::marks::{is_value, mark};
use crate::numbers::number;
use crate::tokeniser::{DELIMITERS, QUOTES, words};

/// Whether a line is made of words, so that it cannot be a row of cells, even one with a typo.
pub(super) fn is_prose(line: &str) -> bool {
    let line = line.trim();
    let first = words(line).next().unwrap_or_default();
    let starts_as_row = number(first).is_some() || first.starts_with('.') || first.contains("..");
    if starts_as_row || is_empty_labelled_row(line) || !has_word(line) {
        return false;
    }
    if line.contains(DELIMITERS) {
        return !line.split(DELIMITERS).any(|field| is_value(field.trim().trim_matches(QUOTES)));
    }
    2 * words(line).filter(|word| is_value(word)).count() <= words(line).count()
}

/// Whether three or more letters stand together, of which two are different and are no marks.
fn has_word(line: &str) -> bool {
    // A title in another encoding has U+FFFD for each of its accented letters.
    let is_letter = |c: char| c.is_alphabetic() || c == char::REPLACEMENT_CHARACTER;
    line.split(|c| !is_letter(c)).any(|word| {
        let mut letters = word.chars().filter(|&c| mark(c).is_none());
        let first = letters.next();
        word.chars().count() > 2 && letters.any(|letter| Some(letter) != first)
    })
}

/// Whether a line is a row's label followed only by empty fields, like `row4,,,`.
pub(super) fn is_empty_labelled_row(line: &str) -> bool {
    let label = line.trim_end_matches(DELIMITERS);
    label != line
        && !label.contains(DELIMITERS)
        && label.starts_with(['r', 'R'])
        && label.ends_with(|c: char| c.is_ascii_digit())
}
