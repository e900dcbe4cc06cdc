//! The steps of a job in a folder that has tables, but has lost its state.

use std::path::Path;

use soupstat_message::{Message, Result, message};

use super::{FolderJob, Purpose};
use crate::folder::{Checkpoint, Contents, Manifest, Unchecked};
use crate::runner::order::Ending;
use crate::update::admission::note_on_outdated_runs;

pub(super) fn note_on_lost_state(folder: &Path) -> Message {
    message!(
        "{} has no .soupstat folder with the checksums, so its tables can only be checked by computing them again",
        folder.display()
    )
}

impl FolderJob<'_> {
    /// Computes the folder's own tables again. If they come out the same, the folder gets its state
    /// back, and the job starts anew there.
    pub(super) fn recheck(
        &mut self,
        contents: &Contents,
        tables: &Unchecked,
        checkpoints: Vec<Checkpoint>,
    ) -> Result<()> {
        let (old, path) = (&contents.manifest, self.folder.path.clone());
        self.unchecked_runs = tables.runs.iter().sum();
        let work = self.work.for_experiment(&old.experiment)?.repeating(tables);
        // The shards of a merge may belong to another experiment.
        let shards = self.job.shards.take();
        let inheritance = work.inheritance(None);
        let (mut writer, end) =
            self.compute(&work, Vec::new(), checkpoints, inheritance, Purpose::Own)?;
        (self.job.shards, self.details) = (shards, None);
        if end.ending != Ending::Complete {
            self.notes.push(note_on_lost_state(&path));
            self.end.failure = end.failure;
            return Ok(());
        }

        let (stop, is_outdated) = (&self.job.stop, contents.has_outdated_runs(&path));
        if let Err(error) = tables.compare(&path, is_outdated, &mut writer, stop) {
            drop(writer);
            if !error.is_stop() {
                self.folder.discard_work()?;
            }
            return Err(error);
        }
        let finished = old.state.finished && tables.are_complete(&old.experiment, work.shard);
        let state = writer.finish(finished)?;
        let mut manifest = Manifest { experiment: work.experiment, shard: work.shard, state };
        if is_outdated {
            self.clear_charts()?;
        }
        self.folder.publish(&mut manifest)?;
        self.notes.extend(is_outdated.then(|| note_on_outdated_runs(path.display())));

        self.bring_up_to_date()?;
        self.end.new_runs += self.unchecked_runs;
        Ok(())
    }
}
