//! The sums of all measures over some runs with the same settings (a tally).

use std::any::Any;
use std::ops::Range;

use soupstat_engine::life::Condition;
use soupstat_engine::{FinishedRun, Needs, Quantity, SeriesTotals};
use soupstat_message::{Result, Stop};
use soupstat_stats::Intervals;

use super::accumulator::{Accumulator, AnyAccumulator};
use super::encoder::{Encoder, PIECE_BYTES, Put};
use super::measurement::{Context, Cost, Estimator, Finding, Measurement};
use super::run_column::RunColumn;
use crate::table::{Column, TableName};

/// The most bytes of an encoded tally that are held in memory.
const KEPT_BYTES: usize = 2 * PIECE_BYTES;

/// The sums of all measures over some runs. Tallies merge exactly, so no result depends on how the
/// runs were divided.
#[derive(Clone, Debug)]
pub(crate) struct Tally {
    pub(crate) context: Context,
    pub(crate) runs: u64,
    accumulators: Vec<Box<dyn AnyAccumulator>>,
}

/// What one thread keeps for each measure while it adds runs.
pub(crate) struct Scratch(Vec<Box<dyn Any>>);

impl Tally {
    pub(super) fn new(context: Context) -> Self {
        Self { context, runs: 0, accumulators: Vec::new() }
    }

    pub(super) fn include<M: Measurement>(&mut self, measure: M) {
        self.accumulators.push(Box::new(Accumulator { measure, sums: M::Sums::default() }));
    }

    pub(super) fn accumulator<M: Measurement>(&self) -> Option<&Accumulator<M>> {
        self.accumulators.iter().find_map(|accumulator| (&**accumulator as &dyn Any).downcast_ref())
    }

    pub(super) fn estimator(&self) -> Estimator<'_> {
        let intervals = Intervals::new(self.context.confidence, self.runs);
        Estimator { context: &self.context, runs: self.runs, intervals }
    }

    /// Fails if a measure means nothing in a condition.
    pub(crate) fn admit(&self, condition: &Condition) -> Result<()> {
        self.accumulators.iter().try_for_each(|accumulator| accumulator.admit(condition))
    }

    pub(crate) fn needs(&self) -> Needs {
        let mut needs = Needs::default();
        self.accumulators.iter().for_each(|accumulator| accumulator.ask(&mut needs, &self.context));
        needs
    }

    pub(crate) fn new_scratch(&self) -> Scratch {
        Scratch(self.accumulators.iter().map(|accumulator| accumulator.new_scratch()).collect())
    }

    /// Adds a run to every measure. After a stop, the run is added to none.
    pub(crate) fn add(
        &mut self,
        run: &FinishedRun,
        scratch: &mut Scratch,
        stop: &dyn Stop,
    ) -> Result<()> {
        for (accumulator, scratch) in self.accumulators.iter().zip(&mut scratch.0) {
            accumulator.examine(run, &mut **scratch, &self.context, stop)?;
        }
        for (accumulator, scratch) in self.accumulators.iter_mut().zip(&mut scratch.0) {
            accumulator.add(run, &mut **scratch, &self.context);
        }
        self.runs += 1;
        Ok(())
    }

    /// Adds the series of runs that were added as [summed](FinishedRun::is_summed).
    pub(crate) fn add_totals(&mut self, totals: &[SeriesTotals]) {
        for accumulator in &mut self.accumulators {
            totals.iter().for_each(|of_quantity| accumulator.add_totals(of_quantity));
        }
    }

    pub(crate) fn merge(&mut self, other: Self) {
        if self.runs == 0 {
            *self = other;
        } else if other.runs > 0 {
            self.runs += other.runs;
            self.accumulators
                .iter_mut()
                .zip(other.accumulators)
                .for_each(|(own, other)| own.merge(other));
        }
    }

    /// Each measure's estimated cost for `runs` runs, with the name of its own table, if any.
    pub(crate) fn costs(&self, runs: u64) -> impl Iterator<Item = (Cost, Option<TableName>)> {
        let table =
            |accumulator: &dyn AnyAccumulator| accumulator.own_table().map(|(name, _)| name);
        self.accumulators
            .iter()
            .map(move |accumulator| (accumulator.cost(&self.context, runs), table(&**accumulator)))
    }

    /// The rough memory of this tally.
    pub(crate) fn bytes(&self) -> usize {
        self.accumulators.iter().map(|accumulator| 256 + accumulator.bytes()).sum()
    }

    /// The measures' columns of `populations.csv`.
    pub(crate) fn series_columns(&self) -> impl Iterator<Item = Quantity> {
        self.accumulators.iter().filter_map(|accumulator| accumulator.series_column())
    }

    /// The measures' columns of `runs.csv`.
    pub(crate) fn run_columns(&self) -> impl Iterator<Item = RunColumn> {
        self.accumulators.iter().flat_map(|accumulator| accumulator.run_columns(&self.context))
    }

    /// The tables that are made from the sums, and how many rows the condition has in each.
    pub(crate) fn tables(&self) -> impl Iterator<Item = (TableName, usize)> {
        let common =
            [(TableName::SUMMARY, self.context.timeline.len()), (TableName::CONDITIONS, 1)];
        common
            .into_iter()
            .chain(self.accumulators.iter().filter_map(|accumulator| accumulator.own_table()))
    }

    /// The measures' columns of one of the [`Tally::tables`], for a range of its rows.
    pub(crate) fn columns(&self, table: TableName, rows: Range<usize>) -> Vec<Column> {
        let estimator = self.estimator();
        let of_measures = self.accumulators.iter();
        let of_measures = of_measures.flat_map(|one| one.columns(table, rows.clone(), &estimator));
        let fates = (table == TableName::CONDITIONS).then(|| self.fates_by(&estimator).columns());
        of_measures.chain(fates.into_iter().flatten()).collect()
    }

    pub(crate) fn findings(&self) -> Vec<Finding> {
        let estimator = self.estimator();
        self.accumulators.iter().flat_map(|accumulator| accumulator.findings(&estimator)).collect()
    }

    /// Gives `put` the number of runs, and each measure's name and sums, in postcard.
    pub(crate) fn encode(&self, stop: &dyn Stop, put: Put) -> Result<()> {
        let mut encoder = Encoder::new(stop, put);
        encoder.add(&self.runs)?;
        for accumulator in &self.accumulators {
            encoder.add(&accumulator.name())?;
            accumulator.encode(&mut encoder)?;
        }
        encoder.finish()
    }

    /// All that [`Tally::encode`] gives.
    pub(crate) fn to_bytes(&self, stop: &dyn Stop) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.encode(stop, &mut |piece| {
            bytes.extend_from_slice(piece);
            Ok(())
        })?;
        bytes.shrink_to_fit();
        Ok(bytes)
    }

    /// Does [`Tally::encode`] after a head, which `head` makes from the number of bytes that follow.
    /// A large tally is encoded twice, so that its bytes are never all in memory.
    pub(crate) fn encode_after(
        &self,
        head: &dyn Fn(usize) -> Result<Vec<u8>>,
        stop: &dyn Stop,
        put: Put,
    ) -> Result<()> {
        let (mut length, mut kept) = (0, Vec::new());
        self.encode(stop, &mut |piece| {
            length += piece.len();
            if length <= KEPT_BYTES {
                kept.extend_from_slice(piece);
            }
            Ok(())
        })?;
        put(&head(length)?)?;
        if length <= KEPT_BYTES { put(&kept) } else { self.encode(stop, put) }
    }

    /// Fills an empty tally from what [`Tally::encode`] wrote. Returns `None` if the bytes are
    /// malformed or hold other measures.
    pub(crate) fn decode(mut self, bytes: &[u8]) -> Option<Self> {
        let mut rest;
        (self.runs, rest) = postcard::take_from_bytes(bytes).ok()?;
        for _ in 0..self.accumulators.len() {
            let (name, sums) = postcard::take_from_bytes::<&str>(rest).ok()?;
            rest = self
                .accumulators
                .iter_mut()
                .find(|accumulator| accumulator.name() == name)?
                .decode(sums)
                .ok()?;
        }
        rest.is_empty().then_some(self)
    }

    /// Sets the sums of the first measure whose sums have type `S`, if there is one. Readers of
    /// older formats use this.
    pub(crate) fn set_sums<S: 'static>(&mut self, sums: S) {
        if let Some(own) = self
            .accumulators
            .iter_mut()
            .find_map(|accumulator| accumulator.sums_mut().downcast_mut())
        {
            *own = sums;
        }
    }
}
