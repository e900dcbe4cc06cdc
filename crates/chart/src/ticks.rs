//! Round values along an axis, and their labels.
//!
//! Plotters chooses the values, but is only asked about integers, which stand for multiples of a
//! power of ten or for exponents. Its search on floats loses ticks to rounding errors, and on a
//! logarithmic axis it gives none between two powers of ten.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordi64;
use soupstat_message::grouped;

use crate::axis::{Axis, Scale};

#[derive(Clone, Debug)]
pub(crate) struct Tick {
    pub(crate) value: f64,
    /// How far along the axis the tick lies, from 0 to 1.
    pub(crate) fraction: f64,
    pub(crate) label: String,
}

/// About `most` ticks or fewer, in order from the low end.
pub(crate) fn ticks(axis: &Axis, most: usize) -> Vec<Tick> {
    let (low, high) = axis.ends();
    let labelled = match axis.scale() {
        Scale::Names(names) => {
            let shown = names.iter().enumerate().step_by(names.len().div_ceil(most).max(1));
            shown.map(|(index, name)| (index as f64, name.clone())).collect()
        }
        Scale::Log if high >= 10.0 * low => logarithmic(low, high, most),
        scale => linear(low, high, most, *scale == Scale::Whole),
    };
    let mut ticks = Vec::new();
    for (value, label) in labelled {
        if let Some(fraction) = axis.fraction(value).filter(|at| (-1e-6..=1.0 + 1e-6).contains(at))
        {
            ticks.push(Tick { value, fraction, label });
        }
    }
    ticks
}

fn round_numbers(low: f64, high: f64, most: usize) -> Vec<i64> {
    // Plotters must be allowed three ticks, or it searches until its step overflows.
    RangedCoordi64::from(low.ceil() as i64..high.floor() as i64).key_points(most.max(2) + 1)
}

fn linear(low: f64, high: f64, most: usize, is_whole: bool) -> Vec<(f64, String)> {
    // The power is chosen so that the range spans some thousands of multiples of 10^power.
    let mut power = libm::log10(high - low).floor() as i32 - 3;
    if is_whole && high - low >= 1.0 {
        power = power.max(0);
    }
    let power_of_ten = libm::exp10(power.into());
    let mut multiples = round_numbers(low / power_of_ten - 1e-6, high / power_of_ten + 1e-6, most);
    while power < 0 && multiples.iter().all(|multiple| multiple % 10 == 0) {
        multiples.iter_mut().for_each(|multiple| *multiple /= 10);
        power += 1;
    }
    multiples.into_iter().map(|multiple| labelled(multiple, power)).collect()
}

/// Ticks at 1, 2 and 5 times each power of ten if there is room, or else at powers of ten alone.
fn logarithmic(low: f64, high: f64, most: usize) -> Vec<(f64, String)> {
    let (first, last) = (libm::log10(low), libm::log10(high));
    let mut ticks = Vec::new();
    if 3.0 * (last - first) <= most as f64 {
        for power in first.floor() as i32..=last.floor() as i32 {
            ticks.extend([1, 2, 5].map(|digit| labelled(digit, power)));
        }
    } else {
        for power in round_numbers(first - 1e-9, last + 1e-9, most) {
            ticks.push(labelled(1, power as i32));
        }
    }
    ticks
}

/// `digits` × 10^`power`, and its label.
fn labelled(digits: i64, power: i32) -> (f64, String) {
    let value: f64 = format!("{digits}e{power}").parse().unwrap_or(f64::NAN);
    let label = match power {
        -6..0 => format!("{value:.*}", -power as usize),
        0.. if (1e4..1e10).contains(&value) => grouped(value as u64),
        _ if value == 0.0 || (1e-3..1e10).contains(&value.abs()) => value.to_string(),
        _ => format!("{value:e}"),
    };
    (value, label)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(scale: Scale, ends: [f64; 2]) -> Vec<String> {
        ticks(&Axis::covering("", scale, ends), 6).into_iter().map(|tick| tick.label).collect()
    }

    #[test]
    fn ticks_are_round() {
        assert_eq!(labels(Scale::Whole, [0.0, 2000.0]), ["0", "500", "1000", "1500", "2000"]);
        assert_eq!(labels(Scale::Whole, [0.0, 1.0]), ["0", "1"]);
        assert_eq!(labels(Scale::Whole, [-0.5, 0.5]), ["0"]);
        assert_eq!(labels(Scale::Linear, [0.0, 0.3]), ["0.0", "0.1", "0.2", "0.3"]);
        assert_eq!(labels(Scale::Linear, [-20.0, -5.0]), ["-20", "-15", "-10", "-5"]);
        assert_eq!(labels(Scale::Log, [1.0, 10_000.0]), ["1", "10", "100", "1000", "10,000"]);
        assert_eq!(labels(Scale::Log, [0.1, 5.0]), ["0.1", "0.2", "0.5", "1", "2", "5"]);
    }

    #[test]
    fn no_range_is_without_ticks() {
        let odd = [0.0, -3.0, 7.0, 7.0 + 1e-12, 1e-300, 1e-90, 1e8, 1e8 + 1.0, 1e99, f64::MAX];
        let odd = || odd.into_iter().chain([f64::NAN, f64::INFINITY, f64::NEG_INFINITY]);
        for ends in odd().flat_map(|low| odd().map(move |high| [low, high])) {
            for scale in [Scale::Linear, Scale::Whole, Scale::Log] {
                let axis = Axis::covering("", scale, ends);
                let (low, high) = axis.ends();
                assert!(low.is_finite() && high.is_finite() && low < high, "{ends:?}: {axis:?}");
                let ticks = ticks(&axis, 8);
                assert!((1..=10).contains(&ticks.len()), "{ends:?}: {ticks:?}");
            }
        }
    }
}
