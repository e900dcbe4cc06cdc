//! The vector operations in plain Rust, which the compiler vectorises as far as it can.
//!
//! A wider vector is a pair of narrower ones, so no operation has a loop.

use std::ops::{Add, BitAnd, BitOr, BitXor};

use super::operations::{MAX_LANES, Task, Vector};

/// The portable back end.
pub(super) type TwoLanes = Pair<OneLane, false>;

/// AVX-512's lanes and circuit in plain Rust, so that any CPU can test them.
#[cfg(test)]
pub(super) type EightTernaryLanes = Pair<Pair<TwoLanes, false>, true>;

#[inline(never)]
pub(super) fn run<V: Vector, T: Task>(task: T) -> T::Output {
    const { assert!(MAX_LANES.is_multiple_of(V::LANES)) };
    task.run::<V>()
}

/// A single word as a vector.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct OneLane(u64);

/// The lanes of one vector, followed by those of another.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Pair<V, const TERNARY: bool>(V, V);

macro_rules! lane_by_lane {
    ($($operator:ident $method:ident $of_words:ident),*) => {$(
        impl $operator for OneLane {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$of_words(other.0))
            }
        }

        impl<V: Vector, const TERNARY: bool> $operator for Pair<V, TERNARY> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0), self.1.$method(other.1))
            }
        }
    )*};
}

lane_by_lane!(BitAnd bitand bitand, BitOr bitor bitor, BitXor bitxor bitxor, Add add wrapping_add);

// SAFETY: the type is one word.
unsafe impl Vector for OneLane {
    const LANES: usize = 1;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(word)
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(self.0 << bits)
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(self.0 >> bits)
    }

    #[inline(always)]
    fn count(self) -> Self {
        Self(self.0.count_ones().into())
    }

    #[inline(always)]
    fn multiply_halves(self) -> Self {
        Self((self.0 & 0xffff_ffff) * (self.0 >> 32))
    }

    #[inline(always)]
    fn push_front(self, word: u64) -> Self {
        Self(word)
    }

    #[inline(always)]
    fn push_back(self, word: u64) -> Self {
        Self(word)
    }
}

// SAFETY: `repr(C)` puts two arrays of words one after the other, and `run` checks their number.
unsafe impl<V: Vector, const TERNARY: bool> Vector for Pair<V, TERNARY> {
    const LANES: usize = 2 * V::LANES;
    const TERNARY: bool = TERNARY;
    const COUNTS_AT_ONCE: bool = TERNARY;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(V::splat(word), V::splat(word))
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(self.0.and_not(other.0), self.1.and_not(other.1))
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(self.0.shl(bits), self.1.shl(bits))
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(self.0.shr(bits), self.1.shr(bits))
    }

    #[inline(always)]
    fn count(self) -> Self {
        Self(self.0.count(), self.1.count())
    }

    #[inline(always)]
    fn multiply_halves(self) -> Self {
        Self(self.0.multiply_halves(), self.1.multiply_halves())
    }

    #[inline(always)]
    fn push_front(self, word: u64) -> Self {
        Self(self.0.push_front(word), self.1.push_front(self.0.lanes()[V::LANES - 1]))
    }

    #[inline(always)]
    fn push_back(self, word: u64) -> Self {
        Self(self.0.push_back(self.1.lanes()[0]), self.1.push_back(word))
    }
}
