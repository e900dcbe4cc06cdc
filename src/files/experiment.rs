//! Experiment files on a disk, and the files that their settings name.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use soupstat_message::{Never, Result};

use super::text;
use crate::experiment::{EXPERIMENT_FILE, Experiment, ExperimentBuilder, Files, Worlds};
use crate::pattern::Pattern;
use crate::stack::Stack;
use crate::system::disk;

/// The folder from which relative paths start.
struct Directory<'a>(&'a Path);

impl Files for Directory<'_> {
    fn pattern(&self, name: &str) -> Result<Pattern> {
        Pattern::find(name, self.0)
    }

    fn worlds(&self, name: &str) -> Result<Worlds> {
        Worlds::from_path(self.0.join(name))
    }

    fn stack(&self, identity: &str) -> Result<Stack> {
        Stack::saved_in(self.0, identity)
    }
}

impl ExperimentBuilder {
    /// Sets any key of an experiment file from text, written as for the key's flag, including lists
    /// and ranges. Fails for an unknown key, or for a pattern or worlds that cannot be read. Other
    /// wrong values are reported by [`build`](Self::build).
    pub fn set(self, key: &str, value: &str) -> Result<Self> {
        self.set_with(key, value, &Directory(Path::new("")))
    }

    /// Starts from an experiment file, or from the experiment file in a results folder.
    pub(crate) fn from_file_or_folder(path: PathBuf) -> Result<Self> {
        Self::from_file(if path.is_dir() { path.join(EXPERIMENT_FILE) } else { path })
    }

    /// Starts from an experiment file, whose values later calls override.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let base = path.parent().unwrap_or(Path::new(""));
        Ok(Self::from_text_in(&text::read_file(path)?, path, base)?.read_from(path.into()))
    }

    /// Starts from the text of an experiment file. `path` appears only in messages, and relative
    /// paths in the text start from `base`.
    pub(crate) fn from_text_in(text: &str, path: &Path, base: &Path) -> Result<Self> {
        Self::from_text(text, &path.display().to_string(), &Directory(base))
    }
}

impl Experiment {
    /// Reads an experiment file.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        ExperimentBuilder::from_file(path)?.build()
    }

    /// Whether a file is just what this experiment writes. For a huge sweep, this is much quicker
    /// than reading the file as an experiment.
    pub(crate) fn is_written_in(&self, path: &Path) -> bool {
        self.stack().is_none() && text::read_file(path).is_ok_and(|text| text == self.to_string())
    }

    /// Saves the experiment in a folder, under a name made from its hash, and returns the path. A
    /// job that waits in a queue reads this copy, so later edits to the user's file cannot affect
    /// it.
    pub(crate) fn freeze_in(&self, folder: &Path) -> Result<PathBuf> {
        let (text, mut hasher) = (self.to_string(), DefaultHasher::new());
        text.hash(&mut hasher);
        let path = folder.join(format!("submitted-{:016x}.toml", hasher.finish()));
        disk::create_dir(folder)?;
        self.stack().map(|stack| stack.save_in(folder, &Never)).transpose()?;
        disk::replace(&path, text.as_bytes()).map(|()| path)
    }

    /// The text that makes the file at `path` describe this experiment, or `None` if the file has
    /// that text.
    pub(crate) fn amended_file(&self, path: &Path) -> Option<String> {
        match text::read_file(path) {
            Ok(old) => self.amended(old, &Directory(path.parent().unwrap_or(Path::new("")))),
            Err(_) => Some(self.to_string()),
        }
    }
}
