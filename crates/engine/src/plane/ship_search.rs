//! Finds the spaceships among the cells that are still being stepped (the core), by stepping
//! windows of 64x64 cells alone to see whether their contents move. A quick search finds the common
//! ships, and an occasional slow search finds others. A ship that is missed costs time, but changes
//! no result.

use rustc_hash::FxHashSet;

use super::core::Core;
use super::layer::Layer;
use super::ship::{Ship, ShipWindow};
use crate::life::{Block, Point, mix};

/// The most cells in a tile that the quick search tries, which is enough for a few common ships.
const COMMON_POPULATION: u32 = 40;
/// The longest period that the slow search tries.
const MAX_PERIOD: usize = 120;

pub(super) struct QuickSearch {
    /// The longest period that is tried.
    max_period: usize,
    /// For how many searches a tile is remembered at least. A ship shows the same phase at two
    /// searches only after a common multiple of its period and their interval.
    memory: u32,
    searches: u32,
    /// A hash for each sparse tile at the latest few searches, made of its place, its population
    /// and its pattern of columns.
    seen: FxHashSet<u64>,
    /// The same hashes at the `memory` searches before those.
    seen_before: FxHashSet<u64>,
}

impl QuickSearch {
    /// The common ships of Life and of most Life-like rules have period 4. Other families often
    /// have longer periods, such as 5 in tlife and 6 in Just Friends.
    pub(super) fn new(is_life_like: bool) -> Self {
        let (max_period, memory) = if is_life_like { (4, 1) } else { (8, 7) };
        let (seen, seen_before) = Default::default();
        Self { max_period, memory, searches: 0, seen, seen_before }
    }

    /// Finds the common ships that have a tile to themselves. Such a tile has few cells, in the
    /// same pattern of columns as at a recent search.
    pub(super) fn find_ships(&mut self, core: &Core, generation: u32) -> Vec<Ship> {
        self.searches += 1;
        if self.searches == self.memory {
            std::mem::swap(&mut self.seen, &mut self.seen_before);
            self.seen.clear();
            self.searches = 0;
        }
        let mut corners = Vec::new();
        for layer in core.layers() {
            layer.stirred_places(&mut |(column, row)| {
                let population = layer.previous_population_at((column, row));
                if !(1..=COMMON_POPULATION).contains(&population) {
                    return;
                }
                let columns = layer.previous_columns_at((column, row), 0, 63);
                let outline = mix(population.into(), columns >> columns.trailing_zeros());
                let hash = mix(outline, (row << 32 ^ column) as u64);
                // With a memory of one search, only a run's twin can have been seen in this one.
                let is_known = !self.seen.insert(hash) && self.memory > 1;
                if is_known || self.seen_before.contains(&hash) {
                    corners.push((64 * column, 64 * row));
                }
            });
        }
        ships_in(corners, core, generation, self.max_period)
    }
}

/// Searches around every tile in which something moves. The windows have a different offset each
/// time, so that a ship that flies along an edge between tiles is found too.
pub(super) fn slow_search(core: &Core, generation: u32) -> Vec<Ship> {
    let [dx, dy] = [0, 1].map(|axis| (mix(axis, generation.into()) % 64) as i64);
    let mut corners = Vec::new();
    for layer in core.layers() {
        layer.stirred_places(&mut |(column, row)| {
            let (x, y) = (64 * column + dx, 64 * row + dy);
            corners.extend([(x - 64, y - 64), (x, y - 64), (x - 64, y), (x, y)]);
        });
    }
    ships_in(corners, core, generation, MAX_PERIOD)
}

/// Finds the ships that are alone in the windows at `corners`. Any two windows must be the same or
/// not overlap.
fn ships_in(mut corners: Vec<Point>, core: &Core, generation: u32, max_period: usize) -> Vec<Ship> {
    corners.sort_unstable();
    corners.dedup();
    let step = |block: &Block| core.step_alone(block);
    let mut ships = Vec::new();
    for corner in corners {
        let mut window: ShipWindow = [[0; 64]; 2];
        for (block, layer) in window.iter_mut().zip(core.layers()) {
            *block = previous_window(layer, corner);
        }
        ships.extend(Ship::trace(window, corner, generation - 1, max_period, step));
    }
    ships
}

/// The 64x64 cells from a corner, in the generation before the present one.
fn previous_window(layer: &dyn Layer, (x, y): Point) -> Block {
    let block = |right: i64, down: i64| layer.block(1, ((x >> 6) + right, (y >> 6) + down));
    if x & 63 == 0 && y & 63 == 0 {
        return block(0, 0);
    }
    let west = [block(0, 0), block(0, 1)];
    let east = [block(1, 0), block(1, 1)];
    std::array::from_fn(|row| {
        let row = row + (y & 63) as usize;
        let both =
            u128::from(east.as_flattened()[row]) << 64 | u128::from(west.as_flattened()[row]);
        (both >> (x & 63)) as u64
    })
}
