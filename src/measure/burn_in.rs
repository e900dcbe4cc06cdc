//! Density and activity, averaged over time after leaving out the first generations (the burn-in).

use serde::{Deserialize, Serialize};
use soupstat_engine::{FinishedRun, Needs, Quantity};
use soupstat_stats::{Estimate, Possible, Sums};

use super::measurement::{Context, Estimator, Finding, Measurement, estimate_columns};
use super::run_column::RunColumn;
use crate::table::Column;

pub(super) const AVERAGES: [(&str, Quantity); 2] =
    [("density", Quantity::Population), ("activity", Quantity::Activity)];

#[derive(Clone, Debug)]
pub(super) struct BurnIn {
    /// The first generation of the time averages.
    pub(super) first: u32,
}

/// The sums over runs of each run's totals over time: first live cells, then active cells.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct BurnInSums(pub(crate) [Sums; 2]);

impl BurnIn {
    /// How many generations are averaged.
    pub(super) fn generations(&self, context: &Context) -> u32 {
        context.timeline.last - self.first + 1
    }

    /// The world's cells times the averaged generations, which divides a total over time into a
    /// share of the cells. It is `None` on the plane.
    pub(super) fn cell_generations(&self, context: &Context) -> Option<f64> {
        Some(f64::from(self.generations(context)) * context.condition.area()?)
    }

    /// The mean density and the mean activity.
    pub(super) fn averages(
        &self,
        sums: &BurnInSums,
        estimator: &Estimator,
    ) -> [Option<Estimate>; 2] {
        let all = self.cell_generations(estimator.context);
        sums.0.map(|cells| {
            all.map(|all| estimator.estimate(cells, Possible::UpTo(all)).divided_by(all))
        })
    }
}

impl Measurement for BurnIn {
    type Sums = BurnInSums;
    type Scratch = ();

    fn name(&self) -> String {
        "burn-in".into()
    }

    fn ask(&self, needs: &mut Needs, _: &Context) {
        needs.sums.extend(AVERAGES.map(|(_, quantity)| (quantity, self.first)));
    }

    fn add(&self, sums: &mut BurnInSums, run: &FinishedRun, _: &mut (), _: &Context) {
        for (sums, (_, quantity)) in sums.0.iter_mut().zip(AVERAGES) {
            sums.add(run.sum(quantity));
        }
    }

    fn merge(sums: &mut BurnInSums, other: BurnInSums) {
        sums.0.iter_mut().zip(other.0).for_each(|(sums, other)| sums.merge(other));
    }

    fn run_columns(&self, context: &Context) -> Vec<RunColumn> {
        let all = self.cell_generations(context);
        let column = |(name, quantity)| {
            RunColumn::real(&format!("mean_{name}"), move |run| {
                Some(run.sum(quantity) as f64 / all?)
            })
        };
        AVERAGES.map(column).into()
    }

    fn condition_columns(&self, sums: &BurnInSums, estimator: &Estimator) -> Vec<Column> {
        let mut columns = Vec::new();
        for ((name, _), average) in AVERAGES.into_iter().zip(self.averages(sums, estimator)) {
            let mean = format!("mean_{name}");
            columns.extend(estimate_columns(&mean, &format!("{mean}_"), &[average]));
        }
        columns
    }

    fn findings(&self, sums: &BurnInSums, estimator: &Estimator) -> Vec<Finding> {
        let (first, last) = (self.first, estimator.context.timeline.last);
        let finding = |((name, _), average): ((&str, _), Option<Estimate>)| {
            Some(
                estimator
                    .finding(format!("Mean {name} over generations {first} to {last}"), average?),
            )
        };
        AVERAGES.into_iter().zip(self.averages(sums, estimator)).filter_map(finding).collect()
    }
}
