//! The largest job that soupstat accepts. Exact sums and coordinates are sized for these.

pub(crate) use soupstat_engine::limits::{GENERATIONS, SIDE};

pub(crate) const RUNS: u64 = 1_000_000_000;
/// The most avalanches in one run.
pub(crate) const AVALANCHES: u32 = 1_000_000_000;
pub(crate) const CONDITIONS: usize = 262_144;
pub(crate) const QUANTILES: usize = 1001;
pub(crate) const SHARDS: u32 = 100_000;
pub(crate) const THREADS: usize = 4096;
