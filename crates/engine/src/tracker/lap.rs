//! The hashes (fingerprints) of a world on one trip around its cycle (a lap), in memory that does
//! not grow with the period.

use serde::{Deserialize, Serialize};

/// The most samples of a lap. Two laps of this size are enough for any period within the limit of
/// generations. Unit tests use a lower limit.
const MAX_SAMPLES: usize = if cfg!(test) { 16 } else { 1 << 14 };

/// A summary of a world. Worlds with different summaries have different cells.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Likeness {
    pub(super) population: u32,
    pub(super) fingerprint: u64,
}

/// Evenly spaced samples of a lap. Sample i is of generation `first + i * stride`.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Lap {
    first: u32,
    stride: u32,
    /// Whether to drop every other sample on reaching [`MAX_SAMPLES`].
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

    /// Keeps a generation if it is the next to be sampled. The caller must offer each in turn.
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

    /// Gives the likeness that a generation has if it is on the cycle, or None if its phase was not
    /// sampled.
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
