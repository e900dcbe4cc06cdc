#![doc = include_str!("../README.md")]

mod avalanches;
pub mod census;
mod cost;
mod encoding;
mod feature;
mod fingerprint;
mod gates;
mod gpu;
mod kernel;
mod lanes;
pub mod life;
pub mod limits;
mod plan;
mod quantity;
mod random_step;
#[cfg(test)]
mod reference;
mod scheduler;
mod slices;
mod squares;
mod supervisor;
#[cfg(test)]
mod tests;
mod tiles;
mod tracker;
mod vector;

use soupstat_message::Result;

pub use self::avalanches::replay_avalanche;
pub use self::cost::{MOST_PLANE_BYTES, Memory, UnitSize, Workload, plane_bytes};
pub use self::gpu::{Device, GPU_SIDE, Gpu, Obstacle, devices};
pub use self::plan::{
    Avalanche, FinishedRun, MIN_PLANE_SETTLING, Needs, Plan, SeriesTotals, SeriesUse,
};
pub use self::quantity::Quantity;
pub use self::supervisor::{AVALANCHES_AT_ONCE, Order, Supervisor, WriteState};
pub use self::tiles::Universe;
pub use self::vector::{Engine, add_series};

/// Simulates the runs that the supervisor hands out, until there are no more or it says to stop.
pub fn simulate(plan: &Plan, supervisor: &mut dyn Supervisor) -> Result<()> {
    if plan.needs.avalanches > 0 {
        avalanches::simulate(plan, supervisor)
    } else {
        scheduler::simulate(plan, supervisor)
    }
}
