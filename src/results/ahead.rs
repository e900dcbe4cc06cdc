//! Finished runs that cannot go into the tables yet, since an earlier one is not finished.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use soupstat_base::error::Result;

use super::{layout, state_file};
use crate::measure::Tally;
use crate::table::{CsvLines, CsvRows, Rows, TableName};

/// What some consecutive runs of one condition give.
#[derive(Debug)]
pub(crate) struct Part<R> {
    pub(crate) condition: usize,
    pub(crate) runs: Range<u64>,
    /// It is empty if the runs were counted before, and were only run again for their series.
    pub(crate) tally: Tally,
    pub(crate) rows: R,
    /// How many of the runs have their series in the rows.
    pub(crate) series_runs: u64,
}

impl<R: Rows> Part<R> {
    /// No runs yet.
    pub(crate) fn starting_at(condition: usize, run: u64, empty: Tally) -> Self {
        Self { condition, runs: run..run, tally: empty, rows: R::default(), series_runs: 0 }
    }

    pub(crate) fn is_counted(&self) -> bool {
        self.tally.runs > 0
    }

    /// Whether the other's runs follow these at once, and are of the same kind.
    pub(crate) fn leads_to(&self, later: &Self) -> bool {
        self.runs.end == later.runs.start && self.is_counted() == later.is_counted()
    }

    pub(crate) fn append(&mut self, later: Self) {
        debug_assert!(self.leads_to(&later));
        self.runs.end = later.runs.end;
        self.tally.merge(later.tally);
        self.rows.append(later.rows);
        self.series_runs += later.series_runs;
    }

    pub(crate) fn bytes(&self) -> usize {
        self.tally.bytes() + self.rows.bytes()
    }
}

/// The file's body is these, one after the other in postcard.
#[derive(Serialize, Deserialize)]
struct SavedPart {
    condition: usize,
    runs: Range<u64>,
    series_runs: u64,
    tally: Vec<u8>,
    /// By the name of the table.
    rows: Vec<(String, Vec<CsvLines>)>,
}

/// The file of such runs. Each part is true by itself, so the file may lag behind the tables.
pub(crate) struct Ahead {
    path: PathBuf,
    heading: String,
    /// Those of the conditions that the job has not come to.
    unclaimed: Vec<SavedPart>,
}

impl Ahead {
    /// `identity` is that of the job's [`Goal`](super::Goal).
    pub(crate) fn read(folder: &Path, identity: u32) -> Self {
        let (path, heading) =
            (layout::ahead_file(folder), format!("soupstat ahead 2 {identity:08x}\n"));
        let bytes = state_file::read(&path, &heading).unwrap_or_default();
        let (mut unclaimed, mut rest) = (Vec::new(), &bytes[..]);
        while let Ok((part, more)) = postcard::take_from_bytes(rest) {
            unclaimed.push(part);
            rest = more;
        }
        Self { path, heading, unclaimed }
    }

    /// Takes out the parts of a condition, and forgets those of the ones before.
    pub(crate) fn claim(&mut self, condition: usize, empty: &Tally) -> Vec<Part<CsvRows>> {
        let restore = |saved: SavedPart| {
            let mut rows = CsvRows::default();
            for (name, lines) in saved.rows {
                rows.0.insert(TableName::OF_RUNS.into_iter().find(|table| table.0 == name)?, lines);
            }
            let tally = empty.clone().decode(&saved.tally)?;
            Some(Part { condition, runs: saved.runs, tally, rows, series_runs: saved.series_runs })
        };
        let due = self.unclaimed.extract_if(.., |saved| saved.condition <= condition);
        due.filter(|saved| saved.condition == condition).filter_map(restore).collect()
    }

    /// Replaces the file by these parts, and the unclaimed ones.
    pub(crate) fn save(&self, parts: &[&Part<CsvRows>]) -> Result<()> {
        if parts.is_empty() && self.unclaimed.is_empty() {
            return crate::disk::remove(&self.path);
        }
        state_file::write(&self.path, &self.heading, |file| {
            let mut write = |saved: &SavedPart| {
                file.write_all(&postcard::to_stdvec(saved).map_err(io::Error::other)?)
            };
            for part in parts {
                write(&SavedPart {
                    condition: part.condition,
                    runs: part.runs.clone(),
                    series_runs: part.series_runs,
                    tally: part.tally.encode(Vec::new()).map_err(io::Error::other)?,
                    rows: part
                        .rows
                        .0
                        .iter()
                        .map(|(name, lines)| (name.0.into(), lines.clone()))
                        .collect(),
                })?;
            }
            self.unclaimed.iter().try_for_each(write)
        })
    }
}
