//! Steps some cells alone until they repeat.

use soupstat_message::Result;

use super::effort::Effort;
use super::shape::{Patch, moved};
use super::stepper::Stepper;
use crate::life::{Boundary, Point, Rect};

/// The most spans that an orbit keeps of its phases, so that memory does not grow with the period.
const MAX_KEPT_SPANS: usize = 512;

/// One period of some cells that repeat. Positions count from the corner of the first phase.
pub(super) struct Orbit {
    pub(super) period: u32,
    /// How far a spaceship moves in a period.
    pub(super) shift: Point,
    /// The bounding box of all phases, including the first phase's return after a period.
    pub(super) reach: Rect,
    /// All phases. The list is empty if they would take more than [`MAX_KEPT_SPANS`].
    phases: Vec<Patch>,
}

impl Orbit {
    /// Finds the orbit of `first`, which must be loaded in `stepper`. Returns None unless the cells
    /// come back within `max_period` generations and never number more than `max_population`. Only
    /// on the plane may they come back in another place.
    pub(super) fn trace(
        stepper: &mut Stepper,
        first: &Patch,
        max_period: u32,
        max_population: u64,
        effort: &Effort,
    ) -> Result<Option<Self>> {
        let population = stepper.population();
        for period in 1..=max_period {
            if !stepper.step(effort)? {
                break;
            }
            if stepper.population() == population {
                let Patch { corner, shape } = stepper.patch();
                let shift = (corner.0 - first.corner.0, corner.1 - first.corner.1);
                let may_move = stepper.grid.boundary == Boundary::Plane;
                if shape == first.shape && (shift == (0, 0) || may_move) {
                    // Most attempts fail, so the phases are only looked at in a second pass.
                    return Self::record(stepper, first, period, shift, effort).map(Some);
                }
            }
            if stepper.is_stuck() || !(1..=max_population).contains(&stepper.population()) {
                break;
            }
        }
        Ok(None)
    }

    fn record(
        stepper: &mut Stepper,
        first: &Patch,
        period: u32,
        shift: Point,
        effort: &Effort,
    ) -> Result<Self> {
        // The stepper stands at the first phase again, one shift further on.
        let to_origin = (-first.corner.0 - shift.0, -first.corner.1 - shift.1);
        let first = Patch { corner: (0, 0), shape: first.shape.clone() };
        let mut reach = first.bounds().union(moved(first.bounds(), shift));
        let mut phases = vec![first];
        let mut spans = 0;
        for _ in 1..period {
            stepper.step(effort)?;
            let phase = stepper.patch().moved(to_origin);
            reach = reach.union(phase.bounds());
            spans += phase.shape.span_count();
            if spans <= MAX_KEPT_SPANS {
                phases.push(phase);
            } else {
                phases = Vec::new();
            }
        }
        Ok(Self { period, shift, reach, phases })
    }

    pub(super) fn moves(&self) -> bool {
        self.shift != (0, 0)
    }

    pub(super) fn is_still(&self) -> bool {
        self.period == 1 && !self.moves()
    }

    /// A measure of the memory that the orbit takes.
    pub(super) fn span_count(&self) -> usize {
        self.phases.iter().map(|phase| phase.shape.span_count()).sum()
    }

    /// Whether the two orbits have the same velocity, which may be zero.
    pub(super) fn keeps_pace_with(&self, other: &Self) -> bool {
        let scaled = |(x, y): Point, by: u32| (x * i64::from(by), y * i64::from(by));
        scaled(self.shift, other.period) == scaled(other.shift, self.period)
    }

    /// A box that holds all phases from generation 0 to at least `generations`.
    pub(super) fn reach_within(&self, generations: u32) -> Rect {
        if !self.moves() {
            return self.reach;
        }
        let laps = i64::from(generations / self.period);
        self.reach.union(moved(self.reach, (laps * self.shift.0, laps * self.shift.1)))
    }
}

/// The generations of a repeating patch, one after the other. They are read from the orbit if it
/// kept its phases, and are otherwise computed again.
pub(super) enum Course<'a> {
    Kept { orbit: &'a Orbit, corner: Point, phase: usize },
    Recomputed(Box<Stepper>),
}

impl<'a> Course<'a> {
    /// Starts at generation 0. Phases that must be computed again use the grid and rule of `like`.
    pub(super) fn new(first: &Patch, orbit: &'a Orbit, like: &Stepper) -> Self {
        if !orbit.phases.is_empty() {
            return Self::Kept { orbit, corner: first.corner, phase: 0 };
        }
        let mut stepper = like.another();
        stepper.load([first]);
        Self::Recomputed(Box::new(stepper))
    }

    /// Advances by one generation, and returns its cells.
    pub(super) fn step(&mut self, effort: &Effort) -> Result<Patch> {
        match self {
            Self::Kept { orbit, corner, phase } => {
                *phase += 1;
                if *phase == orbit.phases.len() {
                    *phase = 0;
                    *corner = (corner.0 + orbit.shift.0, corner.1 + orbit.shift.1);
                }
                effort.add(10)?;
                Ok(orbit.phases[*phase].moved(*corner))
            }
            Self::Recomputed(stepper) => {
                stepper.step(effort)?;
                Ok(stepper.patch())
            }
        }
    }
}
