//! Gathers the results in words from a folder.

use std::path::Path;

use soupstat_message::Result;

use super::contents::Contents;
use super::layout::{Stored, table_path};
use super::manifest::Manifest;
use super::sums::SumsReader;
use crate::experiment::Experiment;
use crate::results::rows::{self, ROWS_AT_ONCE};
use crate::results::{Details, Place};
use crate::table::{CsvReader, TableName};

/// The most rows of `runs.csv` to search for the longest-lived run, if the sums do not name it.
const MAX_ROWS_READ: usize = 1_000_000;

impl Place {
    pub(crate) fn of(folder: &Path) -> Self {
        Self { folder: folder.into(), find_run }
    }
}

impl Contents {
    /// The details of a finished folder. One that has lost its sums has none, but its tables are
    /// still of use.
    pub(crate) fn details(&self, folder: &Path) -> Option<Details> {
        let Manifest { experiment, state, .. } = &self.manifest;
        (state.finished && !state.moving).then(|| Details::read(experiment, folder).ok()).flatten()
    }
}

impl Details {
    /// Gathers the details from a folder's `sums.bin`.
    pub(crate) fn read(experiment: &Experiment, folder: &Path) -> Result<Self> {
        let path = Stored::Sums.path(folder);
        let mut sums = SumsReader::open(path.clone(), u64::MAX)?;
        let mut details = Self::default();
        for _ in 0..Self::conditions_wanted(experiment) {
            let Some(record) = sums.next()? else { break };
            let empty = experiment.tally(record.condition());
            details.add(experiment, record.condition(), &record.decode(empty, &path)?);
        }
        Ok(details)
    }
}

fn find_run(
    folder: &Path,
    experiment: &Experiment,
    condition: usize,
    settled_at: u32,
) -> Option<u64> {
    let path = table_path(folder, TableName::RUNS);
    let mut reader = CsvReader::open(&path, &rows::header(experiment, TableName::RUNS)).ok()?;
    for _ in 0..MAX_ROWS_READ.div_ceil(ROWS_AT_ONCE) {
        let table = reader.read(ROWS_AT_ONCE).ok()?;
        let is_it = |&row: &usize| {
            table.number("settled_at", row) == Some(settled_at.into())
                && table.number("condition", row) == Some(condition as f64)
        };
        if let Some(row) = (0..table.len()).find(is_it) {
            return table.number("run", row).map(|run| run as u64);
        }
    }
    None
}
