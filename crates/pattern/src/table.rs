//! Tables, as spreadsheets, numpy, pandas and R save them. A table is, in this order of preference:
//!
//! 1. a list of cells, if its header names x and y;
//! 2. a list, if each row is two numbers that are not all 0 and 1;
//! 3. a list, if its rows without header and index are pairs or triples that cannot be cells;
//! 4. a matrix.

use soupstat_engine::limits;
use soupstat_message::Result;

use crate::cell_list::{self, are_distinct, are_numbers, are_triples};
use crate::columns::Columns;
use crate::fields::{QUOTES, Separator, counts_up};
use crate::labels::{LabelledRows, may_head_index};
use crate::lines::{EmptyLines, comment_above, is_blank};
use crate::marks::{number, state};
use crate::matrix::{self, TextRows, not_a_cell};
use crate::other_forms::check_worlds_in_rows;
use crate::parser::Parser;
use crate::preamble::Preamble;

pub(crate) fn read<'a>(
    parser: &mut Parser<'a>,
    preamble: &Preamble<'a>,
    lines: &[&'a str],
    file: &str,
) -> Result<()> {
    let mut words = lines.iter().flat_map(|line| line.split_whitespace());
    if let Some(dots) = words.find(|&word| word == "...") {
        return Err(not_a_cell(parser, dots));
    }
    let separator = preamble.separator.unwrap_or_else(|| Separator::of(lines));
    let all = TextRows { lines, separator, has_index: false };
    let mut table = LabelledRows { header: preamble.title, rows: all };

    table.take_column_names();
    if let Some(columns) = named_columns(parser, &table) {
        return read_named_list(parser, columns, table.rows);
    }
    check_names(parser, &table, file)?;
    if table.rows.filled().next().is_none() {
        // Rows of unknown marks look like names.
        if let Some(field) = all.filled().flatten().find(|field| state(field).is_none()) {
            return Err(not_a_cell(parser, field));
        }
    }
    if table.first_column().is_empty() && !table.rows.are_cells() {
        // A spreadsheet's list need not start in its first column.
        let rest = table.rows.without_index();
        if are_numbers(rest, 2) {
            return cell_list::read_unnamed(parser, rest);
        }
    }
    if are_pairs(parser, &table)? {
        return cell_list::read_unnamed(parser, table.rows);
    }

    table.take_column_numbers(parser)?;
    table.take_index(parser)?;
    let rows = table.rows;
    let is_list = are_triples(rows) || (are_numbers(rows, 2) && are_distinct(rows));
    if !is_list || rows.are_cells() {
        return read_matrix(parser, &table);
    }
    if let Some(line) = table.header.filter(|line| line.contains('2')) {
        parser.note_line(line, "is read as the labels of the columns, not as a cell");
    }
    cell_list::read_unnamed(parser, rows)
}

/// Fails if the header, or numpy's comment in its place, shows that each row is a world.
fn check_names<'a>(
    parser: &mut Parser<'a>,
    table: &LabelledRows<'a, '_>,
    file: &str,
) -> Result<()> {
    let first_row = table.rows.lines.iter().find(|line| !is_blank(line));
    let Some(header) = table.header.or_else(|| comment_above(parser, first_row?)) else {
        return Ok(());
    };
    if let Some(note) = check_worlds_in_rows(&table.names_in(header), file)? {
        parser.note(note);
    }
    Ok(())
}

/// Returns the columns, if the header names x and y. A comment above the rows also counts, since
/// numpy writes its header as one.
fn named_columns<'a>(parser: &mut Parser<'a>, table: &LabelledRows<'a, '_>) -> Option<Columns<'a>> {
    let rows = table.rows;
    let from_comment = || {
        let comment = comment_above(parser, rows.lines.iter().find(|line| !is_blank(line))?)?;
        Columns::named(&table.names_in(comment)).filter(|columns| columns.count == rows.width())
    };
    let columns = Columns::named(&table.names()).or_else(from_comment)?;
    let is_sentence = match rows.separator {
        Separator::Delimiter(_) => false,
        Separator::Nothing => rows.width() > 0,
        _ => columns.count > rows.width(),
    };
    if is_sentence {
        return None;
    }
    // The columns of a matrix may be called `w`, `x`, `y` and `z`.
    if columns.others.len() > 1 && (rows.are_cells() || rows.without_index().are_cells()) {
        parser
            .note("this is read as a matrix, not as a list, since it has columns besides x and y");
        return None;
    }
    Some(columns)
}

fn read_named_list(parser: &mut Parser, columns: Columns, mut rows: TextRows) -> Result<()> {
    // R, and pandas when it prints, leave the index without a name.
    let top = rows.top().trim_start();
    let is_labelled = top.starts_with(['"', '[']);
    let is_spaced = rows.separator == Separator::Spaces;
    let width = rows.width();
    rows.has_index = width == columns.count + 1 && (is_labelled || is_spaced);
    if rows.has_index && !is_labelled {
        parser.note("the first column has no name, and is skipped as an index");
    }
    let is_from_r = width > 2 && (top.starts_with("\"1\"") || top.starts_with("[1,]"));
    if is_from_r && !rows.filled().flatten().any(|field| field == "0") {
        parser.note("positions are counted from 0; if these count from 1, as in R, subtract 1");
    }
    cell_list::read_named(parser, columns, rows)
}

/// Whether the rows are x and y. Fails if they could as well be a matrix.
fn are_pairs(parser: &Parser, table: &LabelledRows) -> Result<bool> {
    let rows = table.rows;
    if rows.separator == Separator::Nothing || !are_numbers(rows, 2) {
        return Ok(false);
    }
    let is_delimited = rows.lines.iter().any(|line| line.contains([',', ';', '|']));
    if rows.are_cells() {
        // Only bare lines of `x y`, as in Life 1.06, are as likely to be a list.
        let is_bare = table.header.is_none()
            && !is_delimited
            && rows.lines.iter().all(|line| line.matches('\t').count() < 2)
            && rows.filled().flatten().all(|field| field.len() == 1);
        if !is_bare || !are_distinct(rows) {
            return Ok(false);
        }
    } else if counts_up(&table.first_column()) && rows.without_index().are_cells() {
        // These may be row numbers, beside one column of cells.
        let is_spelled_apart = |fields: Vec<&str>| fields[1].len() > 1 && !fields[0].contains('.');
        let has_corner = table.names().first().is_some_and(|name| may_head_index(name));
        if has_corner || rows.top().starts_with(QUOTES) || rows.filled().all(is_spelled_apart) {
            return Ok(false);
        }
        if !is_delimited {
            return Ok(true);
        }
    } else {
        return Ok(true);
    }
    let cause = "this could be a matrix of two columns or a list of x y pairs; \
                 put the header x,y above pairs, or draw it with . and O";
    Err(parser.fault(rows.top(), cause))
}

fn read_matrix<'a>(parser: &mut Parser<'a>, table: &LabelledRows<'a, '_>) -> Result<()> {
    let has_tabs = table.rows.separator == Separator::Delimiter('\t');
    let mut lines = Vec::new();
    let mut empty_lines = EmptyLines::default();
    for &line in table.rows.lines {
        if is_blank(line) && !(has_tabs && line.contains('\t')) {
            empty_lines.empty_line();
        } else if lines.len() == limits::SIDE as usize {
            return Err(parser.too_many_rows_or_columns(line));
        } else {
            empty_lines.row(line);
            lines.push(line);
        }
    }
    empty_lines.check(parser)?;
    let rows = TextRows { lines: &lines, ..table.rows };
    matrix::read(parser, rows)?;
    if rows.separator != Separator::Nothing && !rows.has_index {
        cell_list::note_matrix_of_pairs(parser, rows);
    }

    let Some(header) = table.header else { return Ok(()) };
    let mut live_marks = table.names();
    live_marks.retain(|name| state(name) == Some(true) && number(name).is_none());
    if !live_marks.is_empty() && rows.filled().flatten().any(|field| live_marks.contains(&field)) {
        parser.note_line(header, "is read as the names of the columns, not as cells");
    }
    Ok(())
}
