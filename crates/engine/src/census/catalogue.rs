//! Identifies some cells as if they were alone in their world, and remembers the answer by shape.
//!
//! A shape is first stepped on the empty plane, where the answer does not depend on its place. Only
//! if the boundary could affect the cells are they stepped again in their own world.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use soupstat_message::Result;

use super::apgcode::Encoder;
use super::components::Components;
use super::effort::Effort;
use super::fragments::{Fragment, Periodic};
use super::layout::{Phase, layouts, phases_to_lay_out};
use super::object::{ACTIVE, EDGE};
use super::orbit::{Course, Orbit};
use super::shape::{CellSpan, Patch, Shape, moved};
use super::stepper::Stepper;
use crate::life::{Boundary, Grid, Rect, Rule};
use crate::vector::Backend;

/// Larger shapes are not remembered, because they hardly ever occur twice.
const MAX_SPANS_OF_A_SHAPE: usize = 40;
/// The catalogue is emptied when its shapes and their phases exceed this many spans, or a few MB.
const MAX_REMEMBERED_SPANS: usize = 50_000;

/// What becomes of a shape on the empty plane.
#[derive(Clone)]
enum Behaviour {
    Repeats(Rc<Periodic>),
    /// The shape does not come back within `generations` steps. `reach` is the bounding box of
    /// those generations, if it is known.
    Changes {
        generations: u32,
        reach: Option<Rect>,
    },
}

impl Behaviour {
    /// The behaviour that a fresh search up to `max_period` would find, or None if the search must
    /// be made. A remembered shape must never get another answer than a new one would.
    fn up_to(&self, max_period: u32) -> Option<Self> {
        match self {
            Self::Repeats(periodic) if periodic.orbit.period > max_period => None,
            Self::Changes { generations, .. } if *generations < max_period => None,
            _ => Some(self.clone()),
        }
    }
}

pub(super) struct Catalogue {
    grid: Grid,
    rule: Rule,
    /// Steps cells on the empty plane.
    free: Stepper,
    /// Steps cells within the world's own boundary.
    confined: Stepper,
    /// The shapes seen so far. Looking them up pays, as ash is mostly the same few dozen shapes.
    behaviours: FxHashMap<Rc<Shape>, Behaviour>,
    remembered_spans: usize,
    /// The shape that is being looked up, kept for its allocation.
    sought: Shape,
}

impl Catalogue {
    pub(super) fn new(backend: Backend, grid: Grid, rule: Rule) -> Self {
        Self {
            grid,
            rule,
            free: Stepper::new(backend, Grid::PLANE, rule),
            confined: Stepper::new(backend, grid, rule),
            behaviours: FxHashMap::default(),
            remembered_spans: 0,
            sought: Shape::default(),
        }
    }

    /// Makes a fragment of some spans, with their orbit and objects if they repeat alone within
    /// `max_period` generations.
    pub(super) fn identify(
        &mut self,
        spans: &[CellSpan],
        max_period: u32,
        effort: &Effort,
    ) -> Result<Fragment> {
        let (patch, behaviour) = self.on_the_plane(spans, max_period, effort)?;
        match behaviour {
            Behaviour::Repeats(periodic) if self.is_unconfined(&patch, &periodic.orbit) => {
                Ok(Fragment { patch, periodic: Some(periodic) })
            }
            Behaviour::Changes { reach, .. } if self.has_room(&patch, reach) => {
                Ok(Fragment { patch, periodic: None })
            }
            _ => self.in_its_world(patch, max_period, effort),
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

    /// Whether the orbit is that of a spaceship between dead edges, which must hit one of them.
    fn will_crash(&self, orbit: &Orbit) -> bool {
        self.grid.boundary == Boundary::Dead && orbit.moves()
    }

    fn on_the_plane(
        &mut self,
        spans: &[CellSpan],
        max_period: u32,
        effort: &Effort,
    ) -> Result<(Patch, Behaviour)> {
        let corner = self.sought.set(spans);
        if let Some((shape, behaviour)) = self.behaviours.get_key_value(&self.sought)
            && let Some(behaviour) = behaviour.up_to(max_period)
        {
            return Ok((Patch { corner, shape: shape.clone() }, behaviour));
        }
        let shape = Rc::new(self.sought.clone());
        let behaviour = self.find_behaviour(
            &Patch { corner: (0, 0), shape: shape.clone() },
            max_period,
            effort,
        )?;
        self.remember(&shape, &behaviour);
        Ok((Patch { corner, shape }, behaviour))
    }

    fn remember(&mut self, shape: &Rc<Shape>, behaviour: &Behaviour) {
        if shape.span_count() > MAX_SPANS_OF_A_SHAPE {
            return;
        }
        if self.remembered_spans > MAX_REMEMBERED_SPANS {
            self.behaviours.clear();
            self.remembered_spans = 0;
        }
        self.remembered_spans += match behaviour {
            Behaviour::Repeats(periodic) => shape.span_count() + periodic.orbit.span_count(),
            Behaviour::Changes { .. } => shape.span_count(),
        };
        self.behaviours.insert(shape.clone(), behaviour.clone());
    }

    fn find_behaviour(
        &mut self,
        first: &Patch,
        max_period: u32,
        effort: &Effort,
    ) -> Result<Behaviour> {
        // Cells that grow beyond these limits are exploding, or would not fit in the world.
        let room = self.grid.extent().map_or(u64::MAX, |_| self.grid.size.cells());
        let max_population = room.min(50 * first.population() + 1000);
        let free = &mut self.free;
        free.load([first]);
        let Some(orbit) = Orbit::trace(free, first, max_period, max_population, effort)? else {
            let reach = free.reach().filter(|_| free.population() <= max_population);
            return Ok(Behaviour::Changes { generations: max_period, reach });
        };

        let components = Components::new(first, orbit.period, Grid::PLANE, self.rule, effort)?;
        let mut objects = Vec::new();
        if components.is_whole() {
            objects.push((self.code(first, &orbit, effort)?.into(), first.population()));
        } else {
            for component in components.iter() {
                match self.on_the_plane(&component, max_period, effort)? {
                    (_, Behaviour::Repeats(periodic)) => {
                        objects.extend_from_slice(&periodic.objects)
                    }
                    (patch, _) => objects.push((ACTIVE.into(), patch.population())),
                }
            }
        }
        Ok(Behaviour::Repeats(Rc::new(Periodic { orbit, objects })))
    }

    fn code(&self, first: &Patch, orbit: &Orbit, effort: &Effort) -> Result<String> {
        let mut encoder = Encoder::new(orbit.period, orbit.moves(), first.population());
        let mut course = Course::new(first, orbit, &self.free);
        for _ in 0..orbit.period {
            let phase = course.step(effort)?;
            encoder.add_phase(&phase);
            effort.add(8 * phase.population())?;
        }
        Ok(encoder.finish())
    }

    /// Identifies a patch that the boundary may affect.
    fn in_its_world(&mut self, patch: Patch, max_period: u32, effort: &Effort) -> Result<Fragment> {
        self.confined.load([&patch]);
        let first = self.confined.patch();
        let Some(orbit) = Orbit::trace(&mut self.confined, &first, max_period, u64::MAX, effort)?
        else {
            return Ok(Fragment { patch, periodic: None });
        };
        let mut objects = Vec::new();
        for component in Components::new(&first, orbit.period, self.grid, self.rule, effort)?.iter()
        {
            let population = component.iter().map(|(_, bits)| u64::from(bits.count_ones())).sum();
            let phases = if orbit.is_still() {
                vec![Phase::present(component)]
            } else {
                phases_to_lay_out(component, &mut self.confined, effort)?
            };
            match self.identify_component(phases, max_period, effort)? {
                Some(periodic) => objects.extend_from_slice(&periodic.objects),
                None => objects.push((EDGE.into(), population)),
            }
        }
        Ok(Fragment { patch: first, periodic: Some(Rc::new(Periodic { orbit, objects })) })
    }

    /// Identifies one component of cells that repeat in their own world. None if the component
    /// needs the boundary in order to repeat.
    fn identify_component(
        &mut self,
        phases: Vec<Phase>,
        max_period: u32,
        effort: &Effort,
    ) -> Result<Option<Rc<Periodic>>> {
        for Phase { spans, steps_to_present } in phases {
            let Some(layouts) = layouts(&spans, &mut self.confined, effort)? else {
                return Ok(None);
            };
            let Some((mut patch, periodic)) = self.first_alike(layouts, max_period, effort)? else {
                continue;
            };
            if steps_to_present == 0 {
                return Ok(Some(periodic));
            }
            // The objects' numbers of cells must be those of the present phase.
            let mut course = Course::new(&patch, &periodic.orbit, &self.free);
            for _ in 0..steps_to_present {
                patch = course.step(effort)?;
            }
            let present: Vec<_> = patch.spans().collect();
            if let (_, Behaviour::Repeats(periodic)) =
                self.on_the_plane(&present, max_period, effort)?
            {
                return Ok(Some(periodic));
            }
        }
        Ok(None)
    }

    /// The first of a component's layouts that goes through the same phases on the plane as the
    /// component does in its world.
    fn first_alike(
        &mut self,
        layouts: Vec<Vec<CellSpan>>,
        max_period: u32,
        effort: &Effort,
    ) -> Result<Option<(Patch, Rc<Periodic>)>> {
        for layout in layouts {
            if let (patch, Behaviour::Repeats(periodic)) =
                self.on_the_plane(&layout, max_period, effort)?
                && self.behaves_alike(&patch, &periodic.orbit, effort)?
            {
                return Ok(Some((patch, periodic)));
            }
        }
        Ok(None)
    }

    /// Whether a patch goes through the same phases in its world as on the plane, and never touches
    /// itself around a torus.
    fn behaves_alike(&mut self, first: &Patch, orbit: &Orbit, effort: &Effort) -> Result<bool> {
        if self.is_unconfined(first, orbit) {
            return Ok(true);
        }
        if self.will_crash(orbit) {
            return Ok(false);
        }
        self.confined.load([first]);
        let mut course = Course::new(first, orbit, &self.free);
        for _ in 0..orbit.period {
            self.confined.step(effort)?;
            let phase = course.step(effort)?;
            if self.confined.population() != phase.population()
                || !self.confined.shows_unrolled(&phase)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
