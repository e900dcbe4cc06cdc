//! Runs some cells alone until they repeat.

use crate::engine::{Backend, Universe};
use crate::life::{Boundary, Grid, Point, Rect, Rule};

/// One period of some cells.
pub(super) struct Orbit {
    /// Each in reading order. The last is the first again, moved if this is a spaceship.
    pub(super) phases: Vec<Vec<Point>>,
    /// The bounding box of all phases.
    pub(super) reach: Rect,
}

impl Orbit {
    pub(super) fn period(&self) -> usize {
        self.phases.len() - 1
    }

    pub(super) fn moves(&self) -> bool {
        self.phases[0] != self.phases[self.period()]
    }
}

pub(super) fn bounds<'a>(cells: impl IntoIterator<Item = &'a Point>) -> Rect {
    let cells = cells.into_iter().map(|&(x, y)| Rect::new(x, y, 1, 1));
    cells.reduce(Rect::union).unwrap_or(Rect::new(0, 0, 0, 0))
}

/// The cells in reading order with their corner at 0,0, and where that corner was.
pub(super) fn to_origin(cells: &[Point]) -> (Vec<Point>, Point) {
    let corner = bounds(cells);
    let mut shape: Vec<Point> = cells.iter().map(|(x, y)| (x - corner.x, y - corner.y)).collect();
    shape.sort_unstable_by_key(|&(x, y)| (y, x));
    (shape, (corner.x, corner.y))
}

pub(super) struct Tracer {
    universe: Universe,
    is_free: bool,
}

impl Tracer {
    pub(super) fn new(backend: Backend, grid: Grid, rule: Rule) -> Self {
        Self {
            universe: Universe::new(backend, grid, rule),
            is_free: grid.boundary == Boundary::Plane,
        }
    }

    /// The orbit of cells that come back within `max_period`; on the plane, anywhere.
    pub(super) fn trace(&mut self, cells: &[Point], max_period: u32) -> Option<Orbit> {
        // The middle of a tile saves stepping its neighbours.
        let shift = if self.is_free { 24 } else { 0 };
        let start = cells.iter().map(|(x, y)| (x + shift, y + shift)).collect();
        let (shape, corner) = to_origin(cells);
        let now = |universe: &Universe| {
            Vec::from_iter(universe.cells().points().map(|(x, y)| (x - shift, y - shift)))
        };

        self.universe.load(&start, None);
        let mut period = None;
        for generation in 1..=max_period {
            self.universe.step().ok()?;
            let population = self.universe.population() as usize;
            if population == cells.len() {
                let (again, place) = to_origin(&now(&self.universe));
                if again == shape && (self.is_free || place == corner) {
                    period = Some(generation);
                    break;
                }
            } else if population == 0 || (self.is_free && population > 50 * cells.len() + 1000) {
                break;
            }
        }
        // Most attempts fail, so the phases are only collected on a second pass.
        let period = period?;
        self.universe.load(&start, None);
        let mut phases = vec![now(&self.universe)];
        for _ in 0..period {
            self.universe.step().ok()?;
            phases.push(now(&self.universe));
        }
        Some(Orbit { reach: bounds(phases.iter().flatten()), phases })
    }
}
