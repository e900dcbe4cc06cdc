//! One world, stepped by the same engine as an experiment's runs.

use soupstat_engine::life::{Grid, Rect, Rule, Setup};
use soupstat_engine::{Engine, Universe};
use soupstat_message::{Never, Result, Stop, flag, grouped, message, refuse};

use crate::limits;
use crate::world::World;

/// One world that is stepped from generation to generation.
///
/// ```
/// use soupstat::{Experiment, Pattern, Simulation};
///
/// let experiment = Experiment::builder().pattern(Pattern::named("r_pentomino")?).build()?;
/// let mut simulation = Simulation::new(&experiment, 0, 0)?;
/// simulation.advance_to(1103)?;
/// assert_eq!(simulation.population(), 116);
/// # Ok::<(), soupstat::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Simulation {
    universe: Universe,
    grid: Grid,
    rule: Rule,
    generation: u64,
}

impl Simulation {
    /// The most generations that a simulation can have, counting generation 0.
    pub const MAX_GENERATIONS: u64 = limits::GENERATIONS as u64;

    /// Starts at generation 0 of one run, and does not check that its world fits in memory.
    pub(crate) fn of_run(engine: Engine, setup: &Setup, run: u64) -> Result<Self> {
        let mut simulation = Self::empty(engine, Grid::of(&setup.condition), setup.condition.rule)?;
        simulation.universe.load(setup.cells(run)?.as_ref(), setup.chance(run, 0));
        Ok(simulation)
    }

    /// Starts from any world. Fails for a B0 rule on the plane.
    pub fn from_world(world: &World, rule: Rule) -> Result<Self> {
        let mut simulation = Self::empty(Engine::Auto, world.grid, rule)?;
        simulation.universe.load(&world.cells, None);
        Ok(simulation)
    }

    fn empty(engine: Engine, grid: Grid, rule: Rule) -> Result<Self> {
        Ok(Self { universe: Universe::new(engine, grid, rule)?, grid, rule, generation: 0 })
    }

    /// Advances by one generation. Fails past the limit of generations, or if a world on the plane
    /// outgrows its memory.
    pub fn step(&mut self) -> Result<()> {
        self.advance_to(self.generation + 1)
    }

    /// Advances to a generation. Does nothing if the simulation has already reached or passed it.
    pub fn advance_to(&mut self, generation: u64) -> Result<()> {
        self.advance_until_stopped(generation, &Never)
    }

    pub(crate) fn advance_until_stopped(&mut self, generation: u64, stop: &dyn Stop) -> Result<()> {
        if generation >= Self::MAX_GENERATIONS {
            refuse!(
                "generation {} is past the limit of {} generations",
                grouped(generation),
                grouped(Self::MAX_GENERATIONS)
            );
        }
        while self.generation < generation {
            stop.check()?;
            self.generation += 1;
            self.universe.step()?;
        }
        Ok(())
    }

    /// The present generation.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The rule by which the world is stepped.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The number of live cells.
    pub fn population(&self) -> u64 {
        self.universe.population().into()
    }

    /// A copy of the present cells.
    pub fn world(&self) -> World {
        World::holding(self.grid, self.universe.cells())
    }

    /// Finds the smallest rectangle that shows the whole world at each of `generations`, which must
    /// be in rising order. On the plane this steps a copy of the simulation through them.
    pub fn view_of(&self, generations: impl IntoIterator<Item = u64>) -> Result<Rect> {
        self.view_until_stopped(generations, &Never)
    }

    pub(crate) fn view_until_stopped(
        &self,
        generations: impl IntoIterator<Item = u64>,
        stop: &dyn Stop,
    ) -> Result<Rect> {
        if let Some(world) = self.grid.extent() {
            return Ok(world);
        }
        let (mut ahead, mut view) = (self.clone(), None);
        for generation in generations {
            ahead.advance_until_stopped(generation, stop)?;
            view = view.into_iter().chain(ahead.universe.cells().bounds()).reduce(Rect::union);
        }
        Ok(view.unwrap_or(Grid::PLANE.size.rect()))
    }

    /// Returns the first generation after the `generations` that begin at `start`. Fails if they
    /// pass the limit of generations.
    pub(crate) fn end_of(start: u64, generations: u64) -> Result<u64> {
        let end = start.saturating_add(generations);
        if end > Self::MAX_GENERATIONS {
            let limit = grouped(Self::MAX_GENERATIONS);
            refuse!(message!(
                "{} and {} pass the limit of {} generations",
                flag("start"),
                flag("generations"),
                limit
            ));
        }
        Ok(end)
    }
}
