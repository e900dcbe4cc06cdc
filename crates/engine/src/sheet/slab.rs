//! Some consecutive rows of a large world (a slab), as one band of rows in each lane of a vector.
//!
//! If the rows do not divide evenly, the later bands are one row *short*. The place of their missing
//! row is empty between steps, and holds the row below the band during one.

use std::ops::Range;

use crate::kernel::CompiledRule;
use crate::lanes::{BatchStep, LaneLayout};
use crate::life::{Grid, Size, mix};
use crate::vector::{Backend, Line, Lines, MAX_LANES, Task, Vector};

#[derive(Clone)]
pub(super) struct Slab {
    pub(super) backend: Backend,
    /// The slab's rows in the world.
    pub(super) rows: Range<usize>,
    /// The layout of a band that is not short.
    pub(super) layout: LaneLayout,
    /// All ones in the lanes whose band is short.
    short: [u64; MAX_LANES],
    pub(super) now: Vec<Line>,
    pub(super) before: Vec<Line>,
    /// Copies of the slab's first and last row, with a word for each column.
    pub(super) top: Vec<u64>,
    pub(super) bottom: Vec<u64>,
    /// The rows just outside the slab.
    pub(super) above: Vec<u64>,
    pub(super) below: Vec<u64>,
    pub(super) stirred_tiles: usize,
}

impl Slab {
    pub(super) fn empty(backend: Backend, grid: Grid, rows: Range<usize>) -> Self {
        let lanes = backend.lanes();
        let height = rows.len().div_ceil(lanes);
        let whole_bands = rows.len() - lanes * (height - 1);
        let layout =
            LaneLayout::new(Grid { size: Size { height: height as u32, ..grid.size }, ..grid });
        let row = vec![0; layout.columns];
        Self {
            backend,
            rows,
            short: std::array::from_fn(|lane| if lane < whole_bands { 0 } else { u64::MAX }),
            now: vec![Line::ZERO; (layout.len() * lanes).div_ceil(MAX_LANES)],
            // A sheet that only serves for a fingerprint is never stepped, and saves this memory.
            before: Vec::new(),
            layout,
            top: row.clone(),
            bottom: row.clone(),
            above: row.clone(),
            below: row,
            stirred_tiles: 0,
        }
    }

    /// The index of each row's word in column 0, from the top down.
    pub(super) fn row_starts(&self) -> Vec<usize> {
        let lanes = self.backend.lanes();
        let band = |lane: usize| {
            let height = self.layout.height - usize::from(self.short[lane] != 0);
            (0..height).map(move |y| self.layout.place(0, y) * lanes + lane)
        };
        (0..lanes).flat_map(band).collect()
    }

    /// Fills the rows above and below each band.
    #[inline(always)]
    fn join_bands<V: Vector>(&mut self) {
        let (cells, short) = (self.now.vectors_mut::<V>(), V::load(&self.short));
        for column in 0..self.layout.columns {
            let Range { start, end } = self.layout.rows(column);
            let bottoms = cells[end - 1] | cells[end - 2] & short;
            let below = cells[start].push_back(self.below[column]);
            cells[start - 1] = bottoms.push_front(self.above[column]);
            cells[end - 1] = cells[end - 1] | below & short;
            cells[end] = below;
        }
    }

    /// Clears the missing rows of short bands, and copies the slab's edges. Gives how many cells
    /// were cleared.
    #[inline(always)]
    fn trim<V: Vector>(&mut self) -> u64 {
        let (cells, short) = (self.now.vectors_mut::<V>(), V::load(&self.short));
        let mut cleared = V::splat(0);
        for column in 0..self.layout.columns {
            let Range { start, end } = self.layout.rows(column);
            cleared = cleared + (cells[end - 1] & short).count();
            cells[end - 1] = cells[end - 1].and_not(short);
            self.top[column] = cells[start].lanes()[0];
            self.bottom[column] = (cells[end - 1] | cells[end - 2] & short).lanes()[V::LANES - 1];
        }
        cleared.lanes().iter().sum()
    }
}

/// Copies the edges of a slab whose cells were just written.
pub(super) struct CopyEdges<'a>(pub(super) &'a mut Slab);

impl Task for CopyEdges<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        self.0.trim::<V>();
    }
}

/// Steps a slab, and gives its population.
pub(super) struct StepSlab<'a>(pub(super) &'a mut Slab, pub(super) &'a CompiledRule);

impl Task for StepSlab<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<V: Vector>(self) -> u64 {
        let Self(slab, rule) = self;
        slab.join_bands::<V>();
        slab.before.resize(slab.now.len(), Line::ZERO);
        std::mem::swap(&mut slab.now, &mut slab.before);
        let (layout, from, to) = (&slab.layout, &mut slab.before, &mut slab.now);
        let step = BatchStep { layout, rule, from, to, are_worlds: false, counts: true };
        V::run_outlined(step).iter().sum::<u64>() - slab.trim::<V>()
    }
}

/// Adds a hash of each column's words to `sums`. A word's key depends only on its row in the world.
pub(super) struct HashColumns<'a> {
    pub(super) slab: &'a Slab,
    pub(super) salt: u64,
    pub(super) sums: &'a mut [u64],
}

impl Task for HashColumns<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { slab, salt, sums } = self;
        // The missing row of a short band has neither cells nor a key, so it adds nothing.
        let mut keys = vec![Line::ZERO; (slab.layout.stride() * V::LANES).div_ceil(MAX_LANES)];
        for (y, start) in slab.rows.clone().zip(slab.row_starts()) {
            keys.words_mut()[start] = mix(salt, y as u64);
        }
        let keys = &keys.vectors::<V>()[slab.layout.rows(0)];
        for (column, sum) in sums.iter_mut().enumerate() {
            let mut hash = V::splat(0);
            for (&words, &keys) in
                slab.now.vectors::<V>()[slab.layout.rows(column)].iter().zip(keys)
            {
                hash = hash + (words + keys).multiply_halves();
            }
            *sum = hash.lanes().iter().fold(*sum, |sum, &lane| sum.wrapping_add(lane));
        }
    }
}
