//! Values with their intervals, as the points of a chart and in the words of a caption.

use soupstat_chart::Sample;

use super::view::View;
use crate::analysis::Statistic;

/// The point that shows a statistic at `x`.
pub(super) fn sample(x: f64, statistic: Statistic) -> Sample {
    let Statistic { value, low, high, is_lower_bound } = statistic;
    Sample { x, y: value, low, high, is_lower_bound }
}

/// What the interval of a share is called in a caption.
pub(super) fn name_for_shares(view: &View) -> String {
    format!("exact {}% intervals (Clopper–Pearson)", view.confidence.percent())
}
