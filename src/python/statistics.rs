//! Means and confidence intervals of the user's own values, for `soupstat.summarise`.

use std::collections::HashMap;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use soupstat_stats::{Confidence, Estimate};

use super::keywords::Keywords;
use super::packed::to_bytes;
use super::waiting::wait_for;
use crate::Experiment;
use crate::experiment::numbers;

/// Returns five doubles for each group: the mean, the sd, the se and the two ends of the interval,
/// with NaN where one is undefined. `values` holds the doubles of one group after another, and
/// `sizes` their counts.
#[pyfunction]
pub(super) fn estimates<'py>(
    py: Python<'py>,
    values: &[u8],
    sizes: Vec<usize>,
    keywords: Keywords,
) -> PyResult<Bound<'py, PyBytes>> {
    let usual = Experiment::builder().build()?.confidence;
    let confidence = Confidence {
        level: keywords.read("confidence", numbers::confidence)?.unwrap_or(usual.level),
        interval: keywords.read("interval", str::parse)?.unwrap_or(usual.interval),
    };
    let values = Vec::from_iter(values.as_chunks().0.iter().copied().map(f64::from_ne_bytes));
    let rows = wait_for(py, move |_| {
        let mut quantiles = HashMap::new();
        let (mut rest, mut rows) = (&values[..], Vec::new());
        for size in sizes {
            let group = rest.split_off(..size).unwrap_or_default();
            let quantile =
                quantiles.entry(size).or_insert_with(|| confidence.quantile(size as u64));
            let Estimate { mean, sd, se, interval, .. } = estimate(group, *quantile);
            let (low, high) = interval.unzip();
            for value in [Some(mean), sd, se, low, high] {
                rows.extend(value.unwrap_or(f64::NAN).to_ne_bytes());
            }
        }
        Ok(rows)
    })?;
    to_bytes(py, &rows)
}

/// Estimates the mean of one group. A second pass corrects the mean's rounding error, so that equal
/// values get an sd of exactly zero.
fn estimate(values: &[f64], quantile: Option<f64>) -> Estimate {
    let count = values.len() as f64;
    let mut mean = values.iter().sum::<f64>() / count;
    if mean.is_finite() {
        mean += values.iter().map(|value| value - mean).sum::<f64>() / count;
    }
    let deviations = values.iter().map(|value| (value - mean).powi(2)).sum();
    Estimate::new(mean, deviations, values.len() as u64, quantile)
}
