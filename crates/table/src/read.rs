//! Reads a CSV back into typed columns.

use std::fmt::Display;
use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};

use soupstat_base::error::{Error, IoContext, Result};

use crate::column::{Column, Table, Values};

pub struct CsvReader {
    path: PathBuf,
    reader: csv::Reader<File>,
    /// The file's columns, without rows.
    header: Table,
    /// The offset in the file from which no row is read.
    end: u64,
}

impl CsvReader {
    /// Opens a CSV and reads its header. A column has the type of the column of that name in
    /// `known`, or else is text.
    pub fn open(path: &Path, known: &Table) -> Result<Self> {
        let mut reader = csv::Reader::from_reader(File::open(path).trying_to("read", path)?);
        let names = reader.headers().map_err(|cause| unreadable(path, cause))?;
        let column = |name: &str| match known.column(name) {
            Some(column) => column.clone(),
            None => Column { name: name.to_owned().into(), ..Column::text("", [""; 0]) },
        };
        let header = Table::emptied(&Vec::from_iter(names.iter().map(column)));
        Ok(Self { path: path.into(), reader, header, end: u64::MAX })
    }

    /// Makes the reader give only the rows in a range of the file's bytes, which holds whole lines.
    pub fn confine_to(&mut self, bytes: Range<u64>) -> Result<()> {
        let mut start = csv::Position::new();
        start.set_byte(bytes.start);
        self.end = bytes.end;
        self.reader.seek(start).map_err(|cause| unreadable(&self.path, cause))
    }

    /// Reads up to `most` further rows. The table is empty at the end of the file.
    pub fn read(&mut self, most: usize) -> Result<Table> {
        let mut table = self.header.clone();
        let mut record = csv::StringRecord::new();
        for _ in 0..most {
            if self.reader.position().byte() >= self.end
                || !self.reader.read_record(&mut record).map_err(|e| unreadable(&self.path, e))?
            {
                break;
            }
            for (column, field) in table.columns.iter_mut().zip(&record) {
                if push(&mut column.values, field).is_none() {
                    let line = record.position().map_or(0, csv::Position::line);
                    let cause = format!("line {line} has no number for {}", column.name);
                    return Err(unreadable(&self.path, cause));
                }
            }
        }
        Ok(table)
    }
}

/// Adds a field to a column. Returns `None` if the field is not of the column's type.
fn push(values: &mut Values, field: &str) -> Option<()> {
    match values {
        Values::Whole(values) => values.push(field.parse().ok()?),
        Values::OptionalWhole(values) if field.is_empty() => values.push(None),
        Values::OptionalWhole(values) => values.push(Some(field.parse().ok()?)),
        Values::Real(values) if field.is_empty() => values.push(None),
        Values::Real(values) => values.push(Some(field.parse().ok()?)),
        Values::Text(values) => values.push(field.into()),
    }
    Some(())
}

pub fn unreadable(path: &Path, cause: impl Display) -> Error {
    Error::input(format!(
        "{} is damaged or was saved in another form ({cause}); delete it and run the experiment again",
        path.display()
    ))
}
