//! From the page's units to plotters' coordinates, lines and text.
//!
//! Plotters' back ends take whole coordinates only, so they are given a grid ten times finer than
//! a unit. That is what keeps the lines smooth.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::colour::Colour;
use crate::figure::Dash;
use crate::raster::EM;

const FINE: f64 = 10.0;

/// The whole page, on a back end.
pub(crate) type Root<B> = DrawingArea<B, Shift>;
pub(crate) type Drawn<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

/// In units from the page's top left.
pub(crate) type Spot = (f64, f64);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Area {
    pub(crate) left: f64,
    pub(crate) top: f64,
    pub(crate) right: f64,
    pub(crate) bottom: f64,
}

impl Area {
    pub(crate) fn width(self) -> f64 {
        self.right - self.left
    }

    pub(crate) fn height(self) -> f64 {
        self.bottom - self.top
    }

    /// The spot at some fractions of the width and, upwards, of the height.
    pub(crate) fn at(self, x: f64, y: f64) -> Spot {
        (self.left + x * self.width(), self.bottom - y * self.height())
    }

    pub(crate) fn corners(self) -> [(i32, i32); 2] {
        [(fine(self.left), fine(self.top)), (fine(self.right), fine(self.bottom))]
    }
}

pub(crate) fn fine(page_units: f64) -> i32 {
    debug_assert!(page_units.is_finite());
    (page_units * FINE).round() as i32
}

pub(crate) fn stroke(colour: Colour, width: f64) -> ShapeStyle {
    colour.stroke_width(fine(width) as u32)
}

/// The lengths of a dash and of the gap after it.
pub(crate) fn dash_pattern(dash: Dash) -> Option<(i32, i32)> {
    match dash {
        Dash::Solid => None,
        Dash::Dashed => Some((fine(6.0), fine(3.0))),
        Dash::Dotted => Some((fine(1.6), fine(2.4))),
    }
}

pub(crate) fn text_style(size: f64, colour: Colour) -> TextStyle<'static> {
    ("DejaVu Sans, Verdana, sans-serif", size * FINE / EM).into_font().color(&colour)
}

/// How a text lies on its spot. It is always centred in its own height.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Align {
    Left,
    Centre,
    Right,
    /// Centred, and read from the bottom up.
    Upright,
    /// Read from the bottom up to the spot.
    Hanging,
}

pub(crate) struct Label {
    pub(crate) text: String,
    pub(crate) spot: Spot,
    pub(crate) size: f64,
    pub(crate) align: Align,
    pub(crate) colour: Colour,
}

impl Label {
    pub(crate) fn draw<B: DrawingBackend>(&self, root: &Root<B>) -> Drawn<B> {
        let (side, turn) = match self.align {
            Align::Left => (HPos::Left, FontTransform::None),
            Align::Centre => (HPos::Center, FontTransform::None),
            Align::Right => (HPos::Right, FontTransform::None),
            Align::Upright => (HPos::Center, FontTransform::Rotate270),
            Align::Hanging => (HPos::Right, FontTransform::Rotate270),
        };
        let style =
            text_style(self.size, self.colour).transform(turn).pos(Pos::new(side, VPos::Center));
        root.draw_text(&self.text, &style, (fine(self.spot.0), fine(self.spot.1)))
    }
}
