//! Estimates a job from short trials of a few of its conditions.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::unit::{self, Unit};
use super::work::Work;
use crate::engine::{Plan, worlds_per_thread};
use crate::error::Result;
use crate::life::{Boundary, Size, Timeline};
use crate::results::Closing;
use crate::stats::{Summary, Tally};

const MAX_TRIALS: usize = 12;
const TRIAL_SECONDS: f64 = 0.04;
/// A trial's world has at most this side.
const TRIAL_SIDE: u32 = 512;
const BYTES_PER_SECOND: f64 = 6e8;
const CHART_SECONDS: f64 = 0.15;

/// What a job will take, to within a factor of about three.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Forecast {
    /// The runs of all conditions; with a precision, a guess.
    pub runs: u64,
    /// The time on the job's threads.
    pub time: Duration,
    /// The size of the tables.
    pub disk_bytes: u64,
    /// The most memory in use.
    pub memory_bytes: u64,
}

pub(super) fn measure(work: &Work, draws_charts: bool) -> Result<Forecast> {
    let conditions = work.experiment.conditions().len();
    let trials = conditions.min(MAX_TRIALS);
    let (mut runs, mut seconds, mut bytes, mut lanes) = (0.0, 0.0, 0.0, 1);
    for trial in 0..trials {
        // One from each stretch of the conditions, at a changing place so that no list is favoured.
        let stretch = trial * conditions / trials..(trial + 1) * conditions / trials;
        let number = stretch.start + (stretch.len() / 2 + trial) % stretch.len();
        let plan = unit::plan(&work.experiment, number, work.backend)?;
        lanes = lanes.max(worlds_per_thread(plan.setup.condition.grid(), work.backend));
        let (per_run, closing, tally) = try_out(work, plan, number);
        let expected =
            work.experiment.runs_needed(&tally).unwrap_or(u64::MAX).min(work.runs(number));
        let weight = stretch.len() as f64;
        runs += weight * expected as f64;
        seconds += weight * (per_run * expected as f64 + closing);
        bytes += weight * work.table_bytes(number, expected).iter().sum::<f64>();
    }
    let threads = if lanes > 1 {
        (runs / lanes as f64).ceil().clamp(1.0, work.threads as f64)
    } else {
        work.threads as f64
    };
    let seconds = seconds / threads
        + bytes / BYTES_PER_SECOND
        + if draws_charts { CHART_SECONDS } else { 0.01 };
    let time = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    Ok(Forecast {
        runs: runs as u64,
        time,
        disk_bytes: bytes as u64,
        memory_bytes: work.memory as u64,
    })
}

/// The seconds of one run and of the condition's tables, and the trial's tally.
fn try_out(work: &Work, mut plan: Plan, number: usize) -> (f64, f64, Tally) {
    let (whole, size) = (plan.timeline, plan.setup.condition.size);
    if plan.setup.pattern.is_none() {
        plan.setup.condition.size =
            Size { width: size.width.min(TRIAL_SIDE), height: size.height.min(TRIAL_SIDE) };
    }
    let shrinkage = size.cells() as f64 / plan.setup.condition.size.cells() as f64;
    let lanes = worlds_per_thread(plan.setup.condition.grid(), plan.backend) as u64;
    // Worlds that settle stop costing, and only on the plane can a generation grow dearer.
    let steepest = if plan.setup.condition.boundary == Boundary::Plane { 2.0 } else { 1.0 };
    let mut trial = |last: u32, runs: u64, with_census: bool| {
        plan.keeps_last_world = with_census;
        plan.timeline = Timeline { last, burn_in: whole.burn_in.map(|_| 0), ..whole };
        let unit = Unit {
            plan: Arc::new(plan.clone()),
            condition: number,
            runs: 0..runs,
            is_new: true,
            series_runs: Some(0),
        };
        let harvest = unit.run(&|_| true);
        harvest
            .map_or((0.0, Tally::default()), |harvest| (harvest.time.as_secs_f64(), harvest.tally))
    };

    // Longer and then more runs, until they take long enough to time.
    let (mut last, mut runs, mut growth) = (whole.last.min(64), lanes, 1.0);
    let (mut seconds, mut tally) = trial(last, runs, false);
    while seconds < TRIAL_SECONDS && (last < whole.last || runs < work.runs(number)) {
        let (shorter, quicker) = (last, seconds);
        if last < whole.last {
            last = whole.last.min(4 * last)
        } else {
            runs *= 4
        }
        (seconds, tally) = trial(last, runs, false);
        growth = (seconds / quicker).ln() / (f64::from(last) / f64::from(shorter)).ln();
    }
    let stretch = if last < whole.last {
        (f64::from(whole.last) / f64::from(last)).powf(growth.clamp(0.0, steepest))
    } else {
        1.0
    };
    // A census costs the same however long the run was.
    let census =
        if work.experiment.census { (trial(last, runs, true).0 - seconds).max(0.0) } else { 0.0 };
    let per_run =
        (seconds * stretch + census) / runs.min(work.runs(number).max(1)) as f64 * shrinkage;

    let (start, experiment) = (Instant::now(), &work.experiment);
    if tally.runs > 0 {
        let summary =
            Summary::new(plan.setup.condition, plan.timeline, experiment.confidence, tally.clone());
        std::hint::black_box(Closing::new(experiment, number, &summary));
    }
    (
        per_run,
        start.elapsed().as_secs_f64() * whole.len() as f64 / plan.timeline.len() as f64,
        tally,
    )
}
