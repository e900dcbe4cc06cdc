//! Jobs whose results stay in memory.

use soupstat_message::{Result, flag, grouped, message, refuse};

use super::order::{Control, Ending};
use super::sink::{ExistingRuns, Sink};
use super::work::Work;
use crate::budget::Destination;
use crate::experiment::Experiment;
use crate::job::Job;
use crate::measure::{Summary, Tally};
use crate::results::{Details, Results, ShardSums};
use crate::rows::{Rows, TypedRows};
use crate::table::TableName;
use crate::update::report::notes_on;

impl Job<'_> {
    /// Runs the job in memory, and gives all its tables. After a stop, the tables hold the runs
    /// that were done, and [`Results::is_finished`] is false.
    pub fn run(mut self) -> Result<Results> {
        if let Some(shards) = self.shards.as_ref().filter(|shards| shards.earlier_runs > 0) {
            refuse!(message!(
                "these shards go on from run {}; give the folder that they extend as {}",
                grouped(shards.earlier_runs),
                flag("out")
            ));
        }
        let is_shard = self.shard.is_some();
        let work =
            self.work(if is_shard { Destination::TablesAndSums } else { Destination::Tables })?;
        let mut sink = TableSink {
            experiment: &work.experiment,
            rows: TypedRows::default(),
            details: Details::default(),
            open_condition: 0,
            sums: is_shard.then(ShardSums::default),
        };
        let note = self.shards.as_ref().and_then(|shards| shards.note());
        let finished = self.run_into(&work, &mut sink)?;
        let TableSink { rows, details, sums, .. } = sink;
        let conditions = rows.0.get(&TableName::CONDITIONS);
        let mut notes = self.gpu_notes()?;
        notes.extend(note);
        notes.extend(conditions.map(|conditions| notes_on(&work, conditions)).unwrap_or_default());
        let details = if finished { details.lines(&work.experiment) } else { Vec::new() };
        let sums = sums.filter(|_| finished).unwrap_or_default();
        Ok(Results::new(work.experiment, finished, rows, notes, details).of_shard(work.shard, sums))
    }

    /// Runs the job in memory, and gives a summary of each condition without keeping any rows.
    /// After a stop, the conditions that have no runs yet are left out.
    pub fn summarise(mut self) -> Result<Vec<Summary>> {
        let work = self.work(Destination::Summaries)?;
        let mut sink = SummarySink { summaries: Vec::new(), bytes: 0 };
        self.run_into(&work, &mut sink)?;
        Ok(sink.summaries)
    }

    /// Runs the job into `sink`. Returns whether all runs were done.
    fn run_into(&mut self, work: &Work, sink: &mut dyn Sink) -> Result<bool> {
        let (stop, shards) = (self.stop.clone(), self.shards.take());
        let report = &mut |progress| self.report(progress);
        let end = crate::merge::sink::run(
            work,
            shards.as_ref(),
            sink,
            Control { stop: &stop, report, paused: None, start: (0, 0) },
        )?;
        end.failure.map_or(Ok(end.ending == Ending::Complete), Err)
    }
}

struct TableSink<'a> {
    experiment: &'a Experiment,
    rows: TypedRows,
    details: Details,
    open_condition: usize,
    /// Only a shard keeps its sums.
    sums: Option<ShardSums>,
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
        self.sums.as_mut().map_or(Ok(()), |sums| sums.add(self.open_condition, &tally))
    }

    fn bytes(&self) -> usize {
        self.rows.bytes() + self.sums.as_ref().map_or(0, ShardSums::bytes)
    }
}

struct SummarySink {
    summaries: Vec<Summary>,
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
