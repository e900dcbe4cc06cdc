//! Plain Rust, which the compiler vectorises as far as it can.

use std::array::from_fn;
use std::ops::{Add, BitAnd, BitOr, BitXor};

use super::{MAX_LANES, Task, Vector};

#[inline(never)]
pub(super) fn run<const N: usize, const TERNARY: bool, T: Task>(task: T) -> T::Output {
    const { assert!(MAX_LANES.is_multiple_of(N)) };
    task.run::<Portable<N, TERNARY>>()
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Portable<const N: usize, const TERNARY: bool>([u64; N]);

/// A single word as a vector, for loops that the compiler vectorises by itself.
pub(crate) type OneLane = Portable<1, false>;

macro_rules! lane_by_lane {
    ($($operator:ident $method:ident $of_words:ident),*) => {$(
        impl<const N: usize, const TERNARY: bool> $operator for Portable<N, TERNARY> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for lane in 0..N {
                    self.0[lane] = self.0[lane].$of_words(other.0[lane]);
                }
                self
            }
        }
    )*};
}

lane_by_lane!(BitAnd bitand bitand, BitOr bitor bitor, BitXor bitxor bitxor, Add add wrapping_add);

// SAFETY: the type is an array of N words, and N is 1 or is checked by `run`.
unsafe impl<const N: usize, const TERNARY: bool> Vector for Portable<N, TERNARY> {
    const LANES: usize = N;
    const TERNARY: bool = TERNARY;
    const COUNTS_AT_ONCE: bool = TERNARY;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self([word; N])
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        self & (other ^ Self::splat(u64::MAX))
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(self.0.map(|word| word << bits))
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(self.0.map(|word| word >> bits))
    }

    #[inline(always)]
    fn count(self) -> Self {
        Self(self.0.map(|word| word.count_ones().into()))
    }

    #[inline(always)]
    fn multiply_halves(self) -> Self {
        Self(self.0.map(|word| (word & 0xffff_ffff) * (word >> 32)))
    }

    #[inline(always)]
    fn push_front(self, word: u64) -> Self {
        Self(from_fn(|lane| if lane == 0 { word } else { self.0[lane - 1] }))
    }

    #[inline(always)]
    fn push_back(self, word: u64) -> Self {
        Self(from_fn(|lane| if lane == N - 1 { word } else { self.0[lane + 1] }))
    }
}
