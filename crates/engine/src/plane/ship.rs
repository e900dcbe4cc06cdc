//! A spaceship, or several that fly in formation, whose every generation is known without stepping.

use super::track::Track;
use crate::life::{Block, Point, Rect, block_bounds};
use crate::quantity::{Quantity, Reading};

/// The same 64x64 cells of a run's own world and of its twin, which is empty if there is none.
pub(super) type ShipWindow = [Block; 2];

/// One row of a ship: the place at which the row starts, and its cells in the run's own world and
/// in the twin.
pub(super) type ShipRow = (Point, [u64; 2]);

pub(super) struct Ship {
    /// The generation of the first phase.
    first: u32,
    phases: Vec<Vec<ShipRow>>,
    /// How far the ship moves in one period.
    shift: Point,
    /// For each phase, what the ship adds to the reading of the step that arrives there.
    readings: Vec<Reading>,
    pub(super) track: Track,
}

/// One generation of a window's cells, when they are alone.
struct ShipPhase {
    window: ShipWindow,
    bounds: Rect,
}

impl ShipPhase {
    /// Gives None if the window is empty, or if its cells touch the window's edge, past which
    /// the next generation could grow.
    fn new(window: ShipWindow) -> Option<Self> {
        let bounds = window.iter().filter_map(block_bounds).reduce(Rect::union)?;
        Rect::new(1, 1, 62, 62).encloses(bounds).then_some(Self { window, bounds })
    }

    fn rows(&self) -> impl Iterator<Item = (i64, [u64; 2])> {
        let [own, twin] = &self.window;
        self.bounds.rows().map(|y| (y, [own[y as usize], twin[y as usize]]))
    }

    fn shape(&self) -> impl Iterator<Item = [u64; 2]> {
        self.rows().map(|(_, words)| words.map(|word| word >> self.bounds.x))
    }

    /// Gives the reading of the step that arrives at this phase.
    fn reading(&self, two_before: &Self, before: &Self) -> Reading {
        let mut reading = Reading::default();
        for y in self.bounds.union(before.bounds).union(two_before.bounds).rows() {
            let y = y as usize;
            let own = self.window[0][y];
            reading[Quantity::Population] += own.count_ones();
            reading[Quantity::Activity] += (own ^ before.window[0][y]).count_ones();
            reading[Quantity::Unrest] += (own ^ two_before.window[0][y]).count_ones();
            reading[Quantity::Damage] += (own ^ self.window[1][y]).count_ones();
        }
        reading
    }
}

impl Ship {
    /// Steps a window of generation `first` alone. Gives a ship if all its cells come back in
    /// another place within `max_period` steps.
    pub(super) fn trace(
        window: ShipWindow,
        corner: Point,
        first: u32,
        max_period: usize,
        step: impl Fn(&Block) -> Block,
    ) -> Option<Self> {
        let next =
            |phase: &ShipPhase| ShipPhase::new([step(&phase.window[0]), step(&phase.window[1])]);
        let start = ShipPhase::new(window)?;
        let mut phases = Vec::with_capacity(6);
        phases.push(start);
        for period in 1..=max_period {
            phases.push(next(&phases[period - 1])?);
            let (start, end) = (&phases[0], &phases[period]);
            if start.shape().eq(end.shape()) {
                let shift = (end.bounds.x - start.bounds.x, end.bounds.y - start.bounds.y);
                if shift == (0, 0) {
                    return None;
                }
                phases.push(next(end)?);
                return Some(Self::new(&phases, shift, corner, first));
            }
        }
        None
    }

    /// Builds a ship from `traced`, which holds the phases of one period and two more.
    fn new(traced: &[ShipPhase], shift: Point, (left, top): Point, first: u32) -> Self {
        let period = traced.len() - 2;
        let mut readings = vec![Reading::default(); period];
        for index in 2..traced.len() {
            readings[index % period] =
                traced[index].reading(&traced[index - 2], &traced[index - 1]);
        }
        let mut phases = Vec::with_capacity(period);
        let mut boxes = Vec::with_capacity(period);
        for phase in &traced[..period] {
            let Rect { x, y, width, height } = phase.bounds;
            boxes.push(Rect::new(left + x, top + y, width, height));
            let rows = phase.rows().zip(phase.shape());
            phases.push(rows.map(|((y, _), words)| ((left + x, top + y), words)).collect());
        }
        Self { first, phases, shift, readings, track: Track::around(&boxes, shift, first) }
    }

    pub(super) fn period(&self) -> u32 {
        self.phases.len() as u32
    }

    pub(super) fn rows(&self, generation: u32) -> impl Iterator<Item = ShipRow> {
        let age = generation - self.first;
        let periods = i64::from(age / self.period());
        let (dx, dy) = (periods * self.shift.0, periods * self.shift.1);
        let phase = &self.phases[(age % self.period()) as usize];
        phase.iter().map(move |&((x, y), words)| ((x + dx, y + dy), words))
    }

    /// Gives what the ship adds to each reading from `generation` on, without end.
    pub(super) fn readings(&self, generation: u32) -> impl Iterator<Item = &Reading> {
        let phase = (generation - self.first) % self.period();
        self.readings.iter().cycle().skip(phase as usize)
    }
}
