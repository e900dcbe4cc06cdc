//! The few vector operations that stepping needs, and the choice of an instruction set (a back end)
//! to provide them.
//!
//! Apart from the GPU's, all of the crate's `unsafe` is here. A back end's type is private,
//! and only [`Backend::run`] hands it to generic code, after the CPU was found to support it. So
//! code that is generic over [`Vector`] may use every operation safely.
#![allow(unsafe_code)]

use std::ops::{Add, BitAnd, BitOr, BitXor};
use std::str::FromStr;
use std::{fmt, slice};

use soupstat_message::{Error, Result, excerpt, refuse};
use soupstat_stats::SeriesSums;

/// Implements `&`, `|`, `^` and `+` for a back end by its intrinsics.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! operators {
    ($vector:ident: $($operator:ident $method:ident $intrinsic:ident),*) => {$(
        impl std::ops::$operator for $vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: the type is only handed out on a CPU that supports it.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    )*};
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;

pub(crate) use self::portable::OneLane;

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

    /// Runs a task with this back end, in a function that is never inlined. The task is then
    /// compiled only once, however many inlined kernels call it.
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

/// The instructions that step the worlds. Every engine gives the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// The fastest engine that this CPU supports.
    #[default]
    Auto,
    /// x86-64 with AVX-512 (F, DQ, VL and VPOPCNTDQ), as in Ice Lake, Zen 4 and later.
    Avx512,
    /// x86-64 with AVX2.
    Avx2,
    /// 64-bit Arm.
    Neon,
    /// Plain Rust, for any CPU.
    Portable,
    /// A graphics card, through OpenCL. What it cannot do is done as by [`Engine::Auto`]. It
    /// needs the cargo feature `gpu`, which is on by default.
    Gpu,
}

const NAMES: [(Engine, &str); 6] = [
    (Engine::Auto, "auto"),
    (Engine::Avx512, "avx512"),
    (Engine::Avx2, "avx2"),
    (Engine::Neon, "neon"),
    (Engine::Portable, "portable"),
    (Engine::Gpu, "gpu"),
];

impl Engine {
    /// Fails if this CPU lacks the engine, or this build of soupstat does.
    pub fn check(self) -> Result<()> {
        Backend::new(self).map(drop)
    }
}

/// Adds a run's series to `sums`, with an engine's instructions if the CPU has them.
pub fn add_series(engine: Engine, sums: &mut SeriesSums, series: &[u32]) {
    Backend::or_portable(engine).accelerate(
        #[inline(always)]
        || sums.add(series),
    );
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(text)) {
            Some(&(engine, _)) => Ok(engine),
            None => {
                let names = NAMES.map(|(_, name)| name).join(", ");
                refuse!("\"{}\" is not an engine; use one of {names}", excerpt(text))
            }
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES.iter().find(|(engine, _)| engine == self).map_or("", |(_, name)| name))
    }
}

/// An engine that this CPU is known to support.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Backend(InstructionSet);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum InstructionSet {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "aarch64")]
    Neon,
    Portable,
    /// AVX-512's lanes and circuit in plain Rust, so that any x86-64 CPU can test them.
    #[cfg(test)]
    PortableTernary,
}

impl Backend {
    /// Lists the back ends that this CPU supports, the fastest first.
    fn supported() -> impl Iterator<Item = (Engine, Self)> {
        let all = [
            #[cfg(target_arch = "x86_64")]
            (Engine::Avx512, InstructionSet::Avx512, avx512::is_supported()),
            #[cfg(target_arch = "x86_64")]
            (Engine::Avx2, InstructionSet::Avx2, avx2::is_supported()),
            #[cfg(target_arch = "aarch64")]
            (Engine::Neon, InstructionSet::Neon, neon::is_supported()),
            (Engine::Portable, InstructionSet::Portable, true),
        ];
        all.into_iter().filter_map(|(engine, set, works)| works.then_some((engine, Self(set))))
    }

    pub(crate) fn new(wanted: Engine) -> Result<Self> {
        if wanted == Engine::Gpu && !cfg!(feature = "gpu") {
            refuse!(
                "the gpu engine needs the cargo feature \"gpu\", which this build of soupstat lacks; use auto"
            );
        }
        let takes_any = matches!(wanted, Engine::Auto | Engine::Gpu);
        match Self::supported().find(|&(engine, _)| takes_any || wanted == engine) {
            Some((_, backend)) => Ok(backend),
            None => {
                let names: Vec<_> =
                    Self::supported().map(|(engine, _)| engine.to_string()).collect();
                refuse!("this CPU lacks the {wanted} engine; use auto, {}", names.join(" or "))
            }
        }
    }

    /// Falls back to the portable back end instead of failing, for callers that have already used
    /// [`Engine::check`].
    pub(crate) fn or_portable(wanted: Engine) -> Self {
        Self::new(wanted).unwrap_or(Self(InstructionSet::Portable))
    }

    #[cfg(test)]
    pub(crate) fn best() -> Self {
        Self::or_portable(Engine::Auto)
    }

    #[cfg(test)]
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let ternary = cfg!(target_arch = "x86_64").then_some(Self(InstructionSet::PortableTernary));
        Self::supported().map(|(_, backend)| backend).chain(ternary)
    }

    #[inline]
    pub(crate) fn run<T: Task>(self, task: T) -> T::Output {
        match self.0 {
            // SAFETY: only `supported` makes this variant, and only if the CPU has the features.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => unsafe { avx512::run(task) },
            // SAFETY: only `supported` makes this variant, and only if the CPU has the features.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => unsafe { avx2::run(task) },
            // SAFETY: only `supported` makes this variant, and only if the CPU has the features.
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon => unsafe { neon::run(task) },
            InstructionSet::Portable => portable::run::<portable::TwoLanes, T>(task),
            #[cfg(test)]
            InstructionSet::PortableTernary => {
                portable::run::<portable::EightTernaryLanes, T>(task)
            }
        }
    }

    pub(crate) fn lanes(self) -> usize {
        struct Lanes;
        impl Task for Lanes {
            type Output = usize;
            fn run<V: Vector>(self) -> usize {
                V::LANES
            }
        }
        self.run(Lanes)
    }

    /// Runs an `#[inline(always)]` closure of plain loops, compiled with this back end's
    /// instructions.
    pub(crate) fn accelerate<R>(self, work: impl FnOnce() -> R) -> R {
        struct Plain<F>(F);
        impl<R, F: FnOnce() -> R> Task for Plain<F> {
            type Output = R;
            #[inline(always)]
            fn run<V: Vector>(self) -> R {
                self.0()
            }
        }
        self.run(Plain(work))
    }
}
