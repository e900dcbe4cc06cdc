//! The spread of a count of cells (a quantity) across the runs, at each recorded generation.

use std::ops::Range;
use std::sync::Arc;

use soupstat_engine::{FinishedRun, Needs, SeriesTotals, SeriesUse};
use soupstat_message::grouped;
use soupstat_stats::{Histograms, Share};

use super::measurement::{Context, Cost, Estimator, Finding, Measurement};
use super::over_time::OverTime;
use crate::table::Column;

/// The most quantiles that the summary after a job shows.
const SHARES_IN_A_LINE: usize = 9;

#[derive(Clone, Debug)]
pub(super) struct Quantiles {
    pub(super) of: OverTime,
    /// The quantiles to report, as shares of the runs, in rising order.
    pub(super) shares: Arc<[Share]>,
}

impl Measurement for Quantiles {
    type Sums = Histograms;
    type Scratch = ();

    fn name(&self) -> String {
        format!("quantiles of {}", self.of.name())
    }

    fn ask(&self, needs: &mut Needs, _: &Context) {
        needs.add_series(self.of.0, SeriesUse::Counts);
    }

    fn add(&self, histograms: &mut Histograms, run: &FinishedRun, _: &mut (), _: &Context) {
        if !run.is_summed() {
            histograms.add(run.series(self.of.0).into());
        }
    }

    fn add_totals(&self, histograms: &mut Histograms, totals: &SeriesTotals) {
        if totals.quantity == self.of.0 {
            histograms.add_counts(&totals.totals, &totals.counts);
        }
    }

    fn merge(histograms: &mut Histograms, other: Histograms) {
        histograms.merge(other);
    }

    fn cost(&self, context: &Context, runs: u64) -> Cost {
        // In Life, the values spread over about twelve times the square root of the number of
        // cells. Under other rules, some runs may die while others fill the world. The plane has no
        // such limit, so its widest spread is a guess.
        let root = (context.condition.size.cells() as f64).sqrt();
        let (usual, widest) = match context.condition.area() {
            Some(cells) => ((12.0 * root).min(cells + 1.0), cells + 1.0),
            None => (12.0 * root.max(200.0), 200.0 * root.max(200.0)),
        };
        let bytes = |spread| context.timeline.len() as f64 * Histograms::most_bytes(runs, spread);
        Cost { sums: bytes(usual), wider_sums: bytes(widest) - bytes(usual), ..Cost::default() }
    }

    fn bytes(histograms: &Histograms) -> usize {
        histograms.bytes()
    }

    fn summary_columns(
        &self,
        histograms: &Histograms,
        rows: Range<usize>,
        estimator: &Estimator,
    ) -> Vec<Column> {
        let of_row = |row| histograms.quantiles(row, &self.shares, estimator.runs);
        let by_row: Vec<_> = rows.map(of_row).collect();
        let column = |(index, share)| {
            let name = format!("{}q{share}", self.of.prefix());
            Column::whole(name, by_row.iter().map(|quantiles: &Vec<u32>| quantiles[index]))
        };
        self.shares.iter().enumerate().map(column).collect()
    }

    fn findings(&self, histograms: &Histograms, estimator: &Estimator) -> Vec<Finding> {
        let last_row = estimator.context.timeline.len() - 1;
        let pairs =
            self.shares.iter().zip(histograms.quantiles(last_row, &self.shares, estimator.runs));
        let shown = pairs.step_by(self.shares.len().div_ceil(SHARES_IN_A_LINE));
        let in_words = |(share, cells): (&Share, u32)| match share.extreme(estimator.runs) {
            Some(extreme) => {
                format!(
                    "{cells} ({share}%, just the {extreme} of {} runs)",
                    grouped(estimator.runs)
                )
            }
            None => format!("{cells} ({share}%)"),
        };
        let value: Vec<_> = shown.map(in_words).collect();
        let what = self.of.at_the_end("Quantiles of", estimator.context);
        vec![Finding { what, value: value.join(", ") }]
    }
}
