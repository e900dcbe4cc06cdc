//! Intervals from the studentised bootstrap: one for each point, or a band that holds at all.

use std::sync::{Mutex, PoisonError};

use soupstat_message::{Result, Stop};

use crate::progress::Progress;
use crate::resample::{RESAMPLES, Sample, visit_deviations};

/// How many standard errors an interval reaches below and above its mean. An open end is infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reach {
    pub below: f64,
    pub above: f64,
}

impl Reach {
    pub const OPEN: Self = Self::even(f64::INFINITY);

    /// The same reach to both sides.
    pub const fn even(reach: f64) -> Self {
        Self { below: reach, above: reach }
    }
}

/// The rank from the outside, counted from 1, of the deviation that cuts off this share of the
/// resamples. It is 0 if there are too few resamples for so small a share.
pub fn tail_rank(share: f64) -> usize {
    // A level such as 0.9 is not exact in binary, and must not lose a rank by that.
    (share * (RESAMPLES + 1) as f64 + 1e-6) as usize
}

/// The equal-tailed interval of each point's mean, or with `minus` of the difference between two
/// independent means. An end is open if too many resamples have no spread. Both are open where all
/// runs agree, or if the level is too high for [`tail_rank`].
pub fn equal_tails(
    sample: Sample,
    minus: Option<Sample>,
    level: f64,
    stop: &dyn Stop,
    progress: Progress,
) -> Result<Vec<Reach>> {
    let rank = tail_rank((1.0 - level) / 2.0);
    let reaches = Mutex::new(vec![Reach::OPEN; sample.points()]);
    if rank > 0 {
        visit_deviations(sample, minus, stop, progress, |point, deviations| {
            // Resamples that overshoot show how far the truth may lie below the mean.
            let below = ranked(deviations, RESAMPLES - rank);
            let above = -ranked(deviations, rank - 1);
            reaches.lock().unwrap_or_else(PoisonError::into_inner)[point] = Reach { below, above };
        })?;
    }
    Ok(reaches.into_inner().unwrap_or_else(PoisonError::into_inner))
}

/// Intervals that hold at all points together. Their common reach is the one within which `level`
/// of the resamples keep their largest deviation. A point at which some resample has no spread
/// would make that deviation infinite, so it stays out and is open.
pub fn band(
    sample: Sample,
    minus: Option<Sample>,
    level: f64,
    stop: &dyn Stop,
    progress: Progress,
) -> Result<Vec<Reach>> {
    let rank = tail_rank(1.0 - level);
    if rank == 0 {
        return Ok(vec![Reach::OPEN; sample.points()]);
    }
    let found = Mutex::new(([0.0_f64; RESAMPLES], vec![false; sample.points()]));
    visit_deviations(sample, minus, stop, progress, |point, deviations| {
        if deviations.iter().all(|deviation| deviation.is_finite()) {
            let (largest, is_bounded) = &mut *found.lock().unwrap_or_else(PoisonError::into_inner);
            is_bounded[point] = true;
            for (largest, deviation) in largest.iter_mut().zip(deviations) {
                *largest = largest.max(deviation.abs());
            }
        }
    })?;
    let (mut largest, is_bounded) = found.into_inner().unwrap_or_else(PoisonError::into_inner);
    let reach = Reach::even(ranked(&mut largest, RESAMPLES.saturating_sub(rank)));
    Ok(is_bounded.iter().map(|&is_bounded| if is_bounded { reach } else { Reach::OPEN }).collect())
}

/// The value that would have this index if the values were sorted.
fn ranked(values: &mut [f64], index: usize) -> f64 {
    *values.select_nth_unstable_by(index, f64::total_cmp).1
}

#[cfg(test)]
mod tests {
    use soupstat_message::Never;

    use super::*;
    use crate::splitmix::mix;

    fn tails(values: &[f64]) -> Reach {
        equal_tails(Sample::run_by_run(values, 1), None, 0.95, &Never, Progress::hidden()).unwrap()
            [0]
    }

    fn normal(seed: u64, count: u64) -> Vec<f64> {
        let share = |i| ((mix(seed, i) >> 11) as f64 + 0.5) / (1u64 << 53) as f64;
        (0..count).map(|i| distrs::Normal::ppf(share(i), 0.0, 1.0)).collect()
    }

    #[test]
    fn usual_levels_fall_on_whole_ranks() {
        let ranks =
            [0.8, 0.9, 0.95, 0.99, 0.998, 0.999].map(|level| tail_rank((1.0 - level) / 2.0));
        assert_eq!(ranks, [100, 50, 25, 5, 1, 0]);
    }

    #[test]
    fn an_interval_reaches_further_towards_the_long_tail() {
        // With 999 resamples, a 97.5% point has a standard error of 0.085.
        let even = tails(&normal(1, 400));
        assert!((even.below - 1.96).abs() < 0.3 && (even.above - 1.96).abs() < 0.3, "{even:?}");
        let skewed = tails(&(0..20).map(|i| 1.5f64.powi(i)).collect::<Vec<_>>());
        assert!(skewed.above > 3.0 && skewed.below < 2.0, "{skewed:?}");
    }

    #[test]
    fn groups_of_very_many_runs_keep_the_spread_and_the_skew() {
        let even = tails(&normal(4, 100_003));
        assert!((even.below - 1.96).abs() < 0.3 && (even.above - 1.96).abs() < 0.3, "{even:?}");
        // A resample holds k of five rare events with Poisson's chances, and deviates by (k − 5)/√k.
        // The low 2.5% point is k = 1. The high one is k = 10, or by chance a neighbour of it.
        for runs in [10_000, 100_000] {
            let rare: Vec<_> = (0..runs).map(|run| f64::from(run % (runs / 5) == 7)).collect();
            let reach = tails(&rare);
            // Groups have 24 or 25 runs, so their events differ in weight by a 24th.
            assert!((reach.above - 4.0).abs() < 4.0 / 24.0, "{reach:?}");
            assert!((1.3..1.85).contains(&reach.below), "{reach:?}");
        }

        let mut values = vec![0.1; 100_003];
        assert_eq!(tails(&values), Reach::OPEN);
        values[50_000] = 0.7;
        assert_eq!(tails(&values).above, f64::INFINITY);
    }

    #[test]
    fn values_that_are_too_alike_leave_an_end_open() {
        let mut values = [0.1; 20];
        assert_eq!(tails(&values), Reach::OPEN);
        // Of all resamples, 0.9²⁰ = 12% miss two given runs, and 0.7²⁰ = 0.08% miss six.
        values[..2].copy_from_slice(&[0.7, 0.3]);
        assert!(tails(&values).above == f64::INFINITY && tails(&values).below.is_finite());
        assert_eq!(tails(&values.map(|value| -value)).below, f64::INFINITY);
        values[2..6].fill(0.2);
        assert!(tails(&values).above.is_finite());
    }

    #[test]
    fn a_band_widens_for_independent_points_and_not_for_copies() {
        let reaches = |values: &[f64]| {
            band(Sample::point_by_point(values, 400), None, 0.95, &Never, Progress::hidden())
                .unwrap()
        };
        let one = normal(2, 400);
        assert_eq!(reaches(&one.repeat(10)), reaches(&one).repeat(10));
        // Šidák's value for ten independent normal means is 2.80.
        let mut values = normal(3, 4000);
        let ten = reaches(&values);
        assert!((ten[0].above - 2.80).abs() < 0.15, "{:?}", ten[0]);

        values.extend((0..400).map(|run| f64::from(run == 7)).chain([5.0; 400]));
        assert_eq!(reaches(&values), [ten, vec![Reach::OPEN; 2]].concat());
    }
}
