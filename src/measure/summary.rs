//! The main statistics of one combination of settings (a condition), as the library's users see
//! them.

use soupstat_engine::life::Condition;
use soupstat_stats::{Estimate, Intervals, Sums};

use super::burn_in::BurnIn;
use super::census::{CensusMeasure, ObjectSummary};
use super::fates::Fates;
use super::longest_lived::{Lifespan, LongestLived};
use super::measurement::Estimator;
use super::population::{Population, PopulationSums};
use super::settling::{SettlingMeasure, SettlingSums};
use super::tally::Tally;

const ALWAYS_THERE: &str = "every tally has population and settling";

/// The statistics of one condition, over at least one run. For the measures that are not here, see
/// [`Results`](crate::Results).
#[derive(Clone, Debug)]
pub struct Summary {
    tally: Tally,
    intervals: Intervals,
}

/// The populations of all runs at one generation: a row of `summary.csv`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GenerationSummary {
    /// The generation.
    pub generation: u64,
    /// The mean population, with its interval.
    pub population: Estimate,
    /// The smallest population.
    pub min: u64,
    /// The largest population.
    pub max: u64,
    /// The runs that had settled by this generation.
    pub settled: u64,
}

impl Tally {
    fn population(&self) -> &PopulationSums {
        &self.accumulator::<Population>().expect(ALWAYS_THERE).sums
    }

    fn settling(&self) -> &SettlingSums {
        &self.accumulator::<SettlingMeasure>().expect(ALWAYS_THERE).sums
    }

    /// The sums of the populations at the last generation, by which a precision is judged.
    pub(crate) fn final_populations(&self) -> Sums {
        self.population().series.last()
    }

    /// The mean population at the last generation.
    pub(crate) fn final_population(&self) -> Estimate {
        self.estimator().cells(self.final_populations())
    }

    pub(crate) fn fates(&self) -> Fates {
        self.fates_by(&self.estimator())
    }

    pub(super) fn fates_by(&self, estimator: &Estimator) -> Fates {
        Fates::new(self.population().extinct, self.settling(), estimator)
    }

    /// The median lifespan and the ends of its interval, as in [`Summary::median_interval`].
    pub(crate) fn median_lifespan(&self) -> (Option<u64>, (Option<u64>, Option<u64>)) {
        let estimator = self.estimator();
        (self.settling().median(&estimator), self.settling().median_interval(&estimator))
    }

    pub(crate) fn unsettled_runs(&self) -> u64 {
        self.runs - self.settling().settled()
    }

    /// The run that settled last. It is recorded only with a census or on the plane.
    pub(crate) fn longest_lived(&self) -> Option<Lifespan> {
        self.accumulator::<LongestLived>()?.sums
    }

    /// Up to `most` kinds of object, rarest first.
    pub(crate) fn rarest_objects(&self, most: usize) -> Vec<ObjectSummary> {
        self.accumulator::<CensusMeasure>()
            .map_or(Vec::new(), |accumulator| accumulator.sums.rarest(most, &self.estimator()))
    }

    /// Counts the runs that settled after `generation`, and all runs that settled.
    pub(crate) fn settled_after(&self, generation: u32) -> (u64, u64) {
        let later = self.settling().0.range(generation + 1..).map(|(_, runs)| runs).sum();
        (later, self.settling().settled())
    }
}

impl Summary {
    pub(crate) fn new(tally: Tally) -> Self {
        Self { intervals: tally.estimator().intervals, tally }
    }

    fn estimator(&self) -> Estimator<'_> {
        Estimator { context: &self.tally.context, runs: self.runs(), intervals: self.intervals }
    }

    /// The condition that was run.
    pub fn condition(&self) -> Condition {
        self.tally.context.condition
    }

    /// How many runs this summarises.
    pub fn runs(&self) -> u64 {
        self.tally.runs
    }

    fn row(&self, index: usize, settled: u64) -> GenerationSummary {
        let series = &self.tally.population().series;
        GenerationSummary {
            generation: self.tally.context.timeline.generation(index).into(),
            population: self.estimator().cells(series.at(index)),
            min: series.min[index].into(),
            max: series.max[index].into(),
            settled,
        }
    }

    /// Each recorded generation, in order.
    pub fn generations(&self) -> impl Iterator<Item = GenerationSummary> {
        let timeline = &self.tally.context.timeline;
        let settled = self.tally.settling().settled_by(timeline, 0..timeline.len());
        settled.enumerate().map(|(index, settled)| self.row(index, settled))
    }

    /// The statistics of one generation, if it was recorded.
    pub fn at(&self, generation: u64) -> Option<GenerationSummary> {
        self.generations().find(|row| row.generation == generation)
    }

    /// The statistics of the last generation.
    pub fn last(&self) -> GenerationSummary {
        self.row(self.tally.context.timeline.len() - 1, self.tally.settling().settled())
    }

    /// The share of cells that are alive at the last generation, or `None` on the plane.
    pub fn final_density(&self) -> Option<Estimate> {
        self.tally.population().final_density(&self.estimator())
    }

    /// The runs with no live cell at the last generation.
    pub fn extinct(&self) -> u64 {
        self.tally.population().extinct
    }

    /// The share of the runs that died out, with its exact interval.
    pub fn extinct_share(&self) -> Estimate {
        self.fates().extinct_share
    }

    /// The share of the runs that settled, with its exact interval.
    pub fn settled_share(&self) -> Estimate {
        self.fates().settled_share
    }

    /// The mean generation at which the runs settled. It is `None` unless they all did.
    pub fn mean_settled_at(&self) -> Option<Estimate> {
        self.fates().mean()
    }

    /// The generation at which the last run settled. It is `None` unless they all did.
    pub fn max_settled_at(&self) -> Option<u64> {
        self.fates().longest()
    }

    fn fates(&self) -> Fates {
        self.tally.fates_by(&self.estimator())
    }

    /// The first generation by which at least half of all runs had settled, if they did.
    pub fn median_settled_at(&self) -> Option<u64> {
        self.tally.settling().median(&self.estimator())
    }

    /// The confidence interval of [`Summary::median_settled_at`]. An end is `None` if it lies past
    /// the last generation, and both ends are `None` if the runs are too few.
    pub fn median_interval(&self) -> (Option<u64>, Option<u64>) {
        self.tally.settling().median_interval(&self.estimator())
    }

    fn averages(&self) -> [Option<Estimate>; 2] {
        let accumulator = self.tally.accumulator::<BurnIn>();
        accumulator.map_or([None; 2], |accumulator| {
            accumulator.measure.averages(&accumulator.sums, &self.estimator())
        })
    }

    /// The share of live cells, averaged over time from the end of the burn-in. It is `None`
    /// without a burn-in, and on the plane.
    pub fn mean_density(&self) -> Option<Estimate> {
        self.averages()[0]
    }

    /// The share of cells that the rule would change, averaged over time from the end of the
    /// burn-in. It is `None` without a burn-in, and on the plane.
    pub fn mean_activity(&self) -> Option<Estimate> {
        self.averages()[1]
    }

    /// The objects in the final worlds, commonest first; empty without a census.
    pub fn census(&self) -> Vec<ObjectSummary> {
        match self.tally.accumulator::<CensusMeasure>() {
            Some(accumulator) => {
                accumulator.sums.kinds(0..accumulator.sums.0.len(), &self.estimator())
            }
            None => Vec::new(),
        }
    }
}
