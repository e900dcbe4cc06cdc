//! Tells a table's header row and index column from its cells.

use soupstat_message::Result;

use crate::cell_list::{are_numbers, are_triples};
use crate::columns::{Columns, is_index_name};
use crate::fields::{QUOTES, Separator, counts_up};
use crate::lines::{is_blank, is_empty_labelled_row};
use crate::marks::{number, state};
use crate::matrix::TextRows;
use crate::parser::Parser;

/// A table whose labels are being found. Each `take_` method moves some labels out of `rows`.
pub(crate) struct LabelledRows<'a, 'b> {
    /// The last line of names or column numbers, or else the title.
    pub(crate) header: Option<&'a str>,
    pub(crate) rows: TextRows<'a, 'b>,
}

impl<'a> LabelledRows<'a, '_> {
    /// The fields of a line above the rows, which may have commas where the rows have none.
    pub(crate) fn names_in(&self, line: &'a str) -> Vec<&'a str> {
        match self.rows.separator {
            Separator::Spaces | Separator::Nothing => Separator::SpacesAndCommas.fields(line),
            separator => separator.fields(line),
        }
    }

    pub(crate) fn names(&self) -> Vec<&'a str> {
        self.header.map(|line| self.names_in(line)).unwrap_or_default()
    }

    /// Each row's first field, up to the last that is not empty.
    pub(crate) fn first_column(&self) -> Vec<&'a str> {
        let mut column = Vec::new();
        for line in self.rows.lines {
            column.extend(self.rows.separator.fields(line).first());
        }
        while column.last() == Some(&"") {
            column.pop();
        }
        column
    }

    pub(crate) fn take_column_names(&mut self) {
        self.take_header(|fields| {
            let is_row = fields.len() > 1 && fields[1..].iter().all(|field| state(field).is_some());
            Columns::named(fields).is_some() || (are_names(fields) && !is_row)
        });
    }

    /// Takes a row that numbers the columns. Its first field may be a corner: the label of the
    /// index.
    pub(crate) fn take_column_numbers(&mut self, parser: &Parser) -> Result<()> {
        self.take_header(|fields| {
            let has_corner = number(fields[0]).is_none();
            count_past_cells(&fields[has_corner.into()..])
        });
        self.take_two_column_numbers(parser)
    }

    /// Takes the lines at the top that pass a test out of the rows, with the empty rows above them.
    fn take_header(&mut self, is_header: impl Fn(&[&str]) -> bool) {
        let lines = self.rows.lines;
        for (index, &line) in lines.iter().enumerate() {
            let fields = self.rows.separator.fields(line);
            if fields.iter().all(|field| field.is_empty()) {
                continue;
            }
            if is_empty_labelled_row(line) || !is_header(&fields) {
                break;
            }
            self.header = Some(line);
            self.rows.lines = &lines[index + 1..];
        }
    }

    /// Takes the row `0,1` with which pandas numbers two columns, although it looks like cells.
    /// Fails if nothing shows which of the two the row is.
    fn take_two_column_numbers(&mut self, parser: &Parser) -> Result<()> {
        let TextRows { lines, separator, .. } = self.rows;
        let Some(top) = lines.iter().position(|line| !is_blank(line)) else { return Ok(()) };
        let first = separator.fields(lines[top]);
        let looks_so = matches!(first[..], ["0", "1"] | ["", "0", "1"]);
        if !looks_so || separator == Separator::Nothing || self.names().len() >= first.len() {
            return Ok(());
        }
        let column = self.first_column();
        let index = column.get(1..).unwrap_or_default();
        let has_index = index.len() > 1 && index[0] == "0" && counts_up(index);
        // Without room for a corner, or a row number above 1, the row is only a short row of cells.
        let has_room = first.len() == 3 || lines[top].starts_with(' ');
        if self.rows.width() == 3 && has_index && (has_room || index.len() > 2) {
            self.header = Some(lines[top]);
            self.rows.lines = &lines[top + 1..];
            return Ok(());
        }
        let is_even = self.rows.filled().all(|fields| fields.len() == first.len());
        if self.header.is_none() && is_even {
            let cause = "this row could be cells or the numbers of two columns; \
                         draw the pattern with . and O";
            return Err(parser.fault(lines[top], cause));
        }
        Ok(())
    }

    /// Takes the first column if it labels the rows. Fails if it could as well be the x of a list.
    pub(crate) fn take_index(&mut self, parser: &Parser) -> Result<()> {
        let column = self.first_column();
        let rest = self.rows.without_index();
        if counts_up(&column) && self.has_corner() {
            self.rows = rest;
            return Ok(());
        }
        // Beside cells that are spelled like 1.0 or True, even the row numbers 0 and 1 stand out.
        let is_spelled_apart = rest.filled().flatten().all(|field| field.len() > 2);
        let stands_out = column == ["0", "1"] && is_spelled_apart;
        if !(are_names(&column) || count_past_cells(&column) || stands_out) || rest.width() == 0 {
            return Ok(());
        }
        if are_triples(self.rows) && !rest.are_cells() {
            return Ok(());
        }
        let is_marked = self.rows.top().starts_with(QUOTES) && !rest.top().ends_with(QUOTES)
            || is_spelled_apart && column.iter().all(|field| !field.contains('.'));
        let ends_in_states = || self.rows.filled().all(|fields| state(fields[2]).is_some());
        if !is_marked && are_numbers(self.rows, 3) && ends_in_states() {
            let (other, names) =
                if rest.are_cells() { ("a matrix", "a,b") } else { ("a list of x and y", "x,y") };
            let cause = format!(
                "this could be a list of x, y and state, or {other} with an index; \
                 put the header x,y,alive or index,{names} above it"
            );
            return Err(parser.fault(self.rows.top(), cause));
        }
        self.rows = rest;
        Ok(())
    }

    /// Whether the header has a corner, or a gap for one, which shows that the first column is an
    /// index.
    fn has_corner(&self) -> bool {
        let names = self.names();
        let [corner, others @ ..] = &names[..] else { return false };
        if others.is_empty() {
            return false;
        }
        if may_head_index(corner) || (number(corner).is_none() && counts_up(others)) {
            return true;
        }
        // R writes one name fewer than there are columns. A title may have that many words by
        // chance, so the rows must be quoted or the names must look like `a` or `V1`.
        let is_label =
            |name: &&str| name.len() == 1 || name.ends_with(|c: char| c.is_ascii_digit());
        let is_quoted = self.rows.top().starts_with('"');
        names.len() + 1 == self.rows.width() && (is_quoted || names.iter().all(is_label))
    }
}

/// Whether this name can stand above the row numbers of a matrix.
pub(crate) fn may_head_index(name: &str) -> bool {
    is_index_name(name) || name.eq_ignore_ascii_case("row") || name.eq_ignore_ascii_case("y")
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
fn count_past_cells(fields: &[&str]) -> bool {
    counts_up(fields) && fields.last().is_some_and(|last| state(last).is_none())
}
