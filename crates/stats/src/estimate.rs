//! A mean over runs, with its error and its interval.
//!
//! Users of soupstat see all methods of [`Estimate`]. What only the analysis needs is therefore
//! written as functions.

use crate::student::{two_sided_p, welch};

/// A mean over runs. With a single run, all but the mean are undefined.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// The standard deviation, dividing by n − 1.
    pub sd: Option<f64>,
    /// The standard error of the mean.
    pub se: Option<f64>,
    /// The low and the high end of the confidence interval for the mean. The default kind has none
    /// if all runs agree.
    pub interval: Option<(f64, f64)>,
    /// The degrees of freedom of `se`.
    pub(crate) freedom: f64,
}

impl Estimate {
    /// Makes an estimate from a mean and `deviations`, the sum of the squared deviations from it.
    /// It has no interval yet.
    pub(crate) fn new(mean: f64, deviations: f64, runs: u64) -> Self {
        let n = runs as f64;
        let sd = (runs > 1).then(|| (deviations / (n - 1.0)).sqrt());
        let se = sd.map(|sd| sd / n.sqrt());
        Self { mean, sd, se, interval: None, freedom: n - 1.0 }
    }

    /// Estimates the mean of some values, one from each run, without an interval. Equal values get
    /// an `sd` of exactly zero.
    pub fn of(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let mut mean = values.iter().sum::<f64>() / count;
        // A second pass corrects the mean's rounding error.
        if mean.is_finite() {
            mean += values.iter().map(|value| value - mean).sum::<f64>() / count;
        }
        let deviations = values.iter().map(|value| (value - mean) * (value - mean)).sum();
        Self::new(mean, deviations, values.len() as u64)
    }

    /// The same estimate in a unit that is `divisor` times as large, as when a population becomes a
    /// density. The divisor must be positive.
    pub fn divided_by(self, divisor: f64) -> Self {
        let divide = |value: f64| value / divisor;
        Self {
            mean: divide(self.mean),
            sd: self.sd.map(divide),
            se: self.se.map(divide),
            interval: self.interval.map(|(low, high)| (divide(low), divide(high))),
            ..self
        }
    }
}

/// An estimate from a mean and its standard error, as a table has them. `se` is NaN for a single
/// run. There is no interval yet.
pub fn with_se(mean: f64, se: f64, runs: u64) -> Estimate {
    let se = Some(se).filter(|se| !se.is_nan());
    let sd = se.map(|se| se * (runs as f64).sqrt());
    Estimate { mean, sd, se, interval: None, freedom: runs as f64 - 1.0 }
}

/// One mean minus an independent one, after Welch. The difference has no `sd`, and no interval yet.
pub fn difference(one: Estimate, other: Estimate) -> Estimate {
    let se_and_runs = |side: Estimate| (side.se.unwrap_or(f64::NAN), runs(side));
    let (se, freedom) = welch(se_and_runs(one), se_and_runs(other));
    let se = Some(se).filter(|se| !se.is_nan());
    Estimate { mean: one.mean - other.mean, sd: None, se, interval: None, freedom }
}

/// The degrees of freedom of the standard error. Those of a [`difference`] need not be whole.
pub fn freedom(estimate: Estimate) -> f64 {
    estimate.freedom
}

/// The number of runs behind an estimate that is no [`difference`].
pub fn runs(estimate: Estimate) -> u64 {
    estimate.freedom as u64 + 1
}

/// The low and the high end of the interval, which are NaN if there is none.
pub fn ends(estimate: Estimate) -> (f64, f64) {
    estimate.interval.unwrap_or((f64::NAN, f64::NAN))
}

/// Whether the runs were too alike to bound an end of the interval, which is then infinite.
pub fn is_open(estimate: Estimate) -> bool {
    estimate.interval.is_some_and(|(low, high)| low.is_infinite() || high.is_infinite())
}

/// The two-sided p-value of the t test against 0. None without any spread.
pub fn p_value(estimate: Estimate) -> Option<f64> {
    let se = estimate.se.filter(|&se| se > 0.0)?;
    Some(two_sided_p(estimate.mean / se, estimate.freedom))
}
