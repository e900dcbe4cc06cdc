//! Builds an experiment from Python's keywords, turns it back into keywords, and pickles it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use soupstat_engine::life::StartingWorlds;
use soupstat_message::{Result, all_with_keywords, keyword, system_error};

use super::packed::{StackWriter, rows_of, to_bytes};
use super::waiting::wait_for;
use crate::experiment::{ExperimentBuilder, SETTINGS, Worlds};
use crate::pattern::Pattern;

#[pyclass(frozen, module = "soupstat._lib")]
pub(super) struct Experiment(pub(super) crate::Experiment);

#[pymethods]
impl Experiment {
    /// Builds an experiment from `settings`, which override `file` (an experiment file or a results
    /// folder). `worlds` and `pattern` carry starts that were given as arrays, the pattern as the
    /// bytes of a `.npy` file.
    #[staticmethod]
    fn build(
        py: Python,
        file: Option<PathBuf>,
        settings: Vec<(String, String)>,
        worlds: Option<PyRefMut<StackWriter>>,
        pattern: Option<Vec<u8>>,
    ) -> PyResult<Self> {
        let stack = worlds.map(|mut worlds| worlds.finish()).transpose()?;
        wait_for(py, move |_| {
            let mut builder = match file {
                None => ExperimentBuilder::default(),
                Some(path) => ExperimentBuilder::from_file_or_folder(path)?,
            };
            for (key, value) in &settings {
                builder = builder.set(key, value)?;
            }
            if let Some(stack) = stack {
                builder = builder.worlds(Worlds::of_array("worlds".into(), stack));
            }
            if let Some(file) = pattern {
                builder = builder.pattern(Pattern::read(&file[..])?);
            }
            builder.build().map(Self)
        })
    }

    /// Unpickles an experiment from the text of its file and the rows of its starting worlds.
    #[new]
    fn new(text: &str, rows: Option<&[u8]>) -> Result<Self> {
        let builder =
            ExperimentBuilder::from_text_in(text, Path::new("the pickle"), Path::new(""))?;
        let mut experiment = builder.build()?;
        if let (Some(worlds), Some(rows)) = (&mut experiment.worlds, rows) {
            let size = worlds.stack.size;
            let mut stack = StackWriter::new(size.width().into(), size.height().into())?;
            stack.add(rows)?;
            worlds.stack = Arc::new(stack.finish()?);
        }
        Ok(Self(experiment))
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let (py, experiment) = (this.py(), this.get().0.clone());
        let text = experiment.to_string();
        // Starting worlds that can no longer be read are left out, so that results can still be
        // pickled after their folder has lost them.
        let rows = wait_for(py, move |_| {
            experiment.stack().filter(|stack| stack.world(0).is_ok()).map(rows_of).transpose()
        })?;
        let rows: Option<Bound<PyBytes>> = rows.map(|rows| to_bytes(py, &rows)).transpose()?;
        (this.get_type(), (text, rows)).into_bound_py_any(py)
    }

    /// The settings in use, by keyword, with the values that `experiment.toml` would hold.
    fn settings<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let file = self.0.to_string().parse::<toml::Table>();
        let file = file.map_err(|cause| system_error(cause.to_string()))?;
        let settings = PyDict::new(py);
        for setting in SETTINGS {
            if let Some(value) = file.get(setting.key) {
                settings.set_item(keyword(setting.key), to_python(py, value)?)?;
            }
        }
        // TOML holds seeds from 2⁶³ up as strings, but Python should always get a number.
        settings.set_item("seed", self.0.seed())?;
        Ok(settings)
    }

    /// The keywords of the settings that make no difference to any run, such as a pattern's density.
    fn idle_settings(&self) -> Vec<String> {
        let keys = SETTINGS.iter().map(|setting| setting.key);
        keys.filter(|key| !self.0.takes_effect_anywhere(key)).map(keyword).collect()
    }

    fn conditions(&self) -> usize {
        self.0.conditions().len()
    }

    fn notes(&self) -> Vec<String> {
        all_with_keywords(self.0.notes.messages())
    }
}

fn to_python<'py>(py: Python<'py>, value: &toml::Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        toml::Value::String(text) => text.into_bound_py_any(py),
        toml::Value::Integer(number) => number.into_bound_py_any(py),
        toml::Value::Float(number) => number.into_bound_py_any(py),
        toml::Value::Boolean(switch) => switch.into_bound_py_any(py),
        toml::Value::Array(items) => {
            let items = items.iter().map(|item| to_python(py, item));
            items.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        other => other.to_string().into_bound_py_any(py),
    }
}
