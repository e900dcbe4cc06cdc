//! The arithmetic of `soupstat.jackknife`.

use pyo3::prelude::*;

use super::keywords::Keywords;
use crate::experiment::numbers;

/// The blocks into which the runs of one group fall.
#[pyclass(frozen, module = "soupstat._lib")]
pub(super) struct Blocks(soupstat_stats::Blocks);

#[pymethods]
impl Blocks {
    #[new]
    fn new(runs: usize, keywords: Keywords) -> PyResult<Self> {
        let level = keywords.read("confidence", numbers::confidence)?.unwrap_or(0.95);
        Ok(Self(soupstat_stats::Blocks::new(runs, level)?))
    }

    /// The rank of each block's first run.
    fn starts(&self) -> Vec<usize> {
        self.0.ranks().map(|ranks| ranks.start).collect()
    }

    /// Returns the value, its standard error and the ends of its interval, from its values without
    /// each block.
    fn estimate(&self, value: f64, without: Vec<f64>) -> (f64, f64, f64, f64) {
        let found = self.0.estimate(value, &without);
        (found.value, found.se, found.interval.0, found.interval.1)
    }
}
