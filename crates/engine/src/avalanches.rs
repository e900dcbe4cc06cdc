//! Runs with avalanches, the activity that follows when one cell of a settled world is flipped.
//! Each run is simulated as usual until it settles, and then its avalanches (its chain) are
//! followed.
//!
//! A chain takes far longer than the run before it, so runs are taken one at a time.

use soupstat_message::{Result, Stop, counted, refuse};

use crate::life::Cells;
use crate::plan::{Avalanche, FinishedRun, Plan};
use crate::scheduler;
use crate::supervisor::{ListedRuns, Order, Supervisor, WriteState};
use crate::tiles::avalanche::Chain;

pub(crate) fn simulate(plan: &Plan, supervisor: &mut dyn Supervisor) -> Result<()> {
    while let Some(number) = supervisor.next_run() {
        let saved = supervisor.saved(number)?;
        if let Some(chain) = saved.as_ref().and_then(|state| Chain::resume(plan, state)) {
            drop(saved);
            chain.finish(supervisor)?;
            continue;
        }
        let mut run = settle(plan, number, saved, supervisor)?;
        match run.settled_world.take() {
            Some(world) => Chain::new(plan, run, world).finish(supervisor)?,
            None => supervisor.finish(run)?,
        }
    }
    Ok(())
}

/// Repeats avalanche `number` of a run. Gives the avalanche, and the world just after its flip.
pub fn replay_avalanche(
    plan: &Plan,
    run: u64,
    number: u64,
    stop: &dyn Stop,
) -> Result<(Avalanche, Cells)> {
    let supervisor = &mut ListedRuns::new(&[], stop);
    let mut finished = settle(plan, run, None, supervisor)?;
    let Some(world) = finished.settled_world.take() else {
        refuse!("run {run} has no avalanches, since it does not settle");
    };
    let mut chain = Chain::new(plan, finished, world);
    let mut count = 0;
    while chain.flip() {
        if count == number {
            let cells = chain.cells();
            return Ok((chain.follow(supervisor)?, cells));
        }
        chain.follow(supervisor)?;
        count += 1;
    }
    refuse!(
        "there is no avalanche {number}; run {run} has {}, numbered from 0",
        counted(count, "avalanche")
    )
}

/// Simulates the part of one run that comes before its avalanches.
fn settle(
    plan: &Plan,
    number: u64,
    saved: Option<Vec<u8>>,
    supervisor: &mut dyn Supervisor,
) -> Result<FinishedRun> {
    let mut one = OneRun { supervisor, todo: Some(number), saved, finished: None };
    scheduler::simulate(plan, &mut one)?;
    Ok(one.finished.expect("a scheduler finishes the runs that it takes"))
}

/// Hands out a single run, and keeps its result.
struct OneRun<'a> {
    supervisor: &'a mut dyn Supervisor,
    todo: Option<u64>,
    saved: Option<Vec<u8>>,
    finished: Option<FinishedRun>,
}

impl Supervisor for OneRun<'_> {
    fn stop(&self) -> &dyn Stop {
        self.supervisor.stop()
    }

    fn next_run(&mut self) -> Option<u64> {
        self.todo.take()
    }

    /// Reports no steps, since the chain reports the progress of the whole run.
    fn poll(&mut self, _: u32) -> Result<Order> {
        self.supervisor.poll(0)
    }

    fn finish(&mut self, run: FinishedRun) -> Result<()> {
        self.finished = Some(run);
        Ok(())
    }

    fn save(&mut self, run: u64, state: WriteState) -> Result<()> {
        self.supervisor.save(run, state)
    }

    fn saved(&mut self, _: u64) -> Result<Option<Vec<u8>>> {
        Ok(self.saved.take())
    }
}
