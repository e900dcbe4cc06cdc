//! AVX2: four 64-bit words (lanes) to a vector.

use std::arch::x86_64::*;

use super::operations::{Task, Vector};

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

/// For each choice of lanes, the indices of their 32-bit halves, which AVX2 can move freely.
static PACKINGS: [[u32; 8]; 16] = {
    let mut packings = [[0; 8]; 16];
    let mut chosen = 0;
    while chosen < 16 {
        let (mut half, mut length) = (0, 0);
        while half < 8 {
            packings[chosen][length] = half;
            length += chosen >> (half / 2) & 1;
            half += 1;
        }
        chosen += 1;
    }
    packings
};

impl Avx2 {
    /// A bit for each lane that is greater than that of `other`, both taken as signed.
    #[inline(always)]
    fn is_greater(self, other: Self) -> u8 {
        // SAFETY: only `run` hands out this type, and it requires the features.
        unsafe {
            _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpgt_epi64(self.0, other.0))) as u8
        }
    }
}

// SAFETY: `__m256i` is 4 words, aligned to 32 bytes.
unsafe impl Vector for Avx2 {
    const LANES: usize = 4;

    #[inline(never)]
    fn run_outlined<T: Task>(task: T) -> T::Output {
        // SAFETY: only `run` hands out this type, and it requires the features.
        unsafe { run(task) }
    }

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
    fn multiply(self, other: Self) -> Self {
        // SAFETY: only `run` hands out this type, and it requires the features.
        let (lows, mixed) = unsafe {
            let high_by_low = Self(_mm256_mul_epu32(self.shr(32).0, other.0));
            let low_by_high = Self(_mm256_mul_epu32(self.0, other.shr(32).0));
            (Self(_mm256_mul_epu32(self.0, other.0)), high_by_low + low_by_high)
        };
        lows + mixed.shl(32)
    }

    #[inline(always)]
    fn is_at_least(self, other: Self) -> u8 {
        let sign = Self::splat(1 << 63);
        (other ^ sign).is_greater(self ^ sign) ^ 0b1111
    }

    #[inline(always)]
    fn low_half_is_set(self) -> u8 {
        (self & Self::splat(u32::MAX.into())).is_greater(Self::splat(0))
    }

    #[inline(always)]
    fn pack(self, chosen: u8, words: &mut [u64]) {
        let halves = &PACKINGS[usize::from(chosen) % 16];
        // SAFETY: only `run` hands out this type, and it requires the features. `halves` has the
        // 32 bytes that are loaded.
        let packed = unsafe {
            _mm256_permutevar8x32_epi32(self.0, _mm256_loadu_si256(halves.as_ptr().cast()))
        };
        Self(packed).store(words);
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
