//! NEON: two 64-bit words (lanes) to a vector.

use std::arch::aarch64::*;

use super::operations::{Task, Vector};

pub(super) fn is_supported() -> bool {
    std::arch::is_aarch64_feature_detected!("neon")
}

#[target_feature(enable = "neon")]
pub(super) fn run<T: Task>(task: T) -> T::Output {
    task.run::<Neon>()
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Neon(uint64x2_t);

operators!(Neon: BitAnd bitand vandq_u64, BitOr bitor vorrq_u64,
    BitXor bitxor veorq_u64, Add add vaddq_u64);

// SAFETY: `uint64x2_t` is 2 words, aligned to 16 bytes.
unsafe impl Vector for Neon {
    const LANES: usize = 2;

    #[inline(never)]
    fn run_outlined<T: Task>(task: T) -> T::Output {
        // SAFETY: only `run` hands out this type, and it requires the features.
        unsafe { run(task) }
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        // SAFETY: only `run` hands out this type, and it requires the features.
        Self(unsafe { vdupq_n_u64(word) })
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        // SAFETY: only `run` hands out this type, and it requires the features.
        Self(unsafe { vbicq_u64(self.0, other.0) })
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        // SAFETY: only `run` hands out this type, and it requires the features.
        Self(unsafe { vshlq_u64(self.0, vdupq_n_s64(bits.into())) })
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        // SAFETY: only `run` hands out this type, and it requires the features.
        Self(unsafe { vshlq_u64(self.0, vdupq_n_s64(-i64::from(bits))) })
    }

    #[inline(always)]
    fn count(self) -> Self {
        // SAFETY: only `run` hands out this type, and it requires the features.
        Self(unsafe {
            vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vcntq_u8(vreinterpretq_u8_u64(self.0)))))
        })
    }

    #[inline(always)]
    fn multiply_halves(self) -> Self {
        // SAFETY: only `run` hands out this type, and it requires the features.
        Self(unsafe { vmull_u32(vmovn_u64(self.0), vshrn_n_u64::<32>(self.0)) })
    }

    #[inline(always)]
    fn push_front(self, word: u64) -> Self {
        // SAFETY: only `run` hands out this type, and it requires the features.
        Self(unsafe { vextq_u64::<1>(vdupq_n_u64(word), self.0) })
    }

    #[inline(always)]
    fn push_back(self, word: u64) -> Self {
        // SAFETY: only `run` hands out this type, and it requires the features.
        Self(unsafe { vextq_u64::<1>(self.0, vdupq_n_u64(word)) })
    }
}
