//! The avalanches of a run: one cell of the settled world is flipped, the generations until the
//! world repeats are counted, and the next cell is flipped.
//!
//! An avalanche ends on a cycle, where the world is again what it was at generation `duration`. So
//! the next avalanche starts where the search for that cycle ends. Most settled worlds have period
//! 1 or 2, which shows as soon as no tile differs from two generations ago. Any other period is
//! left to the [`CycleSearch`] that runs use.

mod candidates;
mod flipped_world;
mod tile_set;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::Rng;
use serde::{Deserialize, Serialize};
use soupstat_message::Result;

use self::flipped_world::{FlippedWorld, SavedWorld, TouchedTiles};
use crate::life::Cells;
use crate::plan::{Avalanche, AvalancheEnd, FinishedRun, Plan, Settling};
use crate::saving::{read_state, write_state};
use crate::supervisor::{AVALANCHES_AT_ONCE, Order, Supervisor};
use crate::tracker::{BASE_INTERVAL, CycleSearch, Sought, Verdict};

/// Names the form of a saved chain. Change it with the types that are saved.
const SAVED_AS: &str = "avalanches 1";
/// The generations between rewind points.
const REWIND_INTERVAL: u32 = 48;

/// The state of a chain, apart from its world.
#[derive(Serialize, Deserialize)]
struct ChainState {
    run: FinishedRun,
    /// The avalanches that have not been handed to the supervisor yet.
    recent: Vec<Avalanche>,
    /// The period of the world before the flip.
    period: u32,
    salt: u64,
    under_way: Option<UnderWay>,
}

/// The avalanche that is being followed.
#[derive(Serialize, Deserialize)]
struct UnderWay {
    flip: (u32, u32),
    search: CycleSearch<TouchedTiles>,
    /// The generation at which the avalanche seems to have settled, and its size in that case.
    proposed: Option<(u32, u64)>,
}

/// The avalanches of one run.
pub(crate) struct Chain<'a> {
    plan: &'a Plan,
    world: FlippedWorld,
    draws: ChaCha8Rng,
    state: ChainState,
    /// The number of avalanches that have been reported to the supervisor as progress.
    reported: u32,
}

impl<'a> Chain<'a> {
    /// Starts the chain of a run that has settled in `world`.
    pub(crate) fn new(plan: &'a Plan, run: FinishedRun, world: Cells) -> Self {
        let period = run.settling.map_or(1, |settling| settling.period);
        Self {
            plan,
            world: FlippedWorld::new(plan, &world),
            draws: plan.setup.flips(run.number, 0),
            state: ChainState { run, recent: Vec::new(), period, salt: 0, under_way: None },
            reported: 0,
        }
    }

    /// Resumes a saved chain. Gives None if `saved` is not the state of a chain.
    pub(crate) fn resume(plan: &'a Plan, saved: &[u8]) -> Option<Self> {
        let ((mut state, world), squares) =
            read_state::<(ChainState, SavedWorld)>(SAVED_AS, saved)?;
        state.run.squares = squares;
        // The chain was saved during an avalanche, whose flip has already been drawn.
        let draws = plan.setup.flips(state.run.number, state.run.avalanches.count + 1);
        Some(Self { plan, world: FlippedWorld::resume(plan, world), draws, state, reported: 0 })
    }

    /// Follows all avalanches that are left.
    pub(crate) fn finish(mut self, supervisor: &mut dyn Supervisor) -> Result<()> {
        while self.state.under_way.is_some() || self.flip() {
            let avalanche = self.follow(supervisor)?;
            self.state.recent.push(avalanche);
            if self.state.recent.len() == AVALANCHES_AT_ONCE {
                self.hand_over(supervisor)?;
            }
        }
        self.hand_over(supervisor)?;
        supervisor.finish(self.state.run)
    }

    fn hand_over(&mut self, supervisor: &mut dyn Supervisor) -> Result<()> {
        let ChainState { run, recent, .. } = &mut self.state;
        let first = run.avalanches.count - recent.len() as u32;
        supervisor.take_avalanches(run.number, first, recent)?;
        recent.clear();
        Ok(())
    }

    /// Starts the next avalanche. Gives false if the chain is complete, its last avalanche did not
    /// settle, or the world is empty.
    pub(crate) fn flip(&mut self) -> bool {
        let totals = self.state.run.avalanches;
        if totals.count == self.plan.needs.avalanches || totals.settled < totals.count {
            return false;
        }
        let Some((x, y)) = self.world.flip(self.draws.next_u64()) else { return false };
        self.start_search((x as u32, y as u32));
        true
    }

    pub(crate) fn cells(&self) -> Cells {
        self.world.cells()
    }

    fn start_search(&mut self, flip: (u32, u32)) {
        let sought = Sought::FirstRepeat { last: self.plan.timeline.last };
        let search = CycleSearch::new(sought, BASE_INTERVAL, self.state.salt);
        self.state.under_way = Some(UnderWay { flip, search, proposed: None });
    }

    /// Follows the avalanche that is under way to its end.
    pub(crate) fn follow(&mut self, supervisor: &mut dyn Supervisor) -> Result<Avalanche> {
        let end = loop {
            if let Some(end) = self.observe() {
                break end;
            }
            let repeats = self.world.step()?;
            if repeats {
                let period = if self.world.is_still() { 1 } else { 2 };
                break Some((Settling { at: self.world.generation - 2, period }, self.world.size));
            }
            self.follow_orders(supervisor)?;
        };
        let last = self.plan.timeline.last;
        let end = end.filter(|(settling, _)| settling.at + settling.period <= last);
        let end = end.map(|(Settling { at, period }, size)| {
            self.state.period = period;
            AvalancheEnd { duration: at, size, period, population: self.world.population() }
        });
        let under_way = self.state.under_way.take().expect("an avalanche is under way");
        let avalanche = Avalanche { flip: under_way.flip, end };
        self.state.run.avalanches.add(&avalanche);
        Ok(avalanche)
    }

    /// Shows the present generation to the search. Gives None while the search goes on,
    /// `Some(None)` if it found no cycle, and otherwise the settling and the size.
    #[inline]
    fn observe(&mut self) -> Option<Option<(Settling, u64)>> {
        loop {
            let world = &mut self.world;
            let UnderWay { flip, search, proposed } = self.state.under_way.as_mut()?;
            let generation = world.generation;
            match proposed {
                // The unrest of a generation is known two steps later.
                Some((at, size)) if generation == *at + 1 => *size = world.size,
                _ => {}
            }
            // Ash of period 1 or 2 mostly settles into such ash again, which needs no rewind point.
            if generation.is_multiple_of(REWIND_INTERVAL)
                && generation > 0
                && self.state.period > 2
                && search.may_rewind()
            {
                world.keep_rewind_point();
            }
            if generation < search.due {
                return None;
            }
            match search.observe(generation, world.population(), world) {
                Verdict::Nothing | Verdict::WentBackTo(_) => return None,
                Verdict::OnCycle { .. } => {
                    *proposed = Some((generation, 0));
                    return None;
                }
                Verdict::Confirmed(settling) => {
                    return Some(proposed.map(|(_, size)| (settling, size)));
                }
                Verdict::NoCycle => return Some(None),
                Verdict::NeedsStart => world.go_back_to_the_flip(),
                Verdict::FalseAlarm => {
                    let flip = *flip;
                    world.go_back_to_the_flip();
                    self.state.salt += 1;
                    self.start_search(flip);
                }
            }
        }
    }

    /// Polls the supervisor, and saves the chain if it orders that. As progress, a whole chain
    /// counts as one run's worth of steps, shared evenly among its avalanches.
    fn follow_orders(&mut self, supervisor: &mut dyn Supervisor) -> Result<()> {
        let ChainState { run, .. } = &self.state;
        let steps_by = |avalanches: u32| {
            u64::from(avalanches) * u64::from(self.plan.timeline.last + 1)
                / u64::from(self.plan.needs.avalanches)
        };
        let mut steps = 0;
        if self.reported < run.avalanches.count {
            steps = (steps_by(run.avalanches.count) - steps_by(self.reported)) as u32;
            self.reported = run.avalanches.count;
        }
        while let Order::Save = supervisor.poll(std::mem::take(&mut steps))? {
            let state = (&self.state, self.world.save());
            supervisor
                .save(run.number, &mut |to| write_state(SAVED_AS, &state, &run.squares, to))?;
        }
        Ok(())
    }
}
