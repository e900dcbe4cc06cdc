//! The kinds of chart, and their names.

use std::fmt;
use std::str::FromStr;

use soupstat_message::{Error, Result, excerpt, refuse};

/// A kind of chart. It is parsed from and printed as the name of its files, without the ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Chart {
    /// The mean population against the generation.
    Population,
    /// The share of runs that are still active, against the generation.
    Settling,
    /// The final density against the swept settings. If only one setting is swept, the chart also
    /// shows the time averages. An experiment that runs until it has settled gets its lifespans.
    Sweep,
    /// The time-averaged density against the swept settings.
    MeanDensity,
    /// The time-averaged activity against the swept settings.
    MeanActivity,
    /// The commonest objects.
    Census,
    /// The cells that the rule would change, against the generation.
    Activity,
    /// The cells that differ two generations later, against the generation.
    Unrest,
    /// The cells that differ from a twin world, against the generation.
    Damage,
    /// A picture of the world: how often each cell is alive at the last generation.
    Occupancy,
    /// How a column of `runs.csv` is distributed. It is drawn only on request.
    Histogram,
    /// The share of avalanches that last at least t generations, against t.
    Avalanches,
    /// The share of avalanches whose size is at least s, against s.
    AvalancheSizes,
    /// The conditions in the order of an estimate. It is drawn only on request.
    Ranking,
}

/// Each chart's name, in the order in which a folder's charts are listed. The chart of a measure
/// must have the measure's name.
const NAMES: [(Chart, &str); 14] = [
    (Chart::Population, "population"),
    (Chart::Activity, "activity"),
    (Chart::Unrest, "unrest"),
    (Chart::Damage, "damage"),
    (Chart::Occupancy, "occupancy"),
    (Chart::Settling, "settling"),
    (Chart::Sweep, "sweep"),
    (Chart::MeanDensity, "mean_density"),
    (Chart::MeanActivity, "mean_activity"),
    (Chart::Census, "census"),
    (Chart::Avalanches, "avalanches"),
    (Chart::AvalancheSizes, "avalanche_sizes"),
    (Chart::Histogram, "histogram"),
    (Chart::Ranking, "ranking"),
];

impl Chart {
    /// The standard charts, which a folder gets without any option if they apply to its experiment.
    pub(crate) fn standard() -> impl Iterator<Item = Self> {
        NAMES
            .into_iter()
            .map(|(chart, _)| chart)
            .filter(|chart| !matches!(chart, Self::Histogram | Self::Ranking))
    }

    pub(crate) fn name(self) -> &'static str {
        NAMES.iter().find(|(chart, _)| *chart == self).map_or("", |(_, name)| name)
    }
}

impl FromStr for Chart {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(&text.replace('-', "_"))) {
            Some(&(chart, _)) => Ok(chart),
            None => {
                let names = NAMES.map(|(_, name)| name).join(", ");
                refuse!("\"{}\" is not a chart; use one of {names}", excerpt(text))
            }
        }
    }
}

impl fmt::Display for Chart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
