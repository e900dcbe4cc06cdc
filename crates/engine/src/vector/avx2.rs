//! AVX2: four 64-bit words (lanes) to a vector.

use std::arch::x86_64::*;

use super::{Task, Vector};

pub(super) fn is_supported() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub(super) fn run<T: Task>(task: T) -> T::Output {
    task.run::<Avx2>()
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Avx2(__m256i);

operators!(Avx2: BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256,
    BitXor bitxor _mm256_xor_si256, Add add _mm256_add_epi64);

// SAFETY: `__m256i` is 4 words, aligned to 32 bytes.
unsafe impl Vector for Avx2 {
    const LANES: usize = 4;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        // SAFETY: only `run` hands out this type, and it requires the features.
        Self(unsafe { _mm256_set1_epi64x(word as i64) })
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        // SAFETY: only `run` hands out this type, and it requires the features.
        Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        // SAFETY: only `run` hands out this type, and it requires the features.
        Self(unsafe { _mm256_sllv_epi64(self.0, Self::splat(bits.into()).0) })
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        // SAFETY: only `run` hands out this type, and it requires the features.
        Self(unsafe { _mm256_srlv_epi64(self.0, Self::splat(bits.into()).0) })
    }

    #[inline(always)]
    fn count(self) -> Self {
        // SAFETY: only `run` hands out this type, and it requires the features.
        Self(unsafe {
            // Looks up 4 + ones for the low nibbles and 4 − ones for the high ones, so that the
            // sum of their differences is the count.
            let more = _mm_setr_epi8(4, 5, 5, 6, 5, 6, 6, 7, 5, 6, 6, 7, 6, 7, 7, 8);
            let less = _mm_setr_epi8(4, 3, 3, 2, 3, 2, 2, 1, 3, 2, 2, 1, 2, 1, 1, 0);
            let nibble = Self::splat(0x0f0f_0f0f_0f0f_0f0f);
            _mm256_sad_epu8(
                _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(more), (self & nibble).0),
                _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(less), (self.shr(4) & nibble).0),
            )
        })
    }

    #[inline(always)]
    fn zero_lanes(self) -> Self {
        // SAFETY: only `run` hands out this type, and it requires the features.
        Self(unsafe { _mm256_cmpeq_epi64(self.0, Self::splat(0).0) })
    }

    #[inline(always)]
    fn multiply_halves(self) -> Self {
        // SAFETY: only `run` hands out this type, and it requires the features.
        Self(unsafe { _mm256_mul_epu32(self.0, self.shr(32).0) })
    }

    #[inline(always)]
    fn push_front(self, word: u64) -> Self {
        // SAFETY: only `run` hands out this type, and it requires the features.
        Self(unsafe {
            let moved = _mm256_permute4x64_epi64::<0b10_01_00_00>(self.0);
            _mm256_blend_epi32::<0b0000_0011>(moved, Self::splat(word).0)
        })
    }

    #[inline(always)]
    fn push_back(self, word: u64) -> Self {
        // SAFETY: only `run` hands out this type, and it requires the features.
        Self(unsafe {
            let moved = _mm256_permute4x64_epi64::<0b11_11_10_01>(self.0);
            _mm256_blend_epi32::<0b1100_0000>(moved, Self::splat(word).0)
        })
    }
}
