//! One combination of settings (a condition), which decides how its runs start and go on.

use std::fmt;

use super::grid::{Boundary, Grid, Size};
use super::rule::Rule;
use super::symmetry::Symmetry;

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
    /// The size of the soup. None means that the soup has the size `size`.
    pub soup: Option<Size>,
    /// The symmetry of the soup.
    pub symmetry: Symmetry,
    /// The chance that a cell of a soup starts alive.
    pub density: f64,
    /// The chance that a cell follows the rule in a step.
    pub synchrony: f64,
    /// The chance that a cell flips after each step.
    pub noise: f64,
    /// The chance that a birth which the rule calls for does happen.
    pub birth_chance: f64,
    /// The chance that a survival which the rule calls for does happen.
    pub survival_chance: f64,
}

/// The condition of Figure 2 in Markus Thill's post "Conway's Game of Life".
impl Default for Condition {
    fn default() -> Self {
        Self {
            rule: Rule::LIFE,
            boundary: Boundary::Dead,
            size: Size { width: 100, height: 100 },
            soup: None,
            symmetry: Symmetry::C1,
            density: 0.5,
            synchrony: 1.0,
            noise: 0.0,
            birth_chance: 1.0,
            survival_chance: 1.0,
        }
    }
}

impl Condition {
    /// The size of the soup, which is that of the world unless `soup` gives another.
    pub fn soup_size(&self) -> Size {
        self.soup.unwrap_or(self.size)
    }

    /// Whether the steps, not just the start, involve chance.
    pub fn has_random_steps(&self) -> bool {
        self.synchrony < 1.0 || self.noise > 0.0 || self.has_chances()
    }

    /// Whether some births or survivals fail.
    pub(crate) fn has_chances(&self) -> bool {
        self.birth_chance < 1.0 || self.survival_chance < 1.0
    }

    /// The number of cells in the world. None on the plane.
    pub fn area(&self) -> Option<f64> {
        (self.boundary != Boundary::Plane).then(|| self.size.cells() as f64)
    }
}

impl Grid {
    /// The boundary and the size of a condition's worlds.
    pub fn of(condition: &Condition) -> Self {
        Self { boundary: condition.boundary, size: condition.size }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.rule, self.boundary, self.size)?;
        if let Some(soup) = self.soup {
            write!(f, ", soup {soup}")?;
        }
        if self.symmetry != Symmetry::C1 {
            write!(f, ", symmetry {}", self.symmetry)?;
        }
        write!(f, ", density {}", self.density)?;
        if self.synchrony < 1.0 || self.noise > 0.0 {
            write!(f, ", synchrony {}, noise {}", self.synchrony, self.noise)?;
        }
        if self.birth_chance < 1.0 {
            write!(f, ", birth chance {}", self.birth_chance)?;
        }
        if self.survival_chance < 1.0 {
            write!(f, ", survival chance {}", self.survival_chance)?;
        }
        Ok(())
    }
}
