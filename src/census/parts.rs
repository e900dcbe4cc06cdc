//! Cuts a repeating cluster into parts that do not affect each other.
//!
//! Each cell of the first phase starts as a part of its own, and the cells that follow from it
//! inherit its part. Parts that meet around a cell become one if the cell is or becomes alive, or
//! if one of them alone would have brought it to life.

use std::collections::BTreeMap;

use super::orbit::Orbit;
use crate::life::{Grid, Point, Rule};

/// A union-find forest over the cells of the first phase.
struct Parts {
    parents: Vec<usize>,
    has_merged: bool,
}

impl Parts {
    fn root(&mut self, mut part: usize) -> usize {
        while self.parents[part] != part {
            self.parents[part] = self.parents[self.parents[part]];
            part = self.parents[part];
        }
        part
    }

    fn merge(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b);
        self.has_merged |= a != b;
    }

    /// Carries the parts of one phase's cells over to the next phase.
    fn step(&mut self, phase: &[Point], owners: &[usize], grid: Grid, rule: Rule) -> Vec<usize> {
        // Who touches which cell, in reading order, and whether by being that cell.
        let mut touches = Vec::with_capacity(9 * phase.len());
        for (&cell, &owner) in phase.iter().zip(owners) {
            let owner = self.root(owner);
            touches.push(((cell.1, cell.0), owner, true));
            touches.extend(grid.neighbours(cell).map(|(x, y)| ((y, x), owner, false)));
        }
        touches.sort_unstable();
        let mut next_owners = Vec::new();
        for around in touches.chunk_by(|a, b| a.0 == b.0) {
            let is_alive = |touches: &[(Point, usize, bool)]| touches.iter().any(|touch| touch.2);
            let lives = |touches: &[_]| {
                let alive = is_alive(touches);
                rule.next_state(alive, (touches.len() - usize::from(alive)) as u8)
            };
            if lives(around) {
                next_owners.push(around[0].1);
            }
            if is_alive(around) || lives(around) || around.chunk_by(|a, b| a.1 == b.1).any(lives) {
                around.iter().for_each(|touch| self.merge(around[0].1, touch.1));
            }
        }
        next_owners
    }
}

/// The cells of each part, in the orbit's first phase.
pub(super) fn split(orbit: &Orbit, grid: Grid, rule: Rule) -> Vec<Vec<Point>> {
    let first = &orbit.phases[0];
    let mut parts = Parts { parents: (0..first.len()).collect(), has_merged: true };
    // A merger can give a part the power to affect another, so repeat until there is none.
    while std::mem::take(&mut parts.has_merged) {
        let mut owners: Vec<usize> = (0..first.len()).collect();
        for phase in &orbit.phases[..orbit.period()] {
            owners = parts.step(phase, &owners, grid, rule);
        }
        // A spark belongs to whatever makes it again a period later.
        owners.into_iter().enumerate().for_each(|(cell, owner)| parts.merge(cell, owner));
    }
    let mut cells = BTreeMap::<usize, Vec<Point>>::new();
    first
        .iter()
        .enumerate()
        .for_each(|(i, &cell)| cells.entry(parts.root(i)).or_default().push(cell));
    cells.into_values().collect()
}
