//! `manifest.toml`: a folder's experiment, its progress, and the checksums of its files.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use soupstat_message::{ErrorKind, Explain, Result, Stop, input_error, system_error};
use toml::de::{DeTable, DeValue};
use toml_writer::ToTomlValue;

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
#[derive(Clone, Debug, Default)]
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
    pub(crate) checksums: BTreeMap<String, Checksum>,
}

/// A [`Manifest`] as its file stores it, with the experiment and the shard as text.
///
/// The file is read and written without serde, whose support in the toml crate is slow to compile.
struct ManifestFile {
    shard: Option<String>,
    experiment: String,
    state: State,
}

impl ManifestFile {
    fn parse(text: &str) -> Option<Self> {
        fn field<'a>(table: &'a DeValue<'a>, key: &str) -> Option<&'a DeValue<'a>> {
            Some(table.get(key)?.get_ref())
        }
        fn number(table: &DeValue, key: &str) -> Option<u64> {
            field(table, key)?.as_integer()?.as_str().parse().ok()
        }

        let file = DeValue::Table(DeTable::parse(text).ok()?.into_inner());
        let state = field(&file, "state")?;
        let mut checksums = BTreeMap::new();
        for (name, seal) in field(state, "seals")?.as_table()? {
            let bytes = number(seal.get_ref(), "bytes")?;
            let crc32 = number(seal.get_ref(), "crc32")?.try_into().ok()?;
            checksums.insert(name.get_ref().to_string(), Checksum { bytes, crc32 });
        }
        Some(Self {
            shard: field(&file, "shard").and_then(DeValue::as_str).map(String::from),
            experiment: field(&file, "experiment")?.as_str()?.into(),
            state: State {
                finished: field(state, "finished")?.as_bool()?,
                moving: field(state, "moving")?.as_bool()?,
                runs: number(state, "runs")?,
                most_runs: number(state, "most_runs")?,
                checksums,
            },
        })
    }
}

impl fmt::Display for ManifestFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let State { finished, moving, runs, most_runs, checksums } = &self.state;
        writeln!(f, "format = {FORMAT}")?;
        if let Some(shard) = &self.shard {
            writeln!(f, "shard = {}", shard.to_toml_value())?;
        }
        writeln!(f, "experiment = {}", self.experiment.to_toml_value())?;
        writeln!(f, "\n[state]\nfinished = {finished}\nmoving = {moving}")?;
        writeln!(f, "runs = {runs}\nmost_runs = {most_runs}")?;
        if checksums.is_empty() {
            writeln!(f, "\n[state.seals]")?;
        }
        for (name, Checksum { bytes, crc32 }) in checksums {
            let name = name.to_toml_value();
            writeln!(f, "\n[state.seals.{name}]\nbytes = {bytes}\ncrc32 = {crc32}")?;
        }
        Ok(())
    }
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
        let written = ManifestFile::parse(body).ok_or_else(damaged)?;
        Ok(Some(Self {
            experiment: ExperimentBuilder::from_text(&written.experiment, &path, folder)?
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
            shard: self.shard.map(|shard| shard.to_string()),
            experiment: self.experiment.to_string(),
            state: self.state.clone(),
        };
        let body = written.to_string();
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
            let today = body.replacen("format = 2", &format!("format = {FORMAT}"), 1);
            assert_eq!(ManifestFile::parse(body).unwrap().to_string(), today);
            count += 1;
        }
        assert!(count >= 8);
    }
}
