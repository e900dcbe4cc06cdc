//! The values of single runs, and their differences run by run.

use soupstat_message::{Message, Result, Stop, counted, grouped, message};
use soupstat_stats::{Estimate, Possible, Progress, Sample};

use super::method::{Method, Resampled, means_of};

/// The values of some runs of one condition at some points: generations, or a column of `runs.csv`.
#[derive(Clone, Default)]
pub(super) struct Series {
    /// The runs' numbers, in rising order.
    pub(super) runs: Vec<u64>,
    /// All points of one run, and then those of the next.
    pub(super) values: Vec<f64>,
    pub(super) points: usize,
}

impl Series {
    pub(super) fn sample(&self) -> Sample<'_> {
        Sample::run_by_run(&self.values, self.points)
    }

    /// The mean at each point, with its interval, after a [subtraction](Self::subtract).
    pub(super) fn mean_differences(
        &self,
        method: Method,
        stop: &dyn Stop,
        progress: Progress,
    ) -> Result<Vec<Estimate>> {
        let mut means = means_of(self.sample());
        method.add_intervals(
            &mut means,
            Possible::Any,
            Resampled::all_of(self.sample()),
            stop,
            progress,
        )?;
        Ok(means)
    }

    /// Whether at least two runs are in both, which a paired interval needs.
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.runs.iter().filter(|run| other.runs.binary_search(run).is_ok()).nth(1).is_some()
    }

    /// Drops the runs that `other` lacks.
    pub(super) fn keep_runs_of(&mut self, other: &Self) {
        let (points, mut kept) = (self.points, 0);
        for own in 0..self.runs.len() {
            if other.runs.binary_search(&self.runs[own]).is_ok() {
                self.values.copy_within(own * points..(own + 1) * points, kept * points);
                self.runs[kept] = self.runs[own];
                kept += 1;
            }
        }
        self.runs.truncate(kept);
        self.values.truncate(kept * points);
    }

    /// Subtracts from each run that of the baseline, which must have the same runs.
    pub(super) fn subtract(&mut self, baseline: &Self) {
        debug_assert_eq!(self.runs, baseline.runs);
        self.values.iter_mut().zip(&baseline.values).for_each(|(own, other)| *own -= other);
    }

    /// The note that names the runs of this condition which pairing with `other` leaves out.
    pub(super) fn note_on_unmatched(
        &self,
        other: &Self,
        [own_condition, other_condition]: [usize; 2],
    ) -> Option<Message> {
        let mut stretches: Vec<(u64, u64)> = Vec::new();
        for &run in self.runs.iter().filter(|run| other.runs.binary_search(run).is_err()) {
            match stretches.last_mut() {
                Some((_, last)) if *last + 1 == run => *last = run,
                _ => stretches.push((run, run)),
            }
        }
        let count: u64 = stretches.iter().map(|(first, last)| last - first + 1).sum();
        let name = |&(first, last): &(u64, u64)| {
            if first == last {
                grouped(first)
            } else {
                format!("{} to {}", grouped(first), grouped(last))
            }
        };
        (count > 0).then(|| {
            message!(
                "pairing leaves out {} of condition {} ({}), which condition {} lacks",
                counted(count, "run"),
                own_condition,
                stretches.iter().map(name).collect::<Vec<_>>().join(" and "),
                other_condition
            )
        })
    }
}
