//! The one list of what can be counted in every generation, and the counts of one step.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// Declares [`Quantity`] with each one's name and lag, so that a new quantity is a single entry.
macro_rules! quantities {
    ($($(#[$doc:meta])* $variant:ident: $name:literal, lag $lag:literal;)*) => {
        /// A number of cells that can be counted in every generation.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Quantity {
            $($(#[$doc])* $variant,)*
        }

        impl Quantity {
            pub(crate) const COUNT: usize = [$($name),*].len();
            pub(crate) const ALL: [Self; Self::COUNT] = [$(Self::$variant),*];

            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// How many more steps it takes until a generation's value is known.
            pub(crate) fn lag(self) -> u32 {
                match self {
                    $(Self::$variant => $lag,)*
                }
            }
        }
    };
}

quantities! {
    /// The cells that are alive.
    Population: "population", lag 0;
    /// The cells that the rule would change.
    Activity: "activity", lag 1;
    /// The cells that differ two generations later.
    Unrest: "unrest", lag 2;
    /// The cells that differ from the run's twin.
    Damage: "damage", lag 0;
}

/// The quantities that a scheduler counted in the step that arrives at generation n. Each value
/// belongs to generation n minus the quantity's lag. A quantity that the plan does not need may be
/// left at 0.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Reading {
    counts: [u32; Quantity::COUNT],
    pub(crate) motion: Motion,
}

/// Whether a run's own world and its twin could have changed in a random step, noise aside. The run
/// has settled once its own world is still, and can end once both are.
///
/// Saved states hold this number, but only that of a fresh reading is ever used.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Motion(u32);

impl Motion {
    #[inline]
    pub(crate) fn new(own_can_change: bool, twin_can_change: bool) -> Self {
        Self(u32::from(own_can_change) | u32::from(twin_can_change) << 1)
    }

    pub(crate) fn own_is_still(self) -> bool {
        self.0 & 1 == 0
    }

    pub(crate) fn both_are_still(self) -> bool {
        self.0 == 0
    }
}

impl Reading {
    #[inline]
    pub(crate) fn from_fn(count: impl Fn(Quantity) -> u32) -> Self {
        Self { counts: Quantity::ALL.map(count), motion: Motion::default() }
    }

    /// The reading of generation 0, where a twin differs in one cell.
    pub(crate) fn first(population: u32) -> Self {
        let mut reading = Self::default();
        reading[Quantity::Population] = population;
        reading[Quantity::Damage] = 1;
        reading
    }

    /// Adds the readings of two regions of a world that are too far apart to affect each other.
    #[inline]
    pub(crate) fn plus(&self, other: &Self) -> Self {
        // Two worlds on the plane can differ in more cells than either has.
        let mut sum = Self::from_fn(|quantity| self[quantity].saturating_add(other[quantity]));
        sum.motion = Motion(self.motion.0 | other.motion.0);
        sum
    }
}

impl Index<Quantity> for Reading {
    type Output = u32;

    #[inline]
    fn index(&self, quantity: Quantity) -> &u32 {
        &self.counts[quantity as usize]
    }
}

impl IndexMut<Quantity> for Reading {
    #[inline]
    fn index_mut(&mut self, quantity: Quantity) -> &mut u32 {
        &mut self.counts[quantity as usize]
    }
}
