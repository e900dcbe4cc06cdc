//! How much density and activity fluctuate within a run, from the end of its burn-in.
//!
//! Over n generations with counts x, the mean squared deviation from the run's own average is
//! (n Σx² − (Σx)²) / n². That numerator, the run's spread, is a whole number, and all runs of a
//! condition share the denominator. So spreads are summed exactly, and divided only at the end.

use serde::{Deserialize, Serialize};
use soupstat_engine::{FinishedRun, Needs, Quantity};
use soupstat_stats::{Estimate, Possible, WideSums};

use crate::measure::burn_in::{AVERAGES, BurnIn};
use crate::measure::measurement::{Context, Estimator, Finding, Measurement, estimate_columns};
use crate::measure::run_column::RunColumn;
use crate::table::Column;

/// The variances that go with the time averages of a burn-in.
#[derive(Clone, Debug)]
pub(super) struct Variance(BurnIn);

/// The sums over runs of each run's spread: first of its live cells, then of its active cells.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct VarianceSums([WideSums; 2]);

/// A run's spread, which is below 2¹¹⁸ within the limits of a run.
fn spread(run: &FinishedRun, quantity: Quantity, generations: u32) -> u128 {
    u128::from(generations) * run.sum_of_squares(quantity) - u128::from(run.sum(quantity)).pow(2)
}

impl Variance {
    pub(super) fn after(burn_in: Option<u32>) -> Self {
        Self(BurnIn { first: burn_in.expect("a variance is refused without a burn-in") })
    }

    /// What divides a spread into the variance of a share of the cells. It is `None` on the plane.
    fn divisor(&self, context: &Context) -> Option<f64> {
        self.0.cell_generations(context).map(|all| all * all)
    }

    /// The mean variance of the density, and that of the activity.
    fn means(&self, sums: &VarianceSums, estimator: &Estimator) -> [Option<Estimate>; 2] {
        let divisor = self.divisor(estimator.context);
        sums.0.map(|spreads| {
            let (mean, divisor) = (spreads.estimate(estimator.runs.max(1)), divisor?);
            Some(estimator.intervals.around(mean, Possible::UpTo(divisor)).divided_by(divisor))
        })
    }
}

impl Measurement for Variance {
    type Sums = VarianceSums;
    type Scratch = ();

    fn name(&self) -> String {
        "variance".into()
    }

    /// The burn-in asks for the sums whose squares these are.
    fn ask(&self, needs: &mut Needs, _: &Context) {
        needs.squares = true;
    }

    fn add(&self, sums: &mut VarianceSums, run: &FinishedRun, _: &mut (), context: &Context) {
        for (sums, (_, quantity)) in sums.0.iter_mut().zip(AVERAGES) {
            sums.add(spread(run, quantity, self.0.generations(context)));
        }
    }

    fn merge(sums: &mut VarianceSums, other: VarianceSums) {
        sums.0.iter_mut().zip(other.0).for_each(|(sums, other)| sums.merge(other));
    }

    fn run_columns(&self, context: &Context) -> Vec<RunColumn> {
        let (generations, divisor) = (self.0.generations(context), self.divisor(context));
        let column = |(name, quantity)| {
            RunColumn::real(&format!("var_{name}"), move |run| {
                Some(spread(run, quantity, generations) as f64 / divisor?)
            })
        };
        AVERAGES.map(column).into()
    }

    fn condition_columns(&self, sums: &VarianceSums, estimator: &Estimator) -> Vec<Column> {
        let mut columns = Vec::new();
        for ((name, _), mean) in AVERAGES.into_iter().zip(self.means(sums, estimator)) {
            columns.extend(estimate_columns(
                format!("var_{name}"),
                &format!("var_{name}_"),
                &[mean],
            ));
        }
        columns
    }

    fn findings(&self, sums: &VarianceSums, estimator: &Estimator) -> Vec<Finding> {
        let finding = |((name, _), mean): ((&str, _), Option<Estimate>)| {
            Some(estimator.finding(format!("Variance of {name} within a run"), mean?))
        };
        AVERAGES.into_iter().zip(self.means(sums, estimator)).filter_map(finding).collect()
    }
}
