//! A run on the plane: spaceships that need no stepping (the fleet), and the rest of the world (the
//! core), which is stepped.

use soupstat_message::Result;

use super::core::Core;
use super::core_cycle::{CoreCycle, CoreCycleSearch};
use super::fleet::{CHECK_INTERVAL, Fleet};
use super::ship_search::{self, QuickSearch};
use crate::census::common_period;
use crate::life::{Cells, Family, Point, Rect};
use crate::limits;
use crate::plan::Plan;
use crate::quantity::Reading;
use crate::tiles::TiledRun;
use crate::tracker::{Rewindable, Snapshot, TrackedWorld};

/// The generation at which the slow searches for rare ships and periods begin. Most soups are over
/// by then. Unit tests begin sooner.
const FIRST_SLOW_SEARCH: u32 = if cfg!(test) { 60 } else { 3000 };
/// The generation at which the search for periods begins under a rule that is not Life-like. There,
/// periods above 2 are often common.
const FIRST_EARLY_COPY: u32 = if cfg!(test) { 36 } else { 240 };

pub(super) struct PlaneRun<'a> {
    pub(super) core: Core<'a>,
    /// The offset from a cell's true place to its place in the core and the fleet.
    offset: Point,
    generation: u32,
    steps_since_check: u32,
    next_slow_search: u32,
    /// The generation of a run's first copy of the core, from which its period may be found.
    first_copy: u32,
    next_copy: u32,
    quick_search: QuickSearch,
    fleet: Fleet,
    cycle_search: CoreCycleSearch,
    /// The period with which the core and all readings repeat for ever, once that is proved.
    period: Option<u32>,
}

impl<'a> PlaneRun<'a> {
    pub(super) fn new(plan: &'a Plan) -> Self {
        // The start is centred on a tile in the middle of the board, so that it wakes few other
        // tiles.
        let Rect { x, y, width, height } = plan.setup.place;
        let centring = |start: i64, side: u32| 32 - start - i64::from(side / 2);
        let is_life_like = plan.setup.condition.rule.family() == Family::LifeLike;
        Self {
            core: Core::new(plan),
            offset: (centring(x, width), centring(y, height)),
            generation: 0,
            steps_since_check: 0,
            next_slow_search: 0,
            first_copy: if is_life_like { FIRST_SLOW_SEARCH } else { FIRST_EARLY_COPY },
            next_copy: 0,
            quick_search: QuickSearch::new(is_life_like),
            fleet: Fleet::default(),
            cycle_search: CoreCycleSearch::default(),
            period: None,
        }
    }

    pub(super) fn period(&self) -> Option<u32> {
        self.period
    }

    /// The most steps that [`PlaneRun::advance`] may take.
    pub(super) fn steps_at_once(&self) -> usize {
        // A large world in motion takes single steps, so that the supervisor is polled often
        // enough.
        if self.core.is_turbulent() {
            1
        } else {
            (CHECK_INTERVAL - self.steps_since_check) as usize
        }
    }

    /// Takes a step for each reading. Fails if the core outgrows its limit.
    pub(super) fn advance(&mut self, readings: &mut [Reading]) -> Result<()> {
        let of_ships = &self.fleet.readings[self.steps_since_check as usize..];
        readings.copy_from_slice(&of_ships[..readings.len()]);
        self.core.advance(self.generation, readings)?;
        self.generation += readings.len() as u32;
        self.steps_since_check += readings.len() as u32;
        if self.steps_since_check == CHECK_INTERVAL {
            self.steps_since_check = 0;
            self.check();
        }
        Ok(())
    }

    /// Lifts new ships, puts back those that may meet something, and tries to prove that the run
    /// repeats.
    fn check(&mut self) {
        let generation = self.generation;
        if self.period.is_some() {
            return self.fleet.look_ahead(generation);
        }
        let is_slow_search = generation >= self.next_slow_search;
        if !self.fleet.is_full() {
            let ships = if is_slow_search {
                ship_search::slow_search(&self.core, generation)
            } else {
                self.quick_search.find_ships(&self.core, generation)
            };
            for ship in ships {
                self.fleet.lift(ship, &mut self.core, generation);
            }
        }
        if self.fleet.check(&mut self.core, generation) {
            self.cycle_search = CoreCycleSearch::default();
        }
        self.period = self.prove_period();
        if is_slow_search {
            self.next_slow_search = generation + generation / 4;
        }
        if generation >= self.next_copy {
            // The gaps between copies of the core grow, so that any period fits in a gap in the
            // end.
            self.next_copy = generation + generation / 4;
            self.cycle_search.keep_copy(&self.core, generation);
        }
    }

    fn prove_period(&mut self) -> Option<u32> {
        let cycle = self.cycle_search.look(&self.core, self.generation)?;
        if !self.fleet.escapes(cycle.bounds, self.generation) {
            return None;
        }
        let period = self.fleet.periods().try_fold(cycle.period, common_period)?;
        (period <= limits::GENERATIONS).then_some(period)
    }

    /// The periods of the ships, if none of them will ever meet another or the core, which must
    /// repeat with `core_period`.
    pub(super) fn periods_of_escaping_ships(&self, core_period: u32) -> Option<Vec<u32>> {
        let reach = || CoreCycle::of(&self.core, core_period).bounds;
        let escape = self.period.is_some() || self.fleet.escapes(reach(), self.generation);
        escape.then(|| self.fleet.periods().collect())
    }

    /// Adds the ships to a copy of the core, which must already be in its true place.
    fn with_ships(&self, mut cells: Snapshot<Cells>, generation: u32) -> Snapshot<Cells> {
        self.fleet.draw(generation, self.way_back(), &mut cells);
        cells
    }

    /// The offset from the core's places back to the true ones.
    fn way_back(&self) -> Point {
        (-self.offset.0, -self.offset.1)
    }
}

fn moved(cells: Snapshot<Cells>, by: Point) -> Snapshot<Cells> {
    if by == (0, 0) {
        return cells;
    }
    Snapshot { own: cells.own.moved(by), twin: cells.twin.map(|twin| twin.moved(by)) }
}

impl Rewindable for PlaneRun<'_> {
    type Cells = Cells;

    fn restore(&mut self, generation: u32, snapshot: Snapshot<Cells>) {
        self.core.load(generation, moved(snapshot, self.offset));
        self.generation = generation;
        self.steps_since_check = 0;
        self.next_slow_search = FIRST_SLOW_SEARCH;
        self.next_copy = self.first_copy;
        self.fleet = Fleet::default();
        self.cycle_search = CoreCycleSearch::default();
        self.period = None;
    }

    fn snapshot(&self) -> Snapshot<Cells> {
        self.with_ships(self.core.snapshot(0, self.way_back()), self.generation)
    }

    fn take_rewind_point(&mut self) -> Option<(u32, Snapshot<Cells>)> {
        None
    }

    /// Gives the population, since no cycle is sought by fingerprints on the plane. Any value will
    /// do that is equal for equal worlds.
    fn fingerprint(&mut self, _: u64, _: bool) -> u64 {
        self.core.population().into()
    }
}

impl TrackedWorld for PlaneRun<'_> {
    /// A snapshot includes the ships, so a saved run has the same form as any other run on tiles.
    const SAVED_AS: &'static str = TiledRun::SAVED_AS;

    fn restart(&mut self) -> Result<Reading> {
        self.restore(0, self.core.tiles.start()?);
        Ok(Reading::first(self.core.population()))
    }

    fn previous_snapshot(&self) -> Snapshot<Cells> {
        self.with_ships(self.core.snapshot(1, self.way_back()), self.generation - 1)
    }

    fn cells(&self) -> Cells {
        self.cells_at(self.generation)
    }

    fn cells_at(&self, generation: u32) -> Cells {
        debug_assert!((generation - self.generation).is_multiple_of(self.period.unwrap_or(0)));
        self.with_ships(Snapshot { own: self.core.cells(self.way_back()), twin: None }, generation)
            .own
    }
}
