//! Cuts a row into fields.

use soupstat_engine::life::{Point, check_reach};
use soupstat_engine::limits;
use soupstat_message::{Result, excerpt};

use crate::marks::{is_value, number};
use crate::parser::Parser;

/// The characters that separate fields. The least likely to mean anything else comes first.
pub(crate) const DELIMITERS: [char; 4] = [';', '\t', ',', '|'];
pub(crate) const QUOTES: [char; 2] = ['"', '\''];
/// A row is cut after this many fields, which is more than the widest matrix and its label have.
const TOO_MANY: usize = limits::SIDE as usize + 100;

/// What stands between the fields of a row.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Separator {
    /// One character. Two of them in a row have an empty field between them.
    Delimiter(char),
    /// Any run of spaces.
    Spaces,
    /// Any run of spaces, commas and semicolons, as within brackets.
    SpacesAndCommas,
    /// Each digit is a field.
    Nothing,
}

impl Separator {
    /// Guesses the separator of a table from its lines.
    pub(crate) fn of(lines: &[&str]) -> Self {
        let rows = || lines.iter().map(|line| line.trim()).filter(|row| !row.is_empty());
        let last = rows().next_back().unwrap_or_default();
        if last.starts_with('[') {
            // The comma in R's row numbers, such as `[1,]`, is no delimiter.
            return Self::Spaces;
        }
        // A header can hold any character, so a delimiter counts only if it is in the last row or
        // in at least two rows.
        for delimiter in DELIMITERS {
            if last.contains(delimiter) || rows().filter(|row| row.contains(delimiter)).count() > 1
            {
                return Self::Delimiter(delimiter);
            }
        }
        // Tabs at the ends of a line are empty fields, unless they indent something else.
        let is_digits = |row: &str| row.bytes().all(|byte| byte == b'0' || byte == b'1');
        let is_one_value = |row: &str| is_value(row) && (row.len() == 1 || !is_digits(row));
        let has_tab = |row: &str| row.contains('\t');
        if lines.iter().any(|line| has_tab(line))
            && rows().all(|row| has_tab(row) || is_one_value(row))
        {
            return Self::Delimiter('\t');
        }
        if rows().all(is_digits) {
            return Self::Nothing;
        }
        let parts_values = |delimiter: &char| {
            rows().any(|row| row.contains(*delimiter) && row.split(*delimiter).any(is_value))
        };
        [';', ','].into_iter().find(parts_values).map_or(Self::Spaces, Self::Delimiter)
    }

    /// A row's fields without their quotes, up to the last one that is not empty.
    pub(crate) fn fields(self, row: &str) -> Vec<&str> {
        let mut fields = self.all_fields(row);
        while fields.len() > 1 && fields.last() == Some(&"") {
            fields.pop();
        }
        fields
    }

    /// A row's fields without their quotes. There is at least one, unless the row is empty.
    pub(crate) fn all_fields(self, row: &str) -> Vec<&str> {
        match self {
            Self::Nothing => row.trim().matches(|_| true).take(TOO_MANY).collect(),
            Self::Spaces => words(row, char::is_whitespace),
            Self::SpacesAndCommas => words(row, |c| c.is_whitespace() || c == ',' || c == ';'),
            Self::Delimiter(delimiter) if !row.contains(delimiter) => Self::Spaces.all_fields(row),
            Self::Delimiter(delimiter) => {
                let mut fields = delimited(row, delimiter);
                // A spreadsheet quotes a whole row that was pasted into one cell.
                if fields.len() == 1 {
                    fields = delimited(fields[0], delimiter);
                }
                fields
            }
        }
    }
}

fn delimited(row: &str, delimiter: char) -> Vec<&str> {
    let mut is_quoted = false;
    let ends_field = |c: char| {
        is_quoted ^= c == '"';
        c == delimiter && !is_quoted
    };
    let fields = row.split(ends_field).take(TOO_MANY);
    fields.map(|field| field.trim().trim_matches(QUOTES).trim()).collect()
}

/// Splits a row at the characters that are gaps. Within quotes, a gap is part of the word.
fn words(row: &str, is_gap: fn(char) -> bool) -> Vec<&str> {
    let mut open_quote = None;
    let ends_word = |c: char| {
        match open_quote {
            Some(quote) if quote == c => open_quote = None,
            None if QUOTES.contains(&c) => open_quote = Some(c),
            _ => {}
        }
        is_gap(c) && open_quote.is_none()
    };
    let words = row.split(ends_word).filter(|word| !word.is_empty()).take(TOO_MANY);
    words.map(|word| word.trim_matches(QUOTES)).collect()
}

/// The pieces of a line between spaces, delimiters and quotes of any kind.
pub(crate) fn tokens(line: &str) -> impl Iterator<Item = &str> + Clone {
    let is_gap = |c: char| c.is_whitespace() || DELIMITERS.contains(&c) || QUOTES.contains(&c);
    line.split(is_gap).filter(|token| !token.is_empty())
}

/// Whether the lines are a drawing with `1` for a live cell and a space for a dead one, rather than
/// a table whose fields are separated by spaces.
pub(crate) fn are_ones_on_spaces(lines: &[&str]) -> bool {
    let rows = || lines.iter().map(|line| line.trim_end_matches(' ')).filter(|row| !row.is_empty());
    let first = rows().next().unwrap_or_default();
    rows().all(|row| row.chars().all(|c| c == '1' || c == ' '))
        && rows().any(|row| row.contains(' '))
        && rows().any(|row| row != first)
        && !rows().all(|row| row.split(' ').count() == 2 && !row.starts_with(' '))
}

/// Whether the fields count up from 0 or from 1.
pub(crate) fn counts_up(fields: &[&str]) -> bool {
    let counts_from =
        |first: u32| (first..).zip(fields).all(|(n, field)| number(field) == Some(f64::from(n)));
    counts_from(0) || counts_from(1)
}

/// Reads a position from two fields, which may be whole floats such as `2.0e+00`.
pub(crate) fn point(parser: &Parser, x: &str, y: &str) -> Result<Point> {
    let point = (coordinate(parser, x)?, coordinate(parser, y)?);
    check_reach(point).map_err(|error| parser.fault(x, error))?;
    Ok(point)
}

fn coordinate(parser: &Parser, field: &str) -> Result<i64> {
    let cause = match number(field) {
        _ if field.ends_with(",000") => {
            "could have a decimal or a thousands comma; write it without a comma"
        }
        Some(number) if number.fract() == 0.0 => return Ok(number as i64),
        _ => "is not a position; expected a whole number",
    };
    Err(parser.fault(field, format!("\"{}\" {cause}", excerpt(field))))
}

/// Reads `x y` or `x,y`.
pub(crate) fn pair(parser: &Parser, part: &str) -> Result<Point> {
    let mut numbers = tokens(part);
    match (numbers.next(), numbers.next(), numbers.next()) {
        (Some(x), Some(y), None) => point(parser, x, y),
        (.., Some(extra)) => Err(parser.fault(extra, "expected only x and y")),
        _ => Err(parser.fault(part, "expected two numbers, x and y")),
    }
}
