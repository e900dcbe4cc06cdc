#![doc = include_str!("../README.md")]

pub mod bits;
pub mod error;
pub mod message;
#[cfg(feature = "python")]
pub mod python;
pub mod sort;
pub mod splitmix;
pub mod words;
