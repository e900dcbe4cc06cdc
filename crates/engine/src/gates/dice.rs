//! Seeded draws, so that a search always finds the same gates for a rule.

use crate::life::mix;

/// The number of draws that were made.
#[derive(Default)]
pub(super) struct Dice(u64);

impl Dice {
    pub(super) fn word(&mut self) -> u64 {
        self.0 += 1;
        mix(0, self.0)
    }

    pub(super) fn below(&mut self, end: usize) -> usize {
        (((self.word() >> 32) * end as u64) >> 32) as usize
    }
}
