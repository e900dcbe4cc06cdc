//! What some runs will cost a thread, and how many runs the thread should be given at a time.
//!
//! A job plans its memory and its ranges of runs (units) from these answers alone, so it needs no
//! change for a new scheduler.

use soupstat_message::Result;

use crate::gpu::Gpu;
use crate::life::{Cells, Condition, Timeline};
use crate::obstacle::Obstacle;
use crate::plan::{Needs, Outline, Plan};
use crate::scheduler::Scheduler;
use crate::vector::{Backend, Engine};
use crate::{limits, slices};

/// A cautious speed that sizes a condition's first unit. Later units go by the measured pace.
const CELLS_PER_SECOND: f64 = 2e10;
/// How many times slower a step is assumed to be if it is random.
const RANDOM_STEP_SLOWDOWN: f64 = 20.0;
/// The seconds that one avalanche is assumed to take.
const AVALANCHE_SECONDS: f64 = 2e-4;
/// A unit is short enough to balance the threads, and long enough to keep all lanes busy.
const UNIT_SECONDS: f64 = 0.2;
/// Hundreds of slices leave more time idle at the end of a unit, so their units are longer.
const SLICED_UNIT_SECONDS: f64 = 1.5;
/// The most runs in a unit. Larger units are no faster on a CPU.
const MOST_UNIT_RUNS: u64 = 1 << 15;
/// A GPU's unit is a few batches, which should each be large enough to hide their ends.
const GPU_UNIT_SECONDS: f64 = 1.0;
const MOST_GPU_UNIT_RUNS: u64 = 1 << 18;
/// The memory of the series of a GPU's unit whose runs all give theirs, unless one run needs more.
const GPU_SERIES_BYTES: usize = 2 << 20;
/// The memory of the finished runs that may wait behind a slow one, unless slices need more.
const WAITING_BYTES: usize = 8 << 20;
/// So many runs may always wait, since their sums take about as much room as eight series.
const LEAST_WAITING: usize = 8;

/// The runs of one condition, with the GPU that will do them if there is one.
#[derive(Clone, Copy)]
pub struct Workload<'a> {
    outline: Outline<'a>,
    gpu: Option<&'a Gpu>,
}

/// The memory that one thread needs for a workload.
#[derive(Clone, Copy, Debug)]
pub struct Memory {
    /// The bits for each cell of the world, in all the copies that a run keeps of it.
    pub bits_per_cell: f64,
    /// The bytes that do not grow with the world, such as those of the runs that are under way
    /// or wait for an earlier one.
    pub other_bytes: f64,
}

/// How many runs a thread should be given at a time.
#[derive(Clone, Copy, Debug)]
pub struct UnitSize {
    /// With fewer runs, the thread's vectors or its GPU stay partly idle.
    pub least_runs: u64,
    /// The least runs if all give their series, whose memory may allow no more than this.
    pub least_series_runs: u64,
    /// The runs of a unit while their pace has not been measured.
    pub first_runs: u64,
    pub most_runs: u64,
    /// How long a unit should take, once the pace is known.
    pub seconds: f64,
}

impl<'a> Workload<'a> {
    /// Fails if the CPU lacks the engine, or if no scheduler can find out all that is needed.
    pub fn new(
        condition: &'a Condition,
        timeline: &'a Timeline,
        needs: &'a Needs,
        engine: Engine,
    ) -> Result<Self> {
        let outline = Outline { condition, timeline, needs, backend: Backend::new(engine)? };
        Scheduler::for_few_runs(&outline)?;
        Ok(Self { outline, gpu: None })
    }

    /// The workload of a plan on the CPU.
    pub fn of(plan: &'a Plan) -> Self {
        Self { outline: plan.outline(), gpu: None }
    }

    /// Gives the runs to a GPU, unless they meet an [`Obstacle`] there.
    pub fn on(self, gpu: Option<&'a Gpu>) -> Self {
        Self { gpu: gpu.filter(|_| self.gpu_obstacle().is_none()), ..self }
    }

    /// The first reason why a GPU cannot do these runs, if there is any.
    pub fn gpu_obstacle(&self) -> Option<Obstacle> {
        Obstacle::of(&self.outline)
    }

    pub fn is_on_gpu(&self) -> bool {
        self.gpu.is_some()
    }

    /// The memory of a thread that has at most `runs` runs at hand.
    pub fn memory(&self, runs: u64) -> Memory {
        let outline = &self.outline;
        if let Some(gpu) = self.gpu {
            // The CPU does the few runs that the device leaves undecided.
            let on_cpu = self.on(None).memory(runs.min(self.runs_at_once()));
            let other_bytes = on_cpu.other_bytes + gpu.host_bytes(outline, runs) as f64;
            return Memory { other_bytes, ..on_cpu };
        }
        // A run keeps two generations and a copy. A longer one also keeps rewind points, and is
        // saved midway.
        let copies = if outline.timeline.last < 240 { 4.4 } else { 6.5 };
        let under_way = self.runs_at_once().min(runs);
        let waiting = (self.most_waiting() as u64).min(runs - under_way);
        let is_sliced =
            Scheduler::Slices.supports(outline) && runs > slices::count(outline.backend) as u64;
        Memory {
            bits_per_cell: copies * outline.worlds_per_run()
                + 1.2 * outline.needs.worlds.len() as f64,
            other_bytes: (outline.series_bytes() as u64 * under_way
                + outline.run_bytes() as u64 * waiting) as f64
                + if is_sliced { slices::bytes(outline) as f64 } else { 0.0 },
        }
    }

    /// The most finished runs that a supervisor should keep while an earlier run is under way.
    /// Slices never overtake a run more often than this. Lanes may, but only behind a slow run.
    pub fn most_waiting(&self) -> usize {
        let outline = &self.outline;
        if self.is_on_gpu() || outline.needs.avalanches > 0 || !Scheduler::Lanes.supports(outline) {
            return 0;
        }
        let of_slices =
            if Scheduler::Slices.supports(outline) { slices::most_waiting(outline) } else { 0 };
        (WAITING_BYTES / outline.run_bytes()).max(LEAST_WAITING).max(of_slices)
    }

    pub fn unit_size(&self) -> UnitSize {
        let outline = &self.outline;
        if let Some(gpu) = self.gpu {
            let least_runs = gpu.runs_to_fill(outline);
            return UnitSize {
                least_runs,
                least_series_runs: least_runs
                    .min((GPU_SERIES_BYTES / outline.run_bytes()).max(1) as u64),
                first_runs: least_runs,
                most_runs: MOST_GPU_UNIT_RUNS,
                seconds: GPU_UNIT_SECONDS,
            };
        }
        let is_sliced = Scheduler::Slices.supports(outline);
        let seconds = if is_sliced { SLICED_UNIT_SECONDS } else { UNIT_SECONDS };
        let slowdown =
            if outline.condition.has_random_steps() { RANDOM_STEP_SLOWDOWN } else { 1.0 };
        // Even the smallest world costs about as much as one of 1024 cells.
        let cells =
            outline.condition.size.cells().max(1024) * (u64::from(outline.timeline.last) + 1);
        let run_seconds = cells as f64 * slowdown / CELLS_PER_SECOND
            + f64::from(outline.needs.avalanches) * AVALANCHE_SECONDS;
        let to_fill_slices = if is_sliced { 32 * slices::count(outline.backend) as u64 } else { 0 };
        UnitSize {
            least_runs: self.runs_at_once(),
            least_series_runs: self.runs_at_once(),
            first_runs: ((seconds / run_seconds) as u64).max(to_fill_slices),
            most_runs: MOST_UNIT_RUNS,
            seconds,
        }
    }

    /// How many runs a thread steps together when it has only a few.
    fn runs_at_once(&self) -> u64 {
        let outline = &self.outline;
        let is_in_lanes = Scheduler::Lanes.supports(outline) && outline.needs.avalanches == 0;
        if is_in_lanes { outline.backend.lanes() as u64 } else { 1 }
    }
}

/// Estimates the bytes that a run on the plane takes when it has grown to `cells`.
pub fn plane_bytes(cells: &Cells) -> f64 {
    // `TILE_BYTES` is the worst case, just after the buffers have doubled.
    cells.block_count() as f64 * limits::TILE_BYTES / 2.0
}

/// The most memory that the engine lets a world on the plane take.
pub const MOST_PLANE_BYTES: f64 = limits::PLANE_TILES as f64 * limits::TILE_BYTES;
