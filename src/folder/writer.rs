//! Appends to a job's unfinished tables, and records how much of each is valid (a checkpoint).

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use soupstat_message::{IoContext, Result, Stop};

use super::checkpoint::{Checkpoint, Goal, Position};
use super::extent::Extent;
use super::layout::{Stored, paused_dir, work_dir};
use super::manifest::State;
use super::source::{EarlierRuns, Span};
use super::sums::{self, SumsReader};
use crate::checksum::Checksum;
use crate::experiment::Experiment;
use crate::measure::Tally;
use crate::results::rows;
use crate::rows::{CsvLines, CsvRows, RowFile};
use crate::system::disk::{self};
use crate::table::{TableName, header_line, whole_lines};

/// The bytes of earlier rows that are copied at a time.
const COPIED_BYTES: u64 = 1 << 20;
/// The most bytes of a file that may wait to be synced. A stop must wait for the disk, so this
/// bounds its delay.
const MAX_UNSYNCED_BYTES: u64 = 128 << 20;

struct OpenFile {
    file: BufWriter<File>,
    checksum: Checksum,
    /// The file's length when the condition in progress began.
    condition_start: u64,
    /// The file's length when it was last synced.
    synced: u64,
}

/// Writes the tables one condition after another. The code calls the condition in progress `open`.
pub(crate) struct Writer {
    folder: PathBuf,
    files: BTreeMap<Stored, OpenFile>,
    /// The checksums in here, and the runs and bytes of the condition in progress, are brought up
    /// to date only when they are about to be saved.
    position: Position,
}

impl Writer {
    /// Starts new tables, in place of whatever is in the work folder.
    pub(crate) fn create(folder: &Path, experiment: &Experiment, goal: Goal) -> Result<Self> {
        let mut writer = Self::start(folder, experiment, Stored::of(experiment))?;
        writer.position.goal = Some(goal);
        writer.write(Stored::Sums, sums::HEADING.as_bytes())?;
        Ok(writer)
    }

    /// Writes only the tables that are made from sums, from the folder's intact `sums.bin`.
    pub(crate) fn remake(folder: &Path, experiment: &Experiment, stop: &dyn Stop) -> Result<Self> {
        let names: Vec<_> = experiment.tally(0).tables().map(|(name, _)| name).collect();
        let files = names.iter().copied().map(Stored::Table).collect();
        let mut writer = Self::start(folder, experiment, files)?;
        super::sums::rows_of_sums(experiment, &names, folder, stop, &mut |name, lines| {
            writer.write(Stored::Table(name), lines)
        })?;
        Ok(writer)
    }

    fn start(folder: &Path, experiment: &Experiment, files: Vec<Stored>) -> Result<Self> {
        disk::remove(&Checkpoint::path(&work_dir(folder)))?;
        disk::remove(&work_dir(folder))?;
        disk::create_dir(&work_dir(folder))?;
        let mut writer = Self::open(folder, files, Position::default())?;
        for (name, table) in rows::headers(experiment) {
            if writer.files.contains_key(&Stored::Table(name)) {
                writer.write(Stored::Table(name), header_line(&table).as_bytes())?;
            }
        }
        Ok(writer)
    }

    /// Cuts the tables back to a checkpoint, and returns the runs that its condition in progress
    /// has.
    pub(crate) fn resume(
        folder: &Path,
        experiment: &Experiment,
        checkpoint: Checkpoint,
        empty_tally: impl FnOnce(usize) -> Tally,
    ) -> Result<(Self, EarlierRuns)> {
        let Checkpoint { dir, position, open } = checkpoint;
        let tally = open.decode(empty_tally(open.condition()), &Checkpoint::path(&dir))?;
        let earlier =
            EarlierRuns { series_runs: open.extent.series_runs, ..EarlierRuns::none(tally) };
        Ok((Self::open(folder, Stored::of(experiment), position)?, earlier))
    }

    fn open(folder: &Path, all: Vec<Stored>, position: Position) -> Result<Self> {
        let mut files = BTreeMap::new();
        for stored in all {
            let (name, path) = (stored.name(), work_dir(folder).join(stored.name()));
            let checksum = position.checksums.get(&name).copied().unwrap_or_default();
            let file = File::options().write(true).create(true).truncate(false).open(&path);
            let mut file = file.trying_to("write", &path)?;
            file.set_len(checksum.bytes)
                .and_then(|()| file.seek(SeekFrom::End(0)))
                .trying_to("write", &path)?;
            let open = OpenFile {
                file: BufWriter::with_capacity(1 << 16, file),
                checksum,
                condition_start: checksum.bytes - position.open.bytes.get(&name).unwrap_or(&0),
                synced: checksum.bytes,
            };
            files.insert(stored, open);
        }
        Ok(Self { folder: folder.into(), files, position })
    }

    /// The condition that is being written.
    pub(crate) fn condition(&self) -> usize {
        self.position.open.condition
    }

    /// The runs of all the conditions before the one in progress.
    pub(crate) fn runs(&self) -> u64 {
        self.position.runs
    }

    /// The size of all tables so far.
    pub(crate) fn bytes(&self) -> u64 {
        self.files.values().map(|file| file.checksum.bytes).sum()
    }

    /// Where a table is being written. After [`Writer::sync`], it can be read there.
    pub(super) fn path(&self, stored: Stored) -> PathBuf {
        work_dir(&self.folder).join(stored.name())
    }

    fn write(&mut self, stored: Stored, bytes: &[u8]) -> Result<()> {
        let open = self.files.get_mut(&stored).expect("only the experiment's tables get rows");
        if let Err(cause) = open.file.write_all(bytes) {
            return Err(cause).trying_to("write", &stored.path(&self.folder));
        }
        open.checksum.extend(bytes);
        if open.checksum.bytes - open.synced > MAX_UNSYNCED_BYTES { self.sync() } else { Ok(()) }
    }

    /// Opens a condition. `series_runs` is the number of its earlier runs whose series will be
    /// copied.
    pub(crate) fn begin(&mut self, condition: usize, first_run: u64, series_runs: u64) {
        self.position.open = Extent { condition, first_run, series_runs, ..Extent::default() };
        self.files.values_mut().for_each(|open| open.condition_start = open.checksum.bytes);
    }

    /// Copies earlier rows, calling `check` before each block. If `check` fails, a table may end in
    /// the middle of a row, so the writer must be dropped.
    pub(crate) fn copy(
        &mut self,
        span: &Span,
        mut check: impl FnMut(&Self) -> Result<()>,
    ) -> Result<()> {
        let mut file = File::open(&span.path).trying_to("read", &span.path)?;
        file.seek(SeekFrom::Start(span.start)).trying_to("read", &span.path)?;
        let (mut bytes_left, mut lines_left) = (span.bytes, span.lines);
        let (mut buffer, mut renumbered) =
            (vec![0; bytes_left.min(COPIED_BYTES) as usize], Vec::new());
        // The buffer begins with this much of a line that the last block did not end.
        let mut begun = 0;
        while bytes_left > 0 && lines_left != Some(0) {
            check(self)?;
            let more = bytes_left.min((buffer.len() - begun) as u64);
            assert!(more > 0, "a row is far shorter than a block");
            let block = &mut buffer[..begun + more as usize];
            file.read_exact(&mut block[begun..]).trying_to("read", &span.path)?;
            bytes_left -= more;
            let length = whole_lines(block, &mut lines_left);
            let mut lines = &block[..length];
            if let Some(renumbering) = span.renumbering {
                renumbered.clear();
                renumbering.apply(lines, &mut renumbered);
                lines = &renumbered;
            }
            self.write(Stored::Table(span.table), lines)?;
            block.copy_within(length.., 0);
            begun = block.len() - length;
        }
        Ok(())
    }

    /// Appends rows of the condition in progress, which include the series of `series_runs` runs.
    /// If `check` fails, the writer must be dropped, as after [`Writer::copy`].
    pub(crate) fn append(
        &mut self,
        rows: &CsvRows,
        series_runs: u64,
        mut check: impl FnMut(&Self) -> Result<()>,
    ) -> Result<()> {
        check(self)?;
        self.position.open.series_runs += series_runs;
        for (&table, all) in &rows.0 {
            for lines in all {
                match lines {
                    CsvLines::InMemory(text) => self.write(Stored::Table(table), text)?,
                    CsvLines::InFile(RowFile { name, checksum }) => {
                        let (path, bytes) = (paused_dir(&self.folder).join(name), checksum.bytes);
                        self.copy(&Span::new(table, path, 0, bytes), &mut check)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn update_extent(&mut self, tally: &Tally) {
        self.position.open.runs = tally.runs;
        for table in TableName::OF_RUNS {
            if let Some(open) = self.files.get(&Stored::Table(table)) {
                let bytes = open.checksum.bytes - open.condition_start;
                self.position.open.bytes.insert(table.file_name(), bytes);
            }
        }
    }

    /// Ends the condition in progress by writing its sums. The condition must have runs, and all
    /// its rows must be written. After a stop, the writer must be dropped.
    pub(crate) fn end(&mut self, tally: &Tally, stop: &dyn Stop) -> Result<()> {
        self.update_extent(tally);
        let extent = self.position.open.clone();
        sums::encode(&extent, tally, stop, &mut |piece| self.write(Stored::Sums, piece))?;
        self.position.runs += tally.runs;
        self.position.most_runs = self.position.most_runs.max(tally.runs);
        Ok(())
    }

    pub(crate) fn sync(&mut self) -> Result<()> {
        for (stored, open) in &mut self.files {
            if open.synced < open.checksum.bytes {
                let synced = open.file.flush().and_then(|()| disk::sync(open.file.get_ref()));
                synced.trying_to("write", &stored.path(&self.folder))?;
                open.synced = open.checksum.bytes;
            }
        }
        Ok(())
    }

    fn checksums(&self) -> BTreeMap<String, Checksum> {
        let mut checksums = BTreeMap::new();
        for (stored, open) in &self.files {
            checksums.insert(stored.name(), open.checksum);
        }
        checksums
    }

    /// Saves a checkpoint. The rows of the condition in progress must be exactly those of the
    /// tally's runs.
    pub(crate) fn checkpoint(&mut self, tally: &Tally, stop: &dyn Stop) -> Result<()> {
        self.sync()?;
        self.update_extent(tally);
        self.position.checksums = self.checksums();
        Checkpoint::write(&work_dir(&self.folder), &self.position, tally, stop)
    }

    /// The first condition that has fewer than the (runs, runs with a series) that `least` returns
    /// for its number, and the runs that it has.
    pub(crate) fn first_short(
        &mut self,
        conditions: usize,
        least: &mut dyn FnMut(usize) -> Result<(u64, u64)>,
    ) -> Result<Option<(usize, u64)>> {
        self.sync()?;
        let mut sums = SumsReader::open(self.path(Stored::Sums), u64::MAX)?;
        let mut next = sums.next()?;
        for condition in 0..conditions {
            let mut held = (0, 0);
            if let Some(record) = next.take_if(|record| record.condition() == condition) {
                held = (record.extent.runs, record.extent.series_runs);
                next = sums.next()?;
            }
            let (runs, series_runs) = least(condition)?;
            if held.0 < runs || held.1 < series_runs {
                return Ok(Some((condition, held.0)));
            }
        }
        Ok(None)
    }

    /// Syncs the tables to disk, and returns the state that the manifest should record for them.
    pub(crate) fn finish(mut self, finished: bool) -> Result<State> {
        self.sync()?;
        disk::sync_dir(&work_dir(&self.folder));
        let Position { runs, most_runs, .. } = self.position;
        Ok(State { finished, moving: true, runs, most_runs, checksums: self.checksums() })
    }

    /// Does [`Writer::finish`] for remade tables, which join the other files of `old`.
    pub(crate) fn finish_beside(self, old: &State) -> Result<State> {
        let mut state = State { moving: true, ..old.clone() };
        state.checksums.extend(self.finish(old.finished)?.checksums);
        Ok(state)
    }
}
