//! Estimates the time of a run's avalanches, from a trial with fewer of them.

use std::time::Duration;

use soupstat_engine::life::Setup;
use soupstat_message::Result;

use super::trial::{Extent, Trial};
use crate::measure::Selection;
use crate::work::Work;

/// The most avalanches in a run of the trial. Their durations spread so widely that fewer would
/// give a poor mean.
const TRIAL_AVALANCHES: u32 = 1000;
const START_UNTIL: Duration = Duration::from_millis(60);
const CUT_OFF: Duration = Duration::from_millis(500);

/// Estimates the seconds that one run's avalanches take, without the settling before them. An
/// avalanche costs about the same in a larger world, so the result needs no scaling by area.
pub(super) fn seconds(work: &Work, setup: &Setup) -> Result<f64> {
    let Some(wanted) = work.experiment.measures.avalanches else { return Ok(0.0) };
    let (most, last) = (wanted.min(TRIAL_AVALANCHES), work.experiment.timeline.last);
    let measures = Selection { avalanches: Some(most), ..Selection::default() };
    let runs = work.experiment.runs;
    let extent = Extent { last, runs, start_until: Some(START_UNTIL), cut_off: Some(CUT_OFF) };
    let trial = Trial::run(work, setup, &measures, extent)?;

    // The engine reports no steps while a world settles, and as many for all of its avalanches as a
    // run has generations.
    let finished = trial.tally.runs as f64;
    let done = finished + trial.steps_since_finish as f64 / f64::from(last + 1);
    let each = (trial.stepping - trial.without_steps) / done.max(1.0 / f64::from(most));
    // A run that had too few avalanches here will end early in the job too.
    let lasting = 1.0 - trial.short_runs as f64 / finished.max(1.0);
    Ok(each * (1.0 + lasting * f64::from(wanted - most) / f64::from(most)))
}
