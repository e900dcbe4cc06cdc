//! Runs a job for `soupstat.run` or `soupstat.merge`, reporting progress and handling Ctrl-C.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use soupstat_message::{Result, all_with_keywords, refuse};

use super::experiment::Experiment;
use super::keywords::Keywords;
use super::results::{Results, ResultsOrFolder};
use super::waiting::{BackgroundWork, wait_for};
use crate::experiment::ExperimentBuilder;
use crate::merge::GivenShard;
use crate::{Job, Progress, cli};

/// The results (`None` if they went to a folder), whether the job finished, and its notes.
type JobOutput = (Option<Results>, bool, Vec<String>);

/// Runs an experiment, into the folder `out` or else in memory. `show` is called regularly with the
/// share that is done and a line of text that describes the progress.
///
/// The first Ctrl-C stops the job, which returns the runs that are done. A second Ctrl-C raises
/// `KeyboardInterrupt` at once.
#[pyfunction]
pub(super) fn run(
    experiment: &Experiment,
    out: Option<PathBuf>,
    keywords: Keywords,
    show: &Bound<PyAny>,
) -> PyResult<JobOutput> {
    watch(with_options(Job::new(&experiment.0), &keywords)?, out, show)
}

/// Joins shards, and otherwise works as [`run`] does.
#[pyfunction]
pub(super) fn merge(
    shards: Vec<ResultsOrFolder>,
    out: Option<PathBuf>,
    keywords: Keywords,
    show: &Bound<PyAny>,
) -> PyResult<JobOutput> {
    let job = wait_for(show.py(), move |_| {
        let mut given = Vec::new();
        for (place, shard) in shards.into_iter().enumerate() {
            match shard {
                ResultsOrFolder::Memory(shard) => {
                    given.push(GivenShard::Memory(place, shard.results))
                }
                ResultsOrFolder::Folder(name) => {
                    given.extend(cli::expand_star(name).into_iter().map(GivenShard::Folder));
                }
            }
        }
        with_options(Job::merging_given(given)?, &keywords)
    })?;
    watch(job, out, show)
}

/// Carries a job out in the background, while this thread shows the progress and heeds Ctrl-C.
fn watch(job: Job<'static>, out: Option<PathBuf>, show: &Bound<PyAny>) -> PyResult<JobOutput> {
    let (py, start) = (show.py(), Instant::now());
    let latest = Arc::new(Mutex::new(None::<Progress>));
    let shared = latest.clone();
    let job = job.on_progress(move |progress| {
        *shared.lock().unwrap_or_else(PoisonError::into_inner) = Some(progress);
    });
    let background =
        BackgroundWork::of_one(move |stop| carry_out(job.stop_flag(stop.clone()), out))?;

    let check_signals_and_show = || {
        py.check_signals()?;
        let progress = *latest.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(progress) = progress {
            show.call1(progress.describe(start.elapsed()))?;
        }
        PyResult::Ok(())
    };
    let exception = loop {
        if let Some(output) = background.poll(py)? {
            return Ok(output);
        } else if let Err(exception) = check_signals_and_show() {
            break exception;
        }
    };
    // Whatever the exception was, wait for the job to stop, so its folder is saved and unlocked.
    background.stop();
    let output = background.next(py)?;
    let (_, finished, _) = output;
    // A job that finished after all must not swallow the Ctrl-C.
    if exception.is_instance_of::<PyKeyboardInterrupt>(py) && !finished {
        Ok(output)
    } else {
        Err(exception)
    }
}

/// The sentence that names the GPU of a job with these keywords, if it uses one.
#[pyfunction]
pub(super) fn device_line(
    py: Python,
    experiment: &Experiment,
    keywords: Keywords,
) -> Result<Option<String>> {
    let job = with_options(Job::new(&experiment.0), &keywords)?;
    py.detach(move || job.division().map(|division| division?.device_line()))
}

/// Each device's name, whether it is a real GPU, and its memory.
#[pyfunction]
pub(super) fn devices(py: Python) -> Result<Vec<(String, bool, u64)>> {
    let devices = py.detach(crate::devices)?.into_iter();
    Ok(devices.map(|device| (device.name, device.is_gpu, device.memory_bytes)).collect())
}

/// The shard that `folder` holds, if `file` is that folder or its `experiment.toml`.
#[pyfunction]
pub(super) fn own_shard(file: PathBuf, folder: PathBuf) -> Result<Option<String>> {
    Ok(ExperimentBuilder::from_file_or_folder(file)?
        .own_shard(folder)
        .map(|shard| shard.to_string()))
}

/// The folder that a job grows when it is given none: that whose own experiment `file` is. Returns
/// `None` unless the keyword `grow` is on.
#[pyfunction]
pub(super) fn folder_to_grow(file: Option<PathBuf>, keywords: Keywords) -> Result<Option<PathBuf>> {
    if !keywords.switch("grow")? {
        return Ok(None);
    }
    match file.map(ExperimentBuilder::from_file_or_folder).transpose()?.and_then(|b| b.own_folder())
    {
        Some(folder) => Ok(Some(folder)),
        None => refuse!("grow=True needs a folder to grow; name it with out"),
    }
}

fn with_options(mut job: Job<'static>, keywords: &Keywords) -> Result<Job<'static>> {
    job = job.force(keywords.switch("force")?).grow(keywords.switch("grow")?);
    job = job.charts(!keywords.switch("no_plot")?);
    if let Some(threads) = keywords.threads()? {
        job = job.threads(threads);
    }
    if let Some(engine) = keywords.read("engine", str::parse)? {
        job = job.engine(engine);
    }
    if let Some(device) = keywords.whole("device")? {
        job = job.device(device as usize);
    }
    if let Some(shard) = keywords.read("shard", str::parse)? {
        job = job.shard(shard);
    }
    if let Some(interval) = keywords.seconds("checkpoint")? {
        job = job.checkpoint_interval(interval);
    }
    Ok(job)
}

fn carry_out(job: Job, out: Option<PathBuf>) -> Result<JobOutput> {
    if let Some(folder) = out {
        let report = job.write_to(folder)?;
        return Ok((None, report.finished, all_with_keywords(&report.messages)));
    }
    let results = job.run()?;
    let (finished, notes) = (results.is_finished(), all_with_keywords(results.notes.messages()));
    Ok((Some(Results::of(results)), finished, notes))
}
