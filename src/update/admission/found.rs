//! What a job finds in its folder.

use std::path::Path;

use soupstat_message::{Message, Result};

use crate::folder::{Checkpoint, Contents, Manifest, Stored, Unchecked};
use crate::update::growth::Growth;
use crate::update::request::Request;
use crate::work::Work;

pub(crate) enum Admission {
    /// The folder holds no runs.
    Empty,
    /// The folder holds other results, which `force` allows the job to replace.
    Replace(Contents),
    /// The folder already holds all that is asked for.
    Current(Manifest),
    /// The folder holds all the runs, and its sums give the tables that are asked for. The tables
    /// with a row for each run stay as they are, even the `lacking` ones.
    Remake { manifest: Manifest, lacking: Vec<Stored> },
    /// The folder holds runs of this experiment. The `intact` files match the manifest's checksums.
    Continue {
        manifest: Manifest,
        intact: Vec<Stored>,
        checkpoints: Vec<Checkpoint>,
        is_outdated: bool,
    },
    /// The folder has tables but no `.soupstat`, so the tables must first be computed again and
    /// compared. The job is then judged anew.
    Recheck { contents: Contents, tables: Unchecked, checkpoints: Vec<Checkpoint> },
    /// The folder holds a smaller experiment, and the job may grow it.
    Grow(Growth),
}

impl Admission {
    /// The runs of each condition in tables that can be built on, or 0 if the conditions have
    /// different numbers of runs.
    pub(crate) fn reusable_runs(&self) -> u64 {
        let manifest = match self {
            Self::Current(manifest) => manifest,
            Self::Continue { manifest, intact, .. }
                if Stored::needed(&manifest.experiment)
                    .iter()
                    .all(|file| intact.contains(file)) =>
            {
                manifest
            }
            _ => return 0,
        };
        let (state, conditions) = (&manifest.state, manifest.experiment.conditions().len() as u64);
        if state.runs == state.most_runs * conditions { state.most_runs } else { 0 }
    }
}

/// Admits a job to a folder without state, with the saved work of an earlier check of its `tables`.
pub(super) fn recheck(
    request: &Request,
    work: &Work,
    path: &Path,
    contents: &Contents,
    tables: Unchecked,
    notes: &mut Vec<Message>,
) -> Result<Admission> {
    let goal = work
        .for_experiment(&contents.manifest.experiment)?
        .repeating(&tables.runs, tables.series_runs.as_deref())
        .goal();
    let checkpoints = Checkpoint::find_all(path, |own| own == Some(goal), notes, &request.stop)?;
    Ok(Admission::Recheck { contents: contents.clone(), tables, checkpoints })
}
