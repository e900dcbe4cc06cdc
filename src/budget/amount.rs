//! How much a job does, and where its results go.

use crate::experiment::{Experiment, PRECISION_STEP};
use crate::measure::Tally;
use crate::rows::RowForm;

/// Where a job's results go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Destination {
    Folder,
    Tables,
    /// The tables of a shard, with the sums that a merge needs.
    TablesAndSums,
    Summaries,
}

impl Destination {
    pub(crate) fn row_form(self) -> RowForm {
        match self {
            Self::Folder => RowForm::Csv,
            Self::Tables | Self::TablesAndSums => RowForm::Typed,
            Self::Summaries => RowForm::Dropped,
        }
    }
}

/// A condition that stands for all the conditions with its boundary, size and soup. The other swept
/// settings are assumed not to affect memory or disk space.
pub(super) struct Representative {
    pub(super) tally: Tally,
    /// The number of conditions that this one stands for.
    pub(super) weight: f64,
}

pub(super) fn representatives(experiment: &Experiment) -> impl Iterator<Item = Representative> {
    let [_, boundaries, sizes, soups, later @ ..] = experiment.sweep.shape();
    let (count, stride) = (boundaries * sizes * soups, later.iter().product::<usize>());
    let weight = (experiment.conditions().len() / count) as f64;
    let numbers = (0..count).map(move |index| index * stride);
    numbers.map(move |number| Representative { tally: experiment.tally(number), weight })
}

/// How much of each condition a job does, on average.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Amount {
    pub(crate) runs: f64,
    pub(crate) series_runs: f64,
}

impl Amount {
    /// The smallest amount that the job may do. With a precision, a condition may stop at the first
    /// check.
    pub(crate) fn least(self, experiment: &Experiment) -> Self {
        self.capped(experiment.precision.map_or(f64::MAX, |_| PRECISION_STEP as f64))
    }

    pub(crate) fn capped(self, runs: f64) -> Self {
        Self { runs: self.runs.min(runs), series_runs: self.series_runs.min(runs) }
    }
}

/// The memory of the sums of so many runs.
pub(super) fn sums_bytes(tally: &Tally, runs: u64) -> f64 {
    tally.costs(runs).map(|(cost, _)| cost.sums).sum()
}
