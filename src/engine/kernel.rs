//! The one kernel: a column of words, stepped from top to bottom with a bit for each cell.
//!
//! It knows nothing of layouts or boundaries. Its caller hands it each row as three words, lined
//! up so that bit i of `west` and of `east` are the neighbours of bit i of `cell`.

use super::vector::Vector;
use crate::life::Rule;

/// Cells, with their neighbours to either side.
#[derive(Clone, Copy)]
pub(super) struct Row<V> {
    pub(super) west: V,
    pub(super) cell: V,
    pub(super) east: V,
}

/// A number from 0 to 3 in each bit position.
#[derive(Clone, Copy)]
pub(super) struct Sum<V> {
    ones: V,
    twos: V,
}

/// A full adder. Callers put `a` and `b` so that their half sum can be shared.
#[inline(always)]
fn add<V: Vector>(a: V, b: V, c: V) -> Sum<V> {
    if V::TERNARY {
        Sum { ones: V::gate::<0x96>(a, b, c), twos: V::gate::<0xe8>(a, b, c) }
    } else {
        Sum { ones: a ^ b ^ c, twos: a & b | (a ^ b) & c }
    }
}

/// A window of three rows that slides down a column. Each row is summed once and used twice.
pub(super) struct Window<V> {
    above: Sum<V>,
    row: Row<V>,
    row_sum: Sum<V>,
}

impl<V: Vector> Window<V> {
    #[inline(always)]
    pub(super) fn new(above: Row<V>, row: Row<V>) -> Self {
        Self { above: above.sum(), row, row_sum: row.sum() }
    }

    /// The next generation of the middle row. The window then moves down by one.
    #[inline(always)]
    pub(super) fn slide(&mut self, circuit: &impl Circuit, below: Row<V>) -> V {
        let below_sum = below.sum();
        let next = circuit.next(self.above, self.row, below_sum);
        *self = Self { above: self.row_sum, row: below, row_sum: below_sum };
        next
    }
}

impl<V: Vector> Row<V> {
    #[inline(always)]
    fn sum(self) -> Sum<V> {
        add(self.west, self.east, self.cell)
    }

    /// The eight neighbours, as `ones.ones + 2 × (ones.twos + twos.ones) + 4 × twos.twos`.
    #[inline(always)]
    fn neighbours(self, above: Sum<V>, below: Sum<V>) -> (Sum<V>, Sum<V>) {
        let ones = add(above.ones, self.west ^ self.east, below.ones);
        let twos = add(above.twos, self.west & self.east, below.twos);
        (ones, twos)
    }
}

/// A rule, as logic gates.
pub(super) trait Circuit {
    fn next<V: Vector>(&self, above: Sum<V>, row: Row<V>, below: Sum<V>) -> V;
}

/// B3/S23, in 19 two-input gates or 8 three-input gates, counting the row's sum.
pub(super) struct Life;

impl Circuit for Life {
    #[inline(always)]
    fn next<V: Vector>(&self, above: Sum<V>, row: Row<V>, below: Sum<V>) -> V {
        if V::TERNARY {
            // These truth tables are the result of binary-banter's SAT search
            // (binary-banter.github.io/game-of-life). The steps have no meaning of their own.
            let partial = add(above.ones, row.west, row.east);
            let first = V::gate::<0x3e>(below.ones, partial.ones, row.cell);
            let second = V::gate::<0x5b>(first, row.cell, partial.twos);
            let third = V::gate::<0x91>(second, below.twos, above.twos);
            V::gate::<0x58>(third, first, second)
        } else {
            let (ones, twos) = row.neighbours(above, below);
            let two_or_three = (ones.twos ^ twos.ones).and_not(twos.twos);
            two_or_three & (ones.ones | row.cell)
        }
    }
}

/// Any Life-like rule, as a polynomial over GF(2) in the cell and the bits of its neighbour
/// count. That costs an AND and an XOR a term, where a multiplexer would cost three gates.
#[derive(Clone, Debug)]
pub(super) struct Polynomial {
    /// Term i is the product of the inputs whose bits are set in i, the cell being bit 0.
    /// Each coefficient is a word of ones or of zeros.
    terms: [u64; 18],
}

impl Polynomial {
    /// The circuit for a rule, unless it is [`Life`], which has a shorter one.
    pub(super) fn unless_life(rule: Rule) -> Option<Self> {
        let output = |input: usize| rule.next_state(input & 1 == 1, (input >> 1) as u8);
        let term = |i: usize| (0..=i).filter(|&part| part & i == part && output(part)).count() % 2;
        let terms = std::array::from_fn(|i| (term(i) as u64).wrapping_neg());
        (rule != Rule::LIFE).then_some(Self { terms })
    }

    /// Terms `first` and `first + 1`.
    #[inline(always)]
    fn pair<V: Vector>(&self, first: usize, cell: V) -> V {
        V::splat(self.terms[first]) ^ cell & V::splat(self.terms[first + 1])
    }

    /// The eight terms from `first`.
    #[inline(always)]
    fn eight<V: Vector>(&self, first: usize, cell: V, one: V, two: V) -> V {
        let low = self.pair(first, cell) ^ one & self.pair(first + 2, cell);
        let high = self.pair(first + 4, cell) ^ one & self.pair(first + 6, cell);
        low ^ two & high
    }
}

impl Circuit for Polynomial {
    #[inline(always)]
    fn next<V: Vector>(&self, above: Sum<V>, row: Row<V>, below: Sum<V>) -> V {
        let (ones, twos) = row.neighbours(above, below);
        let (one, two, carry) = (ones.ones, ones.twos ^ twos.ones, ones.twos & twos.ones);
        let (four, eight) = (carry ^ twos.twos, carry & twos.twos);
        self.eight(0, row.cell, one, two)
            ^ four & self.eight(8, row.cell, one, two)
            ^ eight & self.pair(16, row.cell)
    }
}
