//! Brings the runs of shards into a job, as if its own sink had held them.
//!
//! A merge is a job that finds all its runs done. The runner asks for a condition's existing runs,
//! and gets the shards' sums, from which it makes the tables of statistics as for any job. When the
//! condition begins, the shards' rows are appended in the order of their runs.

use std::collections::VecDeque;

use soupstat_message::Result;

use super::shards::Shards;
use crate::experiment::Shard;
use crate::folder::{ShardReader, ShardRows};
use crate::measure::Tally;
use crate::results::rows;
use crate::rows::{RowForm, Rows};
use crate::runner::order::{self, Control, JobEnd};
use crate::runner::sink::{SavePoint, Sink};
use crate::table::{Table, TableName};
use crate::work::{ExistingRuns, Work};

/// Does [`order::run`], with the runs of any `shards` taken as done. Every job starts here, and one
/// without shards goes straight on.
pub(crate) fn run(
    work: &Work,
    shards: Option<&Shards>,
    sink: &mut dyn Sink,
    control: Control,
) -> Result<JobEnd> {
    // From folders to a folder, the sink itself copies the rows, without parsing them.
    match shards.filter(|shards| !(work.row_form == RowForm::Csv && shards.are_all_folders())) {
        None => order::run(work, sink, control),
        Some(shards) => {
            let (readers, headers) =
                (shards.readers(&work.experiment)?, rows::headers(&work.experiment));
            let mut sink = MergeSink { sink, work, readers, headers, to_append: VecDeque::new() };
            order::run(work, &mut sink, control)
        }
    }
}

struct MergeSink<'a> {
    sink: &'a mut dyn Sink,
    work: &'a Work,
    readers: Vec<(Shard, ShardReader<'a>)>,
    headers: Vec<(TableName, Table)>,
    /// The shards' rows, and how many series they hold, for each condition in progress whose
    /// writing has not begun.
    to_append: VecDeque<(Vec<ShardRows<'a>>, u64)>,
}

impl Sink for MergeSink<'_> {
    fn existing_runs(
        &mut self,
        condition: usize,
        first_run: u64,
        empty: Tally,
    ) -> Result<ExistingRuns> {
        let work = self.work;
        let share = |shard| Shard::share(Some(shard), condition, work.experiment.runs);
        self.readers.sort_by_key(|(shard, _)| share(*shard).start);

        let mut all = self.sink.existing_runs(condition, first_run, empty.clone())?;
        let (mut rows, own_series_runs) = (Vec::new(), all.series_runs);
        for (shard, reader) in &mut self.readers {
            // The tables can have no gap, so runs and series must go on from those before them.
            let runs = share(*shard);
            let goes_on = runs.start == first_run + all.tally.runs;
            if runs.is_empty() || !goes_on || runs.end > work.share(condition).end {
                continue;
            }
            let series_go_on = runs.start == first_run + all.series_runs;
            let series_wanted = if series_go_on { work.series_end(condition) } else { 0 };
            let found = reader.runs(condition, runs.start, empty.clone(), series_wanted)?;
            all.tally.merge(found.tally);
            all.series_runs += found.series_runs;
            rows.extend(found.rows.into_iter().filter(|_| work.keeps_rows()));
        }
        self.to_append.push_back((rows, all.series_runs - own_series_runs));
        Ok(all)
    }

    fn has_earlier_runs(&self) -> bool {
        true
    }

    fn needs_all_conditions(&self) -> bool {
        self.sink.needs_all_conditions()
    }

    fn begin(&mut self, condition: usize, first_run: u64) -> Result<()> {
        self.sink.begin(condition, first_run)?;
        let (all, series_runs) = self.to_append.pop_front().unwrap_or_default();
        for some in all {
            some.read(&self.headers, &mut |name, table| {
                self.sink.append(Rows::of_table(self.work.row_form, name, table), 0)
            })?;
        }
        self.sink.append(Rows::new(self.work.row_form), series_runs)
    }

    fn append(&mut self, rows: Rows, series_runs: u64) -> Result<()> {
        self.sink.append(rows, series_runs)
    }

    fn end(&mut self, tally: Tally) -> Result<()> {
        self.sink.end(tally)
    }

    fn is_time_to_save(&self) -> bool {
        self.sink.is_time_to_save()
    }

    fn save(&mut self, point: SavePoint) -> Result<()> {
        self.sink.save(point)
    }

    fn bytes(&self) -> usize {
        self.sink.bytes()
    }
}
