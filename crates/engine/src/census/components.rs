//! Cuts a repeating group of nearby cells (a cluster) into pieces that do not affect each other
//! (components).
//!
//! A streak is an unbroken line of live cells in a row, cut after at most 32 cells. Each streak of
//! the first phase starts as a component of its own, and later cells inherit the component of the
//! cells that they come from. A pass steps through one period, and unites the components that meet
//! around a cell:
//!
//! - in the first pass, if the cell is or becomes alive;
//! - in later passes, if one of the components alone would have brought the cell to life.
//!
//! Only the rule's own neighbours are around a cell, so under a von Neumann rule, cells that touch
//! at a corner may be two components.
//!
//! A pass judges the components as they were when it began, so the result does not depend on the
//! phase or the place at which the pass begins. Only two phases are in memory at a time.

use soupstat_message::Result;

use super::effort::Effort;
use super::sets::Sets;
use super::shape::{CellSpan, Patch};
use crate::life::{Boundary, CELL, Grid, Point, Rule, ones};

/// A live cell of a row, with the number of its component.
#[derive(Clone, Copy)]
struct LabelledCell {
    x: i64,
    component: u32,
}

/// Up to 32 cells of a row, the first of which is alive.
struct RowChunk {
    x: i64,
    y: i64,
    bits: u32,
    /// The number of the chunk's first streak, counted through the whole phase.
    first_streak: u32,
}

impl RowChunk {
    /// Each live cell's column, and the number of its streak.
    fn cells(&self) -> impl Iterator<Item = (i64, usize)> {
        let mut streaks = self.first_streak as usize;
        ones(self.bits.into()).map(move |bit| {
            streaks += usize::from(self.bits << 1 >> bit & 1 == 0);
            (self.x + bit as i64, streaks - 1)
        })
    }
}

/// The live cells of one phase in reading order, and the component of each streak.
#[derive(Default)]
struct LabelledPhase {
    chunks: Vec<RowChunk>,
    components: Vec<u32>,
}

impl LabelledPhase {
    /// Adds the next cell in reading order, and returns the component of its streak. If the cell
    /// starts a new streak, that streak gets `component`.
    fn push(&mut self, (x, y): Point, component: u32) -> u32 {
        match self.chunks.last_mut() {
            Some(last) if last.y == y && x - last.x < 32 => {
                last.bits |= 1 << (x - last.x);
                if last.bits >> (x - last.x - 1) & 1 == 1 {
                    return self.components[self.components.len() - 1];
                }
            }
            _ => self.chunks.push(RowChunk {
                x,
                y,
                bits: 1,
                first_streak: self.components.len() as u32,
            }),
        }
        self.components.push(component);
        component
    }

    /// The cells of a patch, with each streak in a component of its own.
    fn new(patch: &Patch, effort: &Effort) -> Result<Self> {
        let mut phase = Self::default();
        for cell in patch.points() {
            phase.push(cell, phase.components.len() as u32);
            effort.add(1)?;
        }
        Ok(phase)
    }

    /// The rows with a cell that is alive or has a live neighbour, from the top.
    fn rows_in_reach(&self, grid: Grid) -> Vec<i64> {
        let mut rows = Vec::with_capacity(32);
        for row in self.chunks.chunk_by(|a, b| a.y == b.y) {
            let y = row[0].y;
            rows.extend((y - 1..y + 2).filter_map(|y| Some(grid.locate((0, y))?.1)));
        }
        rows.sort_unstable();
        rows.dedup();
        rows
    }

    /// Fills `row` with the live cells of row `y`, from the left. On a torus, a cell in the first
    /// or last column is listed again just beyond the opposite edge.
    fn list_row(&self, y: i64, grid: Grid, row: &mut Vec<LabelledCell>) {
        row.clear();
        let Some((_, y)) = grid.locate((0, y)) else { return };
        let first = self.chunks.partition_point(|chunk| chunk.y < y);
        for chunk in self.chunks[first..].iter().take_while(|chunk| chunk.y == y) {
            row.extend(
                chunk
                    .cells()
                    .map(|(x, streak)| LabelledCell { x, component: self.components[streak] }),
            );
        }
        if let (Boundary::Torus, Some(&first), Some(&last)) =
            (grid.boundary, row.first(), row.last())
        {
            let width = i64::from(grid.size.width);
            if first.x == 0 {
                row.push(LabelledCell { x: width, ..first });
            }
            if last.x == width - 1 {
                row.insert(0, LabelledCell { x: -1, ..last });
            }
        }
    }
}

/// Steps a cluster cell by cell, and unites the components that affect each other.
struct Splitter {
    grid: Grid,
    rule: Rule,
    /// The cells of a 3x3 square that the rule looks at.
    around: u16,
    /// The components, as sets of the streaks of the first phase.
    sets: Sets,
    is_first_pass: bool,
    /// The fewest live neighbours that give birth under the rule, in some arrangement.
    fewest_parents: u32,
    /// Whether a dead cell between components has stayed dead with `fewest_parents` or more live
    /// neighbours. Unless one has, later passes have nothing to find.
    has_crowded_cell: bool,
    /// Three rows of a phase, kept for their allocations.
    rows: [Vec<LabelledCell>; 3],
}

impl Splitter {
    fn pass(&mut self, mut phase: LabelledPhase, period: u32, effort: &Effort) -> Result<()> {
        for component in &mut phase.components {
            *component = self.sets.root(*component);
            effort.add(1)?;
        }
        for _ in 0..period {
            phase = self.step(&phase, effort)?;
            if self.sets.count() == 1 {
                return Ok(());
            }
        }
        // A spark, which dies away by itself, belongs to the component that makes it again a period
        // later.
        for (streak, &component) in phase.components.iter().enumerate() {
            self.sets.unite(streak as u32, component);
            effort.add(1)?;
        }
        Ok(())
    }

    fn step(&mut self, phase: &LabelledPhase, effort: &Effort) -> Result<LabelledPhase> {
        let with_room = |length: usize| length + length / 8 + 8;
        let mut next = LabelledPhase {
            chunks: Vec::with_capacity(with_room(phase.chunks.len())),
            components: Vec::with_capacity(with_room(phase.components.len())),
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
            effort.add(10 + 3 * rows[1].len() as u64)?;
        }
        self.rows = rows;
        Ok(next)
    }

    /// Visits each cell of the middle row that is alive or has a live neighbour.
    fn step_row(&mut self, mut rows: [&[LabelledCell]; 3], y: i64, next: &mut LabelledPhase) {
        let columns = self.grid.extent().map_or(i64::MIN..i64::MAX, |world| world.columns());
        let mut x = columns.start;
        // The cells that remain in `rows` are all at `x - 1` or further right.
        while let Some(nearest) = rows.iter().filter_map(|row| Some(row.first()?.x)).min() {
            x = x.max(nearest - 1);
            if x >= columns.end {
                break;
            }
            let (mut block, mut components) = (0, [0; 9]);
            for (index, row) in rows.iter_mut().enumerate() {
                for cell in row.iter().take_while(|cell| cell.x <= x + 1) {
                    let bit = 3 * index + (cell.x + 1 - x) as usize;
                    components[bit] = cell.component;
                    block |= 1 << bit;
                }
                if row.first().is_some_and(|cell| cell.x < x) {
                    *row = &row[1..];
                }
            }
            if let Some(component) = self.visit(block & self.around, &components) {
                let component_of_streak = next.push((x, y), component);
                self.sets.unite(component_of_streak, component);
            }
            x += 1;
        }
    }

    /// Gives a cell's component if the cell is alive in the next phase, and unites the components
    /// around it if this pass calls for that. `block` has a bit for each live cell of the 3x3
    /// square that the rule looks at, and `components` has their components at the same indices.
    fn visit(&mut self, block: u16, components: &[u32; 9]) -> Option<u32> {
        let is_alive = block & CELL != 0;
        if !is_alive && block.count_ones() < self.fewest_parents {
            return None;
        }
        let lives = self.rule.lives(block);
        let cells = || ones(block.into());
        let first = components[block.trailing_zeros() as usize];
        let gives_birth_alone = |cell: usize| {
            let own = cells().filter(|&other| components[other] == components[cell]);
            self.rule.lives(own.map(|other| 1 << other).sum())
        };
        let is_shared = cells().any(|cell| components[cell] != first);
        self.has_crowded_cell |= is_shared && !is_alive && !lives;
        let unites = if self.is_first_pass {
            is_alive || lives
        } else {
            is_shared && cells().any(gives_birth_alone)
        };
        if unites && is_shared {
            for cell in cells().skip(1) {
                self.sets.unite(first, components[cell]);
            }
        }
        lives.then_some(first)
    }
}

/// The spans of a cluster, each with the number of its component, sorted by that number.
pub(super) struct Components(Vec<(u32, CellSpan)>);

impl Components {
    /// Splits the patch `first`, which must come back after `period` generations. On a torus, the
    /// patch must not reach past the seam.
    pub(super) fn new(
        first: &Patch,
        period: u32,
        grid: Grid,
        rule: Rule,
        effort: &Effort,
    ) -> Result<Self> {
        let phase = LabelledPhase::new(first, effort)?;
        let mut splitter = Splitter {
            grid,
            rule,
            sets: Sets::new(phase.components.len()),
            is_first_pass: true,
            around: rule.family().neighbours() | CELL,
            fewest_parents: rule.fewest_parents().unwrap_or(9),
            has_crowded_cell: false,
            rows: Default::default(),
        };
        splitter.pass(phase, period, effort)?;
        splitter.is_first_pass = false;
        // Two united components may together affect a third, so passes go on until one unites
        // nothing.
        let mut before = usize::MAX;
        while splitter.has_crowded_cell && (2..before).contains(&splitter.sets.count()) {
            before = splitter.sets.count();
            splitter.pass(LabelledPhase::new(first, effort)?, period, effort)?;
        }

        let mut spans: Vec<(u32, CellSpan)> = Vec::new();
        for chunk in LabelledPhase::new(first, effort)?.chunks {
            let own = spans.len();
            for (x, streak) in chunk.cells() {
                let (component, bit) = (splitter.sets.root(streak as u32), 1 << (x - chunk.x));
                match spans[own..].iter_mut().find(|(other, _)| *other == component) {
                    Some((_, (_, bits))) => *bits |= bit,
                    None => spans.push((component, ((chunk.x, chunk.y), bit))),
                }
            }
            effort.add(32)?;
        }
        spans.sort_unstable_by_key(|&(component, _)| component);
        Ok(Self(spans))
    }

    pub(super) fn is_whole(&self) -> bool {
        self.0.first().map(|first| first.0) == self.0.last().map(|last| last.0)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Vec<CellSpan>> {
        let components = self.0.chunk_by(|a, b| a.0 == b.0);
        components.map(|component| component.iter().map(|&(_, span)| span).collect())
    }
}
