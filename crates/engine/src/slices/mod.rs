//! Steps many small worlds side by side, with one run in each bit position of a vector (a slice).
//!
//! This layout wastes no bits and needs no shifts, and a run needs no work of its own while it
//! lasts. Each step overwrites the generation of two or six steps before, and notes in which worlds
//! the old and the new generation differ. The first step without a difference gives the exact
//! generation of settling, for the common periods.
//!
//! Time passes in rounds. A round is the steps between two chances to start new runs:
//!
//! ```text
//!            round 1     round 2     round 3
//! slice 0    run 0 ......|...........|....x      |    x  it repeats, or is past its end
//! slice 1    run 1 ..x   |run 256 ...|...........|
//! queue      0 1 2 … 256 …                            in order, from the oldest run under way
//! ```
//!
//! A run that slices cannot decide, as when its period is long, starts again in `lanes`. So does a
//! run that holds up the queue for too long. The whole queue is a fraction of a second's work, so
//! it is never saved, and a stop drops it.

mod counter;
mod history;
mod layout;
mod run;
mod step;
mod worlds;

use std::collections::VecDeque;

use soupstat_message::Result;

use self::history::{History, STEPS_AT_ONCE};
use self::layout::{Slice, SliceLayout, Slices};
use self::run::{RunStatus, SlicedRun};
use self::worlds::SlicedWorlds;
use super::lanes;
use super::plan::{Outline, Plan, Settling};
use super::supervisor::{SomeRuns, Supervisor};
use super::vector::Backend;
use crate::feature::Feature;
use crate::life::{Boundary, Condition, Grid, padded_cells};
use crate::quantity::Quantity::{Activity, Damage, Population, Unrest};
use crate::supervisor::poll_without_saving;

/// The most memory for the generations that are kept, which must stay in the cache.
const MAX_WORLD_BYTES: usize = 4 << 20;
/// The most recorded generations. With longer series, most of the time goes into filling them in
/// and adding them up.
const MAX_RECORDED: usize = 10_001;
/// The generation at which an undecided run moves to a lane. Unit tests use a lower limit.
const MAX_GENERATION: u32 = if cfg!(test) { 300 } else { 8000 };
/// The most runs in the queue, for each slice. Past that, the oldest runs move to lanes. Unit tests
/// use a lower limit.
const MAX_QUEUE: usize = if cfg!(test) { 4 } else { 16 };
/// Runs that need a lane wait until there are this many for each lane, to keep the lanes full.
const RUNS_PER_LANE: usize = 4;
/// The most later runs, for each slice, that may be handed over while a run waits for a lane. The
/// later runs cannot go into the tables before it.
const MAX_OVERTAKING: usize = 2;
/// If those later runs take more memory than this, only one for each slice is handed over.
const MAX_OVERTAKING_BYTES: usize = 16 << 20;
/// A step in one lane costs at most about as much as a step in this many slices.
const LANE_COST: u64 = 8;
/// The most runs that are handed over between two polls of the supervisor.
const RUNS_BETWEEN_POLLS: usize = 256;
/// The longest period that slices can detect. A run goes on for this many steps past its last
/// generation, to show whether it had repeated by then.
const LONGEST_PERIOD: u32 = 6;
/// The steps of a round are a multiple of this number, and so of every period that slices detect.
pub(super) const SHORTEST_ROUND: u32 = 2 * LONGEST_PERIOD;

/// How many runs are stepped at once.
pub(super) fn count(backend: Backend) -> usize {
    64 * backend.lanes()
}

/// Slices detect the periods that divide this number. In Life, a dead edge often leaves a period of
/// 3.
pub(super) fn longest_period(condition: &Condition) -> u32 {
    if condition.boundary == Boundary::Dead { LONGEST_PERIOD } else { 2 }
}

/// The generation by which every run has left its slice.
pub(super) fn horizon(last: u32) -> u32 {
    (last + LONGEST_PERIOD).min(MAX_GENERATION)
}

pub(crate) fn offers(feature: Feature) -> bool {
    match feature {
        Feature::Boundary(Boundary::Dead | Boundary::Torus)
        | Feature::Count(Population)
        | Feature::Squares
        | Feature::Settling
        | Feature::OneWorld => true,
        Feature::Boundary(Boundary::Plane)
        | Feature::Synchrony
        | Feature::Noise
        | Feature::Chances
        | Feature::Count(Activity | Unrest | Damage)
        | Feature::AnyWorlds
        | Feature::SettledWorld => false,
    }
}

/// Whether the worlds are small enough for slices, and their series short enough.
pub(crate) fn fits(outline: &Outline) -> bool {
    let Outline { condition, timeline, .. } = outline;
    // The runs that slices cannot decide go to lanes.
    lanes::fits(Grid::of(condition))
        && counter::can_count(condition.size.width, condition.size.height)
        && timeline.len() <= MAX_RECORDED
        && world_bytes(outline) <= MAX_WORLD_BYTES
}

/// The memory of the generations that are kept, for all slices.
fn world_bytes(&Outline { condition, backend, .. }: &Outline) -> usize {
    longest_period(condition) as usize
        * SliceLayout::new(Grid::of(condition)).len()
        * count(backend)
        / 8
}

/// All the memory that slices take for a plan that [`fits`] them.
pub(crate) fn bytes(outline: &Outline) -> usize {
    let &Outline { condition, timeline, needs, backend } = outline;
    let history = size_of::<u16>() * horizon(timeline.last) as usize * count(backend);
    // The queue is seldom more than half full.
    let kept = needs.worlds.len() * padded_cells(condition.size) as usize / 8;
    let queue = (size_of::<SlicedRun>() + kept) * MAX_QUEUE / 2 * count(backend);
    world_bytes(outline) + history + queue
}

/// How many later runs are handed over before a run that waits for a lane must get one.
fn most_overtaking(outline: &Outline) -> usize {
    let slices = count(outline.backend);
    (MAX_OVERTAKING_BYTES / outline.run_bytes()).clamp(slices, MAX_OVERTAKING * slices)
}

/// The most runs that are ever handed over before an earlier one.
pub(crate) fn most_waiting(outline: &Outline) -> usize {
    most_overtaking(outline) + 1
}

struct SliceScheduler<'a> {
    plan: &'a Plan,
    supervisor: &'a mut dyn Supervisor,
    layout: SliceLayout,
    worlds: SlicedWorlds,
    history: History,
    longest_period: u32,
    /// For each step of the round, the slices whose world differs from `longest_period` steps
    /// before.
    changes: Vec<Slices>,
    /// The slices that hold a run.
    busy: Slices,
    /// The runs that have not been handed over yet, the oldest first.
    queue: VecDeque<SlicedRun>,
    /// The number of runs that have left the queue.
    handed_over: usize,
    /// For each slice, the position of its run among all runs that have entered the queue.
    places: Vec<usize>,
    /// The runs that wait for a lane, each by its index in the condition.
    for_lanes: Vec<u64>,
    /// The position of the first run that waits for a lane.
    first_for_lanes: usize,
    most_overtaking: usize,
}

/// Simulates the runs of a plan that [`fits`] slices, in rounds of `round` steps.
pub(super) fn simulate(plan: &Plan, round: u32, supervisor: &mut dyn Supervisor) -> Result<()> {
    let condition = &plan.setup.condition;
    let (layout, longest_period) =
        (SliceLayout::new(Grid::of(condition)), longest_period(condition));
    debug_assert!(
        round.is_multiple_of(longest_period) && round.is_multiple_of(STEPS_AT_ONCE as u32)
    );
    let mut scheduler = SliceScheduler {
        plan,
        supervisor,
        layout,
        worlds: SlicedWorlds::new(plan, layout, longest_period as usize),
        history: History::new(plan.backend, (horizon(plan.timeline.last) + round) as usize),
        longest_period,
        changes: vec![Slices::default(); round as usize],
        busy: Slices::default(),
        queue: VecDeque::new(),
        handed_over: 0,
        places: vec![0; count(plan.backend)],
        for_lanes: Vec::new(),
        first_for_lanes: 0,
        most_overtaking: most_overtaking(&plan.outline()),
    };
    scheduler.play()
}

impl SliceScheduler<'_> {
    fn play(&mut self) -> Result<()> {
        loop {
            self.fill_slices()?;
            if self.queue.is_empty() {
                return self.run_in_lanes();
            }
            let steps = self.busy.len() * self.changes.len() as u32;
            let is_running_out = self.busy != Slices::all(self.plan.backend.lanes());
            self.play_round();
            self.release_repeating();
            self.release_old();
            if is_running_out {
                self.release_last_few();
            }
            self.hand_over()?;
            poll_without_saving(self.supervisor, steps)?;
        }
    }

    /// Gives the index in the queue of the run that holds a slice.
    fn index_in_queue(&self, slice: Slice) -> usize {
        self.places[slice.index(self.plan.backend.lanes())] - self.handed_over
    }

    fn fill_slices(&mut self) -> Result<()> {
        let (lanes, words) = (self.plan.backend.lanes(), self.layout.packed_words());
        let (free, mut filled) = (Slices::all(lanes).without(self.busy), Slices::default());
        let mut packed = vec![0; free.len() as usize * words];
        for (slice, world) in free.iter().zip(packed.chunks_exact_mut(words)) {
            let Some(number) = self.supervisor.next_run() else { break };
            self.layout.pack(&self.plan.setup, number, world)?;
            let first_population = self.plan.backend.accelerate(
                #[inline(always)]
                || world.iter().map(|word| word.count_ones()).sum(),
            );
            let (first_step, status) = (self.history.steps, RunStatus::UnderWay(None));
            self.places[slice.index(lanes)] = self.handed_over + self.queue.len();
            self.queue.push_back(SlicedRun {
                number,
                slice,
                first_step,
                first_population,
                status,
                world: None,
            });
            filled.insert(slice);
        }
        if !filled.is_empty() {
            self.worlds.put(filled, &packed);
            self.busy = self.busy.with(filled);
        }
        Ok(())
    }

    fn play_round(&mut self) {
        let round = self.changes.len();
        for step in 0..round {
            self.changes[step] = self.history.record(|digits| self.worlds.step(digits));
            // All runs start with a round, so they all reach the wanted generation at the same step
            // of one.
            if let [wanted] = self.plan.needs.worlds[..]
                && (wanted as usize - 1) % round == step
            {
                self.keep_worlds(wanted, self.changes[step]);
            }
        }
    }

    /// Copies each world that is in the wanted generation, or that repeats and will be the same
    /// then.
    fn keep_worlds(&mut self, wanted: u32, changed: Slices) {
        let mut due = Slices::default();
        for slice in self.busy.iter() {
            let run = &self.queue[self.index_in_queue(slice)];
            let generation = run.generation(&self.history);
            let repeats = !changed.contains(slice) && generation >= self.longest_period;
            if run.world.is_none() && (generation == wanted || repeats) {
                due.insert(slice);
            }
        }
        if !due.is_empty() {
            for (slice, cells) in due.iter().zip(self.worlds.cells(due)) {
                let index = self.index_in_queue(slice);
                self.queue[index].world = Some(cells);
            }
        }
    }

    /// Finds when the worlds began to repeat, and frees their slices.
    fn release_repeating(&mut self) {
        let round = self.changes.len();
        let repeating = self.busy.without(self.changes[round - 1]);
        // The period divides 6. It has the factor 3 if two steps change the world. It has the
        // factor 2 if three steps do, or if one step does where it lacks the factor 3.
        let with_thirds = self.worlds.changed_in(2, repeating);
        let with_halves = self.worlds.changed_in(1, repeating.without(with_thirds));
        let with_halves = with_halves.with(self.worlds.changed_in(3, with_thirds));
        for slice in repeating.iter() {
            let index = self.index_in_queue(slice);
            let run = &mut self.queue[index];
            let RunStatus::UnderWay(known) = run.status else { unreachable!("it holds a slice") };
            let repeat = known.unwrap_or_else(|| {
                // A world that repeats goes on doing so, so only the last quiet steps count. A
                // run's first steps were compared with the slice's previous run and mean nothing,
                // so the generation of settling has a floor of 0.
                let quiet =
                    self.changes.iter().rev().take_while(|changed| !changed.contains(slice));
                let first_quiet = run.generation(&self.history) + 1 - quiet.count() as u32;
                let factor = |slices: Slices, prime| if slices.contains(slice) { prime } else { 1 };
                Settling {
                    at: first_quiet.saturating_sub(self.longest_period),
                    period: factor(with_halves, 2) * factor(with_thirds, 3),
                }
            });
            if run.world.is_none() && !self.plan.needs.worlds.is_empty() {
                run.status = RunStatus::UnderWay(Some(repeat));
            } else {
                run.status = RunStatus::Repeats(repeat);
                self.busy.remove(slice);
            }
        }
    }

    /// Frees the slices of the oldest runs, if they are past their end or hold up the others.
    fn release_old(&mut self) {
        let last = self.plan.timeline.last;
        let too_many = self.queue.len().saturating_sub(MAX_QUEUE * self.places.len());
        for (index, run) in self.queue.iter_mut().enumerate() {
            let generation = run.generation(&self.history);
            if generation < horizon(last) && index >= too_many {
                break;
            }
            if let RunStatus::UnderWay(_) = run.status {
                let is_unsettled = generation >= last + LONGEST_PERIOD
                    && !run.may_have_repeated(&self.history, last as usize);
                run.status = if is_unsettled { RunStatus::Unsettled } else { RunStatus::NeedsLane };
                self.busy.remove(run.slice);
            }
        }
    }

    /// Moves the last few of many runs to lanes, if starting them again there is quicker than
    /// stepping all slices for their sake.
    fn release_last_few(&mut self) {
        let is_under_way = |run: &&mut SlicedRun| matches!(run.status, RunStatus::UnderWay(_));
        let has_had_many = self.handed_over + self.queue.len() > self.places.len() / 2;
        let Some(youngest) = self.queue.iter_mut().rfind(is_under_way) else { return };
        let horizon = u64::from(horizon(self.plan.timeline.last));
        let steps_left = horizon.saturating_sub(youngest.generation(&self.history).into());
        let in_lanes = u64::from(self.busy.len()) * horizon * LANE_COST;
        if has_had_many && in_lanes < steps_left * self.places.len() as u64 {
            self.queue
                .iter_mut()
                .filter(is_under_way)
                .for_each(|run| run.status = RunStatus::NeedsLane);
            self.busy = Slices::default();
        }
    }

    /// Takes the runs that have left their slices off the front of the queue. Each goes to the
    /// supervisor, or waits for a lane.
    fn hand_over(&mut self) -> Result<()> {
        while self.queue.front().is_some_and(|run| !matches!(run.status, RunStatus::UnderWay(_))) {
            let run = self.queue.pop_front().expect("the queue has a first run");
            self.handed_over += 1;
            let number = run.number;
            match run.finish(self.plan, &self.history) {
                Some(finished) => self.supervisor.finish(finished)?,
                None => self.for_lanes.push(number),
            }
            if self.for_lanes.is_empty() {
                self.first_for_lanes = self.handed_over;
            } else if self.for_lanes.len() >= RUNS_PER_LANE * self.plan.backend.lanes()
                || self.handed_over - self.first_for_lanes > self.most_overtaking
            {
                self.run_in_lanes()?;
            }
            if self.handed_over.is_multiple_of(RUNS_BETWEEN_POLLS) {
                poll_without_saving(self.supervisor, 0)?;
            }
        }
        Ok(())
    }

    fn run_in_lanes(&mut self) -> Result<()> {
        self.first_for_lanes = self.handed_over;
        let numbers = std::mem::take(&mut self.for_lanes);
        lanes::simulate(self.plan, &mut SomeRuns::new(numbers, self.supervisor))
    }
}
