//! A count of cells (a quantity) at each recorded generation: activity, unrest or damage, which
//! `docs/measures.md` defines.

use std::ops::Range;

use soupstat_engine::{FinishedRun, Needs, Quantity, SeriesTotals, SeriesUse};
use soupstat_stats::{Estimate, SeriesSums};

use super::measurement::{Context, Cost, Estimator, Finding, Measurement};
use crate::table::Column;

#[derive(Clone, Copy, Debug)]
pub(super) struct OverTime(pub(super) Quantity);

impl OverTime {
    /// The prefix of the quantity's columns in `summary.csv`.
    pub(super) fn prefix(self) -> String {
        match self.0 {
            Quantity::Population => String::new(),
            _ => format!("{}_", self.0.name()),
        }
    }

    /// The label of a finding about the last generation, such as "Mean activity at generation 99".
    pub(super) fn at_the_end(self, statistic: &str, context: &Context) -> String {
        format!("{statistic} {} at generation {}", self.0.name(), context.timeline.last)
    }
}

impl Measurement for OverTime {
    type Sums = SeriesSums;
    type Scratch = ();

    fn name(&self) -> String {
        self.0.name().into()
    }

    fn ask(&self, needs: &mut Needs, _: &Context) {
        needs.add_series(self.0, SeriesUse::Sums);
    }

    fn add(&self, sums: &mut SeriesSums, run: &FinishedRun, _: &mut (), context: &Context) {
        if !run.is_summed() {
            soupstat_engine::add_series(context.engine, sums, run.series(self.0));
        }
    }

    fn add_totals(&self, sums: &mut SeriesSums, totals: &SeriesTotals) {
        if totals.quantity == self.0 {
            sums.add_totals(&totals.totals);
        }
    }

    fn merge(sums: &mut SeriesSums, other: SeriesSums) {
        sums.merge(other);
    }

    fn cost(&self, context: &Context, _: u64) -> Cost {
        let sums = (context.timeline.len() * SeriesSums::BYTES_PER_GENERATION) as f64;
        Cost { sums, ..Cost::default() }
    }

    fn bytes(sums: &SeriesSums) -> usize {
        sums.bytes()
    }

    fn series_column(&self) -> Option<Quantity> {
        Some(self.0)
    }

    fn summary_columns(
        &self,
        sums: &SeriesSums,
        rows: Range<usize>,
        estimator: &Estimator,
    ) -> Vec<Column> {
        let name = |statistic: &str| self.prefix() + statistic;
        let estimates: Vec<_> = rows.clone().map(|row| estimator.cells(sums.at(row))).collect();
        let real = |statistic, value: fn(&Estimate) -> Option<f64>| {
            Column::real(name(statistic), estimates.iter().map(value))
        };
        vec![
            real("mean", |estimate| Some(estimate.mean)),
            real("sd", |estimate| estimate.sd),
            real("se", |estimate| estimate.se),
            real("ci_low", |estimate| Some(estimate.interval?.0)),
            real("ci_high", |estimate| Some(estimate.interval?.1)),
            Column::whole(name("min"), sums.min[rows.clone()].iter().copied()),
            Column::whole(name("max"), sums.max[rows].iter().copied()),
        ]
    }

    fn findings(&self, sums: &SeriesSums, estimator: &Estimator) -> Vec<Finding> {
        vec![
            estimator
                .finding(self.at_the_end("Mean", estimator.context), estimator.cells(sums.last())),
        ]
    }
}
