//! The steps of a job that grows its folder.

use soupstat_message::Result;

use super::{Purpose, Update};
use crate::runner::order::Ending;
use crate::update::growth::{self, Growth};

impl Update<'_> {
    /// Writes the tables of a larger experiment, and publishes them only if they are complete.
    pub(super) fn grow(&mut self, mut growth: Growth) -> Result<()> {
        let (work, path, stop) =
            (self.work.clone(), self.folder.path.clone(), self.request.stop.clone());
        let new = &work.experiment;
        self.manifest = Some(growth.old.clone());
        let continued = growth.set_aside(&work, &self.folder, self.request.shards.is_none())?;
        let sources = match &self.request.shards {
            Some(shards) => shards.sources(new)?,
            None => growth.take_sources(new, &path, &mut self.notes, &stop)?,
        };
        let (checkpoints, inheritance) =
            (continued.into_iter().collect::<Vec<_>>(), growth.inheritance(&work));
        let (mut writer, end) =
            self.compute(&work, sources, checkpoints, inheritance, Purpose::Growth)?;
        if end.ending != Ending::Complete {
            self.end.failure = end.failure;
            return Ok(());
        }
        if let Some(loss) = growth.loss_in(new, &mut writer)?.filter(|_| !self.request.force) {
            return Err(growth::refusal(&path, vec![loss]));
        }
        self.publish(&growth.old, writer.finish(true)?)?;
        self.notes.extend(growth.note_on_numbers());
        self.end = end;
        Ok(())
    }
}
