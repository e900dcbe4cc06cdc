use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use soupstat_message::Never;

use crate::census::{Census, Object, name};
use crate::life::{Boundary, Cells, Condition, Grid, Point, Rule, Size};
use crate::{Engine, Universe};

pub(super) fn grid(boundary: Boundary, width: u32, height: u32) -> Grid {
    Grid { boundary, size: Size::new(width, height).unwrap() }
}

/// The live cells of an RLE pattern without its header, with the corner at `(left, top)`.
pub(super) fn drawn(rle: &str, (left, top): Point) -> Vec<Point> {
    let (mut cells, mut x, mut y) = (Vec::new(), left, top);
    for run in rle.split_inclusive(['b', 'o', '$']) {
        let (count, tag) = run.split_at(run.len() - 1);
        let count = count.parse().unwrap_or(1);
        if tag == "o" {
            cells.extend((x..x + count).map(|x| (x, y)));
        }
        (x, y) = if tag == "$" { (left, y + count) } else { (x + count, y) };
    }
    cells
}

pub(super) struct Dice(ChaCha8Rng);

impl Dice {
    pub(super) fn new() -> Self {
        Self(ChaCha8Rng::seed_from_u64(1))
    }

    pub(super) fn below(&mut self, bound: u32) -> u32 {
        self.0.next_u32() % bound
    }

    /// The cells of a box at 0,0, each alive with a chance of one in `rarity`.
    pub(super) fn soup(&mut self, size: Size, rarity: u32) -> Vec<Point> {
        let all = size.rect().rows().flat_map(|y| size.rect().columns().map(move |x| (x, y)));
        all.filter(|_| self.below(rarity) == 0).collect()
    }
}

/// A world to step and to take the census of.
pub(super) struct Run {
    pub(super) condition: Condition,
    pub(super) census: Census,
    universe: Universe,
}

impl Run {
    pub(super) fn new(grid: Grid, rule: Rule) -> Self {
        let Grid { boundary, size } = grid;
        let condition = Condition { rule, boundary, size, ..Condition::default() };
        let census = Census::new(&condition, Engine::Auto);
        Self { condition, census, universe: Universe::new(Engine::Auto, grid, rule).unwrap() }
    }

    pub(super) fn of_life(grid: Grid, cells: impl IntoIterator<Item = Point>) -> Self {
        let mut run = Self::new(grid, Rule::LIFE);
        run.load(cells);
        run
    }

    pub(super) fn load(&mut self, cells: impl IntoIterator<Item = Point>) {
        let grid = Grid::of(&self.condition);
        let cells = cells.into_iter().map(|cell| grid.locate(cell).unwrap()).collect();
        self.universe.load(&cells, None);
    }

    pub(super) fn step(&mut self, steps: u32) {
        for _ in 0..steps {
            self.universe.step().unwrap();
        }
    }

    pub(super) fn cells(&self) -> Cells {
        self.universe.cells()
    }

    /// Steps until the world is as it is now, or at most `limit` times.
    pub(super) fn period(&mut self, limit: u32) -> Option<u32> {
        let first = self.cells();
        (1..=limit).find(|_| {
            self.step(1);
            self.cells() == first
        })
    }

    pub(super) fn objects(&mut self, period: Option<u32>) -> Vec<Object> {
        let world = self.cells();
        let mut objects = self.census.take(&world, period, &Never).unwrap();
        assert_eq!(objects.iter().map(|object| object.1).sum::<u64>(), world.population());
        objects.sort();
        objects
    }

    /// The objects' names, sorted. An object without a name is listed by its code.
    pub(super) fn names(&mut self, period: Option<u32>) -> Vec<String> {
        let rule = self.condition.rule;
        let label = |(code, _): Object| name(&code, rule).unwrap_or(&code).to_string();
        let mut names: Vec<_> = self.objects(period).into_iter().map(label).collect();
        names.sort();
        names
    }
}
