//! The ratio of two totals over the runs, with an interval that takes each run as one independent
//! sample.

use serde::{Deserialize, Serialize};

use crate::estimate::Estimate;
use crate::interval::Confidence;
use crate::of_means::Intervals;
use crate::sums::Sums;

/// Sums for a mean to which each run gives several values, such as the durations of its avalanches.
/// A run adds the total of its values, and their count.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct RatioSums {
    runs: u64,
    totals: Sums,
    counts: Sums,
    /// The sum of each run's total times its count, modulo 2¹²⁸ like the squares.
    products: u128,
}

impl RatioSums {
    pub fn add(&mut self, total: u64, count: u64) {
        debug_assert!(count > 0);
        self.runs += 1;
        self.totals.add(total);
        self.counts.add(count);
        self.products = self.products.wrapping_add(u128::from(total) * u128::from(count));
    }

    pub fn merge(&mut self, other: Self) {
        self.runs += other.runs;
        self.totals.merge(other.totals);
        self.counts.merge(other.counts);
        self.products = self.products.wrapping_add(other.products);
    }

    /// The mean of all values, or None if there are none. A run's deviation from that mean is
    /// (total − mean × count) / the mean count, so with equal counts this is the usual estimate
    /// from the runs' own means.
    pub fn estimate(self, confidence: Confidence) -> Option<Estimate> {
        let Self { runs, totals, counts, products } = self;
        // The mean's whole part is subtracted in integers, so that the floats lose little to
        // cancellation.
        let whole = totals.values.checked_div(counts.values)?;
        let fraction = (totals.values % counts.values) as f64 / counts.values as f64;
        let rest_by_count = products.wrapping_sub(whole.wrapping_mul(counts.squares));
        let rest_squared =
            totals.squares.wrapping_sub(whole.wrapping_mul(products.wrapping_add(rest_by_count)));
        let deviations = rest_squared as f64
            - fraction * (2.0 * (rest_by_count as i128) as f64 - fraction * counts.squares as f64);
        let mean_count = counts.values as f64 / runs as f64;
        let ratio = Estimate::new(
            totals.values as f64 / counts.values as f64,
            deviations.max(0.0) / (mean_count * mean_count),
            runs,
        );
        Some(Intervals::new(confidence, runs).around_ratio(ratio))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Interval;

    fn estimate(runs: &[(u64, u64)]) -> Option<Estimate> {
        let mut sums = RatioSums::default();
        runs.iter().for_each(|&(total, count)| sums.add(total, count));
        sums.estimate(Confidence { level: 0.95, interval: Interval::Auto })
    }

    #[test]
    fn runs_weigh_by_their_counts() {
        assert_eq!(estimate(&[]), None);
        assert_eq!(estimate(&[(7, 2)]).map(|only| (only.mean, only.se)), Some((3.5, None)));
        // The runs' means are 1, 2 and 6.
        let equal = estimate(&[(10, 10), (20, 10), (60, 10)]).unwrap();
        assert_eq!((equal.mean, equal.sd), (3.0, Some(7f64.sqrt())));
        // 2 − 3.5 and 12 − 3 × 3.5, over a mean count of 2.
        let unequal = estimate(&[(2, 1), (12, 3)]).unwrap();
        assert_eq!((unequal.mean, unequal.sd), (3.5, Some(1.125f64.sqrt())));
    }

    #[test]
    fn the_interval_is_even_on_a_logarithmic_scale() {
        let (low, high) = estimate(&[(10, 10), (20, 10), (60, 10)]).unwrap().interval.unwrap();
        // The quantile is scipy's.
        let factor = (4.302652729749462 * (7f64 / 3.0).sqrt() / 3.0).exp();
        assert!((low - 3.0 / factor).abs() < 1e-10 && (high - 3.0 * factor).abs() < 1e-9);
        assert_eq!(estimate(&[(10, 5), (20, 10)]).unwrap().interval, None);
    }
}
