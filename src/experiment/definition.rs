//! The experiment itself, and what follows from it for each combination of its settings (each
//! condition).

use std::sync::Arc;

use soupstat_engine::Engine;
use soupstat_engine::life::{Condition, Grid, Point, Setup, Start, Timeline};
use soupstat_message::{Notes, Result, refuse};
use soupstat_stats::{Confidence, Intervals, Possible, Sums};

use super::sweep::{SWEPT, Sweep};
use crate::measure::{Context, Selection, Tally, Variety};
use crate::pattern::Pattern;
use crate::stack::Stack;
use crate::table::Column;

/// With a precision, a condition may stop only after a multiple of this many runs.
pub(crate) const PRECISION_STEP: u64 = 100;
/// The fewest runs for which a standard deviation of zero counts as precise.
const FLAT_RUNS: u64 = 1000;
/// The most rows that `populations.csv` gets when the setting `series` is `auto`.
pub(crate) const AUTO_SERIES_ROWS: u64 = 10_000_000;

/// A complete and valid description of what to run. The default is Figure 2 of Thill's post.
///
/// An experiment prints as an experiment file.
#[derive(Clone, Debug)]
pub struct Experiment {
    pub(crate) runs: u64,
    pub(crate) timeline: Timeline,
    /// Whether the question is how long the runs live. That changes no table.
    pub(crate) until_settled: bool,
    pub(crate) seed: u64,
    /// Whether the seed was given as `random`.
    pub(crate) seed_is_drawn: bool,
    pub(crate) sweep: Sweep,
    /// The pattern that replaces the soups. At most one of `pattern` and `worlds` is set.
    pub(crate) pattern: Option<Arc<Pattern>>,
    pub(crate) worlds: Option<NamedStack>,
    /// The top left corner of the start. `None` centres the start.
    pub(crate) at: Option<Point>,
    pub(crate) series: Series,
    pub(crate) confidence: Confidence,
    pub(crate) precision: Option<f64>,
    pub(crate) measures: Selection,
    pub(crate) notes: Notes,
}

#[derive(Clone, Debug)]
pub(crate) struct NamedStack {
    pub(crate) name: String,
    pub(crate) stack: Arc<Stack>,
}

/// How many runs of each condition go into `populations.csv`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Series {
    Auto,
    All,
    First(u64),
}

impl Experiment {
    /// How many runs each condition has. With a precision, this is the most that a condition may get.
    pub fn runs(&self) -> u64 {
        self.runs
    }

    /// How many generations a run has, counting generation 0.
    pub fn generations(&self) -> u64 {
        u64::from(self.timeline.last) + 1
    }

    /// The seed, as given or as drawn.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The confidence interval in words, such as `95% interval` or `95% t interval`.
    pub fn interval_name(&self) -> String {
        self.confidence.to_string()
    }

    /// How a setting or a file was read, where its author may have meant something else.
    pub fn notes(&self) -> &[String] {
        self.notes.with_flags()
    }

    /// The conditions, in the order in which they are numbered.
    pub fn conditions(&self) -> impl ExactSizeIterator<Item = Condition> {
        (0..self.sweep.shape().iter().product()).map(|number| self.condition(number))
    }

    pub(crate) fn condition(&self, number: usize) -> Condition {
        self.sweep.condition(number)
    }

    /// The name of the pattern, or of the user's own worlds (a stack), that the runs start from.
    /// `None` if the runs start from random worlds.
    pub(crate) fn start_name(&self) -> Option<&str> {
        let of_worlds = self.worlds.as_ref().map(|worlds| worlds.name.as_str());
        self.pattern.as_ref().map(|pattern| pattern.name.as_str()).or(of_worlds)
    }

    pub(crate) fn stack(&self) -> Option<&Stack> {
        self.worlds.as_ref().map(|worlds| &*worlds.stack)
    }

    pub(crate) fn check_condition(&self, number: usize) -> Result<()> {
        check_condition_number(number, self.conditions().len())
    }

    /// What the engine needs to start the runs of condition `number`.
    pub(crate) fn setup(&self, number: usize) -> Result<Setup> {
        self.check_condition(number)?;
        let condition = self.condition(number);
        let mut setup = Setup::of_soups(condition, self.seed);
        let (size, (x, y)) = if let Some(pattern) = &self.pattern {
            let corner = pattern.fit(Grid::of(&condition), self.at)?;
            setup.start = Start::Pattern(pattern.cells.moved(corner));
            (pattern.size, corner)
        } else {
            let size = self.stack().map_or(condition.soup_size(), |stack| stack.size);
            if let Some(worlds) = &self.worlds {
                setup.start = Start::Stack(worlds.stack.clone());
            }
            (size, self.at.unwrap_or(size.centred_in(condition.size)))
        };
        setup.place = size.rect().at((x, y));
        Ok(setup)
    }

    /// Makes an empty tally for a condition.
    pub(crate) fn tally(&self, number: usize) -> Tally {
        self.tally_on(Engine::Auto, number)
    }

    /// Makes an empty tally for a condition, which adds up runs with the back end `engine`.
    pub(crate) fn tally_on(&self, engine: Engine, number: usize) -> Tally {
        self.measures.tally(Context { engine, ..self.context(number) })
    }

    pub(crate) fn context(&self, number: usize) -> Context {
        let condition = self.condition(number);
        Context {
            condition,
            timeline: self.timeline.clone(),
            confidence: self.confidence,
            variety: self.variety(&condition),
            engine: Engine::Auto,
        }
    }

    pub(crate) fn variety(&self, condition: &Condition) -> Variety {
        if self.start_name().is_none() && ![0.0, 1.0].contains(&condition.density) {
            Variety::Soups
        } else if self.stack().is_some() || condition.has_random_steps() {
            Variety::Other
        } else {
            Variety::None
        }
    }

    /// The columns of `conditions.csv` that say what was run.
    pub(crate) fn setting_columns(&self, number: usize) -> Vec<Column> {
        let (condition, has_soups) = (self.condition(number), self.start_name().is_none());
        let given = SWEPT.iter().filter(|setting| setting.is_given(&self.sweep));
        given.flat_map(|setting| (setting.columns)(&condition, has_soups)).collect()
    }

    /// How many runs of each condition, counted from the first run, go into `populations.csv`.
    pub(crate) fn series_runs(&self) -> u64 {
        let rows_per_run = self.conditions().len() as u64 * self.timeline.len() as u64;
        self.runs.min(match self.series {
            Series::Auto => AUTO_SERIES_ROWS / rows_per_run,
            Series::All => u64::MAX,
            Series::First(runs) => runs,
        })
    }

    /// How far the interval of a condition's mean final population reaches on its longer side. That
    /// is 0 if the runs all agree, and `None` for fewer than two.
    pub(crate) fn reach(&self, number: usize, finals: Sums, runs: u64) -> Option<f64> {
        let possible = Possible::up_to(self.condition(number).area());
        let estimate = (runs > 1).then(|| finals.estimate(runs))?;
        Some(Intervals::new(self.confidence, runs).reach(estimate, possible))
    }

    /// Whether an interval with this [reach](Self::reach), from `runs` runs, meets the precision.
    pub(crate) fn is_precise(&self, runs: u64, reach: f64) -> bool {
        self.precision.is_some_and(|precision| reach <= precision)
            && (reach > 0.0 || runs >= FLAT_RUNS)
    }

    /// Estimates how many runs the precision needs, from the reach that `runs` runs gave, and
    /// rounds up to a multiple of [`PRECISION_STEP`]. It is `None` without a precision.
    pub(crate) fn runs_needed(&self, runs: u64, reach: Option<f64>) -> Option<u64> {
        let precision = self.precision?;
        let needed = match reach {
            Some(width) if self.is_precise(runs, width) => runs,
            Some(0.0) => FLAT_RUNS,
            Some(width) => ((runs as f64 * (width / precision).powi(2)) as u64).max(runs + 1),
            None => PRECISION_STEP,
        };
        Some(needed.min(self.runs + 1).next_multiple_of(PRECISION_STEP))
    }
}

/// Fails unless `number` is that of one of `count` conditions.
pub(crate) fn check_condition_number(number: usize, count: usize) -> Result<()> {
    if number >= count {
        refuse!("there is no condition {number}; they are numbered from 0 to {}", count - 1);
    }
    Ok(())
}
