//! Finds out that the core, which is a world without its lifted ships, repeats.

use super::core::Core;
use super::layer::Layer;
use super::track::widened;
use crate::life::{Cells, Rect, mix};
use crate::tracker::Snapshot;

/// A core that repeats for good, unless a ship comes near it.
#[derive(Clone, Copy)]
pub(super) struct Ash {
    /// Not always the shortest.
    pub(super) period: u32,
    /// Holds all its phases. None if it is empty.
    pub(super) bounds: Option<Rect>,
}

/// A copy of the core, to see whether it comes again.
struct CoreCopy {
    generation: u32,
    population: u32,
    motion: u64,
    cells: Snapshot<Cells>,
}

/// Must start afresh whenever the core gains or loses a ship.
#[derive(Default)]
pub(super) struct AshSearch {
    copy: Option<CoreCopy>,
    found: Option<Ash>,
}

impl AshSearch {
    pub(super) fn keep_copy(&mut self, core: &Core, generation: u32) {
        if self.found.is_none() {
            let population = core.population();
            let cells = core.snapshot(0, (0, 0));
            self.copy = Some(CoreCopy { generation, population, motion: motion(core), cells });
        }
    }

    pub(super) fn look(&mut self, core: &Core, generation: u32) -> Option<Ash> {
        if self.found.is_none() {
            let period = self.period(core, generation)?;
            let bounds = core.layers().filter_map(Layer::previous_bounds).reduce(Rect::union);
            // No phase can be further from this one than it has steps to get there.
            self.found = Some(Ash { period, bounds: bounds.map(|rect| widened(rect, period)) });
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

/// A hash of the tiles that are stirred, which spares most copies of a large and quiet world.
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
