//! Finds where the lines of a file are to be cut into fields.

use super::marks::{is_dead_mark, is_drawn, is_value, mark, state};
use crate::tokeniser::{Cut, DELIMITERS, EMOJI_SELECTOR};

/// The lines that are not blank, trimmed.
fn filled<'a>(lines: &[&'a str]) -> impl DoubleEndedIterator<Item = &'a str> {
    lines.iter().map(|line| line.trim()).filter(|row| !row.is_empty())
}

/// Finds the cut of a matrix or a list.
pub(super) fn of_table(lines: &[&str]) -> Cut {
    let last = filled(lines).next_back().unwrap_or_default();
    if last.starts_with('[') {
        // The comma in R's row numbers, such as `[1,]`, is no delimiter.
        return Cut::Spaces;
    }
    // A header can hold any character, so a delimiter counts only if it is in the last row or in
    // at least two rows.
    let is_used = |&delimiter: &char| {
        last.contains(delimiter)
            || filled(lines).filter(|row| row.contains(delimiter)).nth(1).is_some()
    };
    // Where rows are ragged, a single one may have the delimiter.
    let parts_values = |&delimiter: &char| {
        filled(lines).any(|row| row.contains(delimiter) && row.split(delimiter).any(is_value))
    };
    if let Some(delimiter) = DELIMITERS.into_iter().find(is_used) {
        Cut::Delimiter(delimiter)
    } else if has_outer_tabs(lines) {
        Cut::Delimiter('\t')
    } else if filled(lines).all(is_bits) {
        Cut::Characters
    } else {
        [';', ','].into_iter().find(parts_values).map_or(Cut::Spaces, Cut::Delimiter)
    }
}

/// Whether a row has only the digits 0 and 1, with nothing between them.
pub(super) fn is_bits(row: &str) -> bool {
    row.trim().bytes().all(|byte| byte == b'0' || byte == b'1')
}

/// Whether the tabs at the ends of the lines stand for empty fields, and do not only indent them.
fn has_outer_tabs(lines: &[&str]) -> bool {
    let is_one_value = |row: &str| is_value(row) && (row.len() == 1 || !is_bits(row));
    lines.iter().any(|line| line.contains('\t'))
        && filled(lines).all(|row| row.contains('\t') || is_one_value(row))
}

/// Finds the cut of a drawing, or returns `None` if the lines are no drawing.
pub(super) fn of_drawing(lines: &[&str]) -> Option<Cut> {
    let is_drawing = are_ones_on_spaces(lines)
        || (have_marks(lines) && !matches!(of_table(lines), Cut::Delimiter(_)));
    is_drawing.then(|| of_marks(lines))
}

/// Finds the cut of lines that are known to be a drawing.
pub(super) fn of_marks(lines: &[&str]) -> Cut {
    if lines.iter().any(|line| line.contains(is_dead_mark)) {
        let first = filled(lines).find(|row| Cut::Characters.fields(row).len() > 1);
        let is_spaced = first.is_some_and(|row| row.contains(char::is_whitespace));
        return if is_spaced { Cut::Spaces } else { Cut::Characters };
    }
    // Without a dead mark, a space is a dead cell, unless every second column only parts the cells.
    let has_single_space =
        |row: &str| row.split("  ").any(|part| part.trim().contains(char::is_whitespace));
    match only_used_columns(lines) {
        Some(first) if filled(lines).any(has_single_space) => Cut::Columns { first, step: 2 },
        _ => Cut::Columns { first: 0, step: 1 },
    }
}

/// Returns 0 if only even columns hold marks, 1 if only odd ones do, and otherwise `None`.
pub(super) fn only_used_columns(lines: &[&str]) -> Option<usize> {
    let mut used = lines.iter().flat_map(|line| {
        let columns = line.trim_matches('\t').chars().filter(|&c| c != EMOJI_SELECTOR).enumerate();
        columns.filter(|(_, c)| !c.is_whitespace()).map(|(x, _)| x % 2)
    });
    let first = used.next()?;
    used.all(|other| other == first).then_some(first)
}

/// Whether the lines start like a drawing, and some are drawn with marks that a table would not
/// have. The others may have typos, at which an error can then point.
fn have_marks(lines: &[&str]) -> bool {
    let first = filled(lines).next().unwrap_or_default();
    if first.starts_with(['.', '*']) && !is_table_row(first) {
        return true;
    }
    let marks = first.chars().filter(|&c| mark(c).is_some()).count();
    let others = first.chars().filter(|&c| !is_drawn(c)).count();
    marks > 2 * others && filled(lines).any(|row| row.chars().all(is_drawn) && !is_table_row(row))
}

/// Whether a row belongs to a table, as `010`, `0 1 0`, `1.0`, `-1 0` and `X0 X1` do, although
/// their characters are also marks of a drawing.
fn is_table_row(row: &str) -> bool {
    let has_words = || {
        row.contains(' ') && row.split_whitespace().any(|word| word.len() > 1 && word.is_ascii())
    };
    row.chars().all(|c| c == '0' || c == '1' || c.is_whitespace())
        || (row.contains(['0', '1']) && (has_words() || state(row).is_some()))
}

/// Whether the lines are a drawing with `1` for a live cell and a space for a dead one, rather than
/// a table whose fields are separated by spaces.
pub(super) fn are_ones_on_spaces(lines: &[&str]) -> bool {
    let rows = || lines.iter().map(|line| line.trim_end_matches(' ')).filter(|row| !row.is_empty());
    let first = rows().next().unwrap_or_default();
    rows().all(|row| row.chars().all(|c| c == '1' || c == ' '))
        && rows().any(|row| row.contains(' '))
        && rows().any(|row| row != first)
        && !rows().all(|row| row.split(' ').count() == 2 && !row.starts_with(' '))
}
