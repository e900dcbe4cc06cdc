//! The cells that may be flipped to start an avalanche: those that are alive or have a live
//! neighbour.
//!
//! These candidates are counted for each row of each tile, and for each row of tiles. The nth
//! candidate in reading order is then found by going down the world, and along one of its rows.

use super::tile_set::TileSet;
use crate::life::{Block, Point, Size, ones, words_per_row};
use crate::tiles::Universe;
use crate::vector::{Backend, Lines};

/// The counts of candidates in either the even or the odd generations. The two differ wherever
/// there is a blinker.
pub(super) struct Candidates {
    backend: Backend,
    /// The counts, indexed by row of tiles, then tile, then row of cells.
    counts: Vec<Vec<[u8; 64]>>,
    /// The count in each row of tiles.
    totals: Vec<u64>,
    /// The tiles whose counts may be out of date.
    pub(super) stale: TileSet,
}

impl Candidates {
    pub(super) fn new(backend: Backend, size: Size) -> Self {
        let rows = size.height.div_ceil(64) as usize;
        let counts = vec![vec![[0; 64]; words_per_row(size)]; rows];
        Self { backend, counts, totals: vec![0; rows], stale: TileSet::default() }
    }

    /// Chooses candidate number ⌊draw × c / 2⁶⁴⌋ out of c. Gives None in an empty world.
    pub(super) fn choose(&mut self, universe: &Universe, draw: u64) -> Option<Point> {
        self.backend.accelerate(
            #[inline(always)]
            || self.recount(universe),
        );
        let all: u64 = self.totals.iter().sum();
        let index = ((u128::from(draw) * u128::from(all)) >> 64) as u64;
        let (row, index) = locate(index, self.totals.iter().copied())?;
        let tiles = &self.counts[row];
        let mut by_y = [0u32; 64];
        for counts in tiles {
            by_y.iter_mut().zip(counts).for_each(|(sum, &count)| *sum += u32::from(count));
        }
        let (y, index) = locate(index, by_y.into_iter().map(u64::from))?;
        let (column, index) = locate(index, tiles.iter().map(|counts| counts[y].into()))?;
        let number = universe.tile_numbers().start + (row * tiles.len() + column) as u32;
        let x = ones(in_tile(universe, number)[y]).nth(index as usize)?;
        Some(((64 * column + x) as i64, (64 * row + y) as i64))
    }

    #[inline(always)]
    fn recount(&mut self, universe: &Universe) {
        let sum = |counts: &[u8; 64]| counts.iter().copied().map(u64::from).sum::<u64>();
        while let Some(number) = self.stale.pop() {
            let (column, row) = universe.site(number).position;
            let counts = &mut self.counts[row as usize][column as usize];
            self.totals[row as usize] -= sum(counts);
            for (count, cells) in counts.iter_mut().zip(in_tile(universe, number)) {
                *count = cells.count_ones() as u8;
            }
            self.totals[row as usize] += sum(counts);
        }
    }
}

/// Finds which of some consecutive groups holds item `index`, and the item's index in that group.
fn locate(mut index: u64, sizes: impl Iterator<Item = u64>) -> Option<(usize, u64)> {
    for (group, size) in sizes.enumerate() {
        if index < size {
            return Some((group, index));
        }
        index -= size;
    }
    None
}

/// Gives the candidates in one tile: the live cells, widened by one cell on all sides.
#[inline(always)]
fn in_tile(universe: &Universe, number: u32) -> Block {
    let site = universe.site(number);
    let ([nw, n, ne, w, e, sw, s, se], shape) = (site.links, site.shape);
    let widened = |tiles: [u32; 3], y: usize| {
        let place = universe.bands().place(y);
        let [west, own, east] = tiles.map(|tile| universe.tile(0, tile).words()[place]);
        own | own << 1 | own >> 1 | west >> shape.west_last_column | east << shape.last_column
    };
    let height = usize::from(shape.last_row) + 1;
    // Row y of the tile is row y + 1 here.
    let mut rows = [0; 66];
    rows[0] = widened([nw, n, ne], shape.north_last_row.into());
    for y in 0..height {
        rows[y + 1] = widened([w, number, e], y);
    }
    rows[height + 1] = widened([sw, s, se], 0);
    let mut cells = [0; 64];
    for y in 0..height {
        cells[y] = (rows[y] | rows[y + 1] | rows[y + 2]) & u64::MAX >> (63 - shape.last_column);
    }
    cells
}
