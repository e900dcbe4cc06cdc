//! Opens results folders for an analysis.

use std::path::Path;

use soupstat_message::{Result, Stop};

use super::csv_files::CsvFiles;
use crate::analysis::{Member, Study};
use crate::system::machine;

impl<'a> Member<'a> {
    /// Opens a folder, as [`CsvFiles::open`] does.
    pub(crate) fn open(folder: &'a Path, stop: &'a dyn Stop) -> Result<Self> {
        CsvFiles::open(folder, stop).map(Self::from)
    }
}

impl<'a> From<CsvFiles<'a>> for Member<'a> {
    fn from(files: CsvFiles<'a>) -> Self {
        let contents = &files.snapshot.contents;
        Self {
            folder: Some(files.folder),
            experiment: contents.manifest.experiment.clone(),
            shard: contents.manifest.shard,
            is_finished: contents.manifest.state.finished,
            has_outdated_runs: contents.has_outdated_runs(files.folder),
            tables: Box::new(files),
        }
    }
}

impl<'a> Study<'a> {
    /// Opens folders as [`Member::open`] does.
    pub(crate) fn open(folders: &[&'a Path], stop: &'a dyn Stop) -> Result<Self> {
        let members = folders.iter().map(|folder| Member::open(folder, stop));
        Self::within_free_memory(members.collect::<Result<_>>()?)
    }

    /// A study that refuses to read more series than fit in this machine's free memory.
    pub(crate) fn within_free_memory(members: Vec<Member<'a>>) -> Result<Self> {
        let mut study = Self::new(members)?;
        study.available_memory = || machine::available_memory(0);
        Ok(study)
    }
}
