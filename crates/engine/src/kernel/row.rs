//! A row of cells as the kernel gets it, and the adder that sums three words bit by bit.

use crate::vector::Vector;

/// Cells, with their neighbours to either side.
#[derive(Clone, Copy)]
pub(crate) struct Row<V> {
    pub(crate) west: V,
    pub(crate) cell: V,
    pub(crate) east: V,
}

/// A number from 0 to 3 in each bit position.
#[derive(Clone, Copy)]
pub(crate) struct Sum<V> {
    pub(crate) ones: V,
    pub(crate) twos: V,
}

/// A full adder.
#[inline(always)]
pub(crate) fn add<V: Vector>(a: V, b: V, c: V) -> Sum<V> {
    if V::TERNARY {
        // A gate overwrites one of its inputs. Computing the carry from `ones` instead of `c` saves
        // a copy of `c`.
        let ones = V::gate::<0x96>(a, b, c);
        Sum { ones, twos: V::gate::<0xd4>(a, b, ones) }
    } else {
        Sum { ones: a ^ b ^ c, twos: a & b | (a ^ b) & c }
    }
}
