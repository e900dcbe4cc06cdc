//! Which measures an experiment has. This is the one list of them.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use soupstat_base::error::{Error, Result, refuse};
use soupstat_base::words::excerpt;
use soupstat_engine::Quantity;
use soupstat_engine::life::Boundary;

use super::avalanches::Avalanches;
use super::burn_in::BurnIn;
use super::census::Census;
use super::longest_lived::LongestLived;
use super::measurement::Context;
use super::occupancy::Occupancy;
use super::over_time::OverTime;
use super::population::{self, Population};
use super::quantiles::Quantiles;
use super::settling::Settling;
use super::tally::Tally;
use crate::stats::Share;

/// Something to record besides the population. It parses from and prints as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Measure {
    /// The cells that the rule would change.
    Activity,
    /// The cells that differ two generations later, so that still lifes and blinkers do not count.
    Unrest,
    /// The cells that differ from a twin, which starts with its middle cell flipped.
    Damage,
    /// For each cell, the runs in which it is alive at the last generation.
    Occupancy,
}

const NAMES: [(Measure, &str); 4] = [
    (Measure::Activity, "activity"),
    (Measure::Unrest, "unrest"),
    (Measure::Damage, "damage"),
    (Measure::Occupancy, "occupancy"),
];

impl Measure {
    fn name(self) -> &'static str {
        NAMES.iter().find(|(measure, _)| *measure == self).map_or("", |(_, name)| name)
    }
}

impl FromStr for Measure {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let wanted = text.trim().to_lowercase();
        if let Some(&(measure, _)) = NAMES.iter().find(|(_, name)| *name == wanted) {
            return Ok(measure);
        }
        let hint = match wanted.as_str() {
            "population" | "density" | "settling" => ". It is always recorded",
            "census" | "quantiles" | "avalanches" => ". That is a setting of its own",
            _ => "",
        };
        let names = NAMES.map(|(_, name)| name).join(", ");
        refuse!("\"{}\" is not a measure to ask for; use {names}{hint}", excerpt(text))
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What is asked for, besides population and settling.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selection {
    /// Both lists are sorted.
    pub(crate) named: Vec<Measure>,
    pub(crate) quantiles: Arc<[Share]>,
    /// The generation from which time averages are taken.
    pub(crate) burn_in: Option<u32>,
    pub(crate) census: bool,
    /// The most in a run.
    pub(crate) avalanches: Option<u32>,
}

impl Selection {
    pub(crate) fn is_empty(&self) -> bool {
        self.named.is_empty()
            && self.quantiles.is_empty()
            && self.burn_in.is_none()
            && !self.census
            && self.avalanches.is_none()
    }

    /// A tally without runs. Its measures are in the order of their columns.
    pub(crate) fn tally(&self, context: Context) -> Tally {
        let mut tally = Tally::new(context);
        tally.include(Population);
        tally.include(Settling);
        self.include_quantiles(&mut tally, population::OVER_TIME);
        for &measure in &self.named {
            let mut over_time = |quantity| {
                let over_time = OverTime { name: measure.name(), quantity };
                tally.include(over_time);
                self.include_quantiles(&mut tally, over_time);
            };
            match measure {
                Measure::Activity => over_time(Quantity::Activity),
                Measure::Unrest => over_time(Quantity::Unrest),
                Measure::Damage => over_time(Quantity::Damage),
                Measure::Occupancy => tally.include(Occupancy),
            }
        }
        if let Some(first) = self.burn_in {
            tally.include(BurnIn { first });
        }
        if self.census {
            tally.include(Census);
        }
        if let Some(most) = self.avalanches {
            tally.include(Avalanches { most });
        }
        if self.census || tally.context.condition.boundary == Boundary::Plane {
            tally.include(LongestLived);
        }
        tally
    }

    fn include_quantiles(&self, tally: &mut Tally, of: OverTime) {
        if !self.quantiles.is_empty() {
            tally.include(Quantiles { of, shares: self.quantiles.clone() });
        }
    }
}
