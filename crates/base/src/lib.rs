#![doc = include_str!("../README.md")]

pub mod error;
#[cfg(feature = "python")]
pub mod python;
pub mod words;
