//! Shares the runs of a replay among threads, and hands their worlds back in order.
//!
//! A *chunk* is the runs that one thread replays together. The chunks of one condition follow those
//! of the one before without a pause, so that many small conditions keep the threads busy too.

use std::collections::VecDeque;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};

use rayon::ThreadPool;
use soupstat_engine::life::padded_cells;
use soupstat_engine::{Engine, Plan, Workload};
use soupstat_message::{Error, Result, Stop, byte_size, refuse_for_memory, stop_error};

use super::chunk::{self, Frame};
use crate::experiment::Experiment;
use crate::simulation::Simulation;
use crate::system::machine;
use crate::system::threads::{self, SetOnDrop};

/// A chunk's worlds take about this many bytes at most, unless one run, or the fewest runs that fill
/// the engine's vectors, take more.
const CHUNK_BYTES: f64 = 4e6;
const MAX_CHUNK_RUNS: u64 = 256;
/// If several generations of one run take more bytes than this, they are not kept together. The run
/// is stepped from one generation to the next instead.
const MAX_RUN_BYTES: f64 = 16e6;
/// A guess at the fewest bytes that a world on the plane takes.
const PLANE_BYTES: f64 = 16e3;
/// A replay of fewer cell updates takes less time than starting threads does.
const BRIEF_UPDATES: f64 = 1e7;
/// Making a world, or handing one back, takes about as long as this many steps.
const STEPS_FOR_A_WORLD: f64 = 32.0;

/// Some runs of one condition, which must exist.
pub(crate) struct RunsOf {
    pub(crate) condition: usize,
    pub(crate) count: u64,
    pub(crate) runs: Box<dyn Iterator<Item = u64>>,
}

pub(super) struct Sharing<'a> {
    pub(super) experiment: &'a Experiment,
    pub(super) generations: &'a [u64],
    pub(super) engine: Engine,
    /// The threads that were asked for, if any.
    pub(super) threads: Option<usize>,
    pub(super) stop: &'a dyn Stop,
    /// Makes the engine's plan for a condition.
    pub(super) plan: &'a dyn Fn(usize) -> Result<Plan>,
}

/// How the runs of one condition are cut up.
struct Chunks {
    plan: Arc<Plan>,
    runs_in_each: usize,
    max_in_flight: usize,
}

impl Sharing<'_> {
    pub(super) fn replay<T: Send, E: From<Error>>(
        &self,
        mut all: Vec<RunsOf>,
        measure: &(dyn Fn(usize, Frame) -> T + Sync),
        take: &mut dyn FnMut(T) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let &Self { generations, stop, .. } = self;
        if let [only] = &mut all[..]
            && self.is_brief(only)
        {
            let (plan, runs): (_, Vec<_>) =
                ((self.plan)(only.condition)?, only.runs.by_ref().collect());
            let values = chunk::replay(&plan, &runs, generations, &|one| measure(0, one), stop)?;
            return values.into_iter().try_for_each(take);
        }
        let threads = threads::count(self.threads)?;
        let (available, all_runs) =
            (machine::available_memory(threads), all.iter().map(|some| some.count).sum());
        let halted = AtomicBool::new(false);
        let stop = &|| stop.is_asked() || halted.is_asked();
        threads::with_pool(threads, |pool| {
            pool.in_place_scope_fifo(|scope| {
                let _halt = SetOnDrop(&halted);
                let mut in_flight = VecDeque::new();
                for (place, RunsOf { condition, mut runs, .. }) in all.into_iter().enumerate() {
                    let measure = move |frame| measure(place, frame);
                    let Some(chunks) = self.chunks(condition, all_runs, threads, available)? else {
                        take_until(0, &mut in_flight, take)?;
                        self.step_through(pool, condition, runs, &mut |frame| {
                            take(measure(frame))
                        })?;
                        continue;
                    };
                    loop {
                        let chunk: Vec<_> = runs.by_ref().take(chunks.runs_in_each).collect();
                        if chunk.is_empty() {
                            break;
                        }
                        take_until(chunks.max_in_flight - 1, &mut in_flight, take)?;
                        let (plan, (sender, receiver)) = (chunks.plan.clone(), mpsc::channel());
                        in_flight.push_back(receiver);
                        scope.spawn_fifo(move |_| {
                            drop(sender.send(chunk::replay(
                                &plan,
                                &chunk,
                                generations,
                                &measure,
                                stop,
                            )));
                        });
                    }
                }
                take_until(0, &mut in_flight, take)
            })
        })?
    }

    /// Whether the calling thread should do these runs itself, as for a loop that asks for one step
    /// at a time. Several runs never are, since the caller's measure may be slow.
    fn is_brief(&self, some: &RunsOf) -> bool {
        let condition = self.experiment.condition(some.condition);
        let last = self.generations.iter().max().map_or(0.0, |&last| last as f64);
        let steps = last + STEPS_FOR_A_WORLD * (1 + self.generations.len()) as f64;
        some.count == 1
            && condition.area().is_some()
            && padded_cells(condition.size) * steps < BRIEF_UPDATES
    }

    /// Gives None if a condition's runs are too large for chunks. Fails if not even one fits in the
    /// `available` memory.
    fn chunks(
        &self,
        condition: usize,
        all_runs: u64,
        threads: usize,
        available: f64,
    ) -> Result<Option<Chunks>> {
        let plan = (self.plan)(condition)?;
        let condition = plan.setup.condition;
        let least = if condition.area().is_some() { 0.0 } else { PLANE_BYTES };
        let world_bytes = 200.0 + (padded_cells(condition.size) / 7.0).max(least);
        let run_bytes = world_bytes * self.generations.len() as f64;

        // Besides the worlds of its chunks, a thread holds about six copies of the world it steps.
        let each =
            6.0 * world_bytes + 2.0 * run_bytes.clamp(CHUNK_BYTES, MAX_RUN_BYTES.max(world_bytes));
        if each > available {
            refuse_for_memory!(
                "replaying needs about {} of memory, and {} are available; free some memory, or use a machine with more",
                byte_size(each),
                byte_size(available)
            );
        } else if self.generations.len() > 1 && run_bytes > MAX_RUN_BYTES {
            return Ok(None);
        }
        let busy = threads.min((available / each) as usize);
        let is_small = run_bytes < CHUNK_BYTES;
        let least_runs = if is_small { Workload::of(&plan).unit_size().least_runs } else { 1 };
        let runs = ((CHUNK_BYTES / run_bytes) as u64)
            .min(MAX_CHUNK_RUNS)
            .min(all_runs.div_ceil(4 * busy as u64));
        Ok(Some(Chunks {
            plan: Arc::new(plan.limited_to(available / busy as f64)),
            runs_in_each: runs.max(least_runs) as usize,
            // A chunk that waits for a thread keeps the threads busy, if all of them may work.
            max_in_flight: if is_small && busy == threads { 2 * busy } else { busy },
        }))
    }

    /// Replays one run after the other, holding only one world at a time.
    fn step_through<E: From<Error>>(
        &self,
        pool: &ThreadPool,
        condition: usize,
        runs: impl Iterator<Item = u64>,
        visit: &mut dyn FnMut(Frame) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let stop = self.stop;
        for run in runs {
            let start = || Simulation::on(self.engine, self.experiment, condition, run);
            let mut simulation = start()?;
            for &generation in self.generations {
                if generation < simulation.generation() {
                    simulation = start()?;
                }
                stop.check()?;
                pool.install(|| simulation.advance_until_stopped(generation, stop))?;
                visit(Frame { run, generation, world: simulation.world() })?;
            }
        }
        Ok(())
    }
}

/// Waits for the oldest chunks and hands on their values, until only `left` are in flight.
fn take_until<T, E: From<Error>>(
    left: usize,
    in_flight: &mut VecDeque<mpsc::Receiver<Result<Vec<T>>>>,
    take: &mut dyn FnMut(T) -> std::result::Result<(), E>,
) -> std::result::Result<(), E> {
    for receiver in in_flight.drain(..in_flight.len().saturating_sub(left)) {
        // A chunk sends nothing only if `measure` panicked, which the scope then passes on.
        let values = receiver.recv().map_err(|_| stop_error())?;
        values?.into_iter().try_for_each(&mut *take)?;
    }
    Ok(())
}
