//! When the runs begin to repeat themselves (settle), and with which period.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use soupstat_engine::life::{Boundary, Timeline};
use soupstat_engine::{FinishedRun, Needs};

use super::measurement::{Context, Cost, Estimator, Measurement};
use super::run_column::RunColumn;
use crate::table::Column;

/// The rough memory of one generation in [`SettlingSums`].
const BYTES_PER_ENTRY: usize = 24;

#[derive(Clone, Debug)]
pub(super) struct SettlingMeasure;

/// How many runs settled at each generation.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SettlingSums(pub(crate) BTreeMap<u32, u64>);

impl SettlingSums {
    pub(super) fn settled(&self) -> u64 {
        self.0.values().sum()
    }

    /// Counts the runs that had settled by each recorded generation that `rows` indexes.
    pub(super) fn settled_by(
        &self,
        timeline: &Timeline,
        rows: Range<usize>,
    ) -> impl Iterator<Item = u64> {
        let mut settlings = self.0.iter().peekable();
        let mut settled = 0;
        rows.map(move |row| {
            let generation = timeline.generation(row);
            while let Some((_, runs)) = settlings.next_if(|&(&at, _)| at <= generation) {
                settled += runs;
            }
            settled
        })
    }

    /// The first generation by which `rank` runs had settled, or `None` if fewer ever did.
    fn at_rank(&self, rank: u64) -> Option<u64> {
        let mut settled = 0;
        for (&generation, runs) in &self.0 {
            settled += runs;
            if settled >= rank {
                return Some(generation.into());
            }
        }
        None
    }

    pub(super) fn median(&self, estimator: &Estimator) -> Option<u64> {
        self.at_rank(estimator.runs.div_ceil(2))
    }

    pub(super) fn median_interval(&self, estimator: &Estimator) -> (Option<u64>, Option<u64>) {
        match estimator.context.confidence.median_ranks(estimator.runs) {
            Some((low, high)) => (self.at_rank(low), self.at_rank(high)),
            None => (None, None),
        }
    }
}

impl Measurement for SettlingMeasure {
    type Sums = SettlingSums;
    type Scratch = ();

    fn name(&self) -> String {
        "settling".into()
    }

    fn ask(&self, needs: &mut Needs, _: &Context) {
        needs.settling = true;
    }

    fn add(&self, sums: &mut SettlingSums, run: &FinishedRun, _: &mut (), _: &Context) {
        if let Some(settling) = run.settling {
            *sums.0.entry(settling.at).or_default() += 1;
        }
    }

    fn merge(sums: &mut SettlingSums, other: SettlingSums) {
        for (generation, runs) in other.0 {
            *sums.0.entry(generation).or_default() += runs;
        }
    }

    fn cost(&self, context: &Context, runs: u64) -> Cost {
        // The sums have an entry for each generation at which a run settled. Worlds that take over
        // 100,000 generations to settle are too slow to be run in such numbers.
        let entries = runs.min(context.timeline.last.into()).min(100_000);
        Cost { sums: entries as f64 * BYTES_PER_ENTRY as f64, ..Cost::default() }
    }

    fn bytes(sums: &SettlingSums) -> usize {
        sums.0.len() * BYTES_PER_ENTRY
    }

    fn run_columns(&self, context: &Context) -> Vec<RunColumn> {
        let is_plane = context.condition.boundary == Boundary::Plane;
        let period = move |run: &FinishedRun| {
            Some(if is_plane { run.object_period? } else { run.settling?.period }.into())
        };
        vec![
            RunColumn::whole("settled", |run| run.settling.is_some().into()),
            RunColumn::optional_whole("settled_at", |run| Some(run.settling?.at.into())),
            RunColumn::optional_whole("period", period),
        ]
    }

    fn summary_columns(
        &self,
        sums: &SettlingSums,
        rows: Range<usize>,
        estimator: &Estimator,
    ) -> Vec<Column> {
        vec![Column::whole("settled", sums.settled_by(&estimator.context.timeline, rows))]
    }

    fn condition_columns(&self, sums: &SettlingSums, estimator: &Estimator) -> Vec<Column> {
        let (low, high) = sums.median_interval(estimator);
        vec![
            Column::whole("settled", [sums.settled()]),
            Column::optional_whole("median_settled_at", [sums.median(estimator)]),
            Column::optional_whole("median_ci_low", [low]),
            Column::optional_whole("median_ci_high", [high]),
        ]
    }
}
