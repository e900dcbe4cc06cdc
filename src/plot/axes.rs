//! Axes that fit the data.

use soupstat_chart::{Axis, Curve, Sample, Scale};

use super::view::View;

/// A linear axis starts at 0 if that costs at most this share of its height.
const ROOM_FOR_ZERO: f64 = 0.2;

pub(super) fn scale(is_log: bool, otherwise: Scale) -> Scale {
    if is_log { Scale::Log } else { otherwise }
}

fn samples<'a>(curves: impl IntoIterator<Item = &'a Curve>) -> impl Iterator<Item = &'a Sample> {
    curves.into_iter().flat_map(|curve| &curve.samples)
}

pub(super) fn generations<'a>(view: &View, curves: impl IntoIterator<Item = &'a Curve>) -> Axis {
    let scale = scale(view.has_log_time(), Scale::Whole);
    Axis::covering("generation", scale, samples(curves).map(|sample| sample.x))
}

/// The vertical axis for some curves and their bands. No plotted value is negative, so an interval
/// that reaches below 0 does not extend the axis.
pub(super) fn heights<'a>(
    view: &View,
    label: &str,
    linear: Scale,
    curves: impl IntoIterator<Item = &'a Curve>,
) -> Axis {
    let is_log = view.options.log_y;
    let (mut lowest, mut highest) = (f64::INFINITY, f64::NEG_INFINITY);
    for sample in samples(curves).map(|sample| sample.closed()) {
        // A band that comes close to 0 would fill a logarithmic axis with empty decades.
        let low =
            if is_log && sample.low < 0.1 * sample.y { sample.y } else { sample.low.max(0.0) };
        let is_drawn = sample.y.is_finite() && (!is_log || sample.y > 0.0);
        for value in [low, sample.y, sample.high] {
            if is_drawn && value.is_finite() {
                lowest = lowest.min(value);
                highest = highest.max(value);
            }
        }
    }
    if !is_log && lowest <= ROOM_FOR_ZERO * highest {
        lowest = 0.0;
    }
    Axis::covering(label, scale(is_log, linear), [lowest, highest])
}

/// The vertical axis for differences and their bands. It always includes 0.
pub(super) fn differences(label: &str, curves: &[Curve]) -> Axis {
    let values = samples(curves).flat_map(|sample| [sample.low, sample.y, sample.high]);
    Axis::covering(label, Scale::Linear, values.chain([0.0]))
}

/// An axis over the generations that are asked for. It serves to thin samples as they are read,
/// before it is known which generations are recorded.
pub(super) fn generation_range(view: &View) -> Axis {
    let (first, last) = view.generations.clone().into_inner();
    let first = if view.has_log_time() { first.max(1.0) } else { first };
    Axis::tight("generation", scale(view.has_log_time(), Scale::Whole), [first, last])
}
