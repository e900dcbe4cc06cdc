//! Everything that decides how a run starts and goes on.

use std::{borrow::Cow, fmt};

use rand_chacha::{ChaCha8Rng, rand_core::SeedableRng};

use super::{Boundary, Cells, Chance, Grid, Rule, Size, Soup};

/// One combination of the values that an experiment can sweep.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Condition {
    /// The rule.
    pub rule: Rule,
    /// What lies past the edges.
    pub boundary: Boundary,
    /// The size of the world, or on the plane of the soup.
    pub size: Size,
    /// The chance that a cell of a soup starts alive.
    pub density: f64,
    /// The chance that a cell follows the rule in a step.
    pub synchrony: f64,
    /// The chance that a cell flips after each step.
    pub noise: f64,
}

impl Condition {
    pub(crate) fn grid(&self) -> Grid {
        Grid { boundary: self.boundary, size: self.size }
    }

    /// Whether the steps, not just the start, involve chance.
    pub(crate) fn has_random_steps(&self) -> bool {
        self.synchrony < 1.0 || self.noise > 0.0
    }

    /// The number of cells, unless there is no end to them.
    pub(crate) fn area(&self) -> Option<f64> {
        self.grid().extent().map(|_| self.size.cells() as f64)
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}, density {}", self.rule, self.boundary, self.size, self.density)?;
        if self.has_random_steps() {
            write!(f, ", synchrony {}, noise {}", self.synchrony, self.noise)?;
        }
        Ok(())
    }
}

/// A condition with its seed and pattern: given a run's number, that is the whole run.
#[derive(Clone, Debug)]
pub(crate) struct Setup {
    pub(crate) condition: Condition,
    pub(crate) seed: u64,
    /// The starting cells in their place; without them each run starts from its soup.
    pub(crate) pattern: Option<Cells>,
}

/// The last field of a generator's key, which keeps its uses independent.
#[derive(Clone, Copy)]
enum Purpose {
    Soup = 0,
    Synchrony = 1,
    Noise = 2,
}

impl Setup {
    fn generator(&self, run: u64, purpose: Purpose) -> ChaCha8Rng {
        let Condition { size, density, .. } = self.condition;
        let sides = u64::from(size.width) | u64::from(size.height) << 32;
        let fields = [self.seed, sides, density.to_bits(), purpose as u64].map(u64::to_le_bytes);
        let mut generator = ChaCha8Rng::from_seed(std::array::from_fn(|i| fields[i / 8][i % 8]));
        generator.set_stream(run);
        generator
    }

    pub(crate) fn soup(&self, run: u64) -> Soup {
        Soup::new(self.generator(run, Purpose::Soup), self.condition.size, self.condition.density)
    }

    /// Generation 0.
    pub(crate) fn start(&self, run: u64) -> Cow<'_, Cells> {
        self.pattern.as_ref().map_or_else(|| Cow::Owned(self.soup(run).into_cells()), Cow::Borrowed)
    }

    /// The run's random draws, unless its steps need none.
    pub(crate) fn chance(&self, run: u64) -> Option<Box<Chance>> {
        self.condition.has_random_steps().then(|| {
            let generators = [Purpose::Synchrony, Purpose::Noise].map(|p| self.generator(run, p));
            Box::new(Chance::new(&self.condition, generators))
        })
    }
}
