//! Where the cells of a small world lie in its lane, which is one 64-bit word of each vector.
//!
//! A row of n words is dealt round-robin: cell x is bit x / n of word x % n. The neighbours of a
//! word are then simply the words beside it, and only the first and the last need a shift.
//! Word j of all rows is stored together as column j, with a spare row at each end for what lies
//! past the top and the bottom.

use std::ops::Range;

use crate::fingerprint::MAX_WORDS;
use crate::life::{Boundary, Grid, words_per_row};

/// The widest row, in words, that is worth a lane.
pub(super) const MAX_COLUMNS: usize = 4;

#[derive(Clone, Debug)]
pub(crate) struct LaneLayout {
    pub(super) width: usize,
    pub(crate) height: usize,
    pub(crate) columns: usize,
    pub(super) wraps: bool,
    /// The column and the bit of a row's last cell. On a torus, the seam is where that cell meets
    /// the row's first cell.
    pub(super) seam: (usize, u32),
    /// The masks with which `deal` packs every nth bit of a word together, where n is `columns`.
    /// `gather[i]` has a run of 2^i ones at every multiple of n × 2^i.
    gather: [u64; 6],
}

impl LaneLayout {
    /// Whether a grid is bounded, and small enough for its lanes to stay in the cache.
    pub(super) fn fits(grid: Grid) -> bool {
        let (columns, height) = (words_per_row(grid.size), grid.size.height as usize);
        grid.boundary != Boundary::Plane
            && columns <= MAX_COLUMNS
            && columns * (height + 3) <= MAX_WORDS
    }

    /// The layout of a bounded grid. Only one that [`fits`](Self::fits) can deal and collect rows.
    pub(crate) fn new(grid: Grid) -> Self {
        let (width, columns) = (grid.size.width as usize, words_per_row(grid.size));
        let runs = |i: usize| (0..64usize).filter(move |bit| bit % (columns << i) < 1 << i);
        Self {
            width,
            height: grid.size.height as usize,
            columns,
            wraps: grid.boundary == Boundary::Torus,
            seam: ((width - 1) % columns, ((width - 1) / columns) as u32),
            gather: std::array::from_fn(|i| runs(i).fold(0, |mask, bit| mask | 1 << bit)),
        }
    }

    /// The bits of a column's words that hold cells.
    #[inline(always)]
    pub(super) fn mask(&self, column: usize) -> u64 {
        let (last_column, last_bit) = self.seam;
        u64::MAX >> (63 - last_bit) >> u32::from(column > last_column)
    }

    /// The words in a column, with the spare rows. The height is rounded up, since the kernel steps
    /// two rows at a time.
    pub(crate) fn stride(&self) -> usize {
        self.height.next_multiple_of(2) + 2
    }

    /// The words in a world, with the spare rows.
    pub(crate) fn len(&self) -> usize {
        self.columns * self.stride()
    }

    /// The index of the word that holds row `y` of a column.
    pub(crate) fn place(&self, column: usize, y: usize) -> usize {
        column * self.stride() + y + 1
    }

    /// The word and the bit of a cell.
    pub(super) fn locate(&self, x: usize, y: usize) -> (usize, usize) {
        (self.place(x % self.columns, y), x / self.columns)
    }

    /// The places of a column's rows.
    pub(crate) fn rows(&self, column: usize) -> Range<usize> {
        self.place(column, 0)..self.place(column, self.height)
    }

    /// Deals a row of consecutive cells to the columns.
    #[inline(always)]
    pub(super) fn deal(&self, row: &[u64; MAX_COLUMNS]) -> [u64; MAX_COLUMNS] {
        match self.columns {
            1 => *row,
            2 => self.deal_to::<2>(row),
            3 => self.deal_to::<3>(row),
            _ => self.deal_to::<4>(row),
        }
    }

    #[inline(always)]
    fn deal_to<const N: usize>(&self, row: &[u64; MAX_COLUMNS]) -> [u64; MAX_COLUMNS] {
        let mut dealt = [0; MAX_COLUMNS];
        for (j, word) in row[..N].iter().enumerate() {
            for x in 64 * j..64 * j + N {
                let mut bits = word >> (x % 64) & self.gather[0];
                for (i, mask) in self.gather[1..].iter().enumerate() {
                    bits = (bits | bits >> ((N - 1) << i)) & mask;
                }
                dealt[x % N] |= bits << (x / N);
            }
        }
        dealt
    }

    /// The inverse of [`LaneLayout::deal`].
    #[inline]
    pub(super) fn collect(&self, dealt: &[u64; MAX_COLUMNS]) -> [u64; MAX_COLUMNS] {
        match self.columns {
            1 => *dealt,
            2 => self.collect_from::<2>(dealt),
            3 => self.collect_from::<3>(dealt),
            _ => self.collect_from::<4>(dealt),
        }
    }

    #[inline]
    fn collect_from<const N: usize>(&self, dealt: &[u64; MAX_COLUMNS]) -> [u64; MAX_COLUMNS] {
        let mut row = [0; MAX_COLUMNS];
        for (j, word) in row[..N].iter_mut().enumerate() {
            for x in 64 * j..64 * j + N {
                let mut bits = dealt[x % N] >> (x / N) & self.gather[5];
                for (i, mask) in self.gather[..5].iter().enumerate().rev() {
                    bits = (bits | bits << ((N - 1) << i)) & mask;
                }
                *word |= bits << (x % 64);
            }
        }
        row
    }
}
