//! Where the runner's results go, condition by condition.

use soupstat_base::error::Result;

use crate::measure::Tally;
use crate::results::Part;
use crate::table::Rows;

/// What a condition has before any of its runs is simulated.
pub(super) struct ExistingRuns {
    /// Of its first runs, whose rows the sink has.
    pub(super) tally: Tally,
    /// How many of those have their series.
    pub(super) series_runs: u64,
    /// Later runs, which may be of no use.
    pub(super) ahead: Vec<Part>,
}

impl ExistingRuns {
    pub(super) fn only(tally: Tally) -> Self {
        Self { tally, series_runs: 0, ahead: Vec::new() }
    }
}

/// A consistent moment of a job.
pub(super) struct SavePoint<'a> {
    /// Of all that the open condition has appended.
    pub(super) tally: &'a Tally,
    /// All other finished runs.
    pub(super) ahead: Vec<&'a Part>,
    /// Whether a run of a condition is among either, or needless.
    pub(super) is_done: &'a dyn Fn(usize, u64) -> bool,
}

/// Conditions come in order, each with `begin`, `append` and `end`. `known` is asked ahead of that.
/// A sink that has waited too long after a stop fails with it, and so abandons the job.
pub(super) trait Sink {
    fn existing_runs(
        &mut self,
        condition: usize,
        first_run: u64,
        empty: Tally,
    ) -> Result<ExistingRuns>;

    /// Whether any condition that `known` was not asked about may have runs.
    fn may_have_more_runs(&self) -> bool {
        false
    }

    fn begin(&mut self, _condition: usize, _first_run: u64) -> Result<()> {
        Ok(())
    }

    /// Takes rows of the open condition, among them the series of so many runs.
    fn append(&mut self, rows: Rows, series_runs: u64) -> Result<()>;

    /// A condition without runs has no end.
    fn end(&mut self, tally: Tally) -> Result<()>;

    fn is_time_to_save(&self) -> bool {
        false
    }

    fn save(&mut self, _point: SavePoint) -> Result<()> {
        Ok(())
    }

    /// The memory that its results take.
    fn bytes(&self) -> usize {
        0
    }
}
