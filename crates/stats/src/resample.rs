//! Resamples whole runs, and gives the studentised deviation of each resample.
//!
//! A resample draws as many runs as there are, with replacement. Its deviation at a point is its
//! mean minus that of the runs, divided by its own standard error. The draws depend only on the
//! number of runs, so all points see the same resamples, and a point gets the same deviations
//! whichever others are there.
//!
//! Very many runs are first cut into groups of consecutive runs, and the groups' means are drawn in
//! their place. A studentised deviation of those has the same spread and the same skew, and its cost
//! no longer grows with the runs.
//!
//! Eight points are copied side by side into a block that fits the cache, and one draw then serves
//! all eight. The threads of the current rayon pool take whole blocks. Each point's sums are added
//! in the order of the draws, so neither the threads nor the vector instructions change a bit.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use soupstat_message::{Result, Stop};

use crate::estimate::Estimate;
use crate::progress::Progress;
use crate::splitmix::mix;

/// With 999 resamples, the usual levels fall on whole ranks.
pub const RESAMPLES: usize = 999;
/// The seeds of the first and the second sample. A change to them changes users' intervals.
const SEEDS: [u64; 2] = [1, 2];
/// More runs than this are cut into groups.
const MOST_RUNS_DRAWN: usize = 1 << 15;
/// The number of those groups. Each has at least eight runs, so their sizes hardly differ.
const GROUPS: usize = 1 << 12;
const POINTS_IN_BLOCK: usize = 8;
/// About how many runs are drawn between two reports of progress, which also look for a stop.
const DRAWS_BETWEEN_REPORTS: usize = 1 << 20;

/// The values of some runs at some points, such as generations.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    values: &'a [f64],
    runs: usize,
    points: usize,
    /// How far apart in `values` two consecutive runs are, and two consecutive points.
    strides: (usize, usize),
}

impl<'a> Sample<'a> {
    /// `values` holds all points of one run, and then those of the next.
    pub fn run_by_run(values: &'a [f64], points: usize) -> Self {
        let runs = values.len().checked_div(points).unwrap_or(0);
        Self { values, runs, points, strides: (points, 1) }
    }

    /// `values` holds all runs at one point, and then those at the next.
    pub fn point_by_point(values: &'a [f64], runs: usize) -> Self {
        let points = values.len().checked_div(runs).unwrap_or(0);
        Self { values, runs, points, strides: (1, runs) }
    }

    pub fn runs(self) -> usize {
        self.runs
    }

    pub fn points(self) -> usize {
        self.points
    }

    /// The mean over the runs at a point, without an interval.
    pub fn estimate(self, point: usize) -> Estimate {
        Estimate::of(&self.at(point).collect::<Vec<_>>())
    }

    fn at(self, point: usize) -> impl Iterator<Item = f64> {
        (0..self.runs).map(move |run| self.value(run, point))
    }

    fn value(self, run: usize, point: usize) -> f64 {
        self.values[run * self.strides.0 + point * self.strides.1]
    }

    /// The means of the groups, group by group, if the runs are too many to be drawn one by one.
    fn group_means(self) -> Option<Vec<f64>> {
        let start = |group: usize| (group as u64 * self.runs as u64 / GROUPS as u64) as usize;
        let mean = |group: usize, point: usize| {
            // Differences from one run are exact where the runs agree, so those get no spread.
            let (runs, first) = (start(group)..start(group + 1), self.value(start(group), point));
            let sum: f64 = runs.clone().map(|run| self.value(run, point) - first).sum();
            first + sum / runs.len() as f64
        };
        let all = (0..GROUPS).flat_map(|group| (0..self.points).map(move |point| (group, point)));
        (self.runs > MOST_RUNS_DRAWN)
            .then(|| all.map(|(group, point)| mean(group, point)).collect())
    }

    /// This sample, or that of its [`group_means`](Self::group_means).
    fn or_groups(self, means: &'a Option<Vec<f64>>) -> Self {
        means.as_ref().map_or(self, |means| Self::run_by_run(means, self.points))
    }
}

/// `N` neighbouring points of a sample, each less its mean. Points past the last are zero.
struct Block<const N: usize> {
    rows: Vec<[f64; N]>,
    /// The square of the standard error of each point's mean.
    variances: [f64; N],
    seed: u64,
}

impl<const N: usize> Block<N> {
    fn new(sample: Sample, first_point: usize, seed: u64) -> Self {
        let mut block = Self { rows: vec![[0.0; N]; sample.runs], variances: [0.0; N], seed };
        for (place, point) in (first_point..sample.points).take(N).enumerate() {
            let Estimate { mean, se, .. } = sample.estimate(point);
            block.variances[place] = se.map_or(0.0, |se| se * se);
            for (row, value) in block.rows.iter_mut().zip(sample.at(point)) {
                row[place] = value - mean;
            }
        }
        block
    }

    /// For each point, a resample's mean and the square of its standard error.
    fn resample(&self, number: usize) -> [(f64, f64); N] {
        let (sums, squares) = self.sums(mix(self.seed, number as u64));
        let runs = self.rows.len() as f64;
        std::array::from_fn(|place| {
            let mean = sums[place] / runs;
            let deviations = squares[place] - mean * sums[place];
            // Rounding leaves this much of a spread that is really zero.
            let is_flat = deviations <= 4.0 * runs * f64::EPSILON * squares[place];
            (mean, if is_flat { 0.0 } else { deviations / (runs - 1.0) / runs })
        })
    }

    /// Draws a resample, and adds up its values and their squares. This loop takes nearly all the
    /// time, and keeps its sums in vector registers only if it is not inlined.
    #[inline(never)]
    fn sums(&self, seed: u64) -> ([f64; N], [f64; N]) {
        let (mut sums, mut squares) = ([0.0; N], [0.0; N]);
        let runs = self.rows.len() as u64;
        for draw in 0..runs {
            let run = (u128::from(mix(seed, draw)) * u128::from(runs)) >> 64;
            let row = &self.rows[run as usize];
            for place in 0..N {
                sums[place] += row[place];
                squares[place] += row[place] * row[place];
            }
        }
        (sums, squares)
    }
}

/// Calls `visit` with each point and its [`RESAMPLES`] deviations, which it may reorder. The points
/// come in no fixed order, and those at which all runs agree are left out.
///
/// A resample whose runs all agree deviates infinitely, unless they agree on the mean itself.
///
/// With `minus`, the deviations are those of the difference between two means, and the two samples
/// are resampled independently. Both must have the same points.
pub(crate) fn visit_deviations(
    sample: Sample,
    minus: Option<Sample>,
    stop: &dyn Stop,
    progress: Progress,
    visit: impl Fn(usize, &mut [f64]) + Sync,
) -> Result<()> {
    let groups = (sample.group_means(), minus.and_then(Sample::group_means));
    let (sample, minus) =
        (sample.or_groups(&groups.0), minus.map(|minus| minus.or_groups(&groups.1)));
    let draws = sample.runs + minus.map_or(0, Sample::runs);
    let blocks = sample.points.div_ceil(POINTS_IN_BLOCK);
    // Each block reports after every `step` resamples.
    let step = DRAWS_BETWEEN_REPORTS.div_ceil(draws.max(1)).min(RESAMPLES);
    let resamples_done = AtomicUsize::new(0);
    let after_resample = |number: usize| {
        if !(number + 1).is_multiple_of(step) {
            return Ok(());
        }
        let done = resamples_done.fetch_add(step, Relaxed) + step;
        progress.report(done as f64 / blocks as f64 / RESAMPLES as f64);
        stop.check()
    };
    let of_block = |block: usize| {
        let first = block * POINTS_IN_BLOCK;
        match sample.points - first {
            1 => visit_block::<1>(sample, minus, first, after_resample, &visit),
            _ => visit_block::<POINTS_IN_BLOCK>(sample, minus, first, after_resample, &visit),
        }
    };
    (0..blocks).into_par_iter().try_for_each(of_block)?;
    progress.report(1.0);
    stop.check()
}

fn visit_block<const N: usize>(
    sample: Sample,
    minus: Option<Sample>,
    first_point: usize,
    after_resample: impl Fn(usize) -> Result<()>,
    visit: impl Fn(usize, &mut [f64]),
) -> Result<()> {
    let block = Block::<N>::new(sample, first_point, SEEDS[0]);
    let other = minus.map(|minus| Block::<N>::new(minus, first_point, SEEDS[1]));
    let whole_variance = |place: usize| {
        block.variances[place] + other.as_ref().map_or(0.0, |other| other.variances[place])
    };
    let mut deviations = vec![[0.0; RESAMPLES]; N];
    for number in 0..RESAMPLES {
        let first = block.resample(number);
        let second = other.as_ref().map_or([(0.0, 0.0); N], |other| other.resample(number));
        for (place, deviations) in deviations.iter_mut().enumerate() {
            let shift = first[place].0 - second[place].0;
            let variance = first[place].1 + second[place].1;
            // A shift that is only rounding must not become infinite where there is no spread.
            let is_shifted = shift * shift > 1e-20 * whole_variance(place);
            deviations[number] = if is_shifted { shift / variance.sqrt() } else { 0.0 };
        }
        after_resample(number)?;
    }
    for (place, deviations) in deviations.iter_mut().enumerate() {
        if whole_variance(place) > 0.0 {
            visit(first_point + place, deviations);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use soupstat_message::Never;

    use super::*;

    fn deviations(sample: Sample, minus: Option<Sample>, threads: usize) -> Vec<Vec<f64>> {
        let all = Mutex::new(vec![Vec::new(); sample.points]);
        let keep = |point: usize, found: &mut [f64]| all.lock().unwrap()[point] = found.to_vec();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| visit_deviations(sample, minus, &Never, Progress::hidden(), keep)).unwrap();
        all.into_inner().unwrap()
    }

    fn skewed(seed: u64, count: u64) -> Vec<f64> {
        (0..count).map(|i| 1e6 + ((mix(seed, i) % 1000) as f64).powi(3) / 1e6).collect()
    }

    #[test]
    fn deviations_are_those_of_plainly_drawn_resamples() {
        let (first, second) = (skewed(1, 23), skewed(2, 9));
        let shift_and_se = |values: &[f64], seed: u64, number: usize| {
            let runs = values.len() as u64;
            let run =
                |draw| (u128::from(mix(mix(seed, number as u64), draw)) * u128::from(runs)) >> 64;
            let drawn: Vec<_> = (0..runs).map(|draw| values[run(draw) as usize]).collect();
            let drawn = Estimate::of(&drawn);
            (drawn.mean - Estimate::of(values).mean, drawn.se.unwrap())
        };
        let [one, other] = [&first, &second].map(|values| Sample::run_by_run(values, 1));
        let (single, difference) = (deviations(one, None, 1), deviations(one, Some(other), 1));
        for number in 0..RESAMPLES {
            let (a, b) = (shift_and_se(&first, 1, number), shift_and_se(&second, 2, number));
            assert!((single[0][number] - a.0 / a.1).abs() < 1e-8);
            assert!((difference[0][number] - (a.0 - b.0) / a.1.hypot(b.1)).abs() < 1e-8);
        }
    }

    #[test]
    fn neither_threads_nor_layout_nor_other_points_change_a_bit() {
        let (runs, points) = (800, 17);
        let values = skewed(3, (runs * points) as u64);
        let sample = Sample::run_by_run(&values, points);
        let expected = deviations(sample, None, 1);
        let turned: Vec<_> = (0..points).flat_map(|point| sample.at(point)).collect();
        assert!(deviations(Sample::point_by_point(&turned, runs), None, 3) == expected);
        let alone = Sample::point_by_point(&turned[5 * runs..6 * runs], runs);
        assert!(deviations(alone, None, 1)[0] == expected[5]);
    }

    #[test]
    fn the_work_reports_its_progress_and_stops() {
        let values = skewed(4, 3000);
        let (shares, sample) = (Mutex::new(Vec::new()), Sample::run_by_run(&values, 1));
        let report = |share| shares.lock().unwrap().push(share);
        visit_deviations(sample, None, &Never, Progress::new(&report), |_, _| ()).unwrap();
        let shares = shares.into_inner().unwrap();
        assert!(shares.is_sorted() && shares[0] < 0.5 && shares.last() == Some(&1.0));

        let stopped = visit_deviations(sample, None, &|| true, Progress::hidden(), |_, _| {
            panic!("it went on")
        });
        assert!(stopped.unwrap_err().is_stop());
    }
}
