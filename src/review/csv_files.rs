//! Reads the tables of a folder from its CSV files, without holding them in memory.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;

use soupstat_message::{Result, Stop, input_error, refuse};

use crate::analysis::{Tables, Visitor};
use crate::folder::{Contents, Snapshot, copied, table_path};
use crate::table::{CsvReader, Table, TableName};

/// A folder with fewer conditions keeps no reader, since a study of many folders would then hold
/// too many files open.
const MANY_CONDITIONS: usize = 64;

/// The CSV files of a results folder.
pub(super) struct CsvFiles<'a> {
    pub(super) folder: &'a Path,
    pub(super) snapshot: Snapshot,
    /// Whether `runs.csv` no longer matches what soupstat wrote, and so must not be read.
    has_changed_runs: bool,
    stop: &'a dyn Stop,
    /// For each table, the reader that stands at the condition after the one that was read last.
    kept: RefCell<BTreeMap<TableName, CsvReader>>,
}

impl<'a> CsvFiles<'a> {
    /// Opens a folder, and checks its tables. An edited `runs.csv` only counts as lacking if the
    /// checksums prove the other tables, since much can be answered without it.
    pub(super) fn open(folder: &'a Path, stop: &'a dyn Stop) -> Result<Self> {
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
        Ok(Self { folder, snapshot, has_changed_runs, stop, kept: RefCell::default() })
    }

    /// Opens a folder whose tables a job has just written or checked.
    pub(super) fn of_job(
        folder: &'a Path,
        contents: &Contents,
        stop: &'a dyn Stop,
    ) -> Result<Self> {
        let snapshot = Snapshot::of(folder, contents.clone())?;
        Ok(Self { folder, snapshot, has_changed_runs: false, stop, kept: RefCell::default() })
    }

    fn reader(&self, table: TableName) -> Result<CsvReader> {
        let missing = || format!("in {}, {} is missing", self.folder.display(), table.file_name());
        let source = self.snapshot.tables.get(&table).ok_or_else(|| input_error(missing()))?;
        CsvReader::of(source, &Table::default())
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

    fn check_readable(&self, table: TableName) -> Result<()> {
        let Some(reason) = self.lacks(table) else { return Ok(()) };
        let folder = self.folder.display();
        if table_path(self.folder, table).exists() {
            refuse!(
                "in {folder}, {reason}; move it away, and run the experiment again to restore it"
            )
        } else if self.snapshot.contents.manifest.state.finished {
            refuse!("in {folder}, {reason}; run the experiment again to restore it")
        } else {
            refuse!("{folder} is unfinished, and {reason}; run its experiment.toml to complete it")
        }
    }

    fn columns(&self, table: TableName) -> Result<Vec<String>> {
        Ok(self.reader(table)?.names().map(String::from).collect())
    }

    fn numbers(
        &self,
        table: TableName,
        condition: Option<usize>,
        columns: &[&str],
        visit: Visitor,
    ) -> Result<()> {
        let kept = self.kept.borrow_mut().remove(&table);
        let mut reader = kept.map_or_else(|| self.reader(table), Ok)?;
        reader.visit_numbers(condition, columns, self.stop, visit)?;
        let conditions = self.snapshot.contents.manifest.experiment.conditions().len();
        if conditions >= MANY_CONDITIONS && reader.is_at_a_condition() {
            self.kept.borrow_mut().insert(table, reader);
        }
        Ok(())
    }

    fn texts(
        &self,
        table: TableName,
        condition: usize,
        column: &str,
        rows: usize,
    ) -> Result<Vec<String>> {
        self.reader(table)?.texts(condition, column, rows, self.stop)
    }
}
