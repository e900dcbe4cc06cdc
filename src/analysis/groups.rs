//! Means and intervals of the user's own values, which come in groups with one value for each run.

use std::collections::HashMap;

use soupstat_message::{Message, Result, Stop, flag, message, refuse};
use soupstat_stats::{Estimate, Intervals, Possible, Progress, Sample, estimate};

use super::method::{FEWEST_SERIES, Method, Resampled, note_on_open_ends};

/// Values in groups, such as the generations of several conditions.
pub(crate) struct Groups {
    /// The values of one group after another.
    pub(crate) values: Vec<f64>,
    pub(crate) possible: Possible,
    /// How many values each group has.
    pub(crate) sizes: Vec<usize>,
    /// For a simultaneous band, how many consecutive groups each curve has. The groups of a curve
    /// must have the same runs in the same order.
    pub(crate) curves: Vec<usize>,
}

impl Groups {
    /// Each group's estimate, and a note if an interval has an open end, or none can be given. An
    /// open end is infinite.
    pub(crate) fn estimates(
        &self,
        method: Method,
        stop: &dyn Stop,
        progress: Progress,
    ) -> Result<(Vec<Estimate>, Option<Message>)> {
        let (mut by_size, mut rest, mut estimates) = (HashMap::new(), &self.values[..], Vec::new());
        for &size in &self.sizes {
            let intervals = by_size
                .entry(size)
                .or_insert_with(|| Intervals::new(method.confidence, size as u64));
            let estimate = Estimate::of(rest.split_off(..size).unwrap_or_default());
            estimates.push(intervals.around(estimate, self.possible));
        }
        if !method.resamples() {
            let is_unbounded = method.is_auto() && self.possible == Possible::RarelyHuge;
            let why = "the mean has no interval, because it is ruled by rare, huge values, which few runs show; count the values instead";
            return Ok((estimates, is_unbounded.then(|| why.into())));
        }
        let means = self.resampled(&estimates, method, stop, progress)?;
        for (estimate, mean) in estimates.iter_mut().zip(&means) {
            estimate.interval = mean.interval;
        }
        Ok((estimates, note_on_open_ends(&means)))
    }

    fn resampled(
        &self,
        estimates: &[Estimate],
        method: Method,
        stop: &dyn Stop,
        progress: Progress,
    ) -> Result<Vec<Estimate>> {
        method.check_level()?;
        let mean = |(estimate, &size): (&Estimate, &usize)| {
            estimate::with_se(estimate.mean, estimate.se.unwrap_or(f64::NAN), size as u64)
        };
        let mut means: Vec<_> = estimates.iter().zip(&self.sizes).map(mean).collect();
        // Groups of one size have the same draws, so resampling them together only saves time.
        let batches = if method.is_simultaneous {
            self.curves.clone()
        } else {
            self.sizes.chunk_by(|one, other| one == other).map(<[_]>::len).collect()
        };
        let (mut group, mut start) = (0, 0);
        for count in batches.into_iter().filter(|&count| count > 0) {
            let runs = self.sizes[group];
            if method.is_simultaneous && runs < FEWEST_SERIES {
                refuse!(message!(
                    "{} needs at least {} runs in each condition, and one has {}; give more {}, and keep them with {}",
                    method.option(),
                    FEWEST_SERIES,
                    runs,
                    flag("runs"),
                    flag("series").set_to("all")
                ));
            }
            let end = start + count * runs;
            if runs > 1 {
                let sample = Sample::point_by_point(&self.values[start..end], runs);
                let share = |place: usize| place as f64 / self.values.len() as f64;
                let progress = progress.between(share(start), share(end));
                method.add_intervals(
                    &mut means[group..group + count],
                    self.possible,
                    Resampled::all_of(sample),
                    stop,
                    progress,
                )?;
            }
            (group, start) = (group + count, end);
        }
        Ok(means)
    }
}
