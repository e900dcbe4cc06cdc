//! The steps of a job in a folder that has tables, but has lost its state.

use soupstat_message::Result;

use super::{Purpose, Update};
use crate::folder::note_on_outdated_runs;
use crate::folder::{Checkpoint, Contents, Manifest, Unchecked};
use crate::runner::order::Ending;
use crate::update::admission::note_on_lost_state;

impl Update<'_> {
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
        let work = self
            .work
            .for_experiment(&old.experiment)?
            .repeating(&tables.runs, tables.series_runs.as_deref());
        // The shards of a merge may belong to another experiment.
        let shards = self.request.shards.take();
        let inheritance = work.inheritance(None);
        let (mut writer, end) =
            self.compute(&work, Vec::new(), checkpoints, inheritance, Purpose::Own)?;
        (self.request.shards, self.details) = (shards, None);
        if end.ending != Ending::Complete {
            self.notes.push(note_on_lost_state(&path));
            self.end.failure = end.failure;
            return Ok(());
        }

        let (stop, is_outdated) = (&self.request.stop, contents.has_outdated_runs(&path));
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
