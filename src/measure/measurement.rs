//! The trait that every measure implements, and the types that its methods use.

use std::fmt::Debug;
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};

use serde::Serialize;
use serde::de::DeserializeOwned;
use soupstat_engine::life::{Condition, Timeline};
use soupstat_engine::{Engine, FinishedRun, Needs, Quantity, SeriesTotals};
use soupstat_message::{Result, Stop};
use soupstat_stats::{Confidence, Estimate, Intervals, Possible, Sums};

use super::run_column::RunColumn;
use crate::table::{Column, TableName};

/// The bounds that let data be shared between threads and held in a public type.
pub(super) trait Shareable:
    Debug + Send + Sync + UnwindSafe + RefUnwindSafe + 'static
{
}

impl<T: Debug + Send + Sync + UnwindSafe + RefUnwindSafe + 'static> Shareable for T {}

/// The settings that all runs of a tally share.
#[derive(Clone, Debug)]
pub(crate) struct Context {
    pub(crate) condition: Condition,
    pub(crate) timeline: Timeline,
    pub(crate) confidence: Confidence,
    pub(crate) variety: Variety,
    pub(crate) engine: Engine,
}

/// Why the runs of a condition differ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Variety {
    /// They do not, since neither the start nor the steps are random.
    None,
    Soups,
    /// They start from the user's own worlds, or have random steps.
    Other,
}

/// Turns sums over `runs` runs into statistics. An estimator with no runs is used only to learn the
/// names of the columns.
pub(super) struct Estimator<'a> {
    pub(super) context: &'a Context,
    pub(super) runs: u64,
    pub(super) intervals: Intervals,
}

impl Estimator<'_> {
    pub(super) fn estimate(&self, sums: Sums, possible: Possible) -> Estimate {
        self.intervals.around(sums.estimate(self.runs.max(1)), possible)
    }

    /// The mean of a count of the world's cells.
    pub(super) fn cells(&self, sums: Sums) -> Estimate {
        self.estimate(sums, Possible::up_to(self.context.condition.area()))
    }

    /// The share of the runs that `count` is. Its interval is always the exact one. A single run,
    /// or runs that cannot differ, get none.
    pub(super) fn share_of_runs(&self, count: u64) -> Estimate {
        let mut ones = Sums::default();
        ones.add_times(1, count);
        let mut share = ones.estimate(self.runs.max(1));
        if self.runs > 1 && self.context.variety != Variety::None {
            share.interval = Some(self.context.confidence.share_interval(count, self.runs));
        }
        share
    }

    pub(super) fn finding(&self, what: String, estimate: Estimate) -> Finding {
        let value = self.context.mean_in_words(self.runs, (estimate.mean, estimate.interval), "");
        Finding { what, value }
    }
}

/// A measure's rough needs of memory and rows, for one condition.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    /// The bytes of the measure's sums.
    pub(crate) sums: f64,
    /// The further bytes of the sums if the runs differ far more than soups of Life do.
    pub(crate) wider_sums: f64,
    /// The bytes that a thread needs to examine one run.
    pub(crate) scratch: f64,
    /// The rows of the measure's own table.
    pub(crate) rows: f64,
}

/// A result for the summary after a job, where it is printed as `what: value`.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub(crate) what: String,
    pub(crate) value: String,
}

/// One measure: what it asks of the engine, how it sums runs, and which columns it gives.
pub(super) trait Measurement: Clone + Shareable {
    /// The exact sums over some runs from which the measure's tables are made. Results folders
    /// store this type with postcard, so changing it changes the folder format.
    type Sums: Clone + Default + Serialize + DeserializeOwned + Shareable;

    /// What one thread keeps between [`Measurement::examine`] and [`Measurement::add`], and from
    /// run to run.
    type Scratch: Default + 'static;

    /// The name under which the measure's sums are stored.
    fn name(&self) -> String;

    /// Fails for a condition in which the measure has no meaning.
    fn admit(&self, _condition: &Condition) -> Result<()> {
        Ok(())
    }

    /// Adds to `needs` what the engine must record of each run for this measure.
    fn ask(&self, needs: &mut Needs, context: &Context);

    /// Does any slow work on a run, and leaves the result in the scratch. All measures examine a
    /// run before any adds it, so a stop here leaves all sums unchanged.
    fn examine(
        &self,
        _: &FinishedRun,
        _: &mut Self::Scratch,
        _: &Context,
        _: &dyn Stop,
    ) -> Result<()> {
        Ok(())
    }

    /// Adds a run to the sums. A measure whose sums are `()` needs neither this nor `merge`.
    fn add(&self, _: &mut Self::Sums, _: &FinishedRun, _: &mut Self::Scratch, _: &Context) {
        const { assert!(size_of::<Self::Sums>() == 0, "a measure with sums must add to them") }
    }

    /// Adds the series of runs that a GPU has [summed](FinishedRun::is_summed). `add` gets those runs
    /// too. A measure that reads no series, or asks for whole ones, does not need this.
    fn add_totals(&self, _: &mut Self::Sums, _: &SeriesTotals) {}

    /// Adds the sums of other runs. The two sets of sums each have at least one run, and the order
    /// of merging must not change the result.
    fn merge(_sums: &mut Self::Sums, _other: Self::Sums) {
        const { assert!(size_of::<Self::Sums>() == 0, "a measure with sums must merge them") }
    }

    /// Estimates the cost of `runs` runs, before any is simulated.
    fn cost(&self, _context: &Context, _runs: u64) -> Cost {
        Cost::default()
    }

    /// The bytes that the sums take. A measure whose sums are small can leave this at 0.
    fn bytes(_sums: &Self::Sums) -> usize {
        0
    }

    /// The quantity that the measure adds to `populations.csv`, if any.
    fn series_column(&self) -> Option<Quantity> {
        None
    }

    /// The measure's columns of `runs.csv`.
    fn run_columns(&self, _context: &Context) -> Vec<RunColumn> {
        Vec::new()
    }

    /// The measure's columns of `summary.csv`. `rows` indexes the recorded generations.
    fn summary_columns(&self, _: &Self::Sums, _rows: Range<usize>, _: &Estimator) -> Vec<Column> {
        Vec::new()
    }

    /// The measure's columns of the condition's one row of `conditions.csv`.
    fn condition_columns(&self, _: &Self::Sums, _: &Estimator) -> Vec<Column> {
        Vec::new()
    }

    /// The name of the measure's own table, if any, and how many rows the condition has there.
    fn own_table(&self, _: &Self::Sums) -> Option<(TableName, usize)> {
        None
    }

    /// The columns after `condition` in the measure's own table, for a range of the condition's
    /// rows.
    fn own_columns(&self, _: &Self::Sums, _rows: Range<usize>, _: &Estimator) -> Vec<Column> {
        Vec::new()
    }

    /// The measure's results for the summary that is printed after a job.
    fn findings(&self, _: &Self::Sums, _: &Estimator) -> Vec<Finding> {
        Vec::new()
    }
}

/// Makes three columns: one named by `mean`, then `{prefix}ci_low` and `{prefix}ci_high`.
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
