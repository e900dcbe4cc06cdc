//! Chooses the instruction set, and is the one place that dispatches to it.

use std::fmt;
use std::str::FromStr;

use soupstat_message::{Error, Result, excerpt, refuse};
use soupstat_stats::SeriesSums;

#[cfg(target_arch = "aarch64")]
use super::neon;
use super::operations::{Task, Vector};
use super::portable;
#[cfg(target_feature = "simd128")]
use super::simd128;
#[cfg(target_arch = "x86_64")]
use super::{avx2, avx512};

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
    /// WebAssembly, if it was compiled with `-C target-feature=+simd128`.
    Simd128,
    /// Plain Rust, for any CPU.
    Portable,
    /// A graphics card, through OpenCL. What it cannot do is done as by [`Engine::Auto`]. It
    /// needs the cargo feature `gpu`, which is on by default.
    Gpu,
}

const NAMES: [(Engine, &str); 7] = [
    (Engine::Auto, "auto"),
    (Engine::Avx512, "avx512"),
    (Engine::Avx2, "avx2"),
    (Engine::Neon, "neon"),
    (Engine::Simd128, "simd128"),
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
    #[cfg(target_feature = "simd128")]
    Simd128,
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
            #[cfg(target_feature = "simd128")]
            (Engine::Simd128, InstructionSet::Simd128, true),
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
            #[cfg(target_feature = "simd128")]
            InstructionSet::Simd128 => simd128::run(task),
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
