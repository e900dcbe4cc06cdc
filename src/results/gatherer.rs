//! Gathers the rows and the sums of an experiment's conditions into [`Results`].

use soupstat_message::{Message, Result};

use super::details::Details;
use super::finals::FinalPopulation;
use super::in_memory::Results;
use super::notes::notes_on;
use super::rows;
use super::shard_sums::ShardSums;
use crate::experiment::{Experiment, Shard};
use crate::measure::Tally;
use crate::rows::{Rows, TypedRows};
use crate::table::TableName;

/// Results in the making. Each condition's rows are appended, and then the condition is ended.
pub(crate) struct Gatherer {
    experiment: Experiment,
    shard: Option<Shard>,
    rows: TypedRows,
    details: Details,
    /// The sums stay empty unless the results are a shard.
    sums: ShardSums,
}

impl Gatherer {
    pub(crate) fn new(experiment: &Experiment, shard: Option<Shard>) -> Self {
        let (rows, details, sums) = Default::default();
        Self { experiment: experiment.clone(), shard, rows, details, sums }
    }

    pub(crate) fn append(&mut self, rows: Rows) {
        let Rows::Typed(rows) = rows else { unreachable!("results in memory get typed rows") };
        self.rows.append(rows);
    }

    /// Takes the tally of all of a condition's runs.
    pub(crate) fn end(&mut self, condition: usize, tally: &Tally) -> Result<()> {
        self.details.add(&self.experiment, condition, tally);
        if self.shard.is_some() { self.sums.add(condition, tally) } else { Ok(()) }
    }

    /// Does [`Gatherer::end`], after appending the rows that are made from the tally.
    pub(crate) fn end_with_rows(&mut self, condition: usize, tally: &Tally) -> Result<()> {
        rows::of_condition(&self.experiment, condition, tally, |name, table| {
            self.rows.push(name, table);
            Ok(())
        })?;
        self.end(condition, tally)
    }

    /// A copy that has only the tables which are made from the sums, and so is small.
    #[cfg(feature = "web")]
    pub(crate) fn without_runs(&self) -> Self {
        let mut copy = Self::new(&self.experiment, None);
        let tables = self.rows.0.iter().filter(|(name, _)| !TableName::OF_RUNS.contains(name));
        copy.rows.0.extend(tables.map(|(name, table)| (*name, table.clone())));
        copy
    }

    /// The memory that the results take so far.
    pub(crate) fn bytes(&self) -> usize {
        self.rows.bytes() + self.sums.bytes()
    }

    /// Gives the results, whose own notes follow the given `notes`.
    pub(crate) fn finish(self, is_finished: bool, mut notes: Vec<Message>) -> Results {
        let Self { experiment, shard, rows, details, sums } = self;
        if let Some(conditions) = rows.0.get(&TableName::CONDITIONS) {
            let finals = FinalPopulation::in_table(&experiment, conditions);
            notes.extend(notes_on(&experiment, shard.is_some(), &finals));
        }
        let (details, sums) =
            if is_finished { (details.lines(&experiment, None), sums) } else { Default::default() };
        Results::new(experiment, is_finished, rows, notes, details).of_shard(shard, sums)
    }
}
