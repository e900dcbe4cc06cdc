//! One world at one generation, as the library's users see it.

use std::fmt;

use soupstat_engine::life::{Boundary, Cells, Grid, Rect, Rule, Size, check_reach};
use soupstat_message::{Result, refuse};

/// The cells of one generation. Positions are `(x, y)` from the top left cell.
///
/// A world prints as rows of `*` and `.`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct World {
    pub(crate) grid: Grid,
    pub(crate) cells: Cells,
}

impl World {
    /// An empty world. The plane ignores the size.
    pub fn new(size: Size, boundary: Boundary) -> Self {
        Self::holding(Grid { boundary, size }, Cells::default())
    }

    pub(crate) fn holding(grid: Grid, cells: Cells) -> Self {
        Self { grid: if grid.boundary == Boundary::Plane { Grid::PLANE } else { grid }, cells }
    }

    /// What lies past the edges.
    pub fn boundary(&self) -> Boundary {
        self.grid.boundary
    }

    /// The whole world; on the plane, the smallest rectangle that holds its live cells.
    pub fn bounds(&self) -> Rect {
        self.grid.extent().or_else(|| self.cells.bounds()).unwrap_or(self.grid.size.rect())
    }

    /// The number of live cells.
    pub fn population(&self) -> u64 {
        self.cells.population()
    }

    /// The live cells, row by row from the top, and from left to right in each row.
    pub fn live_cells(&self) -> impl Iterator<Item = (i64, i64)> {
        self.cells.points()
    }

    /// Whether a cell is alive. Positions wrap on a torus, and are dead past a dead edge.
    pub fn is_alive(&self, x: i64, y: i64) -> bool {
        self.grid.locate((x, y)).is_some_and(|cell| self.cells.contains(cell))
    }

    /// Makes a cell alive or dead. Fails past a dead edge, or 10⁹ cells from the origin.
    pub fn set(&mut self, x: i64, y: i64, alive: bool) -> Result<()> {
        check_reach((x, y))?;
        match self.grid.locate((x, y)) {
            Some(cell) if alive => self.cells.insert(cell),
            Some(cell) => self.cells.remove(cell),
            None => refuse!("the cell {x},{y} lies outside the world"),
        }
        Ok(())
    }

    /// How many of a cell's eight neighbours are alive.
    pub fn live_neighbours(&self, x: i64, y: i64) -> u8 {
        self.grid.live_neighbours(&self.cells, (x, y))
    }

    /// Computes the next generation, cell by cell. [`Simulation`](crate::Simulation) gives the same
    /// worlds thousands of times faster.
    ///
    /// Fails for a B0 rule on the plane.
    pub fn step(&self, rule: Rule) -> Result<Self> {
        self.grid.admit(rule)?;
        Ok(Self { grid: self.grid, cells: self.grid.step(&self.cells, rule) })
    }

    /// Says whether each cell of row `y` is alive, for the columns of `view`.
    pub(crate) fn row(&self, view: Rect, y: i64) -> impl Iterator<Item = bool> {
        let words = view.columns().step_by(64).map(move |x| self.cells.word((x, y)));
        words
            .flat_map(|word| (0..64).map(move |bit| word >> bit & 1 == 1))
            .take(view.width as usize)
    }

    /// A rectangle of the world that prints as rows of `*` and `.`.
    pub fn view(&self, view: Rect) -> impl fmt::Display {
        PrintedView(self, view)
    }
}

struct PrintedView<'a>(&'a World, Rect);

impl fmt::Display for PrintedView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(world, view) = *self;
        view.rows().try_for_each(|y| {
            let row: String =
                world.row(view, y).map(|alive| if alive { "* " } else { ". " }).collect();
            writeln!(f, "{}", row.trim_end())
        })
    }
}

impl fmt::Display for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.view(self.bounds()).fmt(f)
    }
}
