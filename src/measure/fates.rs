//! What became of the runs: how long they lived, and how many died out or settled.
//!
//! A run's lifespan is the generation at which it settled. All of this follows from the sums of the
//! population and of the settling, so no folder stores anything more for it.

use soupstat_stats::{Estimate, Possible, Sums};

use super::measurement::{Estimator, estimate_columns};
use super::settling::SettlingSums;
use crate::table::Column;

/// The lifespans and the chances of one condition.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fates {
    pub(crate) runs: u64,
    pub(crate) extinct: u64,
    pub(crate) settled: u64,
    pub(crate) extinct_share: Estimate,
    pub(crate) settled_share: Estimate,
    /// The mean lifespan, if any run that has not settled did so at the last generation.
    pub(crate) least_mean: Estimate,
    /// The longest lifespan among the runs that settled.
    pub(crate) longest_settled: Option<u64>,
}

impl Fates {
    pub(super) fn new(extinct: u64, settling: &SettlingSums, estimator: &Estimator) -> Self {
        let (runs, settled) = (estimator.runs, settling.settled());
        let unsettled = (&estimator.context.timeline.last, &(runs - settled));
        let mut lifespans = Sums::default();
        for (&generation, &runs) in settling.0.iter().chain([unsettled]) {
            lifespans.add_times(generation.into(), runs);
        }
        Self {
            runs,
            extinct,
            settled,
            extinct_share: estimator.share_of_runs(extinct),
            settled_share: estimator.share_of_runs(settled),
            least_mean: estimator.estimate(lifespans, Possible::NOT_NEGATIVE),
            longest_settled: settling.0.keys().next_back().map(|&last| last.into()),
        }
    }

    pub(crate) fn unsettled(&self) -> u64 {
        self.runs - self.settled
    }

    /// The mean lifespan, which is known only once every run has settled.
    pub(crate) fn mean(&self) -> Option<Estimate> {
        (self.unsettled() == 0).then_some(self.least_mean)
    }

    /// The longest lifespan, which is known only once every run has settled.
    pub(crate) fn longest(&self) -> Option<u64> {
        self.longest_settled.filter(|_| self.unsettled() == 0)
    }

    /// The last columns of `conditions.csv`.
    pub(super) fn columns(&self) -> Vec<Column> {
        let mut columns = Vec::new();
        for (name, estimate) in [
            ("extinct_share", Some(self.extinct_share)),
            ("settled_share", Some(self.settled_share)),
            ("mean_settled_at", self.mean()),
        ] {
            columns.extend(estimate_columns(name, &format!("{name}_"), &[estimate]));
        }
        columns.push(Column::optional_whole("max_settled_at", [self.longest()]));
        columns
    }
}
