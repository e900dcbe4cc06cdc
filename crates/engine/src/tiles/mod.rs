//! Steps large worlds one run at a time, in squares of 64x64 cells (tiles), or on a sheet while
//! they are in motion nearly everywhere. The scheduler for the plane builds on this one.

pub(super) mod avalanche;
mod damage;
mod large_run;
mod map;
mod random_step;
mod step;
mod tile;
mod tiled_run;
mod tiling;
mod universe;

use soupstat_message::{Explain, Result};

use self::large_run::LargeRun;
pub(crate) use self::tiled_run::TiledRun;
pub use self::universe::Universe;
use super::plan::Plan;
use super::supervisor::{Order, Supervisor};
use super::tracker::{Tracker, mark_interval};
use crate::feature::Feature;
use crate::life::Boundary;
use crate::quantity::Quantity::{Activity, Damage, Population, Unrest};

/// The most generations between the fingerprints that are kept as marks. A fingerprint reads the
/// sleeping tiles too, so it is taken rarely.
const MAX_MARK_INTERVAL: u32 = 240;

pub(crate) fn offers(feature: Feature) -> bool {
    match feature {
        Feature::Boundary(Boundary::Dead | Boundary::Torus | Boundary::Plane)
        | Feature::Synchrony
        | Feature::Noise
        | Feature::Chances
        | Feature::Count(Population | Activity | Unrest | Damage)
        | Feature::Squares
        | Feature::Settling
        | Feature::OneWorld
        | Feature::AnyWorlds
        | Feature::SettledWorld => true,
    }
}

/// Simulates runs on any grid. A run on the plane is stepped to its end, which gives the results
/// that [`plane`] is tested against.
pub(super) fn simulate(plan: &Plan, supervisor: &mut dyn Supervisor) -> Result<()> {
    let interval = mark_interval(plan, MAX_MARK_INTERVAL);
    let mut world = LargeRun::new(plan);
    while let Some(run) = supervisor.next_run() {
        world.tiles.run = run;
        let mut tracker = Tracker::begin(plan, interval, supervisor.saved(run)?, &mut world)?;
        while !tracker.is_over() {
            while let Order::Save = supervisor.poll(1)? {
                if tracker.can_be_saved() {
                    supervisor.save(run, &mut |to| tracker.save(&mut world, to))?;
                }
            }
            let generation = tracker.generation();
            if generation.is_multiple_of(interval) && tracker.may_rewind() {
                world.keep_rewind_point(generation);
            }
            let place = || format!("run {run}, generation {generation}");
            let reading = world.step().map_err(|error| error.within(place()))?;
            tracker.observe(plan, reading, &mut world)?;
        }
        supervisor.finish(tracker.finish(run))?;
    }
    Ok(())
}
