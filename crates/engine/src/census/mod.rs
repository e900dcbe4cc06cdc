//! Splits a final world into named objects.
//!
//! Live cells close enough to share a neighbour form a cluster (`cluster`). Each cluster is stepped
//! alone to see whether it repeats (`orbit`). One that does is cut into components that do not
//! affect each other (`components`), and each component is an object. The answer is remembered by
//! the cluster's shape (`catalogue`). Most worlds need no more than this.
//!
//! Where clusters do not repeat alone, or disturb each other, the world is stepped further
//! (`lookahead`) to find the clusters that belong together (`survey`).

mod apgcode;
mod catalogue;
mod cluster;
mod components;
mod decode;
mod effort;
mod fragments;
mod layout;
mod lookahead;
mod names;
mod nearby;
mod object;
mod orbit;
mod sets;
mod shape;
mod small_board;
mod stepper;
mod survey;
#[cfg(test)]
mod tests;

use soupstat_message::{Result, Stop};

use self::catalogue::Catalogue;
pub use self::decode::{decode, is_apgcode};
use self::effort::Effort;
pub use self::names::name;
pub use self::object::{ACTIVE, EDGE, Object};
pub(crate) use self::object::{common_period, period_of_all};
use self::stepper::Stepper;
use self::survey::Survey;
pub(crate) use self::survey::longest_period;
use crate::life::{Cells, Condition, Grid, Size};
use crate::vector::{Backend, Engine};

/// The memory for each cell, as measured on dense worlds that are one cluster, such as those of the
/// Maze rule. Life's ash takes a sixth of this.
const BYTES_PER_CELL: f64 = 10.0;
/// The memory for the shapes that the catalogue remembers.
const CATALOGUE_BYTES: f64 = 3e6;

/// About the most bytes that the census of a world of this size takes, whatever its period.
pub fn memory(size: Size) -> f64 {
    CATALOGUE_BYTES + BYTES_PER_CELL * size.cells() as f64
}

/// Takes the census of one condition's worlds, and gets faster as it meets the same shapes again.
pub struct Census {
    catalogue: Catalogue,
    stepper: Stepper,
}

impl Census {
    pub fn new(condition: &Condition, engine: Engine) -> Self {
        Self::on(Backend::or_portable(engine), condition)
    }

    pub(crate) fn on(backend: Backend, condition: &Condition) -> Self {
        let (grid, rule) = (Grid::of(condition), condition.rule);
        Self {
            catalogue: Catalogue::new(backend, grid, rule),
            stepper: Stepper::new(backend, grid, rule),
        }
    }

    /// Finds the objects of a world. Each live cell belongs to exactly one of them.
    ///
    /// `period` is the period with which the run settled, which on the plane is that of its
    /// population. Only a stop makes this fail.
    pub fn take(
        &mut self,
        world: &Cells,
        period: Option<u32>,
        stop: &dyn Stop,
    ) -> Result<Vec<Object>> {
        if self.stepper.rule.fills_the_void() {
            // Without empty space there are no objects to tell apart.
            let code = if period.is_some() { EDGE } else { ACTIVE };
            let all = (!world.is_empty()).then(|| (code.into(), world.population()));
            return Ok(all.into_iter().collect());
        }
        let effort = Effort::new(stop);
        Survey::new(world, period, &mut self.catalogue, &mut self.stepper, &effort).objects()
    }
}
