//! The intervals of the numbers in the tables, at the level and of the kind that a request asks
//! for. A sample without an interval has NaN for both ends, as the tables have.

use soupstat_chart::Sample;
use soupstat_stats::{Intervals, Possible};

use super::view::View;
use crate::analysis::Mean;

pub(super) fn sample(x: f64, y: f64, ends: Option<(f64, f64)>) -> Sample {
    let (low, high) = ends.unwrap_or((f64::NAN, f64::NAN));
    Sample { low, high, ..Sample::exact(x, y) }
}

pub(super) fn of_mean(x: f64, mean: Mean) -> Sample {
    sample(x, mean.value, Some((mean.low, mean.high)))
}

/// The share of a condition's runs that `count` is, with `whole` standing for all of them. A single
/// run, or runs that cannot differ, get no interval.
pub(super) fn of_share(
    view: &View,
    condition: usize,
    [count, runs]: [f64; 2],
    whole: f64,
) -> Sample {
    let ends = (runs > 1.0 && view.design.study.runs_differ(condition))
        .then(|| view.confidence.share_interval(count as u64, runs as u64));
    sample(0.0, whole * count / runs, ends.map(|(low, high)| (whole * low, whole * high)))
}

/// What the interval of a share is called in a caption.
pub(super) fn name_for_shares(view: &View) -> String {
    format!("exact {}% intervals (Clopper–Pearson)", view.confidence.percent())
}

/// A mean as a table has it.
#[derive(Clone, Copy)]
pub(super) struct TableMean {
    pub(super) condition: usize,
    pub(super) runs: u64,
    pub(super) sample: Sample,
    /// The largest value that a run can give.
    pub(super) most: f64,
}

/// Gives the means of the tables the request's intervals, where their own are of another kind.
pub(super) struct Converter<'a> {
    view: &'a View<'a>,
    /// Most means have as many runs as the one before, so both intervals are kept.
    in_table: Intervals,
    wanted: Intervals,
}

impl<'a> Converter<'a> {
    pub(super) fn new(view: &'a View) -> Self {
        let none = Intervals::new(view.confidence, 0);
        Self { view, in_table: none, wanted: none }
    }

    fn is_as_wanted(&self, mean: TableMean) -> bool {
        mean.runs < 2 || self.view.design.confidence(mean.condition) == self.view.confidence
    }

    /// Converts a mean whose standard deviation is in its table too.
    pub(super) fn with_sd(&mut self, mean: TableMean, sd: f64) -> Sample {
        if self.is_as_wanted(mean) {
            return mean.sample;
        }
        let (Sample { x, y, .. }, possible) = (mean.sample, Possible::UpTo(mean.most));
        sample(x, y, self.wanted.renew(self.view.confidence, mean.runs).ends(y, sd, possible))
    }

    /// Converts a mean that has only its interval. Gives `None` if that interval was cut.
    pub(super) fn without_sd(&mut self, mean: TableMean) -> Option<Sample> {
        let Sample { y, low, high, .. } = mean.sample;
        if self.is_as_wanted(mean) || y.is_nan() {
            return Some(mean.sample);
        }
        let in_table = self.in_table.renew(self.view.design.confidence(mean.condition), mean.runs);
        let sd = in_table.sd_behind(y, (!high.is_nan()).then_some((low, high)), mean.most)?;
        Some(self.with_sd(mean, sd))
    }
}
