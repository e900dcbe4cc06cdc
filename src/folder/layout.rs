//! Where things are in a results folder.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use soupstat_message::{IoContext, Result};

use crate::experiment::Experiment;
use crate::results::rows;
use crate::system::disk;
use crate::table::{Table, TableName, header_line};

pub(crate) const STATE_DIR: &str = ".soupstat";
pub(crate) const UNFINISHED_FILE: &str = "UNFINISHED.txt";
const EARLIER_WORK: &str = "earlier-";

pub(crate) fn state_dir(folder: &Path) -> PathBuf {
    folder.join(STATE_DIR)
}

pub(crate) fn work_dir(folder: &Path) -> PathBuf {
    state_dir(folder).join("work")
}

/// The file in a work folder that holds the larger experiment of a growth or an extension.
pub(crate) fn growth_file(work_dir: &Path) -> PathBuf {
    work_dir.join("growth.toml")
}

/// The work folders that were set aside, and then the one in use.
pub(crate) fn all_work_dirs(folder: &Path) -> Vec<PathBuf> {
    earlier_work_dirs(folder).into_iter().chain([work_dir(folder)]).collect()
}

fn earlier_work_dirs(folder: &Path) -> Vec<PathBuf> {
    let is_earlier = |path: &PathBuf| {
        path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(EARLIER_WORK))
    };
    disk::entries(&state_dir(folder)).into_iter().filter(is_earlier).collect()
}

pub(crate) fn unused_earlier_work_dir(folder: &Path) -> PathBuf {
    let mut names = (1..).map(|number| state_dir(folder).join(format!("{EARLIER_WORK}{number}")));
    names.find(|path| !path.exists()).unwrap_or_default()
}

pub(crate) fn ahead_file(folder: &Path) -> PathBuf {
    state_dir(folder).join("ahead.bin")
}

pub(crate) fn paused_dir(folder: &Path) -> PathBuf {
    state_dir(folder).join("paused")
}

pub(crate) fn table_path(folder: &Path, table: TableName) -> PathBuf {
    folder.join(table.file_name())
}

/// A file that holds results, and has a checksum in the manifest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stored {
    Table(TableName),
    Sums,
}

impl Stored {
    pub(crate) const POPULATIONS: Self = Self::Table(TableName::POPULATIONS);

    /// All the stored files of an experiment.
    pub(crate) fn of(experiment: &Experiment) -> Vec<Self> {
        let tables = rows::headers(experiment).into_iter().map(|(name, _)| Self::Table(name));
        tables.chain([Self::Sums]).collect()
    }

    /// The files that must all be intact for an experiment's runs to be reused.
    pub(crate) fn needed(experiment: &Experiment) -> Vec<Self> {
        let tables = rows::tables_of_all_runs(experiment).into_iter().map(Self::Table);
        tables.chain([Self::Sums]).collect()
    }

    /// Whether this is a table that the sums alone can restore.
    pub(crate) fn is_made_from_sums(self) -> bool {
        matches!(self, Self::Table(table) if !TableName::OF_RUNS.contains(&table))
    }

    pub(crate) fn name(self) -> String {
        match self {
            Self::Table(table) => table.file_name(),
            Self::Sums => "sums.bin".into(),
        }
    }

    /// The file's path once it is published. In a work folder, the sums lie beside the tables.
    pub(crate) fn path(self, folder: &Path) -> PathBuf {
        match self {
            Self::Table(table) => table_path(folder, table),
            Self::Sums => state_dir(folder).join(self.name()),
        }
    }
}

/// The offset of a file's first row, or `None` if the file has other columns than `header`, as a
/// table of an older release may.
pub(super) fn start_after(header: &Table, path: &Path) -> Result<Option<u64>> {
    let (file, mut line) = (File::open(path).trying_to("read", path)?, String::new());
    BufReader::new(file).read_line(&mut line).trying_to("read", path)?;
    Ok((line == header_line(header)).then_some(line.len() as u64))
}
