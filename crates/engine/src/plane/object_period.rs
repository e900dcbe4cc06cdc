//! Finds the period of a settled world on the plane, which is the least common multiple of the
//! periods of its objects.
//!
//! A run settles when its population repeats, but the population's period says little: a blinker
//! always has three cells. The census defines the objects. Where the ships fly away for good and
//! the rest of the world (the core) repeats, their periods give the same answer far sooner.

use soupstat_message::{Result, Stop};

use super::core::Core;
use super::plane_run::PlaneRun;
use crate::census::{Census, common_period, longest_period, period_of_all};
use crate::life::Grid;
use crate::plan::{Plan, Settling};
use crate::tiles::Universe;
use crate::tracker::TrackedWorld;

pub(super) struct ObjectPeriods<'a> {
    plan: &'a Plan,
    /// The census is made when a run first needs it, and remembers shapes from run to run.
    census: Option<Census>,
}

impl<'a> ObjectPeriods<'a> {
    pub(super) fn new(plan: &'a Plan) -> Self {
        Self { plan, census: None }
    }

    /// Gives None if the census finds anything active. `world` must be in the phase of the last
    /// generation.
    pub(super) fn of(
        &mut self,
        world: &PlaneRun,
        settling: Settling,
        stop: &dyn Stop,
    ) -> Result<Option<u32>> {
        let longest =
            longest_period(Grid::PLANE, self.plan.setup.condition.rule, Some(settling.period));
        // A twin's ships are in the same fleet, and would count too.
        if !self.plan.has_twin()
            && let Some(of_core) = self.of_core(&world.core, longest, stop)?
            && let Some(of_ships) = world.periods_of_escaping_ships(of_core)
            && of_ships.iter().all(|&period| period <= longest)
        {
            return Ok(of_ships.into_iter().try_fold(of_core, common_period));
        }
        self.by_census(world, settling, stop)
    }

    /// The period of the core, if it repeats within `longest` steps.
    fn of_core(&self, core: &Core, longest: u32, stop: &dyn Stop) -> Result<Option<u32>> {
        if let Some(period) = core.short_period() {
            return Ok(Some(period));
        }
        let first = core.cells((0, 0));
        let mut copy = Universe::on(self.plan.backend, Grid::PLANE, self.plan.rule);
        copy.load(&first, None);
        for period in 1..=longest {
            stop.check()?;
            if copy.step().is_err() {
                break;
            }
            if copy.population() == core.population() && copy.cells() == first {
                return Ok(Some(period));
            }
        }
        Ok(None)
    }

    fn by_census(
        &mut self,
        world: &PlaneRun,
        settling: Settling,
        stop: &dyn Stop,
    ) -> Result<Option<u32>> {
        let Plan { setup, timeline, backend, .. } = self.plan;
        let census = self.census.get_or_insert_with(|| Census::on(*backend, &setup.condition));
        let objects = census.take(&world.cells_at(timeline.last), Some(settling.period), stop)?;
        Ok(period_of_all(&objects))
    }
}
