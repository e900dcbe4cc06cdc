//! Turns finished runs into sums and rows.

use soupstat_engine::{Engine, FinishedRun};
use soupstat_message::{Result, Stop};

use super::part::Part;
use super::rows::{self, ROWS_AT_ONCE, RunRows};
use crate::experiment::Experiment;
use crate::measure::{Scratch, Tally};
use crate::rows::{RowForm, Rows};
use crate::table::TableName;

/// Rows of `runs.csv` are made this many at a time, while their values are still in the fastest
/// cache.
const RUN_ROWS_AT_ONCE: usize = 256;

/// What is to be kept of a condition's runs.
#[derive(Clone, Copy)]
pub(crate) struct Recording<'a> {
    pub(crate) experiment: &'a Experiment,
    pub(crate) condition: usize,
    /// The vector instructions that add the runs up.
    pub(crate) engine: Engine,
    pub(crate) row_form: RowForm,
    /// The runs below this number give their series.
    pub(crate) series_end: u64,
    /// Whether the runs go into the tally. If false, they were tallied before and are simulated
    /// again only for their series.
    pub(crate) is_counted: bool,
}

impl<'a> Recording<'a> {
    /// Keeps all that the experiment asks for, in typed rows.
    pub(crate) fn of_all(experiment: &'a Experiment, condition: usize) -> Self {
        let (engine, series_end) = (Engine::Auto, experiment.series_runs());
        Self {
            experiment,
            condition,
            engine,
            row_form: RowForm::Typed,
            series_end,
            is_counted: true,
        }
    }

    pub(crate) fn empty_tally(&self) -> Tally {
        self.experiment.tally_on(self.engine, self.condition)
    }

    fn empty_part(&self, start: u64) -> Part {
        Part::starting_at(self.condition, start, self.empty_tally(), self.row_form)
    }
}

/// Adds runs to a [`Part`], in the order of their numbers.
pub(crate) struct Recorder<'a> {
    recording: Recording<'a>,
    pub(crate) part: Part,
    /// How many of the part's runs are not yet in its rows. Their values wait in `run_rows` and
    /// `unwritten_series`.
    unwritten_runs: usize,
    run_rows: RunRows,
    unwritten_series: Vec<FinishedRun>,
    /// The rows of the avalanches of the run that comes next.
    pub(crate) avalanches: Rows,
    scratch: Scratch,
}

impl<'a> Recorder<'a> {
    pub(crate) fn new(recording: Recording<'a>, first_run: u64) -> Self {
        let part = recording.empty_part(first_run);
        Self {
            recording,
            unwritten_runs: 0,
            run_rows: RunRows::new(recording.condition, &part.tally),
            unwritten_series: Vec::new(),
            avalanches: Rows::new(recording.row_form),
            scratch: part.tally.new_scratch(),
            part,
        }
    }

    /// The number of the run that must be added next.
    pub(crate) fn next_run(&self) -> u64 {
        self.part.runs.end
    }

    pub(crate) fn add(&mut self, mut run: FinishedRun, stop: &dyn Stop) -> Result<()> {
        debug_assert_eq!(run.number, self.next_run());
        let Recording { row_form, series_end, is_counted, .. } = self.recording;
        if is_counted {
            self.part.tally.add(&run, &mut self.scratch, stop)?;
        }
        self.part.runs.end += 1;
        if run.avalanches.count > 0 {
            self.part.rows.append(std::mem::replace(&mut self.avalanches, Rows::new(row_form)));
        }
        if row_form == RowForm::Dropped {
            return Ok(());
        }
        if is_counted {
            self.run_rows.add(&run);
        }
        if run.number < series_end {
            run.worlds = Vec::new();
            self.unwritten_series.push(run);
        }
        self.unwritten_runs += 1;
        let series_rows = self.unwritten_series.len() * self.part.tally.context.timeline.len();
        if series_rows >= ROWS_AT_ONCE || self.unwritten_runs == RUN_ROWS_AT_ONCE {
            self.write_rows();
        }
        Ok(())
    }

    /// Gives the part so far, and begins an empty one at the run `next_run`.
    pub(crate) fn take(&mut self, next_run: u64) -> Part {
        self.write_rows();
        std::mem::replace(&mut self.part, self.recording.empty_part(next_run))
    }

    /// Gives the part so far.
    pub(crate) fn finish(mut self) -> Part {
        self.write_rows();
        self.part
    }

    fn write_rows(&mut self) {
        let Part { condition, tally, rows, series_runs, .. } = &mut self.part;
        if std::mem::take(&mut self.unwritten_runs) > 0 && self.recording.is_counted {
            rows.push(TableName::RUNS, self.run_rows.take());
        }
        rows::add_series(rows, *condition, tally, &self.unwritten_series);
        *series_runs += self.unwritten_series.len() as u64;
        self.unwritten_series.clear();
    }
}
