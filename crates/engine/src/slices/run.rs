//! A run in one bit position of a vector (a slice), and how its results are put together.

use std::ops::Range;

use super::history::History;
use super::layout::Slice;
use crate::life::Cells;
use crate::plan::{FinishedRun, Plan, Settling};
use crate::tracker::run_from_populations;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum RunStatus {
    /// The run holds its slice. A settling means that it repeats, but the wanted world is still to
    /// come.
    UnderWay(Option<Settling>),
    /// The run repeats, though perhaps too late to count as settled.
    Repeats(Settling),
    /// The run has not repeated by its last generation.
    Unsettled,
    /// The run may have a period that slices cannot detect, or it takes too long.
    NeedsLane,
}

pub(super) struct SlicedRun {
    pub(super) number: u64,
    pub(super) slice: Slice,
    /// The step of the [`History`] that takes the run to generation 1.
    pub(super) first_step: usize,
    pub(super) first_population: u32,
    pub(super) status: RunStatus,
    /// The world that the plan asks for, once it was seen.
    pub(super) world: Option<Cells>,
}

impl SlicedRun {
    /// The generation that the run's slice holds, as long as the run has not left it.
    pub(super) fn generation(&self, history: &History) -> u32 {
        (history.steps - self.first_step) as u32
    }

    #[inline]
    fn populations(
        &self,
        history: &History,
        generations: Range<usize>,
    ) -> impl Iterator<Item = u32> {
        let first = generations.contains(&0).then_some(self.first_population);
        let step = |generation: usize| self.first_step + generation.max(1) - 1;
        let steps = step(generations.start)..step(generations.end);
        first.into_iter().chain(history.populations(self.slice, steps))
    }

    /// Whether a run that is past its last generation may have repeated by then. If it has, its
    /// populations from that generation on are those of one period earlier.
    pub(super) fn may_have_repeated(&self, history: &History, last: usize) -> bool {
        let all: Vec<_> =
            self.populations(history, 0..self.generation(history) as usize + 1).collect();
        let end = &all[last..];
        all.windows(end.len()).take(last).any(|earlier| earlier[0] == end[0] && earlier == end)
    }

    /// Gives the run's results, or None if its slice could not decide it.
    pub(super) fn finish(self, plan: &Plan, history: &History) -> Option<FinishedRun> {
        let repeat = match self.status {
            RunStatus::Repeats(repeat) => Some(repeat),
            RunStatus::Unsettled => None,
            RunStatus::UnderWay(_) | RunStatus::NeedsLane => return None,
        };
        let populations = |generations| self.populations(history, generations);
        let mut run = run_from_populations(plan, self.number, repeat, populations);
        run.worlds.extend(self.world);
        Some(run)
    }
}
