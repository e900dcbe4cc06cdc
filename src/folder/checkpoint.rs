//! Checkpoints, which say how much of each unfinished table is valid, so that a job can resume.
//!
//! A checkpoint stores a length and a checksum for each table, so taking one never rereads or
//! rewrites the tables. Resuming cuts off whatever was written after the checkpoint.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use soupstat_message::{Message, Result, Stop, message};

use super::extent::Extent;
use super::sums::SumsRecord;
use super::{format1, layout, state_file};
use crate::checksum::Checksum;
use crate::experiment::{Experiment, ExperimentBuilder};
use crate::files::text;
use crate::measure::Tally;

const FILE: &str = "checkpoint.bin";
/// The file's first line. A [`Position`] and the tally of the condition in progress follow, in
/// postcard.
const HEADING: &str = "soupstat checkpoint 2\n";

/// What a job is working towards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Goal {
    /// A hash that is equal for jobs that can use each other's runs.
    pub(crate) identity: u32,
    /// A hash of all else that shapes the tables, such as the runs and series that are wanted. If
    /// this is equal too, one job can append to the other's tables.
    pub(crate) amount: u32,
}

/// How far the writing of the tables has come. Changing this type changes the folder format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Position {
    /// The goal is `None` in format 1, whose checkpoint always belongs to the manifest's
    /// experiment.
    pub(super) goal: Option<Goal>,
    /// The length and checksum of each file, by file name.
    pub(super) checksums: BTreeMap<String, Checksum>,
    /// The condition in progress, whose rows are being written.
    pub(super) open: Extent,
    /// How many runs all the conditions before the one in progress have.
    pub(super) runs: u64,
    /// The most runs in any condition before the one in progress.
    pub(super) most_runs: u64,
}

/// A checkpoint whose tables match its checksums.
#[derive(Debug)]
pub(crate) struct Checkpoint {
    pub(super) dir: PathBuf,
    pub(super) position: Position,
    /// The extent and the tally of the condition that was being written.
    pub(super) open: SumsRecord,
}

impl Checkpoint {
    pub(super) fn path(dir: &Path) -> PathBuf {
        dir.join(FILE)
    }

    pub(super) fn write(
        dir: &Path,
        position: &Position,
        tally: &Tally,
        stop: &dyn Stop,
    ) -> Result<()> {
        state_file::write_pieces(&Self::path(dir), HEADING, &|put| {
            put(&state_file::encoded(position)?)?;
            tally.encode(stop, put)
        })
    }

    /// Finds a folder's intact checkpoints whose goal `is_usable`. Damaged ones get a note.
    pub(crate) fn find_all(
        folder: &Path,
        is_usable: impl Fn(Option<Goal>) -> bool,
        notes: &mut Vec<Message>,
        stop: &dyn Stop,
    ) -> Result<Vec<Self>> {
        let (dirs, mut found) = (layout::all_work_dirs(folder), Vec::new());
        for dir in dirs.into_iter().filter(|dir| Self::path(dir).exists()) {
            let damaged = match Self::read(&dir) {
                Some(checkpoint) if !is_usable(checkpoint.position.goal) => None,
                Some(checkpoint) => {
                    let damaged = checkpoint.damaged_table(stop)?;
                    found.extend(damaged.is_none().then_some(checkpoint));
                    damaged
                }
                None => Some(Self::path(&dir)),
            };
            notes.extend(damaged.map(|path| {
                message!("{} is damaged or missing, so the runs since the tables were last written are computed again", path.display())
            }));
        }
        Ok(found)
    }

    pub(super) fn read(dir: &Path) -> Option<Self> {
        let bytes = state_file::read_whole(&Self::path(dir))?;
        let (position, tally) = match bytes.strip_prefix(HEADING.as_bytes()) {
            Some(body) => postcard::take_from_bytes::<Position>(body).ok()?,
            None => {
                let format1::OldCheckpoint { checksums, open, most_runs, tally } =
                    format1::checkpoint(&bytes)?;
                (Position { checksums, open, most_runs, ..Position::default() }, tally)
            }
        };
        let is_format_1 = position.goal.is_none();
        let open = SumsRecord { extent: position.open.clone(), is_format_1, tally: tally.into() };
        Some(Self { dir: dir.into(), position, open })
    }

    fn damaged_table(&self, stop: &dyn Stop) -> Result<Option<PathBuf>> {
        for (name, checksum) in &self.position.checksums {
            let path = self.dir.join(name);
            if Checksum::of_file(&path, checksum.bytes, stop)? != Some(*checksum) {
                return Ok(Some(path));
            }
        }
        Ok(None)
    }

    /// Whether the checkpoint has one of these identities. One of format 1 has none, and passes for
    /// any: it always belongs to the manifest's experiment, so ask for that first.
    pub(crate) fn is_for(&self, identities: [u32; 2]) -> bool {
        self.position.goal.is_none_or(|goal| identities.contains(&goal.identity))
    }

    /// The larger experiment, if a growth of `folder` saved this checkpoint.
    pub(crate) fn grown_experiment(&self, folder: &Path) -> Option<Experiment> {
        experiment_of_growth(&self.dir, folder)
    }

    /// The largest number of runs in any condition.
    pub(crate) fn most_runs(&self) -> u64 {
        self.position.most_runs.max(self.open.extent.runs)
    }

    fn is_in_work_folder(&self, folder: &Path) -> bool {
        self.dir == layout::work_dir(folder)
    }

    /// Whether a job with this goal can append to the checkpoint's tables where they are.
    pub(crate) fn can_continue(&self, folder: &Path, goal: Goal) -> bool {
        self.position.goal == Some(goal) && self.is_in_work_folder(folder)
    }

    /// Whether the checkpoint's tables occupy the work folder but have another goal, so that they
    /// must be set aside.
    pub(crate) fn is_in_the_way(&self, folder: &Path, goal: Goal) -> bool {
        self.position.goal != Some(goal) && self.is_in_work_folder(folder)
    }
}

/// The larger experiment, if the work in `work_dir` is that of a growth of `folder`.
pub(super) fn experiment_of_growth(work_dir: &Path, folder: &Path) -> Option<Experiment> {
    let path = layout::growth_file(work_dir);
    let text = text::read_file(&path).ok()?;
    ExperimentBuilder::from_text_in(&text, &path, folder).ok()?.build().ok()
}
