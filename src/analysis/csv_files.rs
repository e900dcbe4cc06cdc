//! Reads the tables of a folder from its CSV files, without holding them in memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use soupstat_base::error::{Error, IoContext, Result};
use soupstat_table::{TableName, unreadable};

use super::tables::{Tables, Visitor};
use crate::results::table_path;

/// Bisection for a condition's first row stops within this many bytes, which are then read in
/// order.
const SCANNED_BYTES: u64 = 1 << 14;
const ROWS_BETWEEN_POLLS: u64 = 4096;

/// The CSV files of a results folder.
pub(crate) struct CsvFiles<'a> {
    pub(crate) folder: &'a Path,
    /// A table whose file no longer matches what soupstat wrote, and so must not be read.
    pub(crate) changed: Option<TableName>,
    /// Reading fails once this function returns false.
    pub(crate) go_on: &'a dyn Fn() -> bool,
}

impl Tables for CsvFiles<'_> {
    fn lacks(&self, table: TableName) -> Option<String> {
        if self.changed == Some(table) {
            return Some(format!("{} is damaged or was edited", table.file_name()));
        }
        (!table_path(self.folder, table).is_file())
            .then(|| format!("{} is missing", table.file_name()))
    }

    fn columns(&self, table: TableName) -> Result<Vec<String>> {
        Ok(CsvFile::open(table_path(self.folder, table))?.columns)
    }

    fn numbers(
        &self,
        table: TableName,
        condition: Option<usize>,
        columns: &[&str],
        visit: Visitor,
    ) -> Result<()> {
        let file = CsvFile::open(table_path(self.folder, table))?;
        let places = columns.iter().map(|name| file.place(name)).collect::<Result<Vec<_>>>()?;
        let mut row = vec![0.0; columns.len()];
        file.read(condition, self.go_on, |record| {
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
        let file = CsvFile::open(table_path(self.folder, table))?;
        let place = file.place(column)?;
        let mut texts = Vec::new();
        file.read(Some(condition), self.go_on, |record| {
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

struct CsvFile {
    path: PathBuf,
    reader: csv::Reader<File>,
    columns: Vec<String>,
}

impl CsvFile {
    fn open(path: PathBuf) -> Result<Self> {
        let mut reader = csv::Reader::from_reader(File::open(&path).trying_to("read", &path)?);
        let header = reader.headers().map_err(|cause| unreadable(&path, cause))?;
        let columns = header.iter().map(String::from).collect();
        Ok(Self { path, reader, columns })
    }

    fn place(&self, column: &str) -> Result<usize> {
        let place = self.columns.iter().position(|name| name == column);
        place.ok_or_else(|| unreadable(&self.path, format!("it has no column \"{column}\"")))
    }

    /// Visits the rows of one condition, or of all. `visit` returns None for a row with a field
    /// that is not a number, which fails the reading.
    fn read(
        mut self,
        condition: Option<usize>,
        go_on: &dyn Fn() -> bool,
        mut visit: impl FnMut(&csv::ByteRecord) -> Option<ControlFlow<()>>,
    ) -> Result<()> {
        let place = self.place("condition")?;
        let path = &self.path;
        let not_a_number = || unreadable(path, "a field is not a number");
        let wanted = condition.map(|condition| condition as f64);
        if let Some(wanted) = wanted.filter(|&wanted| wanted > 0.0) {
            let start = find_start(path, place, wanted).trying_to("read", path)?;
            if start > 0 {
                let mut position = csv::Position::new();
                position.set_byte(start);
                self.reader.seek(position).map_err(|cause| unreadable(path, cause))?;
            }
        }
        let mut record = csv::ByteRecord::new();
        let mut rows = 0u64;
        while self.reader.read_byte_record(&mut record).map_err(|cause| unreadable(path, cause))? {
            if rows.is_multiple_of(ROWS_BETWEEN_POLLS) && !go_on() {
                return Err(Error::stop());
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
fn find_start(path: &Path, place: usize, condition: f64) -> io::Result<u64> {
    let file = File::open(path)?;
    let (mut low, mut high) = (0, file.metadata()?.len());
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
    use super::*;

    #[test]
    fn bisection_finds_just_the_rows_of_each_condition() {
        let values = |condition: usize| (0..condition * 997 % 3001).map(|row| row as f64 / 4.0);
        let mut text = String::from("value,condition\n");
        for condition in 0..12 {
            values(condition).for_each(|value| text += &format!("{value},{condition}\n"));
        }
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("runs.csv"), text).unwrap();

        let read = |condition: usize, go_on: &dyn Fn() -> bool| {
            let mut found = Vec::new();
            let files = CsvFiles { folder: folder.path(), changed: None, go_on };
            let outcome = files.numbers(TableName::RUNS, Some(condition), &["value"], &mut |row| {
                found.push(row[0]);
                ControlFlow::Continue(())
            });
            outcome.map(|()| found)
        };
        for condition in 0..12 {
            assert_eq!(read(condition, &|| true).unwrap(), Vec::from_iter(values(condition)));
        }
        assert!(read(1, &|| false).is_err());
    }
}
