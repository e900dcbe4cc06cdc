//! Steps runs on the unbounded plane, and ends a run early once its counts of cells are proved to
//! repeat for ever.
//!
//! Spaceships (ships) that fly in empty space are found (`ship_search`) and lifted out of the
//! world. The lifted ships form the *fleet*, and each is put back before anything can reach it.
//! What stays behind is the *core*, and only the core is stepped.
//!
//! Once the core repeats (`core_cycle`), and no ship can ever meet the core or another ship
//! (`track`), all counts of cells (readings) repeat too. The tracker then fills in the rest of the
//! run. The proof holds for any rule.

mod board;
mod core;
mod core_cycle;
mod fleet;
mod layer;
mod object_period;
mod plane_run;
mod ship;
mod ship_search;
mod track;

use std::ops::Range;

use soupstat_message::Result;

use self::fleet::CHECK_INTERVAL;
use self::object_period::ObjectPeriods;
use self::plane_run::PlaneRun;
use crate::feature::Feature;
use crate::life::Boundary;
use crate::plan::{FinishedRun, Plan};
use crate::quantity::Quantity::{Activity, Damage, Population, Unrest};
use crate::quantity::Reading;
use crate::supervisor::{Order, Supervisor};
use crate::tracker::Tracker;

pub(crate) fn offers(feature: Feature) -> bool {
    match feature {
        Feature::Boundary(Boundary::Plane)
        | Feature::Count(Population | Activity | Unrest | Damage)
        | Feature::Squares
        | Feature::Settling
        | Feature::OneWorld
        | Feature::AnyWorlds => true,
        Feature::Boundary(Boundary::Dead | Boundary::Torus)
        | Feature::Synchrony
        | Feature::Noise
        | Feature::Chances
        | Feature::SettledWorld => false,
    }
}

pub(crate) fn simulate(plan: &Plan, supervisor: &mut dyn Supervisor) -> Result<()> {
    let mut world = PlaneRun::new(plan);
    let mut readings = [Reading::default(); CHECK_INTERVAL as usize];
    let mut object_periods = ObjectPeriods::new(plan);
    while let Some(run) = supervisor.next_run() {
        world.core.tiles.run = run;
        // The interval between fingerprints does not matter, since none are taken on the plane.
        let mut tracker = Tracker::begin(plan, 1, supervisor.saved(run)?, &mut world)?;
        let mut object_period = None;
        while !tracker.is_over() {
            let quiet = tracker.quiet_steps().min(world.steps_at_once() - 1);
            while let Order::Save = supervisor.poll(quiet as u32 + 1)? {
                // A settled run is all but over, and a saved state has no place for its period.
                if tracker.can_be_saved() && tracker.settling().is_none() {
                    supervisor.save(run, &mut |to| tracker.save(&mut world, to))?;
                }
            }
            world.advance(&mut readings[..=quiet])?;
            let values = |quantity, steps: Range<usize>| {
                readings[steps].iter().map(move |reading| reading[quantity])
            };
            tracker.skip(plan, quiet, values);
            tracker.observe(plan, readings[quiet], &mut world)?;
            if let (Some(settling), None) = (tracker.settling(), object_period) {
                object_period = Some(object_periods.of(&world, settling, supervisor.stop())?);
            }
            if let Some(period) = world.period() {
                tracker.expect_period(plan, period, &world);
            }
        }
        let object_period = object_period.flatten();
        supervisor.finish(FinishedRun { object_period, ..tracker.finish(run) })?;
    }
    Ok(())
}
