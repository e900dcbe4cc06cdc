//! The scheduler for small worlds: one run in each vector lane, replaced as soon as it is over.

mod batch;
mod layout;
mod step;

use std::ops::Range;

use self::batch::{Batch, PerLane};
use self::layout::Layout;
use super::watch::{self, Outcome, Reading, Subject, Watch};
use super::{Ending, Plan};
use crate::life::{Cells, Chance, Grid, Setup, ones};

/// The most steps in a round. Between rounds, lanes are refilled and a checkpoint is taken.
const MAX_ROUND: u32 = 24;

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
        let watch = Watch::new(plan, watch::interval(plan, MAX_ROUND));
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
    let round = watch::interval(plan, MAX_ROUND);
    while go_on(round * tenants.iter().flatten().count() as u32) {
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
        play_round(plan, &mut batch, &mut tenants, round, report);
    }
    Ending::Cancelled
}

fn play_round(
    plan: &Plan,
    batch: &mut Batch,
    tenants: &mut [Option<Tenant>],
    steps: u32,
    report: &mut dyn FnMut(u64, Outcome),
) {
    // Most lanes need a look only after the round's last step. A bit is set for the others.
    let needs_every_step = |lane: &Option<Tenant>| {
        lane.as_ref().is_some_and(|tenant| !tenant.watch.can_skim(steps - 1))
    };
    let watched =
        tenants.iter().rev().fold(0, |lanes, lane| lanes << 1 | u64::from(needs_every_step(lane)));
    let (last, all) = (steps as usize - 1, (1 << tenants.len()) - 1);
    let mut populations = [PerLane::default(); MAX_ROUND as usize];
    for step in 0..=last {
        populations[step] = batch.step();
        let changes = if plan.needs_changes() { batch.changes() } else { PerLane::default() };
        for index in ones(if step == last { all } else { watched }) {
            let Some(tenant) = &mut tenants[index] else { continue };
            if watched >> index & 1 == 0 {
                tenant.watch.skim(populations[..last].iter().map(|lanes| lanes[index] as u32));
            }
            let mut population = populations[step][index];
            if let Some(chance) = &mut tenant.chance {
                batch.disturb(index, chance.next_step(), &mut population);
            }
            let reading = Reading { population: population as u32, changes: changes[index] as u32 };
            if tenant.observe(plan, batch, index, reading)
                && let Some(tenant) = tenants[index].take()
            {
                report(tenant.run, tenant.watch.into_outcome());
            }
        }
    }
}
