//! AVX-512: eight 64-bit words (lanes) to a vector, three-input gates and a vector popcount.

use std::arch::x86_64::*;

use super::operations::{Task, Vector};

pub(super) fn is_supported() -> bool {
    is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512vpopcntdq")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
}

#[target_feature(enable = "avx512f,avx512vpopcntdq,avx512dq,avx512vl,bmi1,bmi2,popcnt")]
pub(super) fn run<T: Task>(task: T) -> T::Output {
    task.run::<Avx512>()
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Avx512(__m512i);

operators!(Avx512: BitAnd bitand _mm512_and_si512, BitOr bitor _mm512_or_si512,
    BitXor bitxor _mm512_xor_si512, Add add _mm512_add_epi64);

// SAFETY: `__m512i` is 8 words, aligned to 64 bytes.
unsafe impl Vector for Avx512 {
    const LANES: usize = 8;
    const TERNARY: bool = true;
    const COUNTS_AT_ONCE: bool = true;

    #[inline(never)]
    fn run_outlined<T: Task>(task: T) -> T::Output {
        // SAFETY: only `run` hands out this type, and it requires the features.
        unsafe { run(task) }
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        // SAFETY: only `run` hands out this type, and it requires the features.
        Self(unsafe { _mm512_set1_epi64(word as i64) })
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        // SAFETY: only `run` hands out this type, and it requires the features.
        Self(unsafe { _mm512_andnot_si512(other.0, self.0) })
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        // SAFETY: only `run` hands out this type, and it requires the features.
        Self(unsafe { _mm512_sllv_epi64(self.0, Self::splat(bits.into()).0) })
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        // SAFETY: only `run` hands out this type, and it requires the features.
        Self(unsafe { _mm512_srlv_epi64(self.0, Self::splat(bits.into()).0) })
    }

    #[inline(always)]
    fn count(self) -> Self {
        // SAFETY: only `run` hands out this type, and it requires the features.
        Self(unsafe { _mm512_popcnt_epi64(self.0) })
    }

    #[inline(always)]
    fn multiply_halves(self) -> Self {
        // SAFETY: only `run` hands out this type, and it requires the features.
        Self(unsafe { _mm512_mul_epu32(self.0, self.shr(32).0) })
    }

    #[inline(always)]
    fn multiply(self, other: Self) -> Self {
        // SAFETY: only `run` hands out this type, and it requires the features.
        Self(unsafe { _mm512_mullo_epi64(self.0, other.0) })
    }

    #[inline(always)]
    fn is_at_least(self, other: Self) -> u8 {
        // SAFETY: only `run` hands out this type, and it requires the features.
        unsafe { _mm512_cmpge_epu64_mask(self.0, other.0) }
    }

    #[inline(always)]
    fn low_half_is_set(self) -> u8 {
        // SAFETY: only `run` hands out this type, and it requires the features.
        unsafe { _mm512_test_epi64_mask(self.0, Self::splat(u32::MAX.into()).0) }
    }

    #[inline(always)]
    fn pack(self, chosen: u8, words: &mut [u64]) {
        // Zen 4 is very slow at packing straight into memory, so this packs in a register. The
        // other lanes keep their words, since the form that clears them waits for the register's
        // last use on Zen 4 and 5.
        // SAFETY: only `run` hands out this type, and it requires the features.
        Self(unsafe { _mm512_mask_compress_epi64(self.0, chosen, self.0) }).store(words);
    }

    #[inline(always)]
    fn push_front(self, word: u64) -> Self {
        // SAFETY: only `run` hands out this type, and it requires the features.
        Self(unsafe { _mm512_alignr_epi64::<7>(self.0, Self::splat(word).0) })
    }

    #[inline(always)]
    fn push_back(self, word: u64) -> Self {
        // SAFETY: only `run` hands out this type, and it requires the features.
        Self(unsafe { _mm512_alignr_epi64::<1>(Self::splat(word).0, self.0) })
    }

    #[inline(always)]
    fn gate<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        // SAFETY: only `run` hands out this type, and it requires the features.
        Self(unsafe { _mm512_ternarylogic_epi64::<TABLE>(a.0, b.0, c.0) })
    }
}
