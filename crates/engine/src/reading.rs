//! What a scheduler counts after each step.

use serde::{Deserialize, Serialize};

/// A number of cells that every generation has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Quantity {
    /// Those that are alive.
    Population,
    /// Those that the rule would change.
    Activity,
    /// Those that differ two generations later.
    Unrest,
    /// Those that differ from the twin's.
    Damage,
}

impl Quantity {
    pub(crate) const ALL: [Self; 4] =
        [Self::Population, Self::Activity, Self::Unrest, Self::Damage];

    /// How many steps later a generation's value is known.
    pub(crate) fn lag(self) -> u32 {
        match self {
            Self::Population | Self::Damage => 0,
            Self::Activity => 1,
            Self::Unrest => 2,
        }
    }
}

/// What is known on arriving at generation n: each quantity, for generation n − its lag.
/// What the plan does not read is 0.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Reading {
    pub(crate) population: u32,
    pub(crate) activity: u32,
    pub(crate) unrest: u32,
    pub(crate) damage: u32,
    pub(crate) twin_activity: u32,
}

impl Reading {
    /// That of generation 0, where a twin differs in one cell.
    pub(crate) fn first(population: u32) -> Self {
        Self { population, damage: 1, ..Self::default() }
    }

    /// That of two parts of a world that are too far apart to affect each other.
    #[inline]
    pub(crate) fn plus(&self, other: &Self) -> Self {
        Self {
            population: self.population + other.population,
            activity: self.activity + other.activity,
            unrest: self.unrest + other.unrest,
            damage: self.damage.saturating_add(other.damage),
            twin_activity: self.twin_activity + other.twin_activity,
        }
    }

    #[inline]
    pub(crate) fn get(&self, quantity: Quantity) -> u32 {
        match quantity {
            Quantity::Population => self.population,
            Quantity::Activity => self.activity,
            Quantity::Unrest => self.unrest,
            Quantity::Damage => self.damage,
        }
    }
}
