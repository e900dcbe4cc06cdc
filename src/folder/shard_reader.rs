//! Reads a finished shard's runs for a merge, as sums and typed rows. The shard may be in memory or
//! in a folder.

use std::ops::Range;
use std::slice;

use soupstat_message::Result;

use super::source::{EarlierRuns, Source, Span};
use crate::measure::Tally;
use crate::results::Results;
use crate::results::rows::{self, ROWS_AT_ONCE};
use crate::table::{CsvReader, Table, TableName, Values};

pub(crate) enum ShardReader<'a> {
    Memory(&'a Results),
    Folder(Box<Source>),
}

/// One shard's runs of one condition.
pub(crate) struct ShardRuns<'a> {
    pub(crate) tally: Tally,
    /// How many of the runs, from the first run on, have their series among `rows`.
    pub(crate) series_runs: u64,
    pub(crate) rows: Vec<ShardRows<'a>>,
}

/// Some consecutive rows of one of a shard's tables.
pub(crate) enum ShardRows<'a> {
    Memory(TableName, &'a Table, Range<usize>),
    Folder(Span),
}

impl<'a> ShardReader<'a> {
    /// Gives the shard's runs of a condition, which start at `first_run`. Only the runs below
    /// `series_wanted` bring their series. Conditions must be asked for in rising order.
    pub(crate) fn runs(
        &mut self,
        condition: usize,
        first_run: u64,
        empty: Tally,
        series_wanted: u64,
    ) -> Result<ShardRuns<'a>> {
        let results = match self {
            Self::Memory(results) => *results,
            Self::Folder(source) => {
                let alone = slice::from_mut(&mut **source);
                let EarlierRuns { tally, series_runs, spans } =
                    EarlierRuns::gather(alone, condition, first_run, empty, series_wanted)?;
                source.release();
                let rows = spans.into_iter().map(ShardRows::Folder).collect();
                return Ok(ShardRuns { tally, series_runs, rows });
            }
        };
        let tally = results.sums.tally(condition, empty)?;
        if tally.runs == 0 {
            return Ok(ShardRuns { tally, series_runs: 0, rows: Vec::new() });
        }
        let series = rows_of_condition(results.populations(), condition);
        let recorded = tally.context.timeline.len();
        let series_runs =
            ((series.len() / recorded) as u64).min(series_wanted.saturating_sub(first_run));
        let series = series.start..series.start + series_runs as usize * recorded;
        let mut rows =
            vec![ShardRows::Memory(TableName::POPULATIONS, results.populations(), series)];
        for name in rows::tables_of_all_runs(results.experiment()) {
            let table = results.table(name.0).expect("results have all their tables");
            rows.push(ShardRows::Memory(name, table, rows_of_condition(table, condition)));
        }
        Ok(ShardRuns { tally, series_runs, rows })
    }
}

fn rows_of_condition(table: &Table, condition: usize) -> Range<usize> {
    let Some(Values::Whole(numbers)) = table.column("condition").map(|column| column.values())
    else {
        return 0..0;
    };
    let start_of = |condition: usize| numbers.partition_point(|&number| number < condition as u64);
    start_of(condition)..start_of(condition + 1)
}

impl ShardRows<'_> {
    /// Hands the rows to `take`, a chunk at a time. `headers` has the columns of each table.
    pub(crate) fn read(
        &self,
        headers: &[(TableName, Table)],
        take: &mut dyn FnMut(TableName, Table) -> Result<()>,
    ) -> Result<()> {
        match self {
            Self::Memory(name, table, rows) => {
                for start in rows.clone().step_by(ROWS_AT_ONCE) {
                    take(*name, table.rows(start..rows.end.min(start + ROWS_AT_ONCE)))?;
                }
            }
            Self::Folder(span) => {
                let found = headers.iter().find(|(name, _)| *name == span.table);
                let (_, header) = found.expect("a shard has only the experiment's tables");
                let mut reader = CsvReader::open(&span.path, header)?;
                reader.confine_to(span.start..span.start + span.bytes)?;
                let mut lines_left = span.lines.unwrap_or(u64::MAX);
                loop {
                    let rows = reader.read(lines_left.min(ROWS_AT_ONCE as u64) as usize)?;
                    if rows.is_empty() {
                        break;
                    }
                    lines_left -= rows.len() as u64;
                    take(span.table, rows)?;
                }
            }
        }
        Ok(())
    }
}
