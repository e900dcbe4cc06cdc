//! What a results folder holds, and whether its files are as they were written.

use std::ops::Range;
use std::path::Path;

use soupstat_message::{Error, Message, Result, Stop, flag, input_error, message, refuse};

use super::layout::{self, Stored, UNFINISHED_FILE, table_path};
use super::manifest::{Integrity, Manifest, State};
use super::sums::SumsReader;
use super::{outdated, unchecked};
use crate::experiment::{EXPERIMENT_FILE, Experiment, ExperimentBuilder, Shard, check_format};
use crate::files::text;
use crate::results::rows;
use crate::results::rows::ROWS_AT_ONCE;
use crate::system::disk;
use crate::table::{CsvReader, TableName};

/// The experiment that a folder holds, and its progress. Reading this needs no lock.
#[derive(Clone, Debug)]
pub(crate) struct Contents {
    pub(crate) manifest: Manifest,
    /// Whether the folder has a manifest. If not, `manifest` is inferred from `experiment.toml` and
    /// `UNFINISHED.txt`, and has no checksums.
    pub(crate) has_state: bool,
}

impl Contents {
    /// Whether a file is a folder's own `experiment.toml`.
    pub(crate) fn is_own_file(path: &Path) -> bool {
        let folder = path.parent().unwrap_or(Path::new(""));
        path.file_name().is_some_and(|name| name == EXPERIMENT_FILE)
            && (Manifest::path(folder).exists() || disk::is_signed(path).unwrap_or(false))
    }

    /// Whether a folder holds an experiment, which need not be readable.
    pub(crate) fn is_results_folder(folder: &Path) -> bool {
        Self::is_own_file(&folder.join(EXPERIMENT_FILE))
    }

    /// Returns `None` if the folder holds no experiment.
    pub(crate) fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(EXPERIMENT_FILE);
        let manifest = Manifest::read(folder)?;
        let is_known = |manifest: &Manifest| manifest.experiment.is_written_in(&path);
        let stated = (path.is_file()
            && Self::is_own_file(&path)
            && !manifest.as_ref().is_some_and(is_known))
        .then(|| ExperimentBuilder::from_file(&path)?.build());
        Ok(match (manifest, stated.transpose()?) {
            (Some(manifest), _) => Some(Self { manifest, has_state: true }),
            (None, Some(experiment)) => {
                let finished = !folder.join(UNFINISHED_FILE).exists();
                let state = State { finished, ..State::default() };
                Some(Self {
                    manifest: Manifest { experiment, shard: None, state },
                    has_state: false,
                })
            }
            (None, None) => None,
        })
    }

    /// Reads a folder, and fails if it holds no experiment or if its `experiment.toml` was edited
    /// into another experiment.
    pub(crate) fn require(folder: &Path) -> Result<Self> {
        Manifest::while_unchanged(folder, || Self::read_and_check(folder))
    }

    fn read_and_check(folder: &Path) -> Result<Self> {
        let Some(contents) = Self::read(folder)? else {
            let cause = if folder.is_dir() {
                "it has no experiment.toml that soupstat wrote"
            } else {
                "there is no such folder"
            };
            refuse!("{} is not a results folder: {cause}", folder.display());
        };
        if !contents.manifest.state.moving && !is_edited_for_a_growth(folder) {
            contents.check_experiment_file(folder)?;
        }
        if !contents.has_state {
            unchecked::check_description(folder, &contents.manifest.experiment)?;
        }
        Ok(contents)
    }

    /// Fails if `experiment.toml` was edited into another experiment.
    pub(crate) fn check_experiment_file(&self, folder: &Path) -> Result<()> {
        let path = folder.join(EXPERIMENT_FILE);
        let needs_reading = path.exists() && !self.manifest.experiment.is_written_in(&path);
        let stated = needs_reading.then(|| Experiment::from_file(&path)).transpose()?;
        match stated.map(|stated| stated.differences(&self.manifest.experiment)).as_deref() {
            None | Some([]) => Ok(()),
            Some(keys) => refuse!(message!(
                "{} was edited: the tables beside it have another {}; undo the edit, move the file elsewhere, or run it with {} if it only adds to the experiment",
                path.display(),
                Message::listed(keys.iter().copied()),
                flag("grow").switched_on()
            )),
        }
    }

    /// Returns the `files` that match their checksums. Fails for a table that was changed, or that
    /// the folder's manifest does not list. Damaged sums only get a note.
    pub(crate) fn intact_files(
        &self,
        folder: &Path,
        files: impl IntoIterator<Item = Stored>,
        notes: &mut Vec<Message>,
        stop: &dyn Stop,
    ) -> Result<Vec<Stored>> {
        let mut intact = Vec::new();
        for stored in files {
            let path = stored.path(folder);
            match (self.manifest.check(folder, stored, stop)?, stored) {
                (Integrity::Intact, _) => intact.push(stored),
                (Integrity::Missing, _) => {}
                (_, Stored::Sums) => notes.push(message!(
                    "{} is damaged, so its runs are computed again",
                    path.display()
                )),
                (Integrity::Unknown, _) if !self.has_state => {}
                (Integrity::Unknown, _) => return Err(disk::not_ours(&path)),
                (Integrity::Changed, _) => return Err(changed(&path)),
            }
        }
        Ok(intact)
    }

    /// The `intact` files that are tables with today's columns.
    pub(crate) fn up_to_date(&self, folder: &Path, intact: &[Stored]) -> Result<Vec<Stored>> {
        let mut found = Vec::new();
        for (name, header) in rows::headers(&self.manifest.experiment) {
            let table = Stored::Table(name);
            if intact.contains(&table)
                && super::layout::start_after(&header, &table.path(folder))?.is_some()
            {
                found.push(table);
            }
        }
        Ok(found)
    }

    /// Whether an older version computed runs that no job may build on. The sums tell this, or in a
    /// folder without state `experiment.toml`.
    pub(crate) fn has_outdated_runs(&self, folder: &Path) -> bool {
        let Manifest { experiment, state, .. } = &self.manifest;
        let format = if self.has_state {
            let work = layout::all_work_dirs(folder).into_iter().filter(|_| !state.finished);
            let files =
                work.map(|dir| dir.join(Stored::Sums.name())).chain([Stored::Sums.path(folder)]);
            files.filter_map(|file| Some(SumsReader::open(file, 0).ok()?.format)).min()
        } else {
            text::read_file(&folder.join(EXPERIMENT_FILE)).and_then(|text| check_format(&text)).ok()
        };
        format.is_some_and(|format| !outdated::conditions(format, experiment).is_empty())
    }

    /// Which runs of a condition are in the tables. If `conditions.csv` is missing or cannot
    /// tell, this is all the runs that the condition should have.
    pub(crate) fn runs_of(&self, folder: &Path, condition: usize) -> Result<Range<u64>> {
        let Manifest { experiment, shard, .. } = &self.manifest;
        let share = Shard::share(*shard, condition, experiment.runs);
        let path = table_path(folder, TableName::CONDITIONS);
        // Without its state, a finished folder may be a shard, whose runs do not start at 0.
        let may_be_a_shard =
            !self.has_state && self.manifest.state.finished && experiment.precision.is_none();
        if may_be_a_shard || !path.is_file() {
            return Ok(share);
        }
        let mut reader = CsvReader::open(&path, &rows::header(experiment, TableName::CONDITIONS))?;
        while let Some(rows) = Some(reader.read(ROWS_AT_ONCE)?).filter(|rows| !rows.is_empty()) {
            let is_wanted = |&row: &usize| rows.number("condition", row) == Some(condition as f64);
            if let Some(row) = (0..rows.len()).find(is_wanted) {
                return Ok(
                    share.start..share.start + rows.number("runs", row).unwrap_or(0.0) as u64
                );
            }
        }
        Ok(share.start..share.start)
    }
}

/// The error for a table that is not as it was written.
pub(crate) fn changed(path: &Path) -> Error {
    unchecked::refuse_crlf(path).err().unwrap_or_else(|| {
        input_error(format!(
            "{} is damaged or was edited since soupstat wrote it, or was copied while a job \
             replaced it; move it away or delete it, and run the experiment again to restore it",
            path.display()
        ))
    })
}

/// Whether `experiment.toml` already describes a growth that is not finished. The tables are then
/// still those of the manifest.
fn is_edited_for_a_growth(folder: &Path) -> bool {
    super::checkpoint::experiment_of_growth(&layout::work_dir(folder), folder).is_some_and(
        |larger| {
            Experiment::from_file(folder.join(EXPERIMENT_FILE))
                .is_ok_and(|stated| stated.differences(&larger).is_empty())
        },
    )
}
