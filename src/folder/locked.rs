//! Writing to a results folder: its lock, the checks that protect the user's files, and its work
//! folder.

mod publishing;

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use soupstat_message::{IoContext, Result, SIGNATURE, flag, message, refuse, system_error};

use super::checkpoint::Checkpoint;
use super::contents::Contents;
use super::layout::{self, Stored, UNFINISHED_FILE, state_dir, work_dir};
use super::links;
use super::manifest::{Manifest, State};
use super::sums::SumsReader;
use super::undo::Undo;
use super::writer::Writer;
use crate::experiment::{EXPERIMENT_FILE, Experiment, Shard};
use crate::system::disk::{self};

/// A folder that this process alone may write to. Dropping it takes back the changes that were
/// neither published nor kept, so that a job which fails leaves the folder as it was.
pub(crate) struct Folder {
    pub(crate) path: PathBuf,
    undo: Undo,
    _lock: Lock,
}

/// The lock file of a folder. The system releases its lock when the process ends, however that
/// happens.
struct Lock(File);

impl Drop for Lock {
    /// Closing the file is not enough, since a forked process may have the same file open.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

fn lock_path(folder: &Path) -> PathBuf {
    state_dir(folder).join("lock")
}

/// Fails only if another process holds the lock. Other errors are ignored, because some cluster
/// file systems have no locks, and jobs must still run there.
fn refuse_if_in_use(attempt: std::result::Result<(), TryLockError>, folder: &Path) -> Result<()> {
    if let Err(TryLockError::WouldBlock) = attempt {
        return Err(system_error(message!(
            "{} is in use by another soupstat; wait for it, or choose another {}",
            folder.display(),
            flag("out")
        )));
    }
    Ok(())
}

impl Folder {
    /// Creates and locks a folder, and completes any move of tables that was cut short.
    pub(crate) fn lock(path: &Path) -> Result<Self> {
        disk::create_dir(&state_dir(path))?;
        // Windows cannot lock a file that is open only for appending.
        let lock = File::options().write(true).create(true).truncate(false).open(lock_path(path));
        let lock = lock.trying_to("write to", path)?;
        refuse_if_in_use(lock.try_lock(), path)?;
        let folder = Self { path: path.into(), undo: Undo::default(), _lock: Lock(lock) };
        links::settle(path)?;
        if let Some(mut manifest) = Manifest::read(path)?.filter(|manifest| manifest.state.moving) {
            folder.move_tables(&mut manifest)?;
        }
        Ok(folder)
    }

    /// Fails if another process holds the lock. This check writes nothing.
    pub(crate) fn check_unlocked(path: &Path) -> Result<()> {
        let Ok(lock) = File::open(lock_path(path)).map(Lock) else { return Ok(()) };
        refuse_if_in_use(lock.0.try_lock_shared(), path)
    }

    /// Fails if this process may not take the lock. This check writes nothing.
    pub(crate) fn check_lockable(path: &Path) -> Result<()> {
        disk::check_writable(&lock_path(path))
    }

    /// Fails if this process may not write new tables. This check writes nothing.
    pub(crate) fn check_writable(path: &Path) -> Result<()> {
        let dirs = [path.into(), state_dir(path), layout::paused_dir(path)];
        dirs.iter()
            .chain(&layout::all_work_dirs(path))
            .try_for_each(|dir| disk::check_writable(dir))
    }

    /// Fails if `experiment` would overwrite a file that does not belong to `held`, the results
    /// that the folder already has.
    pub(crate) fn check_vacancy(
        path: &Path,
        experiment: &Experiment,
        held: Option<&Contents>,
    ) -> Result<()> {
        disk::check_dir(path)?;
        disk::refuse_if_foreign(&path.join(UNFINISHED_FILE))?;
        if let Some(stack) = experiment.stack() {
            disk::refuse_if_foreign(&stack.path_in(path))?;
        }
        let own = held.map(|held| Stored::of(&held.manifest.experiment)).unwrap_or_default();
        let is_new = |stored: &Stored| *stored != Stored::Sums && !own.contains(stored);
        let tables =
            Stored::of(experiment).into_iter().filter(is_new).map(|table| table.path(path));
        let mut files = tables.chain(held.is_none().then(|| path.join(EXPERIMENT_FILE)));
        files
            .find(|file| file.symlink_metadata().is_ok() && !links::is_own_link(file))
            .map_or(Ok(()), |file| Err(disk::not_ours(&file)))
    }

    /// Fails if one of an experiment's tables is a link, which a new table would replace.
    pub(crate) fn check_no_links(path: &Path, experiment: &Experiment) -> Result<()> {
        let mut files = Stored::of(experiment).into_iter().map(|stored| stored.path(path));
        if let Some(link) = files.find(|file| file.is_symlink() && !links::is_own_link(file)) {
            refuse!(
                "{} is a symbolic link, and a new table would take its place; put the file itself there, or remove the link",
                link.display()
            );
        }
        Ok(())
    }

    /// The bytes in the work folder. A job either frees that space or continues the tables there.
    pub(crate) fn work_bytes(path: &Path) -> u64 {
        disk::bytes(&work_dir(path))
    }

    /// The bytes that [`Folder::clear`] would free.
    pub(crate) fn held_bytes(path: &Path, held: &Contents) -> u64 {
        let tables = Stored::of(&held.manifest.experiment)
            .into_iter()
            .filter(|&stored| stored != Stored::Sums);
        tables.map(|table| disk::bytes(&table.path(path))).sum::<u64>()
            + disk::bytes(&state_dir(path))
    }

    /// Fails if [`Folder::clear`] would have to change the settings in a file of the user's.
    pub(crate) fn check_clearable(path: &Path, experiment: &Experiment) -> Result<()> {
        let file = path.join(EXPERIMENT_FILE);
        let stays = Experiment::from_file(&file)
            .is_ok_and(|stated| stated.differences(experiment).is_empty());
        if stays { Ok(()) } else { disk::refuse_if_foreign(&file) }
    }

    /// Removes the `held` results to make room for `experiment`. The caller must have checked that
    /// their tables are soupstat's own.
    pub(crate) fn clear(&self, held: &Contents, experiment: &Experiment) -> Result<()> {
        let mut emptied = held.manifest.clone();
        emptied.state.finished = false;
        if held.has_state {
            emptied.write(&self.path)?;
        }
        self.discard_work()?;
        for stored in Stored::of(&emptied.experiment) {
            disk::remove(&stored.path(&self.path))?;
        }
        self.write_experiment(experiment)?;
        let copy = |experiment: &Experiment| Some(experiment.stack()?.path_in(&self.path));
        if let Some(old) =
            copy(&emptied.experiment).filter(|old| Some(old) != copy(experiment).as_ref())
            && disk::is_signed(&old)?
        {
            disk::remove(&old)?;
        }
        disk::remove(&Manifest::path(&self.path))
    }

    /// Removes all work that is not in the published tables.
    pub(crate) fn discard_work(&self) -> Result<()> {
        self.remove_work_dirs()?;
        disk::remove(&layout::ahead_file(&self.path))?;
        disk::remove(&layout::paused_dir(&self.path))
    }

    fn remove_work_dirs(&self) -> Result<()> {
        for dir in layout::all_work_dirs(&self.path) {
            disk::remove(&Checkpoint::path(&dir))?;
            disk::remove(&dir)?;
        }
        Ok(())
    }

    /// Moves a checkpoint's tables out of the work folder, so that new tables can be written there
    /// and can copy rows from the old ones.
    pub(crate) fn set_aside(&self, checkpoint: &mut Checkpoint) -> Result<()> {
        if checkpoint.dir == work_dir(&self.path) {
            let dir = layout::unused_earlier_work_dir(&self.path);
            fs::rename(&checkpoint.dir, &dir).trying_to("write", &dir)?;
            checkpoint.dir = dir;
        }
        Ok(())
    }

    /// Marks the folder as unfinished and as working towards `experiment`. The published tables,
    /// which `held` describes, stay in the manifest with their own intervals.
    pub(crate) fn open_work(
        &self,
        experiment: &Experiment,
        shard: Option<Shard>,
        held: Option<&Manifest>,
    ) -> Result<Manifest> {
        let mut manifest =
            Manifest { experiment: experiment.clone(), shard, state: State::default() };
        if let Some(held) = held {
            manifest.experiment.confidence = held.experiment.confidence;
            manifest.state = State { finished: false, ..held.state.clone() };
        }
        if held.is_some_and(|held| held.state.finished) {
            // The notice is taken back first, which makes room on a full disk for the other two.
            self.undo.remember(&Manifest::path(&self.path))?;
            self.undo.remember(&self.path.join(EXPERIMENT_FILE))?;
            self.undo.remember(&self.path.join(UNFINISHED_FILE))?;
        }
        manifest.write(&self.path)?;
        self.mark_unfinished()?;
        self.write_experiment(experiment)?;
        Ok(manifest)
    }

    fn mark_unfinished(&self) -> Result<()> {
        let notice = format!(
            "{SIGNATURE}.\nThis experiment is not finished. Any tables here hold only a part of its runs.\n\
             To go on: soupstat run {EXPERIMENT_FILE}\n"
        );
        disk::replace(&self.path.join(UNFINISHED_FILE), notice.as_bytes())
    }

    /// Makes the changes so far final, as those of a job that was stopped and did not fail.
    pub(crate) fn keep_changes(&self) {
        self.undo.forget();
    }

    /// Makes `experiment.toml` describe `experiment`, and keeps the user's comments.
    fn write_experiment(&self, experiment: &Experiment) -> Result<()> {
        let path = self.path.join(EXPERIMENT_FILE);
        experiment.amended_file(&path).map_or(Ok(()), |text| disk::replace(&path, text.as_bytes()))
    }

    /// Does [`Folder::write_experiment`], unless the file states `experiment` in any format.
    pub(crate) fn restore_experiment(&self, experiment: &Experiment) -> Result<()> {
        let path = self.path.join(EXPERIMENT_FILE);
        let is_stated = experiment.is_written_in(&path)
            || Experiment::from_file(&path).is_ok_and(|stated| stated == *experiment);
        if is_stated { Ok(()) } else { self.write_experiment(experiment) }
    }

    /// Records that the tables in the work folder are those of the larger `experiment`.
    pub(crate) fn mark_growth(&self, experiment: &Experiment) -> Result<()> {
        let path = layout::growth_file(&work_dir(&self.path));
        disk::replace(&path, experiment.to_string().as_bytes())
    }

    /// Whether the writer's tables lack rows that the `intact` published tables have. The series of
    /// the runs from `series_wanted` on do not count, since the user no longer wants them.
    pub(crate) fn would_shorten(
        &self,
        manifest: &Manifest,
        intact: &[Stored],
        series_wanted: u64,
        writer: &mut Writer,
    ) -> Result<bool> {
        let conditions = manifest.experiment.conditions().len();
        let series_wanted = if intact.contains(&Stored::POPULATIONS) { series_wanted } else { 0 };
        if intact.iter().all(|&stored| stored == Stored::Sums) {
            return Ok(false);
        } else if !intact.contains(&Stored::Sums) {
            // Without the sums only the largest count of runs is known, so assume it for every
            // condition.
            let most = manifest.state.most_runs;
            let held = &mut |_| Ok((most, most.min(series_wanted)));
            return Ok(writer.first_short(conditions, held)?.is_some());
        }
        let mut sums = SumsReader::open(Stored::Sums.path(&self.path), u64::MAX)?;
        let mut next = sums.next()?;
        let held = &mut |condition| {
            let Some(record) = next.take_if(|record| record.condition() == condition) else {
                return Ok((0, 0));
            };
            next = sums.next()?;
            let wanted = series_wanted.saturating_sub(record.extent.first_run);
            Ok((record.extent.runs, record.extent.series_runs.min(wanted)))
        };
        Ok(writer.first_short(conditions, held)?.is_some())
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        // The error that ended the job matters more than one here.
        let _ = self.undo.take_back();
        // A state folder that holds only the lock is removed, so that a refused job leaves none.
        if disk::entries(&state_dir(&self.path)) == [lock_path(&self.path)] {
            let _ = disk::remove(&state_dir(&self.path));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_of_the_lock_file_does_not_keep_the_folder() {
        let place = tempfile::tempdir().unwrap();
        let folder = Folder::lock(place.path()).unwrap();
        // A forked process has such a copy.
        let _copy = folder._lock.0.try_clone().unwrap();
        assert!(Folder::check_unlocked(place.path()).is_err());
        drop(folder);
        Folder::lock(place.path()).unwrap();
    }
}
