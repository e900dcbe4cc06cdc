//! What a measure must say about itself.

use std::fmt::Debug;
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};

use serde::Serialize;
use serde::de::DeserializeOwned;
use soupstat_base::error::{GoOn, Result};
use soupstat_engine::life::{Condition, Timeline};
use soupstat_engine::{Engine, FinishedRun, Needs, Quantity};
use soupstat_stats::{Confidence, Estimate, Sums};

use super::run_column::RunColumn;
use crate::table::{Column, TableName};

/// Data that can go to any thread, and into a public type.
pub(super) trait Shareable:
    Debug + Send + Sync + UnwindSafe + RefUnwindSafe + 'static
{
}

impl<T: Debug + Send + Sync + UnwindSafe + RefUnwindSafe + 'static> Shareable for T {}

/// The runs that are measured.
#[derive(Clone, Debug)]
pub(crate) struct Context {
    pub(crate) condition: Condition,
    pub(crate) timeline: Timeline,
    pub(crate) confidence: Confidence,
    pub(crate) engine: Engine,
}

/// What turns sums into statistics. With no runs, it serves to learn the names of the columns.
pub(super) struct Estimator<'a> {
    pub(super) context: &'a Context,
    pub(super) runs: u64,
    /// The standard errors to each side of a mean.
    pub(super) quantile: Option<f64>,
}

impl Estimator<'_> {
    pub(super) fn estimate(&self, sums: Sums) -> Estimate {
        sums.estimate(self.runs.max(1), self.quantile)
    }
}

/// What a measure takes, about.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    /// The bytes of its sums.
    pub(crate) sums: f64,
    /// The bytes that a thread needs to examine one run.
    pub(crate) scratch: f64,
    /// The rows of its own table.
    pub(crate) rows: f64,
}

/// A result that is worth a closing line: `what`: `value`.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub(crate) what: String,
    pub(crate) value: String,
}

impl Finding {
    pub(super) fn of(what: String, estimate: Estimate) -> Self {
        Self { what, value: Self::value_of(estimate) }
    }

    pub(super) fn value_of(estimate: Estimate) -> String {
        match soupstat_base::words::rounded(estimate.mean, estimate.interval) {
            (mean, Some([low, high])) => format!("{mean} ({low} to {high})"),
            (mean, None) => mean,
        }
    }
}

pub(super) trait Measurement: Clone + Shareable {
    /// All that its tables need to know of some runs, exactly. Results folders store this with
    /// postcard, so a change to it is a change of the folder format.
    type Sums: Clone + Default + Serialize + DeserializeOwned + Shareable;

    /// What one thread keeps between [`Measurement::examine`] and [`Measurement::add`], and from
    /// run to run.
    type Scratch: Default + 'static;

    /// The name under which its sums are stored.
    fn name(&self) -> String;

    /// Fails for a condition in which it means nothing.
    fn admit(&self, _condition: &Condition) -> Result<()> {
        Ok(())
    }

    /// Asks the engine for what it reads of each run.
    fn ask(&self, needs: &mut Needs, context: &Context);

    /// Does any slow part of the work. A run that is stopped here is added to no measure.
    fn examine(&self, _: &FinishedRun, _: &mut Self::Scratch, _: &Context, _: GoOn) -> Result<()> {
        Ok(())
    }

    /// Adds a run to the sums. A measure whose sums are `()` needs neither this nor `merge`.
    fn add(&self, _: &mut Self::Sums, _: &FinishedRun, _: &mut Self::Scratch, _: &Context) {
        const { assert!(size_of::<Self::Sums>() == 0, "a measure with sums must add to them") }
    }

    /// Both have at least one run. The order must not matter.
    fn merge(_sums: &mut Self::Sums, _other: Self::Sums) {
        const { assert!(size_of::<Self::Sums>() == 0, "a measure with sums must merge them") }
    }

    /// Before the work, for so many runs.
    fn cost(&self, _context: &Context, _runs: u64) -> Cost {
        Cost::default()
    }

    /// The memory that sums take, if that can be much.
    fn bytes(_sums: &Self::Sums) -> usize {
        0
    }

    /// Its column of `populations.csv`.
    fn series_column(&self) -> Option<Quantity> {
        None
    }

    /// Its columns of `runs.csv`.
    fn run_columns(&self, _context: &Context) -> Vec<RunColumn> {
        Vec::new()
    }

    /// Its columns of `summary.csv`, for some of the recorded generations.
    fn summary_columns(&self, _: &Self::Sums, _rows: Range<usize>, _: &Estimator) -> Vec<Column> {
        Vec::new()
    }

    /// Its columns of the condition's one row of `conditions.csv`.
    fn condition_columns(&self, _: &Self::Sums, _: &Estimator) -> Vec<Column> {
        Vec::new()
    }

    /// Its own table, and how many rows the condition has there.
    fn own_table(&self, _: &Self::Sums) -> Option<(TableName, usize)> {
        None
    }

    /// The columns of that table after `condition`, for some of those rows.
    fn own_columns(&self, _: &Self::Sums, _rows: Range<usize>, _: &Estimator) -> Vec<Column> {
        Vec::new()
    }

    fn findings(&self, _: &Self::Sums, _: &Estimator) -> Vec<Finding> {
        Vec::new()
    }
}

/// The columns `mean`, `{prefix}ci_low` and `{prefix}ci_high`.
pub(super) fn estimate_columns(
    mean: impl Into<String>,
    prefix: &str,
    estimates: &[Option<Estimate>],
) -> Vec<Column> {
    let intervals = || estimates.iter().map(|estimate| estimate.and_then(|e| e.interval));
    vec![
        Column::real(mean.into(), estimates.iter().map(|estimate| estimate.map(|e| e.mean))),
        Column::real(format!("{prefix}ci_low"), intervals().map(|ends| ends.map(|ends| ends.0))),
        Column::real(format!("{prefix}ci_high"), intervals().map(|ends| ends.map(|ends| ends.1))),
    ]
}
