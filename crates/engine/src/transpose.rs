//! Mirrors squares of 64x64 bits in their diagonal, which turns words into bit positions and back.

use crate::vector::{OneLane, Vector};

/// Swaps bit i of word j with bit j of word i.
#[inline(always)]
pub(crate) fn transposed(words: &[u64; 64]) -> [u64; 64] {
    let mut square = words.map(OneLane::splat);
    transpose(&mut square);
    square.map(|word| word.lanes()[0])
}

/// In each lane, swaps bit i of vector j with bit j of vector i.
///
/// The square of bits is cut into quarters, and the two off the diagonal change places. Then the
/// same is done within all quarters at once, and so on down to single bits.
#[inline(always)]
pub(crate) fn transpose<V: Vector>(square: &mut [V; 64]) {
    swap_quarters::<V, 32>(square, 0x0000_0000_ffff_ffff);
    swap_quarters::<V, 16>(square, 0x0000_ffff_0000_ffff);
    swap_quarters::<V, 8>(square, 0x00ff_00ff_00ff_00ff);
    swap_quarters::<V, 4>(square, 0x0f0f_0f0f_0f0f_0f0f);
    swap_quarters::<V, 2>(square, 0x3333_3333_3333_3333);
    swap_quarters::<V, 1>(square, 0x5555_5555_5555_5555);
}

#[inline(always)]
fn swap_quarters<V: Vector, const SIDE: usize>(square: &mut [V; 64], low_bits: u64) {
    for halves in square.chunks_exact_mut(2 * SIDE) {
        let (upper, lower) = halves.split_at_mut(SIDE);
        for (upper, lower) in upper.iter_mut().zip(lower) {
            let difference = (upper.shr(SIDE as u32) ^ *lower) & V::splat(low_bits);
            *upper = *upper ^ difference.shl(SIDE as u32);
            *lower = *lower ^ difference;
        }
    }
}
