//! Does a few of a GPU's runs on the CPU: those that check the device, and those that it left undecided.

use soupstat_message::Result;

use super::kernels::Poll;
use crate::plan::{FinishedRun, Plan};
use crate::scheduler::Scheduler;
use crate::supervisor::{Order, Supervisor};

struct Listed<'a> {
    numbers: &'a [u64],
    started: usize,
    /// A place for each of the `numbers`.
    finished: Vec<FinishedRun>,
    poll: Poll<'a>,
}

/// Gives the runs in the order of their `numbers`.
pub(super) fn simulate<'a>(
    plan: &Plan,
    numbers: &'a [u64],
    poll: Poll<'a>,
) -> Result<Vec<FinishedRun>> {
    let mut listed = Listed { numbers, started: 0, finished: Vec::new(), poll };
    listed.finished.resize_with(numbers.len(), FinishedRun::default);
    if !numbers.is_empty() {
        Scheduler::for_few_runs(&plan.workload())?.simulate(plan, &mut listed)?;
    }
    Ok(listed.finished)
}

impl Supervisor for Listed<'_> {
    fn next_run(&mut self) -> Option<u64> {
        let number = self.numbers.get(self.started)?;
        self.started += 1;
        Some(*number)
    }

    fn poll(&mut self, steps: u32) -> Result<Order> {
        (self.poll)(steps).map(|()| Order::GoOn)
    }

    fn finish(&mut self, run: FinishedRun) -> Result<()> {
        let place = self.numbers[..self.started].iter().rposition(|&number| number == run.number);
        self.finished[place.expect("it was started")] = run;
        Ok(())
    }
}
