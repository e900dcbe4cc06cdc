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
mod device;
mod gaps;
mod kernels;
mod layout;
mod on_cpu;
mod programs;
mod results;
mod shared;
mod sizes;
mod source;
mod turns;

use soupstat_message::{Result, Stop};
pub use soupstat_opencl::Device;

use self::batch::Batch;
pub use self::device::{Gpu, devices};
use self::kernels::Failure;
#[cfg(test)]
pub(crate) use self::programs::totals_of;
use self::sizes::Sizes;
use crate::life::Start;
use crate::obstacle::Obstacle;
use crate::plan::{Outline, Plan};
use crate::supervisor::Supervisor;

/// About how many work-items keep one compute unit busy.
const ITEMS_TO_FILL: u64 = 256;

impl Gpu {
    /// Makes the device ready for a plan, and fails if it disagrees with the CPU about the first
    /// few of `runs` runs. A plan that meets an [`Obstacle`] needs no check.
    pub fn check(&self, plan: &Plan, runs: u64, stop: &dyn Stop) -> Result<()> {
        if Obstacle::of(&plan.outline()).is_some() {
            return Ok(());
        }
        let mut numbers: Vec<_> = (0..runs).take(self.programs.checked_runs(plan)).collect();
        loop {
            match self.programs.kernels_for(plan, &numbers, stop) {
                Err(Failure::NoRoom(_)) if numbers.len() > 1 => numbers.truncate(numbers.len() / 2),
                checked => return checked.map(drop).map_err(|failure| self.explain(failure)),
            }
        }
    }

    /// How many runs keep the whole device busy.
    pub(crate) fn runs_to_fill(&self, outline: &Outline) -> u64 {
        let sizes = Sizes::new(outline, self.device());
        let runs = self.device().compute_units * ITEMS_TO_FILL / sizes.layout.bands as u64;
        runs.clamp(1, self.most_runs(&sizes) as u64)
    }

    /// The host's memory for a thread's batch, which has at most `runs` runs.
    pub(crate) fn host_bytes(&self, outline: &Outline, runs: u64) -> usize {
        let sizes = Sizes::new(outline, self.device());
        sizes.host_bytes(self.most_runs(&sizes).min(runs as usize))
    }

    /// Simulates all runs of a plan that meets no [`Obstacle`].
    pub(crate) fn simulate(&self, plan: &Plan, supervisor: &mut dyn Supervisor) -> Result<()> {
        let mut sizes = Sizes::new(&plan.outline(), self.device());
        sizes.has_worlds_on_host |= matches!(plan.setup.start, Start::Stack(_));
        let mut numbers = Vec::new();
        loop {
            let more = self.most_runs(&sizes).saturating_sub(numbers.len());
            numbers.extend(std::iter::from_fn(|| supervisor.next_run()).take(more));
            if numbers.is_empty() {
                return Ok(());
            }
            let runs = numbers.len().min(self.most_runs(&sizes));
            let bytes = sizes.device_bytes(runs);
            let turn = self.memory_turns.wait(bytes, supervisor.stop())?;
            // Another thread may have found too little room meanwhile.
            let runs = runs.min(self.most_runs(&sizes));
            match self.simulate_batch(plan, &numbers[..runs], supervisor) {
                Ok(()) => drop(numbers.drain(..runs)),
                // Other programs may hold a part of the device's memory.
                Err(Failure::NoRoom(_)) if !turn.is_alone => self.hold_fewer_batches(),
                Err(Failure::NoRoom(_)) if runs > 1 => self.use_less_than(sizes.device_bytes(runs)),
                Err(failure) => return Err(self.explain(failure)),
            }
        }
    }

    fn simulate_batch(
        &self,
        plan: &Plan,
        numbers: &[u64],
        supervisor: &mut dyn Supervisor,
    ) -> std::result::Result<(), Failure> {
        let turn = self.stepping_turns.wait(1, supervisor.stop())?;
        let kernels = self.programs.kernels_for(plan, numbers, supervisor.stop())?;
        let mut memory = self.take_memory()?;
        let mut batch = Batch::new(plan, self.device(), &kernels, numbers, &mut memory);
        batch.simulate(supervisor)?;
        drop(turn);
        let outcomes = batch.read_outcomes(supervisor.stop())?;
        // Once some runs are handed over, the batch must not be tried again.
        batch.hand_over(&outcomes, supervisor).map_err(|failure| self.explain(failure))?;
        self.give_back(memory);
        Ok(())
    }
}
