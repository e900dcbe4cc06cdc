//! Publishes new tables, that is, moves them from the work folder into place.
//!
//! Writing the manifest commits the change. From then on, readers take each file from the work
//! folder for as long as it lies there, and after a kill whoever locks the folder next completes the
//! move. All old tables leave before the first new one arrives, so that no other program finds old
//! and new ones side by side, which in a grown folder number their conditions differently.

use std::fs;
use std::path::{Path, PathBuf};

use soupstat_message::Result;

use super::Folder;
use crate::experiment::EXPERIMENT_FILE;
use crate::folder::layout::{Stored, UNFINISHED_FILE, state_dir, work_dir};
use crate::folder::manifest::Manifest;
use crate::system::disk;

impl Folder {
    /// Makes the folder that of `manifest`, whose new files are in the work folder.
    pub(crate) fn publish(&self, manifest: &mut Manifest) -> Result<()> {
        let draft = work_dir(&self.path).join(EXPERIMENT_FILE);
        match manifest.experiment.amended_file(&self.path.join(EXPERIMENT_FILE)) {
            Some(text) => disk::replace(&draft, text.as_bytes())?,
            None => disk::remove(&draft)?,
        }
        self.undo.remember(&Manifest::path(&self.path))?;
        manifest.write(&self.path)?;
        self.move_tables(manifest)
    }

    /// Moves the new files into place, and tidies up. This is safe to repeat after a kill.
    pub(super) fn move_tables(&self, manifest: &mut Manifest) -> Result<()> {
        let work = work_dir(&self.path);
        let places = |stored: Stored| (work.join(stored.name()), stored.path(&self.path));
        let mut moves: Vec<_> = Stored::of(&manifest.experiment).into_iter().map(places).collect();
        moves.retain(|(from, _)| from.exists());
        let text = fs::read(work.join(EXPERIMENT_FILE)).ok();
        let file = self.path.join(EXPERIMENT_FILE);
        let draft = text.map(|text| disk::Draft::synced(&file, &text)).transpose()?;

        moves.iter().try_for_each(|(_, to)| self.move_away(to))?;
        if let Some(draft) = draft {
            self.undo.remember(&file)?;
            draft.finish_unsynced()?;
        }
        moves.iter().try_for_each(|(from, to)| self.undo.rename(from, to, to))?;
        self.undo.forget();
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

    /// Moves a file, if it exists, into the work folder, from where a failure can bring it back.
    pub(crate) fn move_away(&self, file: &Path) -> Result<()> {
        if !file.exists() {
            return Ok(());
        }
        let (work, name) = (work_dir(&self.path), file.file_name().unwrap_or_default());
        disk::create_dir(&work)?;
        self.rename(file, &work.join(format!("old-{}", name.display())))
    }

    /// Gives a file a name that is free. A failure of the job takes that back.
    pub(crate) fn rename(&self, file: &Path, name: &Path) -> Result<()> {
        self.undo.rename(file, name, file)
    }
}
