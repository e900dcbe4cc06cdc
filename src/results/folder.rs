//! Writing to a results folder: its lock, the checks that protect the user's files, and the
//! publishing of new tables, which moves them from the work folder into place.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use soupstat_base::error::{Error, IoContext, Result, refuse};
use soupstat_base::message::{flag, message};
use soupstat_base::words::SIGNATURE;

use super::checkpoint::Checkpoint;
use super::contents::Contents;
use super::layout::{self, Stored, UNFINISHED_FILE, state_dir, work_dir};
use super::manifest::{MANIFEST_FILE, Manifest, State};
use super::sums::SumsReader;
use super::switch;
use super::writer::Writer;
use crate::disk::{self};
use crate::experiment::{EXPERIMENT_FILE, Experiment, Shard};

/// A folder that this process alone may write to.
pub(crate) struct Folder {
    pub(crate) path: PathBuf,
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
        return Err(Error::system(message!(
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
        let folder = Self { path: path.into(), _lock: Lock(lock) };
        switch::settle(path)?;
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
            .find(|file| file.symlink_metadata().is_ok() && !switch::is_own_link(file))
            .map_or(Ok(()), |file| Err(disk::not_ours(&file)))
    }

    /// Fails if one of an experiment's tables is a link, which a new table would replace.
    pub(crate) fn check_no_links(path: &Path, experiment: &Experiment) -> Result<()> {
        let mut files = Stored::of(experiment).into_iter().map(|stored| stored.path(path));
        if let Some(link) = files.find(|file| file.is_symlink() && !switch::is_own_link(file)) {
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

    /// Fails if [`Folder::clear`] would have to remove a file of the user's. Returns true if the
    /// folder's `experiment.toml` already describes `experiment`, and so can stay.
    pub(crate) fn check_clearable(path: &Path, experiment: &Experiment) -> Result<bool> {
        let file = path.join(EXPERIMENT_FILE);
        let stays = Experiment::from_file(&file)
            .is_ok_and(|stated| stated.differences(experiment).is_empty());
        if !stays {
            disk::refuse_if_foreign(&file)?;
        }
        Ok(stays)
    }

    /// Removes the `held` results to make room for `experiment`. The caller must have checked that
    /// their tables are soupstat's own.
    pub(crate) fn clear(&self, held: &Contents, experiment: &Experiment) -> Result<()> {
        let file_stays = Self::check_clearable(&self.path, experiment)?;
        let mut emptied = held.manifest.clone();
        emptied.state.finished = false;
        if held.has_state {
            emptied.write(&self.path)?;
        }
        self.discard_work()?;
        for stored in Stored::of(&emptied.experiment) {
            disk::remove(&stored.path(&self.path))?;
        }
        let copy = |experiment: &Experiment| Some(experiment.stack()?.path_in(&self.path));
        if let Some(old) =
            copy(&emptied.experiment).filter(|old| Some(old) != copy(experiment).as_ref())
            && disk::is_signed(&old)?
        {
            disk::remove(&old)?;
        }
        if !file_stays {
            disk::remove(&self.path.join(EXPERIMENT_FILE))?;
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
        for dir in layout::earlier_work_dirs(&self.path).into_iter().chain([work_dir(&self.path)]) {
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
    /// which `state` describes, stay in the manifest.
    pub(crate) fn open_work(
        &self,
        experiment: &Experiment,
        shard: Option<Shard>,
        state: State,
    ) -> Result<Manifest> {
        let state = State { finished: false, ..state };
        let manifest = Manifest { experiment: experiment.clone(), shard, state };
        manifest.write(&self.path)?;
        let notice = format!(
            "{SIGNATURE}.\nThis experiment is not finished. Any tables here hold only a part of its runs.\n\
             To go on: soupstat run {EXPERIMENT_FILE}\n"
        );
        disk::replace(&self.path.join(UNFINISHED_FILE), notice.as_bytes())?;
        self.write_experiment(experiment)?;
        Ok(manifest)
    }

    /// Writes `experiment.toml`. An existing file is changed as little as possible, to keep the
    /// user's comments.
    pub(crate) fn write_experiment(&self, experiment: &Experiment) -> Result<()> {
        let path = self.path.join(EXPERIMENT_FILE);
        if experiment.is_written_in(&path)
            || Experiment::from_file(&path).is_ok_and(|stated| stated == *experiment)
        {
            return Ok(());
        }
        disk::replace(&path, self.experiment_text(experiment).as_bytes())
    }

    fn experiment_text(&self, experiment: &Experiment) -> String {
        let amended = experiment.amended_file(&self.path.join(EXPERIMENT_FILE));
        amended.unwrap_or_else(|| experiment.to_string())
    }

    /// Records that the tables in the work folder are those of a growth into `experiment`.
    pub(crate) fn mark_growth(&self, experiment: &Experiment) -> Result<()> {
        let path = layout::growth_file(&work_dir(&self.path));
        disk::replace(&path, experiment.to_string().as_bytes())
    }

    /// The experiment of a growth that is not finished, and the folder that holds its work.
    pub(crate) fn unfinished_growth(&self) -> Option<(Experiment, PathBuf)> {
        let work = work_dir(&self.path);
        Some((super::checkpoint::experiment_of_growth(&work, &self.path)?, work))
    }

    fn has_unfinished_growth(&self) -> bool {
        layout::growth_file(&work_dir(&self.path)).exists()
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

    /// Replaces the published tables by the writer's. Writing the manifest commits the change: if
    /// the process dies after that, whoever locks the folder next completes the move.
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

    /// Makes the folder that of a larger experiment, whose complete tables the writer has. The
    /// tables, `experiment.toml` and the manifest all change at one instant, where the system allows.
    pub(crate) fn publish_growth(
        &self,
        experiment: &Experiment,
        writer: Writer,
    ) -> Result<Manifest> {
        let state = writer.finish(true)?;
        let mut manifest = Manifest { experiment: experiment.clone(), shard: None, state };
        let work = work_dir(&self.path);
        manifest.write_file(&work.join(MANIFEST_FILE))?;
        disk::replace(&work.join(EXPERIMENT_FILE), self.experiment_text(experiment).as_bytes())?;
        let mut places = Vec::from_iter(Stored::of(experiment).iter().map(|s| s.path(&self.path)));
        places.extend([self.path.join(EXPERIMENT_FILE), Manifest::path(&self.path)]);
        // A link of the user's must stay, and the move below writes the file that it leads to.
        places.retain(|place| !place.is_symlink());
        switch::replace_together(&self.path, &places, &work)?;
        // After a switch these steps only tidy up. Without one they publish in the usual way.
        manifest.write(&self.path)?;
        self.move_tables(&mut manifest)?;
        Ok(manifest)
    }

    /// Moves the tables from the work folder into place. This is safe to repeat after a kill.
    fn move_tables(&self, manifest: &mut Manifest) -> Result<()> {
        if self.has_unfinished_growth() {
            self.write_experiment(&manifest.experiment)?;
        }
        disk::remove(&Checkpoint::path(&work_dir(&self.path)))?;
        for stored in Stored::of(&manifest.experiment) {
            let (from, to) = (work_dir(&self.path).join(stored.name()), stored.path(&self.path));
            if from.exists() {
                fs::rename(from, &to).trying_to("write", &to)?;
            }
        }
        disk::sync_dir(&self.path);
        if manifest.state.finished {
            disk::remove(&self.path.join(UNFINISHED_FILE))?;
            self.discard_work()?;
            // A kill may have left the draft of a state file.
            let is_draft =
                |path: &PathBuf| path.extension().is_some_and(|ending| ending == "soupstat-draft");
            disk::entries(&state_dir(&self.path))
                .iter()
                .filter(|path| is_draft(path))
                .try_for_each(|path| disk::remove(path))?;
        } else {
            self.remove_work_dirs()?;
        }
        manifest.state.moving = false;
        manifest.write(&self.path)
    }
}

impl Drop for Folder {
    /// Removes the state folder if it holds only the lock, so that a refused job leaves no state.
    fn drop(&mut self) {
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
