//! A results folder as a whole: what it holds, who may write to it, and how new tables get in.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::manifest::{Manifest, State};
use super::table::{Integrity, STATE_DIR, Table};
use super::writer::{Writer, checkpoint_path, work_dir};
use crate::disk::{self, SIGNATURE};
use crate::error::{Error, IoContext, Result, refuse};
use crate::experiment::{EXPERIMENT_FILE, Experiment, ExperimentBuilder, Shard};

const UNFINISHED_FILE: &str = "UNFINISHED.txt";

/// What a folder holds, as anyone may read it.
#[derive(Clone, Debug)]
pub(crate) struct Holding {
    pub(crate) manifest: Manifest,
    /// Whether the folder has its state. Without it, `experiment.toml` is all that is known.
    pub(crate) has_state: bool,
}

impl Holding {
    /// Whether a file is a folder's own `experiment.toml`.
    pub(crate) fn is_own_file(path: &Path) -> bool {
        let folder = path.parent().unwrap_or(Path::new(""));
        path.file_name().is_some_and(|name| name == EXPERIMENT_FILE)
            && (Manifest::path(folder).exists() || disk::is_signed(path).unwrap_or(false))
    }

    /// None if the folder holds no experiment.
    pub(crate) fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(EXPERIMENT_FILE);
        let manifest = Manifest::read(folder)?;
        let stated = (path.is_file() && Self::is_own_file(&path))
            .then(|| ExperimentBuilder::from_file(&path)?.build());
        Ok(match (manifest, stated.transpose()?) {
            (Some(manifest), _) => Some(Self { manifest, has_state: true }),
            (None, Some(experiment)) => {
                let finished = !folder.join(UNFINISHED_FILE).exists();
                let state = State { finished, most_runs: experiment.runs, ..State::default() };
                Some(Self {
                    manifest: Manifest { experiment, shard: None, state },
                    has_state: false,
                })
            }
            (None, None) => None,
        })
    }

    /// As [`Holding::read`], for a folder that must hold an experiment, unedited.
    pub(crate) fn require(folder: &Path) -> Result<Self> {
        let Some(holding) = Self::read(folder)? else {
            let cause = if folder.is_dir() {
                "it has no experiment.toml that soupstat wrote"
            } else {
                "there is no such folder"
            };
            refuse!("{} is not a results folder: {cause}", folder.display());
        };
        holding.check_experiment_file(folder)?;
        Ok(holding)
    }

    /// Fails if `experiment.toml` was edited into another experiment.
    pub(crate) fn check_experiment_file(&self, folder: &Path) -> Result<()> {
        let path = folder.join(EXPERIMENT_FILE);
        let stated = path.exists().then(|| Experiment::from_file(&path)).transpose()?;
        match stated.map(|stated| stated.differences(&self.manifest.experiment)).as_deref() {
            None | Some([]) => Ok(()),
            Some(keys) => refuse!(
                "{} was edited: the tables beside it have another {}; undo the edit, or move the file elsewhere",
                path.display(),
                keys.join(" and ")
            ),
        }
    }

    /// The tables that are as they were written. Fails for one that somebody changed or made.
    pub(crate) fn intact_tables(
        &self,
        folder: &Path,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Table>> {
        let mut intact = Vec::new();
        for table in Table::of(&self.manifest.experiment) {
            let path = table.path(folder);
            match self.manifest.check(folder, table)? {
                Integrity::Intact => intact.push(table),
                Integrity::Missing => {}
                _ if table == Table::Sums => notes
                    .push(format!("{} is damaged, so its runs are computed again", path.display())),
                Integrity::Unknown if !self.has_state && self.has_own_header(&path, table)? => {
                    notes.push(format!(
                        "{} cannot be checked without {STATE_DIR}, so it is computed again",
                        path.display()
                    ));
                }
                Integrity::Unknown => return Err(not_ours(&path)),
                Integrity::Changed => return Err(table.changed(folder)),
            }
        }
        Ok(intact)
    }

    fn has_own_header(&self, path: &Path, table: Table) -> Result<bool> {
        Ok(disk::head(path)?.is_some_and(|head| {
            head.starts_with(table.header(&self.manifest.experiment).as_bytes())
        }))
    }
}

fn not_ours(path: &Path) -> Error {
    Error::input(format!(
        "{} was not written by soupstat, so it is not replaced; move it, or choose another --out",
        path.display()
    ))
}

/// A folder that this process alone may write to.
pub(crate) struct Folder {
    pub(crate) path: PathBuf,
    /// The system releases the lock when its process ends, however that happens.
    _lock: File,
}

impl Folder {
    /// Creates and locks a folder, and completes any move of tables that was cut short.
    pub(crate) fn lock(path: &Path) -> Result<Self> {
        disk::create_dir(&path.join(STATE_DIR))?;
        let lock_path = path.join(STATE_DIR).join("lock");
        let lock = File::options()
            .create(true)
            .append(true)
            .open(&lock_path)
            .trying_to("write to", path)?;
        // Some cluster file systems have no locks. Working unguarded there beats not working.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            let path = path.display();
            return Err(Error::system(format!(
                "{path} is in use by another soupstat; wait for it, or choose another --out"
            )));
        }
        let folder = Self { path: path.into(), _lock: lock };
        if let Some(mut manifest) = Manifest::read(path)?.filter(|manifest| manifest.state.moving) {
            folder.move_tables(&mut manifest)?;
        }
        Ok(folder)
    }

    /// Fails if a file that `experiment` would write is there and is not part of what is held.
    pub(crate) fn check_vacancy(
        path: &Path,
        experiment: &Experiment,
        held: Option<&Holding>,
    ) -> Result<()> {
        disk::refuse_if_foreign(&path.join(UNFINISHED_FILE))?;
        let is_held = |table| {
            held.is_some_and(|held| Table::of(&held.manifest.experiment).any(|own| own == table))
        };
        let tables = Table::of(experiment).filter(|&table| table != Table::Sums && !is_held(table));
        let mut files = tables
            .map(|table| table.path(path))
            .chain(held.is_none().then(|| path.join(EXPERIMENT_FILE)));
        files
            .find(|file| file.symlink_metadata().is_ok())
            .map_or(Ok(()), |file| Err(not_ours(&file)))
    }

    /// Removes what is held. Its tables must have been checked.
    pub(crate) fn clear(&self, held: &Holding) -> Result<()> {
        let mut emptied = held.manifest.clone();
        emptied.state.finished = false;
        if held.has_state {
            emptied.write(&self.path)?;
        }
        disk::remove(&checkpoint_path(&self.path))?;
        Table::of(&emptied.experiment)
            .try_for_each(|table| disk::remove(&table.path(&self.path)))?;
        disk::remove(&self.path.join(EXPERIMENT_FILE))?;
        disk::remove(&Manifest::path(&self.path))
    }

    /// Declares that the folder now works towards `experiment`, keeping the tables of `state`.
    pub(crate) fn open_work(
        &self,
        experiment: &Experiment,
        shard: Option<Shard>,
        held: Option<Holding>,
    ) -> Result<Manifest> {
        let state =
            State { finished: false, ..held.map(|held| held.manifest.state).unwrap_or_default() };
        let manifest = Manifest { experiment: experiment.clone(), shard, state };
        manifest.write(&self.path)?;
        let notice = format!(
            "{SIGNATURE}.\nThis experiment is not finished. Any tables here hold only a part of its runs.\n\
             To go on: soupstat run {EXPERIMENT_FILE}\n"
        );
        disk::replace(&self.path.join(UNFINISHED_FILE), notice.as_bytes())?;
        self.write_experiment_file(experiment)?;
        Ok(manifest)
    }

    /// Leaves a file that already says the same as it is, with any comments of the user's.
    pub(crate) fn write_experiment_file(&self, experiment: &Experiment) -> Result<()> {
        let path = self.path.join(EXPERIMENT_FILE);
        if Experiment::from_file(&path).is_ok_and(|stated| stated == *experiment) {
            return Ok(());
        }
        disk::replace(&path, experiment.to_string().as_bytes())
    }

    /// Replaces the tables by the writer's. Once the manifest names the new ones there is no way
    /// back, and whoever locks the folder next completes the move.
    pub(crate) fn publish(
        &self,
        manifest: &mut Manifest,
        writer: Writer,
        finished: bool,
    ) -> Result<()> {
        manifest.state = writer.finish(finished)?;
        manifest.write(&self.path)?;
        self.move_tables(manifest)
    }

    fn move_tables(&self, manifest: &mut Manifest) -> Result<()> {
        disk::remove(&checkpoint_path(&self.path))?;
        for table in Table::of(&manifest.experiment) {
            let (from, to) = (work_dir(&self.path).join(table.name()), table.path(&self.path));
            if from.exists() {
                fs::rename(from, &to).trying_to("write", &to)?;
            }
        }
        if manifest.state.finished {
            disk::remove(&self.path.join(UNFINISHED_FILE))?;
        }
        // Only the draft of a checkpoint can be left in it.
        let _ = fs::remove_dir_all(work_dir(&self.path));
        disk::sync_dir(&self.path);
        manifest.state.moving = false;
        manifest.write(&self.path)
    }
}
