//! Estimates what one condition costs. A trial times a few short runs, in a smaller world if the
//! job's is large, and the time is then scaled up to the job's area, generations and runs.

use std::time::Duration;

use soupstat_engine::Needs;
use soupstat_engine::life::{Boundary, Condition, Setup, Size, Start};
use soupstat_message::Result;

use super::avalanches;
use super::trial::{Extent, Trial};
use crate::measure::Selection;
use crate::results::rows;
use crate::work::Work;

/// A trial is made larger until it takes this long.
const TRIAL_SECONDS: f64 = 0.04;
/// A soup that fills its world is cut down to this width and height for a trial.
const TRIAL_SIDE: u32 = 512;
/// Soups on the plane with at most this many cells differ widely: most soon end, and under some
/// rules a few grow for ever. Their trials therefore start with `SMALL_SOUP_RUNS` runs.
const SMALL_SOUP_CELLS: u64 = 64 * 64;
const SMALL_SOUP_RUNS: u64 = 16;
/// A trial on the plane whose generations are getting cheaper may take this long, to see whether
/// its runs end.
const CALMING_SECONDS: f64 = 0.3;
/// A trial with more runs is given up after this long, since one of the runs may never end.
const TIME_LIMIT: Duration = Duration::from_secs(3);
/// The runs that a precision needs are proportional to the variance, and a trial needs this many
/// runs to estimate the variance.
const SPREAD_RUNS: u64 = 60;
/// A trial that takes this long is not made larger to reach `SPREAD_RUNS`.
const SPREAD_SECONDS: f64 = 0.5;

/// How many runs it takes to keep one thread busy.
pub(super) fn runs_at_once(work: &Work, condition: &Condition, needs: &Needs) -> Result<u64> {
    let workload = work.hardware.workload(condition, &work.experiment.timeline, needs)?;
    Ok(workload.unit_size().least_runs)
}

pub(super) struct ConditionEstimate {
    pub(super) runs: f64,
    /// The time of one thread.
    pub(super) seconds_per_run: f64,
    /// The time to make the rows that come from the sums.
    pub(super) seconds_for_tables: f64,
    /// The time of the GPU, which more threads do not shorten.
    pub(super) gpu_seconds_per_run: f64,
    /// The memory of one world on the plane at the last generation.
    pub(super) plane_bytes: f64,
}

pub(super) fn estimate_condition(work: &Work, number: usize) -> Result<ConditionEstimate> {
    // A trial is smaller than its condition, and must not get a GPU that the condition cannot use.
    let (mut work, needs) = (work.clone(), work.tally(number).needs());
    let condition = work.experiment.condition(number);
    if !work.hardware.workload(&condition, &work.experiment.timeline, &needs)?.is_on_gpu() {
        work.hardware.gpu = None;
    }
    let (work, experiment) = (&work, &work.experiment);
    let (whole, mut setup) = (&experiment.timeline, experiment.setup(number)?);
    let size = setup.condition.size;
    if matches!(setup.start, Start::Soup) && setup.condition.soup.is_none() {
        setup.condition.size =
            Size::new(size.width().min(TRIAL_SIDE), size.height().min(TRIAL_SIDE))?;
        setup = Setup::of_soups(setup.condition, setup.seed);
    }
    let shrinkage = size.cells() as f64 / setup.condition.size.cells() as f64;
    let most_runs = (work.amount.runs.ceil() as u64).clamp(1, experiment.runs);
    let is_plane = setup.condition.boundary == Boundary::Plane;
    let runs = if is_plane && size.cells() <= SMALL_SOUP_CELLS {
        SMALL_SOUP_RUNS.min(most_runs)
    } else {
        runs_at_once(work, &setup.condition, &Needs::default())?.min(most_runs)
    };

    let measures = Selection {
        burn_in: experiment.measures.burn_in.map(|_| 0),
        avalanches: None,
        ..experiment.measures.clone()
    };
    let try_runs = |last, runs, cut_off| {
        Trial::run(work, &setup, &measures, Extent { last, runs, start_until: None, cut_off })
    };

    // The runs are made longer, and then more are added, until they take long enough to time. Time
    // and memory are modelled as powers of a run's length, with the exponents `cost_growth` and
    // `size_growth`.
    let mut trial = try_runs(whole.last.min(64), runs, None)?;
    let (mut cost_growth, mut size_growth) = (1.0, 0.0);
    while trial.last < whole.last {
        let is_calming = is_plane && cost_growth < 1.0;
        if trial.stepping >= if is_calming { CALMING_SECONDS } else { TRIAL_SECONDS } {
            break;
        }
        let longer = try_runs(whole.last.min(4 * trial.last), runs, None)?;
        let lengthening = (f64::from(longer.last) / f64::from(trial.last)).ln();
        cost_growth = (longer.stepping / trial.stepping).ln() / lengthening;
        size_growth = (longer.plane_bytes.max(1.0) / trial.plane_bytes.max(1.0)).ln() / lengthening;
        trial = longer;
    }
    let wants_more = |trial: &Trial| match work.seeks_precision() {
        true if trial.tally.runs < SPREAD_RUNS => trial.stepping + trial.adding < SPREAD_SECONDS,
        _ => trial.stepping + trial.adding < TRIAL_SECONDS,
    };
    while trial.tally.runs < most_runs && wants_more(&trial) {
        let more = most_runs.min(4 * trial.tally.runs);
        match try_runs(trial.last, more, Some(TIME_LIMIT))? {
            larger if larger.is_cut_off => break,
            larger => trial = larger,
        }
    }
    // Runs on the plane that were proved to have settled would cost no more if they were longer.
    if is_plane
        && trial.steps < trial.tally.runs * u64::from(trial.last)
        && trial.tally.unsettled_runs() == 0
    {
        (cost_growth, size_growth) = (0.0, 0.0);
    }

    // Worlds that settle stop costing time, and only on the plane can a generation get slower.
    let steepest = if is_plane { 3.0 } else { 1.0 };
    let lengthening = f64::from(whole.last.max(1)) / f64::from(trial.last.max(1));
    let stepping = trial.stepping * lengthening.powf(cost_growth.clamp(0.0, steepest));
    let (stepping, on_gpu) =
        if work.hardware.gpu.is_some() { (0.0, stepping) } else { (stepping, 0.0) };
    // What is measured of the last world costs the same however long the run was.
    let per_run = (stepping + trial.adding) / trial.tally.runs as f64 * shrinkage
        + avalanches::seconds(work, &setup)?;
    // Far parts of a world are independent, so the variance grows with its area.
    let reach = experiment.reach(number, trial.tally.final_populations(), trial.tally.runs);
    let needed =
        experiment.runs_needed(trial.tally.runs, reach.map(|reach| reach * shrinkage.sqrt()));
    let runs = needed.map_or(work.amount.runs, |needed| work.amount.runs.min(needed as f64));
    let rows = rows::count_of_condition(&trial.tally) - trial.tally.context.timeline.len();
    let rows = rows as f64 * shrinkage + whole.len() as f64;
    Ok(ConditionEstimate {
        runs,
        seconds_per_run: per_run,
        seconds_for_tables: trial.seconds_per_row() * rows * runs.min(1.0),
        gpu_seconds_per_run: on_gpu / trial.tally.runs as f64,
        plane_bytes: trial.plane_bytes * shrinkage * lengthening.powf(size_growth.clamp(0.0, 2.0)),
    })
}
