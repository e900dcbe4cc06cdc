//! The sum and the sum of squares of whole numbers, and the estimate that they give.

use serde::{Deserialize, Serialize};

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
}

impl Estimate {
    /// Makes an estimate from a mean and `deviations`, the sum of the squared deviations from it.
    /// It has no interval yet.
    #[doc(hidden)]
    pub fn new(mean: f64, deviations: f64, runs: u64) -> Self {
        let n = runs as f64;
        let sd = (runs > 1).then(|| (deviations / (n - 1.0)).sqrt());
        let se = sd.map(|sd| sd / n.sqrt());
        Self { mean, sd, se, interval: None }
    }

    /// Estimates the mean of some values. A second pass corrects the mean's rounding error, so that
    /// equal values get an sd of exactly zero.
    #[doc(hidden)]
    pub fn of(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let mut mean = values.iter().sum::<f64>() / count;
        if mean.is_finite() {
            mean += values.iter().map(|value| value - mean).sum::<f64>() / count;
        }
        let deviations = values.iter().map(|value| (value - mean) * (value - mean)).sum();
        Self::new(mean, deviations, values.len() as u64)
    }

    #[doc(hidden)]
    pub fn divided_by(self, divisor: f64) -> Self {
        let divide = |value: f64| value / divisor;
        Self {
            mean: divide(self.mean),
            sd: self.sd.map(divide),
            se: self.se.map(divide),
            interval: self.interval.map(|(low, high)| (divide(low), divide(high))),
        }
    }
}

/// The exact sum of some values, and the sum of their squares. The caller counts the values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sums {
    pub values: u128,
    /// The sum of the squares modulo 2¹²⁸, which is enough to recover the squared deviations.
    pub squares: u128,
}

impl Sums {
    pub fn add(&mut self, value: u64) {
        self.merge(Self { values: value.into(), squares: u128::from(value).pow(2) });
    }

    /// Adds a value that several runs have.
    pub fn add_times(&mut self, value: u64, times: u64) {
        let values = u128::from(value) * u128::from(times);
        self.merge(Self { values, squares: values.wrapping_mul(value.into()) });
    }

    pub fn merge(&mut self, other: Self) {
        self.values += other.values;
        self.squares = self.squares.wrapping_add(other.squares);
    }

    /// The estimate from `runs` values, without an interval.
    pub fn estimate(self, runs: u64) -> Estimate {
        // The squared deviations from the mean's whole part add up to an exact integer, so no
        // digits are lost to cancellation.
        let (whole, rest) = (self.values / u128::from(runs), self.values % u128::from(runs));
        let around_whole = self.squares.wrapping_sub(whole.wrapping_mul(self.values + rest));
        let n = runs as f64;
        let deviations = match around_whole.checked_mul(runs.into()) {
            Some(scaled) => (scaled - rest * rest) as f64 / n,
            None => around_whole as f64,
        };
        Estimate::new(self.values as f64 / n, deviations, runs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn huge_values_keep_a_small_spread() {
        let mut sums = Sums::default();
        [u64::MAX, u64::MAX - 1, u64::MAX - 5].into_iter().for_each(|value| sums.add(value));
        assert_eq!(sums.estimate(3).sd, Some(7f64.sqrt()));
    }
}
