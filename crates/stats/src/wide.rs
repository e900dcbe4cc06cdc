//! Exact sums of values of up to 128 bits, whose squares need more bits than Rust's integers have.

use serde::{Deserialize, Serialize};

use crate::estimate::Estimate;

const WORDS: usize = 5;

/// A whole number of 320 bits, with its lowest word first. Its arithmetic wraps around.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Wide([u64; WORDS]);

impl Wide {
    fn new(value: u128) -> Self {
        Self([value as u64, (value >> 64) as u64, 0, 0, 0])
    }

    fn plus(mut self, other: Self) -> Self {
        let mut carry = 0;
        for (word, other) in self.0.iter_mut().zip(other.0) {
            let sum = u128::from(*word) + u128::from(other) + carry;
            (*word, carry) = (sum as u64, sum >> 64);
        }
        self
    }

    /// Subtracts by adding the two's complement.
    fn minus(self, other: Self) -> Self {
        self.plus(Self(other.0.map(|word| !word))).plus(Self::new(1))
    }

    /// Multiplies as on paper, with words for digits.
    fn times(self, other: Self) -> Self {
        let mut product = Self::default();
        for (place, digit) in self.0.into_iter().enumerate() {
            let mut carry = 0;
            for (word, other) in product.0[place..].iter_mut().zip(other.0) {
                let sum = u128::from(*word) + u128::from(digit) * u128::from(other) + carry;
                (*word, carry) = (sum as u64, sum >> 64);
            }
        }
        product
    }

    fn to_f64(self) -> f64 {
        const BASE: f64 = (1u128 << 64) as f64;
        self.0.iter().rev().fold(0.0, |higher, &word| higher * BASE + word as f64)
    }
}

/// Like [`Sums`](crate::Sums), for up to 2³² values of 128 bits. The caller counts the values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct WideSums {
    values: Wide,
    squares: Wide,
}

impl WideSums {
    pub fn add(&mut self, value: u128) {
        let value = Wide::new(value);
        self.merge(Self { values: value, squares: value.times(value) });
    }

    pub fn merge(&mut self, other: Self) {
        self.values = self.values.plus(other.values);
        self.squares = self.squares.plus(other.squares);
    }

    pub fn estimate(self, runs: u64) -> Estimate {
        // The squared deviations times the runs are an exact integer, so no digits are lost to
        // cancellation.
        let Self { values, squares } = self;
        let scaled = squares.times(Wide::new(runs.into())).minus(values.times(values));
        let n = runs as f64;
        Estimate::new(values.to_f64() / n, scaled.to_f64() / n, runs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sums_of(values: &[u128]) -> WideSums {
        let mut sums = WideSums::default();
        values.iter().for_each(|&value| sums.add(value));
        sums
    }

    #[test]
    fn huge_values_keep_a_small_spread() {
        for top in [5, 1 << 64, (1 << 111) + 2, u128::MAX] {
            let estimate = sums_of(&[top, top - 1, top - 5]).estimate(3);
            assert_eq!(estimate.sd, Some(7f64.sqrt()), "{top}");
            assert!((estimate.mean / (top - 2) as f64 - 1.0).abs() < 1e-15, "{top}");
        }
    }

    #[test]
    fn the_most_runs_of_the_widest_spread_do_not_overflow() {
        let mut sums = sums_of(&[0, u128::MAX]);
        (1..32).for_each(|_| sums.merge(sums));
        let estimate = sums.estimate(1 << 32);
        let (half, n) = (2f64.powi(127), 2f64.powi(32));
        assert_eq!(estimate.mean, half);
        assert!((estimate.sd.unwrap() / (half * (n / (n - 1.0)).sqrt()) - 1.0).abs() < 1e-15);
    }
}
