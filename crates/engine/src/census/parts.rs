//! Cuts a repeating cluster into parts that do not affect each other.
//!
//! Each run of live cells in the first phase starts as a part of its own, and the cells that follow
//! from it inherit its part. A round follows one period, and unites the parts that meet around a
//! cell:
//!
//! - in the first round, if the cell is or becomes alive;
//! - in later rounds, if one of them alone would have brought it to life.
//!
//! A round judges the parts as they were when it began, so the result does not depend on the phase
//! or the place that it begins with. Only two phases are held at a time.

use super::poll::{Poll, Stoppable};
use super::sets::Sets;
use super::shape::{Patch, Span};
use crate::life::{Boundary, Grid, Point, Rule, ones};

/// A live cell of a row.
#[derive(Clone, Copy)]
struct Cell {
    x: i64,
    part: u32,
}

/// Up to 32 cells of a row, the first of which is alive.
struct Stretch {
    x: i64,
    y: i64,
    bits: u32,
    /// The number of its first run.
    first_run: u32,
}

impl Stretch {
    /// Each live cell's column, and the number of its run.
    fn cells(&self) -> impl Iterator<Item = (i64, usize)> {
        let mut runs = self.first_run as usize;
        ones(self.bits.into()).map(move |bit| {
            runs += usize::from(self.bits << 1 >> bit & 1 == 0);
            (self.x + bit as i64, runs - 1)
        })
    }
}

/// Live cells in reading order, and the part of each run of them.
#[derive(Default)]
struct Phase {
    stretches: Vec<Stretch>,
    parts: Vec<u32>,
}

impl Phase {
    /// Adds the next cell in reading order, and gives the part of its run. A new run gets `part`.
    fn push(&mut self, (x, y): Point, part: u32) -> u32 {
        match self.stretches.last_mut() {
            Some(last) if last.y == y && x - last.x < 32 => {
                last.bits |= 1 << (x - last.x);
                if last.bits >> (x - last.x - 1) & 1 == 1 {
                    return self.parts[self.parts.len() - 1];
                }
            }
            _ => self.stretches.push(Stretch { x, y, bits: 1, first_run: self.parts.len() as u32 }),
        }
        self.parts.push(part);
        part
    }

    /// The cells of a patch, with each run in a part of its own.
    fn new(patch: &Patch, poll: &Poll) -> Stoppable<Self> {
        let mut phase = Self::default();
        for cell in patch.points() {
            phase.push(cell, phase.parts.len() as u32);
            poll.after(1)?;
        }
        Ok(phase)
    }

    /// The rows with a cell that is alive or has a live neighbour, from the top.
    fn rows_in_reach(&self, grid: Grid) -> Vec<i64> {
        let mut rows = Vec::with_capacity(32);
        for row in self.stretches.chunk_by(|a, b| a.y == b.y) {
            let y = row[0].y;
            rows.extend((y - 1..y + 2).filter_map(|y| Some(grid.locate((0, y))?.1)));
        }
        rows.sort_unstable();
        rows.dedup();
        rows
    }

    /// Lists a row from the left. On a torus, the cell at each end is also beyond the other end.
    fn list_row(&self, y: i64, grid: Grid, row: &mut Vec<Cell>) {
        row.clear();
        let Some((_, y)) = grid.locate((0, y)) else { return };
        let first = self.stretches.partition_point(|stretch| stretch.y < y);
        for stretch in self.stretches[first..].iter().take_while(|stretch| stretch.y == y) {
            row.extend(stretch.cells().map(|(x, run)| Cell { x, part: self.parts[run] }));
        }
        if let (Boundary::Torus, Some(&first), Some(&last)) =
            (grid.boundary, row.first(), row.last())
        {
            let width = i64::from(grid.size.width);
            if first.x == 0 {
                row.push(Cell { x: width, ..first });
            }
            if last.x == width - 1 {
                row.insert(0, Cell { x: -1, ..last });
            }
        }
    }
}

struct Splitter {
    grid: Grid,
    rule: Rule,
    /// Of the runs of the first phase.
    sets: Sets,
    is_first_round: bool,
    /// The fewest neighbours that give birth, and whether a cell between parts has had that many
    /// and stayed dead. If none has, later rounds have nothing to find.
    fewest_parents: usize,
    has_crowded_cell: bool,
    /// Three rows of a phase, kept for their allocations.
    rows: [Vec<Cell>; 3],
}

impl Splitter {
    fn round(&mut self, mut phase: Phase, period: u32, poll: &Poll) -> Stoppable<()> {
        for part in &mut phase.parts {
            *part = self.sets.root(*part);
            poll.after(1)?;
        }
        for _ in 0..period {
            phase = self.step(&phase, poll)?;
            if self.sets.count() == 1 {
                return Ok(());
            }
        }
        // A spark belongs to whatever makes it again a period later.
        for (run, &part) in phase.parts.iter().enumerate() {
            self.sets.unite(run as u32, part);
            poll.after(1)?;
        }
        Ok(())
    }

    fn step(&mut self, phase: &Phase, poll: &Poll) -> Stoppable<Phase> {
        let with_room = |length: usize| length + length / 8 + 8;
        let mut next = Phase {
            stretches: Vec::with_capacity(with_room(phase.stretches.len())),
            parts: Vec::with_capacity(with_room(phase.parts.len())),
        };
        let mut rows = std::mem::take(&mut self.rows);
        let mut previous = None;
        for y in phase.rows_in_reach(self.grid) {
            if previous == Some(y - 1) {
                rows.rotate_left(1);
            } else {
                phase.list_row(y - 1, self.grid, &mut rows[0]);
                phase.list_row(y, self.grid, &mut rows[1]);
            }
            phase.list_row(y + 1, self.grid, &mut rows[2]);
            self.step_row([&rows[0], &rows[1], &rows[2]], y, &mut next);
            previous = Some(y);
            poll.after(10 + 3 * rows[1].len() as u64)?;
        }
        self.rows = rows;
        Ok(next)
    }

    /// Visits each cell of the middle row that is alive or has a live neighbour.
    fn step_row(&mut self, mut rows: [&[Cell]; 3], y: i64, next: &mut Phase) {
        let columns = self.grid.extent().map_or(i64::MIN..i64::MAX, |world| world.columns());
        let mut x = columns.start;
        // What is left of the rows starts at `x - 1` or further right.
        while let Some(nearest) = rows.iter().filter_map(|row| Some(row.first()?.x)).min() {
            x = x.max(nearest - 1);
            if x >= columns.end {
                break;
            }
            let mut parts = [0; 9];
            let mut count = 0;
            let mut is_alive = false;
            for (index, row) in rows.iter_mut().enumerate() {
                for cell in row.iter().take_while(|cell| cell.x <= x + 1) {
                    parts[count] = cell.part;
                    count += 1;
                    is_alive |= index == 1 && cell.x == x;
                }
                if row.first().is_some_and(|cell| cell.x < x) {
                    *row = &row[1..];
                }
            }
            if self.visit(&parts[..count], is_alive) {
                let part_of_run = next.push((x, y), parts[0]);
                self.sets.unite(part_of_run, parts[0]);
            }
            x += 1;
        }
    }

    /// Whether a cell lives on, given the parts of the live ones among it and its neighbours.
    fn visit(&mut self, parts: &[u32], is_alive: bool) -> bool {
        if !is_alive && parts.len() < self.fewest_parents {
            return false;
        }
        let lives = self.rule.next_state(is_alive, parts.len() as u8 - u8::from(is_alive));
        let gives_birth_alone = |part: &u32| {
            let neighbours = parts.iter().filter(|&other| other == part).count();
            self.rule.next_state(false, neighbours as u8)
        };
        let is_shared = parts.iter().any(|&part| part != parts[0]);
        self.has_crowded_cell |= is_shared && !is_alive && !lives;
        let unites = if self.is_first_round {
            is_alive || lives
        } else {
            is_shared && parts.iter().any(gives_birth_alone)
        };
        if unites && is_shared {
            for &part in &parts[1..] {
                self.sets.unite(parts[0], part);
            }
        }
        lives
    }
}

/// The spans of a cluster, sorted by their parts.
pub(super) struct Parts(Vec<(u32, Span)>);

impl Parts {
    /// `first` comes back after `period`, and on a torus it lies inside.
    pub(super) fn new(
        first: &Patch,
        period: u32,
        grid: Grid,
        rule: Rule,
        poll: &Poll,
    ) -> Stoppable<Self> {
        let phase = Phase::new(first, poll)?;
        let mut splitter = Splitter {
            grid,
            rule,
            sets: Sets::new(phase.parts.len()),
            is_first_round: true,
            fewest_parents: (1..9).find(|&count| rule.next_state(false, count)).unwrap_or(9).into(),
            has_crowded_cell: false,
            rows: Default::default(),
        };
        splitter.round(phase, period, poll)?;
        splitter.is_first_round = false;
        // A union can give a part the power to affect another, so repeat until there is none.
        let mut before = usize::MAX;
        while splitter.has_crowded_cell && (2..before).contains(&splitter.sets.count()) {
            before = splitter.sets.count();
            splitter.round(Phase::new(first, poll)?, period, poll)?;
        }

        let mut spans: Vec<(u32, Span)> = Vec::new();
        for stretch in Phase::new(first, poll)?.stretches {
            let own = spans.len();
            for (x, run) in stretch.cells() {
                let (part, bit) = (splitter.sets.root(run as u32), 1 << (x - stretch.x));
                match spans[own..].iter_mut().find(|(other, _)| *other == part) {
                    Some((_, (_, bits))) => *bits |= bit,
                    None => spans.push((part, ((stretch.x, stretch.y), bit))),
                }
            }
            poll.after(32)?;
        }
        spans.sort_unstable_by_key(|&(part, _)| part);
        Ok(Self(spans))
    }

    pub(super) fn is_whole(&self) -> bool {
        self.0.first().map(|first| first.0) == self.0.last().map(|last| last.0)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Vec<Span>> {
        let parts = self.0.chunk_by(|a, b| a.0 == b.0);
        parts.map(|part| part.iter().map(|&(_, span)| span).collect())
    }
}
