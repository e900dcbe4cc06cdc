//! Axes whose ranges are always safe to draw. Plotters hangs on an infinite range and on a
//! logarithmic one that reaches 0, and it misplaces NaN and equal ends.

/// No axis shows a value of greater magnitude, so that no sum or power of values overflows.
const LARGEST: f64 = 1e100;
/// The least value on a logarithmic axis. Ends that are closer than this count as equal.
const SMALLEST: f64 = 1e-100;

#[derive(Clone, Debug, PartialEq)]
pub enum Scale {
    Linear,
    /// Linear, with ticks at whole numbers only.
    Whole,
    Log,
    /// Value i stands for name i.
    Names(Vec<String>),
}

impl Scale {
    /// Returns the value, or its logarithm on a logarithmic scale. None if the scale cannot show
    /// it.
    fn flatten(&self, value: f64) -> Option<f64> {
        match self {
            Self::Log => (SMALLEST..=LARGEST).contains(&value).then(|| libm::log10(value)),
            _ => (value.abs() <= LARGEST).then_some(value),
        }
    }

    fn unflatten(&self, flat: f64) -> f64 {
        if *self == Self::Log { libm::exp10(flat) } else { flat }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    pub label: String,
    scale: Scale,
    /// `low` and `high` are the ends, as `Scale::flatten` gives them. They are finite, and far
    /// enough apart to have ticks between them.
    low: f64,
    high: f64,
    /// Whether a vertical axis has its low end at the top.
    pub runs_down: bool,
}

impl Axis {
    /// An axis that covers `values`, with a little room at each end.
    pub fn covering(label: &str, scale: Scale, values: impl IntoIterator<Item = f64>) -> Self {
        Self::tight(label, scale, values).widened(0.02)
    }

    /// Adds `share` of the axis's length at each end. An axis of names already has room there.
    pub fn widened(self, share: f64) -> Self {
        let room = if self.names().is_some() { 0.0 } else { share * (self.high - self.low) };
        Self { low: self.low - room, high: self.high + room, ..self }
    }

    /// An axis that ends at the extreme values. Values that the scale cannot show are ignored. If
    /// none are left, or all are equal, the axis still gets some length.
    pub fn tight(label: &str, scale: Scale, values: impl IntoIterator<Item = f64>) -> Self {
        let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
        for flat in values.into_iter().filter_map(|value| scale.flatten(value)) {
            low = low.min(flat);
            high = high.max(flat);
        }
        let magnitude = if scale == Scale::Log { high.abs().max(1.0) } else { high.abs() };
        (low, high) = match &scale {
            Scale::Names(names) => (-0.5, names.len().max(1) as f64 - 0.5),
            _ if low > high => (0.0, 1.0),
            _ if high - low > (1e-9 * magnitude).max(SMALLEST) => (low, high),
            Scale::Log => (low - 0.5, high + 0.5),
            _ if magnitude < SMALLEST => (0.0, 1.0),
            Scale::Whole if magnitude < 1e9 => (low - 1.0, high + 1.0),
            _ => (low - 0.1 * magnitude, high + 0.1 * magnitude),
        };
        Self { label: label.into(), scale, low, high, runs_down: false }
    }

    pub fn of_names(label: &str, names: Vec<String>) -> Self {
        Self::tight(label, Scale::Names(names), [])
    }

    /// The same axis, from the top down.
    pub fn downwards(self) -> Self {
        Self { runs_down: true, ..self }
    }

    pub fn scale(&self) -> &Scale {
        &self.scale
    }

    pub(crate) fn names(&self) -> Option<&[String]> {
        if let Scale::Names(names) = &self.scale { Some(names) } else { None }
    }

    pub fn ends(&self) -> (f64, f64) {
        (self.scale.unflatten(self.low), self.scale.unflatten(self.high))
    }

    /// How far along the axis a value lies: 0 at the low end, 1 at the high end, and beyond that
    /// range outside them. None if the scale cannot show the value.
    pub fn fraction(&self, value: f64) -> Option<f64> {
        Some((self.scale.flatten(value)? - self.low) / (self.high - self.low))
    }

    pub(crate) fn value_at(&self, fraction: f64) -> f64 {
        self.scale.unflatten(self.low + fraction * (self.high - self.low))
    }
}
