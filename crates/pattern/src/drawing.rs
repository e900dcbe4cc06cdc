//! Patterns drawn with one character for each cell: plaintext (`.cells`), frames such as `. * .`,
//! and the same with any other marks. In a drawing without a dead mark, a space is a dead cell.

use soupstat_message::Result;

use crate::fields::{Separator, are_ones_on_spaces};
use crate::lines::{EmptyLines, is_blank};
use crate::marks::{Marks, is_drawn, mark, state};
use crate::parser::Parser;

pub(crate) fn recognises(lines: &[&str]) -> bool {
    let mut rows = lines.iter().map(|line| line.trim()).filter(|row| !row.is_empty());
    let first = rows.clone().next().unwrap_or_default();
    let marks = first.chars().filter(|&c| mark(c).is_some()).count();
    let others = first.chars().filter(|&c| !is_drawn(c)).count();
    let has_rows = (first.starts_with(['.', '*']) && !is_table_row(first))
        || (marks > 2 * others && rows.any(|row| row.chars().all(is_drawn) && !is_table_row(row)));
    are_ones_on_spaces(lines)
        || (has_rows && !matches!(Separator::of(lines), Separator::Delimiter(_)))
}

/// Whether a row belongs to a table, as `010`, `0 1 0`, `1.0`, `-1 0` and `X0 X1` do, although
/// their characters are also marks of a drawing.
fn is_table_row(row: &str) -> bool {
    let has_words =
        row.contains(' ') && row.split_whitespace().any(|word| word.len() > 1 && word.is_ascii());
    row.chars().all(|c| c == '0' || c == '1' || c.is_whitespace())
        || (row.contains(['0', '1']) && (has_words || state(row).is_some()))
}

pub(crate) fn read<'a>(parser: &mut Parser<'a>, lines: &[&'a str]) -> Result<()> {
    let has_dead_mark = lines.iter().any(|line| line.chars().any(|c| mark(c) == Some(false)));
    let mut marks = Marks::default();
    if has_dead_mark {
        let rows = lines.iter().map(|line| line.trim());
        let first = rows.clone().find(|row| cells(row).count() > 1).unwrap_or_default();
        if first.contains(char::is_whitespace) {
            read_spaced(parser, lines, &mut marks)?;
        } else {
            read_close(parser, lines, &mut marks)?;
        }
    } else {
        read_on_spaces(parser, lines, &mut marks)?;
    }
    marks.finish(parser)
}

/// Returns each character of a row, with the text from that character on, for error messages. The
/// selector that turns a mark into an emoji is skipped.
fn cells(row: &str) -> impl Iterator<Item = (&str, char)> {
    row.char_indices().filter(|&(_, c)| c != '\u{fe0f}').map(|(at, c)| (&row[at..], c))
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn add_cell<'a>(
    parser: &mut Parser,
    marks: &mut Marks<'a>,
    (part, c): (&'a str, char),
    x: usize,
    y: usize,
) -> Result<()> {
    let Some(alive) = marks.read(parser, part, c)? else {
        let expected = "expected ., -, _ or 0 (dead), or O, *, X, #, @, 1 or a block (alive)";
        return Err(parser.fault(part, format!("{c:?} is not a cell; {expected}")));
    };
    parser.add_cell(part, x, y, alive)
}

const UNEVEN_SPACES: &str =
    "either all cells have a space between them, or none; write . for a dead cell";
const UNEVEN_INDENT: &str = "this row is indented unlike the first; write . for a dead cell";

/// Reads rows like `.O.`. They may be ragged, and an empty line between them is a dead row.
fn read_close<'a>(parser: &mut Parser, lines: &[&'a str], marks: &mut Marks<'a>) -> Result<()> {
    let top = lines.iter().position(|line| !is_blank(line)).unwrap_or(0);
    let lines = &lines[top..];
    let mut after_gap = None;
    let mut is_ragged = false;
    let width = cells(lines[0].trim()).count();
    for (y, &line) in lines.iter().enumerate().filter(|(_, line)| !is_blank(line)) {
        if indent(line) != indent(lines[0]) {
            return Err(parser.fault(line, UNEVEN_INDENT));
        }
        for (x, cell) in cells(line.trim()).enumerate() {
            if cell.1.is_whitespace() {
                return Err(parser.fault(cell.0, UNEVEN_SPACES));
            }
            add_cell(parser, marks, cell, x, y)?;
        }
        is_ragged |= cells(line.trim()).count() != width;
        if y > 0 && is_blank(lines[y - 1]) {
            after_gap.get_or_insert(line);
        }
    }
    // In plaintext, which starts with `!`, an empty line is a dead row by definition. Someone who
    // writes every other row out in full may not mean that.
    if let Some(line) = after_gap.filter(|_| !is_ragged && !parser.text.starts_with('!')) {
        parser.note_line(line, "follows an empty line, which is read as a dead row");
    }
    Ok(())
}

/// Reads rows like `. * .`. Every row is written out, so an empty line is not a row.
fn read_spaced<'a>(parser: &mut Parser, lines: &[&'a str], marks: &mut Marks<'a>) -> Result<()> {
    let rows = || lines.iter().copied().filter(|line| !is_blank(line));
    let first_indent = rows().next().map_or(0, indent);
    for (y, row) in rows().enumerate() {
        if indent(row) != first_indent && !row.chars().any(|c| mark(c) == Some(false)) {
            return Err(parser.fault(row, UNEVEN_INDENT));
        }
        for (x, word) in row.split_whitespace().enumerate() {
            for (index, cell) in cells(word).enumerate() {
                add_cell(parser, marks, cell, x, y)?;
                if index > 0 {
                    return Err(parser.fault(cell.0, UNEVEN_SPACES));
                }
            }
        }
    }
    let mut empty_lines = EmptyLines::default();
    for &line in lines {
        if is_blank(line) { empty_lines.empty_line() } else { empty_lines.row(line) }
    }
    empty_lines.check(parser)
}

/// Reads rows like `# #`, which have no dead mark. Spaces are dead cells, unless every second
/// column is empty: such columns only separate the cells.
fn read_on_spaces<'a>(parser: &mut Parser, lines: &[&'a str], marks: &mut Marks<'a>) -> Result<()> {
    let top = lines.iter().position(|line| !line.is_empty()).unwrap_or(0);
    let lines = &lines[top..];
    let rows = || lines.iter().copied().filter(|line| !is_blank(line));
    let tabs = |row: &str| row.len() - row.trim_start_matches('\t').len();
    let first = rows().next().unwrap_or_default();
    if let Some(row) = rows().find(|row| tabs(row) != tabs(first)) {
        return Err(parser.fault(row, UNEVEN_INDENT));
    }

    // Whether any even column, and any odd column, holds a mark.
    let mut is_used = [false; 2];
    for row in rows() {
        for (x, (_, c)) in cells(row.trim_matches('\t')).enumerate() {
            is_used[x % 2] |= !c.is_whitespace();
        }
    }
    let has_single_space =
        rows().any(|row| row.split("  ").any(|part| part.trim().contains(char::is_whitespace)));
    let is_spaced = is_used != [true; 2] && has_single_space;
    if is_spaced {
        parser.note(
            "every second column is empty, and is read as the space between cells; \
             write . for dead cells if it is not",
        );
        let is_full = |row: &str| row.trim_end() == first.trim_end() && !row.trim().contains("  ");
        if lines.iter().all(|line| line.is_empty() || is_full(line)) {
            return read_spaced(parser, lines, marks);
        }
    }
    if !is_spaced && is_used != [true; 2] && rows().any(|row| row.trim().contains(' ')) {
        parser.note(
            "every space is read as a dead cell, not every second one as a gap between cells",
        );
    }
    let step = if is_spaced { 2 } else { 1 };
    let skipped = usize::from(is_spaced && is_used[1]);
    for (y, line) in lines.iter().enumerate() {
        let row = cells(line.trim_matches('\t'));
        for (x, cell) in row.skip(skipped).step_by(step).enumerate() {
            add_cell(parser, marks, cell, x, y)?;
        }
    }
    // Terminal programs draw `██` for a square cell.
    let is_doubled = |row: &str| row.trim_end().replace("██", "").replace("  ", "").is_empty();
    if rows().all(is_doubled) && rows().any(|row| row.contains(' ')) {
        parser.note("each █ is read as one cell, though they come in pairs");
    }
    Ok(())
}
