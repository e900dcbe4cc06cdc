//! The closing lines of a search: what is worth a second look, and the command that replays it.

use std::path::{Path, PathBuf};

use soupstat_base::words::{counted, excerpt, grouped};
use soupstat_engine::MIN_PLANE_SETTLING;
use soupstat_engine::life::Boundary;

use super::layout::table_path;
use super::rows::{self, ROWS_AT_ONCE};
use crate::experiment::Experiment;
use crate::measure::{Lifespan, Tally};
use crate::table::{CsvReader, TableName};
use crate::text::quoted;

/// The rarest kinds that are named for a single condition, and for each of a sweep.
const RAREST_ALONE: usize = 3;
const RAREST_IN_A_SWEEP: usize = 1;
/// Format 1 did not note the longest-lived run, which is then sought in so many rows of `runs.csv`.
const MAX_ROWS_READ: usize = 1_000_000;

/// Is gathered condition by condition.
#[derive(Default)]
pub(super) struct Finds {
    /// Results in memory have none, and so only get the numbers of their runs.
    folder: Option<PathBuf>,
    rarest: Vec<String>,
    longest_lived: Vec<String>,
    is_too_short: bool,
}

impl Finds {
    pub(super) fn in_folder(folder: &Path) -> Self {
        Self { folder: Some(folder.into()), ..Self::default() }
    }

    pub(super) fn add(&mut self, experiment: &Experiment, condition: usize, tally: &Tally) {
        let in_sweep = (experiment.conditions().len() > 1).then_some(condition);
        let most = if in_sweep.is_some() { RAREST_IN_A_SWEEP } else { RAREST_ALONE };
        for kind in tally.rarest_objects(most) {
            let name = kind.name.map_or_else(|| excerpt(&kind.apgcode), String::from);
            let what = format!("{name}, {} in all", grouped(kind.count));
            self.rarest.push(self.line(in_sweep, &what, kind.first_run));
        }
        if let Some(lifespan) = tally.longest_lived() {
            let mut what = format!("settles at generation {}", lifespan.settled_at);
            let unsettled = tally.unsettled_runs();
            if unsettled > 0 {
                what += &format!(", but {} may outlive it", counted(unsettled, "unsettled run"));
            }
            let run = self.run_with(experiment, condition, lifespan);
            self.longest_lived.push(self.line(in_sweep, &what, run));
        }
        self.is_too_short |= tally.context.condition.boundary == Boundary::Plane
            && tally.context.timeline.last + 1 < MIN_PLANE_SETTLING;
    }

    pub(super) fn lines(self) -> Vec<String> {
        let mut lines = Vec::new();
        for (heading, finds) in
            [("Rarest objects:", self.rarest), ("Longest-lived run:", self.longest_lived)]
        {
            if !finds.is_empty() {
                lines.push(heading.into());
                lines.extend(finds);
            }
        }
        if self.is_too_short {
            lines.push(format!(
                "These runs are too short to count as settled on the plane, where the population \
                 must repeat for {MIN_PLANE_SETTLING} generations."
            ));
        }
        lines
    }

    /// Only a sweep names its conditions.
    fn line(&self, condition: Option<usize>, what: &str, run: Option<u64>) -> String {
        let label = condition.map_or(String::new(), |number| format!("{number:4}"));
        let flag = condition.map_or(String::new(), |number| format!(" --condition {number}"));
        match (run, &self.folder) {
            (Some(run), Some(folder)) => {
                format!(
                    "{label}  {what}: soupstat show --from {}{flag} --run {run}",
                    quoted(folder)
                )
            }
            (Some(run), None) => format!("{label}  {what}: run {run}"),
            (None, _) => format!("{label}  {what} (a folder of format 1 does not note the run)"),
        }
    }

    fn run_with(&self, experiment: &Experiment, condition: usize, span: Lifespan) -> Option<u64> {
        if span.run.is_exact {
            return Some(span.run.at_least);
        }
        let path = table_path(self.folder.as_ref()?, TableName::RUNS);
        let mut reader = CsvReader::open(&path, &rows::header(experiment, TableName::RUNS)).ok()?;
        for _ in 0..MAX_ROWS_READ.div_ceil(ROWS_AT_ONCE) {
            let table = reader.read(ROWS_AT_ONCE).ok()?;
            let is_it = |&row: &usize| {
                table.number("settled_at", row) == Some(span.settled_at.into())
                    && table.number("condition", row) == Some(condition as f64)
            };
            if let Some(row) = (0..table.len()).find(is_it) {
                return table.number("run", row).map(|run| run as u64);
            }
        }
        None
    }
}
