//! The few vector operations that stepping needs, and the choice of an instruction set (a back end)
//! to provide them.
//!
//! Apart from the GPU's, all of the crate's `unsafe` is here. A back end's type is private,
//! and only [`Backend::run`] hands it to generic code, after the CPU was found to support it. So
//! code that is generic over [`Vector`] may use every operation safely.
#![allow(unsafe_code)]

/// Implements `&`, `|`, `^` and `+` for a back end by its intrinsics.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
macro_rules! operators {
    ($vector:ident: $($operator:ident $method:ident $intrinsic:ident),*) => {$(
        impl std::ops::$operator for $vector {
            type Output = Self;

            #[inline(always)]
            #[cfg_attr(target_feature = "simd128", allow(unused_unsafe))]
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
mod backend;
#[cfg(target_arch = "aarch64")]
mod neon;
mod operations;
mod portable;
#[cfg(target_feature = "simd128")]
mod simd128;

pub(crate) use self::backend::Backend;
pub use self::backend::{Engine, add_series};
pub(crate) use self::operations::{Line, Lines, MAX_LANES, Task, Vector, prefetch};
pub(crate) use self::portable::OneLane;
