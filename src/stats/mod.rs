//! Exact sums over runs, and the means and intervals that follow from them.

mod interval;
mod summary;
mod sums;
mod tally;

pub(crate) use interval::{Confidence, Interval};
pub use summary::{GenerationSummary, ObjectSummary, Summary};
pub use sums::Estimate;
pub(crate) use tally::Tally;
