//! Simulates runs on the calling thread, with no disk and no clock.

use std::collections::BTreeMap;
use std::ops::Range;

use soupstat_engine::{Avalanche, FinishedRun, Order, Plan, Supervisor};
use soupstat_message::{Explain, Never, Result, Stop};

use crate::experiment::{Experiment, PRECISION_STEP};
use crate::measure::Tally;
use crate::results::{Gatherer, Part, Recorder, Recording, Results, rows};
use crate::table::TableName;

/// The most runs that are simulated in one go. Finished runs wait in memory for slower ones.
const RUNS_AT_ONCE: u64 = 10 * PRECISION_STEP;

impl Experiment {
    /// Runs the experiment on the calling thread, and gives its tables. This needs no operating
    /// system, so it also works in WebAssembly. Elsewhere, a `Job` gives the same tables on all
    /// threads, can be stopped, and first checks that they fit in memory.
    ///
    /// ```
    /// let results = soupstat::Experiment::builder().build()?.run()?;
    /// assert_eq!(results.conditions().number("final_mean", 0), Some(312.05));
    /// # Ok::<(), soupstat::Error>(())
    /// ```
    pub fn run(&self) -> Result<Results> {
        let mut gatherer = Gatherer::new(self, None);
        let at_once = if self.precision.is_some() { PRECISION_STEP } else { RUNS_AT_ONCE };
        for condition in 0..self.conditions().len() {
            let recording = Recording::of_all(self, condition);
            let mut tally = recording.empty_tally();
            let (setup, timeline) = (self.setup(condition)?, self.timeline.clone());
            let plan = Plan::new(setup, timeline, tally.needs(), recording.engine)?;
            while !self.has_enough_runs(condition, &tally) {
                let runs = tally.runs..self.runs.min(tally.runs + at_once);
                for part in simulate(&plan, recording, runs, &mut |_| ())? {
                    tally.merge(part.tally);
                    gatherer.append(part.rows);
                }
            }
            gatherer.end_with_rows(condition, &tally)?;
        }
        Ok(gatherer.finish(true, Vec::new()))
    }

    /// Whether a condition ends after the runs in `tally`, for having them all or for its precision.
    fn has_enough_runs(&self, condition: usize, tally: &Tally) -> bool {
        let reach = || self.reach(condition, tally.final_populations(), tally.runs);
        tally.runs == self.runs || self.runs_needed(tally.runs, reach()) == Some(tally.runs)
    }
}

/// Simulates some runs of a condition, and gives their sums and their rows. `on_steps` is often told
/// how many more generations were stepped.
pub(crate) fn simulate(
    plan: &Plan,
    recording: Recording,
    runs: Range<u64>,
    on_steps: &mut dyn FnMut(u32),
) -> Result<Vec<Part>> {
    let mut in_order = InOrder {
        recorder: Recorder::new(recording, runs.start),
        todo: runs,
        waiting: BTreeMap::new(),
        seeks_precision: recording.experiment.precision.is_some(),
        parts: Vec::new(),
        on_steps,
    };
    soupstat_engine::simulate(plan, &mut in_order)
        .map_err(|error| error.within(format!("condition {}", recording.condition)))?;
    let InOrder { mut parts, recorder, .. } = in_order;
    parts.extend(Some(recorder.finish()).filter(|last| !last.runs.is_empty()));
    Ok(parts)
}

/// Hands out a range of runs, and records them in the order of their numbers.
struct InOrder<'a> {
    todo: Range<u64>,
    /// Finished runs that cannot be recorded yet, since an earlier one is under way.
    waiting: BTreeMap<u64, FinishedRun>,
    recorder: Recorder<'a>,
    /// Whether a part ends wherever a precision may end the condition.
    seeks_precision: bool,
    parts: Vec<Part>,
    on_steps: &'a mut dyn FnMut(u32),
}

impl Supervisor for InOrder<'_> {
    fn stop(&self) -> &dyn Stop {
        &Never
    }

    fn next_run(&mut self) -> Option<u64> {
        self.todo.next()
    }

    fn runs_left(&self) -> u64 {
        self.todo.end - self.todo.start
    }

    fn poll(&mut self, steps: u32) -> Result<Order> {
        (self.on_steps)(steps);
        Ok(Order::GoOn)
    }

    fn finish(&mut self, run: FinishedRun) -> Result<()> {
        self.waiting.insert(run.number, run);
        while let Some(next) = self.waiting.remove(&self.recorder.next_run()) {
            self.recorder.add(next, &Never)?;
            let end = self.recorder.next_run();
            if self.seeks_precision && end.is_multiple_of(PRECISION_STEP) {
                self.parts.push(self.recorder.take(end));
            }
        }
        Ok(())
    }

    fn take_avalanches(&mut self, run: u64, first: u32, some: &[Avalanche]) -> Result<()> {
        let rows = rows::avalanches(self.recorder.part.condition, run, first, some);
        self.recorder.avalanches.push(TableName::AVALANCHES, rows);
        Ok(())
    }
}
