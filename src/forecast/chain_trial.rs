//! Estimates the seconds that a run's avalanches (its chain) will take, by timing some short
//! chains.

use std::time::{Duration, Instant};

use soupstat_engine::life::Setup;
use soupstat_engine::{FinishedRun, Needs, Order, Plan, Supervisor};
use soupstat_message::{Never, Result, Stop, stop_error};

use crate::runner::work::Work;

/// The most avalanches in a trial's chain. Their durations spread so widely that fewer would give a
/// poor mean.
const TRIAL_AVALANCHES: u32 = 1000;
/// No further chain is started after this time.
const ENOUGH_TIME: Duration = Duration::from_millis(60);
/// The chain under way is cut off after this time.
const TIME_LIMIT: Duration = Duration::from_millis(500);

struct ChainTrial {
    start: Instant,
    next_run: u64,
    runs: u64,
    polls: u32,
    /// The most avalanches in a chain.
    most: u32,
    /// When the chain under way first reported steps.
    since: Option<Instant>,
    /// The time that the finished chains took.
    time: Duration,
    /// The steps that the chain under way has reported. A whole chain reports as many steps as a
    /// run has generations.
    steps: u64,
    /// The number of finished chains.
    finished: u32,
    /// The finished chains with fewer than `most` avalanches, which will end early in the job too.
    short: u32,
}

/// Estimates the seconds that one run's chain takes, without the settling before the chain. An
/// avalanche costs about the same in a larger world, so the result needs no scaling by area.
pub(crate) fn seconds(work: &Work, setup: &Setup) -> Result<f64> {
    let Some(wanted) = work.experiment.measures.avalanches else { return Ok(0.0) };
    let most = wanted.min(TRIAL_AVALANCHES);
    let needs = Needs { settling: true, avalanches: most, ..Needs::default() };
    let plan =
        Plan::new(setup.clone(), work.experiment.timeline.clone(), needs, work.hardware.engine)?;
    let mut trial = ChainTrial {
        start: Instant::now(),
        next_run: 0,
        runs: work.experiment.runs,
        polls: 0,
        most,
        since: None,
        time: Duration::ZERO,
        steps: 0,
        finished: 0,
        short: 0,
    };
    match soupstat_engine::simulate(&plan, &mut trial) {
        Err(error) if !error.is_stop() => return Err(error),
        _ => {}
    }
    let time = trial.time + trial.since.map_or(Duration::ZERO, |since| since.elapsed());
    let chains = f64::from(trial.finished) + trial.steps as f64 / f64::from(plan.timeline.last + 1);
    let each = time.as_secs_f64() / chains.max(1.0 / f64::from(most));
    let lasting = 1.0 - f64::from(trial.short) / f64::from(trial.finished.max(1));
    Ok(each * (1.0 + lasting * f64::from(wanted - most) / f64::from(most)))
}

impl Supervisor for ChainTrial {
    fn stop(&self) -> &dyn Stop {
        &Never
    }

    fn next_run(&mut self) -> Option<u64> {
        let wants_more = self.next_run == 0 || self.start.elapsed() < ENOUGH_TIME;
        self.next_run += 1;
        (wants_more && self.next_run <= self.runs).then_some(self.next_run - 1)
    }

    fn poll(&mut self, steps: u32) -> Result<Order> {
        if steps > 0 {
            self.since.get_or_insert_with(Instant::now);
            self.steps += u64::from(steps);
        }
        self.polls += 1;
        if self.polls.is_multiple_of(256) && self.start.elapsed() > TIME_LIMIT {
            return Err(stop_error());
        }
        Ok(Order::GoOn)
    }

    fn finish(&mut self, run: FinishedRun) -> Result<()> {
        self.time += self.since.take().map_or(Duration::ZERO, |since| since.elapsed());
        self.steps = 0;
        self.finished += 1;
        self.short += u32::from(run.avalanches.count < self.most);
        Ok(())
    }
}
