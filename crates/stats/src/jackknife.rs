//! An error bar for any statistic of the runs.
//!
//! The runs are cut into blocks, and the statistic is computed again without each block in turn.
//! The more those values scatter, the more the statistic depends on which runs were drawn. A
//! statistic that moves in jumps, as a median does, hides its scatter from so small a change. Its
//! error comes from random halves of the runs instead.

use soupstat_message::{Error, Result, counted, refuse};

use crate::estimate::Estimate;
use crate::interval::{Confidence, Interval};
use crate::splitmix::mix;

/// More blocks would cost more calls of the statistic, and narrow the interval by about 1%.
const MOST_BLOCKS: usize = 100;
/// Fewer blocks give too few values to tell whether a statistic moves in jumps.
const FEWEST_BLOCKS_FOR_JUMPS: usize = 8;
/// So many halves give a standard error to within about 5%.
const HALVES: u64 = 200;
/// The seed of the halves. A change to it changes users' intervals.
const SEED: u64 = 3;

/// A statistic of some runs, with the error that [`jackknife`] finds for it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Jackknife {
    /// The statistic of all runs.
    pub value: f64,
    /// Its standard error, which is NaN if some half of the runs gave no finite value.
    pub se: f64,
    /// The low and the high end of its confidence interval. Both are NaN if the runs cannot bound
    /// the statistic: if it does not scatter at all, or if it is an extreme, such as a maximum.
    pub interval: (f64, f64),
}

/// Which runs a statistic is asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subset {
    All,
    WithoutBlock,
    /// A random half. The statistic need not be finite there.
    Half,
}

/// How some runs are cut into blocks and halves.
#[derive(Clone, Debug)]
pub struct Blocks {
    /// The kind of each run. Every block and every half gets its share of each kind.
    kinds: Vec<usize>,
    /// The block of each run.
    blocks: Vec<usize>,
    count: usize,
    /// Student's quantile, with one degree of freedom fewer than there are blocks.
    quantile: f64,
}

impl Blocks {
    /// `kinds` has a number for each run, which is the same for runs that occur in the same
    /// conditions. `fewest` is the number of runs of the smallest condition.
    ///
    /// Of n runs of one kind in B blocks, the run of rank r is in block ⌊rB/n⌋. Runs of several
    /// kinds are dealt into the blocks in turn, kind after kind. Fails for fewer than two runs, or
    /// a `level` of confidence that is out of range.
    pub fn new(kinds: Vec<usize>, fewest: usize, level: f64) -> Result<Self> {
        if !Confidence::LEVELS.contains(&level) {
            let (low, high) = Confidence::LEVELS.into_inner();
            refuse!("the confidence {level} is out of range; give a number from {low} to {high}");
        }
        let (runs, count) = (kinds.len(), fewest.min(MOST_BLOCKS));
        let confidence = Confidence { level, interval: Interval::Student };
        let Some(quantile) = confidence.quantile(count as u64) else {
            refuse!(
                "a jackknife leaves runs out in turn, so it cannot work on {}; give at least 2, and better 20",
                counted(fewest as u64, "run")
            );
        };
        let blocks = if kinds.iter().all(|&kind| kind == kinds[0]) {
            (0..runs as u64).map(|rank| (rank * count as u64 / runs as u64) as usize).collect()
        } else {
            dealt(&kinds, |run| run as u64, count)
        };
        Ok(Self { kinds, blocks, count, quantile })
    }

    /// Gives an error to each of the numbers that `statistic` returns. It is told which runs to
    /// keep, and must return as many numbers each time.
    pub fn estimates<E>(
        &self,
        mut statistic: impl FnMut(Subset, &[bool]) -> std::result::Result<Vec<f64>, E>,
    ) -> std::result::Result<Vec<Jackknife>, E> {
        let values = statistic(Subset::All, &vec![true; self.kinds.len()])?;
        let mut without = Vec::new();
        for block in 0..self.count {
            let kept: Vec<_> = self.blocks.iter().map(|&own| own != block).collect();
            without.push(statistic(Subset::WithoutBlock, &kept)?);
        }
        let column =
            |rows: &[Vec<f64>], place| rows.iter().map(|row| row[place]).collect::<Vec<_>>();
        let (mut estimates, mut halves) = (Vec::new(), Vec::new());
        for (place, value) in values.into_iter().enumerate() {
            let without = column(&without, place);
            if is_smooth(&without) {
                estimates.push(self.of_blocks(value, &without));
                continue;
            }
            for number in halves.len() as u64..HALVES {
                halves.push(statistic(Subset::Half, &self.half(number))?);
            }
            estimates.push(self.of_halves(value, &column(&halves, place)));
        }
        Ok(estimates)
    }

    fn half(&self, number: u64) -> Vec<bool> {
        let seed = mix(SEED, number);
        let sides = dealt(&self.kinds, |run| mix(seed, run as u64), 2);
        sides.into_iter().map(|side| side as u64 == number % 2).collect()
    }

    fn of_blocks(&self, value: f64, without: &[f64]) -> Jackknife {
        let se = Estimate::of(without).se.unwrap_or(f64::NAN) * (self.count - 1) as f64;
        self.with_error(value, se, se > 0.0)
    }

    /// Half of the runs scatter around all of them as much as those do around the truth.
    fn of_halves(&self, value: f64, halves: &[f64]) -> Jackknife {
        let se = Estimate::of(halves).sd.unwrap_or(f64::NAN);
        let is_inside =
            halves.iter().any(|&half| half < value) && halves.iter().any(|&half| half > value);
        self.with_error(value, se, is_inside)
    }

    fn with_error(&self, value: f64, se: f64, is_bounded: bool) -> Jackknife {
        let reach = if is_bounded { self.quantile * se } else { f64::NAN };
        Jackknife { value, se, interval: (value - reach, value + reach) }
    }
}

/// Deals the runs into `hands` in turn: kind after kind, and within a kind in the order of `key`.
/// Returns the hand of each run.
fn dealt(kinds: &[usize], key: impl Fn(usize) -> u64, hands: usize) -> Vec<usize> {
    let mut order: Vec<_> = (0..kinds.len()).map(|run| (kinds[run], key(run), run)).collect();
    order.sort_unstable();
    let mut hand_of_run = vec![0; kinds.len()];
    for (place, (_, _, run)) in order.into_iter().enumerate() {
        hand_of_run[run] = place % hands;
    }
    hand_of_run
}

/// Whether a statistic's values without each block are varied enough to show its scatter.
fn is_smooth(without: &[f64]) -> bool {
    let mut distinct = without.to_vec();
    distinct.sort_by(f64::total_cmp);
    distinct.dedup();
    without.len() < FEWEST_BLOCKS_FOR_JUMPS || distinct.len() > (without.len() / 4).max(2)
}

/// Gives an error bar to any statistic of independent runs, such as a fitted exponent, a ratio of
/// moments or a median.
///
/// `runs` has one item for each run, and `confidence` is a level such as 0.95. The runs fall in
/// order into B blocks: one for each run, but at most 100. `statistic` is called with all runs, and
/// then without each block. The squared standard error is (B − 1) / B times the squared deviations
/// of those B values from their mean, and the interval is Student's with B − 1 degrees of freedom.
///
/// If those values take only a few distinct values, as a median's do, `statistic` is also called
/// with 200 random halves of the runs. The standard error is then its standard deviation over them.
///
/// # Errors
///
/// Fails for fewer than two runs, for a confidence that is not between 0 and 1, and if `statistic`
/// returns NaN or an infinity for all runs or without a block.
pub fn jackknife<T>(
    runs: &[T],
    confidence: f64,
    mut statistic: impl FnMut(&[&T]) -> f64,
) -> Result<Jackknife> {
    let blocks = Blocks::new(vec![0; runs.len()], runs.len(), confidence)?;
    let estimates = blocks.estimates::<Error>(|subset, is_kept| {
        let kept: Vec<_> = runs.iter().zip(is_kept).filter_map(|(run, is_kept)| is_kept.then_some(run)).collect();
        let value = statistic(&kept);
        if !value.is_finite() && subset != Subset::Half {
            refuse!(
                "the statistic is {value} for {} of the {}; it must be a finite number, also when some runs are left out",
                kept.len(),
                counted(runs.len() as u64, "run")
            );
        }
        Ok(vec![value])
    })?;
    Ok(estimates[0])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mean(values: &[&f64]) -> f64 {
        values.iter().copied().sum::<f64>() / values.len() as f64
    }

    fn median(values: &[&f64]) -> f64 {
        let mut sorted: Vec<_> = values.iter().map(|&&value| value).collect();
        sorted.sort_by(f64::total_cmp);
        sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
    }

    fn uniform(seed: u64, runs: u64) -> Vec<f64> {
        (0..runs).map(|run| mix(seed, run) as f64 / u64::MAX as f64).collect()
    }

    #[test]
    fn each_rank_is_in_the_block_of_the_definition() {
        for runs in [2, 3, 99, 100, 101, 150, 199, 200, 1234] {
            let blocks = Blocks::new(vec![0; runs], runs, 0.95).unwrap().blocks;
            assert!(blocks.into_iter().eq((0..runs).map(|rank| rank * runs.min(100) / runs)));
        }
    }

    #[test]
    fn every_block_and_every_half_has_its_share_of_a_small_condition() {
        // Every tenth run is also in a second condition.
        let kinds: Vec<_> = (0..200).map(|run| usize::from(run % 10 > 0)).collect();
        let blocks = Blocks::new(kinds, 20, 0.95).unwrap();
        assert!(blocks.blocks.iter().step_by(10).copied().eq(0..20));
        for half in (0..20).map(|number| blocks.half(number)) {
            let kept = |step| half.iter().step_by(step).filter(|&&is_kept| is_kept).count();
            assert_eq!((kept(1), kept(10)), (100, 10));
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
    }

    #[test]
    fn a_medians_interval_holds_about_as_often_as_it_says() {
        let holds = |&seed: &u64| {
            let (low, high) = jackknife(&uniform(seed, 40), 0.95, median).unwrap().interval;
            low < 0.5 && 0.5 < high
        };
        // Blocks alone hold about three times in four.
        let held = (0..400).filter(holds).count();
        assert!((352..=396).contains(&held), "{held} of 400");
    }

    #[test]
    fn a_constant_and_an_extreme_get_no_interval() {
        for runs in [5, 70] {
            let constant = jackknife(&vec![0.0; runs], 0.95, |_| 0.1).unwrap();
            assert!(constant.se == 0.0 && constant.interval.0.is_nan());
        }
        let most = |values: &[&f64]| values.iter().fold(0.0, |most, value| value.max(most));
        let extreme = jackknife(&uniform(1, 70), 0.95, most).unwrap();
        assert!(extreme.se > 0.0 && extreme.interval.0.is_nan() && extreme.interval.1.is_nan());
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
