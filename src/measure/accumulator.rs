//! Pairs a measure with its sums over the runs, behind a trait that hides the types of the measure
//! and of the sums.

use std::any::Any;
use std::ops::Range;

use soupstat_engine::life::Condition;
use soupstat_engine::{FinishedRun, Needs, Quantity, SeriesTotals};
use soupstat_message::{Result, Stop};

use super::encoder::Encoder;
use super::measurement::{Context, Cost, Estimator, Finding, Measurement, Shareable};
use super::run_column::RunColumn;
use crate::table::{Column, TableName};

#[derive(Clone, Debug)]
pub(super) struct Accumulator<M: Measurement> {
    pub(super) measure: M,
    pub(super) sums: M::Sums,
}

/// The methods of [`Measurement`], applied to an accumulator's own sums. This trait lets a tally
/// keep different measures in one list.
pub(super) trait AnyAccumulator: Any + Shareable {
    fn boxed_clone(&self) -> Box<dyn AnyAccumulator>;
    fn sums_mut(&mut self) -> &mut dyn Any;
    fn new_scratch(&self) -> Box<dyn Any>;
    fn encode(&self, encoder: &mut Encoder) -> Result<()>;
    /// Reads the sums from the start of `bytes`, and returns the bytes that are left.
    fn decode<'a>(&mut self, bytes: &'a [u8]) -> postcard::Result<&'a [u8]>;

    fn name(&self) -> String;
    fn admit(&self, condition: &Condition) -> Result<()>;
    fn ask(&self, needs: &mut Needs, context: &Context);
    fn examine(&self, _: &FinishedRun, _: &mut dyn Any, _: &Context, _: &dyn Stop) -> Result<()>;
    fn add(&mut self, run: &FinishedRun, scratch: &mut dyn Any, context: &Context);
    fn add_totals(&mut self, totals: &SeriesTotals);
    fn merge(&mut self, other: Box<dyn AnyAccumulator>);
    fn cost(&self, context: &Context, runs: u64) -> Cost;
    fn bytes(&self) -> usize;
    fn series_column(&self) -> Option<Quantity>;
    fn run_columns(&self, context: &Context) -> Vec<RunColumn>;
    fn own_table(&self) -> Option<(TableName, usize)>;
    /// The measure's columns of `summary.csv`, `conditions.csv` or its own table. It has none in
    /// any other table.
    fn columns(&self, table: TableName, rows: Range<usize>, estimator: &Estimator) -> Vec<Column>;
    fn findings(&self, estimator: &Estimator) -> Vec<Finding>;
}

const SAME_MEASURES: &str = "tallies of one experiment have the same measures";

impl<M: Measurement> AnyAccumulator for Accumulator<M> {
    fn boxed_clone(&self) -> Box<dyn AnyAccumulator> {
        Box::new(self.clone())
    }

    fn sums_mut(&mut self) -> &mut dyn Any {
        &mut self.sums
    }

    fn new_scratch(&self) -> Box<dyn Any> {
        Box::<M::Scratch>::default()
    }

    fn encode(&self, encoder: &mut Encoder) -> Result<()> {
        encoder.add(&self.sums)
    }

    fn decode<'a>(&mut self, bytes: &'a [u8]) -> postcard::Result<&'a [u8]> {
        let rest;
        (self.sums, rest) = postcard::take_from_bytes(bytes)?;
        Ok(rest)
    }

    fn name(&self) -> String {
        self.measure.name()
    }

    fn admit(&self, condition: &Condition) -> Result<()> {
        self.measure.admit(condition)
    }

    fn ask(&self, needs: &mut Needs, context: &Context) {
        self.measure.ask(needs, context);
    }

    fn examine(
        &self,
        run: &FinishedRun,
        scratch: &mut dyn Any,
        context: &Context,
        stop: &dyn Stop,
    ) -> Result<()> {
        self.measure.examine(run, scratch.downcast_mut().expect(SAME_MEASURES), context, stop)
    }

    fn add(&mut self, run: &FinishedRun, scratch: &mut dyn Any, context: &Context) {
        let scratch = scratch.downcast_mut().expect(SAME_MEASURES);
        self.measure.add(&mut self.sums, run, scratch, context);
    }

    fn add_totals(&mut self, totals: &SeriesTotals) {
        self.measure.add_totals(&mut self.sums, totals);
    }

    fn merge(&mut self, other: Box<dyn AnyAccumulator>) {
        let other: Box<Self> = (other as Box<dyn Any>).downcast().expect(SAME_MEASURES);
        M::merge(&mut self.sums, other.sums);
    }

    fn cost(&self, context: &Context, runs: u64) -> Cost {
        self.measure.cost(context, runs)
    }

    fn bytes(&self) -> usize {
        M::bytes(&self.sums)
    }

    fn series_column(&self) -> Option<Quantity> {
        self.measure.series_column()
    }

    fn run_columns(&self, context: &Context) -> Vec<RunColumn> {
        self.measure.run_columns(context)
    }

    fn own_table(&self) -> Option<(TableName, usize)> {
        self.measure.own_table(&self.sums)
    }

    fn columns(&self, table: TableName, rows: Range<usize>, estimator: &Estimator) -> Vec<Column> {
        match table {
            TableName::SUMMARY => self.measure.summary_columns(&self.sums, rows, estimator),
            TableName::CONDITIONS => self.measure.condition_columns(&self.sums, estimator),
            _ if self.own_table().is_some_and(|(own, _)| own == table) => {
                self.measure.own_columns(&self.sums, rows, estimator)
            }
            _ => Vec::new(),
        }
    }

    fn findings(&self, estimator: &Estimator) -> Vec<Finding> {
        self.measure.findings(&self.sums, estimator)
    }
}

impl Clone for Box<dyn AnyAccumulator> {
    fn clone(&self) -> Self {
        self.boxed_clone()
    }
}
