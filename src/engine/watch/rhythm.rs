//! Settling on the plane, where gliders leave for good and only the population can repeat.

use super::Settling;

const MAX_PERIOD: usize = 60;
/// The generations, at the end of a run, that must repeat.
const MIN_LENGTH: u32 = 240;

pub(super) struct Rhythm {
    generations: u32,
    /// Entry p − 1 is the population p generations ago.
    recent: [u32; MAX_PERIOD],
    /// Entry p − 1 is the last generation that differed from the one p before it, or had none.
    broken_at: [u32; MAX_PERIOD],
}

impl Default for Rhythm {
    fn default() -> Self {
        Self { generations: 0, recent: [u32::MAX; MAX_PERIOD], broken_at: [0; MAX_PERIOD] }
    }
}

impl Rhythm {
    pub(super) fn add(&mut self, population: u32) {
        for (broken_at, &earlier) in self.broken_at.iter_mut().zip(&self.recent) {
            *broken_at = if earlier == population { *broken_at } else { self.generations };
        }
        self.recent.copy_within(..MAX_PERIOD - 1, 1);
        self.recent[0] = population;
        self.generations += 1;
    }

    pub(super) fn settling(&self) -> Option<Settling> {
        let starts =
            (1..).zip(self.broken_at).map(|(p, broken)| ((broken + 1).saturating_sub(p), p));
        let (at, period) = starts.min()?;
        (self.generations - at >= MIN_LENGTH).then_some(Settling { at, period })
    }
}
