#![doc = include_str!("../README.md")]

mod avalanches;
pub mod census;
mod fingerprint;
mod kernel;
mod lanes;
pub mod life;
pub mod limits;
mod plan;
mod reading;
#[cfg(test)]
mod reference;
mod scheduler;
mod slices;
mod supervisor;
#[cfg(test)]
mod tests;
mod tiles;
mod tracker;
mod vector;

use soupstat_base::error::Result;

pub use self::avalanches::replay_avalanche;
pub use self::plan::{Avalanche, FinishedRun, MIN_PLANE_SETTLING, Needs, Plan};
pub use self::reading::Quantity;
pub use self::supervisor::{AVALANCHES_AT_ONCE, Order, Supervisor, WriteState};
pub use self::tiles::Universe;
pub use self::vector::{Backend, Engine};
use crate::life::{Condition, Grid, Timeline};

/// How many worlds on this grid keep one thread busy.
pub fn worlds_per_thread(grid: Grid, needs: &Needs, backend: Backend) -> usize {
    if lanes::suits(grid) && needs.avalanches == 0 { backend.lanes() } else { 1 }
}

/// What one thread needs to step hundreds of worlds at once, one in each bit.
pub struct Slicing {
    /// It takes more runs at hand than this, and gains most from so many.
    pub least_runs: u64,
    pub runs: u64,
    pub bytes: usize,
}

impl Slicing {
    /// None if these runs cannot be stepped like that.
    pub fn of(
        condition: &Condition,
        timeline: &Timeline,
        needs: &Needs,
        backend: Backend,
    ) -> Option<Self> {
        let bytes = slices::bytes(condition, timeline, needs, backend)?;
        let least_runs = slices::count(backend) as u64;
        Some(Self { least_runs, runs: 32 * least_runs, bytes })
    }
}

/// Simulates the runs that the supervisor hands out, until there are no more or it says to stop.
pub fn simulate(plan: &Plan, supervisor: &mut dyn Supervisor) -> Result<()> {
    if plan.needs.avalanches > 0 {
        avalanches::simulate(plan, supervisor)
    } else {
        scheduler::simulate(plan, supervisor)
    }
}
