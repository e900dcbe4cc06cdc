//! Applies a rule that has no circuit of its own, by interpreting its list of gates.
//!
//! The caller copies some dozens of rows in, and each instruction then handles all of them (a
//! pass). So finding the next instruction costs little, and the same loops serve every rule
//! and every scheduler.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use super::fused::{FusedLoop, RESULTS};
use super::operations::{GROUP, operate};
use super::program::{Feed, Instruction, MOST_ROWS, PLACES, Program, SLOT};
use super::row::Row;
use crate::life::Rule;
use crate::vector::{Line, Lines, Task, Vector};

thread_local! {
    /// The interpreter that this thread used last. With it, making one is cheap enough for a
    /// single step, and a compiled rule needs to hold nothing but the rule.
    static SPARE: Cell<Option<Interpreter>> = const { Cell::new(None) };
}

/// A rule's program, with the memory for its wires.
pub(crate) struct Interpreter {
    program: Arc<Program>,
    /// The wires' values. Each of their vectors gets a whole line, which is enough for any back
    /// end.
    lines: Vec<Line>,
}

impl Interpreter {
    /// Gives an interpreter for a rule. [`Interpreter::put_away`] makes the next call quick.
    #[inline(never)]
    pub(crate) fn new(rule: Rule) -> Self {
        match SPARE.take() {
            Some(spare) if spare.program.rule == rule => spare,
            Some(spare) => Self { program: Program::of(rule), ..spare },
            None => Self { program: Program::of(rule), lines: vec![Line::ZERO; PLACES + SLOT] },
        }
    }

    #[inline(never)]
    pub(crate) fn put_away(self) {
        SPARE.set(Some(self));
    }

    /// Cuts a number of rows into passes of nearly equal length.
    #[inline(always)]
    pub(crate) fn passes<V: Vector>(rows: usize) -> impl Iterator<Item = Range<usize>> {
        // The widest vectors fill the cache sooner.
        let most = if V::LANES > 4 { MOST_ROWS - 3 * GROUP } else { MOST_ROWS };
        let length = rows.div_ceil(rows.div_ceil(most).max(1)).next_multiple_of(GROUP).max(GROUP);
        (0..rows).step_by(length).map(move |first| first..rows.min(first + length))
    }

    /// Sets a row of the column. Row 0 lies above the first row that is stepped.
    #[inline(always)]
    pub(crate) fn set_row<V: Vector>(&mut self, index: usize, row: Row<V>) {
        self.set(Feed::Column.place(index, 0), row);
    }

    /// Gives the next generation of the column's rows 1 to `rows`.
    #[inline(always)]
    pub(crate) fn step_column<V: Vector>(&mut self, rows: usize) -> &[V] {
        self.step(Feed::Column, rows)
    }

    /// Sets one of several unrelated rows, with the rows above and below it.
    #[inline(always)]
    pub(crate) fn set_apart<V: Vector>(&mut self, index: usize, [above, row, below]: [Row<V>; 3]) {
        self.set(Feed::Apart.place(0, 0) + index, above);
        self.set(Feed::Apart.place(1, 0) + index, row);
        self.set(Feed::Apart.place(2, 0) + index, below);
    }

    /// Gives the next generation of the first `rows` unrelated rows.
    #[inline(always)]
    pub(crate) fn step_apart<V: Vector>(&mut self, rows: usize) -> &[V] {
        self.step(Feed::Apart, rows)
    }

    #[inline(always)]
    fn set<V: Vector>(&mut self, place: usize, row: Row<V>) {
        let vectors = &mut self.lines.vectors_mut()[place..][..=2 * SLOT];
        (vectors[0], vectors[SLOT], vectors[2 * SLOT]) = (row.west, row.cell, row.east);
    }

    #[inline(always)]
    fn step<V: Vector>(&mut self, feed: Feed, rows: usize) -> &[V] {
        V::run_outlined(Pass { program: &self.program, feed, lines: &mut self.lines, rows });
        &self.lines.vectors()[self.program.result..][..rows]
    }
}

/// Runs a program on some rows.
struct Pass<'a> {
    program: &'a Program,
    feed: Feed,
    lines: &'a mut [Line],
    rows: usize,
}

impl Task for Pass<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { program, feed, lines, rows } = self;
        assert!((1..=MOST_ROWS).contains(&rows));
        // An instruction may write to the slot of one of its inputs.
        let vectors = &mut lines.vectors_mut::<V>()[..PLACES + SLOT];
        let vectors = Cell::from_mut(vectors).as_slice_of_cells();
        let wire = |place: usize| &vectors[place % PLACES..][..MOST_ROWS];

        let block = [0, 1, 2].map(|row| &vectors[feed.place(row, 0)..][..2 * SLOT + MOST_ROWS]);
        for &(fused, [a, b, c, d, e, f]) in &program.fused_loops {
            let results = [wire(a), wire(b), wire(c), wire(d), wire(e), wire(f)];
            // Each arm passes a constant, so that its loop holds only its own gates.
            match fused {
                FusedLoop::Count => fill(FusedLoop::Count, block, rows, results),
                FusedLoop::Edges => fill(FusedLoop::Edges, block, rows, results),
                FusedLoop::Corners => fill(FusedLoop::Corners, block, rows, results),
                FusedLoop::OddSides => fill(FusedLoop::OddSides, block, rows, results),
                FusedLoop::TwoInBends => fill(FusedLoop::TwoInBends, block, rows, results),
                FusedLoop::Touching => fill(FusedLoop::Touching, block, rows, results),
                FusedLoop::FullBend => fill(FusedLoop::FullBend, block, rows, results),
            }
        }

        let groups = |place| &wire(place).as_chunks().0[..rows.div_ceil(GROUP)];
        for &Instruction { table, inputs: [a, b, c], output } in
            &program.instructions[feed as usize]
        {
            operate(table, [groups(a), groups(b), groups(c)], groups(output));
        }
    }
}

/// Computes a fused loop's results. Each row of `block` starts with its western cells.
#[inline(always)]
fn fill<V: Vector>(
    fused: FusedLoop,
    [above, middle, below]: [&[Cell<V>]; 3],
    rows: usize,
    results: [&[Cell<V>]; RESULTS],
) {
    for row in 0..rows {
        let three = |cells: &[Cell<V>]| {
            [cells[row].get(), cells[row + SLOT].get(), cells[row + 2 * SLOT].get()]
        };
        let ([nw, n, ne], [w, cell, e], [sw, s, se]) = (three(above), three(middle), three(below));
        let values = fused.compute([nw, n, ne, w, cell, e, sw, s, se]);
        for result in 0..fused.results() {
            results[result][row].set(values[result]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::operations::TABLES;
    use crate::life::Family;
    use crate::vector::Backend;

    /// Runs each operation on inputs that should give its table.
    struct EveryOperation;

    impl Task for EveryOperation {
        type Output = ();

        fn run<V: Vector>(self) {
            for &table in TABLES {
                let [a, b, c, output] =
                    [0xf0, 0xcc, 0xaa, 1].map(|word| [[word; GROUP].map(V::splat).map(Cell::new)]);
                operate(table, [&a, &b, &c], &output);
                assert!(
                    output[0].iter().all(|row| row.get().lanes()[0] as u8 == table),
                    "{table:x}"
                );
            }
        }
    }

    /// Steps all 512 blocks in both feeds.
    struct EveryBlock(Rule);

    impl Task for EveryBlock {
        type Output = ();

        fn run<V: Vector>(self) {
            let mut interpreter = Interpreter::new(self.0);
            for first in (0..512).step_by(64) {
                let word = |bit: &dyn Fn(u16) -> bool| {
                    (0..64).map(|index| u64::from(bit(first + index)) << index).sum::<u64>()
                };
                let cell = |cell: usize| V::splat(word(&|block| block >> cell & 1 == 1));
                let rows = [0, 3, 6].map(|at| Row {
                    west: cell(at),
                    cell: cell(at + 1),
                    east: cell(at + 2),
                });
                let expected = word(&|block| self.0.lives(block));

                (0..3).for_each(|y| interpreter.set_row(MOST_ROWS - 1 + y, rows[y]));
                let next = interpreter.step_column::<V>(MOST_ROWS)[MOST_ROWS - 1];
                assert_eq!(next.lanes()[0], expected, "{}", self.0);
                interpreter.set_apart(4, rows);
                assert_eq!(interpreter.step_apart::<V>(5)[4].lanes()[0], expected, "{}", self.0);
            }
            interpreter.put_away();
        }
    }

    #[test]
    fn each_form_has_its_table() {
        Backend::all().for_each(|backend| backend.run(EveryOperation));
    }

    #[test]
    fn programs_decide_every_block_as_the_rule_does() {
        for family in [Family::Isotropic, Family::VonNeumann, Family::Hexagonal] {
            for rule in (0..20).map(|seed| Rule::random(family, seed)) {
                Backend::all().for_each(|backend| backend.run(EveryBlock(rule)));
            }
        }
        // Rules with few letters use other facts, and one may be no more than a fact.
        let few = ["tlife", "B2-a/S12", "B3/S23-a", "B3-i/S23", "B02c3/S2-k3", "B1e/S", "B1e/S1e"];
        for rule in few.into_iter().chain(["B1e2-cn3-c4-c5678/S1e2-cn3-c4-c5678"]) {
            Backend::all().for_each(|backend| backend.run(EveryBlock(rule.parse().unwrap())));
        }
    }
}
