//! Lists of cells, in which each row gives the position of one cell.

use std::collections::HashSet;

use soupstat_engine::life::Point;
use soupstat_message::{Result, excerpt, flag, message};

use super::columns::{Columns, is_time_name};
use super::marks::{Marks, state};
use super::table::{Rows, Table};
use crate::numbers::{number, point};
use crate::parser::Parser;
use crate::placement::Origin;
use crate::tokeniser::Cut;

/// Reads a list whose columns have names.
pub(super) fn read_named(parser: &mut Parser, mut columns: Columns, mut rows: Rows) -> Result<()> {
    // R, and pandas when it prints, leave the index without a name.
    let top = rows.top().unwrap_or_default().trim_start();
    let is_labelled = top.starts_with(['"', '[']);
    rows.has_index = (is_labelled || rows.cut == Cut::Spaces) && rows.width() == columns.count + 1;
    if rows.has_index && !is_labelled {
        parser.note("the first column has no name, and is skipped as an index");
    }
    let is_from_r = top.starts_with("\"1\"") || top.starts_with("[1,]");
    let has_row_numbers = rows.has_index || columns.count > 2;
    if is_from_r && has_row_numbers && !rows.filled().flatten().any(|field| field == "0") {
        parser.note("positions are counted from 0; if these count from 1, as in R, subtract 1");
    }
    classify_other_columns(parser, &mut columns, rows)?;
    add_rows(parser, &columns, rows)
}

/// Reads rows such as `"x": 1, "y": 2`, which are the insides of JSON objects.
pub(super) fn read_objects(parser: &mut Parser, objects: &[&str]) -> Result<()> {
    parser.origin = Origin::TopLeft;
    let mut marks = Marks::default();
    for object in objects {
        let fields = Cut::KeysAndValues.fields(object);
        let (entries, odd) = fields.as_chunks();
        let (keys, values): (Vec<&str>, Vec<&str>) =
            entries.iter().map(|&[key, value]| (key, value)).unzip();
        let is_cell = |columns: &Columns| columns.others.is_empty() && odd.is_empty();
        let Some(columns) = Columns::named(&keys).filter(is_cell) else {
            let cause = "a JSON object must be a cell, with the keys x and y or row and col, \
                         and at most a state beside them";
            return Err(parser.fault(object, cause));
        };
        add_row(parser, &mut marks, &columns, &values)?;
    }
    marks.finish(parser)
}

/// Reads rows of x and y that have no names.
pub(super) fn read_pairs(parser: &mut Parser, table: Table) -> Result<()> {
    if table.bracket.is_some() && table.rows.are_cells() {
        parser.note("this is read as a list of pairs, not as a matrix of two columns");
    }
    read_unnamed(parser, table, 2)?;
    if !table.rows.has_index {
        note_odd_ends(parser, table.rows);
    }
    Ok(())
}

/// Reads rows of x, y and a state that have no names.
pub(super) fn read_triples(parser: &mut Parser, table: Table) -> Result<()> {
    read_unnamed(parser, table, 3)
}

fn read_unnamed(parser: &mut Parser, table: Table, count: usize) -> Result<()> {
    // Three column numbers could be taken for a row of the list.
    if let Some(line) = table.header.filter(|line| table.has_column_numbers && line.contains('2')) {
        parser.note_line(line, "is read as the labels of the columns, not as a cell");
    }
    add_rows(parser, &Columns::unnamed(count), table.rows)?;
    let index = if table.rows.has_index { "an index, " } else { "" };
    let state = if count > 2 { ", and a state" } else { "" };
    parser.note(format!(
        "each row is read as {index}the x and y of a cell{state}, not as its row and column; \
         a header such as x,y or row,col settles this"
    ));
    Ok(())
}

fn add_rows(parser: &mut Parser, columns: &Columns, rows: Rows) -> Result<()> {
    parser.origin = Origin::TopLeft;
    let mut marks = Marks::default();
    for fields in rows.filled() {
        add_row(parser, &mut marks, columns, &fields)?;
    }
    marks.finish(parser)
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
        Some(Some(state)) => marks.read_field(parser, state)?,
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

/// Decides what to do with the columns whose names give no position, state or index. A column that
/// counts time must hold one value. A lone column that holds only cells is the state. The rest are
/// ignored, with a note.
fn classify_other_columns(parser: &mut Parser, columns: &mut Columns, rows: Rows) -> Result<()> {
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
        } else if columns.state.is_none() && columns.others.len() == 1 && are_states(column(at)) {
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

/// Whether a column holds only cells, and some are alive. A column of zeros may instead be the z of
/// a flat pattern.
fn are_states<'a>(column: impl Iterator<Item = &'a str>) -> bool {
    let states: HashSet<Option<bool>> = column.map(state).collect();
    states.contains(&Some(true)) && !states.contains(&None)
}

/// The first two numbers of each row.
fn positions(rows: Rows) -> impl Iterator<Item = Point> {
    rows.filled().map(|fields| {
        let whole =
            |at: usize| fields.get(at).and_then(|field| number(field)).unwrap_or(0.0) as i64;
        (whole(0), whole(1))
    })
}

/// Whether no two rows start with the same two numbers.
pub(super) fn are_distinct(rows: Rows) -> bool {
    let mut seen = HashSet::new();
    positions(rows).all(|position| seen.insert(position))
}

/// Whether there are as many rows as the rectangle of their positions has cells.
pub(super) fn fill_rectangle(rows: Rows) -> bool {
    let (xs, ys): (HashSet<i64>, HashSet<i64>) = positions(rows).unzip();
    xs.len().min(ys.len()) > 1 && xs.len().checked_mul(ys.len()) == Some(rows.filled().count())
}

/// Adds a note if the first or the last pair may be no cell. Some programs put a size or column
/// numbers above their pairs, and `-1 -1` below them.
fn note_odd_ends(parser: &mut Parser, rows: Rows) {
    let (Some(top), Some((a, b))) = (rows.top(), positions(rows).next()) else { return };
    let others = || positions(rows).skip(1);
    let lie_within = |width: i64, height: i64| {
        others().all(|(x, y)| (0..=width).contains(&x) && (0..=height).contains(&y))
    };
    if others().next().is_some() && a.min(b) > 1 && (lie_within(a, b) || lie_within(b, a)) {
        let advice = message!(
            "if it is the world's size, remove it and give {}",
            flag("size").set_to(format!("{a}x{b}"))
        );
        parser.note_line(top, message!("is read as a cell; {}", advice));
    } else if top == "0,1" && rows.cut == Cut::Delimiter(',') {
        let advice = "if it is pandas' column numbers, write x,y there";
        parser.note_line(top, format!("is read as a cell; {advice}"));
    }
    // The first pair that is negative must also be the last of all.
    let mut from_negative = positions(rows).skip_while(|&(x, y)| x.min(y) >= 0);
    if (a, b) != (-1, -1)
        && from_negative.next() == Some((-1, -1))
        && from_negative.next().is_none()
    {
        parser.note("the last pair, -1 -1, is read as a cell; remove it if it only ends the list");
    }
}
