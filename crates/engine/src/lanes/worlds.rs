//! The worlds in all 64-bit words (lanes) of a vector, with their copies for measuring damage
//! (twins), their random numbers, and the counts of the latest steps (readings).

use std::ops::Range;

use soupstat_message::Result;

use super::batch::{Batch, Kept, PerLane};
use super::layout::LaneLayout;
use crate::life::{Cells, Chance, mix};
use crate::plan::Plan;
use crate::quantity::{Motion, Quantity, Reading};
use crate::tracker::{Rewindable, Snapshot, TrackedWorld};
use crate::vector::MAX_LANES;

/// The most steps in a round.
pub(super) const MAX_ROUND: usize = 24;

/// What is kept for each lane, besides its cells.
#[derive(Default)]
struct LaneState {
    chance: Option<Box<Chance>>,
    /// The run's generation in each of the batch's rewind points.
    rewind_points: [Option<u32>; 2],
}

pub(super) struct LaneWorlds<'a> {
    plan: &'a Plan,
    own: Batch,
    twins: Option<Batch>,
    lanes: Vec<LaneState>,
    reads_activity: bool,
    has_chance: bool,
    /// The readings of this round, indexed by quantity, step and lane.
    readings: Box<[[PerLane; MAX_ROUND]; Quantity::COUNT]>,
    /// For the own worlds and for the twins, whether each could have changed in the latest step.
    could_change: [[bool; MAX_LANES]; 2],
}

impl<'a> LaneWorlds<'a> {
    pub(super) fn new(plan: &'a Plan, layout: LaneLayout) -> Self {
        let batch =
            |counts_unrest| Batch::new(plan.backend, layout.clone(), plan.rule, counts_unrest);
        Self {
            plan,
            own: batch(plan.needs.includes(Quantity::Unrest)),
            twins: plan.has_twin().then(|| batch(false)),
            lanes: (0..plan.backend.lanes()).map(|_| LaneState::default()).collect(),
            reads_activity: plan.needs.includes(Quantity::Activity),
            has_chance: plan.setup.condition.has_random_steps(),
            readings: Box::default(),
            could_change: Default::default(),
        }
    }

    /// Steps all lanes, and keeps the readings as those of this step of the round.
    #[inline]
    pub(super) fn step(&mut self, step: usize) {
        let mut population = self.own.step(!self.has_chance);
        if self.reads_activity {
            self.readings[Quantity::Activity as usize][step] = self.own.activity();
        }
        if let Some(twins) = &mut self.twins {
            twins.step(false);
        }
        // Activity is what the rule alone would change, so it was read first. The other quantities
        // are read after chance has acted.
        if self.has_chance {
            self.disturb();
            population = self.own.population();
        }
        self.readings[Quantity::Population as usize][step] = population;
        if self.own.counts_unrest() {
            self.readings[Quantity::Unrest as usize][step] = self.own.unrest();
        }
        if let Some(twins) = &self.twins {
            self.readings[Quantity::Damage as usize][step] = self.own.damage(twins);
        }
    }

    /// Makes the last step a random one. A twin gets the same draws as its run.
    fn disturb(&mut self) {
        let mut draws = [None; MAX_LANES];
        for (draws, state) in draws.iter_mut().zip(&mut self.lanes) {
            *draws = state.chance.as_mut().map(|chance| chance.next_step());
        }
        self.could_change[0] = self.own.disturb(&draws);
        if let Some(twins) = &mut self.twins {
            self.could_change[1] = twins.disturb(&draws);
        }
    }

    #[inline]
    pub(super) fn values(
        &self,
        quantity: Quantity,
        steps: Range<usize>,
        lane: usize,
    ) -> impl Iterator<Item = u32> {
        self.readings[quantity as usize][steps]
            .iter()
            .map(move |lanes| lanes[lane % MAX_LANES] as u32)
    }

    /// Gives a lane's whole reading. `step` must be the latest, since the motion is kept
    /// for no other.
    #[inline]
    pub(super) fn reading(&self, step: usize, lane: usize) -> Reading {
        let mut reading =
            Reading::from_fn(|quantity| self.readings[quantity as usize][step][lane] as u32);
        reading.motion = Motion::new(self.could_change[0][lane], self.could_change[1][lane]);
        reading
    }

    /// Copies all lanes. `generation` gives the generation in a lane, or None if the lane is empty.
    pub(super) fn keep_rewind_point(&mut self, generation: impl Fn(usize) -> Option<u32>) {
        self.own.keep_rewind_point();
        self.twins.iter_mut().for_each(Batch::keep_rewind_point);
        for (lane, state) in self.lanes.iter_mut().enumerate() {
            state.rewind_points = [state.rewind_points[1], generation(lane)];
        }
    }

    /// Empties a lane, so that no more random draws are made for it.
    pub(super) fn vacate(&mut self, lane: usize) {
        self.lanes[lane] = LaneState::default();
    }

    pub(super) fn lane(&mut self, index: usize, run: u64) -> Lane<'_, 'a> {
        Lane { worlds: self, index, run }
    }
}

/// One lane, as its tracker sees it.
pub(super) struct Lane<'w, 'a> {
    worlds: &'w mut LaneWorlds<'a>,
    index: usize,
    run: u64,
}

impl Lane<'_, '_> {
    fn copy(&self, kept: Kept) -> Snapshot<Vec<u64>> {
        let copy = |batch: &Batch| batch.copy(self.index, kept);
        Snapshot { own: copy(&self.worlds.own), twin: self.worlds.twins.as_ref().map(copy) }
    }

    fn reset_state(&mut self, generation: u32) {
        let chance = self.worlds.plan.setup.chance(self.run, generation);
        self.worlds.lanes[self.index] = LaneState { chance, rewind_points: [None; 2] };
    }
}

impl Rewindable for Lane<'_, '_> {
    type Cells = Vec<u64>;

    fn restore(&mut self, generation: u32, snapshot: Snapshot<Vec<u64>>) {
        self.reset_state(generation);
        self.worlds.own.restore(self.index, &snapshot.own);
        if let Some((twins, twin)) = self.worlds.twins.as_mut().zip(snapshot.twin) {
            twins.restore(self.index, &twin);
        }
    }

    fn snapshot(&self) -> Snapshot<Vec<u64>> {
        self.copy(Kept::Now)
    }

    fn take_rewind_point(&mut self) -> Option<(u32, Snapshot<Vec<u64>>)> {
        let generation = self.worlds.lanes[self.index].rewind_points[0]?;
        Some((generation, self.copy(Kept::RewindPoint)))
    }

    fn fingerprint(&mut self, salt: u64, with_twin: bool) -> u64 {
        let twins = self.worlds.twins.as_mut().filter(|_| with_twin);
        let of_twin = twins.map_or(0, |twins| twins.fingerprint(self.index, salt));
        mix(self.worlds.own.fingerprint(self.index, salt), of_twin)
    }
}

impl TrackedWorld for Lane<'_, '_> {
    const SAVED_AS: &'static str = "lanes 1";

    fn restart(&mut self) -> Result<Reading> {
        self.reset_state(0);
        let LaneWorlds { plan, own, twins, .. } = &mut self.worlds;
        let population = own.start(self.index, &plan.setup, self.run)?;
        if let Some(twins) = twins {
            twins.restore(self.index, &own.copy(self.index, Kept::Now));
            twins.flip(self.index, plan.setup.twin_cell());
        }
        Ok(Reading::first(population))
    }

    fn previous_snapshot(&self) -> Snapshot<Vec<u64>> {
        self.copy(Kept::StepBefore)
    }

    fn cells(&self) -> Cells {
        self.worlds.own.cells(self.index)
    }
}
