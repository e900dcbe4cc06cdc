//! Reads and changes a tiled world (a universe) between its steps, for spaceships and avalanches.

use std::ops::Range;

use super::Universe;
use crate::life::{Block, Point, ones};
use crate::tiles::map::{Site, VOID};
use crate::tiles::step::{LoneBlock, SteppedTile};
use crate::tiles::tile::{Bands, Tile};
use crate::vector::Lines;

/// Methods that change single cells, for ships and avalanches. Places are counted in tiles.
impl Universe {
    pub(crate) fn bands(&self) -> Bands {
        self.map.tiling.bands
    }

    /// Lists the places of the tiles that have live cells, now or one step back.
    pub(crate) fn live_places(&self) -> impl Iterator<Item = Point> {
        let tiles = self.map.sites.iter().zip(&self.counts);
        tiles.filter(|(_, counts)| counts.populations != [0, 0]).map(|(site, _)| site.position)
    }

    pub(crate) fn population_at(&self, steps_back: usize, place: Point) -> u32 {
        self.counts[self.map.find(place) as usize].populations[self.parity() ^ steps_back]
    }

    /// Flips cells in one row of a tile, now or one step back. By the next step, the present
    /// generation must again be what the rule makes of the one before, or the tiles around it
    /// must be woken once more after that step.
    pub(crate) fn flip_row(&mut self, steps_back: usize, place: Point, y: usize, cells: u64) {
        if cells == 0 {
            return;
        }
        let number = match self.map.find(place) {
            VOID => self.add_tile(place),
            number => number,
        };
        let parity = self.parity() ^ steps_back;
        let row =
            &mut self.tiles[parity][number as usize].words_mut()[self.map.tiling.bands.place(y)];
        let before = row.count_ones();
        *row ^= cells;
        for counts in [&mut self.counts[number as usize], &mut self.total] {
            counts.populations[parity] = counts.populations[parity] + row.count_ones() - before;
        }
        let shape = self.map.sites[number as usize].shape;
        let edges = [0, usize::from(shape.last_row)];
        let [top, bottom] = edges.map(|edge| if y == edge { cells } else { 0 });
        let directions = shape.seen_from(cells, top, bottom);
        self.wake_around(&SteppedTile {
            number,
            stirred: true,
            directions,
            ..SteppedTile::default()
        });
    }

    /// Steps one block under this world's rule, as if nothing were around it. Births outside the
    /// block are lost.
    pub(crate) fn step_alone(&self, block: &Block) -> Block {
        if *block == [0; 64] {
            return *block;
        }
        self.backend.run(LoneBlock(block, &self.rule))
    }
}

/// Methods that reach tiles by their numbers, for avalanches.
impl Universe {
    pub(in crate::tiles) fn tile_numbers(&self) -> Range<u32> {
        VOID + 1..self.map.sites.len() as u32
    }

    pub(in crate::tiles) fn site(&self, number: u32) -> &Site {
        &self.map.sites[number as usize]
    }

    /// A tile now, or one step back.
    #[inline]
    pub(in crate::tiles) fn tile(&self, steps_back: usize, number: u32) -> &Tile {
        &self.tiles[self.parity() ^ steps_back][number as usize]
    }

    /// Replaces a tile, and wakes nothing.
    pub(in crate::tiles) fn put(&mut self, steps_back: usize, number: u32, tile: Tile) {
        let parity = self.parity() ^ steps_back;
        let population = self.backend.accelerate(
            #[inline(always)]
            || tile.words().iter().map(|row| row.count_ones()).sum(),
        );
        let own = &mut self.counts[number as usize].populations[parity];
        self.total.populations[parity] -= std::mem::replace(own, population);
        self.total.populations[parity] += population;
        self.tiles[parity][number as usize] = tile;
    }

    /// Swaps the present generation with the previous one. Sleeping tiles then show their other
    /// phase.
    pub(in crate::tiles) fn swap_generations(&mut self) {
        self.age += 1;
    }

    pub(in crate::tiles) fn wake(&mut self, number: u32) {
        self.awake[number as usize / 64] |= 1 << (number % 64);
    }

    /// The tiles that the next step computes.
    #[inline]
    pub(in crate::tiles) fn awake_numbers(&self) -> impl Iterator<Item = u32> {
        let words = (0..).step_by(64).zip(&self.awake);
        words.flat_map(|(first, &word)| ones(word).map(move |bit| first + bit as u32))
    }
}
