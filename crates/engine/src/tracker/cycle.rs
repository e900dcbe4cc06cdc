//! Finds exactly when a bounded world first repeats, for any period and in little memory.
//!
//! ```text
//! 0              settled_at
//! |--- transient ---|--- period ---|--- period ---|--- period ---|
//! m    m    m    m    m    m    m    m    M=======================>   1 search, 2 lap
//!           <-- back to a rewind point, or to 0
//!           ------->|                                                 3 seek
//!                   |=============>|                                  4 confirm
//! ```
//!
//! 1. **Search.** Every few generations the world's fingerprint is kept, as a *mark* (m above). A
//!    fingerprint that matches a mark (M) proposes a cycle. Past the last generation the search
//!    goes on for one spacing of the marks, and looks at every generation: a world that repeated
//!    in time must then match a mark.
//! 2. **Lap.** A *lap* is one trip around the cycle. The world runs until that fingerprint
//!    returns, which gives the period.
//! 3. **Seek.** The world goes back to before the cycle, and runs until it first matches the lap.
//!    Only some phases of a long lap were kept, so that match may come late. A second lap then
//!    keeps just the phases that were passed unchecked, and the world seeks once more.
//! 4. **Confirm.** One period later its cells must be the same again.
//!
//! Different fingerprints prove that worlds differ, and only the cells prove that they are equal.
//! If the cells differ, the run starts over with another hash function.

use serde::{Deserialize, Serialize};

use super::lap::{Lap, Likeness};
use super::world::{Rewindable, Snapshot};
use crate::plan::Settling;

/// The most marks that are kept. At this number they are thinned out.
const MAX_MARKS: usize = 256;

/// What a [`CycleSearch`] looks for.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Sought {
    /// The first repeat of the run's own world, if it comes by generation `last`.
    FirstRepeat { last: u32 },
    /// Any repeat of the world together with its twin. Finding one only serves to skip the rest of
    /// the run.
    AnyRepeat,
}

/// What the search concludes from one generation.
pub(crate) enum Verdict {
    Nothing,
    /// The world now holds this earlier generation.
    WentBackTo(u32),
    /// The world must be restarted, and its generation 0 observed.
    NeedsStart,
    /// From this generation on, the world seems to repeat.
    OnCycle {
        period: u32,
    },
    /// A comparison of the cells has confirmed the cycle.
    Confirmed(Settling),
    /// Equal fingerprints had different cells.
    FalseAlarm,
    /// The world does not repeat by the last generation.
    NoCycle,
}

/// An earlier generation, kept to see whether the world comes back to it.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Mark {
    generation: u32,
    likeness: Likeness,
}

/// The stage of the search, as in the diagram above.
#[derive(Serialize, Deserialize)]
enum Phase<C> {
    Search,
    Lap {
        start: Mark,
    },
    /// All generations before `unchecked` are known to be off the cycle.
    Seek {
        unchecked: u32,
    },
    SecondLap {
        end: u32,
    },
    Confirm {
        at: u32,
        cells: Snapshot<C>,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct CycleSearch<C> {
    pub(super) sought: Sought,
    /// The generations from one new mark to the next.
    interval: u32,
    salt: u64,
    phase: Phase<C>,
    /// The next generation that [`CycleSearch::observe`] must be shown.
    pub(crate) due: u32,
    marks: Vec<Mark>,
    /// The widest gap between two neighbouring marks, which grows as they are thinned out.
    spacing: u32,
    /// An earlier generation and its cells, from which the seek may start instead of generation 0.
    rewind_point: Option<(u32, Snapshot<C>)>,
    lap: Lap,
    period: u32,
}

impl<C: PartialEq> CycleSearch<C> {
    pub(crate) fn new(sought: Sought, interval: u32, salt: u64) -> Self {
        Self {
            sought,
            interval,
            salt,
            phase: Phase::Search,
            due: 0,
            marks: Vec::new(),
            spacing: interval,
            rewind_point: None,
            lap: Lap::default(),
            period: 0,
        }
    }

    pub(crate) fn may_rewind(&self) -> bool {
        self.sought != Sought::AnyRepeat && matches!(self.phase, Phase::Search)
    }

    /// Whether nothing is lost by ending the run now.
    pub(super) fn is_optional(&self) -> bool {
        self.sought == Sought::AnyRepeat && !matches!(self.phase, Phase::Confirm { .. })
    }

    /// Takes over the world's rewind point, so that it is saved with the search.
    pub(super) fn adopt_rewind_point(&mut self, world: &mut impl Rewindable<Cells = C>) {
        if self.may_rewind()
            && let Some(newer) = world.take_rewind_point()
        {
            self.rewind_point = Some(newer);
        }
    }

    /// Looks at the world in one generation. The caller must show it every generation from `due`
    /// on.
    pub(crate) fn observe(
        &mut self,
        generation: u32,
        population: u32,
        world: &mut impl Rewindable<Cells = C>,
    ) -> Verdict {
        match self.phase {
            Phase::Search => self.search(generation, population, world),
            Phase::Lap { start } => {
                if population == start.likeness.population && self.matches(world, start.likeness) {
                    self.period = generation - start.generation;
                    return self.end_lap(generation, world);
                }
                self.offer_to_lap(generation, population, world);
                // The mark that was matched is at most `start.generation` steps back.
                let is_overdue = generation >= 2 * start.generation;
                if is_overdue { Verdict::FalseAlarm } else { Verdict::Nothing }
            }
            Phase::Seek { unchecked } => match self.lap.expected(generation, self.period) {
                None => Verdict::Nothing,
                Some(lap) if population != lap.population || !self.matches(world, lap) => {
                    self.phase = Phase::Seek { unchecked: generation + 1 };
                    Verdict::Nothing
                }
                Some(_) if self.lap.has_gaps() && unchecked < generation => {
                    self.lap = Lap::whole_from(unchecked + self.period);
                    self.phase = Phase::SecondLap { end: generation + self.period };
                    Verdict::Nothing
                }
                Some(_) => self.begin_confirming(generation, world),
            },
            Phase::SecondLap { end } => {
                self.offer_to_lap(generation, population, world);
                if generation < end { Verdict::Nothing } else { self.seek_from_start() }
            }
            Phase::Confirm { at, .. } if generation < at + self.period => Verdict::Nothing,
            Phase::Confirm { at, ref cells } => {
                if world.is_like(cells, self.sought == Sought::AnyRepeat) {
                    Verdict::Confirmed(Settling { at, period: self.period })
                } else {
                    Verdict::FalseAlarm
                }
            }
        }
    }

    fn offer_to_lap(
        &mut self,
        generation: u32,
        population: u32,
        world: &mut impl Rewindable<Cells = C>,
    ) {
        let (salt, with_twin) = (self.salt, self.sought == Sought::AnyRepeat);
        self.lap.offer(generation, || Likeness {
            population,
            fingerprint: world.fingerprint(salt, with_twin),
        });
    }

    /// Whether the world has an earlier fingerprint.
    fn matches(&self, world: &mut impl Rewindable<Cells = C>, earlier: Likeness) -> bool {
        let now = world.fingerprint(self.salt, self.sought == Sought::AnyRepeat);
        world.matches(now, earlier.fingerprint, self.salt)
    }

    fn search(
        &mut self,
        generation: u32,
        population: u32,
        world: &mut impl Rewindable<Cells = C>,
    ) -> Verdict {
        let is_mark = generation.is_multiple_of(self.interval);
        if is_mark || self.marks.iter().any(|mark| mark.likeness.population == population) {
            let fingerprint = world.fingerprint(self.salt, self.sought == Sought::AnyRepeat);
            let mark = Mark { generation, likeness: Likeness { population, fingerprint } };
            let is_back = |Mark { likeness: earlier, .. }: &Mark| {
                earlier.population == population
                    && world.matches(fingerprint, earlier.fingerprint, self.salt)
            };
            if self.marks.iter().any(is_back) {
                self.adopt_rewind_point(world);
                self.lap = Lap::thinning_from(generation);
                self.lap.offer(generation, || mark.likeness);
                self.phase = Phase::Lap { start: mark };
                self.due = 0;
                return Verdict::Nothing;
            }
            if is_mark {
                self.keep(mark);
            }
        }
        self.due = (generation + 1).next_multiple_of(self.interval);
        if let Sought::FirstRepeat { last } = self.sought {
            self.due = self.due.min(last);
            if generation >= last + self.spacing - 1 {
                return Verdict::NoCycle;
            }
        }
        Verdict::Nothing
    }

    fn keep(&mut self, mark: Mark) {
        if self.marks.len() == MAX_MARKS {
            while (mark.generation / self.spacing) as usize >= MAX_MARKS / 2 {
                self.spacing *= 2;
            }
            self.marks.retain(|mark| mark.generation.is_multiple_of(self.spacing));
        }
        self.marks.push(mark);
    }

    fn end_lap(&mut self, generation: u32, world: &mut impl Rewindable<Cells = C>) -> Verdict {
        if self.sought == Sought::AnyRepeat {
            return self.begin_confirming(generation, world);
        }
        if let Some((earlier, cells)) = self.rewind_point.take()
            && let Some(on_cycle) = self.lap.expected(earlier, self.period)
        {
            world.restore(earlier, cells);
            if !self.matches(world, on_cycle) {
                self.phase = Phase::Seek { unchecked: earlier + 1 };
                return Verdict::WentBackTo(earlier);
            }
        }
        self.seek_from_start()
    }

    fn seek_from_start(&mut self) -> Verdict {
        self.phase = Phase::Seek { unchecked: 0 };
        Verdict::NeedsStart
    }

    fn begin_confirming(&mut self, at: u32, world: &impl Rewindable<Cells = C>) -> Verdict {
        debug_assert!(self.period > 0);
        self.phase = Phase::Confirm { at, cells: world.snapshot() };
        Verdict::OnCycle { period: self.period }
    }
}
