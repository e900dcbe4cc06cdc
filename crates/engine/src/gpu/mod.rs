//! A scheduler on a GPU, through OpenCL. Its results are the CPU's, bit for bit.
//!
//! A thread takes some tens of thousands of runs (a batch) through these steps. A few threads at a
//! time keep the device busy, while the others write their rows.
//!
//! 1. The device makes the starts (`kernels/start.cl`).
//! 2. It steps all unfinished runs for a round (`kernels/step.cl`), and then looks at each one's
//!    readings (`kernels/course.cl`). A run that has settled drops out. This repeats until none is left.
//! 3. It adds up the runs' series (`kernels/results.cl`), so that the host reads only a few numbers
//!    for each run.

mod batch;
mod check;
mod device;
mod gaps;
mod kernels;
mod layout;
mod on_cpu;
mod results;
mod shape;
mod shared;
mod source;
mod turns;

use std::sync::Arc;

use soupstat_message::Result;
pub use soupstat_opencl::Device;

use self::batch::Batch;
#[cfg(test)]
pub(crate) use self::check::totals_of;
pub use self::device::{Gpu, devices};
use self::kernels::Failure;
use self::layout::Layout;
use self::shape::Shape;
use crate::cost::Workload;
use crate::feature::Feature;
use crate::life::{Boundary, Start};
use crate::plan::Plan;
use crate::quantity::Quantity;
use crate::supervisor::Supervisor;

/// The greatest width and height of a world on a GPU, which must fit in a work-group's registers.
pub const GPU_SIDE: u32 = 512;
/// About how many work-items keep one compute unit busy.
const ITEMS_TO_FILL: u64 = 256;

/// Why a GPU leaves some runs to the CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Plane,
    /// A side is longer than [`GPU_SIDE`].
    Size,
    Avalanches,
    Count(Quantity),
    /// The cells of several generations are wanted, or those of generation 0.
    Worlds,
}

fn obstacle_in(feature: Feature) -> Option<Obstacle> {
    match feature {
        Feature::Boundary(Boundary::Dead | Boundary::Torus)
        | Feature::Synchrony
        | Feature::Noise
        | Feature::Chances
        | Feature::Count(Quantity::Population | Quantity::Activity)
        | Feature::Squares
        | Feature::Settling
        | Feature::OneWorld => None,
        Feature::Boundary(Boundary::Plane) => Some(Obstacle::Plane),
        Feature::Count(quantity @ (Quantity::Unrest | Quantity::Damage)) => {
            Some(Obstacle::Count(quantity))
        }
        Feature::AnyWorlds => Some(Obstacle::Worlds),
        Feature::SettledWorld => Some(Obstacle::Avalanches),
    }
}

pub(crate) fn offers(feature: Feature) -> bool {
    obstacle_in(feature).is_none()
}

pub(crate) fn fits(workload: &Workload) -> bool {
    workload.gpu.is_some() && is_small(workload)
}

fn is_small(workload: &Workload) -> bool {
    let size = workload.condition.size;
    size.width.max(size.height) <= GPU_SIDE
}

impl Workload<'_> {
    /// The first reason why a GPU cannot do these runs, if there is any.
    pub fn gpu_obstacle(&self) -> Option<Obstacle> {
        let lacking = Feature::needed(self.condition, self.needs).find_map(obstacle_in);
        lacking.or((!is_small(self)).then_some(Obstacle::Size))
    }
}

/// How many runs keep the whole device busy.
pub(crate) fn runs_to_fill(gpu: &Gpu, workload: &Workload) -> u64 {
    let bands = Layout::of(workload).bands as u64;
    let runs = gpu.device().compute_units * ITEMS_TO_FILL / bands;
    runs.clamp(1, Shape::new(workload).most_runs(gpu) as u64)
}

/// The host's memory for a thread's batch, which has at most `runs` runs.
pub(crate) fn host_bytes(gpu: &Gpu, workload: &Workload, runs: u64) -> usize {
    let shape = Shape::new(workload);
    shape.host_bytes(shape.most_runs(gpu).min(runs as usize))
}

pub(crate) fn simulate(plan: &Plan, supervisor: &mut dyn Supervisor) -> Result<()> {
    let gpu = plan.gpu.as_ref().expect("only a plan with a GPU fits");
    let mut shape = Shape::new(&plan.workload());
    shape.has_worlds_on_host |= matches!(plan.setup.start, Start::Stack(_));
    let mut numbers = Vec::new();
    loop {
        let more = shape.most_runs(gpu).saturating_sub(numbers.len());
        numbers.extend(std::iter::from_fn(|| supervisor.next_run()).take(more));
        if numbers.is_empty() {
            return Ok(());
        }
        let runs = numbers.len().min(shape.most_runs(gpu));
        let bytes = shape.device_bytes(runs);
        let turn = gpu.memory_turns.wait(bytes, supervisor.stop())?;
        // Another thread may have found too little room meanwhile.
        let runs = runs.min(shape.most_runs(gpu));
        match simulate_batch(gpu, plan, &numbers[..runs], supervisor) {
            Ok(()) => drop(numbers.drain(..runs)),
            // Other programs may hold a part of the device's memory.
            Err(Failure::NoRoom(_)) if !turn.is_alone => gpu.hold_fewer_batches(),
            Err(Failure::NoRoom(_)) if runs > 1 => gpu.use_less_than(shape.device_bytes(runs)),
            Err(failure) => return Err(gpu.explain(failure)),
        }
    }
}

fn simulate_batch(
    gpu: &Arc<Gpu>,
    plan: &Plan,
    numbers: &[u64],
    supervisor: &mut dyn Supervisor,
) -> std::result::Result<(), Failure> {
    let turn = gpu.stepping_turns.wait(1, supervisor.stop())?;
    let kernels = check::kernels_for(gpu, plan, numbers, supervisor.stop())?;
    let mut memory = gpu.take_memory()?;
    let mut batch = Batch::new(plan, &kernels, numbers, &mut memory);
    batch.simulate(supervisor)?;
    drop(turn);
    let outcomes = batch.read_outcomes(supervisor.stop())?;
    // Once some runs are handed over, the batch must not be tried again.
    batch.hand_over(&outcomes, supervisor).map_err(|failure| gpu.explain(failure))?;
    gpu.give_back(memory);
    Ok(())
}
