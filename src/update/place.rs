//! Chooses the results folder when the user names none.

use std::path::{Path, PathBuf};

use soupstat_message::Result;

use crate::experiment::{EXPERIMENT_FILE, ExperimentBuilder, Shard};
use crate::folder::Contents;

impl ExperimentBuilder {
    /// The folder that `soupstat run` uses without `--out`, and the shard to run there.
    ///
    /// The folder lies under `results/`, and is named after the experiment file and the settings
    /// that override the file. A shard gets a subfolder. If the file is a results folder's own
    /// `experiment.toml`, the job continues in that folder, as the shard that the folder holds.
    pub fn default_folder(&self, shard: Option<Shard>) -> Result<(PathBuf, Option<Shard>)> {
        let folder = match self.own_folder() {
            Some(own) => match self.own_shard(&own) {
                Some(held) => return Ok((own, shard.or(Some(held)))),
                None => own,
            },
            None => self.unused_for_a_drawn_seed(self.named_folder()?)?,
        };
        Ok((shard.map_or(folder.clone(), |shard| folder.join(shard.folder_name())), shard))
    }

    /// The results folder whose own `experiment.toml` these settings were read from, if any.
    pub(crate) fn own_folder(&self) -> Option<PathBuf> {
        let own = self.file().filter(|file| Contents::is_own_file(file))?.parent()?;
        Some(if own.as_os_str().is_empty() { ".".into() } else { own.into() })
    }

    /// The shard that `folder` holds, if these settings were read from its `experiment.toml`.
    pub fn own_shard(&self, folder: impl AsRef<Path>) -> Option<Shard> {
        let folder = folder.as_ref().canonicalize().ok()?;
        let is_own = self.file()?.canonicalize().ok()? == folder.join(EXPERIMENT_FILE);
        Contents::read(&folder).ok()?.filter(|_| is_own)?.manifest.shard
    }

    /// Skips finished folders if the seed is drawn, since each drawn seed is a new experiment. The
    /// names after `first` end in `-2`, `-3` and so on.
    fn unused_for_a_drawn_seed(&self, first: PathBuf) -> Result<PathBuf> {
        let (mut folder, mut number) = (first.clone(), 1);
        while self.draws_seed()
            && Contents::read(&folder)?.is_some_and(|held| held.manifest.state.finished)
        {
            number += 1;
            folder.clone_from(&first);
            folder.as_mut_os_string().push(format!("-{number}"));
        }
        Ok(folder)
    }
}
