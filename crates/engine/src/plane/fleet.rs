//! The fleet is the spaceships that have been lifted out of a world, for as long as nothing comes
//! near them. Their places are calculated, so they need no stepping.
//!
//! What stays behind is the core. No influence travels faster than one cell a step, so a ship that
//! has enough empty space around it is safe until the next check. Each check judges the previous
//! generation, since unrest is read from that generation as well as the present one.

use super::core::Core;
use super::ship::Ship;
use super::track::{REACH, Track, widened};
use crate::life::{Cells, Point, Rect};
use crate::quantity::Reading;
use crate::tracker::Snapshot;

/// The steps from one check to the next. The periods of the common ships divide it.
pub(super) const CHECK_INTERVAL: u32 = 12;
/// The most ships in a fleet, since each new ship is compared with all earlier ones. Any more stay
/// in the core.
const MAX_SHIPS: usize = 4096;

/// A ship in the fleet.
struct Lifted {
    ship: Ship,
    /// The first generation in which the ship may meet one that was lifted before it, or None if it
    /// never does.
    meeting: Option<i64>,
    /// Whether the ship was lifted since the last check.
    is_new: bool,
}

#[derive(Default)]
pub(super) struct Fleet {
    lifted: Vec<Lifted>,
    /// What the ships add to the reading of each step up to the next check.
    pub(super) readings: [Reading; CHECK_INTERVAL as usize],
}

impl Fleet {
    pub(super) fn is_full(&self) -> bool {
        self.lifted.len() >= MAX_SHIPS
    }

    /// Takes a ship out of the core. [`Fleet::check`] must follow, and puts the ship back unless
    /// its way is clear.
    pub(super) fn lift(&mut self, ship: Ship, core: &mut Core, generation: u32) {
        let meeting_with = |other: &Lifted| ship.track.meeting(&other.ship.track, generation - 1);
        let meeting = self.lifted.iter().filter_map(meeting_with).min();
        flip(&ship, core, generation);
        self.lifted.push(Lifted { ship, meeting, is_new: true });
    }

    /// Puts back the ships that might meet something before the next check. Tells whether the core
    /// has gained or lost any ships since the last check.
    pub(super) fn check(&mut self, core: &mut Core, generation: u32) -> bool {
        let mut has_changed = false;
        // A ship that is put back may be in the way of another.
        loop {
            let before = self.lifted.len();
            self.lifted.retain(|lifted| {
                let is_clear = lifted.is_clear(core, generation);
                if !is_clear {
                    flip(&lifted.ship, core, generation);
                    has_changed |= !lifted.is_new;
                }
                is_clear
            });
            if self.lifted.len() == before {
                break;
            }
        }
        let mut readings_recur = true;
        for lifted in &mut self.lifted {
            has_changed |= std::mem::take(&mut lifted.is_new);
            readings_recur &= CHECK_INTERVAL.is_multiple_of(lifted.ship.period());
        }
        if has_changed || !readings_recur {
            self.look_ahead(generation);
        }
        has_changed
    }

    /// Works out what the ships add to the readings, from `generation` to the next check.
    pub(super) fn look_ahead(&mut self, generation: u32) {
        self.readings = Default::default();
        for Lifted { ship, .. } in &self.lifted {
            for (sum, reading) in self.readings.iter_mut().zip(ship.readings(generation + 1)) {
                *sum = sum.plus(reading);
            }
        }
    }

    /// Whether no ship will ever meet another, or come near the box that holds the core.
    pub(super) fn escapes(&self, core: Option<Rect>, generation: u32) -> bool {
        let core = core.map(Track::at_rest);
        self.lifted.iter().all(|Lifted { ship, meeting, .. }| {
            let return_to_core = core.and_then(|core| ship.track.meeting(&core, generation - 1));
            meeting.is_none() && return_to_core.is_none()
        })
    }

    pub(super) fn periods(&self) -> impl Iterator<Item = u32> {
        self.lifted.iter().map(|lifted| lifted.ship.period())
    }

    /// Adds the ships of a generation to a copy of the core that was moved by an offset.
    pub(super) fn draw(&self, generation: u32, (dx, dy): Point, onto: &mut Snapshot<Cells>) {
        for Lifted { ship, .. } in &self.lifted {
            for ((x, y), [own_word, twin_word]) in ship.rows(generation) {
                let start = (x + dx, y + dy);
                onto.own.insert_word(start, own_word);
                if let Some(twin) = &mut onto.twin {
                    twin.insert_word(start, twin_word);
                }
            }
        }
    }
}

impl Lifted {
    /// Whether nothing can affect the ship before the next check.
    fn is_clear(&self, core: &Core, generation: u32) -> bool {
        let next_check = generation + CHECK_INTERVAL;
        if self.meeting.is_some_and(|meeting| meeting <= next_check.into()) {
            return false;
        }
        // The last step starts from the generation before the next check.
        let path = self.ship.track.swept(generation - 1, next_check - 1);
        let space = widened(path, CHECK_INTERVAL + REACH as u32);
        core.layers().all(|layer| layer.was_empty_in(space))
    }
}

/// Flips a ship's cells in the present and the previous generation, which takes the ship out of the
/// core or puts it back.
fn flip(ship: &Ship, core: &mut Core, generation: u32) {
    core.make_room(ship.track.swept(generation - 1, generation));
    for steps_back in [0, 1] {
        for (start, words) in ship.rows(generation - steps_back) {
            core.flip_row(steps_back as usize, start, words);
        }
    }
}
