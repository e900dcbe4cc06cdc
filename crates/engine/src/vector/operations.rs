//! The operations that every back end provides, and the aligned memory that they work on.

use std::ops::{Add, BitAnd, BitOr, BitXor};
use std::slice;

/// The most lanes that any back end has.
pub(crate) const MAX_LANES: usize = 8;

/// Asks the CPU to start loading some lines into its cache. Other CPUs than x86-64 are not asked.
#[inline(always)]
pub(crate) fn prefetch(lines: &[Line]) {
    for line in lines {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 CPU has this instruction, and it changes no memory.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(line).cast());
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = line;
    }
}

/// A vector of 64-bit lanes. `+` wraps in each lane.
///
/// # Safety
///
/// The type must have the layout of `[u64; LANES]`, with an alignment of at most 64 bytes, and
/// `LANES` must divide [`MAX_LANES`].
pub(crate) unsafe trait Vector:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Add<Output = Self>
{
    const LANES: usize;
    /// Whether [`Vector::gate`] is a single instruction, which changes the best circuit.
    const TERNARY: bool = false;
    /// Whether [`Vector::count`] is a single instruction.
    const COUNTS_AT_ONCE: bool = false;

    fn splat(word: u64) -> Self;
    /// `self & !other`.
    fn and_not(self, other: Self) -> Self;
    /// Shifts each lane by fewer than 64 bits.
    fn shl(self, bits: u32) -> Self;
    fn shr(self, bits: u32) -> Self;
    /// The number of ones in each lane.
    fn count(self) -> Self;
    /// The product of each lane's two 32-bit halves.
    fn multiply_halves(self) -> Self;
    /// Moves each word to the next lane, and puts `word` in the first lane.
    fn push_front(self, word: u64) -> Self;
    /// Moves each word to the lane before, and puts `word` in the last lane.
    fn push_back(self, word: u64) -> Self;

    /// Runs a task with this back end, in a function that is never inlined. All inlined kernels
    /// then share one copy of the task's code.
    #[inline(never)]
    fn run_outlined<T: Task>(task: T) -> T::Output {
        task.run::<Self>()
    }

    /// Computes any function of three bits. Each result is bit 4a + 2b + c of `TABLE`.
    #[inline(always)]
    fn gate<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        let is = |input: Self, bit: i32| input ^ Self::splat(if bit == 0 { u64::MAX } else { 0 });
        let cases = (0..8).filter(|case| TABLE >> case & 1 == 1);
        cases.fold(Self::splat(0), |any, case| {
            any | is(a, case & 4) & is(b, case & 2) & is(c, case & 1)
        })
    }

    #[inline(always)]
    fn lanes(&self) -> &[u64] {
        // SAFETY: the trait promises this layout.
        unsafe { slice::from_raw_parts(std::ptr::from_ref(self).cast(), Self::LANES) }
    }

    /// Loads the first `LANES` words of a list, which need not be aligned.
    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        // SAFETY: the slice has the size of `Self`, for which any bits are valid.
        unsafe { words[..Self::LANES].as_ptr().cast::<Self>().read_unaligned() }
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        words[..Self::LANES].copy_from_slice(self.lanes());
    }

    /// All ones in the lanes that are zero, and zero in the others.
    #[inline(always)]
    fn zero_lanes(self) -> Self {
        let mut words = self.to_array();
        for word in &mut words {
            *word = if *word == 0 { u64::MAX } else { 0 };
        }
        Self::load(&words)
    }

    /// The product of the lanes, which wraps.
    #[inline(always)]
    fn multiply(self, other: Self) -> Self {
        let mut words = self.to_array();
        for (word, &factor) in words.iter_mut().zip(other.lanes()) {
            *word = word.wrapping_mul(factor);
        }
        Self::load(&words)
    }

    /// A bit for each lane, from bit 0, that is set if the lane is not below that of `other`.
    #[inline(always)]
    fn is_at_least(self, other: Self) -> u8 {
        let mut chosen = 0;
        for lane in 0..Self::LANES {
            chosen |= u8::from(self.lanes()[lane] >= other.lanes()[lane]) << lane;
        }
        chosen
    }

    /// A bit for each lane, from bit 0, that is set if any of the lane's low 32 bits is.
    #[inline(always)]
    fn low_half_is_set(self) -> u8 {
        self.shl(32).is_at_least(Self::splat(1))
    }

    /// Stores the lanes whose bit is set in `chosen` at the start of `words`, in their order. The
    /// rest of the first `LANES` words may be overwritten with anything.
    #[inline(always)]
    fn pack(self, chosen: u8, words: &mut [u64]) {
        let (words, mut length) = (&mut words[..Self::LANES], 0);
        for lane in 0..Self::LANES {
            words[length] = self.lanes()[lane];
            length += usize::from(chosen >> lane & 1);
        }
    }

    /// The lanes, padded with zeros.
    #[inline(always)]
    fn to_array(self) -> [u64; MAX_LANES] {
        let mut words = [0; MAX_LANES];
        words[..Self::LANES].copy_from_slice(self.lanes());
        words
    }
}

/// Eight words, aligned for any vector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(64))]
pub(crate) struct Line([u64; MAX_LANES]);

impl Line {
    pub(crate) const ZERO: Self = Self([0; MAX_LANES]);
}

/// Views of aligned memory as words or as vectors.
pub(crate) trait Lines {
    fn vectors<V: Vector>(&self) -> &[V];
    fn vectors_mut<V: Vector>(&mut self) -> &mut [V];
    fn words(&self) -> &[u64];
    fn words_mut(&mut self) -> &mut [u64];
}

impl Lines for [Line] {
    #[inline(always)]
    fn vectors<V: Vector>(&self) -> &[V] {
        // SAFETY: by `Vector`'s promise a line is a whole number of aligned, plain vectors.
        unsafe { slice::from_raw_parts(self.as_ptr().cast(), self.len() * (MAX_LANES / V::LANES)) }
    }

    #[inline(always)]
    fn vectors_mut<V: Vector>(&mut self) -> &mut [V] {
        let length = self.len() * (MAX_LANES / V::LANES);
        // SAFETY: as in `vectors`, and the borrow is exclusive.
        unsafe { slice::from_raw_parts_mut(self.as_mut_ptr().cast(), length) }
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        // SAFETY: a line is `MAX_LANES` words without padding.
        unsafe { slice::from_raw_parts(self.as_ptr().cast(), self.len() * MAX_LANES) }
    }

    #[inline(always)]
    fn words_mut(&mut self) -> &mut [u64] {
        // SAFETY: as in `words`, and the borrow is exclusive.
        unsafe { slice::from_raw_parts_mut(self.as_mut_ptr().cast(), self.len() * MAX_LANES) }
    }
}

/// Work that is written once for all back ends. `run`, and all that it calls with a vector, must
/// be `#[inline(always)]`, so that it is compiled with the back end's instructions.
pub(crate) trait Task {
    type Output;
    fn run<V: Vector>(self) -> Self::Output;
}
