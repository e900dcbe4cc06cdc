//! Finds the period of a settled world on the plane, which is the least common multiple of the
//! periods of its objects.
//!
//! A run settles when its population repeats, but the population's period says little: a blinker
//! always has three cells.

use std::cell::RefCell;

use soupstat_base::error::{Error, Result};

use super::plane_run::PlaneRun;
use crate::census::{self, Census, period_of_all};
use crate::plan::{Plan, Settling};
use crate::supervisor::{Order, Supervisor};
use crate::tracker::Subject;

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
        supervisor: &mut dyn Supervisor,
    ) -> Result<Option<u32>> {
        // For nearly all soups of Life, the proof that ended the run spares the census.
        if let Some(period) = world.shortest_period().filter(|&found| found <= census::MAX_PERIOD) {
            return Ok(Some(period));
        }
        let Plan { setup, timeline, backend, .. } = self.plan;
        let census = self.census.get_or_insert_with(|| Census::on(*backend, &setup.condition));
        let (supervisor, failure) = (RefCell::new(supervisor), RefCell::new(None));
        let go_on = || {
            let polled = poll_without_saving(*supervisor.borrow_mut());
            polled.map_err(|error| failure.replace(Some(error))).is_ok()
        };
        match census.take(&world.cells_at(timeline.last), Some(settling.period), &go_on) {
            Some(objects) => Ok(period_of_all(&objects)),
            None => Err(failure.take().unwrap_or_else(Error::stop)),
        }
    }
}

/// A census cannot be saved midway, so an order to save is passed over.
fn poll_without_saving(supervisor: &mut dyn Supervisor) -> Result<()> {
    while let Order::Save = supervisor.poll(0)? {}
    Ok(())
}
