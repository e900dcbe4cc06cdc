//! The work of a growth or an extension that ended before its tables were complete.

use std::path::{Path, PathBuf};

use super::checkpoint::{Checkpoint, experiment_of_growth};
use super::layout;
use crate::experiment::Experiment;
use crate::system::disk;

pub(crate) struct StoppedGrowth {
    /// The larger experiment.
    pub(crate) experiment: Experiment,
    /// The work folder that holds its tables.
    pub(crate) dir: PathBuf,
    /// The saved runs of the condition that has the most.
    pub(crate) most_runs: u64,
    /// How many conditions, from the first one on, may have saved runs.
    pub(crate) conditions: usize,
    /// Whether any runs are saved, finished or midway.
    pub(crate) has_runs: bool,
}

impl StoppedGrowth {
    pub(crate) fn find_all(folder: &Path) -> Vec<Self> {
        let has_paused_runs = !disk::entries(&layout::paused_dir(folder)).is_empty();
        let of_dir = |dir: PathBuf| {
            let experiment = experiment_of_growth(&dir, folder)?;
            let saved = Checkpoint::read(&dir);
            Some(Self {
                most_runs: saved.as_ref().map_or(0, Checkpoint::most_runs),
                conditions: saved.as_ref().map_or(usize::MAX, |saved| saved.open.condition() + 1),
                has_runs: saved.is_some() || has_paused_runs,
                experiment,
                dir,
            })
        };
        layout::all_work_dirs(folder).into_iter().filter_map(of_dir).collect()
    }
}
