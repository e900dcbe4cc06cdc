//! How many runs the published tables hold of each combination of settings (condition).

use std::path::Path;

use soupstat_message::{Result, Stop};
use soupstat_stats::Sums;

use super::layout::{Stored, table_path};
use super::sums::SumsReader;
use super::unchecked::Unchecked;
use crate::experiment::{Experiment, PRECISION_STEP};
use crate::results::rows::{self, ROWS_AT_ONCE};
use crate::table::{CsvReader, TableName};

#[derive(Clone, Debug)]
pub(crate) struct Held {
    /// The number of runs in each condition.
    pub(crate) runs: Vec<u64>,
    /// The number of the first run that has no series in `populations.csv`, in any condition.
    pub(crate) most_series: u64,
    has_runs_table: bool,
}

impl Held {
    /// Counts the runs in a folder's `intact` files.
    pub(crate) fn count(
        folder: &Path,
        experiment: &Experiment,
        intact: &[Stored],
        stop: &dyn Stop,
    ) -> Result<Self> {
        if !intact.contains(&Stored::Sums) {
            let tables = rows::headers(experiment).into_iter().map(|(name, _)| name);
            let tables = tables.filter(|&name| intact.contains(&Stored::Table(name))).collect();
            return Ok(Self::of(&Unchecked::read(folder, experiment, tables, stop)?));
        }
        let (mut runs, mut most_series) = (vec![0; experiment.conditions().len()], 0);
        let mut sums = SumsReader::open(Stored::Sums.path(folder), u64::MAX)?;
        while let Some(record) = sums.next()? {
            stop.check()?;
            runs[record.condition()] = record.extent.runs;
            if record.extent.series_runs > 0 {
                most_series = most_series.max(record.extent.first_run + record.extent.series_runs);
            }
        }
        Ok(Self {
            runs,
            most_series: if intact.contains(&Stored::POPULATIONS) { most_series } else { 0 },
            has_runs_table: intact.contains(&Stored::Table(TableName::RUNS)),
        })
    }

    pub(crate) fn of(tables: &Unchecked) -> Self {
        Self {
            runs: tables.runs.clone(),
            most_series: tables.series_runs.iter().flatten().copied().max().unwrap_or(0),
            has_runs_table: tables.tables.contains(&TableName::RUNS),
        }
    }

    /// The first condition that the precision of `new` would end before the runs that it has, and
    /// the runs that it would get. The final populations in `runs.csv` tell this, if that is there.
    pub(crate) fn first_early_stop(
        &self,
        folder: &Path,
        new: &Experiment,
        stop: &dyn Stop,
    ) -> Result<Option<(usize, u64)>> {
        if !self.has_runs_table {
            return Ok(None);
        }
        let header = rows::header(new, TableName::RUNS);
        let mut reader = CsvReader::open(&table_path(folder, TableName::RUNS), &header)?;
        let mut finals = Sums::default();
        while let Some(rows) = Some(reader.read(ROWS_AT_ONCE)?).filter(|rows| !rows.is_empty()) {
            stop.check()?;
            for row in 0..rows.len() {
                let whole = |column| rows.number(column, row).unwrap_or(0.0) as u64;
                let (condition, runs) = (whole("condition") as usize, whole("run") + 1);
                if runs == 1 {
                    finals = Sums::default();
                }
                finals.add(whole("final_population"));
                if runs.is_multiple_of(PRECISION_STEP)
                    && self.runs.get(condition).is_some_and(|&held| runs < held)
                    && let Some(reach) = new.reach(condition, finals, runs)
                    && new.is_precise(runs, reach)
                {
                    return Ok(Some((condition, runs)));
                }
            }
        }
        Ok(None)
    }
}
