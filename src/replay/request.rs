//! Which worlds are wanted, and how the threads share them.

use std::collections::VecDeque;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};

use soupstat_base::error::{Error, Result, check_stop, refuse};
use soupstat_base::words::{byte_size, grouped};
use soupstat_engine::life::{Every, Timeline};
use soupstat_engine::{Engine, Needs, Plan};

use super::avalanche;
use super::chunk::{self, Frame};
use crate::experiment::Experiment;
use crate::results::Contents;
use crate::simulation::Simulation;
use crate::threads::{self, SetOnDrop};
use crate::{limits, machine};

/// The worlds of one chunk take about this much at most, unless one run has more.
const CHUNK_BYTES: f64 = 4e6;
const MAX_CHUNK_RUNS: u64 = 256;
/// A run with more than this in several worlds is stepped from one to the next instead.
const MAX_RUN_BYTES: f64 = 16e6;
/// A guess at the least that a world on the plane takes.
const PLANE_BYTES: f64 = 16e3;

/// Worlds of an experiment, had again by running them: on all threads, at the engine's speed, and
/// with only a bounded number in memory. As it is, it gives the last generation of each run of
/// condition 0.
///
/// ```
/// use soupstat::{Experiment, Replay};
///
/// let experiment = Experiment::builder().build()?;
/// let replay = Replay::new(&experiment).runs(0..2).generations([0, 2000]);
/// assert_eq!(replay.map(|frame| frame.world.population())?[..2], [5081, 249]);
/// # Ok::<(), soupstat::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Replay {
    pub(super) experiment: Experiment,
    folder: Option<(PathBuf, Contents)>,
    pub(super) condition: usize,
    /// Consecutive runs are joined, so that a billion take no room.
    runs: Option<Vec<Range<u64>>>,
    pub(super) generations: Vec<u64>,
    threads: Option<usize>,
    engine: Engine,
    stop: Arc<AtomicBool>,
}

impl Replay {
    /// Any run can be asked for, also past the experiment's number of runs.
    pub fn new(experiment: &Experiment) -> Self {
        Self {
            experiment: experiment.clone(),
            folder: None,
            condition: 0,
            runs: None,
            generations: vec![experiment.generations() - 1],
            threads: None,
            engine: Engine::Auto,
            stop: Arc::default(),
        }
    }

    /// Replays the runs that a results folder has, and refuses any other.
    pub fn from_folder(folder: impl AsRef<Path>) -> Result<Self> {
        let contents = Contents::require(folder.as_ref())?;
        let replay = Self::new(&contents.manifest.experiment);
        Ok(Self { folder: Some((folder.as_ref().into(), contents)), ..replay })
    }

    /// The experiment.
    pub fn experiment(&self) -> &Experiment {
        &self.experiment
    }

    /// Replays this condition.
    pub fn condition(self, condition: usize) -> Self {
        Self { condition, ..self }
    }

    /// Replays these runs, in this order.
    pub fn runs(self, runs: impl IntoIterator<Item = u64>) -> Self {
        let mut ranges: Vec<Range<u64>> = Vec::new();
        for run in runs.into_iter().take(limits::RUNS as usize + 1) {
            match ranges.last_mut() {
                Some(last) if last.end == run => last.end = run.saturating_add(1),
                _ => ranges.push(run.min(u64::MAX - 1)..run.saturating_add(1)),
            }
        }
        Self { runs: Some(ranges), ..self }
    }

    /// Gives these generations of each run, in this order. They may lie past the experiment's last.
    pub fn generations(self, generations: impl IntoIterator<Item = u64>) -> Self {
        let most = Simulation::MAX_GENERATIONS as usize + 1;
        Self { generations: generations.into_iter().take(most).collect(), ..self }
    }

    /// How many threads simulate. The default is all.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// An engine that the CPU lacks fails the replay.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Setting this flag makes the replay fail soon.
    pub fn stop_flag(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// Measures each world on the threads, and gives the values by run and then by generation.
    pub fn map<T: Send>(&self, measure: impl Fn(Frame) -> T + Sync) -> Result<Vec<T>> {
        let mut values = Vec::new();
        self.replay(&measure, &mut |value| {
            values.push(value);
            Ok::<(), Error>(())
        })?;
        Ok(values)
    }

    /// Hands over each world on the calling thread, in that order, until `visit` fails.
    pub fn try_for_each<E: From<Error>>(
        &self,
        mut visit: impl FnMut(Frame) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        self.replay(&|frame| frame, &mut visit)
    }

    /// Generation 0 of one run, to be stepped at will.
    pub fn simulation(&self, run: u64) -> Result<Simulation> {
        self.clone().runs([run]).checked_runs()?;
        Simulation::new(&self.experiment, self.condition, run)
    }

    /// One of a run's avalanches just after its flip, which is then generation 0. It takes the time
    /// of those before it.
    pub fn avalanche(&self, run: u64, avalanche: u64) -> Result<Simulation> {
        Ok(self.avalanche_and_length(run, avalanche)?.0)
    }

    /// The same, with the generations that show it to its end.
    pub(crate) fn avalanche_and_length(&self, run: u64, number: u64) -> Result<(Simulation, u64)> {
        self.clone().runs([run]).checked_runs()?;
        let go_on = || !self.stop.load(Relaxed);
        avalanche::replay(&self.experiment, self.condition, run, number, &go_on)
    }

    /// The runs to replay. Fails for one that there is not.
    pub(super) fn checked_runs(&self) -> Result<Vec<Range<u64>>> {
        self.experiment.check_condition(self.condition)?;
        let (all, limit, place) = match (&self.folder, self.experiment.stack()) {
            (Some((path, contents)), _) => {
                let held = contents.runs_of(path, self.condition)?;
                let is_sweep = self.experiment.conditions().len() > 1;
                let condition = if is_sweep {
                    format!(" of condition {}", self.condition)
                } else {
                    String::new()
                };
                (held.clone(), held, format!("{condition} in {}", path.display()))
            }
            (None, stack) => (
                0..self.experiment.runs,
                0..stack.map_or(u64::MAX, |stack| stack.count),
                String::new(),
            ),
        };
        let runs = self.runs.clone().unwrap_or(vec![all]);
        for range in &runs {
            let run =
                if range.start < limit.start { range.start } else { range.start.max(limit.end) };
            if limit.is_empty() {
                refuse!("there is no run{place} yet");
            } else if range.contains(&run) {
                refuse!(
                    "there is no run {run}{place}; they are numbered from {} to {}",
                    limit.start,
                    limit.end - 1
                );
            }
        }
        Ok(runs)
    }

    fn plan(&self) -> Result<Plan> {
        let last = self.generations.iter().copied().max().unwrap_or(0);
        if last >= Simulation::MAX_GENERATIONS {
            let (last, limit) = (grouped(last), grouped(Simulation::MAX_GENERATIONS));
            refuse!("generation {last} is past the limit of {limit} generations");
        }
        let mut worlds =
            Vec::from_iter(self.generations.iter().map(|&generation| generation as u32));
        worlds.sort_unstable();
        worlds.dedup();
        let timeline = Timeline::new(last as u32, Every::Step(limits::GENERATIONS));
        let setup = self.experiment.setup(self.condition)?;
        Plan::new(setup, timeline, Needs { worlds, ..Needs::default() }, self.engine)
    }

    /// `measure` runs on the threads, and `take` gets its values in order on the calling one.
    pub(crate) fn replay<T: Send, E: From<Error>>(
        &self,
        measure: &(dyn Fn(Frame) -> T + Sync),
        take: &mut dyn FnMut(T) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let (runs, plan) = (self.checked_runs()?, self.plan()?);
        let condition = plan.setup.condition;
        let least = if condition.area().is_some() { 0.0 } else { PLANE_BYTES };
        let world_bytes = 200.0 + (condition.size.padded_cells() / 7.0).max(least);
        let run_bytes = world_bytes * self.generations.len() as f64;
        let threads = threads::count(self.threads)?;

        // A thread holds about six copies of its world besides.
        let available = machine::available_memory(threads);
        let each =
            6.0 * world_bytes + 2.0 * run_bytes.clamp(CHUNK_BYTES, MAX_RUN_BYTES.max(world_bytes));
        if each > available {
            let (needed, available) = (byte_size(each), byte_size(available));
            return Err(Error::input(format!(
                "replaying needs about {needed} of memory, and {available} are available"
            ))
            .for_lack_of_memory()
            .into());
        }
        let threads = threads.min((available / each) as usize);
        let plan = plan.limited_to(available / threads as f64);
        if self.generations.len() > 1 && run_bytes > MAX_RUN_BYTES {
            return self.step_through(runs, measure, take);
        }

        let count: u64 = runs.iter().map(|range| range.end - range.start).sum();
        let chunk_runs = ((CHUNK_BYTES / run_bytes) as u64)
            .min(MAX_CHUNK_RUNS)
            .min(count.div_ceil(4 * threads as u64));
        let least_runs = plan.workload().unit_size().least_runs;
        let chunk_runs =
            chunk_runs.max(if run_bytes < CHUNK_BYTES { least_runs } else { 1 }) as usize;
        let max_in_flight = if run_bytes < CHUNK_BYTES { 2 * threads } else { threads };

        let (mut runs, halted) = (runs.into_iter().flatten(), AtomicBool::new(false));
        let (plan, go_on) = (&plan, &|| !self.stop.load(Relaxed) && !halted.load(Relaxed));
        threads::with_pool(threads, |pool| {
            pool.in_place_scope_fifo(|scope| {
                let _halt = SetOnDrop(&halted);
                let mut in_flight = VecDeque::new();
                loop {
                    while in_flight.len() < max_in_flight {
                        let chunk = Vec::from_iter(runs.by_ref().take(chunk_runs));
                        if chunk.is_empty() {
                            break;
                        }
                        let (sender, receiver) = mpsc::channel();
                        in_flight.push_back(receiver);
                        scope.spawn_fifo(move |_| {
                            drop(sender.send(chunk::replay(
                                plan,
                                &chunk,
                                &self.generations,
                                measure,
                                go_on,
                            )));
                        });
                    }
                    // A chunk sends nothing only if `measure` panicked, which the scope passes on.
                    let Some(Ok(values)) = in_flight.pop_front().map(|receiver| receiver.recv())
                    else {
                        return Ok(());
                    };
                    values?.into_iter().try_for_each(&mut *take)?;
                }
            })
        })?
    }

    /// One run after the other, holding one world at a time.
    fn step_through<T, E: From<Error>>(
        &self,
        runs: Vec<Range<u64>>,
        measure: &dyn Fn(Frame) -> T,
        take: &mut dyn FnMut(T) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let go_on = || !self.stop.load(Relaxed);
        threads::with_pool(threads::count(self.threads)?, |pool| {
            for run in runs.into_iter().flatten() {
                let start = || Simulation::on(self.engine, &self.experiment, self.condition, run);
                let mut simulation = start()?;
                for &generation in &self.generations {
                    if generation < simulation.generation() {
                        simulation = start()?;
                    }
                    pool.install(|| {
                        check_stop(&go_on)?;
                        while simulation.generation() < generation {
                            simulation.step().and(check_stop(&go_on))?;
                        }
                        Ok::<(), Error>(())
                    })?;
                    take(measure(Frame { run, generation, world: simulation.world() }))?;
                }
            }
            Ok(())
        })?
    }
}
