//! Tells a table's header row and index column from its cells.
//!
//! Names are always labels. Numbers that count up may be labels or cells, so for them this module
//! gives each way that is possible, and leaves the choice to the readings.

use super::columns::{Columns, is_index_name};
use super::marks::state;
use super::prose::is_empty_labelled_row;
use super::table::{Rows, Table};
use crate::numbers::{counts_up, number};
use crate::tokeniser::{Cut, QUOTES};

/// Whether a row or a column holds labels.
enum Labels {
    No,
    Maybe,
    Yes,
}

impl Labels {
    /// Gives the table as it is, or with those labels taken out of its rows, or both.
    fn choose<'a>(self, plain: Table<'a>, labelled: Table<'a>) -> Vec<Table<'a>> {
        match self {
            Self::No => vec![plain],
            Self::Maybe => vec![plain, labelled],
            Self::Yes => vec![labelled],
        }
    }
}

/// Moves the rows of names at the top of a table into its header. In brackets, only the columns of
/// a list have names.
pub(super) fn take_names(mut table: Table) -> Table {
    while let Some((line, below)) = table.rows.split_top() {
        let fields = table.rows.cut.unpadded_fields(line);
        let is_labelled_row = is_empty_labelled_row(line)
            || (fields.len() > 1 && fields[1..].iter().all(|field| state(field).is_some()));
        let names_matrix = table.bracket.is_none() && are_names(&fields) && !is_labelled_row;
        if !names_matrix && Columns::named(&table.names_in(line)).is_none() {
            break;
        }
        table = Table { rows: below, header: Some(line), ..table };
    }
    table
}

/// Gives each way in which the table could have column numbers and an index. The way with the
/// fewest labels comes first, and that with the most comes last.
pub(super) fn ways_to_label(table: Table) -> Vec<Table> {
    let Some((top, below)) = table.rows.split_top() else { return vec![table] };
    if table.bracket.is_some() || table.rows.cut == Cut::Characters {
        return vec![table];
    }
    let numbered = Table { rows: below, header: Some(top), has_column_numbers: true, ..table };
    let mut ways = Vec::new();
    for table in column_numbers(table, top, below).choose(table, numbered) {
        ways.extend(index(table).choose(table, Table { rows: table.rows.indexed(), ..table }));
    }
    ways
}

/// Judges whether the line `top` numbers the columns. Its first field may be a corner: the label
/// of the index.
fn column_numbers(table: Table, top: &str, below: Rows) -> Labels {
    let rows = table.rows;
    let fields = rows.cut.unpadded_fields(top);
    let has_corner = number(fields[0]).is_none();
    if count_past_cells(&fields[has_corner.into()..]) {
        // Many a list starts with the cell 1,2.
        let are_pairs = rows.are_numbers(2) || is_list_beside_empty_column(rows);
        return if are_pairs { Labels::No } else { Labels::Maybe };
    }
    // pandas numbers two columns with 0 and 1, which look like cells.
    if !matches!(fields[..], ["0", "1"] | ["", "0", "1"]) || table.names().len() >= fields.len() {
        return Labels::No;
    }
    let index = below.first_column();
    let has_index = index.len() > 1 && index[0] == "0" && counts_up(&index) && rows.width() == 3;
    // Without room for a corner, or a row number above 1, the row is only a short row of cells.
    let has_room = has_corner || top.starts_with(' ');
    let is_even = || below.filled().all(|row| row.len() == fields.len());
    if has_index && (has_room || index.len() > 2) {
        Labels::Yes
    } else if table.header.is_none() && below.are_cells() && is_even() {
        Labels::Maybe
    } else {
        Labels::No
    }
}

/// Judges whether the first column labels the rows.
fn index(table: Table) -> Labels {
    let rows = table.rows;
    let column = rows.first_column();
    let is_marked = || has_corner(table) || is_written_apart(rows, &column);
    if (counts_up(&column) && is_marked()) || is_list_beside_empty_column(rows) {
        Labels::Yes
    } else if rows.indexed().is_empty() {
        Labels::No
    } else if are_names(&column) {
        Labels::Yes
    } else if count_past_cells(&column) && !are_bare_pairs(rows) {
        Labels::Maybe
    } else {
        Labels::No
    }
}

/// Whether the rows are a spreadsheet's list that starts in its second column.
fn is_list_beside_empty_column(rows: Rows) -> bool {
    rows.filled().all(|fields| fields[0].is_empty())
        && rows.indexed().are_numbers(2)
        && !rows.are_cells()
}

/// Whether the rows are `x y` as in Life 1.06, where a line of cells makes the x count up.
fn are_bare_pairs(rows: Rows) -> bool {
    matches!(rows.cut, Cut::Spaces | Cut::Delimiter('\t')) && rows.are_numbers(2)
}

/// Whether the header has a corner, or a gap for one, which shows that the first column is an index.
fn has_corner(table: Table) -> bool {
    let names = table.names();
    let [corner, _, ..] = names[..] else { return false };
    let heads_index = is_index_name(corner) || ["row", "y"].contains(&&*corner.to_lowercase());
    if heads_index || (number(corner).is_none() && counts_up(&names[1..])) {
        // Two columns of numbers are a list, unless the second holds cells.
        return !table.rows.are_numbers(2) || table.rows.indexed().are_cells();
    }
    // R writes one name fewer than there are columns. A title may have that many words by chance,
    // so the rows must be quoted or the names must look like `a` or `V1`.
    let is_label = |name: &&str| name.len() == 1 || name.ends_with(|c: char| c.is_ascii_digit());
    let is_quoted = table.rows.top().is_some_and(|top| top.starts_with('"'));
    (is_quoted || names.iter().all(is_label)) && names.len() + 1 == table.rows.width()
}

/// Whether the first column is written unlike the rest: it alone is quoted, or it holds whole
/// numbers beside fields like `1.0` or `True`.
fn is_written_apart(rows: Rows, column: &[&str]) -> bool {
    let is_whole = |field: &str| field.parse::<i64>().is_ok();
    let is_spelled_out = |field: &str| field.len() > 2 && !is_whole(field);
    let is_quoted = rows.top().is_some_and(|top| top.starts_with(QUOTES) && !top.ends_with(QUOTES));
    let is_spelled_apart = || {
        column.iter().all(|field| is_whole(field))
            && rows.indexed().filled().flatten().all(is_spelled_out)
    };
    // The x and y of a list may differ in type too, so a single column beside the first must be cells.
    let has_rest =
        || !rows.indexed().is_empty() && (rows.width() > 2 || rows.indexed().are_cells());
    column.len() > 1 && (is_quoted || is_spelled_apart()) && has_rest()
}

/// Whether the fields are names: none is a number, at most half are cells, and no single letter
/// appears twice.
fn are_names(fields: &[&str]) -> bool {
    let filled = || fields.iter().filter(|field| !field.is_empty());
    let names = filled().filter(|field| state(field).is_none()).count();
    let mut letters: Vec<&&str> = filled().filter(|field| field.chars().count() == 1).collect();
    letters.sort();
    let is_garbled_number = |field: &str| {
        field.contains(char::is_numeric)
            && !field.contains(char::is_alphabetic)
            && !field.starts_with('[')
    };
    names > 0
        && 2 * names >= filled().count()
        && filled().all(|field| number(field).is_none() && !is_garbled_number(field))
        && letters.windows(2).all(|pair| pair[0] != pair[1])
}

/// Whether the fields count up beyond 1, so that they cannot be cells.
pub(super) fn count_past_cells(fields: &[&str]) -> bool {
    counts_up(fields) && fields.last().is_some_and(|last| state(last).is_none())
}
