//! The ways to read a table, and the choice among them.
//!
//! A header that names x and y settles that a table is a list. Any other table is held against
//! each of [`READINGS`], in each way that it could be labelled. Exactly one must fit.

use soupstat_message::{Error, Result};

use super::marks::{not_a_cell, state};
use super::table::{Rows, Table};
use super::{header, labels, list, matrix};
use crate::parser::Parser;
use crate::tokeniser::{Cut, words};

struct Reading {
    name: &'static str,
    /// The header with which a user asks for this reading, if there is one.
    header: Option<&'static str>,
    fits: fn(Table) -> bool,
    read: fn(&mut Parser, Table) -> Result<()>,
}

const READINGS: [Reading; 3] = [
    Reading { name: "a matrix", header: None, fits: is_matrix, read: matrix::read },
    Reading {
        name: "a list of x and y",
        header: Some("x,y"),
        fits: is_pairs,
        read: list::read_pairs,
    },
    Reading {
        name: "a list of x, y and state",
        header: Some("x,y,alive"),
        fits: is_triples,
        read: list::read_triples,
    },
];

fn is_matrix(table: Table) -> bool {
    // A tuple is a position far more often than a row.
    let is_tuples = table.bracket == Some('(') && is_pairs(table);
    !is_tuples && table.rows.are_cells()
}

fn is_pairs(table: Table) -> bool {
    let rows = table.rows;
    // Only an index leaves room for a row of numbers above pairs that is not a pair itself.
    let is_misnumbered = table.has_column_numbers && !rows.has_index;
    if rows.cut == Cut::Characters || is_misnumbered || !rows.are_numbers(2) {
        return false;
    }
    match (rows.has_index, rows.are_cells()) {
        (false, false) => true,
        // Zeros and ones with an index are a matrix, as the header `index,a,b` promises.
        (true, true) => false,
        // These could be a matrix, or one with a typo, so no cell may come twice.
        (false, true) | (true, false) => list::are_distinct(rows),
    }
}

fn is_triples(table: Table) -> bool {
    let rows = table.rows;
    let states = || rows.filled().map(|fields| state(fields[2]));
    if !rows.are_numbers(3) || rows.are_cells() || states().any(|state| state.is_none()) {
        return false;
    }
    // Programs list the live cells, or all cells of a rectangle. Other rows are more likely a matrix
    // with a typo. They count only against a reading with an index, which they make doubtful.
    let is_whole = states().all(|state| state == Some(true))
        || (states().any(|state| state == Some(true)) && list::fill_rectangle(rows));
    (is_whole || could_have_index(table)) && list::are_distinct(rows)
}

fn could_have_index(table: Table) -> bool {
    let indexed = Table { rows: table.rows.indexed(), ..table };
    table.bracket.is_none()
        && !table.rows.has_index
        && labels::count_past_cells(&table.rows.first_column())
        && (is_matrix(indexed) || is_pairs(indexed))
}

/// Reads a matrix or a list. `file` is its path, for the line of Python that an error may offer.
pub(super) fn read(parser: &mut Parser, whole: Table, file: &str) -> Result<()> {
    refuse_ellipsis(parser, whole.rows)?;
    let table = labels::take_names(whole);
    if let Some(columns) = header::list_columns(parser, table) {
        return list::read_named(parser, columns, table.rows);
    }
    header::check_is_one_world(parser, table, file)?;
    if table.rows.is_empty() {
        // Rows of unknown marks look like names.
        if let Some(field) = whole.rows.filled().flatten().find(|field| state(field).is_none()) {
            return Err(not_a_cell(parser, field));
        }
    }

    let ways = labels::ways_to_label(table);
    let mut fitting = Vec::new();
    for &way in &ways {
        let readings = READINGS.iter().filter(|reading| (reading.fits)(way));
        fitting.extend(readings.map(|reading| (reading, way)));
    }
    match fitting[..] {
        // The reader of matrices points at the first field that is no cell.
        [] => matrix::read(parser, ways[ways.len() - 1]),
        [(reading, way)] => (reading.read)(parser, way),
        [first, second, ..] => Err(ambiguous(parser, table, first, second)),
    }
}

/// Fails for a large table of which numpy or pandas printed only the corners.
fn refuse_ellipsis(parser: &Parser, rows: Rows) -> Result<()> {
    let lines = rows.lines.iter().filter(|line| line.contains("..."));
    match lines.flat_map(|line| words(line)).find(|&word| word == "...") {
        Some(dots) => {
            Err(parser.fault(dots, "the matrix was printed with ... for its middle; save it whole"))
        }
        None => Ok(()),
    }
}

/// A reading, and the way of labelling the table in which it fits.
type Fit<'a> = (&'a Reading, Table<'a>);

fn ambiguous(parser: &Parser, table: Table, first: Fit, second: Fit) -> Error {
    let advice = match (remedy(first), remedy(second)) {
        (one, other) if one == other => format!("for either, {one}"),
        (one, other) => format!("for the first, {one}, and for the second, {other}"),
    };
    let cause =
        format!("this could be {}, or {}; {advice}", description(first), description(second));
    parser.fault(table.rows.top().unwrap_or(parser.text), cause)
}

fn description((reading, way): Fit) -> String {
    let labels = match (way.has_column_numbers, way.rows.has_index) {
        (false, false) => "",
        (false, true) => " with an index",
        (true, false) => " with column numbers",
        (true, true) => " with column numbers and an index",
    };
    format!("{}{labels}", reading.name)
}

/// Says how to change the file so that only this reading fits.
fn remedy((reading, way): Fit) -> String {
    let header = match (reading.header, way.rows.has_index) {
        (Some(names), false) => names.into(),
        (Some(names), true) => format!("index,{names}"),
        (None, true) => format!("index,{}", if way.rows.width() == 1 { "a" } else { "a,b" }),
        (None, false) => return "draw it with . and O".into(),
    };
    let place = if way.has_column_numbers { "in place of the numbers" } else { "above it" };
    format!("put the header {header} {place}")
}
