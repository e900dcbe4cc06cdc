//! Matrices, in which each row has a field for each cell.

use soupstat_engine::limits;
use soupstat_message::Result;

use super::marks::{Marks, state};
use super::table::{Rows, Table};
use crate::lines::is_blank;
use crate::numbers::number;
use crate::parser::Parser;
use crate::tokeniser::Cut;

pub(super) fn read(parser: &mut Parser, table: Table) -> Result<()> {
    let lines = without_empty_lines(parser, table)?;
    let rows = Rows { lines: &lines, ..table.rows };
    // A delimiter at the end of a row adds no column, unless dead cells are empty fields.
    let has_dead_mark =
        rows.filled().flatten().any(|field| !field.is_empty() && state(field) == Some(false));
    let cut = if has_dead_mark { Cut::unpadded_fields } else { Cut::fields };
    let mut marks = Marks::default();
    for (y, line) in lines.iter().enumerate() {
        let fields = cut(rows.cut, line);
        let cells = fields.get(rows.has_index.into()..).unwrap_or_default();
        parser.add_row(cells, (0, y), |parser, field| marks.read_field(parser, field))?;
    }
    marks.finish(parser)?;
    note_marks_in_header(parser, table);
    Ok(())
}

/// The lines that are rows. In brackets an empty row is written on purpose, and so it stays.
fn without_empty_lines<'a>(parser: &mut Parser, table: Table<'a>) -> Result<Vec<&'a str>> {
    let has_tabs = table.rows.cut == Cut::Delimiter('\t');
    let is_row = |line: &str| {
        !is_blank(line) || (has_tabs && line.contains('\t')) || table.bracket.is_some()
    };
    one_frame(parser, table.rows.lines, is_row)
}

/// Returns the lines that are rows, in a form that writes every row out. Fails if the gaps between
/// them seem to separate frames: they cut the rows into equal blocks of several rows, or they are
/// irregular and one is wide. Other irregular gaps get a note.
pub(super) fn one_frame<'a>(
    parser: &mut Parser,
    lines: &[&'a str],
    is_row: impl Fn(&str) -> bool,
) -> Result<Vec<&'a str>> {
    let mut rows = Vec::new();
    // The number of rows above each gap.
    let mut gaps = Vec::new();
    let mut has_wide_gap = false;
    let mut skipped = 0;
    for &line in lines {
        if !is_row(line) {
            skipped += 1;
            continue;
        }
        if rows.len() == limits::SIDE as usize {
            return Err(parser.too_many_rows_or_columns(line));
        }
        if skipped > 0 && !rows.is_empty() {
            gaps.push(rows.len());
            has_wide_gap |= skipped > 1;
        }
        skipped = 0;
        rows.push(line);
    }

    let Some(&height) = gaps.first() else { return Ok(rows) };
    let is_even =
        rows.len() == height * (gaps.len() + 1) && gaps.iter().all(|above| above % height == 0);
    if (is_even && height > 1) || (!is_even && has_wide_gap) {
        let cause = "a second frame seems to start here; keep one frame, without empty lines in it";
        return Err(parser.fault(rows[height], cause));
    }
    if !is_even {
        let remark = "follows an empty line, which is skipped and not read as a dead row";
        parser.note_line(rows[height], remark);
    }
    Ok(rows)
}

/// Adds a note if the header has a name, such as `X`, that is also this matrix's live mark.
fn note_marks_in_header(parser: &mut Parser, table: Table) {
    let mut live_marks = table.names();
    live_marks.retain(|name| state(name) == Some(true) && number(name).is_none());
    if let Some(header) = table.header
        && !live_marks.is_empty()
        && table.rows.filled().flatten().any(|field| live_marks.contains(&field))
    {
        parser.note_line(header, "is read as the names of the columns, not as cells");
    }
}
