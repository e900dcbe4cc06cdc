//! All tables of an experiment, in memory.

use std::path::PathBuf;

use soupstat_message::{Message, Notes};

use super::rows;
use super::shard_sums::ShardSums;
use crate::experiment::{Experiment, Shard};
use crate::rows::TypedRows;
use crate::table::{Table, TableName};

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
    /// The details, which name no folder.
    pub(crate) details: Vec<String>,
    /// The details with commands for the folder that the results were loaded from.
    pub(crate) details_in_folder: Option<Vec<String>>,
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
            details_in_folder: None,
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
        self.details_in_folder.as_ref().unwrap_or(&self.details)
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
