//! The results behind Python's `Results` class: their tables, charts, worlds and pickles.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyDict};
use soupstat_message::{Result, all_with_keywords, input_error, refuse, system_error};
use soupstat_stats::Progress;

use super::experiment::Experiment;
use super::keywords::Keywords;
use super::packed::to_bytes;
use super::replay::{Replay, check_run};
use super::waiting::{wait_for, wait_for_pool};
use super::{animation, figure};
use crate::analysis::{Member, Study};
use crate::experiment::{FORMAT, NumberList, Shard};
use crate::plot::PictureFormat;
use crate::results::closing_lines;
use crate::results::{ShardSums, rows};
use crate::rows::TypedRows;
use crate::table::{Table, Values};
use crate::{FinalPopulation, Simulation};

/// The version of the pickle. Raise it with any change to [`Pickled`] or to the types of a table.
const PICKLE_FORMAT: u8 = 1;

/// The content of a pickle: whether the job finished, the shard, the notes, the details for the
/// summary after a job, and the tables by name.
type Pickled<T> = (bool, Option<String>, Vec<String>, Vec<String>, Vec<(String, T)>);

/// Reads what follows [`Pickled`] in the pickle of a shard: the format of the folders whose sums are
/// encoded in the same way, and the shard's sums. Version 0.2 wrote neither, and ignores both.
fn unpickle_sums(rest: &[u8], experiment: &crate::Experiment) -> postcard::Result<ShardSums> {
    match postcard::take_from_bytes::<u64>(rest) {
        Ok((format @ 2..=FORMAT, sums)) => {
            Ok(postcard::from_bytes::<ShardSums>(sums)?.without_outdated(format, experiment))
        }
        _ => Ok(ShardSums::lacking("another version of soupstat pickled it".into())),
    }
}

#[derive(Clone)]
#[pyclass(frozen, from_py_object, module = "soupstat._lib")]
pub(super) struct Results {
    pub(super) results: Arc<crate::Results>,
}

/// An experiment's tables as Python gives them: in memory, or in a folder.
#[derive(FromPyObject)]
pub(super) enum ResultsOrFolder {
    Memory(Results),
    Folder(PathBuf),
}

impl Results {
    pub(super) fn of(results: crate::Results) -> Self {
        Self { results: Arc::new(results) }
    }

    pub(super) fn as_member(&self) -> Member<'_> {
        Member::of_results(&self.results)
    }

    /// A condition, with the runs of it that the tables hold.
    fn held_runs(&self, condition: u64) -> Result<(usize, Range<u64>)> {
        let (experiment, table) = (self.results.experiment(), self.results.conditions());
        let condition = condition as usize;
        experiment.check_condition(condition)?;
        let share = Shard::share(self.results.shard, condition, experiment.runs());
        let runs = match table.column("condition").map(|column| column.values()) {
            // A finished folder that has lost `conditions.csv` is taken to hold all its runs.
            _ if table.is_empty() && self.results.is_finished() => return Ok((condition, share)),
            Some(Values::Whole(numbers)) => numbers.binary_search(&(condition as u64)).ok(),
            _ => None,
        };
        let runs = runs.and_then(|row| table.number("runs", row)).unwrap_or(0.0);
        Ok((condition, share.start..share.start + runs as u64))
    }
}

#[pymethods]
impl Results {
    #[staticmethod]
    fn load(py: Python, folder: PathBuf) -> PyResult<Self> {
        let folder = std::path::absolute(&folder).unwrap_or(folder);
        wait_for(py, move |_| crate::Results::load(&folder).map(Self::of))
    }

    /// Unpickles the results from the arguments that `__reduce__` returns.
    #[new]
    fn new(experiment: &Experiment, format: u8, pickled: &[u8]) -> Result<Self> {
        if format != PICKLE_FORMAT {
            refuse!(
                "these results were pickled by another version of soupstat; unpickle them with that version, or load their results folder instead"
            );
        }
        let damaged = |_| input_error("the pickle is damaged");
        let ((finished, shard, notes, details, mut tables), rest) =
            postcard::take_from_bytes::<Pickled<Table>>(pickled).map_err(damaged)?;
        let shard = shard.map(|shard| shard.parse()).transpose()?;
        let sums =
            shard.map(|_| unpickle_sums(rest, &experiment.0)).transpose().map_err(damaged)?;
        let mut named = TypedRows::default();
        for (name, _) in rows::headers(&experiment.0) {
            if let Some(place) = tables.iter().position(|(own, _)| own == name.0) {
                named.0.insert(name, tables.swap_remove(place).1);
            }
        }
        let notes = notes.into_iter().map(Into::into).collect();
        let results = crate::Results::new(experiment.0.clone(), finished, named, notes, details);
        Ok(Self::of(results.of_shard(shard, sums.unwrap_or_default())))
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let (py, Self { results }) = (this.py(), this.get().clone());
        let pickled = wait_for(py, move |_| {
            let names = rows::headers(results.experiment()).into_iter().map(|(name, _)| name.0);
            let pickled: Pickled<&Table> = (
                results.is_finished(),
                results.shard.map(|shard| shard.to_string()),
                all_with_keywords(results.notes.messages()),
                results.details.clone(),
                names.filter_map(|name| Some((name.into(), results.table(name)?))).collect(),
            );
            let mut bytes = postcard::to_stdvec(&pickled);
            if results.shard.is_some() {
                bytes =
                    bytes.and_then(|bytes| postcard::to_extend(&(FORMAT, &results.sums), bytes));
            }
            bytes.map_err(|cause| system_error(cause.to_string()))
        })?;
        let arguments = (this.get().experiment(), PICKLE_FORMAT, to_bytes(py, &pickled)?);
        (this.get_type(), arguments).into_bound_py_any(py)
    }

    fn experiment(&self) -> Experiment {
        Experiment(self.results.experiment().clone())
    }

    fn finished(&self) -> bool {
        self.results.is_finished()
    }

    fn shard(&self) -> Option<String> {
        self.results.shard.map(|shard| shard.to_string())
    }

    fn notes(&self) -> Vec<String> {
        all_with_keywords(self.results.notes.messages())
    }

    /// The key figures, as the command prints them after a job.
    fn key_figures(&self) -> Vec<String> {
        let experiment = self.results.experiment();
        let finals = FinalPopulation::in_table(experiment, self.results.conditions());
        closing_lines(experiment, &finals, self.results.details())
    }

    /// The table called `name` as [`typed_columns`], or `None` if there is no such table.
    fn table<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Option<Bound<'py, PyDict>>> {
        self.results.table(name).map(|table| typed_columns(py, table)).transpose()
    }

    /// Replays the one condition that the keywords name, which is 0 by default.
    fn replay(&self, keywords: Keywords) -> Result<Replay> {
        let held = self.held_runs(keywords.whole("condition")?.unwrap_or(0))?;
        Replay::of(self.results.experiment(), vec![held], &keywords)
    }

    /// Replays the conditions that the keywords list, which are all by default.
    fn replay_each(&self, keywords: Keywords) -> Result<Replay> {
        let experiment = self.results.experiment();
        let all = NumberList(vec![(0, experiment.conditions().len() as u64 - 1, 1)]);
        let listed = keywords.read("condition", |text| NumberList::read(text, u64::MAX))?;
        let held = listed.unwrap_or(all).each().map(|condition| self.held_runs(condition));
        Replay::of(experiment, held.collect::<Result<_>>()?, &keywords)
    }

    fn gif<'py>(&self, py: Python<'py>, keywords: Keywords) -> PyResult<Bound<'py, PyBytes>> {
        let (condition, held) = self.held_runs(keywords.whole("condition")?.unwrap_or(0))?;
        let run = keywords.whole("run")?.unwrap_or(held.start);
        check_run(run, &held)?;
        let results = self.results.clone();
        let gif = wait_for_pool(py, move |stop| {
            let experiment = results.experiment();
            let (simulation, length) = match keywords.whole("avalanche")? {
                Some(number) => {
                    let replay = crate::Replay::new(experiment).condition(condition);
                    replay.stop_flag(stop.clone()).avalanche_and_length(run, number)?
                }
                None => (Simulation::new(experiment, condition, run)?, experiment.generations()),
            };
            animation::gif(simulation, length, &keywords, &**stop)
        })?;
        to_bytes(py, &gif)
    }

    fn report(&self, py: Python) -> PyResult<String> {
        let results = self.results.clone();
        wait_for_pool(py, move |stop| results.report_until(&**stop))
    }

    /// Draws a chart as the command does, without matplotlib.
    fn png<'py>(
        &self,
        py: Python<'py>,
        options: Vec<(String, String)>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let this = self.clone();
        let png = wait_for_pool(py, move |stop| {
            let study = Study::within_free_memory(vec![this.as_member()])?;
            figure::request(&options)?.sketch(&study, &**stop, Progress::hidden())?.charts[0]
                .encode(PictureFormat::Png)
        })?;
        to_bytes(py, &png)
    }
}

/// A table as a dict. Each column maps to its type and its values, which are a list of strings or a
/// buffer of eight bytes per number. A missing whole number is −1, and a missing real number is NaN.
pub(super) fn typed_columns<'py>(py: Python<'py>, table: &Table) -> PyResult<Bound<'py, PyDict>> {
    let columns = PyDict::new(py);
    for column in table.columns() {
        let typed = match column.values() {
            Values::Whole(values) => ("whole", raw(py, values, u64::to_ne_bytes)?),
            Values::OptionalWhole(values) => {
                ("optional", raw(py, values, |value| value.unwrap_or(u64::MAX).to_ne_bytes())?)
            }
            Values::Real(values) => {
                ("real", raw(py, values, |value| value.unwrap_or(f64::NAN).to_ne_bytes())?)
            }
            Values::Text(values) => ("text", values.into_bound_py_any(py)?),
        };
        columns.set_item(column.name(), typed)?;
        py.check_signals()?;
    }
    Ok(columns)
}

/// Encodes `values` into a `bytearray`, which numpy can use as a writable array without a copy.
fn raw<'py, T: Copy>(
    py: Python<'py>,
    values: &[T],
    encode: impl Fn(T) -> [u8; 8],
) -> PyResult<Bound<'py, PyAny>> {
    let buffer = PyByteArray::new_with(py, 8 * values.len(), |bytes| {
        for (bytes, &value) in bytes.as_chunks_mut().0.iter_mut().zip(values) {
            *bytes = encode(value);
        }
        Ok(())
    })?;
    Ok(buffer.into_any())
}
