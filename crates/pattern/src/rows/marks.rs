//! The marks, words and numbers by which people write a cell.

use soupstat_message::{Error, Result, excerpt};

use crate::numbers::number;
use crate::parser::Parser;
use crate::tokeniser::EMOJI_SELECTOR;

/// Returns true for the mark of a live cell, false for a dead one, and `None` for any other
/// character.
pub(super) fn mark(c: char) -> Option<bool> {
    match c {
        '1' | 'O' | 'o' | '*' | 'X' | 'x' | '#' | '@' | '+' => Some(true),
        '█' | '▓' | '■' | '◼' | '◾' | '▪' | '⬛' | '●' | '•' => Some(true),
        '0' | '.' | '-' | '_' => Some(false),
        '·' | '░' | '□' | '◻' | '◽' | '▫' | '⬜' | '○' => Some(false),
        _ => None,
    }
}

pub(super) fn is_dead_mark(c: char) -> bool {
    mark(c) == Some(false)
}

/// Whether a character draws a cell: a mark, a space, or the selector that makes a mark an emoji.
pub(super) fn is_drawn(c: char) -> bool {
    mark(c).is_some() || c.is_whitespace() || c == EMOJI_SELECTOR
}

/// Returns the mark that a field stands for. A mark stands for itself, a number or a word for `1`
/// or `0`, and an empty field for a space.
fn field_mark(field: &str) -> Option<char> {
    let mut chars = field.trim().trim_end_matches(EMOJI_SELECTOR).chars();
    match (chars.next(), chars.next()) {
        (None, _) => return Some(' '),
        (Some(c), None) if mark(c).is_some() => return Some(c),
        _ => {}
    }
    let is_one_of = |words: &[&str]| words.iter().any(|word| field.eq_ignore_ascii_case(word));
    match number(field) {
        Some(1.0) => Some('1'),
        Some(0.0) => Some('0'),
        _ if field == "T" || is_one_of(&["true", "alive", "live", "yes", "wahr", "vrai"]) => {
            Some('1')
        }
        _ if field == "F" || is_one_of(&["false", "dead", "no", "falsch", "faux"]) => Some('0'),
        _ => None,
    }
}

/// Returns whether a field is a live cell, or `None` if it is no cell. An empty field is dead.
pub(super) fn state(field: &str) -> Option<bool> {
    field_mark(field).map(|c| mark(c) == Some(true))
}

/// Whether a field is a number or a cell, and therefore not a name.
pub(super) fn is_value(field: &str) -> bool {
    !field.is_empty() && (state(field).is_some() || number(field).is_some())
}

/// The marks that one file has used so far. Two marks for the same state are refused, since one of
/// them probably means the other state, as with `X` and `O`.
#[derive(Default)]
pub(super) struct Marks<'a> {
    live: Option<char>,
    dead: Option<char>,
    /// Whether a space or an empty field has stood for a dead cell.
    has_blanks: bool,
    /// Where a variant of the live mark first stands, such as `*` after `O`.
    variant: Option<(&'a str, char)>,
}

impl<'a> Marks<'a> {
    /// Returns whether a field of a matrix or a list is alive. Fails if it is no cell.
    pub(super) fn read_field(&mut self, parser: &Parser, field: &'a str) -> Result<bool> {
        let Some(c) = field_mark(field) else { return Err(not_a_cell(parser, field)) };
        self.read_mark(parser, field, c)
    }

    /// Returns whether the character `c` is alive. Fails if it is no cell, and then points at
    /// `part`, where `c` stands in the text.
    pub(super) fn read_mark(&mut self, parser: &Parser, part: &'a str, c: char) -> Result<bool> {
        if c.is_whitespace() {
            self.has_blanks = true;
            return Ok(false);
        }
        let Some(alive) = mark(c) else {
            let expected = match c {
                char::REPLACEMENT_CHARACTER => "save the file as UTF-8",
                _ => "expected ., -, _ or 0 (dead), or O, *, X, #, @, 1 or a block (alive)",
            };
            return Err(parser.fault(part, format!("{c:?} is not a cell; {expected}")));
        };
        let first = *if alive { &mut self.live } else { &mut self.dead }.get_or_insert(c);
        if c != first {
            if !["Oo*", "Xx"].iter().any(|alike| alike.contains(c) && alike.contains(first)) {
                return Err(parser.fault(part, two_marks(first, c)));
            }
            self.variant.get_or_insert((part, c));
        }
        Ok(alive)
    }

    /// Fails if the file has two variants of the live mark and no dead cell, since one variant
    /// probably stands for dead cells.
    pub(super) fn finish(self, parser: &mut Parser) -> Result<()> {
        match (self.live, self.dead, self.variant) {
            (Some(first), None, Some((part, second))) if !self.has_blanks => {
                return Err(parser.fault(part, two_marks(first, second)));
            }
            (Some('⬛'), Some('⬜'), _) => {
                parser.note("⬛ is read as alive and ⬜ as dead; swap them for the reverse");
            }
            _ => {}
        }
        Ok(())
    }
}

pub(super) fn not_a_cell(parser: &Parser, field: &str) -> Error {
    let is_garbled = field.contains(char::REPLACEMENT_CHARACTER);
    let expected = if is_garbled { "save the file as UTF-8" } else { "expected 0 or 1" };
    parser.fault(field, format!("\"{}\" is not a cell; {expected}", excerpt(field)))
}

fn two_marks(first: char, second: char) -> String {
    let state = if mark(first) == Some(true) { "live" } else { "dead" };
    format!(
        "both {first:?} and {second:?} stand for a {state} cell; \
         use one mark for each state, such as O and ., or 1 and 0"
    )
}
