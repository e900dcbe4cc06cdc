//! Patterns drawn with one character for each cell: plaintext (`.cells`), frames such as `. * .`,
//! and the same with any other marks. In a drawing without a dead mark, a space is a dead cell.

use soupstat_message::Result;

use super::layout::only_used_columns;
use super::marks::{Marks, is_dead_mark};
use super::matrix::one_frame;
use super::table::Rows;
use crate::lines::is_blank;
use crate::parser::Parser;
use crate::tokeniser::{Cut, EMOJI_SELECTOR};

const UNEVEN_SPACES: &str =
    "either all cells have a space between them, or none; write . for a dead cell";
const UNEVEN_INDENT: &str = "this row is indented unlike the first; write . for a dead cell";

pub(super) fn read(parser: &mut Parser, rows: Rows) -> Result<()> {
    check_indents(parser, rows)?;
    match rows.cut {
        Cut::Characters => read_close(parser, rows.lines),
        Cut::Spaces => read_spaced(parser, rows.lines),
        cut => read_on_spaces(parser, rows.lines, cut),
    }
}

/// Fails if a row is indented unlike the first, since that may be meant as dead cells.
fn check_indents(parser: &Parser, rows: Rows) -> Result<()> {
    let indent = |line: &str| match rows.cut {
        Cut::Columns { .. } => line.len() - line.trim_start_matches('\t').len(),
        _ => line.len() - line.trim_start().len(),
    };
    // A spaced row with a dead mark shows that its author writes dead cells out.
    let is_written_out = |line: &str| rows.cut == Cut::Spaces && line.contains(is_dead_mark);
    let first = rows.top().map_or(0, indent);
    let is_uneven =
        |line: &&&str| !is_blank(line) && indent(line) != first && !is_written_out(line);
    rows.lines.iter().find(is_uneven).map_or(Ok(()), |line| Err(parser.fault(line, UNEVEN_INDENT)))
}

/// Adds each line as a row, so that an empty line is a dead row.
fn add_rows(parser: &mut Parser, lines: &[&str], cut: Cut) -> Result<()> {
    let mut marks = Marks::default();
    for (y, line) in lines.iter().enumerate() {
        parser.add_row(&cut.fields(line), (0, y), |parser, field| {
            let mut chars = field.chars();
            let c = chars.next().unwrap_or('"');
            let alive = marks.read_mark(parser, field, c)?;
            if cut == Cut::Characters && c.is_whitespace() {
                return Err(parser.fault(field, UNEVEN_SPACES));
            }
            match chars.as_str().trim_start_matches(EMOJI_SELECTOR) {
                "" => Ok(alive),
                next_cell => Err(parser.fault(next_cell, UNEVEN_SPACES)),
            }
        })?;
    }
    marks.finish(parser)
}

/// Reads rows like `.O.`. They may be ragged, and an empty line between them is a dead row.
fn read_close(parser: &mut Parser, lines: &[&str]) -> Result<()> {
    let lines = &lines[lines.iter().take_while(|line| is_blank(line)).count()..];
    add_rows(parser, lines, Cut::Characters)?;

    // In plaintext, which starts with `!`, an empty line is a dead row by definition. Someone who
    // writes every other row out in full may not mean that.
    let rows = Rows::new(lines, Cut::Characters);
    let gap = lines.windows(2).find(|pair| is_blank(pair[0]) && !is_blank(pair[1]));
    if let Some(pair) = gap.filter(|_| !parser.text.starts_with('!')) {
        let width = Cut::Characters.fields(lines[0]).len();
        if rows.filled().all(|fields| fields.len() == width) {
            parser.note_line(pair[1], "follows an empty line, which is read as a dead row");
        }
    }
    Ok(())
}

/// Reads rows like `. * .`. Every row is written out, so an empty line is not a row.
fn read_spaced(parser: &mut Parser, lines: &[&str]) -> Result<()> {
    let rows = one_frame(parser, lines, |line| !is_blank(line))?;
    add_rows(parser, &rows, Cut::Spaces)
}

/// Reads rows like `# #`, which have no dead mark, and notes how their spaces were taken.
fn read_on_spaces(parser: &mut Parser, lines: &[&str], cut: Cut) -> Result<()> {
    let lines = &lines[lines.iter().take_while(|line| line.is_empty()).count()..];
    let rows = || lines.iter().map(|line| line.trim_end()).filter(|row| !row.is_empty());
    if matches!(cut, Cut::Columns { step: 2, .. }) {
        parser.note(
            "every second column is empty, and is read as the space between cells; \
             write . for dead cells if it is not",
        );
        // A frame in which all cells are alive has no dead mark either.
        let first = rows().next().unwrap_or_default();
        let is_like_first = |line: &&str| line.is_empty() || line.trim_end() == first;
        if !first.trim().contains("  ") && lines.iter().all(is_like_first) {
            return read_spaced(parser, lines);
        }
    } else if only_used_columns(lines).is_some() && rows().any(|row| row.trim().contains(' ')) {
        parser.note(
            "every space is read as a dead cell, not every second one as a gap between cells",
        );
    }
    add_rows(parser, lines, cut)?;

    // Terminal programs draw `██` for a square cell.
    let is_doubled = |row: &str| row.replace("██", "").replace("  ", "").is_empty();
    if rows().all(is_doubled) && lines.iter().any(|line| !is_blank(line) && line.contains(' ')) {
        parser.note("each █ is read as one cell, though they come in pairs");
    }
    Ok(())
}
