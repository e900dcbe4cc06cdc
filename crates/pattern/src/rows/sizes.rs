//! The lines above a drawing or a table that give its size, such as `20 30` or `rows = 20`.

use soupstat_message::{flag, message};

use super::layout::{self, are_ones_on_spaces, is_bits};
use super::marks::{is_value, mark, state};
use super::prose::is_prose;
use super::table::Rows;
use crate::lines::is_blank;
use crate::numbers::counts_up;
use crate::parser::Parser;
use crate::tokeniser::{Cut, words};

/// The words that may label the numbers of a size line.
const SIZE_WORDS: [&str; 14] = [
    "size", "grid", "board", "rows", "cols", "columns", "width", "height", "by", "x", "n", "m",
    "w", "h",
];
/// The most numbers that size lines may hold: a width, a height, and counts of cells and
/// generations.
pub(super) const MAX_SIZES: usize = 4;

/// The sizes that a file states. They are only checked against its rows.
pub(super) struct Sizes<'a> {
    first_line: &'a str,
    numbers: Vec<u32>,
}

impl<'a> Sizes<'a> {
    /// Splits the sizes from the lines below them, if there are any. They end with the last line of
    /// sizes that cannot be a row.
    pub(super) fn split(lines: &'a [&'a str]) -> Option<(Self, &'a [&'a str])> {
        let filled = || lines.iter().enumerate().filter(|(_, line)| !is_blank(line));
        let first_column: Vec<&str> =
            filled().take(4).filter_map(|(_, line)| words(line).next()).collect();
        if first_column.len() > 2 && counts_up(&first_column) {
            return None;
        }
        let first_line = *filled().next()?.1;
        let mut numbers = Vec::new();
        let mut found = None;
        for (index, line) in filled() {
            let Some(more) = sizes_in(line) else { break };
            numbers.extend(more);
            if numbers.len() > MAX_SIZES || are_ones_on_spaces(&lines[index..]) {
                break;
            }
            let below = &lines[index + 1..];
            let Some(rows) = rows_in(below) else { break };
            // A lone 1 could be a row, but after one size it is the other side of a thin pattern.
            let is_thin = || padded_width(rows) == 1 || rows.filled().count() == 1;
            let is_second = found.is_some() && numbers.len() == 2;
            if (is_second && line.trim() == "1" && is_thin()) || cannot_be_row(line, rows) {
                found = Some((Self { first_line, numbers: numbers.clone() }, below));
            }
        }
        found
    }

    /// Adds a note if the sizes disagree with the cells that were read, or could be a row themselves.
    pub(super) fn compare(&self, parser: &mut Parser) {
        let remark = match parser.rows_size() {
            None => {
                message!("is skipped as a size or a count; {} gives the world's size", flag("size"))
            }
            Some((width, height))
                if !self.numbers.contains(&width) || !self.numbers.contains(&height) =>
            {
                message!("is skipped as a size, though the rows below it are {}x{}", width, height)
            }
            Some(_) if is_bits(self.first_line) => {
                "is read as a size, not as a row of cells".into()
            }
            Some(_) => return,
        };
        parser.note_line(self.first_line, remark);
    }
}

/// The numbers of a line such as `30 20`, `30x20` or `rows = 20`.
pub(super) fn sizes_in(line: &str) -> Option<Vec<u32>> {
    let line = line.trim_start_matches([' ', '"']);
    if line.len() > 200 || !line.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        return None;
    }
    let mut numbers = Vec::new();
    for word in words(line).flat_map(|word| word.split([':', '=', '×', 'x', 'X'])) {
        if word.starts_with(|c: char| c.is_ascii_digit() && c != '0') {
            numbers.push(word.parse().ok()?);
        } else if !word.is_empty() && !SIZE_WORDS.contains(&word.to_lowercase().as_str()) {
            return None;
        }
    }
    // `X1 X2` are column names, and `2,x` is a row with its number.
    let has_outer_x = |word: &str| word.len() > 1 && word.trim_matches(['x', 'X']) != word;
    let has_stray_x = words(line).any(has_outer_x)
        || words(line).last().is_some_and(|last| last.eq_ignore_ascii_case("x"));
    ((1..=MAX_SIZES).contains(&numbers.len()) && !has_stray_x).then_some(numbers)
}

/// The rows among the lines below a size, if there are any. A title may stand between them.
fn rows_in<'a>(lines: &'a [&'a str]) -> Option<Rows<'a>> {
    let lines = &lines[lines.iter().position(|line| !is_blank(line) && !is_prose(line))?..];
    Some(Rows::new(lines, layout::of_drawing(lines).unwrap_or_else(|| layout::of_table(lines))))
}

/// The most fields in a row, empty ones included.
fn padded_width(rows: Rows) -> usize {
    rows.lines.iter().map(|line| rows.cut.fields(line).len()).max().unwrap_or(0)
}

/// Whether the last row holds only cells. The first may be a header.
fn end_in_cells(rows: Rows) -> bool {
    let last = rows.lines.iter().rposition(|line| !is_blank(line)).unwrap_or(0);
    Rows { lines: &rows.lines[last..], ..rows }.are_cells()
}

/// Whether a line of sizes is unlike the rows below it.
fn cannot_be_row(line: &str, rows: Rows) -> bool {
    let numbers: Vec<&str> = words(line).collect();
    let has = |test: fn(char) -> bool| rows.lines.iter().any(|row| row.contains(test));
    let has_other_marks = || !has(|c| c.is_ascii_digit()) && has(|c| mark(c).is_some());
    let cells = numbers.iter().filter(|number| state(number).is_some()).count();

    if !numbers.iter().all(|word| is_value(word)) {
        return true;
    }
    if cells == numbers.len() {
        // Ones are a row, except above other marks, or as the count of a list.
        return has_other_marks() || (cells == 1 && !end_in_cells(rows));
    }
    if matches!(rows.cut, Cut::Characters | Cut::Columns { .. }) {
        return has_other_marks() || !is_bits(line) || is_side_of(line.trim(), rows);
    }
    if rows.are_numbers(numbers.len()) && !rows.are_cells() {
        // The line is the first row of a list, even if a spreadsheet has padded the rows.
        return false;
    }
    let width = padded_width(rows);
    let labels_columns = numbers.len() > 1
        && counts_up(&numbers)
        && (numbers.len()..=numbers.len() + 1).contains(&width);
    // A line like `3 3 100` gives sizes even above three columns of cells.
    let is_above_cells = || numbers.len() > 2 && cells == 0 && end_in_cells(rows);
    !labels_columns && (has_other_marks() || numbers.len() != width || is_above_cells())
}

/// Whether digits such as `10` are the width or the height of the rows. Only their value tells them
/// from a short row.
fn is_side_of(digits: &str, rows: Rows) -> bool {
    let side = digits.parse().unwrap_or(0);
    rows.filled().all(|fields| fields.len() > digits.len())
        && (side == rows.width() || side == rows.filled().count())
}
