//! Estimates what a job will cost, from short trials of a few of its conditions.

mod avalanches;
mod condition;
mod trial;

use std::time::Duration;

use soupstat_engine::MOST_PLANE_BYTES;
use soupstat_message::Result;

use self::condition::{estimate_condition, runs_at_once};
use crate::budget::{CHART_MEMORY, CHART_THREADS, TableSizes};
use crate::work::Work;

/// The most conditions that are tried.
const MAX_TRIALS: usize = 12;
/// A world with at least this many cells keeps all threads busy by itself.
const SHARED_CELLS: u64 = 1 << 22;
/// The assumed speed of writing the tables.
const BYTES_PER_SECOND: f64 = 6e8;
const CHART_SECONDS: f64 = 0.15;
/// The assumed time to open a GPU and compile for it.
const GPU_START_SECONDS: f64 = 1.0;
/// What each further thread usually adds to the memory of the charts.
const CANVAS_MEMORY: f64 = 10e6;

/// What a job will take, to within a factor of about three.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Forecast {
    /// How many runs all conditions have. With a precision, this is an estimate.
    pub runs: u64,
    /// How many of `runs` a growth keeps. `time` leaves them out.
    pub runs_reused: u64,
    /// The time from start to end, with the job's number of threads.
    pub time: Duration,
    /// The size of the tables.
    pub disk_bytes: u64,
    /// The most memory in use.
    pub memory_bytes: u64,
}

/// What a folder already has of one condition.
#[derive(Clone, Copy, Default)]
pub(crate) struct Kept {
    /// How many runs need not be computed.
    pub(crate) runs: u64,
    /// How many runs the condition will have, if the kept ones tell that.
    pub(crate) expected_runs: Option<u64>,
}

/// Estimates some `work`, less the runs that are `kept` of each condition. That list may be empty.
/// The trials are timed as one thread's work, so any current rayon pool should have only one.
pub(crate) fn forecast(work: &Work, kept: &[Kept], draws_charts: bool) -> Result<Forecast> {
    let conditions = work.experiment.conditions().len();
    let trials = conditions.min(MAX_TRIALS);
    let (mut runs, mut seconds, mut plane_bytes, mut least_runs) = (0.0, 0.0, 0.0, 1);
    let mut gpu_seconds = if work.hardware.gpu.is_some() { GPU_START_SECONDS } else { 0.0 };
    for trial in 0..trials {
        // The conditions are cut into equal stretches, and one condition stands for each. Its place
        // in the stretch varies, so that the trials meet different values of each swept setting.
        let stretch = trial * conditions / trials..(trial + 1) * conditions / trials;
        let number = stretch.start + (stretch.len() / 2 + trial) % stretch.len();
        let estimate = estimate_condition(work, number)?;
        for number in stretch {
            let kept = kept.get(number).copied().unwrap_or_default();
            let all = kept.expected_runs.map_or(estimate.runs, |runs| runs as f64);
            let new = all - kept.runs as f64;
            runs += all;
            seconds += new * estimate.seconds_per_run + estimate.seconds_for_tables;
            gpu_seconds += new * estimate.gpu_seconds_per_run;
        }
        plane_bytes = estimate.plane_bytes.max(plane_bytes);
        let (condition, needs) = (work.experiment.condition(number), work.tally(number).needs());
        least_runs = least_runs.max(runs_at_once(work, &condition, &needs)?);
    }
    let busy = (runs / least_runs as f64).ceil().clamp(1.0, work.hardware.threads as f64);
    let is_shared = work.experiment.sweep.sizes.iter().all(|size| size.cells() >= SHARED_CELLS);
    let threads = if is_shared { work.hardware.threads as f64 } else { busy };
    let amount = work.amount.capped(runs / conditions as f64);
    let bytes = TableSizes::on_disk(&work.experiment, amount).total();
    let seconds = seconds / threads
        + gpu_seconds
        + bytes / BYTES_PER_SECOND
        + if draws_charts { CHART_SECONDS } else { 0.01 };
    let memory = work.budget.expected
        + busy * plane_bytes.min(work.budget.max_plane_bytes.min(MOST_PLANE_BYTES) / 2.0);
    let more_chart_threads = (work.hardware.threads.min(CHART_THREADS) - 1) as f64;
    // The allocator may keep some of the runs' memory for other threads than those that draw.
    let chart_memory = CHART_MEMORY + more_chart_threads * CANVAS_MEMORY + memory / 2.0;
    Ok(Forecast {
        runs: runs.round() as u64,
        runs_reused: kept.iter().map(|kept| kept.runs).sum(),
        time: Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX),
        disk_bytes: bytes as u64,
        memory_bytes: if draws_charts { memory.max(chart_memory) } else { memory } as u64,
    })
}
