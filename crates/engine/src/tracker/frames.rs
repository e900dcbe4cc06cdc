//! The worlds that the engine's caller wants of a run. Each is copied when the run reaches the
//! wanted generation, or the same phase of the run's cycle.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::life::Cells;

#[derive(Serialize, Deserialize)]
pub(super) struct Frames {
    /// The generation at which each missing world is due, and its index. The earliest is last.
    missing: Vec<(u32, usize)>,
    pub(super) worlds: Vec<Cells>,
}

impl Frames {
    pub(super) fn new(generations: &[u32]) -> Self {
        debug_assert!(generations.is_sorted());
        let missing = generations.iter().copied().enumerate().rev();
        Self {
            missing: missing.map(|(index, generation)| (generation, index)).collect(),
            worlds: vec![Cells::default(); generations.len()],
        }
    }

    /// The next generation that is wanted.
    #[inline]
    pub(super) fn due(&self) -> Option<u32> {
        self.missing.last().map(|&(generation, _)| generation)
    }

    /// Keeps the worlds that are due in this generation. `cells` is called with the index of each.
    #[inline]
    pub(super) fn offer(&mut self, generation: u32, cells: impl Fn(usize) -> Cells) {
        while let Some((_, index)) = self.missing.pop_if(|(due, _)| *due == generation) {
            self.worlds[index] = cells(index);
        }
    }

    /// Declares that the world repeats from `generation` on, so that each missing world is due
    /// within one period. The caller must then offer `generation`.
    pub(super) fn expect_cycle(&mut self, generation: u32, period: u32) {
        for (due, _) in &mut self.missing {
            *due = generation + (*due - generation) % period;
        }
        self.missing.sort_unstable_by_key(|&entry| Reverse(entry));
    }
}
