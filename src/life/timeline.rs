//! Which generations a run covers, and which of them are recorded.

use super::Condition;

/// Generations 0 to `last`, of which 0, `every`, 2 × `every`, … and `last` are recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Timeline {
    pub(crate) last: u32,
    pub(crate) every: u32,
    /// The generation from which time averages are taken, if they are.
    pub(crate) burn_in: Option<u32>,
}

impl Timeline {
    /// How many generations are recorded.
    pub(crate) fn len(self) -> usize {
        self.last.div_ceil(self.every) as usize + 1
    }

    /// The generation that is recorded in place `index`.
    pub(crate) fn generation(self, index: usize) -> u32 {
        (index as u64 * u64::from(self.every)).min(self.last.into()) as u32
    }

    pub(crate) fn recorded(self) -> impl Iterator<Item = u32> {
        (0..self.len()).map(move |index| self.generation(index))
    }

    /// What turns a sum over the averaged generations into a share of the cells.
    pub(crate) fn cell_generations(self, condition: &Condition) -> Option<f64> {
        Some(f64::from(self.last - self.burn_in? + 1) * condition.area()?)
    }
}
