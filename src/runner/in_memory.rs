//! The sinks that keep a job's results in memory.

use soupstat_message::Result;

use super::sink::Sink;
use crate::measure::{Summary, Tally};
use crate::results::Gatherer;
use crate::rows::Rows;
use crate::work::ExistingRuns;

/// Keeps all tables.
pub(crate) struct TableSink {
    pub(crate) gatherer: Gatherer,
    /// The condition whose rows are coming.
    pub(crate) condition: usize,
}

impl Sink for TableSink {
    fn existing_runs(&mut self, _: usize, _: u64, empty: Tally) -> Result<ExistingRuns> {
        Ok(ExistingRuns::only(empty))
    }

    fn begin(&mut self, condition: usize, _: u64) -> Result<()> {
        self.condition = condition;
        Ok(())
    }

    fn append(&mut self, rows: Rows, _: u64) -> Result<()> {
        self.gatherer.append(rows);
        Ok(())
    }

    fn end(&mut self, tally: Tally) -> Result<()> {
        self.gatherer.end(self.condition, &tally)
    }

    fn bytes(&self) -> usize {
        self.gatherer.bytes()
    }
}

/// Keeps only a summary of each condition.
#[derive(Default)]
pub(crate) struct SummarySink {
    pub(crate) summaries: Vec<Summary>,
    bytes: usize,
}

impl Sink for SummarySink {
    fn existing_runs(&mut self, _: usize, _: u64, empty: Tally) -> Result<ExistingRuns> {
        Ok(ExistingRuns::only(empty))
    }

    fn append(&mut self, _: Rows, _: u64) -> Result<()> {
        Ok(())
    }

    fn end(&mut self, tally: Tally) -> Result<()> {
        self.bytes += tally.bytes();
        self.summaries.push(Summary::new(tally));
        Ok(())
    }

    fn bytes(&self) -> usize {
        self.bytes
    }
}
