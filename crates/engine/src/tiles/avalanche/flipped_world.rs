//! A settled world after one cell was flipped. It is copied, compared and hashed only where the
//! resulting activity (the avalanche) has reached.
//!
//! A tile is *touched* once it has been awake since the flip. Every other tile has slept all along,
//! so the universe's two buffers still hold its even and its odd generations. A copy of the world
//! therefore needs only the touched tiles. A tile that is missing from a copy was, at the time of
//! the copy, still as it was at the flip.

use serde::{Deserialize, Serialize};
use soupstat_message::Result;

use super::candidates::Candidates;
use super::tile_set::TileSet;
use crate::life::{Block, Cells, Grid, Point, words_per_row};
use crate::plan::Plan;
use crate::tiles::Universe;
use crate::tracker::{Rewindable, Snapshot};

/// A copy of the world at some generation of the avalanche.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct TouchedTiles {
    generation: u32,
    size: u64,
    /// For each tile that was touched by then, its 64 rows in the latest even generation, and
    /// then in the latest odd one.
    rows: Vec<u64>,
}

impl TouchedTiles {
    fn add_tile(&mut self, universe: &Universe, generation: u32, number: u32) {
        for parity in [0, 1] {
            let tile = universe.tile(steps_back_to(parity, generation), number);
            self.rows.extend(universe.bands().unpack(tile));
        }
    }

    fn block(&self, index: usize, parity: usize) -> Option<&Block> {
        self.rows.as_chunks().0.get(2 * index + parity)
    }
}

/// How far back from a generation the latest even (0) or odd (1) one lies.
fn steps_back_to(parity: usize, generation: u32) -> usize {
    (generation as usize ^ parity) % 2
}

/// All that it takes to go on with an avalanche.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedWorld {
    /// The present generation and the previous one.
    cells: [Cells; 2],
    touched: Vec<u32>,
    at_flip: TouchedTiles,
    generation: u32,
    size: u64,
}

/// Each tile's share of the fingerprint, for each of the universe's two buffers. Only stale tiles
/// are hashed again.
#[derive(Default)]
struct FingerprintCache {
    salt: Option<u64>,
    of_tiles: Vec<[u64; 2]>,
    sums: [u64; 2],
    stale: TileSet,
}

pub(super) struct FlippedWorld {
    universe: Universe,
    /// The generations since the flip.
    pub(super) generation: u32,
    /// The avalanche's size so far: the sum of the unrest up to two generations ago. Later unrest
    /// is not known yet.
    pub(super) size: u64,
    touched: TileSet,
    at_flip: TouchedTiles,
    /// Copies of two earlier generations, the older first.
    rewind_points: [Option<TouchedTiles>; 2],
    fingerprints: FingerprintCache,
    /// The cells that may be flipped, for each of the universe's two buffers.
    candidates: [Candidates; 2],
    /// Whether [`FlippedWorld::is_still`] found the world still before the flip.
    was_still: bool,
    /// Whether the world has been found still since the flip.
    is_known_still: bool,
    /// The tile that was last found to change.
    changing_tile: Option<u32>,
}

impl FlippedWorld {
    /// Loads a settled world, which is yet to be flipped.
    pub(super) fn new(plan: &Plan, cells: &Cells) -> Self {
        let condition = plan.setup.condition;
        let universe = Universe::on(plan.backend, Grid::of(&condition), plan.rule);
        let mut universe = universe.with_all_tiles().counting(false, true);
        universe.load(cells, None);
        let mut candidates = [(); 2].map(|()| Candidates::new(plan.backend, condition.size));
        for number in universe.tile_numbers() {
            candidates.iter_mut().for_each(|candidates| _ = candidates.stale.insert(number));
        }
        Self {
            universe,
            generation: 0,
            size: 0,
            touched: TileSet::default(),
            at_flip: TouchedTiles::default(),
            rewind_points: [None, None],
            fingerprints: FingerprintCache::default(),
            candidates,
            was_still: false,
            is_known_still: false,
            changing_tile: None,
        }
    }

    pub(super) fn save(&self) -> SavedWorld {
        SavedWorld {
            cells: [self.universe.cells(), self.universe.previous_cells()],
            touched: self.touched.members().into(),
            at_flip: self.at_flip.clone(),
            generation: self.generation,
            size: self.size,
        }
    }

    pub(super) fn resume(plan: &Plan, saved: SavedWorld) -> Self {
        let SavedWorld { cells: [now, before], touched, at_flip, generation, size } = saved;
        let mut world = Self { at_flip, generation, size, ..Self::new(plan, &now) };
        let (first, across) = (world.universe.tile_numbers().start, plan.setup.condition.size);
        for ((column, row), block) in before.blocks() {
            let number = first + (row * words_per_row(across) as i64 + column) as u32;
            world.universe.put(1, number, world.universe.bands().pack(block));
        }
        touched.into_iter().for_each(|number| _ = world.touched.insert(number));
        world.touch_awake_tiles();
        world
    }

    /// Starts an avalanche at the cell that a random number chooses, unless the world is empty.
    pub(super) fn flip(&mut self, draw: u64) -> Option<Point> {
        while let Some(number) = self.touched.pop() {
            self.candidates.iter_mut().for_each(|candidates| _ = candidates.stale.insert(number));
        }
        let (x, y) = self.candidates[self.universe.parity()].choose(&self.universe, draw)?;
        self.universe.flip_row(0, (x / 64, y / 64), y as usize % 64, 1 << (x % 64));
        (self.generation, self.size, self.rewind_points) = (0, 0, [None, None]);
        self.was_still = std::mem::take(&mut self.is_known_still);
        self.at_flip.rows.clear();
        self.touch_awake_tiles();
        Some((x, y))
    }

    #[inline]
    fn touch_awake_tiles(&mut self) {
        for number in self.universe.awake_numbers() {
            if self.touched.insert(number) {
                self.at_flip.add_tile(&self.universe, self.generation, number);
            }
        }
    }

    fn wake_touched_tiles(&mut self) {
        self.touched.members().iter().for_each(|&number| self.universe.wake(number));
    }

    /// Steps one generation, and tells whether the world is now what it was two generations before.
    #[inline]
    pub(super) fn step(&mut self) -> Result<bool> {
        self.universe.awake_numbers().for_each(|number| _ = self.fingerprints.stale.insert(number));
        self.universe.step()?;
        self.generation += 1;
        self.touch_awake_tiles();
        if self.generation == 1 {
            // Generation 0 is not the result of a step, so no tile near the flip may sleep through
            // the second step.
            self.wake_touched_tiles();
            return Ok(false);
        }
        self.size += u64::from(self.universe.unrest());
        Ok(self.universe.unrest() == 0)
    }

    pub(super) fn population(&self) -> u32 {
        self.universe.population()
    }

    pub(super) fn cells(&self) -> Cells {
        self.universe.cells()
    }

    /// Whether a tile differs from the generation before.
    fn is_changing(&self, number: u32) -> bool {
        self.universe.tile(0, number) != self.universe.tile(1, number)
    }

    fn changing_tiles(&self) -> impl Iterator<Item = u32> {
        self.universe.tile_numbers().filter(|&number| self.is_changing(number))
    }

    /// Whether the world equals its previous generation.
    ///
    /// If the world was still before the flip, only a touched tile can change. Otherwise the tile
    /// that changed after the last avalanche very likely still does, so it is tried first.
    pub(super) fn is_still(&mut self) -> bool {
        let is_changing = |&number: &u32| self.is_changing(number);
        let found = if self.was_still {
            self.touched.members().iter().copied().find(is_changing)
        } else {
            self.changing_tile.filter(is_changing).or_else(|| self.changing_tiles().next())
        };
        (self.changing_tile, self.is_known_still) = (found, found.is_none());
        self.is_known_still
    }

    fn copy(&self) -> TouchedTiles {
        let rows = Vec::with_capacity(self.at_flip.rows.len());
        let mut copy = TouchedTiles { generation: self.generation, size: self.size, rows };
        for &number in self.touched.members() {
            copy.add_tile(&self.universe, self.generation, number);
        }
        copy
    }

    /// Gives touched tile number `index` in a copy's latest even or odd generation.
    fn block_of<'a>(&'a self, copy: &'a TouchedTiles, index: usize, parity: usize) -> &'a Block {
        let block = copy.block(index, parity).or(self.at_flip.block(index, parity));
        block.expect("each touched tile is kept as it was at the flip")
    }

    pub(super) fn keep_rewind_point(&mut self) {
        self.rewind_points = [self.rewind_points[1].take(), Some(self.copy())];
    }

    pub(super) fn go_back_to_the_flip(&mut self) {
        self.restore(0, Snapshot { own: TouchedTiles::default(), twin: None });
    }
}

impl Rewindable for FlippedWorld {
    type Cells = TouchedTiles;

    fn restore(&mut self, generation: u32, Snapshot { own: copy, .. }: Snapshot<TouchedTiles>) {
        debug_assert_eq!(generation, copy.generation);
        if (self.generation ^ generation) % 2 == 1 {
            self.universe.swap_generations();
        }
        (self.generation, self.size, self.rewind_points) = (generation, copy.size, [None, None]);
        for (index, &number) in self.touched.members().iter().enumerate() {
            for parity in [0, 1] {
                let tile = self.universe.bands().pack(self.block_of(&copy, index, parity));
                self.universe.put(steps_back_to(parity, generation), number, tile);
            }
            self.fingerprints.stale.insert(number);
        }
        self.wake_touched_tiles();
    }

    fn snapshot(&self) -> Snapshot<TouchedTiles> {
        Snapshot { own: self.copy(), twin: None }
    }

    fn is_like(&self, Snapshot { own: earlier, .. }: &Snapshot<TouchedTiles>, _: bool) -> bool {
        let parity = earlier.generation as usize % 2;
        let is_alike = |(index, &number): (usize, &u32)| {
            let now = self.universe.bands().unpack(self.universe.tile(0, number));
            now == *self.block_of(earlier, index, parity)
        };
        self.touched.members().iter().enumerate().all(is_alike)
            && (self.generation as usize % 2 == parity
                || self.changing_tiles().all(|number| self.touched.contains(number)))
    }

    fn take_rewind_point(&mut self) -> Option<(u32, Snapshot<TouchedTiles>)> {
        let copy = self.rewind_points[0].take()?;
        Some((copy.generation, Snapshot { own: copy, twin: None }))
    }

    fn fingerprint(&mut self, salt: u64, _: bool) -> u64 {
        let (universe, known) = (&self.universe, &mut self.fingerprints);
        if known.salt.replace(salt) != Some(salt) {
            known.of_tiles.resize(universe.tile_numbers().end as usize, [0; 2]);
            universe.tile_numbers().for_each(|number| _ = known.stale.insert(number));
        }
        // The flipped tile is awake, and has not been stepped yet.
        universe.awake_numbers().for_each(|number| _ = known.stale.insert(number));
        while let Some(number) = known.stale.pop() {
            for steps_back in [0, 1] {
                let buffer = universe.parity() ^ steps_back;
                let tile = (universe.site(number).position, universe.tile(steps_back, number));
                let new = universe.fingerprint_of(salt, [tile].into_iter());
                let old = std::mem::replace(&mut known.of_tiles[number as usize][buffer], new);
                known.sums[buffer] = known.sums[buffer].wrapping_add(new).wrapping_sub(old);
            }
        }
        known.sums[universe.parity()]
    }
}
