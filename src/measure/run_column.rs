//! The columns of `runs.csv`. Each takes its value from a run as soon as the run has finished,
//! while the run still has its worlds.

use soupstat_engine::FinishedRun;

use crate::table::Column;

type ValueOf<T> = Box<dyn Fn(&FinishedRun) -> T>;

/// A column of `runs.csv`, with the values of the runs that it was given so far.
pub(crate) struct RunColumn {
    name: String,
    buffer: ColumnBuffer,
}

/// The function that takes a column's value from a run, and the values so far.
enum ColumnBuffer {
    Whole(ValueOf<u64>, Vec<u64>),
    OptionalWhole(ValueOf<Option<u64>>, Vec<Option<u64>>),
    Real(ValueOf<Option<f64>>, Vec<Option<f64>>),
}

impl RunColumn {
    pub(crate) fn whole(name: &str, value: impl Fn(&FinishedRun) -> u64 + 'static) -> Self {
        Self { name: name.into(), buffer: ColumnBuffer::Whole(Box::new(value), Vec::new()) }
    }

    /// A run for which `value` gives `None` has an empty field.
    pub(crate) fn optional_whole(
        name: &str,
        value: impl Fn(&FinishedRun) -> Option<u64> + 'static,
    ) -> Self {
        Self { name: name.into(), buffer: ColumnBuffer::OptionalWhole(Box::new(value), Vec::new()) }
    }

    pub(crate) fn real(name: &str, value: impl Fn(&FinishedRun) -> Option<f64> + 'static) -> Self {
        Self { name: name.into(), buffer: ColumnBuffer::Real(Box::new(value), Vec::new()) }
    }

    pub(crate) fn add(&mut self, run: &FinishedRun) {
        match &mut self.buffer {
            ColumnBuffer::Whole(value, values) => values.push(value(run)),
            ColumnBuffer::OptionalWhole(value, values) => values.push(value(run)),
            ColumnBuffer::Real(value, values) => values.push(value(run)),
        }
    }

    /// Gives the values so far, and starts again without any.
    pub(crate) fn take(&mut self) -> Column {
        let name = self.name.clone();
        match &mut self.buffer {
            ColumnBuffer::Whole(_, values) => Column::whole(name, std::mem::take(values)),
            ColumnBuffer::OptionalWhole(_, values) => {
                Column::optional_whole(name, std::mem::take(values))
            }
            ColumnBuffer::Real(_, values) => Column::real(name, std::mem::take(values)),
        }
    }
}
