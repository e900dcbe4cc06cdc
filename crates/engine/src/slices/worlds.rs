//! The last few generations of the worlds in all bit positions (slices) of a vector.

use super::counter::DIGITS;
use super::layout::{SliceLayout, Slices};
use super::step::SliceStep;
use crate::kernel::CompiledRule;
use crate::life::Cells;
use crate::plan::Plan;
use crate::transpose::transpose;
use crate::vector::{Backend, Line, Lines, MAX_LANES, Task, Vector};

pub(super) struct SlicedWorlds {
    backend: Backend,
    layout: SliceLayout,
    rule: CompiledRule,
    /// The generations that are kept, the present one first. A step overwrites the oldest.
    generations: Vec<Vec<Line>>,
}

impl SlicedWorlds {
    pub(super) fn new(plan: &Plan, layout: SliceLayout, generations: usize) -> Self {
        let lines = layout.len() * plan.backend.lanes() / MAX_LANES;
        Self {
            backend: plan.backend,
            layout,
            rule: plan.rule,
            generations: vec![vec![Line::default(); lines]; generations],
        }
    }

    /// Steps all slices, and gives those whose new generation differs from the one that it
    /// overwrote. `populations` receives [`DIGITS`] vectors.
    pub(super) fn step(&mut self, populations: &mut [Line]) -> Slices {
        debug_assert_eq!(populations.len() * MAX_LANES, DIGITS * self.backend.lanes());
        self.generations.rotate_right(1);
        let [to, from, ..] = &mut self.generations[..] else { unreachable!("two are kept") };
        let (layout, rule) = (self.layout, &self.rule);
        self.backend.run(SliceStep { layout, rule, from, to, populations })
    }

    /// Puts a packed world in each of some slices.
    pub(super) fn put(&mut self, slices: Slices, packed: &[u64]) {
        let words = self.layout.packed_words();
        self.backend.run(Put { slices, packed, words, cells: &mut self.generations[0] });
    }

    /// Copies the worlds out of some slices.
    pub(super) fn cells(&self, slices: Slices) -> Vec<Cells> {
        let words = self.layout.packed_words();
        let packed = self.backend.run(Pack { slices, words, cells: &self.generations[0] });
        packed.chunks(words).map(|world| self.layout.unpack(world)).collect()
    }

    /// Gives the slices of `among` whose world differs from `steps` steps ago. The worlds must be
    /// known to repeat after as many steps as there are generations kept.
    pub(super) fn changed_in(&self, steps: usize, among: Slices) -> Slices {
        if steps == self.generations.len() || among.is_empty() {
            return Slices::default();
        }
        let both = [&self.generations[0][..], &self.generations[steps]];
        self.backend.run(Differing { layout: self.layout, both, among })
    }
}

/// Room for 64 vectors, which form a square of 64x64 bits in each lane.
pub(super) type Square = [Line; 64];
pub(super) const EMPTY_SQUARE: Square = [Line::ZERO; 64];

#[inline(always)]
pub(super) fn transposed<V: Vector>(square: &mut Square) -> &[V; 64] {
    let vectors = &mut square.vectors_mut().as_chunks_mut().0[0];
    transpose(vectors);
    vectors
}

/// Writes packed worlds into their slices, 64 places at a time.
struct Put<'a> {
    slices: Slices,
    /// The packed worlds, with `words` words for each slice.
    packed: &'a [u64],
    words: usize,
    cells: &'a mut [Line],
}

impl Task for Put<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let (mut square, mask) = (EMPTY_SQUARE, V::load(&self.slices.0));
        let indices: Vec<_> = self.slices.iter().map(|slice| slice.index(V::LANES)).collect();
        let blocks = self.cells.vectors_mut::<V>().as_chunks_mut::<64>().0;
        for (word, block) in blocks[..self.words].iter_mut().enumerate() {
            for (&index, world) in indices.iter().zip(self.packed.chunks_exact(self.words)) {
                square.words_mut()[index] = world[word];
            }
            for (cell, &new) in block.iter_mut().zip(transposed::<V>(&mut square)) {
                *cell = cell.and_not(mask) | new & mask;
            }
        }
    }
}

/// The inverse of [`Put`].
struct Pack<'a> {
    slices: Slices,
    words: usize,
    cells: &'a [Line],
}

impl Task for Pack<'_> {
    type Output = Vec<u64>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Vec<u64> {
        let indices: Vec<_> = self.slices.iter().map(|slice| slice.index(V::LANES)).collect();
        let (mut square, mut packed) = (EMPTY_SQUARE, vec![0; indices.len() * self.words]);
        let blocks = self.cells.vectors::<V>().as_chunks::<64>().0;
        for (word, block) in blocks[..self.words].iter().enumerate() {
            square.vectors_mut()[..64].copy_from_slice(block);
            transposed::<V>(&mut square);
            for (&index, world) in indices.iter().zip(packed.chunks_exact_mut(self.words)) {
                world[word] = square.words()[index];
            }
        }
        packed
    }
}

/// Finds the slices of `among` in which two generations differ.
struct Differing<'a> {
    layout: SliceLayout,
    both: [&'a [Line]; 2],
    among: Slices,
}

impl Task for Differing<'_> {
    type Output = Slices;

    #[inline(always)]
    fn run<V: Vector>(self) -> Slices {
        let (these, those) = (self.both[0].vectors::<V>(), self.both[1].vectors::<V>());
        let mut alike = V::load(&self.among.0);
        for cells in (0..self.layout.height).map(|y| self.layout.cells(y)) {
            for (&this, &that) in these[cells.clone()].iter().zip(&those[cells]) {
                alike = alike.and_not(this ^ that);
            }
            if Slices(alike.to_array()).is_empty() {
                break;
            }
        }
        self.among.without(Slices(alike.to_array()))
    }
}
