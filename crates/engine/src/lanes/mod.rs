//! Steps small worlds side by side, with one run in each 64-bit word (lane) of a vector. A run that
//! is over is replaced by the next.
//!
//! Time passes in rounds. A round is the steps between two chances to start new runs, at most 24:
//!
//! ```text
//!           round 1        round 2        round 3
//! lane 0    run 0 ........|..............|....x     |      x  the run is over
//! lane 1    run 1 ...x    |run 4 ........|..........|
//! ```
//!
//! Runs start only between rounds, so that all lanes need their hashes (fingerprints) after the
//! same step. The counts of a step (its readings) are only stored. The tracker that follows a
//! lane's run gets the stored readings all at once, when it next needs a look at the cells or when
//! the round ends.

mod batch;
mod layout;
mod step;
mod worlds;

use std::ops::Range;

use soupstat_message::Result;

pub(crate) use self::layout::LaneLayout;
pub(crate) use self::step::BatchStep;
use self::worlds::{LaneWorlds, MAX_ROUND};
use super::plan::Plan;
use super::supervisor::{Order, Supervisor};
use super::tracker::{Tracker, mark_interval};
use crate::feature::Feature;
use crate::life::{Boundary, Grid};
use crate::quantity::Quantity::{Activity, Damage, Population, Unrest};

pub(crate) fn offers(feature: Feature) -> bool {
    match feature {
        Feature::Boundary(Boundary::Dead | Boundary::Torus)
        | Feature::Synchrony
        | Feature::Noise
        | Feature::Chances
        | Feature::Count(Population | Activity | Unrest | Damage)
        | Feature::Squares
        | Feature::Settling
        | Feature::OneWorld
        | Feature::AnyWorlds
        | Feature::SettledWorld => true,
        Feature::Boundary(Boundary::Plane) => false,
    }
}

/// Whether a world on this grid is small enough for a lane.
pub(crate) fn fits(grid: Grid) -> bool {
    LaneLayout::fits(grid)
}

/// A run that holds a lane.
struct LaneRun {
    number: u64,
    tracker: Tracker<Vec<u64>>,
    /// How many steps of this round the tracker has been given.
    seen: usize,
    /// The step of this round after which the tracker next needs a look at the cells.
    look_at: usize,
}

struct LaneScheduler<'a> {
    plan: &'a Plan,
    supervisor: &'a mut dyn Supervisor,
    worlds: LaneWorlds<'a>,
    runs: Vec<Option<Box<LaneRun>>>,
    /// The steps in a round.
    round: usize,
}

/// Simulates runs on a grid that [`fits`] a lane.
pub(super) fn simulate(plan: &Plan, supervisor: &mut dyn Supervisor) -> Result<()> {
    let layout = LaneLayout::new(Grid::of(&plan.setup.condition));
    let mut scheduler = LaneScheduler {
        plan,
        supervisor,
        worlds: LaneWorlds::new(plan, layout),
        runs: (0..plan.backend.lanes()).map(|_| None).collect(),
        round: mark_interval(plan, MAX_ROUND as u32) as usize,
    };
    loop {
        scheduler.fill_lanes()?;
        let under_way = scheduler.runs.iter().flatten().count();
        if under_way == 0 {
            return Ok(());
        }
        scheduler.play_round()?;
        scheduler.follow_orders((under_way * scheduler.round) as u32)?;
    }
}

impl LaneScheduler<'_> {
    /// Starts or resumes a run in each empty lane, while the supervisor has any.
    fn fill_lanes(&mut self) -> Result<()> {
        for lane in 0..self.runs.len() {
            while self.runs[lane].is_none() {
                let Some(number) = self.supervisor.next_run() else { return Ok(()) };
                let saved = self.supervisor.saved(number)?;
                let world = &mut self.worlds.lane(lane, number);
                let tracker = Tracker::begin(self.plan, self.round as u32, saved, world)?;
                let is_over = tracker.is_over();
                self.runs[lane] = Some(Box::new(LaneRun { number, tracker, seen: 0, look_at: 0 }));
                if is_over {
                    self.finish(lane)?;
                }
            }
        }
        Ok(())
    }

    fn finish(&mut self, lane: usize) -> Result<()> {
        let Some(run) = self.runs[lane].take() else { return Ok(()) };
        self.worlds.vacate(lane);
        self.supervisor.finish(run.tracker.finish(run.number))
    }

    fn play_round(&mut self) -> Result<()> {
        let last_step = self.round - 1;
        if self.runs.iter().flatten().any(|run| run.tracker.may_rewind()) {
            let generation = |lane: usize| Some(self.runs[lane].as_ref()?.tracker.generation());
            self.worlds.keep_rewind_point(generation);
        }
        let mut next_look = last_step;
        for run in self.runs.iter_mut().flatten() {
            run.seen = 0;
            run.look_at = last_step.min(run.tracker.quiet_steps());
            next_look = next_look.min(run.look_at);
        }
        for step in 0..=last_step {
            self.worlds.step(step);
            if step == next_look {
                next_look = self.look(step)?;
            }
        }
        Ok(())
    }

    /// Updates the trackers that are due at this step, and gives the next step at which one is due.
    fn look(&mut self, step: usize) -> Result<usize> {
        let mut next_look = usize::MAX;
        for lane in 0..self.runs.len() {
            let Some(run) = &mut self.runs[lane] else { continue };
            debug_assert!(run.seen <= step && step <= run.look_at);
            if run.look_at == step {
                let (worlds, first) = (&mut self.worlds, run.seen);
                let values = |quantity, steps: Range<usize>| {
                    worlds.values(quantity, first + steps.start..first + steps.end, lane)
                };
                run.tracker.skip(self.plan, step - first, values);
                let reading = worlds.reading(step, lane);
                run.tracker.observe(self.plan, reading, &mut worlds.lane(lane, run.number))?;
                if run.tracker.is_over() {
                    self.finish(lane)?;
                    continue;
                }
                run.seen = step + 1;
                run.look_at = (self.round - 1).min(run.seen + run.tracker.quiet_steps());
            }
            next_look = next_look.min(run.look_at);
        }
        Ok(next_look)
    }

    /// Polls the supervisor, and saves the runs under way if it orders that.
    fn follow_orders(&mut self, mut steps: u32) -> Result<()> {
        while let Order::Save = self.supervisor.poll(std::mem::take(&mut steps))? {
            for (lane, run) in self.runs.iter_mut().enumerate() {
                let Some(LaneRun { number, tracker, .. }) = run.as_deref_mut() else { continue };
                if tracker.can_be_saved() {
                    let world = &mut self.worlds.lane(lane, *number);
                    self.supervisor.save(*number, &mut |to| tracker.save(world, to))?;
                }
            }
        }
        Ok(())
    }
}
