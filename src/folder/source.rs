//! Reusing earlier runs, from a folder's published tables, from a checkpoint, or from other
//! machines' shares (shards).

use std::path::{Path, PathBuf};

use soupstat_message::{Result, Stop};

use super::checkpoint::Checkpoint;
use super::layout::Stored;
use super::outdated;
use super::sums::{SumsReader, SumsRecord};
use crate::experiment::Experiment;
use crate::measure::Tally;
use crate::results::rows;
use crate::table::{Renumbering, TableName};

/// The most sources whose files are kept open between conditions.
const MAX_OPEN: usize = 32;

/// A range of bytes that holds whole lines of a table.
#[derive(Debug)]
pub(crate) struct Span {
    pub(super) table: TableName,
    pub(super) path: PathBuf,
    pub(super) start: u64,
    pub(super) bytes: u64,
    /// How many lines to copy from the start of the span. `None` means all.
    pub(super) lines: Option<u64>,
    /// Set if the lines get another condition number as they are copied.
    pub(super) renumbering: Option<Renumbering>,
}

impl Span {
    pub(super) fn new(table: TableName, path: PathBuf, start: u64, bytes: u64) -> Self {
        Self { table, path, start, bytes, lines: None, renumbering: None }
    }
}

/// A set of tables and sums whose checksums were verified. It is read condition by condition.
#[derive(Debug)]
pub(crate) struct Source {
    dir: PathBuf,
    sums: SumsReader,
    /// The record that was read last and is not used yet.
    next: Option<SumsRecord>,
    /// The condition that was in progress at a checkpoint. It comes after the records in the file.
    last: Option<SumsRecord>,
    has_read_last: bool,
    offsets: RowOffsets,
    /// The conditions whose runs are not handed out, by their own numbers.
    outdated: Vec<usize>,
    /// Where each of the job's conditions lies, if the source is that of another experiment.
    bookmarks: Option<Vec<Option<Bookmark>>>,
}

#[derive(Clone, Debug)]
struct RowOffsets {
    /// The offset of the next condition's rows in each table that has rows for every run. `None`
    /// means that the table cannot be used.
    of_all_runs: Vec<(TableName, Option<u64>)>,
    /// The offset of the next condition's rows in `populations.csv`, if that table can be used.
    populations: Option<u64>,
}

/// The place of a condition in a source's files.
#[derive(Clone, Debug)]
struct Bookmark {
    /// The condition's number in the source.
    condition: usize,
    sums: u64,
    offsets: RowOffsets,
}

/// A condition's runs in one source.
struct FoundRuns {
    record: SumsRecord,
    sums: PathBuf,
    of_all_runs: Vec<Span>,
    populations: Option<Span>,
}

impl Source {
    /// Opens a folder's published tables. Its [`Stored::needed`] files must be intact.
    pub(crate) fn of_folder(
        folder: &Path,
        experiment: &Experiment,
        has_populations: bool,
    ) -> Result<Self> {
        let sums = SumsReader::open(Stored::Sums.path(folder), u64::MAX)?;
        Self::new(folder, sums, experiment, has_populations)
    }

    pub(crate) fn of_checkpoint(checkpoint: Checkpoint, experiment: &Experiment) -> Result<Self> {
        let name = Stored::Sums.name();
        let length = checkpoint.position.checksums.get(&name).map_or(0, |checksum| checksum.bytes);
        let sums = SumsReader::open(checkpoint.dir.join(name), length)?;
        let last = Some(checkpoint.open).filter(|open| open.extent.runs > 0);
        Ok(Self { last, ..Self::new(&checkpoint.dir, sums, experiment, true)? })
    }

    fn new(
        dir: &Path,
        mut sums: SumsReader,
        experiment: &Experiment,
        has_populations: bool,
    ) -> Result<Self> {
        // Rows are copied as they are, so a table of an older release must have today's columns.
        let first_row = |table: TableName| {
            super::layout::start_after(
                &rows::header(experiment, table),
                &dir.join(table.file_name()),
            )
        };
        let tables = rows::tables_of_all_runs(experiment).into_iter();
        let of_all_runs =
            tables.map(|table| Ok((table, first_row(table)?))).collect::<Result<_>>()?;
        let populations = if has_populations { first_row(TableName::POPULATIONS)? } else { None };
        sums.release();
        Ok(Self {
            dir: dir.into(),
            outdated: outdated::conditions(sums.format, experiment),
            sums,
            next: None,
            last: None,
            has_read_last: false,
            offsets: RowOffsets { of_all_runs, populations },
            bookmarks: None,
        })
    }

    /// Closes the source's file until it is next read, so that thousands of shards can be merged.
    pub(super) fn release(&mut self) {
        self.sums.release();
    }

    /// Makes an unread source of the experiment `own` answer to the condition numbers of `new`.
    pub(crate) fn renumber(
        &mut self,
        own: &Experiment,
        new: &Experiment,
        stop: &dyn Stop,
    ) -> Result<()> {
        let mut bookmarks = vec![None; own.conditions().len()];
        loop {
            stop.check()?;
            let (sums, offsets) = (self.sums.position(), self.offsets.clone());
            let Some(condition) = self.peek()? else { break };
            if self.take_in_order(condition)?.is_some() {
                bookmarks[condition] = Some(Bookmark { condition, sums, offsets });
            }
        }
        let of_number = |number: Option<usize>| bookmarks[number?].clone();
        self.bookmarks = Some(new.numbers_in(own).into_iter().map(of_number).collect());
        Ok(())
    }

    /// Returns the runs of one of the job's conditions, if this source has any. Conditions must be
    /// asked for in rising order.
    fn take(&mut self, condition: usize) -> Result<Option<FoundRuns>> {
        let Some(bookmarks) = &mut self.bookmarks else { return self.take_in_order(condition) };
        let Some(bookmark) = bookmarks[condition].take() else { return Ok(None) };
        self.sums.go_to(bookmark.sums);
        (self.offsets, self.next, self.has_read_last) = (bookmark.offsets, None, false);
        let Some(mut found) = self.take_in_order(bookmark.condition)? else { return Ok(None) };
        if bookmark.condition != condition {
            for span in found.of_all_runs.iter_mut().chain(&mut found.populations) {
                span.renumbering = Some(Renumbering { from: bookmark.condition, to: condition });
            }
        }
        Ok(Some(found))
    }

    /// The condition of the next record.
    fn peek(&mut self) -> Result<Option<usize>> {
        if self.next.is_none() {
            self.next = self.sums.next()?;
        }
        if self.next.is_none() && !std::mem::replace(&mut self.has_read_last, true) {
            self.next = self.last.clone();
        }
        Ok(self.next.as_ref().map(SumsRecord::condition))
    }

    /// Skips ahead to one of the source's own conditions, and returns its runs if any can be used.
    fn take_in_order(&mut self, condition: usize) -> Result<Option<FoundRuns>> {
        loop {
            self.peek()?;
            let Some(record) = self.next.take_if(|record| record.condition() <= condition) else {
                return Ok(None);
            };
            let span = |table: TableName, start: &mut Option<u64>| {
                let (bytes, path) =
                    (record.extent.bytes_in(table), self.dir.join(table.file_name()));
                let start = start.replace((*start)? + bytes)?;
                Some(Span::new(table, path, start, bytes))
            };
            let RowOffsets { of_all_runs, populations } = &mut self.offsets;
            let populations = span(TableName::POPULATIONS, populations);
            let spans = of_all_runs.iter_mut().map(|(table, start)| span(*table, start));
            let Some(of_all_runs) = spans.collect() else { return Ok(None) };
            if record.condition() == condition && self.outdated.binary_search(&condition).is_err() {
                return Ok(Some(FoundRuns {
                    record,
                    sums: self.sums.path.clone(),
                    of_all_runs,
                    populations,
                }));
            }
        }
    }
}

/// The runs that a condition already has.
#[derive(Debug)]
pub(crate) struct EarlierRuns {
    pub(crate) tally: Tally,
    /// How many of the runs, from the first run on, have their series in `populations.csv`.
    pub(crate) series_runs: u64,
    /// The rows that must be copied, in order.
    pub(crate) spans: Vec<Span>,
}

impl EarlierRuns {
    pub(crate) fn none(empty: Tally) -> Self {
        Self { tally: empty, series_runs: 0, spans: Vec::new() }
    }

    /// Joins the sources' runs of a condition, from run `start` up to the first gap. Series are
    /// kept only for runs below `series_wanted`, and also end at their first gap.
    pub(crate) fn gather(
        sources: &mut [Source],
        condition: usize,
        start: u64,
        empty: Tally,
        series_wanted: u64,
    ) -> Result<Self> {
        let (mut found, are_many) = (Vec::new(), sources.len() > MAX_OPEN);
        for source in sources {
            found.extend(source.take(condition)?);
            if are_many {
                source.release();
            }
        }
        found.sort_by_key(|found| (found.record.extent.first_run, found.record.extent.runs));

        let mut all = Self::none(empty.clone());
        let mut best_series: Option<(u64, Span)> = None;
        let mut found = found.into_iter().peekable();
        while let Some(FoundRuns { record, sums, of_all_runs, populations }) = found.next() {
            let (first_run, held) = (record.extent.first_run, record.extent.series_runs);
            if first_run != start + all.tally.runs {
                continue;
            }
            let wanted = held.min(series_wanted.saturating_sub(first_run));
            if let Some(span) = populations
                && first_run == start + all.series_runs
                && wanted > best_series.as_ref().map_or(0, |best| best.0)
            {
                let lines = (wanted < held).then(|| wanted * empty.context.timeline.len() as u64);
                best_series = Some((wanted, Span { lines, ..span }));
            }
            // Sources with the same first run overlap, so only the source with the most runs is
            // counted, which the sort put last. The series may still come from a shorter source.
            if found.peek().is_none_or(|next| next.record.extent.first_run != first_run) {
                all.tally.merge(record.decode(empty.clone(), &sums)?);
                all.spans.extend(of_all_runs);
                if let Some((series_runs, span)) = best_series.take() {
                    all.series_runs += series_runs;
                    all.spans.push(span);
                }
            }
        }
        Ok(all)
    }
}
