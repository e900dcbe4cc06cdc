//! Where a job's results go (a sink). They arrive for one combination of settings (condition) after
//! another.

use soupstat_message::Result;

use crate::measure::Tally;
use crate::results::Part;
use crate::rows::Rows;
use crate::work::ExistingRuns;

/// All of a job's finished runs at one moment, for the sink to save.
pub(crate) struct SavePoint<'a> {
    /// The tally of all runs that the current condition has appended.
    pub(crate) tally: &'a Tally,
    /// The finished parts that have not been appended yet, of any condition.
    pub(crate) ahead: Vec<&'a Part>,
    /// Tells whether the run of a `(condition, run)` is finished or no longer needed, so that its
    /// saved state can be deleted.
    pub(crate) is_done: &'a dyn Fn(usize, u64) -> bool,
}

/// Takes a job's results. The conditions come in order, each with one `begin`, any number of
/// `append`s and one `end`.
///
/// A sink that takes too long after a stop may return `stop_error()`, which abandons the job.
pub(crate) trait Sink {
    /// Gives the runs that a condition already has. The runner asks about the conditions in order,
    /// and may be several conditions ahead of `begin`.
    fn existing_runs(
        &mut self,
        condition: usize,
        first_run: u64,
        empty: Tally,
    ) -> Result<ExistingRuns>;

    /// Whether the conditions that `existing_runs` was not yet asked about may have runs.
    fn has_earlier_runs(&self) -> bool {
        false
    }

    /// Whether even a stopped job must go through those conditions, to bring their runs along.
    fn needs_all_conditions(&self) -> bool {
        false
    }

    fn begin(&mut self, _condition: usize, _first_run: u64) -> Result<()> {
        Ok(())
    }

    /// Takes rows of the current condition, which include the series of `series_runs` runs.
    fn append(&mut self, rows: Rows, series_runs: u64) -> Result<()>;

    /// Takes the current condition's final tally. A condition without runs gets no such call.
    fn end(&mut self, tally: Tally) -> Result<()>;

    fn is_time_to_save(&self) -> bool {
        false
    }

    fn save(&mut self, _point: SavePoint) -> Result<()> {
        Ok(())
    }

    /// The memory that the sink's results take.
    fn bytes(&self) -> usize {
        0
    }
}
