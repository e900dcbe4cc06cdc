#![doc = include_str!("../README.md")]

mod binomial;
mod bootstrap;
pub mod estimate;
mod histogram;
mod interval;
mod jackknife;
mod of_means;
mod progress;
mod ratio;
mod resample;
mod series;
pub mod splitmix;
mod student;
mod sums;
mod wide;

pub use bootstrap::{Reach, band, equal_tails, tail_rank};
pub use estimate::Estimate;
pub use histogram::{Histograms, Share};
pub use interval::{Confidence, Interval};
pub use jackknife::{Blocks, Jackknife, Subset, jackknife};
pub use of_means::{Intervals, Possible, difference_ends};
pub use progress::Progress;
pub use ratio::RatioSums;
pub use resample::{RESAMPLES, Sample};
pub use series::{SeriesSums, Total};
pub use sums::Sums;
pub use wide::WideSums;
