//! Feeds the stepping loop (the kernel) with worlds that have one bit of each vector.
//!
//! Neighbours need no shift, since they have vectors of their own. The kernel's window slides along
//! a row, with the rows above and below as its west and east. That swaps x and y, which makes no
//! difference to any family of rules: even the hexagonal neighbours keep their places.

use super::counter::{DIGITS, SliceCounter};
use super::layout::{SliceLayout, Slices};
use crate::kernel::{Circuit, CompiledRule, Interpreter, Row, Window, with_circuit};
use crate::vector::{Line, Lines, Task, Vector};

/// Writes the next generation of `from` over `to`, and gives the slices in which that changed `to`.
pub(super) struct SliceStep<'a> {
    pub(super) layout: SliceLayout,
    pub(super) rule: &'a CompiledRule,
    pub(super) from: &'a mut [Line],
    pub(super) to: &'a mut [Line],
    /// Receives the binary digits of the new populations.
    pub(super) populations: &'a mut [Line],
}

impl Task for SliceStep<'_> {
    type Output = Slices;

    #[inline(always)]
    fn run<V: Vector>(self) -> Slices {
        let (layout, from, to) = (self.layout, self.from.vectors_mut::<V>(), self.to.vectors_mut());
        if layout.wraps {
            for cells in (0..layout.height).map(|y| layout.cells(y)) {
                (from[cells.start - 1], from[cells.end]) = (from[cells.end - 1], from[cells.start]);
            }
        }
        let digits = &mut self.populations.vectors_mut().as_chunks_mut().0[0];
        let changed = with_circuit!(
            *self.rule,
            |circuit| step(layout, circuit, from, to, digits),
            |interpreter| interpret(layout, interpreter, from, to, digits),
        );
        Slices(changed.to_array())
    }
}

#[inline(always)]
fn step<V: Vector>(
    layout: SliceLayout,
    circuit: &impl Circuit,
    from: &[V],
    to: &mut [V],
    populations: &mut [V; DIGITS],
) -> V {
    let (mut counter, mut changed) = (SliceCounter::new(), V::splat(0));
    for y in 0..layout.height {
        let (above, below) = layout.around(y);
        let pairs = |y: usize| from[layout.row(y)].as_chunks().0;
        let to = &mut to[layout.cells(y)];
        changed = step_row(circuit, ThreeRows([pairs(above), pairs(y), pairs(below)]), to, changed);
        counter.add_all(to);
    }
    counter.write(populations);
    changed
}

/// Does what [`step`] does, for a rule without a circuit.
#[inline(always)]
fn interpret<V: Vector>(
    layout: SliceLayout,
    interpreter: &mut Interpreter,
    from: &[V],
    to: &mut [V],
    populations: &mut [V; DIGITS],
) -> V {
    let (mut counter, mut changed) = (SliceCounter::new(), V::splat(0));
    for y in 0..layout.height {
        let (above, below) = layout.around(y);
        let to = &mut to[layout.cells(y)];
        for pass in Interpreter::passes::<V>(layout.width) {
            let places = |y: usize| &from[layout.row(y)][pass.start..pass.end + 2];
            let (west, cell, east) = (places(above), places(y), places(below));
            for x in 0..cell.len() {
                interpreter.set_row(x, Row { west: west[x], cell: cell[x], east: east[x] });
            }
            let next = interpreter.step_column::<V>(pass.len());
            for (old, &new) in to[pass].iter_mut().zip(next) {
                changed = changed | *old ^ new;
                *old = new;
            }
        }
        counter.add_all(to);
    }
    counter.write(populations);
    changed
}

/// A row with the rows above and below it, as pairs of places.
#[derive(Clone, Copy)]
struct ThreeRows<'a, V>([&'a [[V; 2]]; 3]);

impl<V: Vector> ThreeRows<'_, V> {
    #[inline(always)]
    fn at(self, pair: usize, x: usize) -> Row<V> {
        let [above, row, below] = self.0;
        Row { west: above[pair][x], cell: row[pair][x], east: below[pair][x] }
    }
}

#[inline(always)]
fn step_row<V: Vector>(
    circuit: &impl Circuit,
    rows: ThreeRows<V>,
    to: &mut [V],
    mut changed: V,
) -> V {
    let mut window = Window::new(rows.at(0, 0), rows.at(0, 1));
    let (to, odd) = to.as_chunks_mut::<2>();
    let pairs = to.len();
    // Cutting the rows to one length lets the compiler drop the loop's bounds checks.
    let [above, row, below] = rows.0;
    let ahead = ThreeRows([&above[1..][..pairs], &row[1..][..pairs], &below[1..][..pairs]]);
    let mut pair = 0;
    // Unrolled, three-input gates copy fewer registers, as in the lanes' step.
    while V::TERNARY && pair + 3 <= pairs {
        for _ in 0..3 {
            let next = window.slide(circuit, ahead.at(pair, 0), ahead.at(pair, 1));
            overwrite(&mut to[pair], next, &mut changed);
            pair += 1;
        }
    }
    for (pair, to) in (pair..pairs).zip(&mut to[pair..]) {
        let next = window.slide(circuit, ahead.at(pair, 0), ahead.at(pair, 1));
        overwrite(to, next, &mut changed);
    }
    if let [last] = odd {
        let [next, _] = window.slide(circuit, rows.at(pairs + 1, 0), rows.at(pairs + 1, 1));
        changed = changed | *last ^ next;
        *last = next;
    }
    changed
}

#[inline(always)]
fn overwrite<V: Vector>(old: &mut [V; 2], new: [V; 2], changed: &mut V) {
    *changed = *changed | old[0] ^ new[0] | old[1] ^ new[1];
    *old = new;
}
