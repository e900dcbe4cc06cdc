//! One world of any size, or the plane, as squares of 64x64 cells (tiles) that are skipped while
//! nothing near them changes.
//!
//! Even and odd generations have a buffer each, so a step overwrites the generation two back. A
//! tile is *stirred* if it differs from that generation. A stirred tile wakes itself and the
//! neighbours that can see the difference. Every other tile already holds its next state, and
//! *sleeps*: the step skips it. Still lifes and blinkers therefore cost nothing, and neither does
//! empty space, which has no tiles.

mod editing;

use std::sync::atomic::AtomicBool;

use rayon::prelude::*;
use soupstat_message::{Explain, Result, grouped, system_error};

use super::map::{TileMap, VOID};
use super::random_step;
use super::step::{SteppedTile, TileRange, TileStep};
use super::tile::{Bands, Tile};
use super::tiling::Tiling;
use crate::fingerprint::Hasher;
use crate::kernel::CompiledRule;
use crate::life::{Cells, Chance, Draws, Grid, Point, Rule, mix, ones};
use crate::limits;
use crate::vector::{Backend, Engine, Lines, Task, Vector};

/// The number of consecutive tiles that one thread steps at a time.
const TILES_PER_RANGE: usize = 256;
/// With fewer tiles awake, waking other threads costs more than it saves.
const PARALLEL_TILES: usize = 1024;

/// The counts of one tile, or their totals over all tiles.
#[derive(Clone, Copy, Debug, Default)]
struct TileCounts {
    /// The population in the even and in the odd generation.
    populations: [u32; 2],
    activity: u32,
}

/// A world of any size that is stepped tile by tile.
#[derive(Clone, Debug)]
pub struct Universe {
    backend: Backend,
    rule: CompiledRule,
    keeps_all_tiles: bool,
    chance: Option<Box<Chance>>,
    counts_activity: bool,
    counts_unrest: bool,
    map: TileMap,
    /// The even and the odd generation, each indexed by tile number.
    tiles: [Vec<Tile>; 2],
    counts: Vec<TileCounts>,
    total: TileCounts,
    /// The unrest that the last step read. Sleeping tiles add nothing to it, so no count is kept
    /// for each tile.
    unrest: u32,
    /// Whether the last step was random, and could have changed a cell without noise.
    could_change: bool,
    /// A bit for each tile that the next step must compute.
    awake: Vec<u64>,
    /// What the last step did to each tile that was awake, grouped by range.
    stepped: Vec<Vec<SteppedTile>>,
    /// The steps since the cells were loaded.
    age: u64,
    /// Empty tiles are dropped when there are more tiles than this.
    tidy_above: usize,
    max_tiles: usize,
}

impl Universe {
    /// Makes an empty world. Fails if the CPU lacks the engine, or for a B0 rule on the plane.
    pub fn new(engine: Engine, grid: Grid, rule: Rule) -> Result<Self> {
        grid.admit(rule)?;
        Ok(Self::on(Backend::new(engine)?, grid, CompiledRule::new(rule)))
    }

    pub(crate) fn on(backend: Backend, grid: Grid, rule: CompiledRule) -> Self {
        let mut universe = Self {
            backend,
            rule,
            keeps_all_tiles: rule.fills_the_void(),
            chance: None,
            counts_activity: false,
            counts_unrest: false,
            unrest: 0,
            could_change: false,
            map: TileMap::new(Tiling::new(grid, Bands { lanes: backend.lanes() })),
            tiles: Default::default(),
            counts: Vec::new(),
            total: TileCounts::default(),
            awake: Vec::new(),
            stepped: Vec::new(),
            age: 0,
            tidy_above: 0,
            max_tiles: limits::PLANE_TILES,
        };
        universe.make_room();
        universe
    }

    pub(super) fn counting(self, counts_activity: bool, counts_unrest: bool) -> Self {
        Self { counts_activity, counts_unrest, ..self }
    }

    /// Makes `load` create all tiles of a bounded world, numbered from 1 in reading order.
    pub(super) fn with_all_tiles(self) -> Self {
        Self { keeps_all_tiles: true, ..self }
    }

    /// Makes a step on the plane fail when the world has more than `max_tiles` tiles.
    pub(crate) fn limited_to(self, max_tiles: usize) -> Self {
        Self { max_tiles: max_tiles.min(limits::PLANE_TILES), ..self }
    }

    /// Replaces the cells, which must lie inside the grid.
    pub fn load(&mut self, cells: &Cells, chance: Option<Box<Chance>>) {
        self.map.clear();
        self.tiles.iter_mut().for_each(Vec::clear);
        self.counts.clear();
        self.awake.clear();
        self.stepped.iter_mut().for_each(Vec::clear);
        (self.total, self.age, self.chance) = (TileCounts::default(), 0, chance);

        // Where life can arise from nothing, every tile must exist.
        if let Some(all) = self.map.tiling.coarse.extent()
            && (self.keeps_all_tiles || self.chance.is_some())
        {
            for position in
                all.rows().flat_map(|row| all.columns().map(move |column| (column, row)))
            {
                self.map.find_or_add(position);
            }
        }
        let numbers: Vec<u32> = cells.blocks().map(|(at, _)| self.map.find_or_add(at)).collect();
        self.make_room();
        self.wake_all();
        for (number, (_, block)) in numbers.into_iter().zip(cells.blocks()) {
            self.tiles[0][number as usize] = self.map.tiling.bands.pack(block);
            let shape = self.map.sites[number as usize].shape;
            let columns = block.iter().fold(0, |all, row| all | row);
            let directions = shape.seen_from(columns, block[0], block[usize::from(shape.last_row)]);
            let population = block.iter().map(|row| row.count_ones()).sum();
            let tile = SteppedTile {
                number,
                population,
                activity: 0,
                unrest: 0,
                stirred: true,
                directions,
            };
            self.update_counts(&tile);
            self.wake_around(&tile);
        }
        self.plan_tidying();
    }

    /// Steps one generation. Fails if a world on the plane outgrows its memory limit.
    pub fn step(&mut self) -> Result<()> {
        let draws = self.chance.as_mut().map(|chance| chance.next_step());
        if self.counts_unrest {
            // Unrest is counted before the noise flips the new generation. Flipping the same cells
            // in the generation that is overwritten gives the same count.
            for cell in draws.into_iter().flat_map(Draws::flips) {
                self.flip(1 - self.parity(), cell);
            }
        }
        self.compute(draws);
        self.age += 1;
        self.awake.fill(0);
        self.unrest = 0;
        let stepped = std::mem::take(&mut self.stepped);
        // When nearly all tiles are stirred, it is quicker to wake all than to find out which.
        let stirred = || stepped.iter().flatten().filter(|tile| tile.stirred).count();
        let wakes_all =
            self.map.is_full() && (draws.is_some() || 8 * stirred() >= 7 * self.map.len());
        // Loaded cells are not the result of a step, so no tile may sleep through the second step.
        if wakes_all || self.age == 1 {
            self.wake_all();
        }
        for tile in stepped.iter().flatten() {
            self.update_counts(tile);
            if !wakes_all {
                self.wake_around(tile);
            }
        }
        self.stepped = stepped;
        for cell in draws.into_iter().flat_map(Draws::flips) {
            self.flip(self.parity(), cell);
        }
        if self.map.len() > self.tidy_above { self.tidy() } else { Ok(()) }
    }

    fn compute(&mut self, draws: Option<Draws>) {
        let is_busy = self.awake_tiles() >= PARALLEL_TILES && rayon::current_num_threads() > 1;
        self.stepped.resize_with(self.counts.len().div_ceil(TILES_PER_RANGE), Vec::new);
        self.stepped.iter_mut().for_each(Vec::clear);
        let [even, odd] = &mut self.tiles;
        let (from, to) = if self.age.is_multiple_of(2) { (even, odd) } else { (odd, even) };
        let (map, rule, awake) = (&self.map, &self.rule, &self.awake);
        let step = TileStep {
            map,
            rule,
            from,
            awake,
            counts_activity: self.counts_activity,
            counts_unrest: self.counts_unrest,
        };
        let (backend, can_change) = (self.backend, AtomicBool::new(false));
        let step_range = |range: TileRange| match &draws {
            Some(draws) if draws.odds.has_decisions() => {
                random_step::step(backend, range, draws, &can_change);
            }
            _ => backend.run(range),
        };
        if is_busy {
            // Each range is a task of its own, since sleeping tiles make their costs very uneven.
            let ranges = to.par_chunks_mut(TILES_PER_RANGE).zip(&mut self.stepped).with_max_len(1);
            ranges.enumerate().for_each(|(index, (to, stepped))| {
                step_range(TileRange { step, first: index * TILES_PER_RANGE, to, stepped });
            });
        } else {
            step_range(TileRange { step, first: 0, to, stepped: &mut self.stepped[0] });
        }
        self.could_change = can_change.into_inner();
    }

    #[inline]
    fn update_counts(&mut self, tile: &SteppedTile) {
        let (number, now) = (tile.number as usize, self.parity());
        let counts = &mut self.counts[number];
        self.total.populations[now] += tile.population;
        self.total.populations[now] -=
            std::mem::replace(&mut counts.populations[now], tile.population);
        self.total.activity += tile.activity;
        self.total.activity -= std::mem::replace(&mut counts.activity, tile.activity);
        self.unrest += tile.unrest;
    }

    /// Wakes a tile that was stirred, and the tiles that can see it.
    #[inline]
    fn wake_around(&mut self, tile: &SteppedTile) {
        let number = tile.number as usize;
        self.awake[number / 64] |= u64::from(tile.stirred) << (number % 64);
        for direction in ones(tile.directions.into()) {
            let mut neighbour = self.map.sites[number].links[direction];
            if neighbour == VOID {
                let position = self.map.sites[number].position;
                let Some(position) = self.map.tiling.neighbour(position, direction) else {
                    continue;
                };
                neighbour = self.add_tile(position);
            }
            self.awake[neighbour as usize / 64] |= 1 << (neighbour % 64);
        }
    }

    #[cold]
    fn add_tile(&mut self, position: Point) -> u32 {
        let number = self.map.find_or_add(position);
        self.make_room();
        number
    }

    fn make_room(&mut self) {
        let length = self.map.sites.len();
        self.tiles.iter_mut().for_each(|tiles| tiles.resize(length, Tile::default()));
        self.counts.resize(length, TileCounts::default());
        self.awake.resize(length.div_ceil(64), 0);
    }

    /// Wakes all tiles. The map must have no unused numbers, since those would be woken too.
    fn wake_all(&mut self) {
        let length = self.map.sites.len();
        self.awake.fill(u64::MAX);
        self.awake[(length - 1) / 64] >>= length.wrapping_neg() % 64;
        self.awake[0] &= !(1 << VOID);
    }

    /// Flips a cell of the even or the odd generation.
    fn flip(&mut self, parity: usize, cell: u64) {
        let tiling = &self.map.tiling;
        let width = u64::from(tiling.grid.size.width);
        let (x, y) = ((cell % width) as usize, (cell / width) as usize);
        // With random steps, `load` created all tiles and numbered them in reading order.
        let number = 1 + y / 64 * tiling.coarse.size.width as usize + x / 64;
        let row = &mut self.tiles[parity][number].words_mut()[tiling.bands.place(y % 64)];
        *row ^= 1 << (x % 64);
        for counts in [&mut self.counts[number], &mut self.total] {
            counts.populations[parity] =
                counts.populations[parity] + 2 * (*row >> (x % 64) & 1) as u32 - 1;
        }
    }

    /// Drops the empty tiles that gliders leave behind. Fails if a world on the plane is still too
    /// large.
    fn tidy(&mut self) -> Result<()> {
        let (counts, awake) = (&self.counts, &self.awake);
        self.map.remove_where(|n| {
            counts[n].populations == [0, 0] && awake[n / 64] >> (n % 64) & 1 == 0
        });
        if self.is_plane() && self.map.len() > self.max_tiles {
            let limit = if self.max_tiles == limits::PLANE_TILES {
                format!(
                    "the plane's limit of {} tiles of 64x64 cells (about 600 MB)",
                    grouped(self.max_tiles as u64)
                )
            } else {
                format!(
                    "the memory that is left for it, at {} tiles of 64x64 cells",
                    grouped(self.max_tiles as u64)
                )
            };
            return Err(system_error(format!(
                "the world has outgrown {limit}; use fewer generations, or dead edges or a torus"
            ))
            .for_lack_of_memory());
        }
        self.plan_tidying();
        Ok(())
    }

    fn plan_tidying(&mut self) {
        let limit = if self.is_plane() { self.max_tiles } else { usize::MAX };
        self.tidy_above = (2 * self.map.len() + 32).min(limit);
    }

    fn is_plane(&self) -> bool {
        self.map.tiling.grid.extent().is_none()
    }

    pub(super) fn parity(&self) -> usize {
        (self.age % 2) as usize
    }

    pub fn population(&self) -> u32 {
        self.total.populations[self.parity()]
    }

    pub(super) fn activity(&self) -> u32 {
        self.total.activity
    }

    pub(super) fn unrest(&self) -> u32 {
        self.unrest
    }

    pub(super) fn could_change(&self) -> bool {
        self.could_change
    }

    /// Lists the places of the tiles that may differ from two generations ago.
    pub(crate) fn stirred_places(&self) -> impl Iterator<Item = Point> {
        let all_count = self.chance.is_some() || self.age <= 2;
        let stirred = self.stepped.iter().flatten().filter(move |tile| tile.stirred || all_count);
        stirred.map(|tile| self.map.sites[tile.number as usize].position)
    }

    /// The tile at a place, which is counted in tiles, now or one step back.
    pub(crate) fn tile_at(&self, steps_back: usize, place: Point) -> &Tile {
        &self.tiles[self.parity() ^ steps_back][self.map.find(place) as usize]
    }

    pub(crate) fn awake_tiles(&self) -> usize {
        self.awake.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether the world is large and mostly in motion.
    pub(crate) fn is_turbulent(&self) -> bool {
        self.awake_tiles() > (self.map.len() / 2).max(64)
    }

    /// The tiles that hold live cells in the even or the odd generation, with their places.
    fn live_tiles(&self, parity: usize) -> impl Iterator<Item = (Point, &Tile)> {
        let is_live = move |&number: &usize| self.counts[number].populations[parity] > 0;
        let live = (0..self.counts.len()).filter(is_live);
        live.map(move |number| (self.map.sites[number].position, &self.tiles[parity][number]))
    }

    fn cells_of(&self, parity: usize) -> Cells {
        let (mut cells, bands) = (Cells::default(), self.map.tiling.bands);
        self.live_tiles(parity).for_each(|(at, tile)| cells.insert_block(at, &bands.unpack(tile)));
        cells
    }

    pub fn cells(&self) -> Cells {
        self.cells_of(self.parity())
    }

    /// The cells from which the last step started.
    pub(super) fn previous_cells(&self) -> Cells {
        debug_assert!(self.age > 0);
        self.cells_of(1 - self.parity())
    }

    pub(super) fn fingerprint(&self, salt: u64) -> u64 {
        self.fingerprint_of(salt, self.live_tiles(self.parity()))
    }

    pub(super) fn fingerprint_of<'t>(
        &self,
        salt: u64,
        mut tiles: impl Iterator<Item = (Point, &'t Tile)>,
    ) -> u64 {
        self.backend.run(Fingerprint(&self.map.tiling.keys, salt, &mut tiles))
    }
}

/// The sum of the fingerprints of some tiles, each with its place.
struct Fingerprint<'a, 't>(&'a Tile, u64, &'a mut dyn Iterator<Item = (Point, &'t Tile)>);

impl Task for Fingerprint<'_, '_> {
    type Output = u64;

    #[inline(always)]
    fn run<V: Vector>(self) -> u64 {
        let Self(keys, salt, tiles) = self;
        let mut fingerprint = 0u64;
        for ((column, row), tile) in tiles {
            let mut hasher = Hasher::<V>::new(salt);
            for (&words, &keys) in tile.vectors().iter().zip(keys.vectors()) {
                hasher.add(words, keys);
            }
            let hash = hasher.hash.lanes().iter().fold(0u64, |sum, &lane| sum.wrapping_add(lane));
            fingerprint = fingerprint.wrapping_add(mix(hash, (row << 32 ^ column) as u64));
        }
        fingerprint
    }
}
