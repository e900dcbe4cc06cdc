//! The random numbers (draws) that decide which births and survivals happen, which cells follow the
//! rule (synchrony) and which flip (noise). A seed must always give the same bits, which
//! `docs/method.md` specifies.
//!
//! Each step seeds SplitMix64 from ChaCha8. Any output of SplitMix64 can be computed alone, so only
//! the cells for which a draw matters cost one, in whatever order a scheduler holds the cells.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::Rng;
use soupstat_stats::splitmix::mix;

use super::condition::Condition;

/// Something that chance decides for single cells, after the rule has given them a new state. A
/// cell whose draw fails gets the opposite state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// Whether a birth happens.
    Birth,
    /// Whether a survival happens.
    Survival,
    /// Whether a cell takes its new state, and does not keep the old one.
    Synchrony,
}

impl Decision {
    pub const COUNT: usize = 3;
    /// The decisions in the order in which they are made. Each acts on the result of those before.
    pub const ALL: [Self; Self::COUNT] = [Self::Birth, Self::Survival, Self::Synchrony];

    /// Whether the decision is made for a cell with this old state and this new one.
    #[inline]
    pub fn concerns(self, was_alive: bool, is_alive: bool) -> bool {
        match self {
            Self::Birth => !was_alive && is_alive,
            Self::Survival => was_alive && is_alive,
            Self::Synchrony => was_alive != is_alive,
        }
    }
}

/// A condition's chances, in the form that its draws are compared with.
#[derive(Clone, Copy, Debug)]
pub struct Odds {
    bounds: [Option<u64>; Decision::COUNT],
    allows_births: bool,
}

impl Odds {
    pub fn new(condition: &Condition) -> Self {
        let Condition { birth_chance, survival_chance, synchrony, .. } = *condition;
        let bound = |chance: f64| (chance < 1.0).then_some((chance * (1u128 << 64) as f64) as u64);
        Self {
            bounds: [birth_chance, survival_chance, synchrony].map(bound),
            allows_births: birth_chance > 0.0,
        }
    }

    /// A draw succeeds if it is below this bound. None means that the chance is 1.
    #[inline]
    pub fn bound(&self, decision: Decision) -> Option<u64> {
        self.bounds[decision as usize]
    }

    /// Whether a birth has any chance.
    pub fn allows_births(&self) -> bool {
        self.allows_births
    }

    /// Whether any decision has a chance below 1.
    pub fn has_decisions(&self) -> bool {
        self.bounds.iter().any(Option::is_some)
    }

    /// Whether a cell keeps its world from being still, given its state and the state that the rule
    /// calls for. A still world has no death, no birth that may happen and no survival that may
    /// fail.
    #[inline]
    pub fn can_change(&self, is_alive: bool, by_the_rule: bool) -> bool {
        match (is_alive, by_the_rule) {
            (false, false) => false,
            (false, true) => self.allows_births,
            (true, false) => true,
            (true, true) => self.bound(Decision::Survival).is_some(),
        }
    }
}

/// The source of one run's draws.
#[derive(Clone, Debug)]
pub struct Chance {
    /// The generators for synchrony, for noise, and for births and survivals, if they are needed.
    generators: [Option<ChaCha8Rng>; 3],
    draws: Draws,
}

/// The draws of one step. Cells are numbered in reading order.
#[derive(Clone, Copy, Debug)]
pub struct Draws {
    pub(crate) odds: Odds,
    /// The seed of SplitMix64 for each [`Decision`]. Cell i gets output i.
    pub(crate) seeds: [u64; Decision::COUNT],
    noise_seed: u64,
    /// ln(1 − noise).
    log_no_flip: f64,
    cells: u64,
}

impl Chance {
    /// Starts with the draws of the step from `generation` to the next. The generators must be
    /// unused.
    pub(super) fn new(
        condition: &Condition,
        mut generators: [Option<ChaCha8Rng>; 3],
        generation: u32,
    ) -> Self {
        if generation > 0 {
            // A step takes two of ChaCha's 32-bit words from each generator.
            for generator in generators.iter_mut().flatten() {
                generator.set_word_pos(2 * u128::from(generation));
            }
        }
        let draws = Draws {
            odds: Odds::new(condition),
            seeds: [0; Decision::COUNT],
            noise_seed: 0,
            log_no_flip: libm::log1p(-condition.noise),
            cells: condition.size.cells(),
        };
        Self { generators, draws }
    }

    #[inline]
    pub fn next_step(&mut self) -> Draws {
        let next = |generator: &mut Option<ChaCha8Rng>| generator.as_mut().map_or(0, Rng::next_u64);
        let [synchrony, noise_seed, chances] = self.generators.each_mut().map(next);
        // No cell has both a birth and a survival, so the two share their draws.
        Draws { seeds: [chances, chances, synchrony], noise_seed, ..self.draws }
    }
}

impl Draws {
    /// Whether a cell's draw for a decision succeeds.
    pub fn succeeds(&self, decision: Decision, cell: u64) -> bool {
        let draw = mix(self.seeds[decision as usize], cell);
        self.odds.bound(decision).is_none_or(|bound| draw < bound)
    }

    /// The indices (y × width + x) of the cells that noise flips, in rising order. The gaps between
    /// flips are drawn from a geometric distribution, so the cells that do not flip cost nothing.
    pub fn flips(self) -> impl Iterator<Item = u64> {
        Flips { draws: self, draws_made: 0, next_cell: 0 }
    }
}

/// This is a type of its own so that `next` is sure to be inlined, and so compiled with the
/// instructions of the caller's back end. A closure was not, which made noise a fifth slower.
struct Flips {
    draws: Draws,
    draws_made: u64,
    next_cell: u64,
}

impl Iterator for Flips {
    type Item = u64;

    #[inline(always)]
    fn next(&mut self) -> Option<u64> {
        let Draws { noise_seed, log_no_flip, cells, .. } = self.draws;
        if log_no_flip == 0.0 {
            return None;
        }
        let draw = mix(noise_seed, self.draws_made) >> 11;
        self.draws_made += 1;
        let cell = self.next_cell.saturating_add(gap(draw, log_no_flip));
        self.next_cell = cell.saturating_add(1);
        (cell < cells).then_some(cell)
    }
}

/// How many cells noise passes over before its next flip, for a draw of 53 bits.
#[inline(always)]
pub fn gap(draw: u64, log_no_flip: f64) -> u64 {
    let uniform = (draw + 1) as f64 / (1u64 << 53) as f64;
    (libm::log(uniform) / log_no_flip) as u64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Setup, checked_size};

    /// Asserts that `count`, summed over many steps, is within five sd of its expectation.
    fn assert_rate(condition: Condition, cells: u64, rate: f64, count: &dyn Fn(Draws) -> u64) {
        let size = checked_size(cells, 1).unwrap();
        let condition = Condition { size, ..condition };
        let mut chance = Setup::of_soups(condition, 1).chance(0, 0).unwrap();
        let steps = (200.0 / (rate * cells as f64)).max(2e6 / cells as f64) as u64;
        let seen: u64 = (0..steps).map(|_| count(chance.next_step())).sum();
        let expected = (steps * cells) as f64 * rate;
        let sd = (expected * (1.0 - rate)).sqrt();
        assert!((seen as f64 - expected).abs() <= 5.0 * sd, "{seen} against {expected}");
    }

    #[test]
    fn splitmix_matches_its_published_outputs() {
        assert_eq!([mix(1234567, 0), mix(1234567, 1)], [6457827717110365317, 3203168211198807973]);
    }

    #[test]
    fn cells_flip_at_the_rate_of_the_noise() {
        for (noise, cells) in [(1e-6, 10_000), (0.001, 7), (0.5, 1), (0.9, 100), (1.0, 100)] {
            let condition = Condition { noise, ..Condition::default() };
            assert_rate(condition, cells, noise, &|draws| draws.flips().count() as u64);
        }
    }

    #[test]
    fn each_decision_succeeds_at_the_rate_of_its_chance() {
        for decision in Decision::ALL {
            let with = |chance| match decision {
                Decision::Birth => Condition { birth_chance: chance, ..Condition::default() },
                Decision::Survival => Condition { survival_chance: chance, ..Condition::default() },
                Decision::Synchrony => Condition { synchrony: chance, ..Condition::default() },
            };
            let failures = |draws: Draws| {
                (0..6400).filter(|&cell| !draws.succeeds(decision, cell)).count() as u64
            };
            // The rarest events take long to count, and all decisions share the code for them.
            let rare = if decision == Decision::Synchrony { 1e-6 } else { 1e-3 };
            for chance in [0.0, 0.3, 0.9, 1.0 - rare] {
                assert_rate(with(chance), 6400, 1.0 - chance, &failures);
            }
            assert_rate(with(rare), 6400, rare, &|draws| 6400 - failures(draws));
        }
    }

    #[test]
    fn a_birth_and_the_synchrony_have_independent_draws() {
        let condition = Condition { birth_chance: 0.5, synchrony: 0.3, ..Condition::default() };
        assert_rate(condition, 6400, 0.15, &|draws| {
            let both = |&cell: &u64| Decision::ALL.iter().all(|&one| draws.succeeds(one, cell));
            (0..6400).filter(both).count() as u64
        });
    }
}
