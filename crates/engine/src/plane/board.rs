//! The middle of the plane as one array (the board). It holds a world without its lifted spaceships
//! (a core), if the core is small and only the population is counted. The board skips quiet areas
//! as tiles do, but in strips of a few rows, so a step costs less than half as much.
//!
//! The board is cut into columns of 64 cells. A column keeps its even and its odd rows apart, so
//! that a vector of each is a strip, and the rows above and below are the same vectors moved by one
//! word. A word for each column has a bit for each strip that is awake. The outermost columns and
//! strips stay empty: once an outermost column or strip is woken, the board is outgrown.

use crate::kernel::{Circuit, CompiledRule, Interpreter, MOST_ROWS, Row, Window, with_circuit};
use crate::life::{Block, Point, Rect, ones};
use crate::quantity::{Quantity, Reading};
use crate::vector::{Backend, Task, Vector};

const COLUMNS: usize = 11;
/// The most pairs of rows in a column. A pair is an even row and the odd row below it.
const MAX_PAIRS: usize = 256;

/// One generation of a column.
#[derive(Clone)]
#[repr(C, align(64))]
struct BoardColumn {
    /// The even rows, and the odd ones.
    rows: [[u64; MAX_PAIRS]; 2],
    /// The population of each pair of rows.
    populations: [u64; MAX_PAIRS],
}

/// For each column, a bit for each strip.
type Strips = [u64; COLUMNS];

pub(super) struct Board {
    backend: Backend,
    rule: CompiledRule,
    /// The pairs of rows in a strip, one for each lane of a vector.
    lanes: usize,
    /// The pairs of rows in a column.
    pairs: usize,
    /// The even and the odd generation.
    columns: [Vec<BoardColumn>; 2],
    populations: [u64; 2],
    parity: usize,
    /// The strips that the next step must compute.
    awake: Strips,
    /// The stirred strips, which are those that differ from two generations ago.
    stirred: Strips,
    /// The strips that may hold live cells.
    used: Strips,
    /// Whether the cells were just loaded. They are then not the result of a step, so the strips
    /// that are awake must stay awake for the second step.
    is_fresh: bool,
}

impl Board {
    pub(super) fn new(backend: Backend, rule: CompiledRule) -> Self {
        let empty = BoardColumn { rows: [[0; MAX_PAIRS]; 2], populations: [0; MAX_PAIRS] };
        Self {
            backend,
            rule,
            lanes: backend.lanes(),
            pairs: MAX_PAIRS.min(64 * backend.lanes()),
            columns: [vec![empty.clone(); COLUMNS], vec![empty; COLUMNS]],
            populations: [0; 2],
            parity: 0,
            awake: Strips::default(),
            stirred: Strips::default(),
            used: Strips::default(),
            is_fresh: true,
        }
    }

    pub(super) fn clear(&mut self) {
        for (column, used) in self.used.into_iter().enumerate().filter(|&(_, used)| used != 0) {
            let first = used.trailing_zeros() as usize * self.lanes;
            let end = (used.ilog2() as usize + 1) * self.lanes;
            for generation in &mut self.columns {
                let BoardColumn { rows: [even, odd], populations } = &mut generation[column];
                for words in [even, odd, populations] {
                    words[first..end].fill(0);
                }
            }
        }
        self.populations = [0; 2];
        self.awake = Strips::default();
        self.stirred = Strips::default();
        self.used = Strips::default();
        self.is_fresh = true;
    }

    /// The place of the top left tile, counted in tiles. The origin is near the middle of the
    /// board.
    fn corner(&self) -> Point {
        (-(COLUMNS as i64 / 2), -(self.pairs as i64 / 64))
    }

    /// The cells that may be alive: all but the outermost columns and strips.
    pub(super) fn room(&self) -> Rect {
        let (left, top) = self.corner();
        let strip = 2 * self.lanes as u32;
        let (width, height) = (64 * (COLUMNS as u32 - 2), 2 * (self.pairs as u32) - 2 * strip);
        Rect::new(64 * (left + 1), 64 * top + i64::from(strip), width, height)
    }

    /// The column and the first pair of a tile on the board.
    fn locate(&self, (column, row): Point) -> (usize, usize) {
        let (left, top) = self.corner();
        ((column - left) as usize, (row - top) as usize * 32)
    }

    /// Flips cells in one row of a tile, now or one step back. The cells must lie within
    /// [`Board::room`].
    pub(super) fn flip_row(&mut self, steps_back: usize, place: Point, y: usize, cells: u64) {
        if cells == 0 {
            return;
        }
        let (column, first_pair) = self.locate(place);
        let (parity, row) = (self.parity ^ steps_back, 2 * first_pair + y);
        let BoardColumn { rows, populations } = &mut self.columns[parity][column];
        let word = &mut rows[row % 2][row / 2];
        let died = u64::from((*word & cells).count_ones());
        let born = u64::from(cells.count_ones()) - died;
        *word ^= cells;
        for population in [&mut populations[row / 2], &mut self.populations[parity]] {
            *population = *population + born - died;
        }
        let strip = |row: usize| 1u64 << ((row / 2) >> self.lanes.ilog2());
        let around = strip(row - 1) | strip(row + 1);
        self.used[column] |= around;
        self.awake[column] |= around;
        self.awake[column - 1] |= around * (cells & 1);
        self.awake[column + 1] |= around * (cells >> 63);
    }

    /// Steps once for each reading, and adds the population to it. Gives the number of steps, which
    /// is smaller if the board was outgrown.
    pub(super) fn advance(&mut self, readings: &mut [Reading]) -> usize {
        self.backend.run(Advance(self, readings))
    }

    pub(super) fn population(&self) -> u32 {
        self.populations[self.parity] as u32
    }

    pub(super) fn is_asleep(&self) -> bool {
        self.awake == Strips::default()
    }

    pub(super) fn stirred_places(&self, visit: &mut dyn FnMut(Point)) {
        self.places(&self.stirred, visit);
    }

    pub(super) fn used_places(&self, visit: &mut dyn FnMut(Point)) {
        self.places(&self.used, visit);
    }

    /// Visits the tiles that have any of some strips.
    fn places(&self, strips: &Strips, visit: &mut dyn FnMut(Point)) {
        let (left, top) = self.corner();
        let shift = 5 - self.lanes.ilog2();
        let of_a_tile = (1u64 << (1 << shift)) - 1;
        for (column, mut strips) in (left..).zip(*strips) {
            while strips != 0 {
                let row = strips.trailing_zeros() >> shift;
                strips &= !(of_a_tile << (row << shift));
                visit((column, top + i64::from(row)));
            }
        }
    }

    /// Gives a tile's even rows, its odd rows and the populations of its pairs, or None if the tile
    /// is off the board.
    #[inline]
    fn tile(&self, steps_back: usize, place: Point) -> Option<[&[u64; 32]; 3]> {
        let (left, top) = self.corner();
        let column = usize::try_from(place.0 - left).ok()?;
        let row = usize::try_from(place.1 - top).ok()?;
        let BoardColumn { rows, populations } =
            self.columns[self.parity ^ steps_back].get(column)?;
        Some([
            rows[0].as_chunks().0.get(row)?,
            rows[1].as_chunks().0.get(row)?,
            populations.as_chunks().0.get(row)?,
        ])
    }

    pub(super) fn block(&self, steps_back: usize, place: Point) -> Block {
        let mut block = [0; 64];
        if let Some([even, odd, _]) = self.tile(steps_back, place) {
            for (index, pair) in block.as_chunks_mut().0.iter_mut().enumerate() {
                *pair = [even[index], odd[index]];
            }
        }
        block
    }

    pub(super) fn previous_population_at(&self, place: Point) -> u32 {
        self.tile(1, place).map_or(0, |[.., populations]| populations.iter().sum::<u64>() as u32)
    }

    /// Gives a mask of the columns that had live cells in rows `first` to `last` of a tile, one
    /// step back. The range is widened to whole pairs of rows.
    pub(super) fn previous_columns_at(&self, place: Point, first: usize, last: usize) -> u64 {
        let Some([even, odd, _]) = self.tile(1, place) else { return 0 };
        let pairs = first / 2..last / 2 + 1;
        even[pairs.clone()].iter().zip(&odd[pairs]).fold(0, |all, (even, odd)| all | even | odd)
    }

    /// Whether a box lies outside all strips that have held live cells.
    pub(super) fn is_unused(&self, rect: Rect) -> bool {
        let (left, top) = self.corner();
        let first_row = (rect.y - 64 * top).max(0);
        let last_row = (rect.rows().end - 1 - 64 * top).min(2 * self.pairs as i64 - 1);
        let first_column = ((rect.x >> 6) - left).max(0);
        let last_column = (((rect.columns().end - 1) >> 6) - left).min(COLUMNS as i64 - 1);
        if first_row > last_row {
            return true;
        }
        let shift = self.lanes.ilog2() + 1;
        let strips = u64::MAX << (first_row >> shift) & u64::MAX >> (63 - (last_row >> shift));
        (first_column..last_column + 1).all(|column| self.used[column as usize] & strips == 0)
    }

    /// Steps the strips that are awake. Gives false, and does nothing, if the board is outgrown.
    #[inline(always)]
    fn step<V: Vector>(&mut self, rule: &mut impl StripRule) -> bool {
        let rim = 1 | 1 << (self.pairs / V::LANES - 1);
        let mut any = 0;
        let mut busy_columns = 0;
        for (column, &awake) in self.awake.iter().enumerate() {
            any |= awake;
            busy_columns |= u64::from(awake != 0) << column;
        }
        if any & rim != 0 || busy_columns & (1 | 1 << (COLUMNS - 1)) != 0 {
            return false;
        }

        let awake = self.awake;
        if !std::mem::take(&mut self.is_fresh) {
            self.awake = Strips::default();
        }
        self.stirred = Strips::default();
        self.parity ^= 1;
        let [even, odd] = &mut self.columns;
        let (from, to) = if self.parity == 1 { (even, odd) } else { (odd, even) };
        let mut growth = V::splat(0);
        for column in ones(busy_columns) {
            let around = [&from[column - 1], &from[column], &from[column + 1]];
            let mut changes = Changes::new(growth);
            rule.apply::<V>(around, awake[column], &mut to[column], &mut changes);
            growth = changes.growth;
            let (stirred, [west, own, east]) = changes.strips_to_wake();
            self.used[column] |= stirred;
            self.stirred[column] = stirred;
            self.awake[column - 1] |= west;
            self.awake[column] |= own;
            self.awake[column + 1] |= east;
        }
        let population = &mut self.populations[self.parity];
        *population = growth.lanes().iter().fold(*population, |sum, &lane| sum.wrapping_add(lane));
        true
    }
}

/// A circuit or an interpreter.
trait StripRule {
    /// Overwrites some strips of a column with their next generation.
    fn apply<V: Vector>(
        &mut self,
        around: [&BoardColumn; 3],
        strips: u64,
        to: &mut BoardColumn,
        changes: &mut Changes<V>,
    );
}

impl<C: Circuit> StripRule for &C {
    #[inline(always)]
    fn apply<V: Vector>(
        &mut self,
        around: [&BoardColumn; 3],
        strips: u64,
        to: &mut BoardColumn,
        changes: &mut Changes<V>,
    ) {
        for strip in ones(strips) {
            let [above, even, odd, below] = rows(around, strip);
            changes.write(strip, Window::new(above, even).slide(*self, odd, below), to);
        }
    }
}

impl StripRule for Interpreter {
    #[inline(always)]
    fn apply<V: Vector>(
        &mut self,
        around: [&BoardColumn; 3],
        mut strips: u64,
        to: &mut BoardColumn,
        changes: &mut Changes<V>,
    ) {
        while strips != 0 {
            let mut length = 0;
            for strip in ones(strips).take(MOST_ROWS / 2) {
                let [above, even, odd, below] = rows::<V>(around, strip);
                self.set_apart(length, [above, even, odd]);
                self.set_apart(length + 1, [even, odd, below]);
                length += 2;
            }
            for &next in self.step_apart::<V>(length).as_chunks().0 {
                changes.write(strips.trailing_zeros() as usize, next, to);
                strips &= strips - 1;
            }
        }
    }
}

/// Loads the rows above a strip's even rows, its even and its odd rows, and the rows below those.
#[inline(always)]
fn rows<V: Vector>(around: [&BoardColumn; 3], strip: usize) -> [Row<V>; 4] {
    let first = strip * V::LANES;
    assert!(first > 0 && first + V::LANES < MAX_PAIRS);
    [
        row(around, 1, first - 1),
        row(around, 0, first),
        row(around, 1, first),
        row(around, 0, first + 1),
    ]
}

/// Loads a vector of the even or the odd rows of the middle column, from pair `first` on.
#[inline(always)]
fn row<V: Vector>([west, own, east]: [&BoardColumn; 3], parity: usize, first: usize) -> Row<V> {
    let cell = V::load(&own.rows[parity][first..]);
    let west = cell.shl(1) | V::load(&west.rows[parity][first..]).shr(63);
    let east = cell.shr(1) | V::load(&east.rows[parity][first..]).shl(63);
    Row { west, cell, east }
}

/// Where a step changed a column: in each lane, a bit for each strip.
struct Changes<V> {
    even_rows: V,
    odd_rows: V,
    west_edge: V,
    east_edge: V,
    /// What the step has added to the population so far, modulo 2⁶⁴, spread over the lanes.
    growth: V,
}

impl<V: Vector> Changes<V> {
    #[inline(always)]
    fn new(growth: V) -> Self {
        let none = V::splat(0);
        Self { even_rows: none, odd_rows: none, west_edge: none, east_edge: none, growth }
    }

    /// Overwrites a strip with its next generation, and notes what that changes.
    #[inline(always)]
    fn write(&mut self, strip: usize, [even, odd]: [V; 2], to: &mut BoardColumn) {
        let first = strip * V::LANES;
        let differences =
            [even ^ V::load(&to.rows[0][first..]), odd ^ V::load(&to.rows[1][first..])];
        even.store(&mut to.rows[0][first..]);
        odd.store(&mut to.rows[1][first..]);

        let population = even.count() + odd.count();
        let lost = (V::load(&to.populations[first..]) ^ V::splat(u64::MAX)) + V::splat(1);
        population.store(&mut to.populations[first..]);
        self.growth = self.growth + (population + lost);
        self.add(strip, differences);
    }

    #[inline(always)]
    fn add(&mut self, strip: usize, [even, odd]: [V; 2]) {
        let bit = V::splat(1 << strip);
        let either = even | odd;
        self.even_rows = self.even_rows | bit.and_not(even.zero_lanes());
        self.odd_rows = self.odd_rows | bit.and_not(odd.zero_lanes());
        self.west_edge = self.west_edge | bit.and_not((either & V::splat(1)).zero_lanes());
        self.east_edge = self.east_edge | bit.and_not((either & V::splat(1 << 63)).zero_lanes());
    }

    /// Gives the strips that changed, and the strips that can see the change in the western column,
    /// in this one and in the eastern one.
    #[inline(always)]
    fn strips_to_wake(&self) -> (u64, [u64; 3]) {
        let stirred = any_lane(self.even_rows | self.odd_rows);
        let top = self.even_rows.lanes()[0];
        let bottom = self.odd_rows.lanes()[V::LANES - 1];
        let seeing = |strips: u64| strips | (strips & top) >> 1 | (strips & bottom) << 1;
        let (west, east) = (any_lane(self.west_edge), any_lane(self.east_edge));
        (stirred, [seeing(west), seeing(stirred), seeing(east)])
    }
}

#[inline(always)]
fn any_lane<V: Vector>(words: V) -> u64 {
    words.lanes().iter().fold(0, |all, lane| all | lane)
}

struct Advance<'a>(&'a mut Board, &'a mut [Reading]);

impl Task for Advance<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<V: Vector>(self) -> usize {
        let Self(board, readings) = self;
        let rule = board.rule;
        for (steps, reading) in readings.iter_mut().enumerate() {
            let has_stepped =
                with_circuit!(rule, |circuit| board.step::<V>(&mut { circuit }), |interpreter| {
                    board.step::<V>(interpreter)
                },);
            if !has_stepped {
                return steps;
            }
            reading[Quantity::Population] += board.population();
        }
        readings.len()
    }
}
