//! A small pattern in 64 words. A step visits only the rows that the pattern has reached so far.

use std::ops::Range;

use super::shape::{CellSpan, push_word};
use crate::kernel::{CompiledRule, Interpreter, Row, step_row, with_circuit};
use crate::life::{Grid, Point, Rect};
use crate::vector::{Backend, MAX_LANES, OneLane, Task, Vector};

/// The area in which all live cells must lie before a step. Its border of two cells holds the cells
/// that can be born, and their neighbours.
const ROOM: Rect = Rect { x: 2, y: 2, width: 60, height: 60 };

/// A window of 64x64 cells on the plane or between dead edges. It cannot hold a torus.
pub(super) struct SmallBoard {
    /// Where the board's top left cell lies in the world.
    corner: Point,
    /// Even and odd generations, so a step overwrites the generation two back.
    rows: [[u64; 64]; 2],
    parity: usize,
    /// A bit for each column that lies inside the world.
    world_columns: u64,
    /// A bit for each row that lies inside the world.
    world_rows: u64,
    /// A bit for each column of which some cell has been alive, or lay in the starting box.
    used_columns: u64,
    /// A bit for each row of which some cell has been alive, or lay in the starting box.
    used_rows: u64,
    population: u32,
    is_stuck: bool,
}

/// A mask of `count` bits from bit `first` on, clipped to the word.
fn bit_range(first: i64, count: u32) -> u64 {
    let below = |bit: i64| ((1u128 << bit.clamp(0, 64)) - 1) as u64;
    below(first + i64::from(count)) & !below(first)
}

/// The first set bit of a word, and the distance to just past its last.
fn extent(word: u64) -> (i64, u32) {
    (word.trailing_zeros().into(), 64 - word.leading_zeros() - word.trailing_zeros())
}

impl SmallBoard {
    /// Centres the spans, whose bounding box is `bounds`, on a board. None if they do not fit.
    pub(super) fn new(
        spans: impl Iterator<Item = CellSpan>,
        bounds: Rect,
        grid: Grid,
    ) -> Option<Self> {
        let spare_columns = ROOM.width.checked_sub(bounds.width)?;
        let spare_rows = ROOM.height.checked_sub(bounds.height)?;
        let left = bounds.x - ROOM.x - i64::from(spare_columns / 2);
        let top = bounds.y - ROOM.y - i64::from(spare_rows / 2);
        let world = grid.extent().unwrap_or(Rect::new(left, top, 64, 64));
        let mut board = Self {
            corner: (left, top),
            rows: [[0; 64]; 2],
            parity: 0,
            world_columns: bit_range(world.x - left, world.width),
            world_rows: bit_range(world.y - top, world.height),
            used_columns: bit_range(bounds.x - left, bounds.width),
            used_rows: bit_range(bounds.y - top, bounds.height),
            population: 0,
            is_stuck: false,
        };
        for ((x, y), bits) in spans {
            board.rows[0][(y - top) as usize] |= u64::from(bits) << (x - left);
            board.population += bits.count_ones();
        }
        Some(board)
    }

    pub(super) fn has_room(&self) -> bool {
        (self.used_columns | self.used_rows) & !bit_range(ROOM.x, ROOM.width) == 0
    }

    pub(super) fn step(&mut self, backend: Backend, rule: CompiledRule) {
        backend.run(SmallStep(self, rule));
    }

    /// The rows that a step may change.
    #[inline(always)]
    fn rows_in_reach(&self) -> Range<usize> {
        let used = self.used_rows;
        let (first, count) = extent((used << 1 | used | used >> 1) & self.world_rows);
        first as usize..first as usize + count as usize
    }

    /// Gives the next generation of the rows in reach, from the first of them on.
    #[inline(always)]
    fn interpret<V: Vector>(&self, interpreter: &mut Interpreter) -> [u64; 64 + MAX_LANES] {
        let rows = self.rows_in_reach();
        // The last vector may reach past the board.
        let mut words = [0; 64 + MAX_LANES];
        words[..64].copy_from_slice(&self.rows[self.parity]);
        let vectors = rows.len().div_ceil(V::LANES);
        for index in 0..vectors {
            let words = &words[rows.start - 1 + index * V::LANES..];
            let (above, row, below) = (V::load(words), V::load(&words[1..]), V::load(&words[2..]));
            interpreter.set_apart(
                index,
                [with_neighbours(above), with_neighbours(row), with_neighbours(below)],
            );
        }
        for (index, next) in interpreter.step_apart::<V>(vectors).iter().enumerate() {
            next.store(&mut words[index * V::LANES..]);
        }
        words
    }

    /// Steps the rows in reach. `next` gets a row's index among them, and the row with its
    /// neighbours.
    #[inline(always)]
    fn step_by(&mut self, next: impl Fn(usize, &[u64]) -> u64) {
        debug_assert!(self.has_room());
        let Range { start: first, end } = self.rows_in_reach();
        let [even, odd] = &mut self.rows;
        let (from, to) = if self.parity == 0 { (even, odd) } else { (odd, even) };

        let (mut changes, mut columns, mut population) = (0, 0, 0);
        let rows = from[first - 1..end + 1].windows(3).zip(&mut to[first..end]);
        for (index, (around, row)) in rows.enumerate() {
            let next = next(index, around) & self.world_columns;
            changes |= next ^ *row;
            columns |= next;
            population += u64::from(next.count_ones());
            *row = next;
        }
        self.used_rows |= u64::from(to[first] != 0) << first;
        self.used_rows |= u64::from(to[end - 1] != 0) << (end - 1);
        self.used_columns |= columns;
        self.population = population as u32;
        self.is_stuck = changes == 0;
        self.parity ^= 1;
    }

    pub(super) fn population(&self) -> u32 {
        self.population
    }

    /// Whether the cells are those of two generations ago, so that nothing new can come.
    pub(super) fn is_stuck(&self) -> bool {
        self.is_stuck
    }

    /// The bounding box of all generations so far.
    pub(super) fn reach(&self) -> Rect {
        let (x, width) = extent(self.used_columns);
        let (y, height) = extent(self.used_rows);
        Rect::new(self.corner.0 + x, self.corner.1 + y, width, height)
    }

    /// The 64 cells from `(x, y)` rightwards.
    pub(super) fn word(&self, (x, y): Point) -> u64 {
        let (x, y) = (x - self.corner.0, y - self.corner.1);
        match (x, y) {
            (0..64, 0..64) => self.rows[self.parity][y as usize] >> x,
            (-63..0, 0..64) => self.rows[self.parity][y as usize] << -x,
            _ => 0,
        }
    }

    pub(super) fn spans(&self) -> Vec<CellSpan> {
        let reach = self.reach();
        let mut spans = Vec::with_capacity(reach.height as usize);
        for y in reach.rows() {
            push_word(&mut spans, (reach.x, y), self.word((reach.x, y)));
        }
        spans
    }
}

struct SmallStep<'a>(&'a mut SmallBoard, CompiledRule);

impl Task for SmallStep<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self(board, rule) = self;
        with_circuit!(
            rule,
            // The compiler vectorises the loop over single rows.
            |circuit| board.step_by(
                #[inline(always)]
                |_, around| {
                    let row = |y: usize| with_neighbours(OneLane::splat(around[y]));
                    step_row(circuit, [row(0), row(1), row(2)]).lanes()[0]
                }
            ),
            |interpreter| {
                let next = board.interpret::<V>(interpreter);
                board.step_by(|index, _| next[index])
            },
        );
    }
}

#[inline(always)]
fn with_neighbours<V: Vector>(cell: V) -> Row<V> {
    Row { west: cell.shl(1), cell, east: cell.shr(1) }
}
