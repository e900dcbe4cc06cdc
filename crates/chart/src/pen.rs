//! Turns lengths in page units (see `page.rs`) into plotters' coordinates, lines and text.
//!
//! Plotters takes whole coordinates only, so it draws on a *fine grid* with ten steps to a page
//! unit. A coarser grid would make lines jagged.

use std::io;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::colour::Colour;
use crate::figure::Dash;
use crate::font;
use crate::raster::EM;

/// The steps of the fine grid in one page unit.
const FINE: f64 = 10.0;

/// What plotters draws on: an SVG, or the pixels of a PNG.
pub(crate) trait Backend: DrawingBackend<ErrorType = io::Error> {}

impl<B: DrawingBackend<ErrorType = io::Error>> Backend for B {}

/// Plotters' drawing area for the whole page.
pub(crate) type Root<B> = DrawingArea<B, Shift>;
/// The result of drawing something with plotters.
pub(crate) type Drawn = Result<(), DrawingAreaErrorKind<io::Error>>;

/// A point, in page units from the page's top left.
pub(crate) type Spot = (f64, f64);

/// A rectangle, in page units from the page's top left.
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

    /// The spot at fraction `x` of the width from the left, and `y` of the height from the bottom.
    pub(crate) fn at(self, x: f64, y: f64) -> Spot {
        (self.left + x * self.width(), self.bottom - y * self.height())
    }

    /// The top left and the bottom right corner, on the fine grid.
    pub(crate) fn corners(self) -> [(i32, i32); 2] {
        [(fine(self.left), fine(self.top)), (fine(self.right), fine(self.bottom))]
    }
}

/// Converts a length to steps of the fine grid.
pub(crate) fn fine(page_units: f64) -> i32 {
    debug_assert!(page_units.is_finite());
    (page_units * FINE).round() as i32
}

pub(crate) fn stroke(colour: Colour, width: f64) -> ShapeStyle {
    colour.stroke_width(fine(width) as u32)
}

/// The lengths of a dash and of the gap after it, on the fine grid. None for a solid line.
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

/// How a text is aligned to its spot. The spot is always halfway up the letters.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Align {
    Left,
    Centre,
    Right,
    /// Centred, and read from the bottom up.
    Upright,
    /// Read from the bottom up, and ending at the spot.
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
    pub(crate) fn draw(&self, root: &Root<impl Backend>) -> Drawn {
        let (side, turn) = match self.align {
            Align::Left => (HPos::Left, FontTransform::None),
            Align::Centre => (HPos::Center, FontTransform::None),
            Align::Right => (HPos::Right, FontTransform::None),
            Align::Upright => (HPos::Center, FontTransform::Rotate270),
            Align::Hanging => (HPos::Right, FontTransform::Rotate270),
        };
        let style =
            text_style(self.size, self.colour).transform(turn).pos(Pos::new(side, VPos::Center));
        root.draw_text(
            &font::drawable_text(&self.text),
            &style,
            (fine(self.spot.0), fine(self.spot.1)),
        )
    }
}

/// How far the tip of a usual arrowhead lies from its middle, in page units.
pub(crate) const ARROWHEAD: f64 = 5.5;

/// The corners of an arrowhead that points upwards, around its middle.
pub(crate) fn arrowhead(size: f64) -> [(i32, i32); 3] {
    [(0.0, -1.0), (0.9, 0.6), (-0.9, 0.6)].map(|(x, y)| (fine(size * x), fine(size * y)))
}
