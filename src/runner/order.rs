//! Hands ranges of runs (units) to the threads, and passes the finished runs, in order, to where
//! they are stored (the sink).
//!
//! ```text
//!            units                   parts                  in order
//! queue 0 ──┬─────▶ pool of threads ─────▶ channel ──┬─▶ queue 0 ─────▶ sink
//! queue 1 ──┘                                        └─▶ queue 1 (waits)
//! ```
//!
//! A condition is one combination of settings, and has one queue. Several conditions are in
//! progress (*open*) so that the threads stay busy, but only the first condition is written. Any
//! thread can take any unit, and sends its finished runs back in batches (parts). Parts that come
//! back early wait in their queue, and are called the backlog. When the backlog is large, only the
//! unit that everything waits for may start, so memory is bounded however slow a run is.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::AtomicBool;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use soupstat_message::{Error, Result, Stop};

use super::sink::{SavePoint, Sink};
use super::worker::{self, FromWorker, WorkerContext};
use crate::folder::PausedRuns;
use crate::results::rows::{self, ROWS_AT_ONCE};
use crate::rows::Rows;
use crate::system::threads::{self, SetOnDrop};
use crate::work::{ConditionQueue, Progress, Unit, Work};

/// How often the runner looks for a stop and reports progress.
const POLL: Duration = Duration::from_millis(50);

/// How the runner is stopped, where it reports progress and saves long runs, and where it starts.
pub(crate) struct Control<'a> {
    pub(crate) stop: &'a dyn Stop,
    pub(crate) report: &'a mut dyn FnMut(Progress),
    /// Where long runs are saved midway, and how often. A job without a folder has `None`.
    pub(crate) paused: Option<(&'a PausedRuns, Duration)>,
    /// The condition to start at, and the number of runs in all conditions before it.
    pub(crate) start: (usize, u64),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Ending {
    Complete,
    /// The job ended early, and the sink has each condition's runs up to the first unfinished one.
    Stopped,
    /// The job ended early without complete tables, so only the saved work is of use.
    #[default]
    Abandoned,
}

#[derive(Debug, Default)]
pub(crate) struct JobEnd {
    pub(crate) ending: Ending,
    /// The error that stopped the job. A stop by the caller gives `None`.
    pub(crate) failure: Option<Error>,
    /// How many runs this job simulated, in the conditions that were ended.
    pub(crate) new_runs: u64,
    /// How many finished runs were left out, since an earlier one was not finished.
    pub(crate) runs_waiting: u64,
}

struct Runner<'a> {
    work: &'a Work,
    sink: &'a mut dyn Sink,
    receiver: mpsc::Receiver<FromWorker>,
    /// The conditions in progress, in order.
    queues: VecDeque<ConditionQueue>,
    /// Whether the sink has begun the first condition in progress.
    has_begun: bool,
    /// The first condition that has no queue yet.
    next_condition: usize,
    /// How many units are given out and have not ended.
    in_flight: usize,
    has_unsaved_runs: bool,
    /// How many runs the ended conditions have in all.
    ended_runs: u64,
    end: JobEnd,
}

/// Does the work, and gives the results to `sink`. A stop or a failed run is reported in the
/// [`JobEnd`], and only other errors are returned.
pub(crate) fn run(work: &Work, sink: &mut dyn Sink, control: Control) -> Result<JobEnd> {
    let Control { stop, report, paused, start } = control;
    let (sender, receiver) = mpsc::channel();
    let halted = AtomicBool::new(false);
    let context = WorkerContext { work, stop: &|| stop.is_asked() || halted.is_asked(), paused };
    let mut runner = Runner {
        work,
        sink,
        receiver,
        queues: VecDeque::new(),
        has_begun: false,
        next_condition: start.0,
        in_flight: 0,
        has_unsaved_runs: false,
        ended_runs: start.1,
        end: JobEnd::default(),
    };
    let ran = threads::with_pool(work.hardware.threads, |pool| {
        pool.in_place_scope_fifo(|scope| {
            let spawn = |unit: Unit| {
                let (sender, context) = (sender.clone(), &context);
                scope.spawn_fifo(move |_| {
                    let send = |message| drop(sender.send(message));
                    let carry_out = AssertUnwindSafe(|| worker::carry_out(context, &unit, &send));
                    catch_unwind(carry_out).unwrap_or_else(|panic| send(FromWorker::Panic(panic)));
                });
            };
            // The scope waits for the threads, so they must be told to halt however this closure
            // ends, even by a panic in a callback.
            let _halt = SetOnDrop(&halted);
            runner.work_until_stopped(&spawn, stop, report)
        })
    })?;
    match ran.and_then(|()| runner.end_all()) {
        Err(error) if !error.is_stop() => Err(error),
        _ => Ok(runner.end),
    }
}

impl Runner<'_> {
    fn work_until_stopped(
        &mut self,
        spawn: &dyn Fn(Unit),
        stop: &dyn Stop,
        report: &mut dyn FnMut(Progress),
    ) -> Result<()> {
        let mut ended_in_a_row = 0;
        while !stop.is_asked() && self.end.failure.is_none() {
            self.give_out_units(spawn)?;
            if !self.write_first()? {
                break;
            }
            let first = &self.queues[0];
            let is_complete = first.is_complete();
            self.end.failure = first.failure().cloned().or_else(|| self.check_memory().err());
            // Large tables take so long to make that a stop or a kill may come meanwhile, so the
            // runs are saved first.
            if self.sink.is_time_to_save()
                || (is_complete && rows::count_of_condition(&first.tally) > 16 * ROWS_AT_ONCE)
            {
                self.save()?;
            }
            if is_complete {
                self.end_first()?;
                ended_in_a_row += 1;
            }
            if !is_complete || ended_in_a_row % 64 == 0 {
                report(self.progress());
            }
            self.receive(if is_complete { Duration::ZERO } else { POLL });
        }
        Ok(())
    }

    /// Ends each remaining condition with the runs that it has. The threads must have ended.
    fn end_all(&mut self) -> Result<()> {
        while self.receive(Duration::ZERO) {}
        debug_assert_eq!(self.in_flight, 0);
        let mut ending = Ending::Complete;
        while self.write_first()? {
            // Only the first pass of this loop has runs to save. A later save would be wrong, since
            // a job cannot resume from tables in which a condition was cut short.
            self.save()?;
            if !self.queues[0].is_complete() {
                ending = Ending::Stopped;
            }
            self.end.runs_waiting += self.queues[0].runs_waiting();
            self.end_first()?;
            if ending == Ending::Stopped
                && self.queues.is_empty()
                && !self.sink.needs_all_conditions()
            {
                break;
            }
        }
        self.end.ending = ending;
        self.end.failure.take_if(|_| ending == Ending::Complete);
        Ok(())
    }

    /// Gives the next condition a queue. Returns false if there is none.
    fn open_next(&mut self) -> Result<bool> {
        let (work, condition) = (self.work, self.next_condition);
        if condition == work.experiment.conditions().len() {
            return Ok(false);
        }
        let existing = self.sink.existing_runs(
            condition,
            work.share(condition).start,
            work.tally(condition),
        )?;
        self.queues.push_back(ConditionQueue::new(work, condition, existing));
        self.next_condition += 1;
        Ok(true)
    }

    /// The memory of the backlog: all parts in the queues, and the tallies of all but the first
    /// queue.
    fn backlog_bytes(&self) -> f64 {
        let later_sums: usize = self.queues.iter().skip(1).map(|queue| queue.tally_bytes).sum();
        (later_sums + self.queues.iter().map(|queue| queue.backlog_bytes).sum::<usize>()) as f64
    }

    fn check_memory(&self) -> Result<()> {
        let held = self.backlog_bytes() + (self.queues[0].tally_bytes + self.sink.bytes()) as f64;
        self.work.budget.check_held(held)
    }

    fn give_out_units(&mut self, spawn: &dyn Fn(Unit)) -> Result<()> {
        let budget = self.work.budget;
        let mut has_room = self.backlog_bytes() <= budget.max_backlog;
        let mut index = 0;
        while self.in_flight < budget.max_in_flight {
            if index == self.queues.len() {
                if index >= budget.max_open || !(has_room || index == 0) || !self.open_next()? {
                    break;
                }
                has_room = self.backlog_bytes() <= budget.max_backlog;
            }
            if !(has_room || index == 0 && self.queues[0].is_held_up()) {
                break;
            } else if self.queues[index].runs_to_do() == 0 {
                index += 1;
                continue;
            }
            let later_runs = self.runs_after(index)?;
            match self.queues[index].next_unit(self.work, later_runs)? {
                Some(unit) => {
                    self.in_flight += 1;
                    spawn(unit);
                }
                None => index += 1,
            }
        }
        Ok(())
    }

    /// How many runs the conditions after a queue are known to need. An earlier job may have done
    /// them all, and the threads must then share the runs of this queue.
    fn runs_after(&mut self, index: usize) -> Result<u64> {
        let budget = self.work.budget;
        let in_queues = |runner: &Self| -> u64 {
            runner.queues.iter().skip(index + 1).map(ConditionQueue::runs_to_do).sum()
        };
        if !self.sink.has_earlier_runs() {
            return Ok(in_queues(self) + self.work.runs_from(self.next_condition));
        }
        let enough = self.queues[index].runs_to_do() * (self.work.hardware.threads as u64 - 1);
        while in_queues(self) < enough
            && self.queues.len() < budget.max_open
            && self.backlog_bytes() <= budget.max_backlog
            && self.open_next()?
        {}
        Ok(in_queues(self))
    }

    /// Gives the sink all parts that the first condition has ready. Returns false if no condition
    /// is left.
    fn write_first(&mut self) -> Result<bool> {
        if self.queues.is_empty() && !self.open_next()? {
            return Ok(false);
        }
        let first = &mut self.queues[0];
        if !std::mem::replace(&mut self.has_begun, true) {
            self.sink.begin(first.condition, first.share.start)?;
        }
        while let Some((rows, series_runs)) = first.take_ready() {
            self.sink.append(rows, series_runs)?;
        }
        Ok(true)
    }

    fn save(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.has_unsaved_runs) {
            return Ok(());
        }
        let (queues, first) = (&self.queues, &self.queues[0]);
        let is_done = |condition: usize, run| match condition.checked_sub(first.condition) {
            Some(index) => queues.get(index).is_some_and(|queue| queue.is_done(run)),
            None => true,
        };
        let ahead = queues.iter().flat_map(ConditionQueue::parts).collect();
        self.sink.save(SavePoint { tally: &first.tally, ahead, is_done: &is_done })
    }

    fn end_first(&mut self) -> Result<()> {
        let Some(first) = self.queues.pop_front() else { return Ok(()) };
        let ConditionQueue { condition, tally, condition_rows, reused_runs, .. } = first;
        self.has_begun = false;
        if tally.runs == 0 {
            return Ok(());
        }
        match condition_rows {
            Some(rows) => self.sink.append(rows, 0)?,
            None if !self.work.keeps_rows() => {}
            None => rows::of_condition(&self.work.experiment, condition, &tally, |name, table| {
                self.sink.append(Rows::of_table(self.work.row_form, name, table), 0)
            })?,
        }
        self.ended_runs += tally.runs;
        self.end.new_runs += tally.runs.saturating_sub(reused_runs);
        self.sink.end(tally)
    }

    /// Handles messages from the workers, and waits up to `timeout` for the first. Returns true if
    /// it has left off early, so that the runner can look for a stop and at its memory.
    fn receive(&mut self, timeout: Duration) -> bool {
        let mut next = self.receiver.recv_timeout(timeout).ok();
        let start = Instant::now();
        while let Some(message) = next {
            let first = self.next_condition - self.queues.len();
            // A condition that has already ended wraps around to an index that no queue has.
            let index = |condition: usize| condition.wrapping_sub(first);
            match message {
                FromWorker::Part(part, condition_rows, _unread) => {
                    if let Some(queue) = self.queues.get_mut(index(part.condition)) {
                        queue.accept(self.work, *part);
                        queue.condition_rows = condition_rows;
                        self.has_unsaved_runs = true;
                    }
                }
                FromWorker::End(end) => {
                    if let Some(queue) = self.queues.get_mut(index(end.condition)) {
                        queue.end_unit(end);
                    }
                    self.in_flight -= 1;
                }
                FromWorker::Panic(panic) => resume_unwind(panic),
            }
            if start.elapsed() > POLL / 10 {
                return true;
            }
            next = self.receiver.try_recv().ok();
        }
        false
    }

    fn progress(&self) -> Progress {
        let reused = self.ended_runs - self.end.new_runs;
        Progress::of(self.work, &self.queues, self.next_condition, self.ended_runs, reused)
    }
}
