#![doc = include_str!("../README.md")]

mod histogram;
mod interval;
mod ratio;
mod series;
mod sums;

pub use histogram::{Histogram, Share};
pub use interval::{Confidence, Interval};
pub use ratio::RatioSums;
pub use series::SeriesSums;
pub use sums::{Estimate, Sums};
