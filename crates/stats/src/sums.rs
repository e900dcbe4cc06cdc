//! The sum and the sum of squares of whole numbers, and the estimate that they give.

use serde::{Deserialize, Serialize};

use crate::estimate::Estimate;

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
