//! Which measures an experiment has.

use std::sync::Arc;

use soupstat_engine::Quantity;
use soupstat_engine::life::Boundary;
use soupstat_stats::Share;

use super::avalanches::Avalanches;
use super::burn_in::BurnIn;
use super::census::CensusMeasure;
use super::longest_lived::LongestLived;
use super::measurement::Context;
use super::named::Measure;
use super::over_time::OverTime;
use super::population::Population;
use super::quantiles::Quantiles;
use super::settling::SettlingMeasure;
use super::tally::Tally;

/// The measures that were asked for. Population and settling are always measured.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selection {
    /// The measures that were asked for by name, sorted.
    pub(crate) named: Vec<Measure>,
    /// The quantiles to report, in rising order.
    pub(crate) quantiles: Arc<[Share]>,
    /// The generation from which time averages are taken.
    pub(crate) burn_in: Option<u32>,
    pub(crate) census: bool,
    /// The most avalanches in a run, if avalanches are wanted.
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

    /// Lines that explain the words in the measures' findings.
    pub(crate) fn meanings(&self) -> Vec<String> {
        let averages = "Averaged over time, density is the share of live cells, and activity the share that is about to change.";
        let named = self.named.iter().map(|measure| measure.meaning());
        named.chain(self.burn_in.map(|_| averages)).map(String::from).collect()
    }

    /// A tally without runs. Its measures are in the order of their columns.
    pub(crate) fn tally(&self, context: Context) -> Tally {
        let mut tally = Tally::new(context);
        tally.include(Population);
        tally.include(SettlingMeasure);
        self.include_quantiles(&mut tally, Quantity::Population);
        for measure in self.named.iter().filter(|measure| !measure.needs_burn_in()) {
            let earlier = tally.series_columns().count();
            measure.include_in(&mut tally, self.burn_in);
            let counted = tally.series_columns().nth(earlier);
            if let Some(quantity) = counted {
                self.include_quantiles(&mut tally, quantity);
            }
        }
        if let Some(first) = self.burn_in {
            tally.include(BurnIn { first });
        }
        if self.census {
            tally.include(CensusMeasure);
        }
        if let Some(most) = self.avalanches {
            tally.include(Avalanches { most });
        }
        if self.census || tally.context.condition.boundary == Boundary::Plane {
            tally.include(LongestLived);
        }
        // These columns come last, so that they follow the time averages and move no other column.
        for measure in self.named.iter().filter(|measure| measure.needs_burn_in()) {
            measure.include_in(&mut tally, self.burn_in);
        }
        tally
    }

    fn include_quantiles(&self, tally: &mut Tally, quantity: Quantity) {
        if !self.quantiles.is_empty() {
            tally.include(Quantiles { of: OverTime(quantity), shares: self.quantiles.clone() });
        }
    }
}
