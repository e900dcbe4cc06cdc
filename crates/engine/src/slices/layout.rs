//! Where the cells of a world lie when the world has one bit position of each vector (a slice), and
//! where that bit lies in a vector.
//!
//! Each cell has a vector of its own, and the index of that vector is the cell's place. The places
//! come in reading order. Each row has a spare place before it and one or two after it, for what
//! lies past its ends. An extra last row is always dead, and stands for what lies past a dead edge.

use std::ops::Range;

use soupstat_message::Result;

use crate::life::{Boundary, Cells, Grid, RowCollector, Setup, shifted};
use crate::vector::MAX_LANES;

/// One bit position of a vector, and so the room for one world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Slice {
    pub(super) lane: usize,
    pub(super) bit: usize,
}

impl Slice {
    /// The number of this slice among all, which is also the index of its word in a transposed
    /// square.
    pub(super) fn index(self, lanes: usize) -> usize {
        self.bit * lanes + self.lane
    }
}

/// A set of slices, as the words of a vector.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Slices(pub(super) [u64; MAX_LANES]);

impl Slices {
    pub(super) fn all(lanes: usize) -> Self {
        Self(std::array::from_fn(|lane| if lane < lanes { u64::MAX } else { 0 }))
    }

    pub(super) fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub(super) fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub(super) fn contains(&self, slice: Slice) -> bool {
        self.0[slice.lane] >> slice.bit & 1 == 1
    }

    pub(super) fn insert(&mut self, slice: Slice) {
        self.0[slice.lane] |= 1 << slice.bit;
    }

    pub(super) fn remove(&mut self, slice: Slice) {
        self.0[slice.lane] &= !(1 << slice.bit);
    }

    pub(super) fn with(self, other: Self) -> Self {
        Self(std::array::from_fn(|lane| self.0[lane] | other.0[lane]))
    }

    pub(super) fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|lane| self.0[lane] & !other.0[lane]))
    }

    pub(super) fn iter(mut self) -> impl Iterator<Item = Slice> {
        let mut lane = 0;
        std::iter::from_fn(move || {
            while *self.0.get(lane)? == 0 {
                lane += 1;
            }
            let slice = Slice { lane, bit: self.0[lane].trailing_zeros() as usize };
            self.remove(slice);
            Some(slice)
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct SliceLayout {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) wraps: bool,
}

impl SliceLayout {
    pub(super) fn new(grid: Grid) -> Self {
        let (width, height) = (grid.size.width as usize, grid.size.height as usize);
        Self { width, height, wraps: grid.boundary == Boundary::Torus }
    }

    /// The places in a row, with the spare ones. The width is rounded up, since the kernel steps
    /// two cells at a time.
    fn stride(self) -> usize {
        self.width.next_multiple_of(2) + 2
    }

    /// The places of a row, with the spare ones.
    #[inline]
    pub(super) fn row(self, y: usize) -> Range<usize> {
        y * self.stride()..(y + 1) * self.stride()
    }

    /// The places of a row's cells.
    #[inline]
    pub(super) fn cells(self, y: usize) -> Range<usize> {
        let first = self.row(y).start + 1;
        first..first + self.width
    }

    /// The rows above and below row `y`. Past a dead edge, that is the dead row.
    #[inline]
    pub(super) fn around(self, y: usize) -> (usize, usize) {
        let rows = if self.wraps { self.height } else { self.height + 1 };
        (if y == 0 { rows - 1 } else { y - 1 }, if y + 1 == rows { 0 } else { y + 1 })
    }

    /// The number of words in a packed world, which has a bit for each place outside the dead row.
    pub(super) fn packed_words(self) -> usize {
        self.row(self.height).start.div_ceil(64)
    }

    /// The number of vectors in one generation.
    pub(super) fn len(self) -> usize {
        self.row(self.height).end.next_multiple_of(64)
    }

    /// Packs generation 0 of a run into `packed`, which must be all zeros.
    pub(super) fn pack(self, setup: &Setup, run: u64, packed: &mut [u64]) -> Result<()> {
        setup.draw(run, |(x, y), cells| {
            let first = self.cells(y as usize).start + x as usize;
            let words = packed[first / 64..].iter_mut();
            words.zip(shifted(cells, first as u32 % 64)).for_each(|(word, cells)| *word |= cells);
        })
    }

    pub(super) fn unpack(self, packed: &[u64]) -> Cells {
        let word = |index: usize| u128::from(packed.get(index).copied().unwrap_or(0));
        let (mut rows, mut row) = (RowCollector::default(), Vec::new());
        for y in 0..self.height {
            let cells = self.cells(y);
            row.clear();
            row.extend(cells.clone().step_by(64).map(|first| {
                let bits = (word(first / 64) | word(first / 64 + 1) << 64) >> (first % 64);
                bits as u64 & u64::MAX >> (first + 64).saturating_sub(cells.end)
            }));
            rows.add((0, y as i64), &row);
        }
        rows.finish()
    }
}
