//! The random numbers (draws) that decide which cells follow the rule (synchrony) and which flip
//! (noise). A seed must always give the same bits, which `docs/method.md` specifies.
//!
//! Each step seeds SplitMix64 from ChaCha8. Any output of SplitMix64 can be computed alone, so only
//! the cells that the rule would change cost a draw, in whatever order a scheduler holds the cells.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::Rng;

use super::cells::ones;
use super::condition::Condition;

/// The increment of SplitMix64.
const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// Output `index`, from 0, of Steele, Lea and Flood's SplitMix64 started at `seed`.
#[inline(always)]
pub const fn mix(seed: u64, index: u64) -> u64 {
    let z = seed.wrapping_add(GAMMA.wrapping_mul(index.wrapping_add(1)));
    let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}

/// The source of one run's draws.
#[derive(Clone, Debug)]
pub struct Chance {
    generators: [ChaCha8Rng; 2],
    draws: Draws,
}

/// The draws of one step. Cells are numbered in reading order.
#[derive(Clone, Copy, Debug)]
pub struct Draws {
    synchrony_seed: u64,
    noise_seed: u64,
    /// A cell follows the rule if its draw is below this bound. None means that it always does.
    follow_below: Option<u64>,
    /// ln(1 − noise).
    log_no_flip: f64,
    cells: u64,
}

impl Chance {
    /// Starts with the draws of the step from `generation` to the next. The generators, for
    /// synchrony and for noise, must be unused.
    pub(super) fn new(
        condition: &Condition,
        mut generators: [ChaCha8Rng; 2],
        generation: u32,
    ) -> Self {
        if generation > 0 {
            // A step takes two of ChaCha's 32-bit words from each generator.
            for generator in &mut generators {
                generator.set_word_pos(2 * u128::from(generation));
            }
        }
        let Condition { synchrony, noise, size, .. } = *condition;
        let draws = Draws {
            synchrony_seed: 0,
            noise_seed: 0,
            follow_below: (synchrony < 1.0).then_some((synchrony * (1u128 << 64) as f64) as u64),
            log_no_flip: libm::log1p(-noise),
            cells: size.cells(),
        };
        Self { generators, draws }
    }

    pub fn next_step(&mut self) -> Draws {
        let [synchrony_seed, noise_seed] = self.generators.each_mut().map(Rng::next_u64);
        Draws { synchrony_seed, noise_seed, ..self.draws }
    }
}

impl Draws {
    /// Whether some cells may keep their state against the rule.
    pub fn is_asynchronous(&self) -> bool {
        self.follow_below.is_some()
    }

    /// The cells among `cells` that ignore the rule in this step and keep their state. Bit i is
    /// cell number `first + i * stride`.
    #[inline(always)]
    pub fn held(&self, cells: u64, first: u64, stride: u64) -> u64 {
        let Some(bound) = self.follow_below else { return 0 };
        let holds = |bit: usize| mix(self.synchrony_seed, first + bit as u64 * stride) >= bound;
        ones(cells).fold(0, |held, bit| held | u64::from(holds(bit)) << bit)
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
        let uniform = ((mix(noise_seed, self.draws_made) >> 11) + 1) as f64 / (1u64 << 53) as f64;
        self.draws_made += 1;
        let cell = self.next_cell.saturating_add((libm::log(uniform) / log_no_flip) as u64);
        self.next_cell = cell.saturating_add(1);
        (cell < cells).then_some(cell)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Setup, Size};

    /// Asserts that `count`, summed over many steps, is within five sd of its expectation.
    fn assert_rate(synchrony: f64, noise: f64, cells: u64, rate: f64, count: fn(Draws) -> u64) {
        let size = Size::checked(cells, 1).unwrap();
        let condition = Condition { size, synchrony, noise, ..Condition::DEFAULT };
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
            assert_rate(1.0, noise, cells, noise, |draws| draws.flips().count() as u64);
        }
    }

    #[test]
    fn cells_follow_the_rule_at_the_rate_of_the_synchrony() {
        fn held(draws: Draws) -> u64 {
            (0..100).map(|word| u64::from(draws.held(u64::MAX, 64 * word, 1).count_ones())).sum()
        }
        for synchrony in [0.0, 0.3, 0.9, 1.0 - 1e-6] {
            assert_rate(synchrony, 0.0, 6400, 1.0 - synchrony, held);
        }
        assert_rate(1e-6, 0.0, 6400, 1e-6, |draws| 6400 - held(draws));
    }
}
