//! What a chart shows: numbers, labels and colours, with no word on where they go.

use super::axis::Axis;
use super::colour::Colour;

pub(crate) struct Figure {
    /// This, the caption and any label may be empty, and then take no room.
    pub(crate) title: String,
    pub(crate) caption: String,
    pub(crate) key: Key,
    /// In reading order. There is at least one.
    pub(crate) panels: Vec<Panel>,
}

/// Explains the colours and dashes of all panels.
#[derive(Clone, Default)]
pub(crate) struct Key {
    pub(crate) legend: Vec<Entry>,
    /// The values that the gradient stands for, in curves and in images.
    pub(crate) gradient: Option<Axis>,
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) label: String,
    pub(crate) colour: Colour,
    pub(crate) swatch: Swatch,
}

#[derive(Clone, Copy)]
pub(crate) enum Swatch {
    Line(Dash),
    ThinLine,
    Ribbon,
}

pub(crate) struct Panel {
    pub(crate) title: String,
    pub(crate) x: Axis,
    pub(crate) y: Axis,
    pub(crate) body: Body,
}

pub(crate) enum Body {
    /// Later ones lie on top.
    Curves(Vec<Curve>),
    Image(Image),
    /// One for each of the first names of the vertical axis.
    Bars(Vec<Bar>),
}

#[derive(Clone)]
pub(crate) struct Curve {
    /// By rising `x`.
    pub(crate) samples: Vec<Sample>,
    pub(crate) mark: Mark,
    pub(crate) colour: Colour,
    pub(crate) ribbon: Colour,
    pub(crate) dash: Dash,
}

/// A value, in a band from `low` to `high`. An infinite end is an open one. A value that has no
/// place on its axis, such as NaN, leaves a gap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sample {
    pub(crate) x: f64,
    pub(crate) y: f64,
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl Sample {
    /// A value without a band.
    pub(crate) fn exact(x: f64, y: f64) -> Self {
        Self { x, y, low: y, high: y }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mark {
    /// A line in a ribbon.
    Line,
    /// A line below all else, as for a single run.
    ThinLine,
    /// A line in a ribbon, both of which keep their height up to the next sample.
    Steps,
    /// Dots with error bars.
    Dots,
    /// The same, with a line through them.
    JoinedDots,
    /// A histogram: a column from each sample to the next.
    Columns,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Dash {
    Solid,
    Dashed,
    Dotted,
}

/// Values as colours of the key's gradient. It fills its panel.
pub(crate) struct Image {
    pub(crate) columns: usize,
    /// Row by row, from the low ends of both axes. NaN stays white.
    pub(crate) values: Vec<f64>,
    /// Whether a unit is equally long on both axes, as in a picture of a world.
    pub(crate) is_to_scale: bool,
}

pub(crate) struct Bar {
    /// A picture, from 0,0; none for what has no one shape.
    pub(crate) cells: Option<Vec<(i64, i64)>>,
    pub(crate) value: f64,
    pub(crate) low: f64,
    pub(crate) high: f64,
}
