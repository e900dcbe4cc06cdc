//! Reads the tables of a folder from its CSV files, without holding them in memory.

use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::ops::ControlFlow;
use std::path::Path;

use soupstat_message::{IoContext, Result, Stop, input_error, stop_error};

use super::tables::{Tables, Visitor};
use crate::folder::{Contents, Snapshot, copied};
use crate::table::{CsvSource, ReadAndSeek, TableName, unreadable};

/// Bisection for a condition's first row stops within this many bytes, which are then read in
/// order.
const SCANNED_BYTES: u64 = 1 << 14;
const ROWS_BETWEEN_POLLS: u64 = 4096;

/// The CSV files of a results folder.
pub(crate) struct CsvFiles<'a> {
    pub(crate) folder: &'a Path,
    pub(crate) snapshot: Snapshot,
    /// Whether `runs.csv` no longer matches what soupstat wrote, and so must not be read.
    has_changed_runs: bool,
    stop: &'a dyn Stop,
}

impl<'a> CsvFiles<'a> {
    /// Opens a folder, and checks its tables. An edited `runs.csv` only counts as lacking if the
    /// checksums prove the other tables, since much can be answered without it.
    pub(crate) fn open(folder: &'a Path, stop: &'a dyn Stop) -> Result<Self> {
        let (mut snapshot, ()) = Snapshot::take(folder, |_| Ok(()))?;
        if !snapshot.contents.has_state {
            copied::tidy(folder, &mut snapshot, stop)?;
        }
        let mut others = snapshot.tables.keys().filter(|&&table| table != TableName::RUNS);
        others.try_for_each(|&table| snapshot.check(table, stop))?;
        let has_changed_runs = match snapshot.check(TableName::RUNS, stop) {
            Err(error) if error.is_stop() => return Err(error),
            checked => checked.is_err(),
        };
        Ok(Self { folder, snapshot, has_changed_runs, stop })
    }

    /// Opens a folder whose tables a job has just written or checked.
    pub(crate) fn of_job(
        folder: &'a Path,
        contents: &Contents,
        stop: &'a dyn Stop,
    ) -> Result<Self> {
        let snapshot = Snapshot::of(folder, contents.clone())?;
        Ok(Self { folder, snapshot, has_changed_runs: false, stop })
    }

    fn file(&self, table: TableName) -> Result<CsvFile<'_>> {
        let missing = || format!("in {}, {} is missing", self.folder.display(), table.file_name());
        CsvFile::open(self.snapshot.tables.get(&table).ok_or_else(|| input_error(missing()))?)
    }
}

impl Tables for CsvFiles<'_> {
    fn lacks(&self, table: TableName) -> Option<String> {
        if self.has_changed_runs && table == TableName::RUNS {
            return Some(format!("{} is damaged or was edited", table.file_name()));
        }
        (!self.snapshot.tables.contains_key(&table))
            .then(|| format!("{} is missing", table.file_name()))
    }

    fn columns(&self, table: TableName) -> Result<Vec<String>> {
        Ok(self.file(table)?.columns)
    }

    fn numbers(
        &self,
        table: TableName,
        condition: Option<usize>,
        columns: &[&str],
        visit: Visitor,
    ) -> Result<()> {
        let file = self.file(table)?;
        let places = columns.iter().map(|name| file.place(name)).collect::<Result<Vec<_>>>()?;
        let mut row = vec![0.0; columns.len()];
        file.read(condition, self.stop, |record| {
            for (value, &place) in row.iter_mut().zip(&places) {
                *value = number(&record[place])?;
            }
            Some(visit(&row))
        })
    }

    fn texts(
        &self,
        table: TableName,
        condition: usize,
        column: &str,
        rows: usize,
    ) -> Result<Vec<String>> {
        let file = self.file(table)?;
        let place = file.place(column)?;
        let mut texts = Vec::new();
        file.read(Some(condition), self.stop, |record| {
            texts.push(String::from_utf8_lossy(&record[place]).replace(char::is_control, " "));
            Some(if texts.len() < rows {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            })
        })?;
        Ok(texts)
    }
}

struct CsvFile<'a> {
    source: &'a CsvSource,
    reader: csv::Reader<Box<dyn ReadAndSeek>>,
    columns: Vec<String>,
}

impl<'a> CsvFile<'a> {
    fn open(source: &'a CsvSource) -> Result<Self> {
        let mut reader = csv::Reader::from_reader(source.reader()?);
        let header = reader.headers().map_err(|cause| unreadable(&source.path, cause))?;
        let columns = header.iter().map(String::from).collect();
        Ok(Self { source, reader, columns })
    }

    fn place(&self, column: &str) -> Result<usize> {
        let place = self.columns.iter().position(|name| name == column);
        place.ok_or_else(|| unreadable(&self.source.path, format!("it has no column \"{column}\"")))
    }

    /// Visits the rows of one condition, or of all. `visit` returns None for a row with a field
    /// that is not a number, which fails the reading.
    fn read(
        mut self,
        condition: Option<usize>,
        stop: &dyn Stop,
        mut visit: impl FnMut(&csv::ByteRecord) -> Option<ControlFlow<()>>,
    ) -> Result<()> {
        let place = self.place("condition")?;
        let path = &self.source.path;
        let not_a_number = || unreadable(path, "a field is not a number");
        let wanted = condition.map(|condition| condition as f64);
        if let Some(wanted) = wanted.filter(|&wanted| wanted > 0.0) {
            let start = find_start(self.source.reader()?, self.source.length, place, wanted)
                .trying_to("read", path)?;
            if start > 0 {
                let mut position = csv::Position::new();
                position.set_byte(start);
                self.reader.seek(position).map_err(|cause| unreadable(path, cause))?;
            }
        }
        let mut record = csv::ByteRecord::new();
        let mut rows = 0u64;
        while self.reader.read_byte_record(&mut record).map_err(|cause| unreadable(path, cause))? {
            if rows.is_multiple_of(ROWS_BETWEEN_POLLS) && stop.is_asked() {
                return Err(stop_error());
            }
            rows += 1;
            let found = number(&record[place]).ok_or_else(not_a_number)?;
            if wanted.is_some_and(|wanted| found < wanted) {
                continue;
            }
            if wanted.is_some_and(|wanted| found > wanted)
                || visit(&record).ok_or_else(not_a_number)?.is_break()
            {
                break;
            }
        }
        Ok(())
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
fn find_start(
    file: Box<dyn ReadAndSeek>,
    length: u64,
    place: usize,
    condition: f64,
) -> io::Result<u64> {
    let (mut low, mut high) = (0, length);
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
        let source = CsvSource::in_memory(Path::new("runs.csv"), text.into());

        let read = |condition: usize, stop: &dyn Stop| {
            let mut found = Vec::new();
            let outcome = CsvFile::open(&source)?.read(Some(condition), stop, |record| {
                found.push(number(&record[0])?);
                Some(ControlFlow::Continue(()))
            });
            outcome.map(|()| found)
        };
        for condition in 0..12 {
            assert_eq!(read(condition, &Never).unwrap(), values(condition).collect::<Vec<_>>());
        }
        assert!(read(1, &|| true).is_err());
    }
}
