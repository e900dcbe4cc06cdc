//! What a chart shows: numbers, labels and colours, without their positions on the page.

use crate::axis::Axis;
use crate::colour::Colour;

pub struct Figure {
    /// The title, like the caption and any label, may be empty, and then takes no room.
    pub title: String,
    pub caption: String,
    pub key: Key,
    /// The panels, from left to right and then downwards. There is at least one.
    pub panels: Vec<Panel>,
}

/// The legend and the colour bar, which explain the colours and dashes of all panels.
#[derive(Clone, Default)]
pub struct Key {
    pub legend: Vec<LegendEntry>,
    /// The axis of the colour bar, for curves and images that show values as colours.
    pub gradient: Option<Axis>,
}

#[derive(Clone)]
pub struct LegendEntry {
    pub label: String,
    pub colour: Colour,
    pub swatch: Swatch,
}

/// The short stroke that a legend draws beside a label.
#[derive(Clone, Copy)]
pub enum Swatch {
    Line(Dash),
    ThinLine,
    Ribbon,
    /// The mark of a [lower bound](Sample::is_lower_bound).
    Arrow,
}

/// One pair of axes and the data between them.
pub struct Panel {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub body: Body,
    /// Whether the panel only enlarges a part of the panel before it.
    pub is_close_up: bool,
}

pub enum Body {
    /// Later curves are drawn over earlier ones.
    Curves(Vec<Curve>),
    Image(Image),
    /// Horizontal bars. Bar i belongs to name i of the vertical axis, which may have more names.
    /// A bar whose value is NaN leaves its row with only the name.
    Bars(Vec<Bar>),
}

#[derive(Clone)]
pub struct Curve {
    /// The samples, in order of rising `x`.
    pub samples: Vec<Sample>,
    pub mark: Mark,
    pub colour: Colour,
    /// The colour of the band around the line.
    pub ribbon: Colour,
    pub dash: Dash,
}

/// A value `y`, in a band from `low` to `high`. An infinite end leaves the band open on that side,
/// and ends that are NaN leave a gap in it. A value that its axis cannot show, such as NaN, leaves a
/// gap in the line too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub x: f64,
    pub y: f64,
    pub low: f64,
    pub high: f64,
    /// Whether the true value is more than `y`. Its dot is then an arrowhead.
    pub is_lower_bound: bool,
}

impl Sample {
    /// The order of the samples in a curve.
    pub fn by_x(&self, other: &Self) -> std::cmp::Ordering {
        self.x.total_cmp(&other.x)
    }

    /// A value without a band.
    pub fn exact(x: f64, y: f64) -> Self {
        Self { x, y, low: y, high: y, is_lower_bound: false }
    }

    /// The sample with any missing end of its band at the value itself, as an error bar has it.
    pub fn closed(self) -> Self {
        let or_value = |end: f64| if end.is_nan() { self.y } else { end };
        Self { low: or_value(self.low), high: or_value(self.high), ..self }
    }
}

/// How a curve's samples are drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    /// A line in a ribbon.
    Line,
    /// A line in a ribbon with a solid edge, which keeps even a narrow ribbon plain among thin
    /// lines.
    EdgedLine,
    /// A thin line behind all other curves, as for a single run.
    ThinLine,
    /// A line in a ribbon, both of which keep their height up to the next sample.
    Steps,
    /// Dots with error bars.
    Dots,
    /// Dots with error bars, and a line through the dots.
    JoinedDots,
    /// A histogram: a column from each sample to the next.
    Columns,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dash {
    Solid,
    Dashed,
    Dotted,
}

/// A grid of values, drawn as colours of the key's gradient. An image fills its panel.
pub struct Image {
    pub columns: usize,
    /// The values row by row, from the low ends of both axes. NaN is drawn white.
    pub values: Vec<f64>,
    /// Whether a step of 1 is equally long on both axes, as in a picture of a world.
    pub is_to_scale: bool,
}

/// A horizontal bar of length `value`, with an interval from `low` to `high`. An infinite end
/// leaves the interval open on that side.
pub struct Bar {
    /// The filled cells of a small picture beside the bar, with 0,0 at its top left. None if the
    /// bar stands for no single shape.
    pub cells: Option<Vec<(i64, i64)>>,
    /// Whether only a dot marks the bar's end, so that the axis need not start at 0.
    pub is_dot: bool,
    /// Whether the true value is more than `value`. Its dot is then an arrowhead.
    pub is_lower_bound: bool,
    pub value: f64,
    pub low: f64,
    pub high: f64,
}
