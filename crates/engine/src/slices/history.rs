//! The population of the world in each bit position of a vector (each slice), in the most recent
//! steps.
//!
//! A step gives its populations as binary digits, with one vector for each digit. The digits of a
//! few steps are gathered in a square, which is transposed to give each slice its own numbers.

use std::ops::Range;

use super::counter::DIGITS;
use super::layout::Slice;
use super::worlds::{EMPTY_SQUARE, Square, transposed};
use crate::vector::{Backend, Line, Lines, MAX_LANES, Task, Vector};

/// The number of steps whose digits fill a square of 64 vectors.
pub(super) const STEPS_AT_ONCE: usize = 64 / DIGITS;

pub(super) struct History {
    backend: Backend,
    lanes: usize,
    /// The steps so far. Steps are numbered from 0.
    pub(super) steps: usize,
    /// A ring buffer for each slice, with `room` entries each.
    populations: Vec<u16>,
    room: usize,
    /// The digits of the steps that are not in the rings yet.
    digits: Box<Square>,
}

impl History {
    pub(super) fn new(backend: Backend, room: usize) -> Self {
        // Rings that lie an odd number of cache lines apart do not compete for the same cache sets.
        let room = 32 * (room.div_ceil(32) | 1);
        let (lanes, digits) = (backend.lanes(), Box::new(EMPTY_SQUARE));
        Self { backend, lanes, steps: 0, populations: vec![0; 64 * lanes * room], room, digits }
    }

    /// Calls `step`, which must write the digits of its populations, and records them.
    pub(super) fn record<R>(&mut self, step: impl FnOnce(&mut [Line]) -> R) -> R {
        let lines = DIGITS * self.lanes / MAX_LANES;
        let result = step(&mut self.digits[self.steps % STEPS_AT_ONCE * lines..][..lines]);
        self.steps += 1;
        if self.steps.is_multiple_of(STEPS_AT_ONCE) {
            self.backend.run(FillRings(self));
        }
        result
    }

    /// Gives a slice's population after each of some steps, which must still be in its ring.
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

/// Moves the populations of a full square of digits into the rings.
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
