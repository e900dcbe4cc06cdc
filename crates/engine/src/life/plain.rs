//! The plain step, cell by cell. It defines the game, and every fast path is tested against it.

use super::{Cells, Grid, Point, Rule};

impl Grid {
    /// How many of a cell's eight neighbours are alive.
    pub fn live_neighbours(self, cells: &Cells, cell: Point) -> u8 {
        self.neighbours(cell).filter(|&neighbour| cells.contains(neighbour)).count() as u8
    }

    /// The generation after `cells`, under a rule that this grid [admits](Self::admit).
    pub fn step(self, cells: &Cells, rule: Rule) -> Cells {
        debug_assert!(self.admit(rule).is_ok());
        let lives = |&cell: &Point| {
            rule.next_state(cells.contains(cell), self.live_neighbours(cells, cell))
        };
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
