//! Simulates runs on the calling thread, with no disk and no clock.

use std::collections::BTreeMap;
use std::ops::Range;

use soupstat_engine::{Avalanche, Engine, FinishedRun, Plan, Supervisor};
use soupstat_message::{Explain, Never, Result, Stop};

use crate::experiment::{Experiment, PRECISION_STEP};
use crate::measure::Tally;
use crate::results::{Gatherer, Part, Recorder, Recording, Results, rows};
use crate::rows::{RowForm, Rows};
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
            let mut tally = self.tally(condition);
            while !self.has_enough_runs(condition, &tally) {
                let runs = tally.runs..self.runs.min(tally.runs + at_once);
                let part = simulate(self, condition, runs)?;
                tally.merge(part.tally);
                gatherer.append(part.rows);
            }
            rows::of_condition(self, condition, &tally, |name, table| {
                gatherer.append(Rows::of_table(RowForm::Typed, name, table));
                Ok(())
            })?;
            gatherer.end(condition, &tally)?;
        }
        Ok(gatherer.finish(true, Vec::new()))
    }

    /// Whether a condition ends after the runs in `tally`, for having them all or for its precision.
    pub(crate) fn has_enough_runs(&self, condition: usize, tally: &Tally) -> bool {
        let reach = || self.reach(condition, tally.final_populations(), tally.runs);
        tally.runs == self.runs || self.runs_needed(tally.runs, reach()) == Some(tally.runs)
    }
}

/// Simulates some runs of a condition, and gives their sums and their rows.
pub(crate) fn simulate(
    experiment: &Experiment,
    condition: usize,
    runs: Range<u64>,
) -> Result<Part> {
    let (engine, series_end) = (Engine::Auto, experiment.series_runs());
    let recording = Recording {
        experiment,
        condition,
        engine,
        row_form: RowForm::Typed,
        series_end,
        is_counted: true,
    };
    let recorder = Recorder::new(recording, runs.start);
    let (setup, needs) = (experiment.setup(condition)?, recorder.part.tally.needs());
    let plan = Plan::new(setup, experiment.timeline.clone(), needs, engine)?;
    let mut in_order = InOrder { todo: runs, waiting: BTreeMap::new(), recorder };
    soupstat_engine::simulate(&plan, &mut in_order)
        .map_err(|error| error.within(format!("condition {condition}")))?;
    Ok(in_order.recorder.finish())
}

/// Hands out a range of runs, and records them in the order of their numbers.
struct InOrder<'a> {
    todo: Range<u64>,
    /// Finished runs that cannot be recorded yet, since an earlier one is under way.
    waiting: BTreeMap<u64, FinishedRun>,
    recorder: Recorder<'a>,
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

    fn finish(&mut self, run: FinishedRun) -> Result<()> {
        self.waiting.insert(run.number, run);
        while let Some(next) = self.waiting.remove(&self.recorder.next_run()) {
            self.recorder.add(next, &Never)?;
        }
        Ok(())
    }

    fn take_avalanches(&mut self, run: u64, first: u32, some: &[Avalanche]) -> Result<()> {
        let rows = rows::avalanches(self.recorder.part.condition, run, first, some);
        self.recorder.avalanches.push(TableName::AVALANCHES, rows);
        Ok(())
    }
}
