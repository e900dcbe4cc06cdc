//! What the engine is asked to find out about each run (a plan), and the engine's answer.

use serde::{Deserialize, Serialize};
use soupstat_message::Result;
use soupstat_stats::Total;

use crate::kernel::CompiledRule;
use crate::life::{Cells, Condition, Setup, Timeline, padded_cells};
use crate::limits;
use crate::quantity::Quantity;
use crate::squares::Squares;
use crate::vector::{Backend, Engine};

/// The memory of a finished run, apart from its series and worlds.
const RUN_BYTES: usize = 320;

/// What is done with the runs' series. A GPU gives only as much as that needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum SeriesUse {
    /// Each run's first and last values are read, and the others are only added up over the runs.
    #[default]
    Sums,
    /// The runs that have each value are counted too.
    Counts,
    /// Any value of any run may be read.
    Whole,
}

/// What is wanted of each run. The engine spends no time on anything else.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    /// The quantities that are wanted at each recorded generation.
    pub series: Vec<Quantity>,
    pub series_use: SeriesUse,
    /// The quantities that are summed over time, each from the given generation to the run's end.
    pub sums: Vec<(Quantity, u32)>,
    /// Whether each of those sums also has a sum of squares.
    pub squares: bool,
    /// The generations whose cells are wanted, in rising order. None is past the last generation.
    pub worlds: Vec<u32>,
    /// Whether to find when the run settles, and with which period.
    pub settling: bool,
    /// The most avalanches to follow after the run has settled.
    pub avalanches: u32,
}

impl Needs {
    pub fn add_series(&mut self, quantity: Quantity, series_use: SeriesUse) {
        self.series_use = self.series_use.max(series_use);
        if !self.series.contains(&quantity) {
            self.series.push(quantity);
        }
    }

    pub fn add_world(&mut self, generation: u32) {
        if let Err(place) = self.worlds.binary_search(&generation) {
            self.worlds.insert(place, generation);
        }
    }

    pub fn includes(&self, quantity: Quantity) -> bool {
        self.series.contains(&quantity) || self.sums.iter().any(|sum| sum.0 == quantity)
    }

    pub(crate) fn counts_only_population(&self) -> bool {
        Quantity::ALL
            .into_iter()
            .all(|other| other == Quantity::Population || !self.includes(other))
    }
}

/// How to simulate the runs of one condition, and what to keep of them.
#[derive(Clone, Debug)]
pub struct Plan {
    pub setup: Setup,
    pub timeline: Timeline,
    pub needs: Needs,
    pub(crate) rule: CompiledRule,
    pub(crate) backend: Backend,
    /// A run on the plane fails when its world has more tiles than this.
    pub(crate) max_tiles: usize,
}

impl Plan {
    /// Fails if the CPU lacks the engine.
    pub fn new(setup: Setup, timeline: Timeline, needs: Needs, engine: Engine) -> Result<Self> {
        let backend = Backend::new(engine)?;
        let rule = CompiledRule::new(setup.condition.rule);
        Ok(Self { setup, timeline, needs, rule, backend, max_tiles: limits::PLANE_TILES })
    }

    /// Makes a run on the plane fail when it would take more than `bytes` of memory.
    pub fn limited_to(self, bytes: f64) -> Self {
        let tiles = bytes / (self.outline().worlds_per_run() * limits::TILE_BYTES);
        Self { max_tiles: (tiles as usize).min(limits::PLANE_TILES), ..self }
    }

    pub(crate) fn outline(&self) -> Outline<'_> {
        let Self { setup, timeline, needs, backend, .. } = self;
        Outline { condition: &setup.condition, timeline, needs, backend: *backend }
    }

    pub(crate) fn has_twin(&self) -> bool {
        self.needs.includes(Quantity::Damage)
    }

    /// Whether a run counts as settled once no cell can change. That is the definition for random
    /// steps without noise.
    pub(crate) fn ends_in_stillness(&self) -> bool {
        self.setup.condition.has_random_steps() && self.setup.condition.noise == 0.0
    }
}

/// A plan without its start, which is all that the choice of a scheduler and the cost depend on.
#[derive(Clone, Copy)]
pub(crate) struct Outline<'a> {
    pub(crate) condition: &'a Condition,
    pub(crate) timeline: &'a Timeline,
    pub(crate) needs: &'a Needs,
    pub(crate) backend: Backend,
}

impl Outline<'_> {
    pub(crate) fn series_bytes(&self) -> usize {
        size_of::<u32>() * self.needs.series.len() * self.timeline.len()
    }

    /// The memory of a finished run in a small world.
    pub(crate) fn run_bytes(&self) -> usize {
        let world = 1.2 * padded_cells(self.condition.size) / 8.0;
        // The sum saturates, since many large worlds may pass the limit of a 32-bit machine.
        (RUN_BYTES + self.series_bytes())
            .saturating_add(self.needs.worlds.len().saturating_mul(world as usize))
    }

    pub(crate) fn worlds_per_run(&self) -> f64 {
        if self.needs.includes(Quantity::Damage) { 2.0 } else { 1.0 }
    }
}

/// A run on the plane has settled if its population is periodic over at least this many generations
/// at its end.
pub const MIN_PLANE_SETTLING: u32 = 240;
/// The longest period that such a population may have.
pub const MAX_PLANE_PERIOD: u32 = 60;

/// The generation at which a run began to repeat, and its period. On the plane, only the population
/// is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settling {
    pub at: u32,
    pub period: u32,
}

/// What follows the flip of one cell in a settled world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Avalanche {
    /// The cell's x and y.
    pub flip: (u32, u32),
    /// None if the avalanche does not settle by the last generation.
    pub end: Option<AvalancheEnd>,
}

/// How an avalanche settled.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct AvalancheEnd {
    /// The generations from the flip until the world began to repeat.
    pub duration: u32,
    /// The sum of the unrest over the generations before `duration`.
    pub size: u64,
    pub period: u32,
    pub population: u32,
}

/// All of a run's avalanches in a few numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AvalancheTotals {
    pub count: u32,
    /// The number of avalanches that settled.
    pub settled: u32,
    /// The sum of the durations of the avalanches that settled.
    pub duration: u64,
}

impl AvalancheTotals {
    pub(crate) fn add(&mut self, avalanche: &Avalanche) {
        self.count += 1;
        if let Some(end) = avalanche.end {
            self.settled += 1;
            self.duration += u64::from(end.duration);
        }
    }
}

/// The results of one run. Fields that the plan did not ask for are empty.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FinishedRun {
    pub number: u64,
    /// The values at the recorded generations, indexed by quantity.
    pub(crate) series: [Vec<u32>; Quantity::COUNT],
    /// Whether the run's series are in some [`SeriesTotals`]. `series` then has only their ends.
    #[serde(skip)]
    pub(crate) is_summed: bool,
    /// The sums over time, indexed by quantity.
    pub(crate) sums: [u64; Quantity::COUNT],
    /// A saved state has these at its end, and only if the plan asks for them.
    #[serde(skip)]
    pub(crate) squares: Squares,
    /// The wanted worlds, in the order of [`Needs::worlds`].
    pub worlds: Vec<Cells>,
    pub settling: Option<Settling>,
    /// For a settled run on the plane, the least common multiple of the periods of the objects in
    /// its last world. It is None if the census finds anything active there.
    #[serde(skip)]
    pub object_period: Option<u32>,
    /// The world in which the run settled. It is kept only until the run's avalanches begin.
    pub(crate) settled_world: Option<Cells>,
    pub avalanches: AvalancheTotals,
}

impl FinishedRun {
    /// Gives a quantity's value at each recorded generation. The run must not be summed.
    pub fn series(&self, quantity: Quantity) -> &[u32] {
        assert!(!self.is_summed, "whoever reads any series must ask for whole ones");
        &self.series[quantity as usize]
    }

    /// Whether the run's series are in some [`SeriesTotals`] instead.
    pub fn is_summed(&self) -> bool {
        self.is_summed
    }

    /// The first and the last value of a quantity's series.
    pub fn ends(&self, quantity: Quantity) -> (u32, u32) {
        let series = &self.series[quantity as usize];
        (series[0], series[series.len() - 1])
    }

    pub fn sum(&self, quantity: Quantity) -> u64 {
        self.sums[quantity as usize]
    }

    pub fn sum_of_squares(&self, quantity: Quantity) -> u128 {
        self.squares.of(quantity)
    }

    /// The last of the worlds that were asked for.
    pub fn last_world(&self) -> &Cells {
        self.worlds.last().expect("the plan asks for a world")
    }
}

/// One quantity's series, added up over some runs.
#[derive(Clone, Debug, PartialEq)]
pub struct SeriesTotals {
    pub quantity: Quantity,
    /// A total for each recorded generation.
    pub totals: Vec<Total>,
    /// With [`SeriesUse::Counts`], how many runs have each value from a total's least to its most,
    /// for one total after the other.
    pub counts: Vec<u32>,
}
