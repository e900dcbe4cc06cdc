//! Finds the rows in brackets, as Python, numpy, JSON, C and MATLAB write them.

use soupstat_message::{Result, flag, message, refuse};

use super::layout::is_bits;
use super::marks::{is_drawn, is_value, state};
use super::prose::is_prose;
use super::table::{MAX_LINES, Rows};
use crate::lines::{content, is_blank};
use crate::parser::Parser;
use crate::tokeniser::{QUOTES, words};

const OPENERS: [char; 3] = ['[', '(', '{'];
const CLOSERS: [char; 3] = [']', ')', '}'];
/// The most brackets of the rows' kind that may be open at once.
const MAX_DEPTH: usize = 8;

/// Whether a text holds rows in brackets, rather than a table whose title or index has some.
pub(super) fn recognises(text: &str) -> bool {
    let lines = || content(text).map(without_comment);
    if lines().any(|line| line.contains('[')) {
        // With names above its columns, R's matrix is a table with an index.
        return !lines().any(|line| line.starts_with("[1,] "));
    }
    // Only the `OPENERS` mark an array, since a table's title may have round or curly brackets.
    if !lines().any(|line| line.contains(OPENERS)) {
        return false;
    }
    let last_row = lines().filter(|line| words(line).next().is_some() && !is_prose(line)).last();
    last_row.is_none_or(|line| line.contains(CLOSERS) || line.contains(OPENERS))
}

/// Returns a line up to its first `#` or `//` outside quotes.
fn without_comment(line: &str) -> &str {
    let mut is_quoted = false;
    for (at, c) in line.char_indices() {
        is_quoted ^= QUOTES.contains(&c);
        if !is_quoted && (c == '#' || line[at..].starts_with("//")) {
            return &line[..at];
        }
    }
    line
}

/// Finds the rows. Returns the bracket that opens each, and the text inside each pair.
pub(super) fn rows<'a>(parser: &mut Parser<'a>) -> Result<(char, Vec<&'a str>)> {
    let kind = row_brackets(parser.text);
    let rows = find_rows(parser, OPENERS[kind], CLOSERS[kind])?;
    if rows.is_empty() {
        refuse!("the brackets hold no cells; write rows like [[0, 1, 0], [1, 1, 1]]");
    }
    check_surroundings(parser, &rows)?;
    Ok((OPENERS[kind], rows))
}

/// Returns the strings, if the rows hold a drawing in quotes, such as `[".O.", "..O"]`.
pub(super) fn drawn_strings(rows: Rows<'_>) -> Option<Vec<&str>> {
    let is_string = |field: &str| field.chars().count() > 1 && field.chars().all(is_drawn);
    // As a field, `"  #"` or `"001"` would pass for a single cell.
    let is_row = |field: &str| state(field).is_none() || field.contains(' ') || is_bits(field);
    let is_drawing = rows.lines[0].contains(QUOTES)
        && rows.filled().flatten().all(is_string)
        && rows.filled().flatten().any(is_row);
    is_drawing.then(|| rows.filled().flatten().take(MAX_LINES).collect())
}

/// Finds the kind of bracket that encloses the rows, as an index into `OPENERS`. It is the kind
/// whose innermost pairs hold the most values.
fn row_brackets(text: &str) -> usize {
    let mut values = [0; 3];
    // The kind of the last opening bracket, and the count of values since, until it is closed.
    let mut open = None;
    for line in content(text).map(without_comment) {
        for piece in line.split_inclusive(|c| OPENERS.contains(&c) || CLOSERS.contains(&c)) {
            let inside = piece.trim_end_matches(OPENERS).trim_end_matches(CLOSERS);
            if let Some((_, count)) = &mut open {
                let inside = words(inside).flat_map(|word| word.split(':'));
                *count +=
                    inside.filter(|word| is_value(word) || word.chars().all(is_drawn)).count();
            }
            if let Some(kind) = OPENERS.iter().position(|&opener| piece.ends_with(opener)) {
                open = Some((kind, 0));
            } else if let Some((kind, count)) = open.take_if(|_| piece.ends_with(CLOSERS)) {
                values[kind] += count;
            }
        }
    }
    // The last of equals wins, so the reversal prefers square brackets.
    (0..3).rev().max_by_key(|&kind| values[kind]).unwrap_or(0)
}

/// Returns the text inside each innermost pair of these brackets. Only separators may stand between
/// one row and the next.
fn find_rows<'a>(parser: &Parser<'a>, opener: char, closer: char) -> Result<Vec<&'a str>> {
    let is_gap = |c: char| c.is_whitespace() || c == ',' || c == ';' || c == '"';
    let mut rows = Vec::new();
    let mut unclosed = Vec::new();
    let mut row_start = None;
    // The first text after the last row that is no separator. It is an error if a row follows.
    let mut stray = None;
    for line in content(parser.text).map(without_comment) {
        for (at, c) in line.char_indices().filter(|&(_, c)| !is_gap(c)) {
            let here = &line[at..];
            if c == opener {
                if let Some(stray) = stray.filter(|_| !rows.is_empty()) {
                    let cause = "expected the next row here; the file must hold one whole matrix \
                                 or list, in JSON too";
                    return Err(parser.fault(stray, cause));
                }
                if unclosed.len() == MAX_DEPTH || rows.len() >= MAX_LINES {
                    let cause = format!(
                        "the brackets pass the limit of {MAX_DEPTH} levels, or the limit of rows"
                    );
                    return Err(parser.fault(here, cause));
                }
                unclosed.push(here);
                row_start = Some(parser.offset(here) + 1);
                stray = None;
                continue;
            }
            if c == closer {
                unclosed.pop();
            }
            match row_start.take_if(|_| c == closer) {
                Some(start) => {
                    let inside = &parser.text[start..parser.offset(here)];
                    // MATLAB has one pair of brackets, and ends a row with ; or with the line.
                    let is_outermost = unclosed.is_empty() && opener != '{';
                    let parts = inside
                        .split(|c| (c == ';' && opener == '[') || (c == '\n' && is_outermost));
                    let is_row = |part: &&str| !(is_outermost && is_blank(part));
                    rows.extend(parts.filter(is_row).take(MAX_LINES));
                }
                None if row_start.is_none() => stray = stray.or(Some(here)),
                None => {}
            }
        }
    }
    if let Some(bracket) = unclosed.last() {
        let cause = format!("this {opener} is never closed; is the file cut off?");
        return Err(parser.fault(bracket, cause));
    }
    Ok(rows)
}

/// The text before the first row and after the last is ignored, so it must not hold cells.
fn check_surroundings(parser: &mut Parser, rows: &[&str]) -> Result<()> {
    let last = rows[rows.len() - 1];
    let text = parser.text;
    let start = text[..parser.offset(rows[0])].rfind(OPENERS).unwrap_or(0);
    let end = parser.offset(last) + last.len();
    let before = &text[..start];
    let after = text[end..].split_once(CLOSERS).map_or(&text[end..], |(_, after)| after);

    let is_gap = |c: char| c.is_whitespace() || c == ',';
    let previous = content(before).map(without_comment).last().unwrap_or(&before[..0]).trim_end();
    let next = after.trim_start_matches(is_gap);
    if previous.strip_suffix(',').is_some_and(|row| row.ends_with(CLOSERS))
        || next.starts_with(OPENERS)
    {
        return Err(parser.fault(rows[0], "the rows are in brackets of different kinds"));
    }
    let outside = || content(before).chain(content(after)).map(without_comment);
    let is_row =
        |line: &&str| is_bare_row(line.trim_end_matches(|c| CLOSERS.contains(&c) || is_gap(c)));
    if let Some(line) = outside().find(is_row) {
        if parser.offset(line) > start || words(line).any(|word| state(word).is_some()) {
            return Err(parser.fault(line, "expected [ before this row"));
        }
        parser.note_line(line, "is skipped as a size or a count");
    }
    note_unread_settings(parser, rows, outside());
    Ok(())
}

/// Adds notes if the lines outside the rows seem to give a rule, or the size of a flat list.
fn note_unread_settings<'a>(
    parser: &mut Parser,
    rows: &[&str],
    outside: impl Iterator<Item = &'a str> + Clone,
) {
    if let Some(line) = outside.clone().find(|line| line.to_lowercase().contains("rule")) {
        parser.note_line(
            line,
            message!("seems to give a rule, which is not read; give it with {}", flag("rule")),
        );
    }
    let is_size = |word: &str| word.parse::<u32>().is_ok_and(|number| number > 1);
    let mut around = outside.flat_map(|line| line.split(|c: char| !c.is_alphanumeric()));
    if rows.len() == 1 && !rows[0].contains(QUOTES) && around.any(is_size) {
        parser
            .note("the cells are read as one row; the numbers around them are not used as a size");
    }
}

/// Whether a line holds only numbers or cells, with no bracket.
fn is_bare_row(line: &str) -> bool {
    words(line).next().is_some() && words(line).all(is_value)
}
