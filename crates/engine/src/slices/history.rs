//! The population of each slice in the last so many steps.

use std::ops::Range;

use super::counter::DIGITS;
use super::layout::Slice;
use super::worlds::{EMPTY_SQUARE, Square, transposed};
use crate::vector::{Backend, Line, Lines, MAX_LANES, Task, Vector};

/// The digits of so many steps fill a square.
pub(super) const STEPS_AT_ONCE: usize = 64 / DIGITS;

pub(super) struct History {
    backend: Backend,
    lanes: usize,
    /// The steps so far. Steps are numbered from 0.
    pub(super) steps: usize,
    /// A ring for each slice, with room for so many steps.
    populations: Vec<u16>,
    room: usize,
    /// The digits of the steps that are not in the rings yet.
    digits: Box<Square>,
}

impl History {
    pub(super) fn new(backend: Backend, room: usize) -> Self {
        // Rings that lie an odd number of cache lines apart do not compete for the same ones.
        let room = 32 * (room.div_ceil(32) | 1);
        let (lanes, digits) = (backend.lanes(), Box::new(EMPTY_SQUARE));
        Self { backend, lanes, steps: 0, populations: vec![0; 64 * lanes * room], room, digits }
    }

    /// Takes a step, which writes the digits of its populations.
    pub(super) fn record<R>(&mut self, step: impl FnOnce(&mut [Line]) -> R) -> R {
        let lines = DIGITS * self.lanes / MAX_LANES;
        let result = step(&mut self.digits[self.steps % STEPS_AT_ONCE * lines..][..lines]);
        self.steps += 1;
        if self.steps.is_multiple_of(STEPS_AT_ONCE) {
            self.backend.run(FillRings(self));
        }
        result
    }

    /// The populations after some steps.
    #[inline]
    pub(super) fn populations(
        &self,
        slice: Slice,
        steps: Range<usize>,
    ) -> impl Iterator<Item = u32> + Clone {
        debug_assert!(self.steps.is_multiple_of(STEPS_AT_ONCE));
        debug_assert!(steps.end <= self.steps && self.steps <= steps.start + self.room);
        let ring = &self.populations[slice.index(self.lanes) * self.room..][..self.room];
        let (after_wrap, before_wrap) = ring.split_at(steps.start % self.room);
        let first = steps.len().min(before_wrap.len());
        let (first, second) = (&before_wrap[..first], &after_wrap[..steps.len() - first]);
        first.iter().chain(second).map(|&population| population.into())
    }
}

struct FillRings<'a>(&'a mut History);

impl Task for FillRings<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let History { steps, populations, room, digits, .. } = self.0;
        transposed::<V>(digits);
        let first = (*steps - STEPS_AT_ONCE) % *room;
        for (ring, word) in populations.chunks_exact_mut(*room).zip(digits.words()) {
            let counts: [u16; STEPS_AT_ONCE] =
                std::array::from_fn(|i| (word >> (DIGITS * i)) as u16);
            ring[first..first + STEPS_AT_ONCE].copy_from_slice(&counts);
        }
    }
}
