//! Simulates one range of runs (a unit) on one thread.
//!
//! A unit's size is a guess, and a run may take any time. So the worker starts no more runs once
//! the unit is well over its time, sends the finished runs about every second, and saves long runs
//! midway.
//!
//! Runs may finish out of order, and every part carries a whole tally. So a finished run waits for
//! the earlier ones. Only if they are slow does the worker pass them, and start a part beyond them.
//! The budget limits the waiting runs, the passed runs and the sums of a part, which bounds the
//! worker's memory.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use soupstat_engine::{
    self, AVALANCHES_AT_ONCE, Avalanche, FinishedRun, Order, Plan, SeriesTotals, Supervisor,
    WriteState,
};
use soupstat_message::{Error, Explain, Result, Stop, stop_error};

use super::timetable::Timetable;
use crate::budget::most_passed;
use crate::experiment::PRECISION_STEP;
use crate::folder::PausedRuns;
use crate::results::rows::{self, ROWS_AT_ONCE};
use crate::results::{Part, Recorder};
use crate::rows::{RowFile, Rows};
use crate::table::TableName;
use crate::work::{Unit, UnitEnd, Work};

/// The size of a part's sums is looked at once in so many runs.
const RUNS_BETWEEN_WEIGHINGS: u64 = 32;
/// A stop does not wait to save a world with more cells than this.
const LARGE_CELLS: u64 = 1 << 28;
/// A stop does not wait to save a run whose series hold more values than this.
const LARGE_SERIES: usize = 1 << 22;

/// A worker's message to the runner. Each unit gives any number of parts, and then one `End` or
/// `Panic`.
pub(crate) enum FromWorker {
    /// Finished runs. A part that covers the whole condition may come with the rows of the tables
    /// that are made from its sums. Dropping the last field tells the worker that the part was read.
    Part(Box<Part>, Option<Rows>, Arc<()>),
    End(UnitEnd),
    Panic(Box<dyn std::any::Any + Send>),
}

/// What all workers of a job share.
pub(crate) struct WorkerContext<'a> {
    pub(crate) work: &'a Work,
    pub(crate) stop: &'a dyn Stop,
    /// Where long runs are saved midway, and how often. A job without a folder has `None`.
    pub(crate) paused: Option<(&'a PausedRuns, Duration)>,
}

struct Worker<'a> {
    context: &'a WorkerContext<'a>,
    unit: &'a Unit,
    send: &'a dyn Fn(FromWorker),
    stop: UnitStop<'a>,
    timetable: Timetable,
    runs: Runs,
    /// Holds the consecutive finished runs that will be sent next.
    recorder: Recorder<'a>,
    /// Each part that the runner has not read yet holds a clone of this.
    unread: Arc<()>,
    /// The first avalanches of the run under way, if they were written to a file in the folder.
    avalanche_file: Option<RowFile>,
    /// Whether the engine was told to save for the last time before a stop.
    is_stopping: bool,
}

/// The runs of a unit that are not recorded yet.
struct Runs {
    /// The first run that is not started.
    next: u64,
    /// The runs that are started and not finished, in rising order.
    under_way: VecDeque<u64>,
    /// Finished runs that cannot be recorded yet, since an earlier one is under way.
    waiting: BTreeMap<u64, Box<FinishedRun>>,
    most_waiting: usize,
    /// The most runs that may be under way behind the recorded ones.
    most_passed: usize,
}

/// Asks for a stop when the job stops, or no longer needs the unit.
struct UnitStop<'a> {
    job: &'a dyn Stop,
    cancelled: &'a dyn Stop,
}

impl Stop for UnitStop<'_> {
    fn is_asked(&self) -> bool {
        self.job.is_asked() || self.cancelled.is_asked()
    }
}

/// Simulates a unit's runs, and sends their parts and then the unit's end.
pub(crate) fn carry_out(context: &WorkerContext, unit: &Unit, send: &dyn Fn(FromWorker)) {
    let mut worker = Worker::new(context, unit, send);
    let gpu = context.work.hardware.gpu.as_deref();
    let simulated = soupstat_engine::simulate_on(gpu, &unit.plan, &mut worker);
    if worker.is_large() && simulated.as_ref().is_err_and(Error::is_stop) {
        worker.runs.waiting.clear();
    }
    let failure = simulated.and(worker.send_finished()).err().filter(|error| !error.is_stop());
    let failed_run = worker.runs.under_way.front().copied().unwrap_or(worker.runs.next);
    let runs = (worker.runs.next - unit.runs.start) as f64;
    send(FromWorker::End(UnitEnd {
        condition: unit.condition,
        first_run: unit.runs.start,
        left: worker.runs.next..unit.runs.end,
        runs_per_second: runs / worker.timetable.elapsed().as_secs_f64(),
        failure: failure
            .map(|error| (failed_run, error.within(format!("condition {}", unit.condition)))),
    }));
}

impl<'a> Worker<'a> {
    fn new(context: &'a WorkerContext, unit: &'a Unit, send: &'a dyn Fn(FromWorker)) -> Self {
        let recording = context.work.recording(unit.condition, unit.is_counted);
        let recorder = Recorder::new(recording, unit.runs.start);
        let runs = Runs {
            next: unit.runs.start,
            under_way: VecDeque::new(),
            waiting: BTreeMap::new(),
            most_waiting: context.work.hardware.workload_of(&unit.plan).most_waiting(),
            most_passed: most_passed(&recorder.part.tally),
        };
        Self {
            context,
            unit,
            send,
            stop: UnitStop { job: context.stop, cancelled: &unit.status.cancelled },
            timetable: Timetable::new(unit.seconds, context.paused.map(|(_, interval)| interval)),
            runs,
            recorder,
            unread: Arc::default(),
            avalanche_file: None,
            is_stopping: false,
        }
    }

    #[inline]
    fn is_cancelled(&self) -> bool {
        self.unit.status.cancelled.load(Relaxed)
    }

    /// Whether a run is so large that a stop should not wait to save it. Its last regular save
    /// serves instead.
    fn is_large(&self) -> bool {
        let Plan { setup, timeline, needs, .. } = &*self.unit.plan;
        setup.condition.size.cells() > LARGE_CELLS
            || timeline.len() * needs.series.len() > LARGE_SERIES
    }

    /// Adds the run that directly follows the part, and sends the part if it must end there.
    fn add(&mut self, run: FinishedRun) -> Result<()> {
        self.record(run)?;
        let (work, Part { tally, runs, .. }) = (self.context.work, &self.recorder.part);
        if tally.runs.is_multiple_of(RUNS_BETWEEN_WEIGHINGS)
            && tally.bytes() as f64 > work.budget.max_part_sums
        {
            self.wait_for_the_runner();
            self.send_part(self.recorder.next_run())?;
        } else if work.seeks_precision() && runs.end.is_multiple_of(PRECISION_STEP) {
            // A precision may end the condition here.
            self.send_part(self.recorder.next_run())?;
        }
        Ok(())
    }

    fn record(&mut self, run: FinishedRun) -> Result<()> {
        if let Some(file) = self.avalanche_file.take_if(|_| run.avalanches.count > 0) {
            self.recorder.avalanches.prepend_file(TableName::AVALANCHES, file);
        }
        self.recorder.add(run, self.context.stop)
    }

    fn has_unread_parts(&self) -> bool {
        Arc::strong_count(&self.unread) > 1
    }

    /// Waits until the runner has read the earlier parts, so that they cannot pile up while it saves.
    fn wait_for_the_runner(&self) {
        while self.has_unread_parts() && !self.context.stop.is_asked() {
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Adds the waiting runs that directly follow the part.
    fn add_waiting(&mut self) -> Result<()> {
        while let Some(next) = self.runs.waiting.remove(&self.recorder.next_run()) {
            if self.is_large() {
                self.context.stop.check()?;
            }
            self.add(*next)?;
        }
        Ok(())
    }

    /// Sends a run that was passed, as a part of its own. The runner can then join the parts on
    /// both sides of it.
    fn send_late(&mut self, run: FinishedRun) -> Result<()> {
        let ahead = self.recorder.take(run.number);
        let sent = self.add(run).and_then(|()| self.send_part(ahead.runs.start));
        self.recorder.part = ahead;
        sent
    }

    /// Sends the part unless it is empty, and starts a new one at the run `next_start`.
    fn send_part(&mut self, next_start: u64) -> Result<()> {
        if self.recorder.part.runs.is_empty() {
            self.recorder.part.runs = next_start..next_start;
            return Ok(());
        }
        let Unit { condition, runs, is_whole, status, .. } = self.unit;
        let work = self.context.work;
        let part = self.recorder.take(next_start);
        // In a sweep of quick conditions, the tables that are made from the sums are most of the
        // work. Making them here spreads that work over the threads.
        let mut condition_rows = None;
        if work.keeps_rows()
            && *is_whole
            && part.runs == *runs
            && rows::count_of_condition(&part.tally) <= ROWS_AT_ONCE
        {
            let condition_rows = condition_rows.insert(Rows::new(work.row_form));
            rows::of_condition(&work.experiment, *condition, &part.tally, |name, table| {
                condition_rows.push(name, table);
                Ok(())
            })?;
        }
        status.steps.store(0, Relaxed);
        (self.send)(FromWorker::Part(Box::new(part), condition_rows, self.unread.clone()));
        Ok(())
    }

    /// Moves the part past unfinished runs to the waiting ones, as far as the budget allows.
    fn pass_unfinished(&mut self) -> Result<()> {
        while let Some((&first, _)) = self.runs.waiting.first_key_value()
            && self.runs.under_way.partition_point(|&run| run < first) <= self.runs.most_passed
        {
            self.send_part(first)?;
            self.add_waiting()?;
        }
        Ok(())
    }

    /// Sends the finished runs, with a part for each unbroken range of them.
    fn send_finished(&mut self) -> Result<()> {
        let passed = self.pass_unfinished();
        self.send_part(self.recorder.next_run()).and(passed)
    }

    /// Tells the engine to save the runs under way, if that is worth the wait, and then to stop.
    fn order_stop(&mut self) -> Result<Order> {
        if self.context.paused.is_none() || self.timetable.is_young() || self.is_large() {
            return Err(stop_error());
        }
        self.is_stopping = true;
        self.timetable.begin_saving();
        Ok(Order::Save)
    }
}

impl Supervisor for Worker<'_> {
    fn stop(&self) -> &dyn Stop {
        &self.stop
    }

    fn next_run(&mut self) -> Option<u64> {
        self.timetable.tick();
        let has_time = self.timetable.may_start_a_run() || self.runs.next == self.unit.runs.start;
        if self.runs.next == self.unit.runs.end
            || !has_time
            || self.runs.waiting.len() > self.runs.most_waiting
            || self.is_cancelled()
            || self.context.stop.is_asked()
        {
            return None;
        }
        self.runs.under_way.push_back(self.runs.next);
        self.runs.next += 1;
        Some(self.runs.next - 1)
    }

    fn runs_left(&self) -> u64 {
        self.unit.runs.end - self.runs.next
    }

    #[inline]
    fn poll(&mut self, steps: u32) -> Result<Order> {
        if self.timetable.end_saving() {
            return if self.is_stopping { Err(stop_error()) } else { Ok(Order::GoOn) };
        } else if self.is_cancelled() {
            return Err(stop_error());
        } else if self.context.stop.is_asked() {
            return self.order_stop();
        }
        // Only this thread writes the count, so it needs no atomic addition.
        let count = &self.unit.status.steps;
        count.store(count.load(Relaxed) + u64::from(steps), Relaxed);
        self.timetable.tick();
        if self.timetable.is_time_to_send() && !self.has_unread_parts() {
            // An empty part shows that one run has held up the others since the last time.
            if self.recorder.part.runs.is_empty() {
                self.pass_unfinished()?;
            }
            self.send_part(self.recorder.next_run())?;
            self.timetable.note_sending();
        }
        if !self.timetable.is_time_to_save() {
            return Ok(Order::GoOn);
        }
        self.timetable.begin_saving();
        Ok(Order::Save)
    }

    fn finish(&mut self, run: FinishedRun) -> Result<()> {
        // The run is nearly always among the oldest, so this search is short.
        let place = self.runs.under_way.iter().position(|&number| number == run.number);
        self.runs.under_way.remove(place.expect("it was started"));
        if run.number < self.recorder.next_run() {
            self.send_late(run)?;
        } else if run.number == self.recorder.next_run() {
            self.add(run)?;
            self.add_waiting()?;
        } else {
            self.runs.waiting.insert(run.number, Box::new(run));
        }
        if self.runs.waiting.len() > self.runs.most_waiting {
            self.pass_unfinished()
        } else {
            Ok(())
        }
    }

    fn summable_from(&self, run: u64) -> u64 {
        let work = self.context.work;
        if run < work.series_end(self.unit.condition) {
            0
        } else if work.seeks_precision() {
            PRECISION_STEP - run % PRECISION_STEP
        } else {
            u64::MAX
        }
    }

    /// The runs get a part of their own, which is dropped if they cannot all be added.
    fn finish_summed(
        &mut self,
        totals: &[SeriesTotals],
        runs: &mut dyn Iterator<Item = FinishedRun>,
    ) -> Result<()> {
        let first = self.recorder.next_run();
        self.send_part(first)?;
        for run in runs {
            if let Err(error) = self.record(run) {
                self.recorder.take(first);
                return Err(error);
            }
        }
        self.recorder.part.tally.add_totals(totals);
        self.runs.under_way.drain(..(self.recorder.next_run() - first) as usize);
        self.send_part(self.recorder.next_run())
    }

    fn take_avalanches(&mut self, run: u64, first: u32, some: &[Avalanche]) -> Result<()> {
        debug_assert_eq!(self.runs.under_way, [run]);
        let condition = self.unit.condition;
        let rows = rows::avalanches(condition, run, first, some);
        if first == 0 {
            // The run may have started from the beginning in spite of its saved state, and the
            // saved rows are then stale.
            self.avalanche_file = None;
        }
        match self.context.paused {
            Some((paused, _)) if some.len() == AVALANCHES_AT_ONCE => {
                paused.add_rows((condition, run), &mut self.avalanche_file, &rows)?;
            }
            _ if some.is_empty() => {}
            _ => self.recorder.avalanches.push(TableName::AVALANCHES, rows),
        }
        Ok(())
    }

    fn save(&mut self, run: u64, state: WriteState) -> Result<()> {
        let Some((paused, _)) = self.context.paused else { return Ok(()) };
        let rows = self.avalanche_file.as_ref();
        paused.save((self.unit.condition, run), self.unit.is_counted, rows, state)
    }

    fn saved(&mut self, run: u64) -> Result<Option<Vec<u8>>> {
        let Some((paused, _)) = self.context.paused else { return Ok(None) };
        let found = paused.load((self.unit.condition, run), self.unit.is_counted);
        let Some((rows, state)) = found else { return Ok(None) };
        if let Some(rows) = &rows
            && !paused.is_intact(rows, self.context.stop)?
        {
            return Ok(None);
        }
        self.avalanche_file = rows;
        Ok(Some(state))
    }
}

#[cfg(test)]
mod tests;
