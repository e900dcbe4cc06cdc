//! What a chart shows: numbers, labels and colours, with no word on where they go.

use crate::axis::Axis;
use crate::colour::Colour;

pub struct Figure {
    /// This, the caption and any label may be empty, and then take no room.
    pub title: String,
    pub caption: String,
    pub key: Key,
    /// In reading order. There is at least one.
    pub panels: Vec<Panel>,
}

/// Explains the colours and dashes of all panels.
#[derive(Clone, Default)]
pub struct Key {
    pub legend: Vec<LegendEntry>,
    /// The values that the gradient stands for, in curves and in images.
    pub gradient: Option<Axis>,
}

#[derive(Clone)]
pub struct LegendEntry {
    pub label: String,
    pub colour: Colour,
    pub swatch: Swatch,
}

#[derive(Clone, Copy)]
pub enum Swatch {
    Line(Dash),
    ThinLine,
    Ribbon,
}

pub struct Panel {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub body: Body,
}

pub enum Body {
    /// Later ones lie on top.
    Curves(Vec<Curve>),
    Image(Image),
    /// One for each of the first names of the vertical axis.
    Bars(Vec<Bar>),
}

#[derive(Clone)]
pub struct Curve {
    /// By rising `x`.
    pub samples: Vec<Sample>,
    pub mark: Mark,
    pub colour: Colour,
    pub ribbon: Colour,
    pub dash: Dash,
}

/// A value, in a band from `low` to `high`. An infinite end is an open one. A value that has no
/// place on its axis, such as NaN, leaves a gap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub x: f64,
    pub y: f64,
    pub low: f64,
    pub high: f64,
}

impl Sample {
    /// A value without a band.
    pub fn exact(x: f64, y: f64) -> Self {
        Self { x, y, low: y, high: y }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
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
pub enum Dash {
    Solid,
    Dashed,
    Dotted,
}

/// Values as colours of the key's gradient. It fills its panel.
pub struct Image {
    pub columns: usize,
    /// Row by row, from the low ends of both axes. NaN stays white.
    pub values: Vec<f64>,
    /// Whether a unit is equally long on both axes, as in a picture of a world.
    pub is_to_scale: bool,
}

pub struct Bar {
    /// A picture, from 0,0; none for what has no one shape.
    pub cells: Option<Vec<(i64, i64)>>,
    pub value: f64,
    pub low: f64,
    pub high: f64,
}
