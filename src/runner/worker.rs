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
use std::time::{Duration, Instant};

use soupstat_engine::{
    self, AVALANCHES_AT_ONCE, Avalanche, FinishedRun, Order, Plan, SeriesTotals, Supervisor,
    Workload, WriteState,
};
use soupstat_message::{Error, Explain, Result, Stop, stop_error};

use super::unit::{FromWorker, Unit, UnitEnd};
use super::work::Work;
use crate::budget::most_passed;
use crate::experiment::PRECISION_STEP;
use crate::folder::{Part, PausedRuns};
use crate::measure::Scratch;
use crate::results::rows::{self, ROWS_AT_ONCE, RunRows};
use crate::rows::{RowFile, Rows};
use crate::table::TableName;

/// A unit starts no more runs once it has taken this multiple of its planned time.
const OVERTIME: f64 = 2.5;
const MAX_SENDING_INTERVAL: Duration = Duration::from_secs(1);
/// A stop does not save a run that is younger than this, unless the checkpoint interval is shorter.
const YOUNG_RUN: Duration = Duration::from_secs(1);
/// The size of a part's sums is looked at once in so many runs.
const RUNS_BETWEEN_WEIGHINGS: u64 = 32;
/// Rows of `runs.csv` are made this many at a time, while their values are still in the fastest
/// cache.
const RUN_ROWS_AT_ONCE: usize = 256;
/// A stop does not wait to save a world with more cells than this.
const LARGE_CELLS: u64 = 1 << 28;
/// A stop does not wait to save a run whose series hold more values than this.
const LARGE_SERIES: usize = 1 << 22;
const MIN_SAVING_INTERVAL: Duration = Duration::from_millis(50);
/// The work between two saves takes at least this many times as long as a save.
pub(crate) const WORK_PER_SAVE: u32 = 25;

/// What all workers of a job share.
pub(crate) struct WorkerContext<'a> {
    pub(crate) work: &'a Work,
    pub(crate) stop: &'a dyn Stop,
    /// Where long runs are saved midway, and how often. A job without a folder has `None`.
    pub(crate) paused: Option<(&'a PausedRuns, Duration)>,
}

/// Tells the time since `start`. Reading the system's clock is slow, so while ticks come quickly,
/// it is read on only one tick in `stride`.
struct Clock {
    start: Instant,
    elapsed: Duration,
    stride: u32,
    countdown: u32,
}

impl Clock {
    #[inline]
    fn tick(&mut self) -> Duration {
        if self.countdown == 0 {
            let before = std::mem::replace(&mut self.elapsed, self.start.elapsed());
            let is_quick = self.elapsed - before < Duration::from_millis(1);
            self.stride = if is_quick { (2 * self.stride).min(32) } else { 1 };
            self.countdown = self.stride;
        }
        self.countdown -= 1;
        self.elapsed
    }
}

/// Whether the engine is carrying out an order to save.
#[derive(Clone, Copy, PartialEq)]
enum Saving {
    Not,
    /// How long after the unit's start the order was given, and whether this is the last save
    /// before a stop.
    Since(Duration, bool),
}

struct Worker<'a> {
    context: &'a WorkerContext<'a>,
    unit: &'a Unit,
    send: &'a dyn Fn(FromWorker),
    clock: Clock,
    next_run: u64,
    /// The runs that are started and not finished, in rising order.
    under_way: VecDeque<u64>,
    /// The consecutive finished runs that will be sent next.
    part: Part,
    /// How many of the part's runs are not yet in its rows. Their values wait in `run_rows` and
    /// `unwritten_series`.
    unwritten_runs: usize,
    run_rows: RunRows,
    unwritten_series: Vec<FinishedRun>,
    /// Finished runs that cannot join `part` yet, since they do not directly follow it.
    waiting: BTreeMap<u64, Box<FinishedRun>>,
    most_waiting: usize,
    /// The most runs that may be under way behind the part.
    most_passed: usize,
    /// Each part that the runner has not read yet holds a clone of this.
    unread: Arc<()>,
    /// The first avalanches of the run under way, if they were written to a file in the folder.
    avalanche_file: Option<RowFile>,
    /// The avalanches of the run under way that are not in `avalanche_file`.
    avalanches: Rows,
    scratch: Scratch,
    /// The time after which no more runs are started. Like `send_at` and `save_at`, it counts from
    /// the start of the unit.
    start_until: Duration,
    sending_interval: Duration,
    send_at: Duration,
    save_at: Duration,
    saving: Saving,
    stop: UnitStop<'a>,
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
        worker.waiting.clear();
    }
    let failure = simulated.and(worker.send_finished()).err().filter(|error| !error.is_stop());
    let failed_run = worker.under_way.front().copied().unwrap_or(worker.next_run);
    let runs = (worker.next_run - unit.runs.start) as f64;
    send(FromWorker::End(UnitEnd {
        condition: unit.condition,
        first_run: unit.runs.start,
        left: worker.next_run..unit.runs.end,
        runs_per_second: runs / worker.clock.start.elapsed().as_secs_f64(),
        failure: failure
            .map(|error| (failed_run, error.within(format!("condition {}", unit.condition)))),
    }));
}

impl<'a> Worker<'a> {
    fn new(context: &'a WorkerContext, unit: &'a Unit, send: &'a dyn Fn(FromWorker)) -> Self {
        let empty = context.work.tally(unit.condition);
        let saving_interval =
            context.paused.map_or(Duration::MAX, |(_, interval)| interval.max(MIN_SAVING_INTERVAL));
        let sending_interval = saving_interval.min(MAX_SENDING_INTERVAL);
        Self {
            context,
            unit,
            send,
            clock: Clock {
                start: Instant::now(),
                elapsed: Duration::ZERO,
                stride: 1,
                countdown: 1,
            },
            next_run: unit.runs.start,
            under_way: VecDeque::new(),
            most_waiting: Workload::of(&unit.plan)
                .on(context.work.hardware.gpu.as_deref())
                .most_waiting(),
            most_passed: most_passed(&empty),
            unread: Arc::default(),
            scratch: empty.new_scratch(),
            unwritten_runs: 0,
            run_rows: RunRows::new(unit.condition, &empty),
            part: Part::starting_at(unit.condition, unit.runs.start, empty, context.work.row_form),
            unwritten_series: Vec::new(),
            waiting: BTreeMap::new(),
            avalanche_file: None,
            avalanches: Rows::new(context.work.row_form),
            start_until: Duration::from_secs_f64(OVERTIME * unit.seconds),
            sending_interval,
            send_at: sending_interval,
            save_at: saving_interval,
            saving: Saving::Not,
            stop: UnitStop { job: context.stop, cancelled: &unit.status.cancelled },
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
        self.add_to_part(run)?;
        let (work, Part { tally, runs, .. }) = (self.context.work, &self.part);
        if tally.runs.is_multiple_of(RUNS_BETWEEN_WEIGHINGS)
            && tally.bytes() as f64 > work.budget.max_part_sums
        {
            self.wait_for_the_runner();
            self.send_part(self.part.runs.end)?;
        } else if work.seeks_precision() && runs.end.is_multiple_of(PRECISION_STEP) {
            // A precision may end the condition here.
            self.send_part(self.part.runs.end)?;
        }
        Ok(())
    }

    fn add_to_part(&mut self, mut run: FinishedRun) -> Result<()> {
        debug_assert_eq!(run.number, self.part.runs.end);
        if self.unit.is_counted {
            self.part.tally.add(&run, &mut self.scratch, self.context.stop)?;
        }
        self.part.runs.end += 1;
        if run.avalanches.count > 0 {
            if let Some(file) = self.avalanche_file.take() {
                self.part.rows.push_file(TableName::AVALANCHES, file);
            }
            let none = Rows::new(self.context.work.row_form);
            self.part.rows.append(std::mem::replace(&mut self.avalanches, none));
        }
        if self.context.work.keeps_rows() {
            if self.unit.is_counted {
                self.run_rows.add(&run);
            }
            if run.number < self.context.work.series_end(self.unit.condition) {
                run.worlds = Vec::new();
                self.unwritten_series.push(run);
            }
            self.unwritten_runs += 1;
            let series_rows = self.unwritten_series.len() * self.unit.plan.timeline.len();
            if series_rows >= ROWS_AT_ONCE || self.unwritten_runs == RUN_ROWS_AT_ONCE {
                self.write_rows();
            }
        }

        Ok(())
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
        while let Some(next) = self.waiting.remove(&self.part.runs.end) {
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
        self.write_rows();
        let late = self.empty_part(run.number);
        let ahead = std::mem::replace(&mut self.part, late);
        let sent = self.add(run).and_then(|()| self.send_part(ahead.runs.start));
        self.part = ahead;
        sent
    }

    fn empty_part(&self, start: u64) -> Part {
        let (work, condition) = (self.context.work, self.unit.condition);
        Part::starting_at(condition, start, work.tally(condition), work.row_form)
    }

    fn write_rows(&mut self) {
        let Part { condition, tally, rows, series_runs, .. } = &mut self.part;
        if std::mem::take(&mut self.unwritten_runs) > 0 && self.unit.is_counted {
            rows.push(TableName::RUNS, self.run_rows.take());
        }
        rows::add_series(rows, *condition, tally, &self.unwritten_series);
        *series_runs += self.unwritten_series.len() as u64;
        self.unwritten_series.clear();
    }

    /// Sends the part unless it is empty, and starts a new one at the run `next_start`.
    fn send_part(&mut self, next_start: u64) -> Result<()> {
        if self.part.runs.is_empty() {
            self.part.runs = next_start..next_start;
            return Ok(());
        }
        self.write_rows();
        let Unit { condition, runs, is_whole, status, .. } = self.unit;
        let work = self.context.work;
        let next = self.empty_part(next_start);
        let part = std::mem::replace(&mut self.part, next);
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
        while let Some((&first, _)) = self.waiting.first_key_value()
            && self.under_way.partition_point(|&run| run < first) <= self.most_passed
        {
            self.send_part(first)?;
            self.add_waiting()?;
        }
        Ok(())
    }

    /// Sends the finished runs, with a part for each unbroken range of them.
    fn send_finished(&mut self) -> Result<()> {
        let passed = self.pass_unfinished();
        self.send_part(self.part.runs.end).and(passed)
    }

    /// Tells the engine to save the runs under way. The last save before a stop is skipped if there
    /// is no folder, or if the runs are too young or too large.
    fn order_saving(&mut self, is_last: bool) -> Result<Order> {
        let Some((_, interval)) = self.context.paused else { return Err(stop_error()) };
        self.saving = Saving::Since(self.clock.start.elapsed(), is_last);
        // No run is older than its unit.
        let is_young = self.clock.start.elapsed() < interval.clamp(MIN_SAVING_INTERVAL, YOUNG_RUN);
        if is_last && (is_young || self.is_large()) { Err(stop_error()) } else { Ok(Order::Save) }
    }
}

impl Supervisor for Worker<'_> {
    fn stop(&self) -> &dyn Stop {
        &self.stop
    }

    fn next_run(&mut self) -> Option<u64> {
        let has_time =
            self.clock.tick() < self.start_until || self.next_run == self.unit.runs.start;
        if self.next_run == self.unit.runs.end
            || !has_time
            || self.waiting.len() > self.most_waiting
            || self.is_cancelled()
            || self.context.stop.is_asked()
        {
            return None;
        }
        self.under_way.push_back(self.next_run);
        self.next_run += 1;
        Some(self.next_run - 1)
    }

    fn runs_left(&self) -> u64 {
        self.unit.runs.end - self.next_run
    }

    #[inline]
    fn poll(&mut self, steps: u32) -> Result<Order> {
        if let Saving::Since(start, is_last) = std::mem::replace(&mut self.saving, Saving::Not) {
            let (now, interval) =
                (self.clock.start.elapsed(), self.context.paused.map(|paused| paused.1));
            let gap = interval
                .unwrap_or_default()
                .max(MIN_SAVING_INTERVAL)
                .max((now - start) * WORK_PER_SAVE);
            self.save_at = now + gap;
            return if is_last { Err(stop_error()) } else { Ok(Order::GoOn) };
        } else if self.is_cancelled() {
            return Err(stop_error());
        } else if self.context.stop.is_asked() {
            return self.order_saving(true);
        }
        // Only this thread writes the count, so it needs no atomic addition.
        let count = &self.unit.status.steps;
        count.store(count.load(Relaxed) + u64::from(steps), Relaxed);
        let now = self.clock.tick();
        if now >= self.send_at && !self.has_unread_parts() {
            // An empty part shows that one run has held up the others since the last time.
            if self.part.runs.is_empty() {
                self.pass_unfinished()?;
            }
            self.send_part(self.part.runs.end)?;
            self.send_at = now + self.sending_interval;
        }
        if now >= self.save_at { self.order_saving(false) } else { Ok(Order::GoOn) }
    }

    fn finish(&mut self, run: FinishedRun) -> Result<()> {
        // The run is nearly always among the oldest, so this search is short.
        let place = self.under_way.iter().position(|&number| number == run.number);
        self.under_way.remove(place.expect("it was started"));
        if run.number < self.part.runs.end {
            self.send_late(run)?;
        } else if run.number == self.part.runs.end {
            self.add(run)?;
            self.add_waiting()?;
        } else {
            self.waiting.insert(run.number, Box::new(run));
        }
        if self.waiting.len() > self.most_waiting { self.pass_unfinished() } else { Ok(()) }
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
        let first = self.part.runs.end;
        self.send_part(first)?;
        for run in runs {
            if let Err(error) = self.add_to_part(run) {
                self.write_rows();
                self.part = self.empty_part(first);
                return Err(error);
            }
        }
        self.part.tally.add_totals(totals);
        self.under_way.drain(..(self.part.runs.end - first) as usize);
        self.send_part(self.part.runs.end)
    }

    fn take_avalanches(&mut self, run: u64, first: u32, some: &[Avalanche]) -> Result<()> {
        debug_assert_eq!(self.under_way, [run]);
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
            _ => self.avalanches.push(TableName::AVALANCHES, rows),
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
