//! Follows one run, however its world is stepped: records what is needed of it, decides when it has
//! settled and when it is over, and saves it midway.

mod cycle;
mod frames;
mod lap;
mod population_period;
mod record;
mod world;

use std::io::{self, Write};
use std::ops::Range;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use soupstat_message::Result;

pub(super) use self::cycle::{CycleSearch, Sought, Verdict};
use self::frames::Frames;
use self::population_period::{MAX_PERIOD, PopulationPeriod};
use self::record::Record;
pub(super) use self::world::{Rewindable, Snapshot, TrackedWorld};
use super::plan::{FinishedRun, Plan, Settling};
use super::quantity::{Quantity, Reading};
use super::saving::{read_state, write_state};
use crate::life::{Boundary, Cells};

/// The shortest interval between marks. The common periods of ash divide it, so they show as two
/// equal fingerprints in a row.
pub(super) const BASE_INTERVAL: u32 = 12;

/// Gives the generations between marks, the fingerprints that the search for a cycle keeps. A long
/// run can afford to notice its cycle later, so its interval is longer, up to `most`.
pub(super) fn mark_interval(plan: &Plan, most: u32) -> u32 {
    (BASE_INTERVAL * (plan.timeline.last / 600)).clamp(BASE_INTERVAL, most)
}

/// Builds the results of a run that needs no quantity but the population. `populations` gives the
/// values for a range of generations. They must be known up to the run's first repeat, or else up
/// to its last generation.
pub(super) fn run_from_populations<I: Iterator<Item = u32>>(
    plan: &Plan,
    number: u64,
    repeat: Option<Settling>,
    populations: impl Fn(Range<usize>) -> I,
) -> FinishedRun {
    let timeline = &plan.timeline;
    let settling =
        repeat.filter(|repeat| plan.needs.settling && repeat.at + repeat.period <= timeline.last);
    let mut record = Record::new(plan);
    let known = repeat.map_or(timeline.last, |repeat| repeat.at);
    record.add_all(timeline, 0, known + 1, |_, generations| populations(generations));
    if let Some(Settling { at, period }) = repeat {
        record.expect_cycle(timeline, at, period);
        let lap = populations(at as usize + 1..(at + period) as usize + 1);
        for (generation, population) in (at + 1..).zip(lap) {
            let mut reading = Reading::default();
            reading[Quantity::Population] = population;
            record.add(timeline, generation, reading);
        }
    }
    let mut run = FinishedRun { number, settling, ..FinishedRun::default() };
    record.finish(&mut run);
    run
}

/// What the tracker is looking for.
#[derive(Serialize, Deserialize)]
enum Watching<C> {
    /// A bounded world repeats.
    Cycle(CycleSearch<C>),
    /// On the plane, the population repeats.
    Population(Box<PopulationPeriod>),
    /// With random steps but no noise, no cell can change.
    Stillness,
    /// Only the record is still to be completed.
    Nothing,
}

/// Follows one run. `C` is the type of the scheduler's copy of a world's cells.
#[derive(Serialize, Deserialize)]
pub(super) struct Tracker<C> {
    /// The generation that was observed last.
    generation: u32,
    /// Whether the world was just resumed, and so holds the generation before `generation`.
    is_resuming: bool,
    /// Whether the world came to its generation by a step, so that the one before can be saved.
    has_stepped: bool,
    /// The generations between marks.
    interval: u32,
    /// Chooses the hash function of the fingerprints. It changes after each false alarm.
    salt: u64,
    watching: Watching<C>,
    settling: Option<Settling>,
    settled_world: Option<Cells>,
    record: Record,
    frames: Frames,
    /// Set once a run on the plane is proved to repeat. The run is then nearly over, and is not
    /// saved.
    #[serde(skip)]
    proof: Option<Proof>,
}

/// The knowledge that the readings of a run on the plane repeat for ever.
#[derive(Clone, Copy)]
struct Proof {
    period: u32,
    /// The populations up to this generation tell when the run settled.
    last_needed: u32,
}

impl<C: PartialEq + Serialize + DeserializeOwned> Tracker<C> {
    /// Starts a run, or resumes it from what [`Tracker::save`] wrote. The run may be over at once.
    pub(super) fn begin<S: TrackedWorld<Cells = C>>(
        plan: &Plan,
        interval: u32,
        saved: Option<Vec<u8>>,
        world: &mut S,
    ) -> Result<Self> {
        let saved = saved.and_then(|bytes| read_state::<(Self, Snapshot<C>)>(S::SAVED_AS, &bytes));
        let Some(((mut tracker, previous), squares)) = saved else {
            return Self::start(plan, interval, 0, world);
        };
        tracker.record.squares = squares;
        world.restore(tracker.generation - 1, previous);
        Ok(Self { is_resuming: true, has_stepped: false, ..tracker })
    }

    fn start(
        plan: &Plan,
        interval: u32,
        salt: u64,
        world: &mut impl TrackedWorld<Cells = C>,
    ) -> Result<Self> {
        let condition = plan.setup.condition;
        let watching = match (condition.boundary, plan.needs.settling) {
            (Boundary::Plane, true) => Watching::Population(Box::default()),
            (Boundary::Plane, false) => Watching::Nothing,
            _ if plan.ends_in_stillness() => Watching::Stillness,
            _ if condition.has_random_steps() => Watching::Nothing,
            (_, true) => {
                let sought = Sought::FirstRepeat { last: plan.timeline.last };
                Watching::Cycle(CycleSearch::new(sought, interval, salt))
            }
            (_, false) => Watching::Cycle(CycleSearch::new(Sought::AnyRepeat, interval, salt)),
        };
        let mut tracker = Self {
            generation: 0,
            is_resuming: false,
            has_stepped: false,
            interval,
            salt,
            watching,
            settling: None,
            settled_world: None,
            record: Record::new(plan),
            frames: Frames::new(&plan.needs.worlds),
            proof: None,
        };
        tracker.look(plan, world.restart()?, world)?;
        Ok(tracker)
    }

    pub(super) fn can_be_saved(&self) -> bool {
        self.has_stepped && self.proof.is_none()
    }

    /// Saves the tracker with the cells of the previous generation. A resumed run steps from there,
    /// since the next unrest needs both generations.
    pub(super) fn save<S: TrackedWorld<Cells = C>>(
        &mut self,
        world: &mut S,
        to: &mut dyn Write,
    ) -> io::Result<()> {
        debug_assert!(self.can_be_saved());
        if let Watching::Cycle(search) = &mut self.watching {
            search.adopt_rewind_point(world);
        }
        write_state(S::SAVED_AS, &(&*self, world.previous_snapshot()), &self.record.squares, to)
    }

    /// The generation that the world holds.
    pub(super) fn generation(&self) -> u32 {
        self.generation - u32::from(self.is_resuming)
    }

    /// When the run settled. On the plane this is found when the world reaches the last
    /// generation, or an earlier one in the same phase.
    pub(super) fn settling(&self) -> Option<Settling> {
        self.settling
    }

    /// Whether a rewind point taken now could be of use.
    pub(super) fn may_rewind(&self) -> bool {
        matches!(&self.watching, Watching::Cycle(search) if search.may_rewind())
    }

    /// Whether the run goes on only to complete its series, sums and worlds.
    #[inline]
    fn is_only_recording(&self) -> bool {
        match &self.watching {
            Watching::Cycle(search) => search.is_optional(),
            Watching::Nothing => true,
            Watching::Population(_) | Watching::Stillness => false,
        }
    }

    #[inline]
    pub(super) fn is_over(&self) -> bool {
        self.is_only_recording() && self.record.is_complete() && self.frames.due().is_none()
    }

    /// How many of the next steps need no look at the world, and can go to [`Tracker::skip`].
    #[inline]
    pub(super) fn quiet_steps(&self) -> usize {
        let mut next_look = match &self.watching {
            _ if self.is_resuming || self.record.is_taking_a_cycle() => 0,
            Watching::Cycle(search) => search.due,
            Watching::Nothing => u32::MAX,
            Watching::Population(_) => match self.proof {
                Some(proof) => proof.last_needed,
                None =>
                // The last reading comes at most two steps after the last generation.
                {
                    self.record.last.saturating_sub(2)
                }
            },
            Watching::Stillness => 0,
        };
        if self.is_only_recording() {
            next_look = next_look.min(self.record.last);
        }
        next_look = next_look.min(self.frames.due().unwrap_or(u32::MAX));
        next_look.saturating_sub(self.generation + 1) as usize
    }

    /// Records `steps` steps that need no look at the world. `values` gives a quantity's values for
    /// a range of those steps, which are numbered from 0.
    #[inline]
    pub(super) fn skip<I: Iterator<Item = u32>>(
        &mut self,
        plan: &Plan,
        steps: usize,
        values: impl Fn(Quantity, Range<usize>) -> I,
    ) {
        debug_assert!(steps <= self.quiet_steps());
        if steps > 0 {
            if let Watching::Population(populations) = &mut self.watching {
                values(Quantity::Population, 0..steps).for_each(|value| populations.add(value));
            }
            self.record.add_all(&plan.timeline, self.generation + 1, steps as u32, values);
            self.generation += steps as u32;
        }
    }

    /// Records one step and looks at the world. The world may be put back to an earlier
    /// generation.
    #[inline]
    pub(super) fn observe(
        &mut self,
        plan: &Plan,
        reading: Reading,
        world: &mut impl TrackedWorld<Cells = C>,
    ) -> Result<()> {
        self.has_stepped = true;
        if std::mem::take(&mut self.is_resuming) {
            return Ok(());
        }
        self.generation += 1;
        self.look(plan, reading, world)
    }

    #[inline]
    fn look(
        &mut self,
        plan: &Plan,
        reading: Reading,
        world: &mut impl TrackedWorld<Cells = C>,
    ) -> Result<()> {
        let generation = self.generation;
        self.record.add(&plan.timeline, generation, reading);
        self.offer_frames(plan, world);
        match &mut self.watching {
            Watching::Cycle(search) if generation >= search.due => {
                let sought = search.sought;
                let verdict = search.observe(generation, reading[Quantity::Population], world);
                return self.follow(plan, sought, verdict, world);
            }
            Watching::Population(populations) => {
                let last = plan.timeline.last;
                populations.add(reading[Quantity::Population]);
                if generation == self.proof.map_or(last, |proof| proof.last_needed) {
                    if let Some(proof) = self.proof {
                        populations.repeat_until(last, proof.period);
                    }
                    self.settling = populations.settling();
                    self.watching = Watching::Nothing;
                }
            }
            Watching::Stillness if generation > 0 => self.check_stillness(plan, reading, world),
            Watching::Cycle(_) | Watching::Stillness | Watching::Nothing => {}
        }
        Ok(())
    }

    #[inline]
    fn offer_frames(&mut self, plan: &Plan, world: &impl TrackedWorld) {
        self.frames.offer(self.generation, |index| world.cells_at(plan.needs.worlds[index]));
    }

    /// Declares that a world on the plane repeats from the present generation on, apart from the
    /// places of its ships. Does nothing if the run is about to end anyway.
    pub(super) fn expect_period(&mut self, plan: &Plan, period: u32, world: &impl TrackedWorld) {
        let last = plan.timeline.last;
        let compared = self.generation + MAX_PERIOD as u32 + period;
        if self.proof.is_some() || compared > last {
            return;
        }
        self.proof = Some(Proof { period, last_needed: compared + (last - compared) % period });
        self.record.expect_cycle(&plan.timeline, self.generation, period);
        self.frames.expect_cycle(self.generation, period);
        self.offer_frames(plan, world);
    }

    fn check_stillness(&mut self, plan: &Plan, reading: Reading, world: &impl TrackedWorld) {
        // The reading tells whether the generation before could change.
        let before = self.generation - 1;
        if reading.motion.own_is_still() && plan.needs.settling {
            self.settling.get_or_insert(Settling { at: before, period: 1 });
        }
        if reading.motion.both_are_still() {
            self.record.expect_cycle(&plan.timeline, self.generation, 1);
            self.frames.expect_cycle(self.generation, 1);
            self.offer_frames(plan, world);
            self.watching = Watching::Nothing;
        } else if before == plan.timeline.last {
            self.watching = Watching::Nothing;
        }
    }

    /// Acts on a verdict of the search for a cycle.
    fn follow(
        &mut self,
        plan: &Plan,
        sought: Sought,
        verdict: Verdict,
        world: &mut impl TrackedWorld<Cells = C>,
    ) -> Result<()> {
        // A twin may go on changing after the run's own world has settled.
        let awaits_twin = plan.has_twin() && sought != Sought::AnyRepeat;
        match verdict {
            Verdict::Nothing => {}
            Verdict::WentBackTo(earlier) => (self.generation, self.has_stepped) = (earlier, false),
            Verdict::NeedsStart => {
                (self.generation, self.has_stepped) = (0, false);
                return self.look(plan, world.restart()?, world);
            }
            Verdict::OnCycle { period } => {
                if !awaits_twin {
                    self.record.expect_cycle(&plan.timeline, self.generation, period);
                }
                self.frames.expect_cycle(self.generation, period);
                self.offer_frames(plan, world);
            }
            Verdict::Confirmed(settling) => {
                if sought != Sought::AnyRepeat
                    && settling.at + settling.period <= plan.timeline.last
                {
                    self.settling = Some(settling);
                    // One period after settling, the world is again the one in which the run
                    // settled.
                    self.settled_world = (plan.needs.avalanches > 0).then(|| world.cells());
                }
                self.watching = if awaits_twin {
                    Watching::Cycle(CycleSearch::new(Sought::AnyRepeat, self.interval, self.salt))
                } else {
                    Watching::Nothing
                };
            }
            // What was filled in from the false cycle is wrong, so nothing is kept.
            Verdict::FalseAlarm => *self = Self::start(plan, self.interval, self.salt + 1, world)?,
            Verdict::NoCycle => self.watching = Watching::Nothing,
        }
        Ok(())
    }

    pub(super) fn finish(self, number: u64) -> FinishedRun {
        debug_assert!(self.is_over());
        let mut run = FinishedRun {
            number,
            worlds: self.frames.worlds,
            settling: self.settling,
            settled_world: self.settled_world,
            ..FinishedRun::default()
        };
        self.record.finish(&mut run);
        run
    }
}
