//! Rows of tables on their way from a thread to a folder or to memory, in the form that suits that
//! place.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::checksum::Checksum;
use crate::table::{Table, TableName, write_rows};

/// The form in which a job's results are kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RowForm {
    Csv,
    Typed,
    /// A job that gives only summaries keeps no rows, so nobody needs to make any.
    Dropped,
}

/// Rows for one or more of an experiment's tables. All rows of one job have the same form.
#[derive(Debug)]
pub(crate) enum Rows {
    Csv(CsvRows),
    Typed(TypedRows),
    Dropped,
}

impl Rows {
    pub(crate) fn new(form: RowForm) -> Self {
        match form {
            RowForm::Csv => Self::Csv(CsvRows::default()),
            RowForm::Typed => Self::Typed(TypedRows::default()),
            RowForm::Dropped => Self::Dropped,
        }
    }

    pub(crate) fn of_table(form: RowForm, name: TableName, table: Table) -> Self {
        let mut rows = Self::new(form);
        rows.push(name, table);
        rows
    }

    pub(crate) fn push(&mut self, name: TableName, rows: Table) {
        match self {
            Self::Csv(own) => own.push(name, &rows),
            Self::Typed(own) => own.push(name, rows),
            Self::Dropped => {}
        }
    }

    /// Puts rows that lie in a file of a results folder before the other rows of their table.
    pub(crate) fn prepend_file(&mut self, name: TableName, file: RowFile) {
        let Self::Csv(own) = self else { unreachable!("only a job with a folder has such files") };
        own.0.entry(name).or_default().insert(0, CsvLines::InFile(file));
    }

    /// Adds the rows of `later` at the end of each table.
    pub(crate) fn append(&mut self, later: Self) {
        match (self, later) {
            (Self::Csv(own), Self::Csv(later)) => own.append(later),
            (Self::Typed(own), Self::Typed(later)) => own.append(later),
            (Self::Dropped, Self::Dropped) => {}
            _ => unreachable!("all rows of a job have the same form"),
        }
    }

    /// The rows of a job that writes a folder.
    pub(crate) fn as_csv(&self) -> &CsvRows {
        let Self::Csv(rows) = self else { unreachable!("a job with a folder makes CSV") };
        rows
    }

    /// The memory that the rows take.
    pub(crate) fn bytes(&self) -> usize {
        match self {
            Self::Csv(own) => own.bytes(),
            Self::Typed(own) => own.bytes(),
            Self::Dropped => 0,
        }
    }
}

/// Lines of CSV that are too many for memory, and so lie in a file beside the runs that are saved
/// midway.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RowFile {
    pub(crate) name: String,
    /// The length and checksum of the lines. Any further bytes in the file are ignored.
    pub(crate) checksum: Checksum,
}

/// Some whole lines of CSV.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum CsvLines {
    InMemory(Vec<u8>),
    InFile(RowFile),
}

/// The rows of each table as CSV, without a header.
#[derive(Debug, Default)]
pub(crate) struct CsvRows(pub(crate) BTreeMap<TableName, Vec<CsvLines>>);

impl CsvRows {
    pub(crate) fn files(&self) -> impl Iterator<Item = &RowFile> {
        self.0.values().flatten().filter_map(|lines| match lines {
            CsvLines::InFile(file) => Some(file),
            CsvLines::InMemory(_) => None,
        })
    }

    fn push(&mut self, name: TableName, rows: &Table) {
        let all = self.0.entry(name).or_default();
        if let Some(CsvLines::InMemory(text)) = all.last_mut() {
            write_rows(rows, text);
        } else {
            let mut text = Vec::new();
            write_rows(rows, &mut text);
            all.push(CsvLines::InMemory(text));
        }
    }

    fn append(&mut self, later: Self) {
        for (name, lines) in later.0 {
            self.0.entry(name).or_default().extend(lines);
        }
    }

    fn bytes(&self) -> usize {
        let in_memory = |lines: &CsvLines| match lines {
            CsvLines::InMemory(text) => text.len(),
            CsvLines::InFile(file) => file.name.len(),
        };
        self.0.values().flatten().map(in_memory).sum()
    }
}

/// The rows of each table as typed columns.
#[derive(Clone, Debug, Default)]
pub(crate) struct TypedRows(pub(crate) BTreeMap<TableName, Table>);

impl TypedRows {
    pub(crate) fn push(&mut self, name: TableName, rows: Table) {
        self.0.entry(name).or_default().append(rows);
    }

    pub(crate) fn append(&mut self, later: Self) {
        later.0.into_iter().for_each(|(name, rows)| self.push(name, rows));
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.values().map(|table| table.len() * table.row_bytes()).sum()
    }
}
