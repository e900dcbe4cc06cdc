#![doc = include_str!("../README.md")]

mod error;
#[cfg(feature = "python")]
mod python;
mod sentence;
mod stop;
mod words;

pub use self::error::*;
#[cfg(feature = "python")]
pub use self::python::all_with_keywords;
pub use self::sentence::*;
pub use self::stop::*;
pub use self::words::*;
