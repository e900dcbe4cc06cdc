//! Checks that some folders together hold all the shares (shards) of one experiment.

use std::path::{Path, PathBuf};

use soupstat_base::error::{Error, Result, refuse};
use soupstat_base::message::{Message, flag, message};

use crate::experiment::{Experiment, Shard};
use crate::results::{Contents, Source, Stored};

/// The most problems that one error lists.
const MAX_NAMED: usize = 20;

/// The checked folders of all shards of one experiment.
#[derive(Clone, Debug)]
pub(super) struct Shards {
    folders: Vec<PathBuf>,
    /// The runs of each condition that come before the shards' runs. The folder that takes the
    /// merge must already hold these earlier runs.
    pub(super) earlier_runs: u64,
}

impl Shards {
    /// Checks the folders, and gives the experiment that they share. An error lists the shards that
    /// are wrong or missing.
    pub(super) fn check(folders: Vec<PathBuf>) -> Result<(Self, Experiment)> {
        let (experiment, earlier_runs) = common_experiment(&folders)?;
        Ok((Self { folders, earlier_runs }, experiment))
    }

    pub(super) fn sources(&self, experiment: &Experiment) -> Result<Vec<Source>> {
        self.folders.iter().map(|folder| Source::of_folder(folder, experiment, true)).collect()
    }

    pub(super) fn check_output(&self, output: &Path) -> Result<()> {
        let Ok(place) = output.canonicalize() else { return Ok(()) };
        if self.folders.iter().any(|shard| shard.canonicalize().is_ok_and(|shard| shard == place)) {
            refuse!(message!(
                "{} is one of the shards, so it cannot take the merge; choose another {}",
                output.display(),
                flag("out")
            ));
        }
        Ok(())
    }
}

/// The experiment that all the shards share, and their `earlier_runs`.
fn common_experiment(folders: &[PathBuf]) -> Result<(Experiment, u64)> {
    let (mut problems, mut first) = (Vec::new(), None::<(&Path, Experiment, Shard)>);
    let mut seen: Vec<Option<&Path>> = Vec::new();
    for folder in folders {
        let mut check = || {
            let contents = Contents::require(folder)?;
            let manifest = &contents.manifest;
            let Some(shard) = manifest.shard else {
                refuse!(message!(
                    "{} is not a shard; give the folders that {} wrote",
                    folder.display(),
                    flag("shard")
                ));
            };
            let (first, experiment, first_shard) = first.get_or_insert_with(|| {
                seen.resize(shard.count as usize, None);
                (folder, manifest.experiment.clone(), shard)
            });
            let mut differences = experiment.differences(&manifest.experiment);
            differences
                .extend((experiment.runs != manifest.experiment.runs).then_some("number of runs"));
            differences
                .extend((experiment.series != manifest.experiment.series).then_some("series"));
            differences.extend((seen.len() != shard.count as usize).then_some("number of shards"));
            differences
                .extend((first_shard.earlier_runs != shard.earlier_runs).then_some("first run"));
            if !differences.is_empty() {
                let differences = differences.join(" and ");
                refuse!(
                    "{} is from another experiment than {}, with a different {differences}",
                    folder.display(),
                    first.display()
                );
            }
            if let Some(other) = seen[shard.index as usize - 1].replace(folder) {
                refuse!(
                    "shard {shard} is given twice, as {} and {}",
                    other.display(),
                    folder.display()
                );
            }
            check_tables(folder, &contents)
        };
        problems.extend(check().err().map(|error| error.message().clone()));
    }
    let count = seen.len() as u32;
    let missing = (1..).zip(&seen).filter(|(_, folder)| folder.is_none()).map(|(index, _)| Shard {
        index,
        count,
        earlier_runs: 0,
    });
    problems.extend(
        missing.map(|shard| message!("shard {} ({}) is missing", shard, shard.folder_name())),
    );
    match first {
        Some((_, experiment, shard)) if problems.is_empty() => Ok((experiment, shard.earlier_runs)),
        _ if problems.is_empty() => refuse!("there is nothing to merge; give the shards' folders"),
        _ => {
            let more = problems.len().saturating_sub(MAX_NAMED);
            problems.truncate(MAX_NAMED);
            problems.extend((more > 0).then(|| message!("and {} more", more)));
            Err(Error::input(message!(
                "these shards cannot be merged:\n  {}",
                Message::joined(problems, "\n  ")
            )))
        }
    }
}

fn check_tables(folder: &Path, contents: &Contents) -> Result<()> {
    let manifest = &contents.manifest;
    if !manifest.state.finished || manifest.state.moving {
        refuse!("{} is unfinished; run its experiment.toml to complete it", folder.display());
    }
    let all = Stored::of(&manifest.experiment);
    let intact = contents.intact_files(folder, all, &mut Vec::new(), &|| true)?;
    for needed in [Stored::POPULATIONS].into_iter().chain(Stored::needed(&manifest.experiment)) {
        let path = needed.path(folder);
        if !intact.contains(&needed) {
            let fault = if path.exists() { "damaged" } else { "missing" };
            refuse!("{} is {fault}; run the shard's experiment.toml to restore it", path.display());
        }
    }
    Ok(())
}
