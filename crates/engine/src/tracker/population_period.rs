//! Settling on the plane, where gliders leave for good and only the population can repeat.

use serde::{Deserialize, Serialize};

use crate::plan::{MAX_PLANE_PERIOD, MIN_PLANE_SETTLING, Settling};

/// The longest period of the population that counts as settling.
pub(super) const MAX_PERIOD: usize = MAX_PLANE_PERIOD as usize;
/// Populations are compared in batches, which is far quicker than one by one.
const BATCH: usize = 2048;

/// Finds, for each period up to [`MAX_PERIOD`], since when the population has had that period.
#[derive(Serialize, Deserialize)]
pub(super) struct PopulationPeriod {
    /// The number of generations so far.
    generations: u32,
    /// The latest populations. The first `MAX_PERIOD` have already been compared, or are
    /// placeholders for the time before generation 0.
    recent: Vec<u32>,
    /// Entry p − 1 is the last generation whose population differed from that of p generations
    /// earlier. The generations before p count as differing.
    broken_at: Vec<u32>,
}

impl Default for PopulationPeriod {
    fn default() -> Self {
        Self { generations: 0, recent: vec![u32::MAX; MAX_PERIOD], broken_at: vec![0; MAX_PERIOD] }
    }
}

impl PopulationPeriod {
    #[inline]
    pub(super) fn add(&mut self, population: u32) {
        self.recent.push(population);
        self.generations += 1;
        if self.recent.len() == BATCH {
            self.compare();
        }
    }

    fn compare(&mut self) {
        let (recent, length) = (&self.recent, self.recent.len());
        for (period, broken_at) in (1..).zip(&mut self.broken_at) {
            let (later, earlier) =
                (&recent[MAX_PERIOD..], &recent[MAX_PERIOD - period..length - period]);
            let unbroken = equal_at_the_end(later, earlier);
            if unbroken < later.len() {
                *broken_at = self.generations - 1 - unbroken as u32;
            }
        }
        self.recent.drain(..length - MAX_PERIOD);
    }

    /// Skips to generation `last`, which must be a whole number of periods ahead. The latest
    /// `period` generations, and the `MAX_PERIOD` before them, must all be on the cycle.
    pub(super) fn repeat_until(&mut self, last: u32, period: u32) {
        self.compare();
        let skipped = last + 1 - self.generations;
        debug_assert!(skipped.is_multiple_of(period));
        for broken_at in &mut self.broken_at {
            if *broken_at + period >= self.generations {
                *broken_at += skipped;
            }
        }
        self.generations += skipped;
    }

    pub(super) fn settling(&mut self) -> Option<Settling> {
        self.compare();
        let starts =
            (1..).zip(&self.broken_at).map(|(p, broken)| ((broken + 1).saturating_sub(p), p));
        let (at, period) = starts.min()?;
        (self.generations - at >= MIN_PLANE_SETTLING).then_some(Settling { at, period })
    }
}

/// How many values two equally long lists have in common at their ends.
fn equal_at_the_end(these: &[u32], those: &[u32]) -> usize {
    const AT_ONCE: usize = 16;
    let chunks = these.as_rchunks::<AT_ONCE>().1.iter().zip(those.as_rchunks::<AT_ONCE>().1);
    let are_equal = |(a, b): &(&[u32; AT_ONCE], &[u32; AT_ONCE])| {
        (0..AT_ONCE).fold(0, |differing, index| differing | a[index] ^ b[index]) == 0
    };
    let in_chunks = AT_ONCE * chunks.rev().take_while(are_equal).count();
    let rest = these[..these.len() - in_chunks].iter().zip(those);
    in_chunks + rest.rev().take_while(|(a, b)| a == b).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The population here has no period of 60 or less, but may have one over the last 240
    /// generations.
    #[test]
    fn the_end_of_a_long_period_counts_as_it_would_if_stepped() {
        let mut settlings = Vec::new();
        for last in (2000..2300).step_by(23) {
            let mut scan = PopulationPeriod::default();
            let mut skipping = PopulationPeriod::default();
            let population = |generation: u32| u32::from(generation.is_multiple_of(300));
            (0..=last).for_each(|generation| scan.add(population(generation)));
            (0..=last - 5 * 300).for_each(|generation| skipping.add(population(generation)));
            skipping.repeat_until(last, 300);
            settlings.push(scan.settling());
            assert_eq!(skipping.settling(), scan.settling());
        }
        assert!(settlings.contains(&None) && settlings.iter().any(Option::is_some));
    }
}
