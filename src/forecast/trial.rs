//! Times a few runs.

use std::ops::Range;
use std::time::Duration;

use soupstat_engine::life::{Boundary, Setup, Timeline};
use soupstat_engine::{FinishedRun, Order, Plan, SeriesTotals, Supervisor};
use soupstat_message::{Never, Result, Stop};
use web_time::Instant;

use crate::experiment::PRECISION_STEP;
use crate::measure::{Context, Scratch, Selection, Tally};
use crate::results::rows::ROWS_AT_ONCE;
use crate::table::{Table, write_rows};
use crate::work::Work;

/// The clock is read once in so many polls, so that reading it does not slow what is timed.
const POLLS_BETWEEN_READINGS: u64 = 64;

/// How much a trial does.
pub(super) struct Extent {
    /// The last generation of each run.
    pub(super) last: u32,
    pub(super) runs: u64,
    /// The time after which no further run is started.
    pub(super) start_until: Option<Duration>,
    /// The time at which the runs under way are given up.
    pub(super) cut_off: Option<Duration>,
}

/// What the runs of a trial took.
pub(super) struct Trial {
    pub(super) last: u32,
    /// The sums of the runs that were finished.
    pub(super) tally: Tally,
    pub(super) is_cut_off: bool,
    /// How many generations the engine reported, in all and since a run last finished.
    pub(super) steps: u64,
    pub(super) steps_since_finish: u64,
    /// The seconds spent in the engine.
    pub(super) stepping: f64,
    /// The part of those seconds between the end of one run and the first steps of the next.
    pub(super) without_steps: f64,
    /// The seconds spent adding runs to the tally.
    pub(super) adding: f64,
    /// How many runs had fewer avalanches than were asked for.
    pub(super) short_runs: u64,
    /// The memory of the largest final world, on the plane.
    pub(super) plane_bytes: f64,
}

impl Trial {
    pub(super) fn run(
        work: &Work,
        setup: &Setup,
        measures: &Selection,
        extent: Extent,
    ) -> Result<Self> {
        let Extent { last, runs, start_until, cut_off } = extent;
        let timeline = Timeline::new(last, work.experiment.timeline.every);
        let (condition, engine) = (setup.condition, work.hardware.engine);
        let context =
            Context { condition, timeline: timeline.clone(), engine, ..work.experiment.context(0) };
        let tally = measures.tally(context);
        let mut plan = Plan::new(setup.clone(), timeline, tally.needs(), engine)?
            .limited_to(work.budget.max_plane_bytes);
        // Compiling for a GPU is no part of the time of a run.
        let gpu = work.hardware.gpu.as_deref();
        gpu.map(|gpu| gpu.check(&plan, runs, &Never)).transpose()?;
        if condition.boundary == Boundary::Plane {
            plan.needs.add_world(last);
        }
        let mut stopwatch = Stopwatch {
            todo: 0..runs,
            most_at_hand: if work.seeks_precision() { PRECISION_STEP } else { runs },
            avalanches: plan.needs.avalanches,
            start_until: Deadline::after(start_until),
            cut_off: Deadline::after(cut_off),
            polls: 0,
            scratch: tally.new_scratch(),
            trial: Self {
                last,
                tally,
                is_cut_off: false,
                steps: 0,
                steps_since_finish: 0,
                stepping: 0.0,
                without_steps: 0.0,
                adding: 0.0,
                short_runs: 0,
                plane_bytes: 0.0,
            },
            start: Instant::now(),
            waiting_since: Some(Instant::now()),
        };
        match soupstat_engine::simulate_on(gpu, &plan, &mut stopwatch) {
            Err(error) if error.is_stop() => stopwatch.trial.is_cut_off = true,
            simulated => simulated?,
        }
        stopwatch.end_waiting();
        stopwatch.trial.stepping = stopwatch.start.elapsed().as_secs_f64() - stopwatch.trial.adding;
        Ok(stopwatch.trial)
    }

    /// Times one row of the tables that are made from the sums when a condition ends.
    pub(super) fn seconds_per_row(&self) -> f64 {
        let (start, mut count, mut text) = (Instant::now(), 0, Vec::new());
        for (name, rows) in self.tally.tables() {
            let rows = rows.min(ROWS_AT_ONCE);
            write_rows(&Table::new(self.tally.columns(name, 0..rows)), &mut text);
            count += rows;
        }
        start.elapsed().as_secs_f64() / count as f64
    }
}

/// A stop that comes at a certain time, if at all.
struct Deadline(Option<Instant>);

impl Deadline {
    fn after(time: Option<Duration>) -> Self {
        Self(time.map(|time| Instant::now() + time))
    }
}

impl Stop for Deadline {
    fn is_asked(&self) -> bool {
        self.0.is_some_and(|deadline| Instant::now() > deadline)
    }
}

/// Hands a trial's runs to the engine, and keeps the times.
struct Stopwatch {
    trial: Trial,
    start_until: Deadline,
    cut_off: Deadline,
    todo: Range<u64>,
    /// The most runs that the engine is told to expect.
    most_at_hand: u64,
    /// How many avalanches each run should have.
    avalanches: u32,
    polls: u64,
    scratch: Scratch,
    start: Instant,
    /// When a run last finished, unless steps were reported since.
    waiting_since: Option<Instant>,
}

impl Stopwatch {
    fn end_waiting(&mut self) {
        if let Some(since) = self.waiting_since.take() {
            self.trial.without_steps += since.elapsed().as_secs_f64();
        }
    }
}

impl Supervisor for Stopwatch {
    fn stop(&self) -> &dyn Stop {
        &self.cut_off
    }

    fn next_run(&mut self) -> Option<u64> {
        self.todo.next().filter(|&run| run == 0 || !self.start_until.is_asked())
    }

    fn runs_left(&self) -> u64 {
        // A precision keeps the job's units small, and the trial should get the same scheduler.
        self.most_at_hand.min(self.todo.end - self.todo.start)
    }

    fn poll(&mut self, steps: u32) -> Result<Order> {
        if steps > 0 {
            self.end_waiting();
            self.trial.steps += u64::from(steps);
            self.trial.steps_since_finish += u64::from(steps);
        }
        self.polls += 1;
        if self.polls.is_multiple_of(POLLS_BETWEEN_READINGS) {
            self.cut_off.check()?;
        }
        Ok(Order::GoOn)
    }

    fn summable_from(&self, _: u64) -> u64 {
        u64::MAX
    }

    fn finish_summed(
        &mut self,
        totals: &[SeriesTotals],
        runs: &mut dyn Iterator<Item = FinishedRun>,
    ) -> Result<()> {
        self.trial.tally.add_totals(totals);
        for run in runs {
            self.finish(run)?;
        }
        Ok(())
    }

    fn finish(&mut self, run: FinishedRun) -> Result<()> {
        self.end_waiting();
        let (start, trial) = (Instant::now(), &mut self.trial);
        if trial.tally.context.condition.boundary == Boundary::Plane {
            trial.plane_bytes =
                trial.plane_bytes.max(soupstat_engine::plane_bytes(run.last_world()));
        }
        trial.tally.add(&run, &mut self.scratch, &Never)?;
        trial.short_runs += u64::from(run.avalanches.count < self.avalanches);
        trial.steps_since_finish = 0;
        let end = Instant::now();
        trial.adding += (end - start).as_secs_f64();
        self.waiting_since = Some(end);
        Ok(())
    }
}
