//! An error bar for any smooth statistic of the runs.
//!
//! The runs are cut into blocks, and the statistic is computed again without each block in turn.
//! The more those values scatter, the more the statistic depends on which runs were drawn.

use std::ops::Range;

use soupstat_base::error::{Result, refuse};
use soupstat_base::words::counted;

use crate::interval::{Confidence, Interval};

/// More blocks would cost more calls of the statistic, and narrow the interval by about 1%.
const MOST_BLOCKS: usize = 100;

/// A statistic of some runs, with the error that [`jackknife`] finds for it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Jackknife {
    /// The statistic of all runs.
    pub value: f64,
    /// Its standard error.
    pub se: f64,
    /// The low and the high end of its confidence interval.
    pub interval: (f64, f64),
}

/// How some runs are cut into blocks, and the interval that goes with so many blocks.
#[derive(Clone, Copy, Debug)]
pub struct Blocks {
    runs: usize,
    count: usize,
    /// Student's quantile, with one degree of freedom fewer than there are blocks.
    quantile: f64,
}

impl Blocks {
    /// Fails for fewer than two runs, or a `level` of confidence that is out of range.
    pub fn new(runs: usize, level: f64) -> Result<Self> {
        if !Confidence::LEVELS.contains(&level) {
            let (low, high) = Confidence::LEVELS.into_inner();
            refuse!("the confidence {level} is out of range; give a number from {low} to {high}");
        }
        let count = runs.min(MOST_BLOCKS);
        let confidence = Confidence { level, interval: Interval::Student };
        let Some(quantile) = confidence.quantile(count as u64) else {
            refuse!(
                "a jackknife leaves runs out in turn, so it cannot work on {}; give at least 2, and better 20",
                counted(runs as u64, "run")
            );
        };
        Ok(Self { runs, count, quantile })
    }

    /// The ranks of each block's runs. Of n runs in B blocks, rank r is in block ⌊rB/n⌋.
    pub fn ranks(self) -> impl Iterator<Item = Range<usize>> {
        let start = move |block| (block as u64 * self.runs as u64).div_ceil(self.count as u64);
        (0..self.count).map(move |block| start(block) as usize..start(block + 1) as usize)
    }

    /// Gives an error to `value`, the statistic of all runs, from its values without each block.
    pub fn estimate(self, value: f64, without: &[f64]) -> Jackknife {
        debug_assert_eq!(without.len(), self.count);
        // Taking differences from the first value gives equal values an error of exactly 0.
        let shifted = || without.iter().map(|one| one - without[0]);
        let blocks = self.count as f64;
        let mean = shifted().sum::<f64>() / blocks;
        let deviations: f64 = shifted().map(|one| (one - mean) * (one - mean)).sum();
        let se = ((blocks - 1.0) / blocks * deviations).sqrt();
        Jackknife { value, se, interval: (value - self.quantile * se, value + self.quantile * se) }
    }
}

/// Gives an error bar to any smooth statistic of independent runs, such as a fitted exponent or a
/// ratio of moments. It does not suit a median or an extreme.
///
/// `runs` has one item for each run, and `confidence` is a level such as 0.95. The runs fall in
/// order into B blocks: one for each run, but at most 100. `statistic` is called with all runs, and
/// then without each block. The squared standard error is (B − 1) / B times the squared deviations
/// of those B values from their mean, and the interval is Student's with B − 1 degrees of freedom.
///
/// # Errors
///
/// Fails for fewer than two runs, for a confidence that is not between 0 and 1, and if `statistic`
/// returns NaN or an infinity.
pub fn jackknife<T>(
    runs: &[T],
    confidence: f64,
    mut statistic: impl FnMut(&[&T]) -> f64,
) -> Result<Jackknife> {
    let blocks = Blocks::new(runs.len(), confidence)?;
    let mut without = |ranks: Range<usize>| {
        let kept = Vec::from_iter(runs[..ranks.start].iter().chain(&runs[ranks.end..]));
        let value = statistic(&kept);
        if !value.is_finite() {
            refuse!(
                "the statistic is {value} for {} of the {}; it must be a finite number, also when some runs are left out",
                kept.len(),
                counted(runs.len() as u64, "run")
            );
        }
        Ok(value)
    };
    let value = without(0..0)?;
    Ok(blocks.estimate(value, &blocks.ranks().map(without).collect::<Result<Vec<_>>>()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mean(values: &[&f64]) -> f64 {
        values.iter().copied().sum::<f64>() / values.len() as f64
    }

    #[test]
    fn each_rank_is_in_the_block_of_the_definition() {
        for runs in [2, 3, 99, 100, 101, 150, 199, 200, 1234] {
            let blocks = Blocks::new(runs, 0.95).unwrap().ranks().enumerate();
            let found = blocks.flat_map(|(block, ranks)| ranks.map(move |rank| (rank, block)));
            assert!(found.eq((0..runs).map(|rank| (rank, rank * runs.min(100) / runs))), "{runs}");
        }
    }

    #[test]
    fn a_mean_gets_its_usual_interval() {
        // These values have an sd of √7, and the quantile is scipy's.
        let Jackknife { value, se, interval } = jackknife(&[1.0, 2.0, 6.0], 0.95, mean).unwrap();
        assert_eq!(value, 3.0);
        assert!((se - (7f64 / 3.0).sqrt()).abs() < 1e-14);
        assert!((interval.1 - 3.0 - 4.302652729749462 * se).abs() < 1e-10);
        assert!((interval.0 + interval.1 - 6.0).abs() < 1e-14);
        assert_eq!(jackknife(&[0.0; 70], 0.95, |_| 0.1).unwrap().interval, (0.1, 0.1));
    }

    #[test]
    fn what_has_no_answer_is_refused() {
        let refusal = |runs: &[f64], confidence| {
            jackknife(runs, confidence, |runs| 1.0 / mean(runs)).unwrap_err().to_string()
        };
        assert!(refusal(&[], 0.95).contains("cannot work on 0 runs"));
        assert!(refusal(&[1.0], 0.95).contains("cannot work on 1 run;"));
        assert!(refusal(&[1.0, 2.0], 95.0).contains("out of range"));
        assert!(refusal(&[1.0, 2.0], f64::NAN).contains("out of range"));
        assert!(refusal(&[0.0, 0.0, 2.0], 0.95).contains("is inf for 2 of the 3 runs"));
    }
}
