//! `soupstat._lib`, the extension module under the Python package in `python/soupstat`.
//!
//! Settings arrive as the text that their flags would take. Columns and worlds are passed as plain
//! bytes, so the module is not tied to any version of numpy.

// Each module imports only those above it.

mod waiting;

mod keywords;

mod packed;

mod experiment;

mod figure;

mod replay;

mod animation;

mod results;

mod job;

mod analysis;

mod jackknife;

#[cfg(panic = "abort")]
compile_error!("a panic must not abort Python, so build with maturin, which reads pyproject.toml");

use std::ffi::OsString;
use std::io::{self, Write};
use std::time::Duration;

use pyo3::prelude::*;

use crate::Progress;
use crate::cli::{self, Program};
use crate::experiment::SETTINGS;

/// Runs a command line and returns its exit status. `program` holds the words that start the
/// command again, such as `python -m soupstat`.
#[pyfunction]
fn command(py: Python, program: Vec<OsString>, args: Vec<OsString>) -> u8 {
    py.detach(|| {
        let status = cli::run_as(&Program::Hosted(program), &args);
        // Rust flushes its standard output at exit only in a Rust program, not inside Python.
        let _ = io::stdout().flush();
        status
    })
}

/// The keyword of each setting.
#[pyfunction]
fn settings() -> Vec<String> {
    SETTINGS.iter().map(|setting| soupstat_message::keyword(setting.key)).collect()
}

/// Returns the share that is done and a line of text with the time left, given that `done` of `all`
/// runs took `seconds`.
#[pyfunction]
fn describe_progress(done: f64, all: u64, seconds: f64) -> (f64, String) {
    let progress = Progress {
        runs_done: done as u64,
        runs_reused: 0,
        runs_under_way: done.fract(),
        runs_expected: all,
    };
    progress.describe(Duration::try_from_secs_f64(seconds).unwrap_or_default())
}

#[pymodule]
fn _lib(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<packed::StackWriter>()?;
    module.add_class::<experiment::Experiment>()?;
    module.add_class::<replay::Replay>()?;
    module.add_class::<replay::Batches>()?;
    module.add_class::<results::Results>()?;
    module.add_function(wrap_pyfunction!(command, module)?)?;
    module.add_function(wrap_pyfunction!(settings, module)?)?;
    module.add_function(wrap_pyfunction!(describe_progress, module)?)?;
    module.add_function(wrap_pyfunction!(packed::pattern, module)?)?;
    module.add_function(wrap_pyfunction!(job::run, module)?)?;
    module.add_function(wrap_pyfunction!(job::merge, module)?)?;
    module.add_function(wrap_pyfunction!(job::own_shard, module)?)?;
    module.add_function(wrap_pyfunction!(job::device_line, module)?)?;
    module.add_function(wrap_pyfunction!(job::devices, module)?)?;
    module.add_function(wrap_pyfunction!(job::folder_to_grow, module)?)?;
    module.add_function(wrap_pyfunction!(analysis::compare, module)?)?;
    module.add_function(wrap_pyfunction!(analysis::chart, module)?)?;
    module.add_function(wrap_pyfunction!(jackknife::jackknife, module)?)?;
    module.add_function(wrap_pyfunction!(analysis::estimates, module)?)
}
