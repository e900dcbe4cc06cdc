//! The measures that a user asks for by name. `docs/contributing.md` says how to add one.

mod occupancy;
mod variance;

use std::fmt;
use std::str::FromStr;

use soupstat_engine::Quantity;
use soupstat_message::{Error, Result, excerpt, refuse};

use super::over_time::OverTime;
use super::tally::Tally;

/// Declares [`Measure`] with its names and help, so that a new measure needs one line in the list.
/// The list begins with the name by which its lines can refer to the first generation of any time
/// averages.
macro_rules! measures {
    ($burn_in:ident; $($variant:ident: $name:literal, $measurement:expr, $doc:literal;)*) => {
        /// Something to record besides the population. It parses from its name in lower case, and
        /// prints as that name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Measure {
            $(#[doc = $doc] $variant,)*
        }

        impl Measure {
            const ALL: &[Self] = &[$(Self::$variant),*];
            /// The help of the flag that takes these names.
            pub(crate) const HELP: &str = concat!("Also record any of these:", $(" ", $name),*);

            fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// A sentence for a reader who has not met the measure.
            pub(super) fn meaning(self) -> &'static str {
                match self {
                    $(Self::$variant => $doc,)*
                }
            }

            pub(super) fn include_in(self, tally: &mut Tally, $burn_in: Option<u32>) {
                match self {
                    $(Self::$variant => tally.include($measurement),)*
                }
            }
        }
    };
}

// The columns of the tables follow the order of this list.
measures! {
    burn_in;
    Activity: "activity", OverTime(Quantity::Activity), "Activity counts the cells that the rule would change.";
    Unrest: "unrest", OverTime(Quantity::Unrest), "Unrest counts the cells that differ two generations later, so it leaves out still lifes and blinkers.";
    Damage: "damage", OverTime(Quantity::Damage), "Damage counts the cells that differ from a twin world, which starts with its middle cell flipped.";
    Occupancy: "occupancy", occupancy::Occupancy, "Occupancy counts, for each cell, the runs in which it is alive at the last generation.";
    Variance: "variance", variance::Variance::after(burn_in), "The variance says how much a run's density and activity vary over time, after a burn-in.";
}

impl Measure {
    /// Whether the measure adds to the time averages of a burn-in.
    pub(crate) fn needs_burn_in(self) -> bool {
        self == Self::Variance
    }
}

impl FromStr for Measure {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let wanted = text.trim().to_lowercase();
        if let Some(&measure) = Self::ALL.iter().find(|measure| measure.name() == wanted) {
            return Ok(measure);
        }
        let hint = match wanted.as_str() {
            "population" | "density" | "settling" => ". It is always recorded",
            "census" | "quantiles" | "avalanches" => {
                ". It has a setting of its own, with that name"
            }
            _ => "",
        };
        let names = Self::ALL.iter().map(|measure| measure.name()).collect::<Vec<_>>().join(", ");
        refuse!("\"{}\" is not a measure to ask for; use {names}{hint}", excerpt(text))
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
