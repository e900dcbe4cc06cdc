//! The number of live cells: at each recorded generation, and at the start and the end of each run.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use soupstat_engine::{FinishedRun, Needs, Quantity, SeriesTotals};
use soupstat_stats::{Estimate, SeriesSums};

use super::measurement::{Context, Cost, Estimator, Measurement, estimate_columns};
use super::over_time::OverTime;
use super::run_column::RunColumn;
use crate::table::Column;

const OVER_TIME: OverTime = OverTime(Quantity::Population);

#[derive(Clone, Debug)]
pub(super) struct Population;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct PopulationSums {
    pub(crate) series: SeriesSums,
    /// The runs that ended empty.
    pub(crate) extinct: u64,
}

impl PopulationSums {
    pub(super) fn final_density(&self, estimator: &Estimator) -> Option<Estimate> {
        Some(estimator.cells(self.series.last()).divided_by(estimator.context.condition.area()?))
    }
}

/// A run's first and last populations.
fn ends(run: &FinishedRun) -> (u32, u32) {
    run.ends(Quantity::Population)
}

impl Measurement for Population {
    type Sums = PopulationSums;
    type Scratch = ();

    fn name(&self) -> String {
        OVER_TIME.name()
    }

    fn ask(&self, needs: &mut Needs, context: &Context) {
        OVER_TIME.ask(needs, context);
    }

    fn add(&self, sums: &mut PopulationSums, run: &FinishedRun, _: &mut (), context: &Context) {
        OVER_TIME.add(&mut sums.series, run, &mut (), context);
        sums.extinct += u64::from(ends(run).1 == 0);
    }

    fn add_totals(&self, sums: &mut PopulationSums, totals: &SeriesTotals) {
        OVER_TIME.add_totals(&mut sums.series, totals);
    }

    fn merge(sums: &mut PopulationSums, other: PopulationSums) {
        sums.series.merge(other.series);
        sums.extinct += other.extinct;
    }

    fn cost(&self, context: &Context, runs: u64) -> Cost {
        OVER_TIME.cost(context, runs)
    }

    fn bytes(sums: &PopulationSums) -> usize {
        sums.series.bytes()
    }

    fn series_column(&self) -> Option<Quantity> {
        OVER_TIME.series_column()
    }

    fn run_columns(&self, _: &Context) -> Vec<RunColumn> {
        vec![
            RunColumn::whole("initial_population", |run| ends(run).0.into()),
            RunColumn::whole("final_population", |run| ends(run).1.into()),
        ]
    }

    fn summary_columns(
        &self,
        sums: &PopulationSums,
        rows: Range<usize>,
        estimator: &Estimator,
    ) -> Vec<Column> {
        OVER_TIME.summary_columns(&sums.series, rows, estimator)
    }

    fn condition_columns(&self, sums: &PopulationSums, estimator: &Estimator) -> Vec<Column> {
        let population = Some(estimator.cells(sums.series.last()));
        let mut columns = estimate_columns("final_mean", "final_", &[population]);
        let density = sums.final_density(estimator);
        columns.extend(estimate_columns("final_density", "final_density_", &[density]));
        columns.push(Column::whole("extinct", [sums.extinct]));
        columns
    }
}
