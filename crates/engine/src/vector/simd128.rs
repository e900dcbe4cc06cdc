//! WebAssembly's SIMD128: two 64-bit words (lanes) to a vector.
//!
//! A module cannot ask which instructions there are, since a runtime refuses it whole if it has an
//! unknown one. So this back end is chosen when compiling, by `-C target-feature=+simd128`.

use std::arch::wasm32::*;

use super::operations::{Task, Vector};

#[inline(never)]
pub(super) fn run<T: Task>(task: T) -> T::Output {
    task.run::<Simd128>()
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Simd128(v128);

operators!(Simd128: BitAnd bitand v128_and, BitOr bitor v128_or,
    BitXor bitxor v128_xor, Add add u64x2_add);

// SAFETY: `v128` is 2 words, aligned to 16 bytes.
unsafe impl Vector for Simd128 {
    const LANES: usize = 2;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(u64x2_splat(word))
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(v128_andnot(self.0, other.0))
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(u64x2_shl(self.0, bits))
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(u64x2_shr(self.0, bits))
    }

    #[inline(always)]
    fn count(self) -> Self {
        let halves = u32x4_extadd_pairwise_u16x8(u16x8_extadd_pairwise_u8x16(u8x16_popcnt(self.0)));
        // No instruction adds pairs of 32 bits, so the sum is made in the high half.
        (Self(halves) + Self(halves).shl(32)).shr(32)
    }

    #[inline(always)]
    fn multiply_halves(self) -> Self {
        let low = u32x4_shuffle::<0, 2, 0, 2>(self.0, self.0);
        let high = u32x4_shuffle::<1, 3, 1, 3>(self.0, self.0);
        Self(u64x2_extmul_low_u32x4(low, high))
    }

    #[inline(always)]
    fn push_front(self, word: u64) -> Self {
        Self(u64x2_shuffle::<0, 2>(u64x2_splat(word), self.0))
    }

    #[inline(always)]
    fn push_back(self, word: u64) -> Self {
        Self(u64x2_shuffle::<1, 2>(self.0, u64x2_splat(word)))
    }
}
