//! The things that a plan can ask of a scheduler.
//!
//! Each scheduler answers for every [`Feature`] in a `match` without a wildcard. A new feature
//! therefore does not compile until all schedulers have said whether they offer it, and a scheduler
//! never gets a plan that it would answer wrongly.

use std::fmt;

use crate::life::{Boundary, Condition};
use crate::plan::Needs;
use crate::quantity::Quantity;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Feature {
    Boundary(Boundary),
    /// A synchrony below 1.
    Synchrony,
    Noise,
    /// A chance below 1 for a birth or for a survival.
    Chances,
    /// A quantity, at the recorded generations or summed over time.
    Count(Quantity),
    /// The squares of the quantities that are summed over time.
    Squares,
    Settling,
    /// The cells of one generation after the start.
    OneWorld,
    /// The cells of several generations, or of generation 0.
    AnyWorlds,
    /// The world in which a run settled, from which its avalanches start.
    SettledWorld,
}

impl Feature {
    /// Lists the features that the runs of a condition need.
    pub(crate) fn needed(condition: &Condition, needs: &Needs) -> impl Iterator<Item = Self> {
        // Every field is named here, so that a new one cannot be overlooked.
        let Needs { series: _, series_use: _, sums: _, squares, worlds, settling, avalanches } =
            needs;
        let Condition {
            boundary,
            synchrony,
            noise,
            birth_chance: _,
            survival_chance: _,
            // All schedulers take a compiled rule, and draw their starts through `Setup`.
            rule: _,
            soup: _,
            symmetry: _,
            density: _,
            // The size is checked by each scheduler's `fits`.
            size: _,
        } = *condition;
        let worlds = match worlds[..] {
            [] => None,
            [1..=u32::MAX] => Some(Self::OneWorld),
            _ => Some(Self::AnyWorlds),
        };
        let others = [
            Some(Self::Boundary(boundary)),
            (synchrony < 1.0).then_some(Self::Synchrony),
            (noise > 0.0).then_some(Self::Noise),
            condition.has_chances().then_some(Self::Chances),
            squares.then_some(Self::Squares),
            settling.then_some(Self::Settling),
            worlds,
            (*avalanches > 0).then_some(Self::SettledWorld),
        ];
        let quantities = Quantity::ALL.into_iter().filter(|&quantity| needs.includes(quantity));
        others.into_iter().flatten().chain(quantities.map(Self::Count))
    }
}

/// A feature prints as the end of the sentence "The engine cannot …".
impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Boundary(boundary) => write!(f, "run with the boundary \"{boundary}\""),
            Self::Synchrony => f.write_str("run with a synchrony below 1"),
            Self::Noise => f.write_str("run with noise"),
            Self::Chances => f.write_str("run with a birth or survival chance below 1"),
            Self::Count(quantity) => write!(f, "count the {}", quantity.name()),
            Self::Squares => f.write_str("find a variance over time"),
            Self::Settling => f.write_str("find when runs settle"),
            Self::OneWorld | Self::AnyWorlds => f.write_str("give the cells of a generation"),
            Self::SettledWorld => f.write_str("follow avalanches"),
        }
    }
}
