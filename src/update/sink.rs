//! The destination of a job's results (its sink) that keeps them in a folder.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use soupstat_message::{Result, Stop, stop_error};

use crate::experiment::Experiment;
use crate::folder::{Ahead, EarlierRuns, PausedRuns, Source, Span, Writer};
use crate::measure::Tally;
use crate::results::Details;
use crate::rows::Rows;
use crate::runner::sink::{SavePoint, Sink};
use crate::runner::stop::JobStop;
use crate::runner::timetable::WORK_PER_SAVE;
use crate::work::ExistingRuns;

/// After a stop, the sink goes on writing tables for this long. It then gives up, so the older
/// tables stay and the checkpoint holds the new runs.
const GRACE_PERIOD: Duration = Duration::from_millis(900);
/// After a stop, the sink writes at least this many bytes before it gives up, however long that
/// takes.
const GRACE_BYTES: u64 = 2 << 20;
/// After a stop, a save of large sums is given up at this time. The save before it then serves.
const SAVING_PERIOD: Duration = Duration::from_millis(1200);
/// The tables of sums that take more memory than this are slow to make.
const SLOW_BYTES: usize = 16 << 20;

/// Limits how long the tables are written after a stop.
struct Grace<'a> {
    stop: &'a JobStop,
    /// The bytes that were written when the stop was first seen here.
    bytes_at_stop: Option<u64>,
}

impl Grace<'_> {
    fn check(&mut self, writer: &Writer) -> Result<()> {
        if !self.stop.is_asked() {
            return Ok(());
        }
        let since_stop = writer.bytes() - *self.bytes_at_stop.get_or_insert(writer.bytes());
        if since_stop > GRACE_BYTES && self.stop.delayed(GRACE_PERIOD).is_asked() {
            Err(stop_error())
        } else {
            Ok(())
        }
    }
}

/// The places that hold the work of earlier jobs.
pub(crate) struct SavedRuns<'a> {
    pub(crate) sources: Vec<Source>,
    /// The runs of the condition that the writer has in progress, if the writer continues a
    /// checkpoint.
    pub(crate) resumed: Option<EarlierRuns>,
    pub(crate) ahead: Ahead,
    pub(crate) paused: &'a PausedRuns,
}

pub(crate) struct FolderSink<'a> {
    pub(crate) writer: Writer,
    /// Whether the sink has saved a checkpoint with new runs.
    pub(crate) has_saved: bool,
    /// The closing lines of this experiment, if they are to be gathered from the ending conditions.
    pub(crate) details: Option<(Details, &'a Experiment)>,
    /// Whether tables that a stop cut short may be published, and so need all earlier runs.
    pub(crate) wants_cut_tables: bool,
    saved: SavedRuns<'a>,
    series_runs: u64,
    /// The earlier rows to copy, and how many series they hold, for each condition in progress
    /// whose writing has not begun. An entry is `None` if the writer has the rows already.
    to_copy: VecDeque<Option<(Vec<Span>, u64)>>,
    interval: Duration,
    save_at: Instant,
    grace: Grace<'a>,
}

impl<'a> FolderSink<'a> {
    pub(crate) fn new(
        writer: Writer,
        saved: SavedRuns<'a>,
        series_runs: u64,
        interval: Duration,
        stop: &'a JobStop,
    ) -> Self {
        // Adding a huge interval to an `Instant` would overflow.
        let interval = interval.min(Duration::from_secs(1 << 30));
        Self {
            writer,
            has_saved: false,
            details: None,
            wants_cut_tables: true,
            saved,
            series_runs,
            to_copy: VecDeque::new(),
            interval,
            save_at: Instant::now() + interval,
            grace: Grace { stop, bytes_at_stop: None },
        }
    }
}

impl Sink for FolderSink<'_> {
    fn existing_runs(
        &mut self,
        condition: usize,
        first_run: u64,
        empty: Tally,
    ) -> Result<ExistingRuns> {
        let mut intact = Vec::new();
        for part in self.saved.ahead.claim(condition, &empty) {
            let mut is_intact = true;
            for file in part.rows.as_csv().files() {
                is_intact &=
                    self.saved.paused.is_intact(file, &self.grace.stop.delayed(GRACE_PERIOD))?;
            }
            intact.extend(is_intact.then_some(part));
        }
        let is_resumed = self.saved.resumed.is_some();
        let EarlierRuns { tally, series_runs, spans } = match self.saved.resumed.take() {
            Some(resumed) => resumed,
            None => EarlierRuns::gather(
                &mut self.saved.sources,
                condition,
                first_run,
                empty,
                self.series_runs,
            )?,
        };
        self.to_copy.push_back((!is_resumed).then_some((spans, series_runs)));
        Ok(ExistingRuns { tally, series_runs, ahead: intact })
    }

    fn has_earlier_runs(&self) -> bool {
        !self.saved.sources.is_empty() || !self.saved.ahead.is_empty()
    }

    fn needs_all_conditions(&self) -> bool {
        self.wants_cut_tables && !self.saved.sources.is_empty()
    }

    fn begin(&mut self, condition: usize, first_run: u64) -> Result<()> {
        let Some((spans, series_runs)) = self.to_copy.pop_front().flatten() else { return Ok(()) };
        self.writer.begin(condition, first_run, series_runs);
        spans.iter().try_for_each(|span| self.writer.copy(span, |writer| self.grace.check(writer)))
    }

    fn append(&mut self, rows: Rows, series_runs: u64) -> Result<()> {
        self.writer.append(rows.as_csv(), series_runs, |writer| self.grace.check(writer))
    }

    fn end(&mut self, tally: Tally) -> Result<()> {
        if let Some((details, experiment)) = &mut self.details {
            details.add(experiment, self.writer.condition(), &tally);
        }
        self.writer.end(&tally, &self.grace.stop.delayed(GRACE_PERIOD))
    }

    fn is_time_to_save(&self) -> bool {
        Instant::now() >= self.save_at
    }

    fn save(&mut self, point: SavePoint) -> Result<()> {
        let stop = self.grace.stop;
        let give_up = stop.delayed(SAVING_PERIOD);
        // The rows must reach the disk anyway, so this time does not count as the cost of the save.
        self.writer.sync()?;
        let start = Instant::now();
        self.writer.checkpoint(point.tally, &give_up)?;
        self.has_saved = true;
        self.saved.ahead.save(&point.ahead, &give_up)?;
        let files = point.ahead.iter().flat_map(|part| part.rows.as_csv().files());
        self.saved.paused.remove(point.is_done, &files.collect::<Vec<_>>())?;
        let least_gap =
            if self.interval.is_zero() { Duration::ZERO } else { start.elapsed() * WORK_PER_SAVE };
        self.save_at = Instant::now() + self.interval.max(least_gap);
        // Tables take several times as long as a save, so after a slow one they are not begun.
        if stop.delayed(GRACE_PERIOD / 2).is_asked() && point.tally.bytes() > SLOW_BYTES {
            return Err(stop_error());
        }
        Ok(())
    }
}
