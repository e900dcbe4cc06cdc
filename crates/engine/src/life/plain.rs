//! The plain step, cell by cell. It defines the game, and every fast path is tested against it.

use super::{Cells, Grid, Point, Rule};

impl Grid {
    /// How many of a cell's eight neighbours are alive.
    pub fn live_neighbours(self, cells: &Cells, cell: Point) -> u8 {
        self.neighbours(cell).filter(|&neighbour| cells.contains(neighbour)).count() as u8
    }

    /// A bit for each live cell of the 3x3 around a cell, in reading order.
    fn block(self, cells: &Cells, (x, y): Point) -> u16 {
        let is_alive = |&bit: &i64| {
            self.locate((x + bit % 3 - 1, y + bit / 3 - 1)).is_some_and(|cell| cells.contains(cell))
        };
        (0..9).filter(is_alive).map(|bit| 1 << bit).sum()
    }

    /// The generation after `cells`, under a rule that this grid [admits](Self::admit).
    pub fn step(self, cells: &Cells, rule: Rule) -> Cells {
        debug_assert!(self.admit(rule).is_ok());
        let lives = |&cell: &Point| rule.lives(self.block(cells, cell));
        match self.extent() {
            Some(all) => {
                all.rows().flat_map(|y| all.columns().map(move |x| (x, y))).filter(lives).collect()
            }
            None => {
                let near = cells.points().flat_map(|cell| self.neighbours(cell));
                cells.points().chain(near).filter(lives).collect()
            }
        }
    }
}
