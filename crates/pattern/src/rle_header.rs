//! The line above RLE's runs, such as `x = 3, y = 3, rule = B3/S23:T100,100`.

use soupstat_engine::life::GollyRule;
use soupstat_message::Result;

use crate::parser::Parser;
use crate::tokeniser::words;

#[derive(Default)]
pub(crate) struct Header<'a> {
    pub(crate) width: Option<u32>,
    pub(crate) height: Option<u32>,
    pub(crate) rule: Option<&'a str>,
}

/// Whether a line is a header. With brackets it is rather a line of a program, such as `x = [[0, 1]]`.
pub(crate) fn is_header(line: &str) -> bool {
    let keys = || entries(line).map(|(key, _)| key.to_lowercase());
    let starts_so = keys().next().is_some_and(|key| ["x", "y", "rule"].contains(&key.as_str()));
    let has_both_sides = || ["x", "y"].iter().all(|&side| keys().any(|key| key == side));
    line.contains('=') && !line.contains(['[', '(', '{']) && (starts_so || has_both_sides())
}

impl<'a> Header<'a> {
    /// Viewers add keys of their own, which are skipped unless they seem to hold a rule or cells.
    pub(crate) fn read(parser: &Parser, line: &'a str) -> Result<Self> {
        let mut header = Self::default();
        for (key, value) in entries(line) {
            let side = || {
                if value.is_empty() || !value.bytes().all(|byte| byte.is_ascii_digit()) {
                    let cause = "expected a header like x = 3, y = 3, rule = B3/S23";
                    return Err(parser.fault(value, cause));
                }
                Ok(Some(value.parse().unwrap_or(u32::MAX)))
            };
            match key.to_lowercase().as_str() {
                "x" => header.width = side()?,
                "y" => header.height = side()?,
                "rule" => header.rule = Some(value),
                _ => check_skipped(parser, value)?,
            }
        }
        Ok(header)
    }
}

fn check_skipped(parser: &Parser, value: &str) -> Result<()> {
    let is_rule = |word: &&str| word.contains('/') && word.parse::<GollyRule>().is_ok();
    if let Some(rule) = words(value).find(is_rule) {
        return Err(parser.fault(rule, "this looks like a rule; write rule = before it"));
    }
    if value.contains('$') || value.ends_with("o!") {
        return Err(parser.fault(value, "the cells must start on a line of their own"));
    }
    Ok(())
}

/// The keys and their values. A value may hold commas and spaces, so it ends only where the next key
/// begins.
fn entries(line: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_separator = |c: char| c == ',' || c == ';' || c.is_whitespace();
    let mut pieces = line.split('=').peekable();
    let mut next_key = pieces.next().unwrap_or(line);
    std::iter::from_fn(move || {
        let piece = pieces.next()?;
        let is_last = pieces.peek().is_none();
        let (value, key) = piece.split_at(if is_last { piece.len() } else { start_of_key(piece) });
        Some((std::mem::replace(&mut next_key, key).trim(), value.trim_matches(is_separator)))
    })
}

/// Finds the key at the end of a text such as `3, y ` or `3, cell size `.
fn start_of_key(piece: &str) -> usize {
    let after_comma = piece.rfind([',', ';']).map(|comma| comma + 1);
    let starts_word = |&at: &usize| piece[at..].trim_start().starts_with(char::is_alphabetic);
    after_comma.filter(starts_word).unwrap_or_else(|| {
        let word = piece.trim_end().trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
        piece.len() - piece[word.len()..].trim_start_matches(|c: char| c.is_ascii_digit()).len()
    })
}
