//! Jobs whose results stay in memory.

use soupstat_base::error::{Result, refuse};
use soupstat_table::TableName;

use super::estimate::Destination;
use super::options::Job;
use super::report::notes_on;
use super::runner::{self, Control, Ending};
use super::sink::{ExistingRuns, Sink};
use super::work::Work;
use crate::experiment::Experiment;
use crate::measure::{Summary, Tally};
use crate::results::{Details, EarlierRuns, Results, Source};
use crate::rows::{Rows, TypedRows};

impl Job<'_> {
    /// Runs the job in memory, and gives all its tables. After a stop, the tables hold the runs
    /// that were done, and [`Results::is_finished`] is false.
    pub fn run(mut self) -> Result<Results> {
        if self.shards.is_some() {
            refuse!(
                "a merge copies its shards' tables, so it needs a folder; write the merge to a folder, and then load that folder"
            );
        }
        let work = self.work(Destination::Tables)?;
        let mut sink = TableSink {
            experiment: &work.experiment,
            rows: TypedRows::default(),
            details: Details::default(),
            open_condition: 0,
        };
        let finished = self.run_into(&work, &mut sink)?;
        let TableSink { rows, details, .. } = sink;
        let conditions = rows.0.get(&TableName::CONDITIONS);
        let notes = conditions.map(|conditions| notes_on(&work, conditions)).unwrap_or_default();
        let details = if finished { details.lines(&work.experiment) } else { Vec::new() };
        Ok(Results::new(work.experiment, finished, rows, notes, details))
    }

    /// Runs the job in memory, and gives a summary of each condition without keeping any rows.
    /// After a stop, the conditions that have no runs yet are left out.
    pub fn summarise(mut self) -> Result<Vec<Summary>> {
        let work = self.work(Destination::Summaries)?;
        let sources = self.shards.as_ref().map(|shards| shards.sources(&work.experiment));
        let sources = sources.transpose()?.unwrap_or_default();
        let mut sink = SummarySink { sources, summaries: Vec::new(), bytes: 0 };
        self.run_into(&work, &mut sink)?;
        Ok(sink.summaries)
    }

    /// Runs the job into `sink`. Returns whether all runs were done.
    fn run_into(&mut self, work: &Work, sink: &mut dyn Sink) -> Result<bool> {
        let stop = self.stop.clone();
        let report = &mut |progress| self.report(progress);
        let end = runner::run(
            work,
            sink,
            Control { go_on: &|| stop.go_on(), report, paused: None, start: (0, 0) },
        )?;
        end.failure.map_or(Ok(end.ending == Ending::Complete), Err)
    }
}

struct TableSink<'a> {
    experiment: &'a Experiment,
    rows: TypedRows,
    details: Details,
    open_condition: usize,
}

impl Sink for TableSink<'_> {
    fn existing_runs(&mut self, _: usize, _: u64, empty: Tally) -> Result<ExistingRuns> {
        Ok(ExistingRuns::only(empty))
    }

    fn begin(&mut self, condition: usize, _: u64) -> Result<()> {
        self.open_condition = condition;
        Ok(())
    }

    fn append(&mut self, rows: Rows, _: u64) -> Result<()> {
        let Rows::Typed(rows) = rows else { unreachable!("a job in memory makes typed rows") };
        self.rows.append(rows);
        Ok(())
    }

    fn end(&mut self, tally: Tally) -> Result<()> {
        self.details.add(self.experiment, self.open_condition, &tally);
        Ok(())
    }

    fn bytes(&self) -> usize {
        self.rows.bytes()
    }
}

struct SummarySink {
    /// The shards, if the job is a merge.
    sources: Vec<Source>,
    summaries: Vec<Summary>,
    bytes: usize,
}

impl Sink for SummarySink {
    fn existing_runs(
        &mut self,
        condition: usize,
        first_run: u64,
        empty: Tally,
    ) -> Result<ExistingRuns> {
        Ok(ExistingRuns::only(
            EarlierRuns::gather(&mut self.sources, condition, first_run, empty, 0)?.tally,
        ))
    }

    fn may_have_more_runs(&self) -> bool {
        !self.sources.is_empty()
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
