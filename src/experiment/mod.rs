//! What to run: flags, experiment files and pattern files become one validated value.

mod builder;
mod file;
mod naming;
pub(crate) mod numbers;
mod resolve;
mod shard;

use std::{fmt, path::Path, sync::Arc};

pub use self::builder::ExperimentBuilder;
pub(crate) use self::file::{EXPERIMENT_FILE, FORMAT, check_format};
pub use self::shard::Shard;
use crate::error::{Result, refuse};
use crate::life::{Boundary, Condition, Point, Rule, Setup, Size, Timeline};
use crate::pattern::Pattern;
use crate::stats::{Confidence, Tally};

/// With `--precision`, a condition may stop after each so many runs.
pub(crate) const PRECISION_STEP: u64 = 100;
/// An sd of zero counts as precise only from so many runs.
const FLAT_RUNS: u64 = 1000;
/// `--series auto` fills so many rows of `populations.csv`.
const AUTO_SERIES_ROWS: u64 = 10_000_000;

/// A complete and valid description of what to run. The default is Figure 2 of Thill's post.
///
/// It prints as an experiment file.
#[derive(Clone, Debug)]
pub struct Experiment {
    pub(crate) runs: u64,
    pub(crate) timeline: Timeline,
    pub(crate) seed: u64,
    /// Whether the seed was asked to be `random`.
    pub(crate) seed_is_drawn: bool,
    pub(crate) rules: Vec<Rule>,
    pub(crate) boundaries: Vec<Boundary>,
    pub(crate) sizes: Vec<Size>,
    pub(crate) densities: Vec<f64>,
    pub(crate) synchronies: Vec<f64>,
    pub(crate) noises: Vec<f64>,
    pub(crate) pattern: Option<Arc<Pattern>>,
    pub(crate) at: Option<Point>,
    pub(crate) series: Series,
    pub(crate) confidence: Confidence,
    pub(crate) precision: Option<f64>,
    pub(crate) census: bool,
}

/// How many runs of each condition go into `populations.csv`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Series {
    Auto,
    All,
    First(u64),
}

impl Experiment {
    /// Starts from the defaults.
    pub fn builder() -> ExperimentBuilder {
        ExperimentBuilder::default()
    }

    /// Reads an experiment file.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        ExperimentBuilder::from_file(path)?.build()
    }

    /// Runs per condition; with a precision, the cap.
    pub fn runs(&self) -> u64 {
        self.runs
    }

    /// The generations of a run, counting generation 0.
    pub fn generations(&self) -> u64 {
        u64::from(self.timeline.last) + 1
    }

    /// The seed, as given or as drawn.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The confidence interval in words, such as `95% t interval`.
    pub fn interval_name(&self) -> String {
        self.confidence.to_string()
    }

    /// How many values each of rule, boundary, size, density, synchrony and noise takes.
    pub(crate) fn shape(&self) -> [usize; 6] {
        let Self { rules, boundaries, sizes, densities, synchronies, noises, .. } = self;
        [
            rules.len(),
            boundaries.len(),
            sizes.len(),
            densities.len(),
            synchronies.len(),
            noises.len(),
        ]
    }

    /// The conditions, in the order in which they are numbered.
    pub fn conditions(&self) -> impl ExactSizeIterator<Item = Condition> {
        (0..self.shape().iter().product()).map(|number| self.condition(number))
    }

    /// Which of its values each of the six lists gives to a condition.
    pub(crate) fn indices(&self, number: usize) -> [usize; 6] {
        let shape = self.shape();
        std::array::from_fn(|axis| {
            number / shape[axis + 1..].iter().product::<usize>() % shape[axis]
        })
    }

    pub(crate) fn condition(&self, number: usize) -> Condition {
        let [rule, boundary, size, density, synchrony, noise] = self.indices(number);
        Condition {
            rule: self.rules[rule],
            boundary: self.boundaries[boundary],
            size: self.sizes[size],
            density: self.densities[density],
            synchrony: self.synchronies[synchrony],
            noise: self.noises[noise],
        }
    }

    pub(crate) fn setup(&self, number: usize) -> Result<Setup> {
        let count = self.conditions().len();
        if number >= count {
            refuse!("there is no condition {number}; they are numbered from 0 to {}", count - 1);
        }
        let condition = self.condition(number);
        let place =
            |pattern: &Pattern| Ok(pattern.cells.moved(pattern.fit(condition.grid(), self.at)?));
        Ok(Setup {
            condition,
            seed: self.seed,
            pattern: self.pattern.as_deref().map(place).transpose()?,
        })
    }

    /// The runs below this number go into `populations.csv`.
    pub(crate) fn series_runs(&self) -> u64 {
        let rows_per_run = (self.conditions().len() * self.timeline.len()) as u64;
        self.runs.min(match self.series {
            Series::Auto => AUTO_SERIES_ROWS / rows_per_run,
            Series::All => u64::MAX,
            Series::First(runs) => runs,
        })
    }

    /// Whether an interval of so many runs is narrow enough.
    pub(crate) fn is_precise(&self, runs: u64, half_width: f64) -> bool {
        self.precision.is_some_and(|precision| half_width <= precision)
            && (half_width > 0.0 || runs >= FLAT_RUNS)
    }

    /// How many runs a tally's spread suggests that the precision needs. At most as many as the
    /// tally has means that they suffice.
    pub(crate) fn runs_needed(&self, tally: &Tally) -> Option<u64> {
        let (precision, runs) = (self.precision?, tally.runs);
        let half_width = tally.final_se().zip(self.confidence.quantile(runs)).map(|(se, q)| se * q);
        let needed = match half_width {
            Some(width) if self.is_precise(runs, width) => runs,
            Some(0.0) => FLAT_RUNS,
            Some(width) => ((runs as f64 * (width / precision).powi(2)) as u64).max(runs + 1),
            None => PRECISION_STEP,
        };
        Some(needed.min(self.runs + 1).next_multiple_of(PRECISION_STEP))
    }

    /// The keys, other than `runs` and `series`, in which two experiments differ.
    pub(crate) fn differences(&self, other: &Self) -> Vec<&'static str> {
        let pairs = self.values().into_iter().zip(other.values());
        let counts = |key| !["runs", "series", "pattern"].contains(&key);
        let mut keys: Vec<_> =
            pairs.filter(|(a, b)| a != b && counts(a.0)).map(|(a, _)| a.0).collect();
        if self.pattern.as_ref().map(|p| &p.cells) != other.pattern.as_ref().map(|p| &p.cells) {
            keys.push("pattern");
        }
        keys
    }
}

/// Two experiments are equal if they write the same tables.
impl PartialEq for Experiment {
    fn eq(&self, other: &Self) -> bool {
        (self.runs, self.series) == (other.runs, other.series) && self.differences(other).is_empty()
    }
}

impl fmt::Display for Experiment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        file::write(self, f)
    }
}
