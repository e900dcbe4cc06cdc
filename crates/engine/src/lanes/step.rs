//! Feeds the stepping loop (the kernel) with small worlds, one in each 64-bit word (lane) of a
//! vector.

use super::layout::LaneLayout;
use crate::kernel::{Circuit, CompiledRule, Interpreter, Row, Window, population, with_circuit};
use crate::vector::{Line, Lines, MAX_LANES, Task, Vector};

/// Writes the next generation of `from` into `to`, and gives each lane's population.
pub(crate) struct BatchStep<'a> {
    pub(crate) layout: &'a LaneLayout,
    pub(crate) rule: &'a CompiledRule,
    pub(crate) from: &'a mut [Line],
    pub(crate) to: &'a mut [Line],
    /// Whether each lane is a whole world. Otherwise the caller has filled the spare rows.
    pub(crate) are_worlds: bool,
    /// Whether to count the populations. Otherwise they are given as 0.
    pub(crate) counts: bool,
}

impl Task for BatchStep<'_> {
    type Output = [u64; MAX_LANES];

    #[inline(always)]
    fn run<V: Vector>(self) -> Self::Output {
        let (layout, from, to) = (self.layout, self.from.vectors_mut::<V>(), self.to.vectors_mut());
        if layout.wraps && self.are_worlds {
            wrap_rows(layout, from);
        }
        let population = with_circuit!(
            *self.rule,
            |circuit| step(layout, circuit, from, to, self.counts),
            |interpreter| interpret(layout, interpreter, from, to, self.counts),
        );
        population.to_array()
    }
}

/// Fills the spare rows of a torus.
#[inline(always)]
fn wrap_rows<V: Vector>(layout: &LaneLayout, cells: &mut [V]) {
    for column in 0..layout.columns {
        let (top, bottom) = (layout.place(column, 0), layout.place(column, layout.height - 1));
        (cells[top - 1], cells[bottom + 1]) = (cells[bottom], cells[top]);
    }
}

#[inline(always)]
fn step<V: Vector>(
    layout: &LaneLayout,
    circuit: &impl Circuit,
    from: &[V],
    to: &mut [V],
    counts: bool,
) -> V {
    let (columns, stride) = (layout.columns, layout.stride());
    let (seam_column, seam_bit) = layout.seam;
    let mut total = V::splat(0);
    for j in 0..columns {
        let (first, last) = (j == 0, j == columns - 1);
        let pairs = |column: usize| &from[column * stride..].as_chunks().0[..stride / 2];
        let column = ColumnStep {
            west: pairs(if first { columns - 1 } else { j - 1 }),
            cell: pairs(j),
            east: pairs(if last { 0 } else { j + 1 }),
            west_edge: pairs(0),
            east_edge: pairs(seam_column),
            seam_bit,
            mask: V::splat(layout.mask(j)),
            can_spill: layout.wraps || j == layout.width % columns,
        };
        let to = &mut to[layout.place(j, 0)..][..stride - 1];
        // Each kind of column gets a loop of its own, without the shifts that it does not need.
        match (first, last, layout.wraps, j == seam_column) {
            (true, true, false, _) => column.step::<EDGE, EDGE>(circuit, to),
            (true, false, false, _) => column.step::<EDGE, INNER>(circuit, to),
            (false, true, false, _) => column.step::<INNER, EDGE>(circuit, to),
            (true, true, true, _) => column.step::<SEAM, SEAM>(circuit, to),
            (true, false, true, true) => column.step::<SEAM, INNER_SEAM>(circuit, to),
            (true, false, true, false) => column.step::<SEAM, INNER>(circuit, to),
            (false, true, true, true) => column.step::<INNER, SEAM>(circuit, to),
            (false, true, true, false) => column.step::<INNER, EDGE>(circuit, to),
            (false, false, true, true) => column.step::<INNER, INNER_SEAM>(circuit, to),
            (false, false, ..) => column.step::<INNER, INNER>(circuit, to),
        }
        // With an odd height, the kernel has also written the spare row below the world.
        to[layout.height] = V::splat(0);
        // Counting in a loop of its own is faster than lengthening the kernel's chain of dependent
        // gates.
        if counts {
            total = total + population(&to[..layout.height]);
        }
    }
    total
}

/// Does what [`step`] does, for a rule without a circuit. All kinds of column share one loop, since
/// the shifts cost little beside the gates.
#[inline(always)]
fn interpret<V: Vector>(
    layout: &LaneLayout,
    interpreter: &mut Interpreter,
    from: &[V],
    to: &mut [V],
    counts: bool,
) -> V {
    let (columns, stride) = (layout.columns, layout.stride());
    let (seam_column, seam_bit) = layout.seam;
    let mut total = V::splat(0);
    for j in 0..columns {
        let (first, last) = (j == 0, j == columns - 1);
        let across_seam = |is_at_seam| V::splat(if layout.wraps && is_at_seam { !0 } else { 0 });
        let (west_seam, east_seam) = (across_seam(first), across_seam(j == seam_column));
        let (mask, to) = (V::splat(layout.mask(j)), &mut to[layout.rows(j)]);
        for pass in Interpreter::passes::<V>(layout.height) {
            let rows = |column: usize| &from[column * stride..][pass.start..pass.end + 2];
            let west = rows(if first { columns - 1 } else { j - 1 });
            let east = rows(if last { 0 } else { j + 1 });
            let (cell, west_edge, east_edge) = (rows(j), rows(0), rows(seam_column));
            for y in 0..cell.len() {
                let west = west[y].shl(first.into()) | east_edge[y].shr(seam_bit) & west_seam;
                let east = east[y].shr(last.into()) | west_edge[y].shl(seam_bit) & east_seam;
                interpreter.set_row(y, Row { west, cell: cell[y], east });
            }
            let next = interpreter.step_column::<V>(pass.len());
            for (old, &new) in to[pass].iter_mut().zip(next) {
                *old = new & mask;
            }
        }
        if counts {
            total = total + population(to);
        }
    }
    total
}

/// On this side, a column's neighbours are the same bits of the adjacent column.
const INNER: u8 = 0;
/// On this side, the neighbours are in the column at the other end, shifted by one bit.
const EDGE: u8 = 1;
/// As [`INNER`], but one neighbour lies across the seam of a torus.
const INNER_SEAM: u8 = 2;
/// As [`EDGE`], but one neighbour lies across the seam of a torus.
const SEAM: u8 = EDGE | INNER_SEAM;

/// All that the step of one column reads. Each column is given as pairs of rows, starting with the
/// spare row above the world.
struct ColumnStep<'a, V> {
    west: &'a [[V; 2]],
    cell: &'a [[V; 2]],
    east: &'a [[V; 2]],
    /// The column that holds the first cell of each row.
    west_edge: &'a [[V; 2]],
    /// The column that holds the last cell of each row.
    east_edge: &'a [[V; 2]],
    /// The bit of that last cell.
    seam_bit: u32,
    mask: V,
    /// Whether a bit outside the world has a cell for a neighbour, and so could come alive without
    /// the mask. Past a dead edge, only the first such bit of a row has one.
    can_spill: bool,
}

impl<V: Vector> ColumnStep<'_, V> {
    #[inline(always)]
    fn row<const WEST: u8, const EAST: u8>(&self, pair: usize, y: usize) -> Row<V> {
        let (mut west, mut east) = (self.west[pair][y], self.east[pair][y]);
        if WEST & EDGE != 0 {
            west = west.shl(1);
        }
        if EAST & EDGE != 0 {
            east = east.shr(1);
        }
        if WEST & INNER_SEAM != 0 {
            west = west | self.east_edge[pair][y].shr(self.seam_bit);
        }
        if EAST & INNER_SEAM != 0 {
            east = east | self.west_edge[pair][y].shl(self.seam_bit);
        }
        Row { west, cell: self.cell[pair][y], east }
    }

    #[inline(always)]
    fn step<const WEST: u8, const EAST: u8>(&self, circuit: &impl Circuit, to: &mut [V]) {
        fn keeps_the_void<C: Circuit>(_: &C) -> bool {
            C::KEEPS_THE_VOID
        }
        if (WEST | EAST) & INNER_SEAM == 0 && keeps_the_void(circuit) && !self.can_spill {
            self.step_masked::<WEST, EAST>(circuit, to, V::splat(u64::MAX));
        } else {
            self.step_masked::<WEST, EAST>(circuit, to, self.mask);
        }
    }

    /// Steps the column, and clears the bits outside `mask`. The compiler drops a constant mask of
    /// all ones.
    #[inline(always)]
    fn step_masked<const WEST: u8, const EAST: u8>(
        &self,
        circuit: &impl Circuit,
        to: &mut [V],
        mask: V,
    ) {
        let mut window = Window::new(self.row::<WEST, EAST>(0, 0), self.row::<WEST, EAST>(0, 1));
        let (pairs, to) = (self.cell.len() - 1, to.as_chunks_mut().0);
        let (to, mut pair) = (&mut to[..pairs], 0);
        // Three-input gates overwrite a register. Unrolled, the window's registers take turns
        // instead of being copied.
        while V::TERNARY && pair + 3 <= pairs {
            for _ in 0..3 {
                to[pair] = self.slide::<WEST, EAST>(&mut window, circuit, pair + 1, mask);
                pair += 1;
            }
        }
        while pair < pairs {
            to[pair] = self.slide::<WEST, EAST>(&mut window, circuit, pair + 1, mask);
            pair += 1;
        }
    }

    #[inline(always)]
    fn slide<const WEST: u8, const EAST: u8>(
        &self,
        window: &mut Window<V>,
        circuit: &impl Circuit,
        pair: usize,
        mask: V,
    ) -> [V; 2] {
        let (lower, below) = (self.row::<WEST, EAST>(pair, 0), self.row::<WEST, EAST>(pair, 1));
        let [upper, lower] = window.slide(circuit, lower, below);
        [upper & mask, lower & mask]
    }
}
