//! Does a few of a GPU's runs on the CPU: those that check the device, and those that it left
//! undecided.

use soupstat_message::{Result, Stop};

use crate::plan::{FinishedRun, Plan};
use crate::scheduler::Scheduler;
use crate::supervisor::ListedRuns;

/// Gives the runs in the order of their `numbers`.
pub(super) fn simulate(plan: &Plan, numbers: &[u64], stop: &dyn Stop) -> Result<Vec<FinishedRun>> {
    let mut listed = ListedRuns::new(numbers, stop);
    if !numbers.is_empty() {
        Scheduler::for_few_runs(&plan.outline())?.simulate(plan, &mut listed)?;
    }
    Ok(listed.finished)
}
