//! Some consecutive finished runs of one condition.

use std::ops::Range;

use crate::measure::Tally;
use crate::rows::{RowForm, Rows};

/// The tally and the rows of some consecutive finished runs of one condition.
#[derive(Debug)]
pub(crate) struct Part {
    pub(crate) condition: usize,
    pub(crate) runs: Range<u64>,
    /// The tally is empty if the runs were counted before, and were only repeated for their series.
    pub(crate) tally: Tally,
    pub(crate) rows: Rows,
    /// How many of the runs have their series in the rows.
    pub(crate) series_runs: u64,
}

impl Part {
    /// An empty part, whose first run will be `run`.
    pub(crate) fn starting_at(condition: usize, run: u64, empty: Tally, form: RowForm) -> Self {
        Self { condition, runs: run..run, tally: empty, rows: Rows::new(form), series_runs: 0 }
    }

    pub(crate) fn is_counted(&self) -> bool {
        self.tally.runs > 0
    }

    /// Whether `later` can be appended: it starts where this part ends, and either both parts are
    /// counted or neither is.
    pub(crate) fn leads_to(&self, later: &Self) -> bool {
        self.runs.end == later.runs.start && self.is_counted() == later.is_counted()
    }

    pub(crate) fn append(&mut self, later: Self) {
        debug_assert!(self.leads_to(&later));
        self.runs.end = later.runs.end;
        self.tally.merge(later.tally);
        self.rows.append(later.rows);
        self.series_runs += later.series_runs;
    }

    pub(crate) fn bytes(&self) -> usize {
        self.tally.bytes() + self.rows.bytes()
    }
}
