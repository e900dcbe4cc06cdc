//! The scheduler for small worlds: one run in each vector lane, replaced as soon as it is over.

mod batch;
mod layout;
mod step;

use std::ops::Range;

use self::{batch::Batch, layout::Layout};
use super::watch::{BASE_INTERVAL, Outcome, Reading, Subject, Watch};
use super::{Ending, Plan};
use crate::life::{Cells, Chance, Grid, Setup};

/// Whether worlds on this grid get a lane each.
pub(super) fn suits(grid: Grid) -> bool {
    Layout::new(grid).is_some()
}

/// A run that holds a lane.
struct Tenant {
    run: u64,
    watch: Watch<Vec<u64>>,
    chance: Option<Box<Chance>>,
    /// The run's generation in each of the batch's checkpoints.
    checkpoints: [Option<u32>; 2],
}

/// One lane of the batch, as its watch sees it.
struct Lane<'a> {
    batch: &'a mut Batch,
    index: usize,
    setup: &'a Setup,
    run: u64,
    checkpoints: &'a mut [Option<u32>; 2],
}

impl Subject for Lane<'_> {
    type Snapshot = Vec<u64>;

    fn fingerprint(&mut self, salt: u64) -> u64 {
        self.batch.fingerprint(self.index, salt)
    }

    fn save(&self) -> Vec<u64> {
        self.batch.save(self.index)
    }

    fn restore(&mut self, snapshot: Vec<u64>) {
        self.batch.restore(self.index, &snapshot);
    }

    fn restart(&mut self) -> u32 {
        *self.checkpoints = [None; 2];
        self.batch.start(self.index, self.setup, self.run) as u32
    }

    fn take_checkpoint(&mut self) -> Option<(u32, Vec<u64>)> {
        self.checkpoints[0].map(|generation| (generation, self.batch.older_checkpoint(self.index)))
    }

    fn cells(&self) -> Cells {
        self.batch.cells(self.index)
    }
}

impl Tenant {
    fn move_in(plan: &Plan, batch: &mut Batch, index: usize, run: u64) -> Self {
        let watch = Watch::new(plan, BASE_INTERVAL);
        let mut tenant =
            Self { run, watch, chance: plan.setup.chance(run), checkpoints: [None; 2] };
        let population = batch.start(index, &plan.setup, run) as u32;
        tenant.observe(plan, batch, index, Reading { population, changes: 0 });
        tenant
    }

    /// Whether the run is over.
    #[inline]
    fn observe(&mut self, plan: &Plan, batch: &mut Batch, index: usize, reading: Reading) -> bool {
        let (setup, run, checkpoints) = (&plan.setup, self.run, &mut self.checkpoints);
        self.watch.observe(reading, &mut Lane { batch, index, setup, run, checkpoints })
    }
}

/// Simulates runs on a grid that [`suits`] lanes.
pub(super) fn simulate(
    plan: &Plan,
    mut runs: Range<u64>,
    go_on: &dyn Fn(u32) -> bool,
    report: &mut dyn FnMut(u64, Outcome),
) -> Ending {
    let layout = Layout::new(plan.setup.condition.grid()).expect("the grid suits lanes");
    let mut batch = Batch::new(plan.backend, layout, &plan.setup);
    let mut tenants: Vec<Option<Tenant>> = (0..batch.lanes).map(|_| None).collect();
    while go_on(BASE_INTERVAL * tenants.iter().flatten().count() as u32) {
        // Runs start only here, so that all lanes want their fingerprints after the same step.
        for (index, lane) in tenants.iter_mut().enumerate().filter(|(_, lane)| lane.is_none()) {
            *lane = runs.next().map(|run| Tenant::move_in(plan, &mut batch, index, run));
        }
        if tenants.iter().all(Option::is_none) {
            return Ending::Complete;
        }
        batch.take_checkpoint();
        for tenant in tenants.iter_mut().flatten() {
            tenant.checkpoints = [tenant.checkpoints[1], Some(tenant.watch.generation())];
        }
        for _ in 0..BASE_INTERVAL {
            let mut populations = batch.step();
            let changes = if plan.needs_changes() { batch.changes() } else { Default::default() };
            for (index, lane) in tenants.iter_mut().enumerate() {
                let Some(tenant) = lane else { continue };
                if let Some(chance) = &mut tenant.chance {
                    batch.disturb(index, chance.next_step(), &mut populations[index]);
                }
                let reading = Reading {
                    population: populations[index] as u32,
                    changes: changes[index] as u32,
                };
                if tenant.observe(plan, &mut batch, index, reading)
                    && let Some(tenant) = lane.take()
                {
                    report(tenant.run, tenant.watch.into_outcome());
                }
            }
        }
    }
    Ending::Cancelled
}
