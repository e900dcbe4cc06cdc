//! Checks that some folders, or results in memory, together hold all the shares (shards) of one
//! experiment.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use soupstat_message::{
    Error, Explain, Message, Never, Result, flag, grouped, input_error, key, message, refuse,
};

use crate::experiment::{Experiment, Shard};
use crate::folder::note_on_outdated_runs;
use crate::folder::{Contents, ShardReader, Source, Stored};
use crate::results::{Results, rows};
use crate::table::{TableName, header_line};

/// The most problems that one error lists.
const MAX_NAMED: usize = 20;

/// Something that was given to a merge as a shard. It prints as the name that errors give it.
#[derive(Clone, Debug)]
pub(crate) enum GivenShard {
    Folder(PathBuf),
    /// Results, with their place in the caller's list.
    Memory(usize, Arc<Results>),
}

impl GivenShard {
    /// The folder that holds the shard, or from which it was loaded.
    fn folder(&self) -> Option<&Path> {
        match self {
            Self::Folder(folder) => Some(folder),
            Self::Memory(_, results) => results.folder.as_deref(),
        }
    }
}

impl fmt::Display for GivenShard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(folder) => write!(f, "{}", folder.display()),
            Self::Memory(place, results) => match (&results.folder, results.shard) {
                (Some(folder), _) => write!(f, "shards[{place}] (from {})", folder.display()),
                (None, Some(shard)) => write!(f, "shards[{place}] (shard {shard})"),
                (None, None) => write!(f, "shards[{place}]"),
            },
        }
    }
}

/// All shards of one experiment, checked.
#[derive(Clone, Debug)]
pub(crate) struct Shards {
    all: Vec<(Shard, GivenShard)>,
    /// The runs of each condition that come before the shards' runs. The folder that takes the
    /// merge must already hold these earlier runs.
    pub(crate) earlier_runs: u64,
    /// Whether some of the shards' runs are from an older version, and must be computed again.
    pub(crate) are_outdated: bool,
}

impl Shards {
    /// Checks the shards, and gives the experiment that they share. An error lists the shards that
    /// are wrong or missing.
    pub(crate) fn check(given: Vec<GivenShard>) -> Result<(Self, Experiment)> {
        let (mut problems, mut families) = (Vec::new(), Vec::new());
        for one in given {
            problems.extend(sort_in(one, &mut families).err().map(|error| error.message().clone()));
        }
        // The experiment that most shards have is taken to be the one that was meant.
        let largest = (0..families.len()).rev().max_by_key(|&index| families[index].members.len());
        let Some(meant) = largest.map(|index| families.remove(index)) else {
            if problems.is_empty() {
                refuse!("there is nothing to merge; give all shards of an experiment");
            }
            return Err(refusal(problems));
        };
        problems.extend(families.iter().flat_map(|other| meant.strangers(other)));
        problems.extend(meant.doubled_and_missing());
        if !problems.is_empty() {
            return Err(refusal(problems));
        }
        if let Some(stack) = meant.experiment.stack() {
            // Once their file is open, the worlds outlive the shards' folders. No table needs them.
            let _ = stack.check(&Never);
        }
        let earlier_runs = meant.members[0].0.earlier_runs;
        let are_outdated = meant.are_outdated;
        Ok((Self { all: meant.members, earlier_runs, are_outdated }, meant.experiment))
    }

    /// Fails if the shards only add to the runs of some folder.
    pub(crate) fn check_whole(&self) -> Result<()> {
        if self.earlier_runs > 0 {
            refuse!(message!(
                "these shards go on from run {}; give the folder that they extend as {}",
                grouped(self.earlier_runs),
                flag("out")
            ));
        }
        Ok(())
    }

    /// Tells why the merge simulates, if it does.
    pub(crate) fn note(&self) -> Option<Message> {
        self.are_outdated.then(|| note_on_outdated_runs("a shard"))
    }

    pub(crate) fn are_all_folders(&self) -> bool {
        self.all.iter().all(|(_, given)| matches!(given, GivenShard::Folder(_)))
    }

    /// The shards for a folder to copy its rows from. There are none unless all are folders.
    pub(crate) fn sources(&self, experiment: &Experiment) -> Result<Vec<Source>> {
        if !self.are_all_folders() {
            return Ok(Vec::new());
        }
        let folders = self.all.iter().filter_map(|(_, given)| given.folder());
        folders.map(|folder| Source::of_folder(folder, experiment, true)).collect()
    }

    pub(crate) fn readers(&self, experiment: &Experiment) -> Result<Vec<(Shard, ShardReader<'_>)>> {
        let mut readers = Vec::new();
        for (shard, given) in &self.all {
            let reader = match given {
                GivenShard::Memory(_, results) => ShardReader::Memory(results),
                GivenShard::Folder(folder) => {
                    ShardReader::Folder(Source::of_folder(folder, experiment, true)?.into())
                }
            };
            readers.push((*shard, reader));
        }
        Ok(readers)
    }

    pub(crate) fn check_output(&self, output: &Path) -> Result<()> {
        let Ok(place) = output.canonicalize() else { return Ok(()) };
        let mut folders = self.all.iter().filter_map(|(_, given)| given.folder());
        if folders.any(|shard| shard.canonicalize().is_ok_and(|shard| shard == place)) {
            refuse!(message!(
                "{} is one of the shards, so it cannot take the merge; choose another {}",
                output.display(),
                flag("out")
            ));
        }
        Ok(())
    }
}

fn refusal(mut problems: Vec<Message>) -> Error {
    let more = problems.len().saturating_sub(MAX_NAMED);
    problems.truncate(MAX_NAMED);
    problems.extend((more > 0).then(|| message!("and {} more", more)));
    input_error(message!("these shards cannot be merged:\n  {}", Message::joined(problems, "\n  ")))
}

/// The shards that come from one experiment, cut up in one way. A family is never empty.
struct Family {
    /// The experiment, with the intervals of the shard that has the number 1.
    experiment: Experiment,
    members: Vec<(Shard, GivenShard)>,
    are_outdated: bool,
}

impl Family {
    /// What keeps a shard of `experiment` out of this family.
    fn differences(&self, experiment: &Experiment, shard: Shard) -> Vec<&'static str> {
        let (own, own_shard) = (&self.experiment, self.members[0].0);
        let mut differences = own.differences(experiment);
        differences.extend((own.runs != experiment.runs).then_some("number of runs"));
        differences.extend((own.series != experiment.series).then_some("series"));
        differences.extend((own_shard.count != shard.count).then_some("number of shards"));
        differences.extend((own_shard.earlier_runs != shard.earlier_runs).then_some("first run"));
        differences
    }

    /// Names each member of another family.
    fn strangers(&self, other: &Self) -> Vec<Message> {
        let differences = self.differences(&other.experiment, other.members[0].0);
        let name = |(_, given): &(Shard, GivenShard)| {
            message!(
                "{} is from another experiment than {}, with a different {}",
                given.to_string(),
                self.members[0].1.to_string(),
                Message::listed(differences.iter().map(|name| key(name)))
            )
        };
        other.members.iter().map(name).collect()
    }

    fn doubled_and_missing(&self) -> Vec<Message> {
        let count = self.members[0].0.count;
        let (mut problems, mut seen) = (Vec::new(), vec![None; count as usize]);
        for (shard, given) in &self.members {
            if let Some(other) = seen[shard.index as usize - 1].replace(given) {
                problems.push(format!("shard {shard} is given twice, as {other} and {given}"));
            }
        }
        let has_folders = self.members.iter().any(|(_, given)| given.folder().is_some());
        for (index, _) in (1..).zip(seen).filter(|(_, given)| given.is_none()) {
            let shard = Shard { index, count, earlier_runs: 0 };
            let folder =
                if has_folders { format!(" ({})", shard.folder_name()) } else { String::new() };
            problems.push(format!("shard {shard}{folder} is missing"));
        }
        problems.into_iter().map(Message::from).collect()
    }
}

/// Puts a shard into its family. An unfinished or damaged shard gets an error too, but still joins,
/// so that it is not also called missing.
fn sort_in(given: GivenShard, families: &mut Vec<Family>) -> Result<()> {
    let contents;
    let (experiment, shard, is_outdated, checked) = match &given {
        GivenShard::Folder(folder) => {
            contents = Contents::require(folder)?;
            let Some(shard) = contents.manifest.shard else {
                refuse!(message!(
                    "{} is not a shard; give the folders that {} wrote",
                    folder.display(),
                    flag("shard")
                ));
            };
            (
                &contents.manifest.experiment,
                shard,
                contents.has_outdated_runs(folder),
                check_folder(folder, &contents),
            )
        }
        GivenShard::Memory(_, results) => {
            let Some(shard) = results.shard else {
                refuse!(message!(
                    "{} is not a shard; give results that were run with {}",
                    given.to_string(),
                    flag("shard").set_to("I/N")
                ));
            };
            (results.experiment(), shard, results.sums.are_outdated, check_results(&given, results))
        }
    };
    match families.iter_mut().find(|family| family.differences(experiment, shard).is_empty()) {
        Some(family) => {
            // Any shard's copy of the starting worlds will do, if another shard has lost its own.
            if family.experiment.stack().is_some_and(|stack| stack.check(&Never).is_err()) {
                family.experiment.worlds.clone_from(&experiment.worlds);
            }
            if shard.index == 1 {
                family.experiment.confidence = experiment.confidence;
            }
            family.are_outdated |= is_outdated;
            family.members.push((shard, given));
        }
        None => {
            let experiment = experiment.clone();
            families.push(Family {
                experiment,
                members: vec![(shard, given)],
                are_outdated: is_outdated,
            });
        }
    }
    checked
}

fn check_folder(folder: &Path, contents: &Contents) -> Result<()> {
    let manifest = &contents.manifest;
    if !manifest.state.finished || manifest.state.moving {
        refuse!("{} is unfinished; run its experiment.toml to complete it", folder.display());
    }
    let all = Stored::of(&manifest.experiment);
    let intact = contents.intact_files(folder, all, &mut Vec::new(), &Never)?;
    for needed in [Stored::POPULATIONS].into_iter().chain(Stored::needed(&manifest.experiment)) {
        let path = needed.path(folder);
        if !intact.contains(&needed) {
            let fault = if path.exists() { "damaged" } else { "missing" };
            refuse!("{} is {fault}; run the shard's experiment.toml to restore it", path.display());
        }
    }
    Ok(())
}

fn check_results(name: &GivenShard, results: &Results) -> Result<()> {
    if !results.is_finished() {
        refuse!("{name} is unfinished; run that shard again");
    } else if let Some(fault) = &results.sums.fault {
        refuse!("{name} is incomplete, since {fault}; run that shard again");
    }
    // Rows are copied as they are, so a table of an older release must have today's columns.
    for (table, header) in rows::headers(results.experiment()) {
        let columns = results.table(table.0).map(header_line);
        if TableName::OF_RUNS.contains(&table) && columns != Some(header_line(&header)) {
            refuse!("{name} has the columns of another version of soupstat; run that shard again");
        }
    }
    Ok(())
}
