//! The sums of all measures over some runs of one condition.

use std::any::Any;
use std::ops::Range;

use soupstat_base::error::{Error, GoOn, Result};
use soupstat_engine::life::Condition;
use soupstat_engine::{FinishedRun, Needs, Quantity};

use super::entry::{AnyEntry, Entry};
use super::measurement::{Context, Cost, Finding, Measurement, Sample};
use super::run_column::RunColumn;
use crate::table::{Column, TableName};

/// Tallies add up exactly, so no result depends on how the runs were divided.
#[derive(Clone, Debug)]
pub(crate) struct Tally {
    pub(crate) context: Context,
    pub(crate) runs: u64,
    entries: Vec<Box<dyn AnyEntry>>,
}

/// What one thread keeps for each measure while it adds runs.
pub(crate) struct Scratch(Vec<Box<dyn Any>>);

impl Tally {
    pub(super) fn new(context: Context) -> Self {
        Self { context, runs: 0, entries: Vec::new() }
    }

    pub(super) fn include<M: Measurement>(&mut self, measure: M) {
        self.entries.push(Box::new(Entry { measure, sums: M::Sums::default() }));
    }

    pub(super) fn entry<M: Measurement>(&self) -> Option<&Entry<M>> {
        self.entries.iter().find_map(|entry| (&**entry as &dyn Any).downcast_ref())
    }

    pub(super) fn sample(&self) -> Sample<'_> {
        let quantile = self.context.confidence.quantile(self.runs);
        Sample { context: &self.context, runs: self.runs, quantile }
    }

    /// Fails if a measure means nothing in a condition.
    pub(crate) fn admit(&self, condition: &Condition) -> Result<()> {
        self.entries.iter().try_for_each(|entry| entry.admit(condition))
    }

    pub(crate) fn needs(&self) -> Needs {
        let mut needs = Needs::default();
        self.entries.iter().for_each(|entry| entry.ask(&mut needs, &self.context));
        needs
    }

    pub(crate) fn new_scratch(&self) -> Scratch {
        Scratch(self.entries.iter().map(|entry| entry.new_scratch()).collect())
    }

    /// Adds a run, unless it is stopped.
    pub(crate) fn add(
        &mut self,
        run: &FinishedRun,
        scratch: &mut Scratch,
        go_on: GoOn,
    ) -> Result<()> {
        for (entry, scratch) in self.entries.iter().zip(&mut scratch.0) {
            entry.examine(run, &mut **scratch, &self.context, go_on)?;
        }
        for (entry, scratch) in self.entries.iter_mut().zip(&mut scratch.0) {
            entry.add(run, &mut **scratch, &self.context);
        }
        self.runs += 1;
        Ok(())
    }

    pub(crate) fn merge(&mut self, other: Self) {
        if self.runs == 0 {
            *self = other;
        } else if other.runs > 0 {
            self.runs += other.runs;
            self.entries.iter_mut().zip(other.entries).for_each(|(own, other)| own.merge(other));
        }
    }

    /// What each measure would take for so many runs, with the name of any table of its own.
    pub(crate) fn costs(&self, runs: u64) -> impl Iterator<Item = (Cost, Option<TableName>)> {
        let table = |entry: &dyn AnyEntry| entry.own_table().map(|(name, _)| name);
        self.entries.iter().map(move |entry| (entry.cost(&self.context, runs), table(&**entry)))
    }

    /// The memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        self.entries.iter().map(|entry| 256 + entry.bytes()).sum()
    }

    /// The measures' columns of `populations.csv`.
    pub(crate) fn series_columns(&self) -> impl Iterator<Item = Quantity> {
        self.entries.iter().filter_map(|entry| entry.series_column())
    }

    /// The measures' columns of `runs.csv`.
    pub(crate) fn run_columns(&self) -> impl Iterator<Item = RunColumn> {
        self.entries.iter().flat_map(|entry| entry.run_columns(&self.context))
    }

    /// The tables that are made from the sums, and how many rows the condition has in each.
    pub(crate) fn tables(&self) -> impl Iterator<Item = (TableName, usize)> {
        let common =
            [(TableName::SUMMARY, self.context.timeline.len()), (TableName::CONDITIONS, 1)];
        common.into_iter().chain(self.entries.iter().filter_map(|entry| entry.own_table()))
    }

    /// The measures' columns of one of those tables.
    pub(crate) fn columns(&self, table: TableName, rows: Range<usize>) -> Vec<Column> {
        let sample = self.sample();
        self.entries.iter().flat_map(|entry| entry.columns(table, rows.clone(), &sample)).collect()
    }

    pub(crate) fn findings(&self) -> Vec<Finding> {
        let sample = self.sample();
        self.entries.iter().flat_map(|entry| entry.findings(&sample)).collect()
    }

    /// Appends the runs, and each measure's name and sums, in postcard.
    pub(crate) fn encode(&self, bytes: Vec<u8>) -> Result<Vec<u8>> {
        let encode = || {
            let mut bytes = postcard::to_extend(&self.runs, bytes)?;
            for entry in &self.entries {
                bytes = entry.encode(postcard::to_extend(&entry.name(), bytes)?)?;
            }
            postcard::Result::Ok(bytes)
        };
        encode().map_err(|cause| Error::system(cause.to_string()))
    }

    /// Fills an empty tally from what [`Tally::encode`] wrote; none if that has other measures.
    pub(crate) fn decode(mut self, bytes: &[u8]) -> Option<Self> {
        let mut rest;
        (self.runs, rest) = postcard::take_from_bytes(bytes).ok()?;
        for _ in 0..self.entries.len() {
            let (name, sums) = postcard::take_from_bytes::<&str>(rest).ok()?;
            rest = self.entries.iter_mut().find(|entry| entry.name() == name)?.decode(sums).ok()?;
        }
        rest.is_empty().then_some(self)
    }

    /// Sets the sums of this type, if a measure has them. It is for older formats.
    pub(crate) fn set_sums<S: 'static>(&mut self, sums: S) {
        if let Some(own) = self.entries.iter_mut().find_map(|entry| entry.sums_mut().downcast_mut())
        {
            *own = sums;
        }
    }
}
