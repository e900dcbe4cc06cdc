//! Reads a folder's tables into memory.

use std::path::Path;

use soupstat_message::{Never, Result, message};

use super::contents::Contents;
use super::copied;
use super::layout::{Stored, table_path};
use super::manifest::{Integrity, Manifest};
use super::outdated::is_outdated;
use super::snapshot::{Snapshot, check_memory};
use super::sums::SumsReader;
use crate::experiment::Experiment;
use crate::results::{Place, Results, ShardSums, rows};
use crate::rows::TypedRows;
use crate::system::disk;
use crate::table::CsvReader;

impl Experiment {
    /// The experiment that a results folder holds.
    pub fn from_folder(folder: impl AsRef<Path>) -> Result<Self> {
        Ok(Contents::require(folder.as_ref())?.manifest.experiment)
    }
}

impl Results {
    /// Reads a results folder. A table that is missing there has no rows, and gets a note.
    /// Fails for a table that was cut or edited, and for tables that cannot fit in memory.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        let (snapshot, (details, sums)) = Snapshot::take(folder, |contents| {
            Ok((contents.details(folder), read_sums(folder, contents)?))
        })?;
        let Manifest { experiment, shard, state } = snapshot.contents.manifest.clone();
        let (finished, headers) = (state.finished, rows::headers(&experiment));
        check_memory(folder, snapshot.tables.values().map(|table| table.length).sum(), 0)?;

        let (mut tables, mut notes) = (TypedRows::default(), Vec::new());
        if !snapshot.contents.has_state {
            tables = copied::load(folder, &snapshot)?;
        }
        for (name, header) in headers {
            match snapshot.tables.get(&name) {
                Some(source) if snapshot.contents.has_state => {
                    snapshot.check(name, &Never)?;
                    tables.push(name, CsvReader::of(source, &header)?.read(usize::MAX)?);
                }
                Some(_) => {}
                None => notes.push(message!(
                    "{} is missing; run the experiment again to restore it",
                    table_path(folder, name).display()
                )),
            }
        }
        let lines =
            |place| details.iter().flat_map(|details| details.lines(&experiment, place)).collect();
        let own_place = Place::of(folder);
        let (details, details_in_folder) = (lines(None), lines(Some(&own_place)));
        let mut results = Self::new(experiment, finished, tables, notes, details);
        results.details_in_folder = Some(details_in_folder);
        results.folder = Some(folder.into());
        results.has_outdated_runs = snapshot.contents.has_outdated_runs(folder);
        Ok(results.of_shard(shard, sums))
    }
}

/// What a merge needs of a finished shard's sums.
fn read_sums(folder: &Path, contents: &Contents) -> Result<ShardSums> {
    let manifest @ Manifest { shard, state, .. } = &contents.manifest;
    if state.finished && state.moving {
        let fault = format!("the tables of {} were being replaced", folder.display());
        return Ok(ShardSums::lacking(fault));
    } else if !state.finished || shard.is_none() {
        return Ok(ShardSums::default());
    }
    check_memory(folder, 0, disk::bytes(&Stored::Sums.path(folder)))?;
    ShardSums::read(folder, manifest)
}

impl ShardSums {
    /// Reads the sums of a shard's folder. A folder that has lost something still has useful
    /// tables, so that is only recorded as the `fault`.
    fn read(folder: &Path, manifest: &Manifest) -> Result<Self> {
        let experiment = &manifest.experiment;
        let mut needed = Stored::needed(experiment).into_iter().chain([Stored::POPULATIONS]);
        if let Some(lost) = needed.find(|stored| !stored.path(folder).exists()) {
            return Ok(Self::lacking(format!("{} was missing", lost.path(folder).display())));
        }
        let path = Stored::Sums.path(folder);
        if manifest.check(folder, Stored::Sums, &Never)? != Integrity::Intact {
            return Ok(Self::lacking(format!("{} was damaged", path.display())));
        }
        let (mut sums, mut reader) = (Self::default(), SumsReader::open(path.clone(), u64::MAX)?);
        while let Some(record) = reader.next()? {
            let condition = record.condition();
            if record.is_format_1 {
                sums.add(condition, &record.decode(experiment.tally(condition), &path)?)?;
            } else {
                sums.push(condition, record.tally);
            }
        }
        Ok(sums.without_outdated(reader.format, experiment))
    }

    /// Drops the conditions that a merge must compute again, of sums that were saved in `format`.
    pub(crate) fn without_outdated(mut self, format: u64, experiment: &Experiment) -> Self {
        self.drop_outdated(|condition| is_outdated(format, experiment, condition));
        self
    }
}
