//! The numbers in the tables with their intervals, at the level and of the kind that a request asks
//! for.

use soupstat_stats::{Confidence, Intervals, Possible};

use super::study::Study;

/// Any number of a table with its interval: a mean, but also a share, a median or a maximum. As in
/// a row that is read, NaN stands for an empty field.
#[derive(Clone, Copy)]
pub(crate) struct Statistic {
    pub(crate) value: f64,
    pub(crate) low: f64,
    pub(crate) high: f64,
    /// Whether the true value is more than `value`, because some runs had not settled.
    pub(crate) is_lower_bound: bool,
}

impl Statistic {
    pub(crate) fn new(value: f64, ends: Option<(f64, f64)>) -> Self {
        let (low, high) = ends.unwrap_or((f64::NAN, f64::NAN));
        Self { value, low, high, is_lower_bound: false }
    }

    /// The value and the two ends with which a row begins.
    pub(crate) fn in_row(row: &[f64]) -> Self {
        Self::new(row[0], Some((row[1], row[2])))
    }

    pub(super) fn lower_bound(value: f64) -> Self {
        Self { is_lower_bound: true, ..Self::new(value, None) }
    }

    /// The share of a condition's runs that `count` is, with `whole` standing for all of them. A
    /// single run, or runs that cannot differ, get no interval.
    pub(crate) fn share(
        study: &Study,
        condition: usize,
        confidence: Confidence,
        [count, runs]: [f64; 2],
        whole: f64,
    ) -> Self {
        let ends = (runs > 1.0 && study.runs_differ(condition))
            .then(|| confidence.share_interval(count as u64, runs as u64));
        Self::new(whole * count / runs, ends.map(|(low, high)| (whole * low, whole * high)))
    }
}

/// A mean as a table has it.
#[derive(Clone, Copy)]
pub(crate) struct TableMean {
    pub(crate) condition: usize,
    pub(crate) runs: u64,
    pub(crate) statistic: Statistic,
    /// The largest value that a run can give.
    pub(crate) most: f64,
}

/// Gives the means of the tables the wanted intervals, where their own are of another kind.
pub(crate) struct Converter<'a> {
    study: &'a Study<'a>,
    confidence: Confidence,
    /// Most means have as many runs as the one before, so both intervals are kept.
    in_table: Intervals,
    wanted: Intervals,
}

impl<'a> Converter<'a> {
    pub(crate) fn new(study: &'a Study, confidence: Confidence) -> Self {
        let none = Intervals::new(confidence, 0);
        Self { study, confidence, in_table: none, wanted: none }
    }

    fn confidence_in_table(&self, mean: TableMean) -> Confidence {
        self.study.experiment(mean.condition).confidence
    }

    fn is_as_wanted(&self, mean: TableMean) -> bool {
        mean.runs < 2 || self.confidence_in_table(mean) == self.confidence
    }

    /// Converts a mean whose standard deviation is in its table too.
    pub(crate) fn with_sd(&mut self, mean: TableMean, sd: f64) -> Statistic {
        if self.is_as_wanted(mean) {
            return mean.statistic;
        }
        let (value, possible) = (mean.statistic.value, Possible::UpTo(mean.most));
        Statistic::new(
            value,
            self.wanted.renew(self.confidence, mean.runs).ends(value, sd, possible),
        )
    }

    /// Converts a mean that has only its interval. Gives `None` if that interval was cut.
    pub(crate) fn without_sd(&mut self, mean: TableMean) -> Option<Statistic> {
        let Statistic { value, low, high, .. } = mean.statistic;
        if self.is_as_wanted(mean) || value.is_nan() {
            return Some(mean.statistic);
        }
        let in_table = self.in_table.renew(self.confidence_in_table(mean), mean.runs);
        let sd = in_table.sd_behind(value, (!high.is_nan()).then_some((low, high)), mean.most)?;
        Some(self.with_sd(mean, sd))
    }
}
