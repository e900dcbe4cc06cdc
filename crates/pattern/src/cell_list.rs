//! Lists of cells, in which each row gives the position of one cell.

use std::collections::HashSet;

use soupstat_engine::life::Point;
use soupstat_message::{Result, excerpt, flag, message};

use crate::columns::{Columns, is_time_name};
use crate::fields::{Separator, point};
use crate::marks::{Marks, number, state};
use crate::matrix::{TextRows, read_cell};
use crate::parser::Parser;
use crate::placement::Origin;

/// Decides what to do with the columns whose names give no position, state or index. A column that
/// counts time must hold one value. A lone column that holds only cells is the state. The rest are
/// ignored, with a note.
fn classify_other_columns(
    parser: &mut Parser,
    columns: &mut Columns,
    rows: TextRows,
) -> Result<()> {
    let column = |at: usize| rows.filled().filter_map(move |fields| fields.get(at).copied());
    let mut ignored = Vec::new();
    for &(at, name) in &columns.others {
        let name = excerpt(name);
        if is_time_name(&name) {
            let first = column(at).next();
            if let Some(other) = column(at).find(|&value| Some(value) != first) {
                let cause =
                    format!("a second {name} starts here; keep only the rows of one {name}");
                return Err(parser.fault(other, cause));
            }
        } else if columns.state.is_none() && columns.others.len() == 1 && holds_states(column(at)) {
            columns.state = Some(at);
            parser.note(format!("the column \"{name}\" is read as whether a cell is alive"));
        } else {
            ignored.push(name);
        }
    }
    if !ignored.is_empty() {
        parser.note(format!("these columns are ignored: {}", excerpt(&ignored.join(", "))));
    }
    Ok(())
}

fn add_row<'a>(
    parser: &mut Parser,
    marks: &mut Marks<'a>,
    columns: &Columns,
    fields: &[&'a str],
) -> Result<()> {
    if let Some(extra) = fields.get(columns.count) {
        return Err(parser.fault(extra, "this field has no column in the header"));
    }
    let field = |at: usize| fields.get(at).copied().filter(|field| !field.is_empty());
    let alive = match columns.state.map(field) {
        Some(Some(state)) => read_cell(parser, marks, state)?,
        Some(None) => false,
        None => true,
    };
    match (field(columns.x), field(columns.y)) {
        (Some(x), Some(y)) => {
            let cell = point(parser, x, y)?;
            if alive { parser.add(x, cell, 1) } else { Ok(()) }
        }
        // A blank row, which may have kept its index.
        (None, None) if columns.state.is_none() || !alive => Ok(()),
        _ => Err(parser.fault(fields[0], "expected two numbers, x and y")),
    }
}

/// Whether a column holds only cells, and some are alive. A column of zeros may instead be the z of
/// a flat pattern.
fn holds_states<'a>(column: impl Iterator<Item = &'a str>) -> bool {
    let states: HashSet<Option<bool>> = column.map(state).collect();
    states.contains(&Some(true)) && !states.contains(&None)
}

pub(crate) fn read_named(parser: &mut Parser, mut columns: Columns, rows: TextRows) -> Result<()> {
    classify_other_columns(parser, &mut columns, rows)?;
    parser.origin = Origin::TopLeft;
    let mut marks = Marks::default();
    for fields in rows.filled() {
        add_row(parser, &mut marks, &columns, &fields)?;
    }
    marks.finish(parser)
}

/// Reads rows such as `"x": 1, "y": 2`, which are the insides of JSON objects.
pub(crate) fn read_keyed(parser: &mut Parser, rows: &[&str]) -> Result<()> {
    let unquoted = |c: char| c.is_whitespace() || c == '"' || c == '\'';
    parser.origin = Origin::TopLeft;
    let mut marks = Marks::default();
    for row in rows {
        let entries = row.split(',').filter_map(|entry| entry.split_once(':'));
        let (names, values): (Vec<&str>, Vec<&str>) = entries
            .map(|(name, value)| (name.trim_matches(unquoted), value.trim_matches(unquoted)))
            .unzip();
        let Some(columns) = Columns::named(&names).filter(|columns| columns.others.is_empty())
        else {
            let cause = "a JSON object must be a cell, with the keys x and y or row and col, \
                         and at most a state beside them";
            return Err(parser.fault(row, cause));
        };
        add_row(parser, &mut marks, &columns, &values)?;
    }
    marks.finish(parser)
}

/// Whether there is at least one row, and each row is `count` numbers.
pub(crate) fn are_numbers(rows: TextRows, count: usize) -> bool {
    let is_row = |fields: Vec<&str>| {
        fields.len() == count && fields.iter().all(|field| number(field).is_some())
    };
    rows.filled().next().is_some() && rows.filled().all(is_row)
}

/// Whether no two rows start with the same two numbers.
pub(crate) fn are_distinct(rows: TextRows) -> bool {
    let mut seen = HashSet::new();
    rows.filled().all(|fields| seen.insert(leading_pair(&fields)))
}

fn leading_pair(fields: &[&str]) -> (i64, i64) {
    let whole = |at: usize| fields.get(at).and_then(|field| number(field)).unwrap_or(0.0) as i64;
    (whole(0), whole(1))
}

/// Whether the rows are x, y and a state: of live cells only, or of all cells of a rectangle.
pub(crate) fn are_triples(rows: TextRows) -> bool {
    if !are_numbers(rows, 3)
        || !holds_states(rows.filled().map(|fields| fields[2]))
        || !are_distinct(rows)
    {
        return false;
    }
    let columns: HashSet<i64> = rows.filled().map(|fields| leading_pair(&fields).0).collect();
    let lines: HashSet<i64> = rows.filled().map(|fields| leading_pair(&fields).1).collect();
    let is_rectangle =
        columns.len().min(lines.len()) > 1 && rows.filled().count() == columns.len() * lines.len();
    is_rectangle || rows.filled().all(|fields| state(fields[2]) == Some(true))
}

/// Reads pairs or triples that have no names, and notes what else they could be.
pub(crate) fn read_unnamed(parser: &mut Parser, rows: TextRows) -> Result<()> {
    let count = rows.width();
    read_named(parser, Columns::unnamed(count), rows)?;
    let index = if rows.has_index { "an index, " } else { "" };
    let state = if count > 2 { ", and a state" } else { "" };
    parser.note(format!(
        "each row is read as {index}the x and y of a cell{state}, not as its row and column; \
         a header such as x,y or row,col settles this"
    ));
    if count == 2 && !rows.has_index {
        note_odd_ends(parser, rows);
    }
    Ok(())
}

/// Adds a note if the first or the last pair may be no cell. Some programs put a size or column
/// numbers above their pairs, and `-1 -1` below them.
fn note_odd_ends(parser: &mut Parser, rows: TextRows) {
    let pairs: Vec<Point> = rows.filled().map(|fields| leading_pair(&fields)).collect();
    let [(a, b), ref others @ ..] = pairs[..] else { return };
    let lie_within = |width: i64, height: i64| {
        others.iter().all(|(x, y)| (0..=width).contains(x) && (0..=height).contains(y))
    };
    if !others.is_empty() && a.min(b) > 1 && (lie_within(a, b) || lie_within(b, a)) {
        let advice = message!(
            "if it is the world's size, remove it and give {}",
            flag("size").set_to(format!("{a}x{b}"))
        );
        parser.note_line(rows.top(), message!("is read as a cell; {}", advice));
    } else if rows.top() == "0,1" && rows.separator == Separator::Delimiter(',') {
        let advice = "if it is pandas' column numbers, write x,y there";
        parser.note_line(rows.top(), format!("is read as a cell; {advice}"));
    }
    let negative = pairs.iter().filter(|&&(x, y)| x.min(y) < 0).count();
    if negative == 1 && others.last() == Some(&(-1, -1)) {
        parser.note("the last pair, -1 -1, is read as a cell; remove it if it only ends the list");
    }
}

/// Adds a note if rows that were read as a matrix could also be a list of cells.
pub(crate) fn note_matrix_of_pairs(parser: &mut Parser, rows: TextRows) {
    if are_numbers(rows, 2) && are_distinct(rows) {
        parser.note(
            "this is read as a matrix of two columns, not as a list of x,y pairs; \
             for pairs, write one on each line under the header x,y",
        );
    }
}
