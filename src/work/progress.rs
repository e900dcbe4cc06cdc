//! The progress that a job reports while it runs.

use std::collections::VecDeque;
use std::time::Duration;

use soupstat_message::{grouped, time_left};

use super::decided::Work;
use super::queue::ConditionQueue;

/// How far a job has come. Each count covers all conditions.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// How many runs are done.
    pub runs_done: u64,
    /// How many of `runs_done` an earlier job had already computed.
    pub runs_reused: u64,
    /// The work spent on runs that are not yet in `runs_done`, measured in whole runs and
    /// fractions.
    pub runs_under_way: f64,
    /// How many runs the finished job will have. With a precision, this is an estimate.
    pub runs_expected: u64,
}

impl Progress {
    /// Adds up the progress. The first `opened` conditions have been started, and `queues` holds
    /// the unfinished ones. The finished conditions have `ended_runs` runs, and an earlier job
    /// computed `reused` of those.
    pub(crate) fn of(
        work: &Work,
        queues: &VecDeque<ConditionQueue>,
        opened: usize,
        ended_runs: u64,
        reused: u64,
    ) -> Self {
        let experiment = &work.experiment;
        let sum = |of: fn(&ConditionQueue) -> u64| queues.iter().map(of).sum::<u64>();
        let runs_done = ended_runs + sum(ConditionQueue::runs_done);
        let expected = ended_runs + sum(ConditionQueue::expected_runs);
        // The conditions that have no queue yet are assumed to need as many runs as the others, on
        // average.
        let open_share = opened as f64 / experiment.conditions().len() as f64;
        let under_way = queues.iter().map(|queue| queue.runs_under_way(experiment.generations()));
        let runs_reused = reused + sum(|queue| queue.reused_runs);
        Self {
            runs_done,
            runs_reused: runs_reused.min(runs_done),
            runs_under_way: under_way.sum(),
            runs_expected: ((expected as f64 / open_share).round() as u64).max(runs_done),
        }
    }

    /// Returns the share of the runs that is done, from 0 to 1, and a line such as `5 of 20 runs (25%),
    /// about 30 s left`. Reused runs do not count towards the speed.
    pub(crate) fn describe(self, elapsed: Duration) -> (f64, String) {
        let (done, all) =
            (self.runs_done as f64 + self.runs_under_way, self.runs_expected.max(1) as f64);
        let left = elapsed.as_secs_f64() * (all - done).max(0.0) / (done - self.runs_reused as f64);
        let left = time_left(left);
        let share = (done / all).min(1.0);
        let text = format!(
            "{} of {} runs ({:.0}%){left}",
            grouped(self.runs_done),
            grouped(self.runs_expected),
            100.0 * share
        );
        (share, text)
    }
}
