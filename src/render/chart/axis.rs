//! From values to places along an axis, with round ticks. Every range passes one check here.

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Scale {
    Linear,
    /// Linear, with ticks at whole numbers only.
    Whole,
    Log,
    /// Value i stands for name i.
    Names(Vec<String>),
}

#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub(super) label: String,
    scale: Scale,
    /// The ends; on a log scale, their logarithms.
    low: f64,
    high: f64,
}

impl Axis {
    /// An axis for some values, with a little room at each end. It copes with none, one or NaN.
    pub(crate) fn covering(
        label: &str,
        scale: Scale,
        values: impl IntoIterator<Item = f64>,
    ) -> Self {
        let axis = Self::tight(label, scale, values);
        let room = if axis.has_names() { 0.0 } else { 0.02 * (axis.high - axis.low) };
        Self { low: axis.low - room, high: axis.high + room, ..axis }
    }

    /// An axis that ends at the extreme values.
    pub(crate) fn tight(label: &str, scale: Scale, values: impl IntoIterator<Item = f64>) -> Self {
        let mut axis = Self { label: label.into(), scale, low: 0.0, high: 1.0 };
        let values =
            values.into_iter().map(|value| axis.transform(value)).filter(|value| value.is_finite());
        let ends = values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        (axis.low, axis.high) = match (&axis.scale, ends.unwrap_or((0.0, 1.0))) {
            (Scale::Names(names), _) => (-0.5, names.len().max(1) as f64 - 0.5),
            (_, (low, high)) if high - low > 1e-9 * high.abs() => (low, high),
            (Scale::Linear, (only, _)) if only != 0.0 => {
                (only - 0.1 * only.abs(), only + 0.1 * only.abs())
            }
            (Scale::Linear, _) => (0.0, 1.0),
            (_, (only, _)) => (only - 0.5, only + 0.5),
        };
        axis
    }

    pub(super) fn has_names(&self) -> bool {
        matches!(self.scale, Scale::Names(_))
    }

    fn transform(&self, value: f64) -> f64 {
        if self.scale == Scale::Log { libm::log10(value) } else { value }
    }

    /// How far along the axis a value lies, from 0 to 1; none if a log scale has no place for it.
    pub(crate) fn share(&self, value: f64) -> Option<f64> {
        let value = Some(self.transform(value)).filter(|value| value.is_finite())?;
        Some(((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0))
    }

    /// At most about `most` ticks, each with its share and its label.
    pub(super) fn ticks(&self, most: usize) -> Vec<(f64, String)> {
        let ticks: Vec<(f64, String)> = match &self.scale {
            Scale::Names(names) => {
                let shown = names.iter().enumerate().step_by(names.len().div_ceil(most).max(1));
                shown.map(|(index, name)| (index as f64, name.clone())).collect()
            }
            Scale::Log => self.log_ticks(most),
            scale => round_ticks(self.low, self.high, most, *scale == Scale::Whole),
        };
        ticks.into_iter().filter_map(|(value, label)| Some((self.share(value)?, label))).collect()
    }

    fn log_ticks(&self, most: usize) -> Vec<(f64, String)> {
        let decades = self.high - self.low;
        if decades < 1.0 {
            return round_ticks(libm::exp10(self.low), libm::exp10(self.high), most, false);
        }
        let multiples: &[i64] = if 3.0 * decades <= most as f64 { &[1, 2, 5] } else { &[1] };
        let powers = (self.low.floor() as i32..=self.high.ceil() as i32)
            .step_by((decades / most as f64).ceil() as usize);
        let ticks =
            powers.flat_map(|power| multiples.iter().map(move |&multiple| tick(multiple, power)));
        ticks
            .filter(|&(value, _)| (self.low..=self.high).contains(&self.transform(value)))
            .collect()
    }
}

/// `digits` × 10^`power`, and its label.
fn tick(digits: i64, power: i32) -> (f64, String) {
    let value = format!("{digits}e{power}").parse().unwrap_or(0.0);
    let label = match power {
        -6..0 => format!("{value:.*}", -power as usize),
        0..=9 if value >= 10_000.0 => crate::text::grouped(value as u64),
        0..=9 => format!("{value}"),
        _ => format!("{value:e}"),
    };
    (value, label)
}

/// The multiples of the smallest step of 1, 2 or 5 × 10ⁿ that gives few enough of them.
fn round_ticks(low: f64, high: f64, most: usize, whole: bool) -> Vec<(f64, String)> {
    let least = ((high - low) / most as f64).max(if whole { 1.0 } else { 1e-300 });
    let power = libm::log10(least).floor() as i32;
    let mut steps = [(1, power), (2, power), (5, power)].into_iter();
    let (digits, power) =
        steps.find(|&(digits, power)| tick(digits, power).0 >= least).unwrap_or((1, power + 1));
    let step = tick(digits, power).0;
    ((low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64)
        .map(|i| tick(i * digits, power))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round() {
        let labels = |scale, ends: [f64; 2]| {
            Vec::from_iter(Axis::covering("", scale, ends).ticks(6).into_iter().map(|t| t.1))
        };
        assert_eq!(labels(Scale::Whole, [0.0, 2000.0]), ["0", "500", "1000", "1500", "2000"]);
        assert_eq!(labels(Scale::Linear, [0.0, 0.3]), ["0.0", "0.1", "0.2", "0.3"]);
        assert_eq!(labels(Scale::Log, [1.0, 10_000.0]), ["1", "10", "100", "1000", "10,000"]);
    }

    #[test]
    fn no_range_is_without_ticks() {
        for values in [
            &[][..],
            &[0.0],
            &[7.0, 7.0],
            &[f64::NAN, f64::INFINITY],
            &[1e-300, 1.0],
            &[1e8, 1e8 + 1.0],
        ] {
            for scale in [Scale::Linear, Scale::Whole, Scale::Log] {
                let ticks = Axis::covering("", scale, values.iter().copied()).ticks(8);
                assert!((1..=10).contains(&ticks.len()), "{values:?}: {ticks:?}");
            }
        }
    }
}
