//! Comparisons, charts, and the intervals of the user's own values.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use soupstat_message::{Result, Stop, all_with_keywords};
use soupstat_stats::{Confidence, Estimate, Progress};

use super::figure;
use super::keywords::Keywords;
use super::packed::to_bytes;
use super::results::{ResultsOrFolder, typed_columns};
use super::waiting::BackgroundWork;
use crate::analysis::{Groups, Member, Method, OwnColumn, Study};
use crate::experiment::numbers;
use crate::review::in_own_pool;
use crate::{Compare, Comparison, Experiment, cli};

fn study<'a>(all: &'a [ResultsOrFolder], stop: &'a dyn Stop) -> Result<Study<'a>> {
    let members = all.iter().map(|one| match one {
        ResultsOrFolder::Memory(results) => Ok(results.as_member()),
        ResultsOrFolder::Folder(folder) => Member::open(folder, stop),
    });
    Study::within_free_memory(members.collect::<Result<_>>()?)
}

/// Describes one chart of all these tables as dicts and lists, for matplotlib to draw.
#[pyfunction]
pub(super) fn chart<'py>(
    all: Vec<ResultsOrFolder>,
    options: Vec<(String, String)>,
    show: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyDict>> {
    let plot = figure::request(&options)?;
    let sketch = wait_showing_progress(show, move |stop, progress| {
        plot.sketch(&study(&all, stop)?, stop, progress)
    })?;
    figure::to_python(show.py(), sketch)
}

/// Returns the table as [`typed_columns`] does, the sentences and the notes.
#[pyfunction]
pub(super) fn compare<'py>(
    all: Vec<ResultsOrFolder>,
    options: Vec<(String, String)>,
    out: Option<PathBuf>,
    show: &Bound<'py, PyAny>,
) -> PyResult<(Bound<'py, PyDict>, Vec<String>, Vec<String>)> {
    let request = options
        .iter()
        .try_fold(Compare::new(), |request, (option, value)| request.set(option, value))?;
    out.as_deref().map(Comparison::check_file).transpose()?;
    let comparison = wait_showing_progress(show, move |stop, progress| {
        let comparison = request.of_study(&study(&all, stop)?, stop, progress)?;
        out.as_ref().map(|file| comparison.write_to(file)).transpose()?;
        Ok(comparison)
    })?;
    let notes = all_with_keywords(comparison.notes.messages());
    Ok((typed_columns(show.py(), comparison.table())?, comparison.sentences().into(), notes))
}

/// Returns five doubles for each of the [`Groups`], and the notes. The doubles are the mean, the sd,
/// the se and the two ends of the interval, with NaN where one is undefined or open. `column` has the
/// fields of an [`OwnColumn`].
#[pyfunction]
pub(super) fn estimates<'py>(
    values: &[u8],
    column: (String, f64, f64, bool),
    sizes: Vec<usize>,
    curves: Option<Vec<usize>>,
    keywords: Keywords,
    show: &Bound<'py, PyAny>,
) -> PyResult<(Bound<'py, PyBytes>, Vec<String>)> {
    let usual = Experiment::builder().build()?.confidence;
    let confidence = Confidence {
        level: keywords.read("confidence", numbers::confidence)?.unwrap_or(usual.level),
        interval: keywords.read("interval", str::parse)?.unwrap_or(usual.interval),
    };
    let method = Method { confidence, is_simultaneous: curves.is_some() };
    let values: Vec<_> = values.as_chunks().0.iter().copied().map(f64::from_ne_bytes).collect();
    let (name, least, most, is_yes_or_no) = column;
    let possible = OwnColumn { name, least, most, is_yes_or_no }.possible(&values);
    let groups = Groups { values, possible, sizes, curves: curves.unwrap_or_default() };
    let (estimates, note) = wait_showing_progress(show, move |stop, progress| {
        groups.estimates(method, stop, progress)
    })?;
    let mut rows = Vec::new();
    for Estimate { mean, sd, se, interval, .. } in estimates {
        let (low, high) = interval.unzip();
        let [low, high] = [low, high].map(|end| end.filter(|end| end.is_finite()));
        for value in [Some(mean), sd, se, low, high] {
            rows.extend(value.unwrap_or(f64::NAN).to_ne_bytes());
        }
    }
    Ok((to_bytes(show.py(), &rows)?, all_with_keywords(note.as_slice())))
}

/// Runs `work` in a pool of its own, and meanwhile calls `show` with the share that is done and a
/// line of text. If that or a signal handler raises an exception, the work is asked to stop.
fn wait_showing_progress<T: Send + 'static>(
    show: &Bound<PyAny>,
    mut work: impl FnMut(&dyn Stop, Progress) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let (py, start) = (show.py(), Instant::now());
    let threads = cli::threads_or_granted(None);
    let latest = Arc::new(AtomicU64::new(0f64.to_bits()));
    let shared = latest.clone();
    let background = BackgroundWork::of_one(move |stop| {
        let keep = |share: f64| shared.store(share.to_bits(), Relaxed);
        in_own_pool(threads, || work(&**stop, Progress::new(&keep)))
    })?;
    loop {
        if let Some(output) = background.poll(py)? {
            return Ok(output);
        }
        py.check_signals()?;
        let share = f64::from_bits(latest.load(Relaxed));
        if share > 0.0 {
            show.call1((share, cli::describe_share(share, start.elapsed())))?;
        }
    }
}
