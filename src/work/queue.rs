//! The runs of one combination of settings (a condition) in progress: which are still to be given
//! to threads, and which are back.
//!
//! ```text
//!  share.start      replays.end      counted_from                                    share.end
//!  |--- earlier runs -------------------|--- new runs --------------------------------|
//!  |-have series-|-replayed-|           |=ready=|in_flight|=waiting=|in_flight|- todo -|
//!                                               ^ next
//! ```
//!
//! Rows must be written in the order of their runs. So a finished run is *waiting* until all runs
//! before it are finished too, and is then *ready* to be stored. For the same reason, earlier runs
//! that lack their rows of `populations.csv` (their series) are simulated again (*replayed*) before
//! any new run.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use soupstat_engine::Plan;
use soupstat_message::{Error, Result};
use soupstat_stats::Sums;

use super::decided::Work;
use super::unit::{Unit, UnitEnd, UnitStatus};
use crate::budget::UNIT_ROW_MEMORY;
use crate::experiment::PRECISION_STEP;
use crate::measure::Tally;
use crate::results::Part;
use crate::rows::Rows;

/// The runs that a condition already has when the runner gives it a queue.
pub(crate) struct ExistingRuns {
    /// The tally of the condition's first runs, whose rows the sink takes care of.
    pub(crate) tally: Tally,
    /// How many of the runs in `tally`, from the first run on, have their series.
    pub(crate) series_runs: u64,
    /// Parts of later runs that an earlier job saved. The queue drops any that do not fit this job.
    pub(crate) ahead: Vec<Part>,
}

impl ExistingRuns {
    pub(crate) fn only(tally: Tally) -> Self {
        Self { tally, series_runs: 0, ahead: Vec::new() }
    }
}

pub(crate) struct ConditionQueue {
    pub(crate) condition: usize,
    pub(crate) share: Range<u64>,
    /// The tally of the earlier runs, and of the parts that were already taken out for the sink.
    pub(crate) tally: Tally,
    /// The rows of the tables that are made from the sums, if a worker has already made them.
    pub(crate) condition_rows: Option<Rows>,
    /// How many runs this job did not have to simulate.
    pub(crate) reused_runs: u64,
    /// The memory of `tally`.
    pub(crate) tally_bytes: usize,
    /// The memory of the ready and the waiting parts.
    pub(crate) backlog_bytes: usize,

    /// The earlier runs that must be simulated again for their series.
    replays: Range<u64>,
    /// The first new run. The runs before it are already in `tally`.
    counted_from: u64,
    /// The first run that is wanted and not ready.
    next: u64,
    ready: VecDeque<Part>,
    /// The waiting parts, by their first run.
    waiting: BTreeMap<u64, Part>,
    /// The end and the status of each unit that is given out, by its first run.
    in_flight: BTreeMap<u64, (u64, Arc<UnitStatus>)>,
    /// The end of each range that is not given out yet, by its first run.
    todo: BTreeMap<u64, u64>,
    /// The lowest run that failed, and its error. No later run is given out.
    failure: Option<(u64, Error)>,

    /// The plans for replays and for counted runs, each made when it is first needed.
    plans: [Option<Arc<Plan>>; 2],
    /// The last unit's runs per second, and the largest unit for which that pace is trusted.
    pace: Option<(f64, u64)>,
    /// The sums of the final populations of the ready runs and of those in `tally`.
    finals: Sums,
    /// Where the condition is expected to end: at `share.end`, or earlier with a precision.
    expected_end: u64,
}

impl ConditionQueue {
    pub(crate) fn new(work: &Work, condition: usize, existing: ExistingRuns) -> Self {
        let ExistingRuns { tally, series_runs, ahead } = existing;
        let share = work.share(condition);
        let counted_from = share.start + tally.runs;
        debug_assert!(series_runs <= tally.runs && counted_from <= share.end);
        let replays = share.start + series_runs..counted_from.min(work.series_end(condition));
        let wanted = [replays.clone(), counted_from..share.end];
        let mut todo = BTreeMap::new();
        for runs in wanted.into_iter().filter(|runs| !runs.is_empty()) {
            todo.insert(runs.start, runs.end);
        }
        let mut queue = Self {
            condition,
            condition_rows: None,
            reused_runs: tally.runs,
            tally_bytes: tally.bytes(),
            backlog_bytes: 0,
            next: if replays.is_empty() { counted_from } else { replays.start },
            replays,
            counted_from,
            ready: VecDeque::new(),
            waiting: BTreeMap::new(),
            in_flight: BTreeMap::new(),
            todo,
            failure: None,
            plans: [None, None],
            pace: None,
            finals: tally.final_populations(),
            expected_end: share.end,
            share,
            tally,
        };
        queue.update_expected_end(work, counted_from);
        ahead.into_iter().for_each(|part| queue.reuse(work, part));
        queue
    }

    /// Takes a part from an earlier job, if it is just what this one would compute.
    fn reuse(&mut self, work: &Work, part: Part) {
        let Range { start, end } = part.runs;
        let Some((&from, &to)) = self.todo.range(..=start).next_back() else { return };
        if end <= to
            && part.is_counted() == (start >= self.counted_from)
            && part.series_runs == work.series_end(self.condition).clamp(start, end) - start
        {
            self.todo.remove(&from);
            self.todo.extend([(from, start), (end, to)].into_iter().filter(|(from, to)| from < to));
            self.reused_runs += part.tally.runs;
            self.accept(work, part);
        }
    }

    /// Estimates anew where a precision will end the condition. `finals` covers the runs before
    /// `end`.
    fn update_expected_end(&mut self, work: &Work, end: u64) {
        if !work.seeks_precision() {
            return;
        }
        let (experiment, runs) = (&work.experiment, end - self.share.start);
        let reach = experiment.reach(self.condition, self.finals, runs);
        let needed = experiment.runs_needed(runs, reach).unwrap_or(runs);
        self.expected_end = needed.clamp(end, self.share.end);
    }

    /// Whether all the runs that the condition needs are ready, or already taken out.
    pub(crate) fn is_complete(&self) -> bool {
        self.next == self.expected_end
    }

    /// Whether the run `next`, which all later runs wait for, has yet to be given out.
    pub(crate) fn is_held_up(&self) -> bool {
        self.todo.contains_key(&self.next)
    }

    /// The error of a failed run, once all runs before it are ready. Waiting until then keeps the
    /// error the same for any number of threads.
    pub(crate) fn failure(&self) -> Option<&Error> {
        let (run, error) = self.failure.as_ref()?;
        (*run <= self.next && !self.is_complete()).then_some(error)
    }

    pub(crate) fn parts(&self) -> impl Iterator<Item = &Part> {
        self.ready.iter().chain(self.waiting.values())
    }

    /// Whether a run is finished or no longer needed.
    pub(crate) fn is_done(&self, run: u64) -> bool {
        run < self.next
            || self.is_complete()
            || self.waiting.values().any(|part| part.runs.contains(&run))
    }

    pub(crate) fn runs_done(&self) -> u64 {
        self.tally.runs + self.parts().map(|part| part.tally.runs).sum::<u64>()
    }

    /// How many finished runs wait behind an unfinished one.
    pub(crate) fn runs_waiting(&self) -> u64 {
        self.waiting.values().map(|part| part.tally.runs).sum()
    }

    /// The number of runs that the condition is expected to have in the end.
    pub(crate) fn expected_runs(&self) -> u64 {
        self.expected_end - self.share.start
    }

    /// The steps that the units in flight have not yet sent as parts, measured in runs. Replays do
    /// not count.
    pub(crate) fn runs_under_way(&self, generations: u64) -> f64 {
        let of_unit = |(start, (end, status)): (&u64, &(u64, Arc<UnitStatus>))| {
            (status.steps.load(Relaxed) as f64 / generations as f64).min((end - start) as f64)
        };
        self.in_flight.range(self.counted_from..).map(of_unit).sum()
    }

    /// How many runs are not given out yet.
    pub(crate) fn runs_to_do(&self) -> u64 {
        self.todo.iter().map(|(start, end)| end - start).sum()
    }

    /// Cuts a unit from the lowest runs that are still to do. Returns `None` if no more are wanted
    /// for now. `later_runs` is how many runs the later conditions are known to need.
    pub(crate) fn next_unit(&mut self, work: &Work, later_runs: u64) -> Result<Option<Unit>> {
        let limit =
            self.failure.as_ref().map_or(u64::MAX, |failure| failure.0).min(self.expected_end);
        let Some(first) = self.todo.first_entry().filter(|first| *first.key() < limit) else {
            return Ok(None);
        };
        let (start, available_end) = first.remove_entry();
        let is_counted = start >= self.counted_from;
        let plan = match &mut self.plans[usize::from(is_counted)] {
            Some(plan) => plan.clone(),
            none => none.insert(Arc::new(work.plan(self.condition, is_counted)?)).clone(),
        };
        let (runs, seconds) = self.unit_size(
            work,
            &plan,
            start,
            self.runs_to_do() + available_end - start + later_runs,
        );
        let end = available_end.min(limit).min(start + runs);
        if end < available_end {
            self.todo.insert(end, available_end);
        }
        let status = Arc::<UnitStatus>::default();
        self.in_flight.insert(start, (end, status.clone()));
        let is_whole = is_counted && (start..end) == self.share;
        Ok(Some(Unit {
            plan,
            condition: self.condition,
            runs: start..end,
            seconds,
            is_counted,
            is_whole,
            status,
        }))
    }

    /// How many runs the next unit gets, and how many seconds they are meant to take. `runs_left`
    /// counts those of the whole job.
    fn unit_size(&self, work: &Work, plan: &Plan, first: u64, runs_left: u64) -> (u64, f64) {
        let (experiment, size) = (&work.experiment, work.hardware.workload_of(plan).unit_size());
        let mut runs = match self.pace {
            Some((runs_per_second, most)) => most.min((runs_per_second * size.seconds) as u64),
            None => size.first_runs,
        };
        runs = runs.min(size.most_runs);

        // A field of CSV takes about six bytes, and a row has three fields besides its quantities.
        let run_bytes = experiment.timeline.len() * 6 * (3 + plan.needs.series.len());
        let most_series = UNIT_ROW_MEMORY as u64 / run_bytes as u64;
        let mut least_runs = size.least_runs;
        if first + most_series < work.series_end(self.condition) {
            (runs, least_runs) = (runs.min(most_series), size.least_series_runs);
        }
        // Towards the end of the job, every thread should still find something to do.
        runs = runs.min(runs_left.div_ceil(work.hardware.threads as u64));
        runs = runs.max(least_runs);
        if work.seeks_precision() {
            runs = runs.min(least_runs.next_multiple_of(PRECISION_STEP) - first % PRECISION_STEP);
        }
        (runs, size.seconds)
    }

    /// Notes a unit's pace and any failure, and takes back the runs that it did not start.
    pub(crate) fn end_unit(&mut self, end: UnitEnd) {
        let UnitEnd { first_run, left, runs_per_second, failure, .. } = end;
        self.in_flight.remove(&first_run);
        if left.start > first_run {
            self.pace = Some((runs_per_second, 8 * (left.start - first_run)));
        }
        if !left.is_empty() {
            let end =
                // Replays are never joined to new runs, since they have another plan.
                if left.end == self.counted_from { None } else { self.todo.remove(&left.end) };
            self.todo.insert(left.start, end.unwrap_or(left.end));
        }
        self.failure =
            self.failure.take().into_iter().chain(failure).min_by_key(|failure| failure.0);
    }

    /// Takes a finished part, and makes ready all parts that now follow without a gap.
    pub(crate) fn accept(&mut self, work: &Work, mut part: Part) {
        if self.is_complete() {
            return;
        }
        // Neighbouring parts are joined at once, to save the memory of their separate sums. A
        // precision may end the condition at any multiple of `PRECISION_STEP`, so waiting parts are
        // not joined across one.
        let may_join = |earlier: &Part, later: &Part| {
            earlier.leads_to(later)
                && !(work.seeks_precision() && later.runs.start.is_multiple_of(PRECISION_STEP))
        };
        if self.waiting.get(&part.runs.end).is_some_and(|later| may_join(&part, later)) {
            part.append(self.waiting.remove(&part.runs.end).expect("it was just seen"));
        }
        match self.waiting.range_mut(..part.runs.start).next_back() {
            Some((_, earlier)) if may_join(earlier, &part) => earlier.append(part),
            _ => drop(self.waiting.insert(part.runs.start, part)),
        }
        while let Some(part) = self.waiting.remove(&self.next).filter(|_| !self.is_complete()) {
            self.make_ready(work, part);
        }
        if self.is_complete() {
            self.waiting.clear();
            self.cancel_units();
        }
        self.backlog_bytes = self.parts().map(Part::bytes).sum();
    }

    fn make_ready(&mut self, work: &Work, part: Part) {
        self.next = part.runs.end;
        if part.is_counted() {
            self.finals.merge(part.tally.final_populations());
            self.update_expected_end(work, self.next);
        } else if self.next == self.replays.end {
            self.next = self.counted_from;
        }
        match self.ready.back_mut() {
            Some(last) if last.leads_to(&part) => last.append(part),
            _ => self.ready.push_back(part),
        }
    }

    /// Adds the next ready part to the tally, and gives its rows and how many series they hold.
    pub(crate) fn take_ready(&mut self) -> Option<(Rows, u64)> {
        let part = self.ready.pop_front()?;
        self.backlog_bytes = self.parts().map(Part::bytes).sum();
        self.tally.merge(part.tally);
        self.tally_bytes = self.tally.bytes();
        Some((part.rows, part.series_runs))
    }

    fn cancel_units(&self) {
        self.in_flight.values().for_each(|(_, status)| status.cancelled.store(true, Relaxed));
    }
}
