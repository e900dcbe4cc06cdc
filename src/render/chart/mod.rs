//! Charts. A [`Figure`] says what to show; it is laid out once and drawn as PNG and as SVG.

mod axis;
mod bars;
mod canvas;
mod colour;
mod curves;
mod font;
mod frame;
mod heat;
mod raster;

pub(crate) use self::axis::{Axis, Scale};
pub(crate) use self::bars::{Bar, Bars};
pub(crate) use self::canvas::Canvas;
pub(crate) use self::colour::{BLACK, Colour, DISTINCT, RED, gradient, translucent};
pub(crate) use self::curves::{Curve, Curves, Sample, Style};
pub(crate) use self::frame::{Key, Swatch};
pub(crate) use self::heat::Heat;

pub(crate) struct Figure {
    pub(crate) title: String,
    pub(crate) caption: String,
    pub(crate) body: Body,
}

pub(crate) enum Body {
    Curves(Curves),
    Heat(Heat),
    Bars(Bars),
}

impl Figure {
    /// Lays the figure out for a PNG of so many pixels.
    pub(crate) fn lay_out(&self, pixels: (u32, u32)) -> Canvas {
        let mut canvas = Canvas::new(pixels);
        let area = frame::draw_title_and_caption(&mut canvas, &self.title, &self.caption);
        match &self.body {
            Body::Curves(curves) => curves.draw(&mut canvas, area),
            Body::Heat(heat) => heat.draw(&mut canvas, area),
            Body::Bars(bars) => bars.draw(&mut canvas, area),
        }
        canvas
    }
}
