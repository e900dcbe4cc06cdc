//! The spread of a count of cells (a quantity) across the runs, at each recorded generation.

use std::ops::Range;
use std::sync::Arc;

use soupstat_engine::{FinishedRun, Needs};
use soupstat_stats::{Histogram, Share};
use soupstat_table::Column;

use super::measurement::{Context, Cost, Estimator, Finding, Measurement};
use super::over_time::OverTime;

/// The most quantiles that the summary after a job shows.
const SHARES_IN_A_LINE: usize = 9;

#[derive(Clone, Debug)]
pub(super) struct Quantiles {
    pub(super) of: OverTime,
    /// The quantiles to report, as shares of the runs, in rising order.
    pub(super) shares: Arc<[Share]>,
}

impl Measurement for Quantiles {
    /// A histogram for each recorded generation.
    type Sums = Vec<Histogram>;
    type Scratch = ();

    fn name(&self) -> String {
        format!("quantiles of {}", self.of.name())
    }

    fn ask(&self, needs: &mut Needs, context: &Context) {
        self.of.ask(needs, context);
    }

    fn add(&self, histograms: &mut Vec<Histogram>, run: &FinishedRun, _: &mut (), _: &Context) {
        let series = run.series(self.of.0);
        histograms.resize_with(series.len(), Histogram::default);
        Histogram::add_series(histograms, series);
    }

    fn merge(histograms: &mut Vec<Histogram>, other: Vec<Histogram>) {
        histograms.iter_mut().zip(other).for_each(|(histogram, other)| histogram.merge(other));
    }

    fn cost(&self, context: &Context, runs: u64) -> Cost {
        // In Life, the values spread over about twelve times the square root of the number of
        // cells. If they spread further, the job ends when its sums outgrow the memory.
        let spread = match context.condition.area() {
            Some(cells) => (12.0 * cells.sqrt()).min(cells + 1.0),
            None => 12.0 * (context.condition.size.cells() as f64).sqrt().max(200.0),
        };
        let each = 80.0 + 4.0 * spread.min(1.5 * runs as f64);
        Cost { sums: context.timeline.len() as f64 * each, ..Cost::default() }
    }

    fn bytes(histograms: &Vec<Histogram>) -> usize {
        histograms.iter().map(Histogram::bytes).sum()
    }

    fn summary_columns(
        &self,
        histograms: &Vec<Histogram>,
        rows: Range<usize>,
        estimator: &Estimator,
    ) -> Vec<Column> {
        let of_row = |histogram: &Histogram| histogram.quantiles(&self.shares, estimator.runs);
        let by_row = Vec::from_iter(histograms[rows].iter().map(of_row));
        let column = |(index, share)| {
            let name = format!("{}q{share}", self.of.prefix());
            Column::whole(name, by_row.iter().map(|quantiles: &Vec<u32>| quantiles[index]))
        };
        self.shares.iter().enumerate().map(column).collect()
    }

    fn findings(&self, histograms: &Vec<Histogram>, estimator: &Estimator) -> Vec<Finding> {
        let Some(last) = histograms.last() else { return Vec::new() };
        let pairs = self.shares.iter().zip(last.quantiles(&self.shares, estimator.runs));
        let shown = pairs.step_by(self.shares.len().div_ceil(SHARES_IN_A_LINE));
        let value = Vec::from_iter(shown.map(|(share, cells)| format!("{cells} ({share}%)")));
        let what = self.of.at_the_end("Quantiles of", estimator.context);
        vec![Finding { what, value: value.join(", ") }]
    }
}
