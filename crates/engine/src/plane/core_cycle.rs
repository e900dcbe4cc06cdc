//! Detects that a world repeats once its spaceships are lifted out. The world without those ships
//! is called the core.

use super::core::Core;
use super::layer::Layer;
use super::track::widened;
use crate::life::{Cells, Rect, mix};
use crate::tracker::Snapshot;

/// The cycle of a core that repeats for good, unless a ship comes near it.
#[derive(Clone, Copy)]
pub(super) struct CoreCycle {
    /// A period of the core, though not always the shortest.
    pub(super) period: u32,
    /// A box that holds all phases of the core, or None if the core is empty.
    pub(super) bounds: Option<Rect>,
}

impl CoreCycle {
    /// Describes a core that is known to repeat with this period.
    pub(super) fn of(core: &Core, period: u32) -> Self {
        let bounds = core.layers().filter_map(Layer::previous_bounds).reduce(Rect::union);
        // A pattern grows by at most one cell a step, so a margin of `period` holds every phase.
        Self { period, bounds: bounds.map(|rect| widened(rect, period)) }
    }
}

/// A copy of the core, to see whether it comes again.
struct CoreCopy {
    generation: u32,
    population: u32,
    /// The result of [`motion`], which is compared before the cells are.
    motion: u64,
    cells: Snapshot<Cells>,
}

/// The search for the core's period. It must start afresh whenever the core gains or loses a ship.
#[derive(Default)]
pub(super) struct CoreCycleSearch {
    copy: Option<CoreCopy>,
    found: Option<CoreCycle>,
}

impl CoreCycleSearch {
    /// Copies the core for later generations to be compared with, unless its period is known.
    pub(super) fn keep_copy(&mut self, core: &Core, generation: u32) {
        if self.found.is_none() {
            let population = core.population();
            let cells = core.snapshot(0, (0, 0));
            self.copy = Some(CoreCopy { generation, population, motion: motion(core), cells });
        }
    }

    /// Gives the core's cycle, once the core is known to repeat.
    pub(super) fn look(&mut self, core: &Core, generation: u32) -> Option<CoreCycle> {
        if self.found.is_none() {
            self.found = Some(CoreCycle::of(core, self.period(core, generation)?));
        }
        self.found
    }

    fn period(&self, core: &Core, generation: u32) -> Option<u32> {
        if core.layers().all(Layer::is_asleep) {
            return Some(2);
        }
        let copy = self.copy.as_ref()?;
        let is_back = copy.population == core.population()
            && copy.motion == motion(core)
            && copy.cells == core.snapshot(0, (0, 0));
        is_back.then(|| generation - copy.generation)
    }
}

/// Hashes the tiles that differ from two generations ago. Comparing this hash first spares most
/// copies of a large and quiet world.
fn motion(core: &Core) -> u64 {
    let mut hash = 0u64;
    for layer in core.layers() {
        layer.stirred_places(&mut |(column, row)| {
            let columns = layer.previous_columns_at((column, row), 0, 63);
            hash = hash.wrapping_add(mix(columns, (row << 32 ^ column) as u64));
        });
    }
    hash
}
