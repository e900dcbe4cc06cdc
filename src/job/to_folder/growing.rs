//! The steps of a job that grows its folder.

use soupstat_base::error::Result;
use soupstat_base::message::{Message, key, message};

use super::FolderJob;
use crate::job::admission::Admission;
use crate::job::growth::{self, Growth};
use crate::job::runner::{Ending, JobEnd};
use crate::results::{Checkpoint, Manifest, Stored, Unchecked};

impl FolderJob<'_> {
    /// Tells what becomes of a growth that an earlier job began, and this one does not go on with.
    pub(super) fn note_unfinished_growth(&mut self, admission: &Admission) {
        let path = &self.folder.path;
        let Some((larger, work_dir)) = self.folder.unfinished_growth() else { return };
        let is_used = |saved: &Checkpoint| saved.is_in_work_folder(path);
        let fate = match admission {
            Admission::Current(_) => format!(
                "repeat the command that began it to go on, or delete {} to give it up",
                work_dir.display()
            ),
            Admission::Continue { checkpoints, .. } if !checkpoints.iter().any(is_used) => {
                "this job gives it up".into()
            }
            _ => return,
        };
        let changed = larger.differences(&self.work.experiment);
        let change = match changed[..] {
            [] => "more runs or series".into(),
            _ => message!("another {}", Message::listed(changed.into_iter().map(key))),
        };
        self.notes.push(message!(
            "a growth of {} was not finished, which has {}; {}",
            path.display(),
            change,
            fate
        ));
    }

    /// Writes the tables of a larger experiment, and publishes them only if they are complete.
    pub(super) fn grow(&mut self, mut growth: Growth) -> Result<()> {
        let (work, path, stop) =
            (self.work.clone(), self.folder.path.clone(), self.job.stop.clone());
        let new = &work.experiment;
        self.manifest = Some(growth.old.clone());
        let continued = growth.set_aside(&work, &self.folder, self.job.shards.is_none())?;
        let sources = match &self.job.shards {
            Some(shards) => shards.sources(new)?,
            None => growth.take_sources(new, &path, &mut self.notes, &|| stop.go_on())?,
        };
        let (mut writer, end) =
            self.compute(&work, sources, Vec::from_iter(continued), Some(&growth))?;
        if end.ending != Ending::Complete {
            self.end.failure = end.failure;
            return Ok(());
        }
        if let Some(loss) = growth.loss_in(new, &mut writer)?.filter(|_| !self.job.force) {
            return Err(growth::refusal(&path, vec![loss]));
        }
        self.remove_stale_charts(&growth.old, &writer)?;
        self.manifest = Some(self.folder.publish_growth(new, writer)?);
        self.notes.extend(growth.note_on_numbers());
        self.end = end;
        Ok(())
    }

    /// Gives a folder without state the state of its own experiment back, and then grows it.
    pub(super) fn recheck_and_grow(
        &mut self,
        old: Manifest,
        tables: &Unchecked,
        checkpoints: Vec<Checkpoint>,
    ) -> Result<()> {
        let new = self.work.clone();
        // The folder should count as finished again, in case the growth is given up.
        let is_to_finish = old.state.finished && old.experiment.runs <= new.experiment.runs;
        self.work = new.for_experiment(&old.experiment)?;
        // The shards of a merge belong to the new experiment.
        let shards = self.job.shards.take();
        let restored = self.recheck(old, tables, checkpoints).and_then(|state| match state {
            Some(state) if is_to_finish => {
                self.complete(state, &Stored::of(&self.work.experiment), Vec::new())?;
                Ok(self.end.ending == Ending::Complete)
            }
            state => Ok(state.is_some()),
        });
        (self.work, self.job.shards, self.details) = (new, shards, None);
        self.end = JobEnd { failure: self.end.failure.take(), ..JobEnd::default() };
        if restored? {
            self.bring_up_to_date()?;
            self.end.new_runs += self.unchecked_runs;
        }
        Ok(())
    }
}
