//! What one lap of a cycle looks like, in memory that does not grow with the period.

use serde::{Deserialize, Serialize};

/// Two laps with so many samples can pin down any period within the limit of generations.
/// Unit tests reach a lower limit.
const MAX_SAMPLES: usize = if cfg!(test) { 16 } else { 1 << 14 };

/// Worlds that differ in this differ in their cells.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Likeness {
    pub(super) population: u32,
    pub(super) fingerprint: u64,
}

/// Sample i is of generation `first + i * stride`.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Lap {
    first: u32,
    stride: u32,
    /// Whether to sample ever more thinly, rather than grow.
    thins: bool,
    samples: Vec<Likeness>,
}

impl Lap {
    /// Samples all generations from `first`, or evenly spaced ones if they turn out to be many.
    pub(super) fn thinning_from(first: u32) -> Self {
        Self { first, stride: 1, thins: true, samples: Vec::new() }
    }

    /// Samples all generations from `first`.
    pub(super) fn whole_from(first: u32) -> Self {
        Self { thins: false, ..Self::thinning_from(first) }
    }

    pub(super) fn has_gaps(&self) -> bool {
        self.stride > 1
    }

    /// Is offered each generation in turn.
    pub(super) fn offer(&mut self, generation: u32, likeness: impl FnOnce() -> Likeness) {
        if generation != self.first + self.stride * self.samples.len() as u32 {
            return;
        }
        if self.thins && self.samples.len() == MAX_SAMPLES {
            self.samples = self.samples.iter().copied().step_by(2).collect();
            self.stride *= 2;
        }
        self.samples.push(likeness());
    }

    /// What a generation looks like if it is on the cycle, unless its phase was not sampled.
    #[inline]
    pub(super) fn expected(&self, generation: u32, period: u32) -> Option<Likeness> {
        let phase = match generation.checked_sub(self.first) {
            Some(after) => after % period,
            None => period - 1 - (self.first - generation - 1) % period,
        };
        // The stride is a power of two.
        let sample = self.samples.get((phase >> self.stride.trailing_zeros()) as usize);
        sample.copied().filter(|_| phase & (self.stride - 1) == 0)
    }
}
