//! Finds the groups of nearby live cells (clusters) in a world, also across the seam of a torus,
//! where opposite edges meet.
//!
//! This is a flood fill over stretches of a row (spans): each span that is taken out of the world
//! takes out the spans around it. Positions carry on past the seam without wrapping, so a cluster
//! comes out in one piece.

use soupstat_message::Result;

use super::effort::Effort;
use super::shape::{CellSpan, across_seam, compact, push_word, to_cells, widen};
use crate::life::{Block, Boundary, Cells, Grid, Point, ones};

/// Cells this close share a neighbour, and so can affect each other in the next step.
pub(super) const REACH: i64 = 2;
/// The widest gap between the fragments of one object, such as a queen bee and its far block.
pub(super) const MAX_GAP: i64 = 14;
/// A span's surroundings are read as a 64-bit word that starts this many cells left of the span.
const MARGIN: i64 = 16;

/// The cells of a world that no cluster has taken yet.
pub(super) struct Remainder {
    grid: Grid,
    /// The row and column of each block, in order.
    places: Vec<(i64, i64)>,
    blocks: Vec<Block>,
    /// The index of the block that was used last, which is usually the next one needed.
    latest: usize,
    /// All rows before this one are empty. Rows are counted through all blocks, 64 to a block.
    first_row: usize,
}

impl Remainder {
    pub(super) fn new(cells: &Cells, grid: Grid) -> Self {
        let count = cells.blocks().count();
        let mut places = Vec::with_capacity(count);
        let mut blocks = Vec::with_capacity(count);
        for ((column, row), block) in cells.blocks() {
            places.push((row, column));
            blocks.push(*block);
        }
        debug_assert!(places.is_sorted());
        Self { grid, places, blocks, latest: 0, first_row: 0 }
    }

    /// One of the cells that are left.
    pub(super) fn any_cell(&mut self) -> Option<Point> {
        let rows = self.blocks.as_flattened();
        self.first_row += rows[self.first_row..].iter().position(|&word| word != 0)?;
        let (row, column) = self.places[self.first_row / 64];
        let x = 64 * column + i64::from(rows[self.first_row].trailing_zeros());
        Some((x, 64 * row + self.first_row as i64 % 64))
    }

    /// Moves the cluster of the cell `(x, y)` into `cluster`: all cells that hops of at most
    /// [`REACH`] lead to. The cluster is empty if the cell was taken already.
    pub(super) fn take_cluster(
        &mut self,
        (x, y): Point,
        cluster: &mut Vec<CellSpan>,
        effort: &Effort,
    ) -> Result<()> {
        cluster.clear();
        self.take_chain((x - MARGIN, y), 1 << MARGIN, REACH, cluster);
        let mut done = 0;
        while let Some(&span) = cluster.get(done) {
            if !self.take_around_in_block(span, cluster) {
                self.take_around(span, REACH, cluster);
            }
            done += 1;
            effort.add(5)?;
        }
        compact(cluster, effort)
    }

    /// A fast path for `take_around` with [`REACH`], which nearly always applies. Returns false and
    /// takes nothing if the span's surroundings leave the latest block or cross the seam.
    #[inline(always)]
    fn take_around_in_block(
        &mut self,
        ((x, y), bits): CellSpan,
        taken: &mut Vec<CellSpan>,
    ) -> bool {
        let (row, column) = self.places[self.latest];
        let (left, top) = (64 * column, 64 * row);
        let (mut right, mut bottom) = (left + 64, top + 64);
        if self.grid.boundary == Boundary::Torus {
            right = right.min(self.grid.size.width.into());
            bottom = bottom.min(self.grid.size.height.into());
        }
        let last_x = x + i64::from(bits.ilog2());
        if x - REACH < left || last_x + REACH >= right || y - REACH < top || y + REACH >= bottom {
            return false;
        }
        let mask = widen(u64::from(bits) << (x - left), REACH);
        let rows = &mut self.blocks[self.latest][(y - REACH - top) as usize..];
        for (y, word) in (y - REACH..).zip(&mut rows[..2 * REACH as usize + 1]) {
            let before = *word;
            let mut more = *word & mask;
            while more != 0 {
                *word ^= more;
                more = *word & widen(more, REACH);
            }
            push_word(taken, (left, y), before ^ *word);
        }
        true
    }

    /// Takes the cells within `reach` of a span.
    #[inline(always)]
    fn take_around(&mut self, ((x, y), bits): CellSpan, reach: i64, taken: &mut Vec<CellSpan>) {
        let mask = widen(u64::from(bits) << MARGIN, reach);
        for y in y - reach..y + reach + 1 {
            self.take_chain((x - MARGIN, y), mask, reach, taken);
        }
    }

    /// Takes the cells under `mask`, and then the cells of the same word that hops of at most
    /// `reach` lead to.
    #[inline(always)]
    fn take_chain(&mut self, start: Point, mut mask: u64, reach: i64, taken: &mut Vec<CellSpan>) {
        let mut chain = 0;
        loop {
            let more = self.take(start, mask);
            if more == 0 {
                return push_word(taken, start, chain);
            }
            chain |= more;
            mask = widen(more, reach);
        }
    }

    /// Takes one cell that is at most `reach` from a span.
    fn take_one_near(&mut self, ((x, y), bits): CellSpan, reach: i64) -> Option<Point> {
        let mask = widen(u64::from(bits) << MARGIN, reach);
        for y in y - reach..=y + reach {
            for bit in ones(mask) {
                let cell = (x - MARGIN + bit as i64, y);
                if self.take(cell, 1) != 0 {
                    return Some(cell);
                }
            }
        }
        None
    }

    /// Removes and returns the live cells among those that `mask` selects from `start` rightwards.
    #[inline(always)]
    fn take(&mut self, start: Point, mask: u64) -> u64 {
        across_seam(self.grid, start, mask, |(x, y), mask| {
            let mask = u128::from(mask) << (x & 63);
            let low = self.take_aligned(x >> 6, y, mask as u64);
            let high = self.take_aligned((x >> 6) + 1, y, (mask >> 64) as u64);
            ((u128::from(high) << 64 | u128::from(low)) >> (x & 63)) as u64
        })
    }

    #[inline(always)]
    fn take_aligned(&mut self, column: i64, y: i64, mask: u64) -> u64 {
        if mask == 0 {
            return 0;
        }
        let place = (y >> 6, column);
        if self.places.get(self.latest) != Some(&place) {
            let Ok(index) = self.places.binary_search(&place) else { return 0 };
            self.latest = index;
        }
        let word = &mut self.blocks[self.latest][(y & 63) as usize];
        let taken = *word & mask;
        *word ^= taken;
        taken
    }
}

/// Lays the cells of one object on a torus out on the plane. The layout grows from one cell, and
/// always takes the nearest remaining cell next, so the smallest gaps are the ones kept.
pub(super) fn unroll(cells: &[CellSpan], grid: Grid, effort: &Effort) -> Result<Vec<CellSpan>> {
    let mut rest = Remainder::new(&to_cells(cells.iter().copied(), grid), grid);
    let mut laid = Vec::new();
    // `done[i]` counts the laid spans that have no remaining cell within a reach of i + 1.
    let mut done = [0; MAX_GAP as usize];
    while let Some(cell) = rest.any_cell() {
        let Some(index) = done.iter().position(|&done| done < laid.len()) else {
            rest.take_chain(cell, 1, 0, &mut laid);
            continue;
        };
        let (span, reach) = (laid[done[index]], index as i64 + 1);
        if reach == 1 {
            rest.take_around(span, 1, &mut laid);
            done[index] += 1;
        } else if let Some(cell) = rest.take_one_near(span, reach) {
            laid.push((cell, 1));
        } else {
            done[index] += 1;
        }
        effort.add((reach * reach) as u64)?;
    }
    compact(&mut laid, effort)?;
    Ok(laid)
}
