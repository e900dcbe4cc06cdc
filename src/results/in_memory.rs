//! All tables of an experiment, in memory.

use std::path::{Path, PathBuf};

use soupstat_message::{Message, Never, Notes, Result, byte_size, message, refuse_for_memory};

use super::details::Details;
use super::rows;
use super::shard_sums::ShardSums;
use crate::experiment::{Experiment, Shard};
use crate::folder::contents::Contents;
use crate::folder::copied;
use crate::folder::layout::{Stored, table_path};
use crate::folder::manifest::Manifest;
use crate::folder::snapshot::Snapshot;
use crate::rows::TypedRows;
use crate::system::{disk, machine};
use crate::table::{CsvReader, Table, TableName};

/// The rough peak memory of a table that is being read, for each byte of its CSV.
const BYTES_PER_CSV_BYTE: f64 = 4.0;

/// An experiment's tables as typed columns, from [`Job::run`](crate::Job::run) or from a folder.
///
/// Each has the rows and columns of its CSV, and the same values to the CSV's ten digits.
///
/// ```
/// use soupstat::{Experiment, Job, Measure, Values};
///
/// let experiment = Experiment::builder().measures([Measure::Unrest]).every(100).build()?;
/// let results = Job::new(&experiment).run()?;
///
/// assert_eq!(results.summary().number("mean", 20), Some(312.05));
/// let unrest = results.populations().column("unrest").expect("it was asked for");
/// assert!(matches!(unrest.values(), Values::Whole(cells) if cells[0] == 5336));
/// # Ok::<(), soupstat::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Results {
    experiment: Experiment,
    finished: bool,
    tables: TypedRows,
    pub(crate) notes: Notes,
    details: Vec<String>,
    /// The shard that the tables hold, unless they hold the whole experiment.
    pub(crate) shard: Option<Shard>,
    /// Empty unless the results are a finished shard.
    pub(crate) sums: ShardSums,
    /// The folder that the results were loaded from.
    pub(crate) folder: Option<PathBuf>,
    /// Whether that folder has runs whose values today's version would compute differently.
    pub(crate) has_outdated_runs: bool,
}

impl Results {
    pub(crate) fn new(
        experiment: Experiment,
        finished: bool,
        mut tables: TypedRows,
        notes: Vec<Message>,
        details: Vec<String>,
    ) -> Self {
        for (name, header) in rows::headers(&experiment) {
            tables.0.entry(name).or_insert(header);
        }
        let (notes, sums) = (notes.into(), ShardSums::default());
        Self {
            experiment,
            finished,
            tables,
            notes,
            details,
            shard: None,
            sums,
            folder: None,
            has_outdated_runs: false,
        }
    }

    /// Marks the results as those of a shard, if `shard` is one.
    pub(crate) fn of_shard(self, shard: Option<Shard>, sums: ShardSums) -> Self {
        Self { shard, sums, ..self }
    }

    /// Reads a results folder. A table that is missing there has no rows, and gets a note.
    /// Fails for a table that was cut or edited, and for tables that cannot fit in memory.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        let (snapshot, (details, sums)) =
            Snapshot::take(folder, |contents| read_sums(folder, contents))?;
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
        let results = Self::new(experiment, finished, tables, notes, details);
        let has_outdated_runs = snapshot.contents.has_outdated_runs(folder);
        Ok(Self { folder: Some(folder.into()), has_outdated_runs, ..results.of_shard(shard, sums) })
    }

    /// The experiment, with the seed that was used.
    pub fn experiment(&self) -> &Experiment {
        &self.experiment
    }

    /// Whether all runs are done. After a stop, the tables hold the first runs of each condition.
    pub fn is_finished(&self) -> bool {
        self.finished
    }

    /// Warnings and remarks for the user, such as a table that is missing.
    pub fn notes(&self) -> &[String] {
        self.notes.with_flags()
    }

    /// The results in words, as in [`Report::details`](crate::Report::details). There are none
    /// until all runs are done.
    pub fn details(&self) -> &[String] {
        &self.details
    }

    /// A row for each condition and recorded generation.
    pub fn summary(&self) -> &Table {
        &self.tables.0[&TableName::SUMMARY]
    }

    /// A row for each recorded generation of the runs that keep their series.
    pub fn populations(&self) -> &Table {
        &self.tables.0[&TableName::POPULATIONS]
    }

    /// A row for each run.
    pub fn runs(&self) -> &Table {
        &self.tables.0[&TableName::RUNS]
    }

    /// A row for each condition.
    pub fn conditions(&self) -> &Table {
        &self.tables.0[&TableName::CONDITIONS]
    }

    /// Any table by the stem of its file, such as `census` or `occupancy`. Returns `None` if the
    /// experiment has no such table.
    pub fn table(&self, name: &str) -> Option<&Table> {
        self.tables.0.iter().find(|(own, _)| own.0 == name).map(|(_, table)| table)
    }
}

/// What a finished folder's sums give: its details, and what a merge needs of a shard.
fn read_sums(folder: &Path, contents: &Contents) -> Result<(Vec<String>, ShardSums)> {
    let manifest @ Manifest { experiment, shard, state } = &contents.manifest;
    if !state.finished {
        return Ok(Default::default());
    } else if state.moving {
        let fault = format!("the tables of {} were being replaced", folder.display());
        return Ok((Vec::new(), ShardSums::lacking(fault)));
    }
    let mut sums = ShardSums::default();
    if shard.is_some() {
        check_memory(folder, 0, disk::bytes(&Stored::Sums.path(folder)))?;
        sums = ShardSums::read(folder, manifest)?;
    }
    // A folder that has lost its sums still has useful tables.
    let details = Details::read(experiment, folder);
    Ok((details.map_or(Vec::new(), |details| details.lines(experiment)), sums))
}

/// Fails if so many bytes of a folder's CSV and of its sums cannot be read into memory.
pub(crate) fn check_memory(folder: &Path, csv_bytes: u64, sums_bytes: u64) -> Result<()> {
    let needed = BYTES_PER_CSV_BYTE * csv_bytes as f64 + sums_bytes as f64;
    let available = machine::available_memory(0);
    if needed > available {
        refuse_for_memory!(
            "the tables of {} need about {} of memory, and {} are available; read the CSVs in parts",
            folder.display(),
            byte_size(needed),
            byte_size(available)
        );
    }
    Ok(())
}
