//! `manifest.toml`: a folder's experiment, its progress, and the checksums of its files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use soupstat_message::{ErrorKind, Explain, Result, Stop, input_error, system_error};

use super::layout::{Stored, state_dir};
use crate::checksum::Checksum;
use crate::experiment::{Experiment, ExperimentBuilder, FORMAT, Shard, check_format};
use crate::system::disk::{self};

const MANIFEST_FILE: &str = "manifest.toml";
/// How often a folder is read before it counts as changing all the time.
const MAX_READINGS: usize = 100;

#[derive(Clone, Debug)]
pub(crate) struct Manifest {
    pub(crate) experiment: Experiment,
    pub(crate) shard: Option<Shard>,
    pub(crate) state: State,
}

/// The state of a folder's published tables.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct State {
    /// Whether the tables hold all runs of the experiment.
    pub(crate) finished: bool,
    /// Whether some tables are still on their way from the work folder to their places.
    pub(crate) moving: bool,
    /// The runs in the tables, over all conditions.
    pub(crate) runs: u64,
    /// The most runs in any one condition.
    pub(crate) most_runs: u64,
    /// The length and checksum of each file, by file name.
    #[serde(rename = "seals")]
    pub(crate) checksums: BTreeMap<String, Checksum>,
}

/// A [`Manifest`] as its file stores it, with the experiment and the shard as text.
#[derive(Serialize, Deserialize)]
struct ManifestFile {
    format: u64,
    shard: Option<String>,
    experiment: String,
    state: State,
}

/// How a file compares with its checksum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Integrity {
    Intact,
    Missing,
    Changed,
    /// The file exists, but the manifest has no checksum for it.
    Unknown,
}

/// The manifest's first line, which holds a checksum of the rest.
fn heading(body: &str) -> String {
    format!("# Do not edit. Checksum {:08x}", crc32fast::hash(body.as_bytes()))
}

impl Manifest {
    pub(crate) fn path(folder: &Path) -> PathBuf {
        state_dir(folder).join(MANIFEST_FILE)
    }

    pub(crate) fn read(folder: &Path) -> Result<Option<Self>> {
        let path = Self::path(folder);
        if !path.exists() {
            return Ok(None);
        }
        let damaged = || {
            let (path, state) = (path.display(), state_dir(folder));
            input_error(format!(
                "{path} is damaged or was edited; delete {} to have all runs computed again",
                state.display()
            ))
        };
        let text = crate::files::text::read_file(&path)
            .map_err(|error| if error.kind() == ErrorKind::Input { damaged() } else { error })?;
        check_format(&text).map_err(|error| error.within(folder.display()))?;
        let (_, body) = text
            .split_once('\n')
            .filter(|(first, body)| *first == heading(body))
            .ok_or_else(damaged)?;
        let written: ManifestFile = toml::from_str(body).map_err(|_| damaged())?;
        Ok(Some(Self {
            experiment: ExperimentBuilder::from_text_in(&written.experiment, &path, folder)?
                .build()?,
            shard: written.shard.map(|shard| shard.parse()).transpose()?,
            state: written.state,
        }))
    }

    /// Repeats `read` until no job has changed the folder meanwhile. A job writes the manifest before
    /// it replaces any table.
    pub(crate) fn while_unchanged<T>(folder: &Path, read: impl Fn() -> Result<T>) -> Result<T> {
        let text = || std::fs::read(Self::path(folder)).ok();
        for _ in 0..MAX_READINGS {
            let (before, outcome) = (text(), read());
            if text() == before {
                return outcome;
            }
        }
        Err(system_error(format!(
            "jobs keep changing {}; try again when they are done",
            folder.display()
        )))
    }

    pub(crate) fn write(&self, folder: &Path) -> Result<()> {
        let written = ManifestFile {
            format: FORMAT,
            shard: self.shard.map(|shard| shard.to_string()),
            experiment: self.experiment.to_string(),
            state: self.state.clone(),
        };
        let body =
            toml::to_string(&written).expect("a manifest has only values that TOML can hold");
        disk::replace(&Self::path(folder), format!("{}\n{body}", heading(&body)).as_bytes())
    }

    pub(crate) fn checksum(&self, stored: Stored) -> Option<Checksum> {
        self.state.checksums.get(&stored.name()).copied()
    }

    /// Reads a file whole, to see whether it is what was written.
    pub(crate) fn check(
        &self,
        folder: &Path,
        stored: Stored,
        stop: &dyn Stop,
    ) -> Result<Integrity> {
        let path = stored.path(folder);
        let Some(checksum) = self.checksum(stored) else {
            return Ok(if path.exists() { Integrity::Unknown } else { Integrity::Missing });
        };
        // Reading one byte more shows whether the file has grown.
        Ok(match Checksum::of_file(&path, checksum.bytes + 1, stop)? {
            None => Integrity::Missing,
            Some(found) if found == checksum => Integrity::Intact,
            Some(_) => Integrity::Changed,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn released_manifests_are_written_back_as_they_were() {
        let folders = disk::entries(Path::new("tests/fixtures/format-2"));
        let manifests: Vec<_> = folders.iter().map(|folder| Manifest::path(folder)).collect();
        let texts = manifests.iter().filter_map(|path| std::fs::read_to_string(path).ok());
        let mut count = 0;
        for text in texts {
            let body = text.split_once('\n').unwrap().1;
            let read: ManifestFile = toml::from_str(body).unwrap();
            assert_eq!(toml::to_string(&read).unwrap(), body);
            count += 1;
        }
        assert!(count >= 8);
    }
}
