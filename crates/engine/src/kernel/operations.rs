//! The interpreter's 41 operations, each a loop that applies one gate to many vectors.

use std::cell::Cell;

use crate::vector::Vector;

/// The rows that a loop handles at a time. A pass is rounded up to a multiple of this.
pub(super) const GROUP: usize = 4;

pub(super) type Groups<'a, V> = &'a [[Cell<V>; GROUP]];

/// Defines the operations by their tables, and by their shortest forms in two-input gates.
macro_rules! operations {
    (|$a:ident, $b:ident, $c:ident| $($table:literal => $form:expr,)*) => {
        /// The tables for which there is a loop.
        pub(super) const TABLES: &[u8] = &[$($table),*];

        #[inline(always)]
        #[allow(unused_variables)]
        pub(super) fn operate<V: Vector>(table: u8, [a, b, c]: [Groups<V>; 3], output: Groups<V>) {
            let groups = 0..output.len();
            match table {
                $($table => for group in groups {
                    for row in 0..GROUP {
                        let ($a, $b) = (a[group][row].get(), b[group][row].get());
                        let $c = c[group][row].get();
                        let result = if V::TERNARY { V::gate::<$table>($a, $b, $c) } else { $form };
                        output[group][row].set(result);
                    }
                },)*
                _ => unreachable!("a program has only these tables"),
            }
        }
    };
}

/// The table of the operation that inverts its first input.
pub(super) const INVERT: u8 = 0x0f;

operations! {
    |a, b, c|
    0x0f => a ^ V::splat(u64::MAX),
    0xf0 => a,
    0x00 => V::splat(0),
    0xc0 => a & b,
    0x3c => a ^ b,
    0xfc => a | b,
    0x30 => a.and_not(b),
    0x14 => (a ^ b).and_not(c),
    0x54 => (a | b).and_not(c),
    0x60 => a & (b ^ c),
    0xe0 => a & (b | c),
    0x80 => a & b & c,
    0x40 => a & b.and_not(c),
    0x78 => a ^ (b & c),
    0x1e => a ^ (b | c),
    0x96 => a ^ b ^ c,
    0xb4 => a ^ b.and_not(c),
    0xf8 => a | (b & c),
    0xf6 => a | (b ^ c),
    0xfe => a | b | c,
    0xf4 => a | b.and_not(c),
    0x70 => a.and_not(b & c),
    0x90 => a.and_not(b ^ c),
    0x10 => a.and_not(b | c),
    0xb0 => a.and_not(b.and_not(c)),
    0xa4 => a ^ (a | b).and_not(c),
    0xda => (a & b) | (a ^ c),
    0x18 => (a ^ b) & (a ^ c),
    0x7e => (a ^ b) | (a ^ c),
    0x7c => (a ^ b) | a.and_not(c),
    0xb8 => a ^ (b & (a ^ c)),
    0x38 => a ^ (b & (a | c)),
    0x1c => a ^ (b | (a & c)),
    0x2e => a ^ (b | (a ^ c)),
    0x3e => a ^ (b | c.and_not(a)),
    0xe8 => a ^ ((a ^ b) & (a ^ c)),
    0x8e => a ^ ((a ^ b) | (a ^ c)),
    0x16 => a ^ ((a & b) | (b ^ c)),
    0x68 => (a & b) ^ (c & (a | b)),
    0x94 => a ^ b ^ (c & (a | b)),
    0xd6 => a ^ b ^ (c | (a & b)),
}
