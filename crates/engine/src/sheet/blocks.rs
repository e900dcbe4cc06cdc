//! Converts between a slab and ordinary blocks of 64x64 cells.
//!
//! With n columns, cell x of a slab's row is bit x / n of its word x % n. Transposing 64 rows of one
//! column gives a word for each x. Those words are put in the order of x, and transposed back.

use std::ops::Range;

use super::slab::{CopyEdges, Slab};
use crate::life::{Block, Cells, Grid, Point, ones};
use crate::transpose;
use crate::vector::{Backend, Line, Lines};

fn transposed(backend: Backend, block: &Block) -> Block {
    backend.accelerate(
        #[inline(always)]
        || transpose::transposed(block),
    )
}

impl Slab {
    /// Lays out some rows of a world. They must begin at a multiple of 64.
    pub(super) fn new(backend: Backend, grid: Grid, rows: Range<usize>, cells: &Cells) -> Self {
        let mut slab = Self::empty(backend, grid, rows);
        let (columns, stride) = (slab.layout.columns, slab.column_words());
        for (row, starts) in (slab.rows.start as i64 / 64..).zip(slab.row_starts().chunks(64)) {
            let of_block = |column| {
                cells
                    .block((column as i64, row))
                    .map_or([0; 64], |block| transposed(backend, block))
            };
            let by_x: Vec<Block> = (0..columns).map(of_block).collect();
            for column in 0..columns {
                let own = std::array::from_fn(|bit| by_x.as_flattened()[bit * columns + column]);
                for (start, word) in starts.iter().zip(transposed(backend, &own)) {
                    slab.now.words_mut()[column * stride + start] = word;
                }
            }
        }
        backend.run(CopyEdges(&mut slab));
        slab
    }

    /// How far a word of one column lies from that of the next.
    fn column_words(&self) -> usize {
        self.layout.stride() * self.backend.lanes()
    }

    /// Visits the blocks of one of the slab's two generations.
    pub(super) fn visit_blocks(&self, cells: &[Line], visit: &mut impl FnMut(Point, &Block)) {
        let (columns, stride) = (self.layout.columns, self.column_words());
        let mut by_x = vec![[0; 64]; columns];
        for (row, starts) in (self.rows.start as i64 / 64..).zip(self.row_starts().chunks(64)) {
            for column in 0..columns {
                let mut own = [0; 64];
                for (word, start) in own.iter_mut().zip(starts) {
                    *word = cells.words()[column * stride + start];
                }
                for (bit, word) in transposed(self.backend, &own).into_iter().enumerate() {
                    by_x.as_flattened_mut()[bit * columns + column] = word;
                }
            }
            for (column, block) in (0..).zip(&by_x) {
                visit((column, row), &transposed(self.backend, block));
            }
        }
    }

    /// Counts the blocks in which the present generation differs from another.
    pub(super) fn tiles_that_differ_from(&self, other: &[Line]) -> usize {
        let (columns, stride) = (self.layout.columns, self.column_words());
        let (now, other) = (self.now.words(), other.words());
        let in_row_of_blocks = |starts: &[usize]| {
            let mut differs = vec![false; columns];
            for column in 0..columns {
                let places = starts.iter().map(|start| column * stride + start);
                let bits = places.fold(0, |bits, place| bits | now[place] ^ other[place]);
                ones(bits).for_each(|bit| differs[(bit * columns + column) / 64] = true);
            }
            differs.into_iter().filter(|&differs| differs).count()
        };
        self.row_starts().chunks(64).map(in_row_of_blocks).sum()
    }
}
