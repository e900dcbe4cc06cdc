#![doc = include_str!("../README.md")]

mod avalanches;
pub mod census;
mod cost;
mod feature;
mod fingerprint;
mod gates;
#[cfg_attr(not(feature = "gpu"), path = "no_gpu.rs")]
mod gpu;
mod kernel;
mod lanes;
pub mod life;
pub mod limits;
mod obstacle;
mod plan;
mod plane;
mod quantity;
mod random_step;
#[cfg(test)]
mod reference;
mod saving;
mod scheduler;
mod sheet;
mod slices;
mod squares;
mod supervisor;
#[cfg(test)]
mod tests;
mod tiles;
mod tracker;
mod transpose;
mod vector;

use soupstat_message::Result;

pub use self::avalanches::replay_avalanche;
pub use self::cost::{MOST_PLANE_BYTES, Memory, UnitSize, Workload, plane_bytes};
pub use self::gpu::{Device, Gpu, devices};
pub use self::obstacle::{GPU_SIDE, Obstacle};
pub use self::plan::{
    Avalanche, FinishedRun, MAX_PLANE_PERIOD, MIN_PLANE_SETTLING, Needs, Plan, SeriesTotals,
    SeriesUse,
};
pub use self::quantity::Quantity;
pub use self::supervisor::{AVALANCHES_AT_ONCE, Order, Supervisor, WriteState};
pub use self::tiles::Universe;
pub use self::vector::{Engine, add_series};

/// Simulates the runs that the supervisor hands out on the CPU, until there are no more or it says
/// to stop.
pub fn simulate(plan: &Plan, supervisor: &mut dyn Supervisor) -> Result<()> {
    if plan.needs.avalanches > 0 {
        avalanches::simulate(plan, supervisor)
    } else {
        scheduler::simulate(plan, supervisor)
    }
}

/// Like [`simulate`], but on a GPU if there is one and the plan meets no [`Obstacle`].
pub fn simulate_on(gpu: Option<&Gpu>, plan: &Plan, supervisor: &mut dyn Supervisor) -> Result<()> {
    match gpu {
        Some(gpu) if Obstacle::of(&plan.outline()).is_none() => gpu.simulate(plan, supervisor),
        _ => simulate(plan, supervisor),
    }
}
