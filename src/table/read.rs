//! Reads a CSV, either into typed columns or row by row. The typed columns also take a CSV as a
//! spreadsheet, pandas or R saves it.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};

use soupstat_message::{Error, IoContext, Result, Stop, input_error};

use super::column::{Column, Table, Values};

/// What R writes for an undefined value.
const UNDEFINED_IN_R: &str = "NA";
/// Bisection for a condition's first row stops within this many bytes, which are then read in
/// order.
const SCANNED_BYTES: u64 = 1 << 14;
const ROWS_BETWEEN_STOP_CHECKS: u64 = 4096;

pub(crate) trait ReadAndSeek: Read + Seek + Send {}

impl<T: Read + Seek + Send> ReadAndSeek for T {}

pub(crate) struct CsvReader {
    path: PathBuf,
    reader: csv::Reader<Box<dyn ReadAndSeek>>,
    /// The file's columns, without rows.
    header: Table,
    /// The offset in the file from which no row is read.
    end: u64,
    delimiter: u8,
    is_plain: bool,
    /// The first row of a condition, with that condition, if the last visit ended on reaching it.
    ahead: Option<(f64, csv::ByteRecord)>,
    /// Where the first row begins.
    start: u64,
}

impl CsvReader {
    /// Reads the header of a CSV, which errors call `path`. A column has the type of the column of
    /// that name in `known`, or else is text.
    pub(crate) fn new(path: &Path, mut file: Box<dyn ReadAndSeek>, known: &Table) -> Result<Self> {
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
            ahead: None,
            start: reader.position().byte(),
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

    /// The names in the header.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.header.columns.iter().map(Column::name)
    }

    /// Visits the rows of one condition, or of all, without keeping them. `visit` gets the numbers
    /// in these `columns`, with NaN for an empty field, and says whether it wants more rows.
    pub(crate) fn visit_numbers(
        &mut self,
        condition: Option<usize>,
        columns: &[&str],
        stop: &dyn Stop,
        mut visit: impl FnMut(&[f64]) -> ControlFlow<()>,
    ) -> Result<()> {
        let places = columns.iter().map(|name| self.place(name)).collect::<Result<Vec<_>>>()?;
        let mut row = vec![0.0; columns.len()];
        self.visit_records(condition, stop, |record| {
            for (value, &place) in row.iter_mut().zip(&places) {
                *value = number(&record[place])?;
            }
            Some(visit(&row))
        })
    }

    /// A column's text in the first `rows` rows of a condition.
    pub(crate) fn texts(
        &mut self,
        condition: usize,
        column: &str,
        rows: usize,
        stop: &dyn Stop,
    ) -> Result<Vec<String>> {
        let place = self.place(column)?;
        let mut texts = Vec::new();
        self.visit_records(Some(condition), stop, |record| {
            texts.push(String::from_utf8_lossy(&record[place]).replace(char::is_control, " "));
            Some(if texts.len() < rows {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            })
        })?;
        Ok(texts)
    }

    fn place(&self, column: &str) -> Result<usize> {
        let place = self.names().position(|name| name == column);
        place.ok_or_else(|| unreadable(&self.path, format!("it has no column \"{column}\"")))
    }

    /// Visits the rows of one condition, or of all. `visit` returns None for a row with a field
    /// that is not a number, which fails the reading.
    fn visit_records(
        &mut self,
        condition: Option<usize>,
        stop: &dyn Stop,
        mut visit: impl FnMut(&csv::ByteRecord) -> Option<ControlFlow<()>>,
    ) -> Result<()> {
        let place = self.place("condition")?;
        let wanted = condition.map(|condition| condition as f64);
        let mut record = match self.ahead.take() {
            Some((next, record)) if Some(next) == wanted => record,
            _ => self.first_record_near(wanted, place)?,
        };
        let Self { path, reader, ahead, .. } = self;
        let not_a_number = || unreadable(path, "a field is not a number");
        let mut rows = 0u64;
        // The record is empty at the end of the file.
        while !record.is_empty() {
            if rows.is_multiple_of(ROWS_BETWEEN_STOP_CHECKS) {
                stop.check()?;
            }
            rows += 1;
            let found = number(&record[place]).ok_or_else(not_a_number)?;
            if wanted.is_some_and(|wanted| found > wanted) {
                *ahead = Some((found, record));
                break;
            } else if wanted.is_none_or(|wanted| found == wanted)
                && visit(&record).ok_or_else(not_a_number)?.is_break()
            {
                break;
            }
            reader.read_byte_record(&mut record).map_err(|cause| unreadable(path, cause))?;
        }
        Ok(())
    }

    /// Reads a row at or shortly before the first of a condition, whose number is in column `place`.
    fn first_record_near(&mut self, wanted: Option<f64>, place: usize) -> Result<csv::ByteRecord> {
        let Self { path, reader, start, .. } = self;
        let found = wanted
            .filter(|&wanted| wanted > 0.0)
            .map(|wanted| find_start(reader.get_mut(), place, wanted));
        let mut position = csv::Position::new();
        position.set_byte(found.transpose().trying_to("read", path)?.unwrap_or(0).max(*start));
        // The bisection has moved the file, so the reader must seek even to its own position.
        let mut record = csv::ByteRecord::new();
        let sought = reader.seek_raw(SeekFrom::Start(position.byte()), position);
        let read = sought.and_then(|()| reader.read_byte_record(&mut record));
        read.map_err(|cause| unreadable(path, cause))?;
        Ok(record)
    }

    /// Whether the last visit ended at the start of a later condition, which can then be visited
    /// without a search.
    pub(crate) fn is_at_a_condition(&self) -> bool {
        self.ahead.is_some()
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

/// Parses a field. An empty field gives NaN, and anything else but a finite number gives None.
fn number(field: &[u8]) -> Option<f64> {
    // Most fields are short counts, which this loop reads several times as fast as `parse`.
    if (1..16).contains(&field.len()) && field.iter().all(u8::is_ascii_digit) {
        return Some(field.iter().fold(0, |sum, digit| 10 * sum + i64::from(digit - b'0')) as f64);
    }
    match str::from_utf8(field).ok()?.trim().trim_matches('"') {
        "" => Some(f64::NAN),
        text => text.parse().ok().filter(|number: &f64| number.is_finite()),
    }
}

/// Finds by bisection the byte offset of a row shortly before the rows of `condition`, or 0. The
/// rows are sorted by the condition's number, which is in column `place`.
fn find_start(mut file: impl Read + Seek, place: usize, condition: f64) -> io::Result<u64> {
    let (mut low, mut high) = (0, file.seek(SeekFrom::End(0))?);
    let mut reader = BufReader::with_capacity(512, file);
    let mut line = Vec::new();
    while high - low > SCANNED_BYTES {
        let middle = reader.seek(SeekFrom::Start(low.midpoint(high)))?;
        let start = middle + reader.skip_until(b'\n')? as u64;
        line.clear();
        reader.read_until(b'\n', &mut line)?;
        match line.split(|&byte| byte == b',').nth(place).and_then(number) {
            Some(found) if found < condition && start < high => low = start,
            _ => high = middle,
        }
    }
    Ok(low)
}

pub(crate) fn unreadable(path: &Path, cause: impl Display) -> Error {
    input_error(format!(
        "{} is damaged or was saved in another form ({cause}); delete it and run the experiment again",
        path.display()
    ))
}

#[cfg(test)]
mod tests {
    use soupstat_message::Never;

    use super::*;

    #[test]
    fn bisection_finds_just_the_rows_of_each_condition() {
        let values = |condition: usize| (0..condition * 997 % 3001).map(|row| row as f64 / 4.0);
        let mut text = String::from("value,condition\n");
        for condition in 0..12 {
            values(condition).for_each(|value| text += &format!("{value},{condition}\n"));
        }

        let file = Box::new(io::Cursor::new(text.clone()));
        let mut reader = CsvReader::new(Path::new("runs.csv"), file, &Table::default()).unwrap();
        let mut read = |condition: usize, stop: &dyn Stop| {
            let mut found = Vec::new();
            let outcome = reader.visit_numbers(Some(condition), &["value"], stop, |row| {
                found.push(row[0]);
                ControlFlow::Continue(())
            });
            outcome.map(|()| found)
        };
        for condition in (0..12).chain([5, 5, 0, 11, 3, 4, 7]) {
            assert_eq!(read(condition, &Never).unwrap(), values(condition).collect::<Vec<_>>());
        }
        assert!(read(1, &|| true).is_err());
    }
}
