//! Replays worlds for `worlds`, `apply` and `evolve`. The worlds reach Python in batches, and only
//! a few batches exist at a time.

use std::ops::Range;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use soupstat_engine::life::Rect;
use soupstat_message::{Error, Result, byte_size, refuse, refuse_for_memory, stop_error};

use super::experiment::Experiment;
use super::keywords::Keywords;
use super::packed::{pack, to_bytes};
use super::waiting::BackgroundWork;
use crate::experiment::{NumberList, numbers};
use crate::replay::RunsOf;
use crate::system::machine;
use crate::{Simulation, limits};

/// A batch is full once it has this many cells. At a byte per cell, it then fits in the CPU's
/// cache.
const BATCH_CELLS: u64 = 1 << 20;
/// The most worlds in a batch.
const BATCH_WORLDS: usize = 1024;

impl NumberList {
    /// Parses a list of numbers up to `most`. An empty Python list arrives as empty text.
    pub(super) fn read(text: &str, most: u64) -> Result<Self> {
        if text.is_empty() { Ok(Self::default()) } else { Self::parse(text, most) }
    }

    fn of(range: &Range<u64>) -> Self {
        Self(
            range.clone().last().map(|last| (range.start, last, 1)).into_iter().collect::<Vec<_>>(),
        )
    }

    fn count(&self) -> u64 {
        self.0.iter().map(|(first, last, step)| (last - first) / step + 1).sum()
    }

    /// The first and the last number that each range of the list actually includes.
    fn ends(&self) -> impl Iterator<Item = u64> {
        self.0.iter().flat_map(|&(first, last, step)| [first, last - (last - first) % step])
    }
}

/// Fails unless `run` is in `held`, the runs that the results have of a condition.
pub(super) fn check_run(run: u64, held: &Range<u64>) -> Result<()> {
    if held.is_empty() {
        refuse!("this condition has no run in these results");
    } else if !held.contains(&run) {
        refuse!(
            "there is no run {run}; the runs are numbered from {} to {}",
            held.start,
            held.end - 1
        );
    }
    Ok(())
}

/// Consecutive worlds of one condition: the run and generation of each, and all their packed rows.
#[derive(Default)]
struct WorldBatch {
    condition: usize,
    runs: Vec<u64>,
    generations: Vec<u64>,
    width: u32,
    rows: Vec<u8>,
}

type PyWorldBatch<'py> = (usize, Vec<u64>, Vec<u64>, u32, Bound<'py, PyBytes>);

/// The runs that are wanted of one condition, and the window of their worlds.
#[derive(Clone)]
struct Wanted {
    condition: usize,
    runs: NumberList,
    window: Rect,
}

/// A checked request for worlds: which runs of which conditions, and at which generations.
#[pyclass(frozen, module = "soupstat._lib")]
pub(super) struct Replay {
    replay: crate::Replay,
    wanted: Vec<Wanted>,
    generations: NumberList,
}

impl Replay {
    /// Reads a request from `keywords`, for some conditions with the runs that each holds. The runs
    /// must be among those, and default to all of them. The generation defaults to the experiment's
    /// last, or for `evolve` to the keyword `steps`.
    pub(super) fn of(
        experiment: &crate::Experiment,
        conditions: Vec<(usize, Range<u64>)>,
        keywords: &Keywords,
    ) -> Result<Self> {
        let listed = keywords.read("run", |text| NumberList::read(text, limits::RUNS))?;
        let most = Simulation::MAX_GENERATIONS - 1;
        let generations = keywords.read("generation", |text| NumberList::read(text, most))?;
        let steps = keywords.read("steps", |text| numbers::whole(text, 0..=most))?;
        let last = steps.unwrap_or(experiment.generations() - 1);
        let generations = generations.unwrap_or(NumberList::of(&(last..last + 1)));
        if generations.count() > Simulation::MAX_GENERATIONS {
            refuse!("generation: the list has more items than any run has generations; give fewer");
        }

        let mut replay = crate::Replay::new(experiment);
        if let Some(threads) = keywords.threads()? {
            replay = replay.threads(threads);
        }
        if let Some(engine) = keywords.read("engine", str::parse)? {
            replay = replay.engine(engine);
        }
        let window = keywords.read("window", numbers::window)?;
        let of_condition = |(condition, held)| {
            let runs = listed.clone().unwrap_or(NumberList::of(&held));
            runs.ends().try_for_each(|run| check_run(run, &held))?;
            Ok(Wanted { condition, runs, window: replay.array_window(condition, window)? })
        };
        let wanted = conditions.into_iter().map(of_condition).collect::<Result<_>>()?;
        Ok(Self { replay, wanted, generations })
    }
}

#[pymethods]
impl Replay {
    /// Replays the first condition of an experiment, which need not have been run.
    #[new]
    fn new(experiment: &Experiment, keywords: Keywords) -> Result<Self> {
        Self::of(&experiment.0, vec![(0, 0..experiment.0.runs())], &keywords)
    }

    /// How many runs and generations there are, and the height and width of the first window.
    fn shape(&self) -> (u64, u64, u32, u32) {
        let runs = self.wanted.iter().map(|wanted| wanted.runs.count()).sum();
        let first = self.wanted.first().map(|wanted| (wanted.window.height, wanted.window.width));
        let (height, width) = first.unwrap_or_default();
        (runs, self.generations.count(), height, width)
    }

    /// Fails if all worlds together do not fit in memory, at a byte a cell.
    fn check_memory(&self) -> Result<()> {
        let (runs, generations, height, width) = self.shape();
        let needed = runs as f64 * generations as f64 * f64::from(height) * f64::from(width);
        if let Some(available) = machine::memory_short_of(needed) {
            refuse_for_memory!(
                "the worlds need {} of memory, and {} are available; ask for fewer at a time, or use apply",
                byte_size(needed),
                byte_size(available)
            );
        }
        Ok(())
    }

    /// Starts the replay on a background thread.
    fn start(&self) -> Result<Batches> {
        let (replay, wanted) = (self.replay.clone(), self.wanted.clone());
        let generations = self.generations.clone();
        let background = BackgroundWork::start(move |stop, sender| {
            let send = |batch| sender.send(Ok(batch)).map_err(|_| stop_error());
            let send_all = || {
                let all = wanted.iter().map(|Wanted { condition, runs, .. }| RunsOf {
                    condition: *condition,
                    count: runs.count(),
                    runs: Box::new(runs.clone().each()),
                });
                let mut batch = WorldBatch::default();
                replay.generations(generations.each()).stop_flag(stop.clone()).replay_conditions(
                    all.collect(),
                    &|place, frame| {
                        let wanted = &wanted[place];
                        (
                            wanted,
                            frame.run,
                            frame.generation,
                            pack(&frame.world.cells, wanted.window),
                        )
                    },
                    &mut |(&Wanted { condition, window, .. }, run, generation, rows)| {
                        let worlds = batch.runs.len();
                        let cells =
                            worlds as u64 * u64::from(window.width) * u64::from(window.height);
                        let is_full = worlds == BATCH_WORLDS || cells >= BATCH_CELLS;
                        if is_full || (worlds > 0 && batch.condition != condition) {
                            send(std::mem::take(&mut batch))?;
                        }
                        (batch.condition, batch.width) = (condition, window.width);
                        batch.runs.push(run);
                        batch.generations.push(generation);
                        batch.rows.extend(rows);
                        Ok::<(), Error>(())
                    },
                )?;
                send(batch)
            };
            if let Err(error) = send_all() {
                drop(sender.send(Err(error)));
            }
        })?;
        Ok(Batches(Some(background)))
    }
}

/// The batches of a replay that is under way. Holds `None` once it is closed.
#[pyclass(module = "soupstat._lib")]
pub(super) struct Batches(Option<BackgroundWork<WorldBatch>>);

#[pymethods]
impl Batches {
    /// Waits for the next batch, and returns its condition, runs, generations, width and packed
    /// rows. The caller counts the worlds, and must not ask for a batch after the last world.
    fn take<'py>(&self, py: Python<'py>) -> PyResult<PyWorldBatch<'py>> {
        let batch = self.0.as_ref().ok_or_else(stop_error)?.next(py)?;
        Ok((
            batch.condition,
            batch.runs,
            batch.generations,
            batch.width,
            to_bytes(py, &batch.rows)?,
        ))
    }

    /// Stops the replay.
    fn close(&mut self) {
        self.0 = None;
    }
}
