//! Tells what some cells are when they are alone in their world, and remembers it by their shape.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::apgcode::Encoder;
use super::layout::layouts;
use super::object::{ACTIVE, EDGE};
use super::orbit::{Course, Orbit};
use super::parts::Parts;
use super::pieces::{Kind, Piece};
use super::poll::{Poll, Stoppable};
use super::replay::Replay;
use super::shape::{Patch, Shape, Span, moved};
use crate::life::{Boundary, Grid, Rect, Rule};
use crate::vector::Backend;

/// Larger shapes hardly ever come twice.
const MAX_SPANS_OF_A_SHAPE: usize = 40;
/// All is forgotten when the shapes and their phases have this many spans, which is a few MB.
const MAX_REMEMBERED_SPANS: usize = 50_000;

/// What becomes of a shape on the empty plane.
#[derive(Clone)]
enum Fate {
    Repeats(Rc<Kind>),
    /// It does not come back within so many generations. If it is known, they stay in `reach`.
    Changes {
        generations: u32,
        reach: Option<Rect>,
    },
}

impl Fate {
    /// What a search up to `max_period` would find, if this tells. What is remembered must never
    /// change an answer.
    fn up_to(&self, max_period: u32) -> Option<Self> {
        match self {
            Self::Repeats(kind) if kind.orbit.period > max_period => None,
            Self::Changes { generations, .. } if *generations < max_period => None,
            _ => Some(self.clone()),
        }
    }
}

pub(super) struct Catalogue {
    grid: Grid,
    rule: Rule,
    /// Runs cells on the plane, and in their own world.
    free: Replay,
    confined: Replay,
    /// Ash is mostly the same few dozen shapes.
    fates: FxHashMap<Rc<Shape>, Fate>,
    remembered_spans: usize,
    /// The shape that is being looked up, kept for its allocation.
    sought: Shape,
}

impl Catalogue {
    pub(super) fn new(backend: Backend, grid: Grid, rule: Rule) -> Self {
        Self {
            grid,
            rule,
            free: Replay::new(backend, Grid::PLANE, rule),
            confined: Replay::new(backend, grid, rule),
            fates: FxHashMap::default(),
            remembered_spans: 0,
            sought: Shape::default(),
        }
    }

    pub(super) fn identify(
        &mut self,
        spans: &[Span],
        max_period: u32,
        poll: &Poll,
    ) -> Stoppable<Piece> {
        let (patch, fate) = self.on_the_plane(spans, max_period, poll)?;
        match fate {
            Fate::Repeats(kind) if self.is_unconfined(&patch, &kind.orbit) => {
                Ok(Piece { patch, kind: Some(kind) })
            }
            Fate::Changes { reach, .. } if self.has_room(&patch, reach) => {
                Ok(Piece { patch, kind: None })
            }
            _ => self.in_its_world(patch, max_period, poll),
        }
    }

    /// Whether the boundary cannot affect a patch that stays in `reach`, counted from its corner.
    fn has_room(&self, patch: &Patch, reach: Option<Rect>) -> bool {
        let size = self.grid.size;
        match (self.grid.boundary, reach) {
            (Boundary::Plane, _) => true,
            (_, None) => false,
            (Boundary::Dead, Some(reach)) => size.rect().encloses(moved(reach, patch.corner)),
            (Boundary::Torus, Some(reach)) => {
                reach.width + 2 <= size.width && reach.height + 2 <= size.height
            }
        }
    }

    /// Whether the boundary can never affect a patch with this orbit on the plane.
    fn is_unconfined(&self, patch: &Patch, orbit: &Orbit) -> bool {
        !self.will_crash(orbit) && self.has_room(patch, Some(orbit.reach))
    }

    fn will_crash(&self, orbit: &Orbit) -> bool {
        self.grid.boundary == Boundary::Dead && orbit.moves()
    }

    fn on_the_plane(
        &mut self,
        spans: &[Span],
        max_period: u32,
        poll: &Poll,
    ) -> Stoppable<(Patch, Fate)> {
        let corner = self.sought.set(spans);
        if let Some((shape, fate)) = self.fates.get_key_value(&self.sought)
            && let Some(fate) = fate.up_to(max_period)
        {
            return Ok((Patch { corner, shape: shape.clone() }, fate));
        }
        let shape = Rc::new(self.sought.clone());
        let fate =
            self.find_fate(&Patch { corner: (0, 0), shape: shape.clone() }, max_period, poll)?;
        self.remember(&shape, &fate);
        Ok((Patch { corner, shape }, fate))
    }

    fn remember(&mut self, shape: &Rc<Shape>, fate: &Fate) {
        if shape.span_count() > MAX_SPANS_OF_A_SHAPE {
            return;
        }
        if self.remembered_spans > MAX_REMEMBERED_SPANS {
            self.fates.clear();
            self.remembered_spans = 0;
        }
        self.remembered_spans += match fate {
            Fate::Repeats(kind) => shape.span_count() + kind.orbit.span_count(),
            Fate::Changes { .. } => shape.span_count(),
        };
        self.fates.insert(shape.clone(), fate.clone());
    }

    fn find_fate(&mut self, first: &Patch, max_period: u32, poll: &Poll) -> Stoppable<Fate> {
        // What grows this much is exploding, or could not happen in the world.
        let room = self.grid.extent().map_or(u64::MAX, |_| self.grid.size.cells());
        let max_population = room.min(50 * first.population() + 1000);
        let free = &mut self.free;
        free.load([first]);
        let Some(orbit) = Orbit::trace(free, first, max_period, max_population, poll)? else {
            let reach = free.reach().filter(|_| free.population() <= max_population);
            return Ok(Fate::Changes { generations: max_period, reach });
        };

        let parts = Parts::new(first, orbit.period, Grid::PLANE, self.rule, poll)?;
        let mut objects = Vec::new();
        if parts.is_whole() {
            objects.push((self.code(first, &orbit, poll)?.into(), first.population()));
        } else {
            for part in parts.iter() {
                match self.on_the_plane(&part, max_period, poll)? {
                    (_, Fate::Repeats(kind)) => objects.extend_from_slice(&kind.objects),
                    (patch, _) => objects.push((ACTIVE.into(), patch.population())),
                }
            }
        }
        Ok(Fate::Repeats(Rc::new(Kind { orbit, objects })))
    }

    fn code(&self, first: &Patch, orbit: &Orbit, poll: &Poll) -> Stoppable<String> {
        let mut encoder = Encoder::new(orbit.period, orbit.moves(), first.population());
        let mut course = Course::new(first, orbit, &self.free);
        for _ in 0..orbit.period {
            let phase = course.step(poll)?;
            encoder.add_phase(&phase);
            poll.after(8 * phase.population())?;
        }
        Ok(encoder.finish())
    }

    /// Identifies a patch that the boundary may affect.
    fn in_its_world(&mut self, patch: Patch, max_period: u32, poll: &Poll) -> Stoppable<Piece> {
        self.confined.load([&patch]);
        let first = self.confined.patch();
        let Some(orbit) = Orbit::trace(&mut self.confined, &first, max_period, u64::MAX, poll)?
        else {
            return Ok(Piece { patch, kind: None });
        };
        let mut objects = Vec::new();
        for part in Parts::new(&first, orbit.period, self.grid, self.rule, poll)?.iter() {
            let population = part.iter().map(|(_, bits)| u64::from(bits.count_ones())).sum();
            match self.kind_of_part(part, max_period, poll)? {
                Some(kind) => objects.extend_from_slice(&kind.objects),
                None => objects.push((EDGE.into(), population)),
            }
        }
        Ok(Piece { patch: first, kind: Some(Rc::new(Kind { orbit, objects })) })
    }

    /// What a part of a confined orbit is, unless it needs the boundary.
    fn kind_of_part(
        &mut self,
        part: Vec<Span>,
        max_period: u32,
        poll: &Poll,
    ) -> Stoppable<Option<Rc<Kind>>> {
        for layout in layouts(part, self.grid, poll)? {
            if let (patch, Fate::Repeats(kind)) = self.on_the_plane(&layout, max_period, poll)?
                && self.behaves_alike(&patch, &kind.orbit, poll)?
            {
                return Ok(Some(kind));
            }
        }
        Ok(None)
    }

    /// Whether a patch does in its world just what it does on the plane, and never touches
    /// itself around a torus.
    fn behaves_alike(&mut self, first: &Patch, orbit: &Orbit, poll: &Poll) -> Stoppable<bool> {
        if self.is_unconfined(first, orbit) {
            return Ok(true);
        }
        if self.will_crash(orbit) {
            return Ok(false);
        }
        self.confined.load([first]);
        let mut course = Course::new(first, orbit, &self.free);
        for _ in 0..orbit.period {
            self.confined.step(poll)?;
            let phase = course.step(poll)?;
            if self.confined.population() != phase.population()
                || !self.confined.shows_unwrapped(&phase)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
