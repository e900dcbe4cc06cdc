//! The arithmetic of `soupstat.jackknife`.

use pyo3::prelude::*;
use soupstat_stats::{Blocks, Subset};

use super::keywords::Keywords;
use super::packed::to_bytes;
use crate::experiment::numbers;

/// Returns the value, the standard error and the two ends of each number that `statistic` returns.
/// `kinds` and `fewest` are as for [`Blocks::new`].
///
/// `statistic` gets a byte for each run, which is 1 if the run is kept, and whether those are a
/// random half. Its first call is for all runs.
#[pyfunction]
pub(super) fn jackknife(
    kinds: Vec<usize>,
    fewest: usize,
    keywords: Keywords,
    statistic: &Bound<PyAny>,
) -> PyResult<Vec<(f64, f64, f64, f64)>> {
    let level = keywords.read("confidence", numbers::confidence)?.unwrap_or(0.95);
    let estimates = Blocks::new(kinds, fewest, level)?.estimates(|subset, is_kept| {
        let kept: Vec<_> = is_kept.iter().map(|&is_kept| u8::from(is_kept)).collect();
        statistic.call1((to_bytes(statistic.py(), &kept)?, subset == Subset::Half))?.extract()
    })?;
    Ok(estimates.iter().map(|one| (one.value, one.se, one.interval.0, one.interval.1)).collect())
}
