//! A condition's statistics, as the tables and the library's users see them.

use super::{Confidence, Estimate, Tally};
use crate::census;
use crate::life::{Condition, Timeline};

/// The statistics of one condition, over at least one run.
#[derive(Clone, Debug)]
pub struct Summary {
    condition: Condition,
    timeline: Timeline,
    confidence: Confidence,
    quantile: Option<f64>,
    pub(crate) tally: Tally,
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

/// One kind of object in the final worlds: a row of `census.csv`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ObjectSummary {
    /// Catagolue's code, or `active` or `edge`.
    pub apgcode: String,
    /// The customary name, if it has one under this rule.
    pub name: Option<&'static str>,
    /// How many there are in all runs.
    pub count: u64,
    /// How many there are in a run.
    pub per_run: Estimate,
    /// Their live cells, in all runs.
    pub cells: u64,
}

impl Summary {
    pub(crate) fn new(
        condition: Condition,
        timeline: Timeline,
        confidence: Confidence,
        tally: Tally,
    ) -> Self {
        Self { condition, timeline, confidence, quantile: confidence.quantile(tally.runs), tally }
    }

    /// What was run.
    pub fn condition(&self) -> Condition {
        self.condition
    }

    /// How many runs this summarises.
    pub fn runs(&self) -> u64 {
        self.tally.runs
    }

    fn row(&self, index: usize, settled: u64) -> GenerationSummary {
        GenerationSummary {
            generation: self.timeline.generation(index).into(),
            population: self.tally.populations(index).estimate(self.runs(), self.quantile),
            min: self.tally.min[index].into(),
            max: self.tally.max[index].into(),
            settled,
        }
    }

    /// Each recorded generation, in order.
    pub fn generations(&self) -> impl Iterator<Item = GenerationSummary> {
        let (mut settlings, mut settled) = (self.tally.settled_at.iter().peekable(), 0);
        self.timeline.recorded().enumerate().map(move |(index, generation)| {
            while let Some((_, runs)) = settlings.next_if(|&(&at, _)| at <= generation) {
                settled += runs;
            }
            self.row(index, settled)
        })
    }

    /// One generation, if it was recorded.
    pub fn at(&self, generation: u64) -> Option<GenerationSummary> {
        self.generations().find(|row| row.generation == generation)
    }

    /// The last generation.
    pub fn last(&self) -> GenerationSummary {
        self.row(self.timeline.len() - 1, self.tally.settled_at.values().sum())
    }

    /// The share of cells that are alive at the last generation; none on the plane.
    pub fn final_density(&self) -> Option<Estimate> {
        Some(self.last().population.divided_by(self.condition.area()?))
    }

    /// The runs with no live cell at the last generation.
    pub fn extinct(&self) -> u64 {
        self.tally.extinct
    }

    /// The generation by which `rank` runs had settled, if so many did.
    fn settled_by_rank(&self, rank: u64) -> Option<u64> {
        let mut settled = 0;
        let reaches = |(_, runs): &(&u32, &u64)| {
            settled += **runs;
            settled >= rank
        };
        self.tally.settled_at.iter().find(reaches).map(|(&generation, _)| generation.into())
    }

    /// The first generation by which at least half of all runs had settled, if they did.
    pub fn median_settled_at(&self) -> Option<u64> {
        self.settled_by_rank(self.runs().div_ceil(2))
    }

    /// The median's confidence interval. An end is missing if it lies past the last generation,
    /// and both are if the runs are too few.
    pub fn median_interval(&self) -> (Option<u64>, Option<u64>) {
        let ranks = self.confidence.median_ranks(self.runs());
        ranks.map_or((None, None), |(low, high)| {
            (self.settled_by_rank(low), self.settled_by_rank(high))
        })
    }

    /// The share of live cells, averaged from the burn-in on; none without one, or on the plane.
    pub fn mean_density(&self) -> Option<Estimate> {
        Some(
            self.tally
                .live_cells
                .estimate(self.runs(), self.quantile)
                .divided_by(self.cell_generations()?),
        )
    }

    /// The share of cells that the rule would change, averaged likewise.
    pub fn mean_activity(&self) -> Option<Estimate> {
        Some(
            self.tally
                .active_cells
                .estimate(self.runs(), self.quantile)
                .divided_by(self.cell_generations()?),
        )
    }

    fn cell_generations(&self) -> Option<f64> {
        self.timeline.cell_generations(&self.condition)
    }

    /// The objects in the final worlds, commonest first; empty without a census.
    pub fn census(&self) -> Vec<ObjectSummary> {
        let kinds = self.tally.objects.iter().map(|(code, &(counts, cells))| ObjectSummary {
            apgcode: code.clone(),
            name: census::name(code, self.condition.rule),
            count: counts.values as u64,
            per_run: counts.estimate(self.runs(), self.quantile),
            cells,
        });
        let mut kinds: Vec<_> = kinds.collect();
        kinds.sort_by_key(|kind| std::cmp::Reverse(kind.count));
        kinds
    }
}
