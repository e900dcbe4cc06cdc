//! Whether the tables of a folder without checksums agree with each other.
//!
//! Many totals of a condition can be had from more than one table, such as its number of runs and
//! the sum of its final populations. A table that was cut or edited, or one column of which was
//! sorted alone, no longer gives the totals of the others.

mod totals;

use std::path::Path;

use soupstat_message::{Result, refuse};

use self::totals::{
    CELLS, ENDS, Numbers, OVER_TIME, RUNS, SERIES_ROWS, SUMMARY_ROWS, only_if, terms,
};
use super::layout::table_path;
use super::manifest::Manifest;
use super::unchecked::differs;
use crate::experiment::EXPERIMENT_FILE;
use crate::table::{Table, TableName};

/// Statistics have ten digits, and a spreadsheet saves no more than nine decimals.
const ROUNDING: f64 = 2e-9;

/// What one file says that a total is, in each condition.
struct Claim {
    what: String,
    file: String,
    totals: Vec<f64>,
}

/// The totals of the tables so far. Rows may come in any order, but `populations.csv` must come
/// before `runs.csv`.
pub(super) struct Agreement<'a> {
    folder: &'a Path,
    manifest: &'a Manifest,
    claims: Vec<Claim>,
    /// The first run of each condition, which only in a shard is not 0.
    first_runs: Vec<f64>,
    /// The first run of each condition after those that have a series.
    series_ends: Vec<f64>,
}

impl<'a> Agreement<'a> {
    pub(super) fn new(folder: &'a Path, manifest: &'a Manifest) -> Self {
        let count = manifest.experiment.conditions().len();
        let (first_runs, series_ends) = (vec![f64::INFINITY; count], vec![0.0; count]);
        Self { folder, manifest, claims: Vec::new(), first_runs, series_ends }
    }

    /// Adds rows of a table that has its keys. A table without rows must be added too.
    pub(super) fn add(&mut self, name: TableName, rows: &Table) -> Result<()> {
        let numbers = Numbers(rows.column("condition").expect("it is a key"));
        let conditions: Vec<_> = (0..rows.len()).map(|row| numbers.at(row) as usize).collect();
        if conditions.iter().any(|&condition| condition >= self.first_runs.len()) {
            return Err(differs(&table_path(self.folder, name)));
        }
        if let Some(runs) = rows.column("run").map(Numbers) {
            for (row, &condition) in conditions.iter().enumerate() {
                self.first_runs[condition] = self.first_runs[condition].min(runs.at(row));
                if name == TableName::POPULATIONS {
                    self.series_ends[condition] =
                        self.series_ends[condition].max(runs.at(row) + 1.0);
                }
            }
        }
        let (file, count) = (name.file_name(), self.first_runs.len());
        for (what, term) in terms(self.manifest, &self.series_ends, name, rows) {
            let known = self.claims.iter().position(|own| own.what == what && own.file == file);
            let place = known.unwrap_or_else(|| {
                self.claims.push(Claim { what, file: file.clone(), totals: vec![0.0; count] });
                self.claims.len() - 1
            });
            let totals = &mut self.claims[place].totals;
            conditions.iter().enumerate().for_each(|(row, &number)| totals[number] += term(row));
        }
        Ok(())
    }

    /// Fails unless all tables that were added give the same totals, and all the rows they should.
    pub(super) fn check(mut self) -> Result<()> {
        let experiment = &self.manifest.experiment;
        let (count, recorded) = (self.first_runs.len(), experiment.timeline.len() as f64);
        let witnesses: Vec<_> = self.claims.iter().filter(|claim| claim.what == RUNS).collect();
        let all_runs = experiment.runs as f64;
        let runs = witnesses.first().map_or(vec![all_runs; count], |claim| claim.totals.clone());
        // The runs in experiment.toml may be those of the next job, or of all shards together. So
        // they count only if the tables cannot speak for each other, or if some condition has them.
        let knows_runs = self.manifest.state.finished
            && experiment.precision.is_none()
            && (witnesses.len() < 2 || runs.contains(&all_runs) && all_runs > 1.0);
        let series = self.totals(SERIES_ROWS);

        let expected = |what: &str, total: &dyn Fn(usize) -> f64| Claim {
            what: what.into(),
            file: EXPERIMENT_FILE.into(),
            totals: (0..count).map(total).collect(),
        };
        let series_rows = |number: usize| {
            let first = only_if(self.first_runs[number].is_finite(), self.first_runs[number]);
            let due = (experiment.series_runs() as f64).min(first + runs[number]);
            let end = self.series_ends[number].max(only_if(self.manifest.state.finished, due));
            (end - first).max(0.0) * recorded
        };
        let cells = |number: usize| experiment.condition(number).size.cells() as f64;
        let mut all_expected = vec![
            expected(SUMMARY_ROWS, &|number| only_if(runs[number] > 0.0, recorded)),
            expected(CELLS, &|number| only_if(runs[number] > 0.0, cells(number))),
            expected(SERIES_ROWS, &series_rows),
        ];
        all_expected.extend(knows_runs.then(|| expected(RUNS, &|_| all_runs)));
        self.claims.extend(all_expected);

        // Counts come first, since they say most plainly what is wrong.
        let is_count = |claim: &Claim| claim.what.starts_with("number of");
        let (counts, sums): (Vec<_>, Vec<_>) =
            self.claims.iter().partition(|claim| is_count(claim));
        for claim in counts.into_iter().chain(sums) {
            let first = self.claims.iter().find(|own| own.what == claim.what).unwrap_or(claim);
            for (number, (&a, &b)) in first.totals.iter().zip(&claim.totals).enumerate() {
                let values = runs[number] * recorded;
                let has_all_series = series.as_ref().is_some_and(|rows| rows[number] == values);
                let applies = match claim.what.as_str() {
                    ENDS => series.is_some(),
                    what => has_all_series || !what.starts_with(OVER_TIME),
                };
                let tolerance = only_if(!is_count(claim), ROUNDING * (a.abs() + values));
                if applies && !((a - b).abs() <= tolerance || a.is_nan() && b.is_nan()) {
                    let totals =
                        if is_count(claim) { format!(" ({a} against {b})") } else { String::new() };
                    refuse!(
                        "in {}, {} and {} disagree about the {} of condition {number}{totals}, so one of them was cut or edited; get a whole copy of it, or move it away",
                        self.folder.display(),
                        first.file,
                        claim.file,
                        claim.what
                    );
                }
            }
        }
        Ok(())
    }

    fn totals(&self, what: &str) -> Option<Vec<f64>> {
        self.claims.iter().find(|claim| claim.what == what).map(|claim| claim.totals.clone())
    }
}
