//! Takes a random step in a range of a world's 64x64 squares (tiles). The tiles are first stepped
//! by the plain rule, a group at a time, and chance then acts on the group while it is in the
//! cache.

use std::sync::atomic::{AtomicBool, Ordering};

use super::step::{SteppedTile, TileRange, TileStep};
use super::tile::{Tile, differing_cells};
use crate::kernel::population;
use crate::life::Draws;
use crate::random_step::{DrawList, Numbering, RandomStep, Strip};
use crate::vector::{Backend, Lines, MAX_LANES, Task, Vector};

/// The tiles in a group. A [`TileRange`] must start at a multiple of this number.
const GROUP: usize = 64;

/// Steps a range of tiles with the draws of the step, apart from noise. Sets `can_change` if any of
/// the range's cells could have changed.
pub(super) fn step(backend: Backend, range: TileRange, draws: &Draws, can_change: &AtomicBool) {
    let TileRange { step, first, to, stepped } = range;
    let (width, rows) = (u64::from(step.map.tiling.grid.size.width), 64 / backend.lanes());
    let (mut list, mut overwritten) = (DrawList::default(), Vec::new());
    for (first, to) in (first..).step_by(GROUP).zip(to.chunks_mut(GROUP)) {
        if step.counts_unrest {
            to.clone_into(&mut overwritten);
        }
        let earlier = stepped.len();
        let by_the_rule = TileStep { counts_unrest: false, ..step };
        backend.run(TileRange { step: by_the_rule, first, to, stepped });
        let stepped = &mut stepped[earlier..];

        let mut strips = [Strip::default(); GROUP];
        for (strip, tile) in strips.iter_mut().zip(&*stepped) {
            let (column, row) = step.map.sites[tile.number as usize].position;
            strip.start = (tile.number as usize - first) * rows;
            strip.first_cell = 64 * (row as u64 * width + column as u64);
        }
        let strips = &strips[..stepped.len()];
        let lanes = backend.run(RandomStep {
            odds: &draws.odds,
            seeds: [Some(draws.seeds); MAX_LANES],
            // Each lane holds a band of `rows` rows.
            numbering: Numbering {
                strips,
                rows,
                per_row: width,
                per_lane: rows as u64 * width,
                per_bit: 1,
            },
            before: step.from[first..][..to.len()].as_flattened(),
            now: to.as_flattened_mut(),
            list: &mut list,
        });
        if lanes.contains(&true) {
            can_change.store(true, Ordering::Relaxed);
        }
        backend.run(Recount { first, tiles: to, overwritten: &overwritten, stepped });
    }
}

/// Counts the population and the unrest of a group's tiles, once chance has acted.
struct Recount<'a> {
    first: usize,
    tiles: &'a [Tile],
    /// The tiles of two generations ago. The list is empty if unrest is not counted.
    overwritten: &'a [Tile],
    stepped: &'a mut [SteppedTile],
}

impl Task for Recount<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        for stepped in self.stepped {
            let index = stepped.number as usize - self.first;
            let tile = &self.tiles[index];
            stepped.population = population(tile.vectors::<V>()).lanes().iter().sum::<u64>() as u32;
            if let Some(overwritten) = self.overwritten.get(index) {
                stepped.unrest = differing_cells::<V>(overwritten, tile);
            }
        }
    }
}
