//! Helps a newcomer with the charts: which to look at first, and how to read each.

use super::chart::Chart;
use crate::experiment::Experiment;

/// With more conditions than this, their sweep says more than their curves.
const MAX_CURVES_LEADING: usize = 3;

impl Chart {
    /// The chart that best answers what an experiment asks.
    pub(crate) fn leading(experiment: &Experiment) -> Self {
        if experiment.measures.avalanches.is_some() {
            Self::Avalanches
        } else if experiment.measures.census {
            Self::Census
        } else if experiment.conditions().len() > MAX_CURVES_LEADING {
            Self::Sweep
        } else if experiment.until_settled && experiment.runs > 1 {
            Self::Settling
        } else {
            Self::Population
        }
    }

    /// How to read the chart, if it shows several runs. It is empty where the caption says enough.
    pub(crate) fn guide(self) -> &'static str {
        match self {
            Self::Population => {
                "A thick line is the mean of the runs, and any thin line is one world. A ribbon shows \
                 how well the mean is known: the mean of all possible worlds probably lies inside it. \
                 More runs make it narrower."
            }
            Self::Settling => {
                "A world has settled once it stands still or only repeats itself. The curve tells how \
                 many worlds have not got there yet."
            }
            Self::Sweep | Self::MeanDensity | Self::MeanActivity => {
                "Each point is the result of all runs with the same settings. Where it has an \
                 interval, that shows how well the result is known."
            }
            Self::Census => {
                "Most worlds end as a scatter of small objects. A bar tells how many of one kind a \
                 world has on average. Cells that are “still active” keep changing, and those “held \
                 by the edge” last only thanks to it."
            }
            Self::Avalanches => {
                "An avalanche is what follows when one cell of a settled world is flipped. Both axes \
                 are logarithmic, so a straight line would be a power law."
            }
            Self::AvalancheSizes => {
                "An avalanche's size adds up the cells that it keeps in motion (its unrest), over all \
                 its generations."
            }
            _ => "",
        }
    }
}
