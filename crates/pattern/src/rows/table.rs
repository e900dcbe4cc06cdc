//! The rows of fields that the tokeniser gives, and what stands above them.

use super::marks::state;
use crate::lines::is_blank;
use crate::numbers::number;
use crate::tokeniser::Cut;

/// The most lines that a drawing, a matrix or a list of cells may have.
pub(super) const MAX_LINES: usize = 1 << 24;

/// Lines, and where to cut them. A row is cut anew whenever it is needed, since the fields of a
/// whole file would take many times the memory of its text.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub(super) lines: &'a [&'a str],
    pub(super) cut: Cut,
    /// Whether each row starts with a label, which is left out of its fields.
    pub(super) has_index: bool,
}

impl<'a> Rows<'a> {
    pub(super) fn new(lines: &'a [&'a str], cut: Cut) -> Self {
        Self { lines, cut, has_index: false }
    }

    /// The same rows, with the first field of each taken for a label.
    pub(super) fn indexed(self) -> Self {
        Self { has_index: true, ..self }
    }

    /// The fields of each row that is not empty.
    pub(super) fn filled(self) -> impl Iterator<Item = Vec<&'a str>> {
        let rows = self.lines.iter().map(move |line| {
            let mut fields = self.cut.unpadded_fields(line);
            fields.drain(..fields.len().min(self.has_index.into()));
            fields
        });
        rows.filter(|fields| fields.iter().any(|field| !field.is_empty()))
    }

    pub(super) fn is_empty(self) -> bool {
        self.filled().next().is_none()
    }

    /// The first line that is not blank.
    pub(super) fn top(self) -> Option<&'a str> {
        self.lines.iter().copied().find(|line| !is_blank(line))
    }

    /// The first line that has a field which is not empty, and the rows below that line.
    pub(super) fn split_top(self) -> Option<(&'a str, Self)> {
        let has_field = |line: &&str| self.cut.fields(line).iter().any(|field| !field.is_empty());
        let top = self.lines.iter().position(has_field)?;
        Some((self.lines[top], Self { lines: &self.lines[top + 1..], ..self }))
    }

    /// Each row's first field, up to the last that is not empty.
    pub(super) fn first_column(self) -> Vec<&'a str> {
        let first_field = |line: &&'a str| self.cut.fields(line).first().copied();
        let mut column: Vec<&str> = self.lines.iter().filter_map(first_field).collect();
        while column.last() == Some(&"") {
            column.pop();
        }
        column
    }

    pub(super) fn width(self) -> usize {
        self.filled().map(|fields| fields.len()).max().unwrap_or(0)
    }

    /// Whether every field could be a cell.
    pub(super) fn are_cells(self) -> bool {
        self.filled().flatten().all(|field| state(field).is_some())
    }

    /// Whether there is at least one row, and each row is `count` numbers.
    pub(super) fn are_numbers(self, count: usize) -> bool {
        let is_row = |fields: Vec<&str>| {
            fields.len() == count && fields.iter().all(|field| number(field).is_some())
        };
        !self.is_empty() && self.filled().all(is_row)
    }
}

/// The rows of a matrix or a list, with their header.
#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    pub(super) rows: Rows<'a>,
    /// The last line above the rows that holds names, column numbers or a title.
    pub(super) header: Option<&'a str>,
    /// Whether the header is a row that numbers the columns.
    pub(super) has_column_numbers: bool,
    /// The bracket that opens each row, if the rows stand in brackets.
    pub(super) bracket: Option<char>,
}

impl<'a> Table<'a> {
    pub(super) fn new(rows: Rows<'a>) -> Self {
        Self { rows, header: None, has_column_numbers: false, bracket: None }
    }

    /// The fields of a line above the rows, which may have commas where the rows have none.
    pub(super) fn names_in(self, line: &'a str) -> Vec<&'a str> {
        match self.rows.cut {
            cut @ Cut::Delimiter(delimiter) if line.contains(delimiter) => {
                cut.unpadded_fields(line)
            }
            _ => Cut::SpacesAndCommas.unpadded_fields(line),
        }
    }

    /// The fields of the header.
    pub(super) fn names(self) -> Vec<&'a str> {
        self.header.map(|line| self.names_in(line)).unwrap_or_default()
    }
}
