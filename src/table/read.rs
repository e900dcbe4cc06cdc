//! Reads a CSV back into typed columns, also as a spreadsheet, pandas or R saves it.

use std::fmt::Display;
use std::fs::File;
use std::io::{Read, Seek};
use std::ops::Range;
use std::path::{Path, PathBuf};

use soupstat_message::{Error, IoContext, Result, input_error};

use super::column::{Column, Table, Values};
use super::source::{CsvSource, ReadAndSeek};

/// What R writes for an undefined value.
const UNDEFINED_IN_R: &str = "NA";

pub(crate) struct CsvReader {
    path: PathBuf,
    reader: csv::Reader<Box<dyn ReadAndSeek>>,
    /// The file's columns, without rows.
    header: Table,
    /// The offset in the file from which no row is read.
    end: u64,
    delimiter: u8,
    is_plain: bool,
}

impl CsvReader {
    /// Opens a CSV and reads its header. A column has the type of the column of that name in
    /// `known`, or else is text.
    pub(crate) fn open(path: &Path, known: &Table) -> Result<Self> {
        Self::new(path, Box::new(File::open(path).trying_to("read", path)?), known)
    }

    /// Does [`CsvReader::open`] for a source.
    pub(crate) fn of(source: &CsvSource, known: &Table) -> Result<Self> {
        Self::new(&source.path, source.reader()?, known)
    }

    fn new(path: &Path, mut file: Box<dyn ReadAndSeek>, known: &Table) -> Result<Self> {
        let mut start = Vec::new();
        let read = file.by_ref().take(256).read_to_end(&mut start);
        read.and_then(|_| file.rewind()).trying_to("read", path)?;
        // Where the decimal mark is a comma, a spreadsheet puts semicolons between the fields.
        let delimiter = start.into_iter().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
        let mut reader = csv::ReaderBuilder::new().delimiter(delimiter).from_reader(file);
        let names = reader.headers().map_err(|cause| unreadable(path, cause))?;
        let column = |name: &str| match known.column(name) {
            Some(column) => column.clone(),
            None => Column { name: name.to_owned().into(), ..Column::text("", [""; 0]) },
        };
        let header = Table::emptied(&names.iter().map(column).collect::<Vec<_>>());
        Ok(Self {
            path: path.into(),
            reader,
            header,
            end: u64::MAX,
            delimiter,
            is_plain: delimiter == b',',
        })
    }

    /// Whether all rows so far had commas between their fields, and spelled their values plainly.
    pub(crate) fn is_plain(&self) -> bool {
        self.is_plain
    }

    /// Makes the reader give only the rows in a range of the file's bytes, which holds whole lines.
    pub(crate) fn confine_to(&mut self, bytes: Range<u64>) -> Result<()> {
        let mut start = csv::Position::new();
        start.set_byte(bytes.start);
        self.end = bytes.end;
        self.reader.seek(start).map_err(|cause| unreadable(&self.path, cause))
    }

    /// Reads up to `most` further rows. The table is empty at the end of the file.
    pub(crate) fn read(&mut self, most: usize) -> Result<Table> {
        let mut table = self.header.clone();
        let mut record = csv::StringRecord::new();
        while table.len() < most
            && self.reader.position().byte() < self.end
            && self.reader.read_record(&mut record).map_err(|e| unreadable(&self.path, e))?
        {
            // A spreadsheet keeps a row whose cells were cleared.
            if record.as_slice().is_empty() {
                self.is_plain = false;
                continue;
            }
            for (column, field) in table.columns.iter_mut().zip(&record) {
                if push(&mut column.values, field).is_some() {
                    continue;
                }
                self.is_plain = false;
                if push(&mut column.values, &respelled(field, self.delimiter)).is_none() {
                    let line = record.position().map_or(0, csv::Position::line);
                    let cause = format!("line {line} has no number for {}", column.name);
                    return Err(unreadable(&self.path, cause));
                }
            }
        }
        Ok(table)
    }
}

/// Adds a field to a column. Returns `None` if the field is no plain value of the column's type.
fn push(values: &mut Values, field: &str) -> Option<()> {
    match values {
        Values::Whole(values) => values.push(field.parse().ok()?),
        Values::OptionalWhole(values) if field.is_empty() => values.push(None),
        Values::OptionalWhole(values) => values.push(Some(field.parse().ok()?)),
        Values::Real(values) if field.is_empty() => values.push(None),
        Values::Real(values) => {
            values.push(Some(field.parse().ok().filter(|real: &f64| real.is_finite())?))
        }
        Values::Text(_) if field == UNDEFINED_IN_R => return None,
        Values::Text(values) => values.push(field.into()),
    }
    Some(())
}

/// The plain spelling of a field such as `NA`, `12.0`, `1e+05` or `0,5`.
fn respelled(field: &str, delimiter: u8) -> String {
    let field = field.trim();
    // Between fields that commas divide, a comma can only be one that groups thousands.
    let number = if delimiter == b',' { field.into() } else { field.replace(',', ".") };
    match number.parse::<f64>() {
        Ok(number) => number.to_string(),
        Err(_) if field == UNDEFINED_IN_R => String::new(),
        Err(_) => field.into(),
    }
}

pub(crate) fn unreadable(path: &Path, cause: impl Display) -> Error {
    input_error(format!(
        "{} is damaged or was saved in another form ({cause}); delete it and run the experiment again",
        path.display()
    ))
}
