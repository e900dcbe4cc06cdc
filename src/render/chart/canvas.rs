//! Shapes at exact positions, which plotters then draws.
//!
//! Plotters' back ends take whole coordinates only, so they are given a grid ten times finer than
//! a point. That is what keeps the lines smooth.

use std::io;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::colour::{Colour, WHITE};
use super::raster::{EM, Raster};
use crate::disk::SIGNATURE;

const FINE: f64 = 10.0;
/// The least width and height in points. A larger picture has larger points.
const POINTS: (f64, f64) = (800.0, 500.0);

pub(super) type Spot = (f64, f64);

/// A rectangle on the canvas, in points from its top left.
#[derive(Clone, Copy, Debug)]
pub(super) struct Area {
    pub(super) left: f64,
    pub(super) top: f64,
    pub(super) right: f64,
    pub(super) bottom: f64,
}

impl Area {
    pub(super) fn width(self) -> f64 {
        self.right - self.left
    }

    pub(super) fn height(self) -> f64 {
        self.bottom - self.top
    }

    /// The spot at some shares of the width and, upwards, of the height.
    pub(super) fn at(self, x: f64, y: f64) -> Spot {
        (self.left + x * self.width(), self.bottom - y * self.height())
    }
}

/// How a text lies on its spot. It is always centred in its own height.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Align {
    Left,
    Centre,
    Right,
    /// Centred, and read from the bottom up.
    Upright,
}

enum Shape {
    Line(Vec<Spot>, f64),
    Fill(Vec<Spot>),
    Box(Area),
    Dot(Spot, f64),
    Text(String, Spot, f64, Align),
}

pub(crate) struct Canvas {
    pixels: (u32, u32),
    pub(super) area: Area,
    shapes: Vec<(Shape, Colour)>,
}

impl Canvas {
    pub(super) fn new(pixels: (u32, u32)) -> Self {
        let (width, height) = (f64::from(pixels.0), f64::from(pixels.1));
        let zoom = (width / POINTS.0).min(height / POINTS.1);
        Self {
            pixels,
            area: Area { left: 0.0, top: 0.0, right: width / zoom, bottom: height / zoom },
            shapes: Vec::new(),
        }
    }

    pub(super) fn line(&mut self, spots: Vec<Spot>, width: f64, colour: Colour) {
        self.shapes.push((Shape::Line(spots, width), colour));
    }

    pub(super) fn fill(&mut self, outline: Vec<Spot>, colour: Colour) {
        self.shapes.push((Shape::Fill(outline), colour));
    }

    pub(super) fn rectangle(&mut self, area: Area, colour: Colour) {
        self.shapes.push((Shape::Box(area), colour));
    }

    pub(super) fn dot(&mut self, spot: Spot, radius: f64, colour: Colour) {
        self.shapes.push((Shape::Dot(spot, radius), colour));
    }

    pub(super) fn text(&mut self, text: &str, spot: Spot, size: f64, align: Align, colour: Colour) {
        // XML has no way to write these.
        let text =
            text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
        self.shapes.push((Shape::Text(text, spot, size, align), colour));
    }

    fn fine_size(&self) -> (u32, u32) {
        ((self.area.right * FINE).round() as u32, (self.area.bottom * FINE).round() as u32)
    }

    fn draw<B: DrawingBackend>(
        &self,
        backend: B,
    ) -> Result<(), DrawingAreaErrorKind<B::ErrorType>> {
        let root = backend.into_drawing_area();
        let fine = |&(x, y): &Spot| ((x * FINE).round() as i32, (y * FINE).round() as i32);
        let all = |spots: &[Spot]| spots.iter().map(fine).collect::<Vec<_>>();
        root.fill(&WHITE)?;
        for (shape, colour) in &self.shapes {
            match shape {
                Shape::Line(spots, width) => root.draw(&PathElement::new(
                    all(spots),
                    colour.stroke_width((width * FINE) as u32),
                )),
                Shape::Fill(outline) => root.draw(&Polygon::new(all(outline), colour.filled())),
                Shape::Box(area) => root.draw(&Rectangle::new(
                    [area.at(0.0, 1.0), area.at(1.0, 0.0)].map(|c| fine(&c)),
                    colour.filled(),
                )),
                Shape::Dot(spot, radius) => {
                    root.draw(&Circle::new(fine(spot), (radius * FINE) as u32, colour.filled()))
                }
                Shape::Text(text, spot, size, align) => {
                    let (side, turn) = match align {
                        Align::Left => (HPos::Left, FontTransform::None),
                        Align::Centre => (HPos::Center, FontTransform::None),
                        Align::Right => (HPos::Right, FontTransform::None),
                        Align::Upright => (HPos::Center, FontTransform::Rotate270),
                    };
                    let font = ("DejaVu Sans, Verdana, sans-serif", size * FINE / EM)
                        .into_font()
                        .transform(turn);
                    root.draw(&Text::new(
                        text.as_str(),
                        fine(spot),
                        font.color(colour).pos(Pos::new(side, VPos::Center)),
                    ))
                }
            }?;
        }
        root.present()
    }

    pub(crate) fn to_png(&self) -> io::Result<Vec<u8>> {
        let mut pixmap = tiny_skia::Pixmap::new(self.pixels.0, self.pixels.1)
            .ok_or(io::ErrorKind::InvalidInput)?;
        self.draw(Raster::new(&mut pixmap, self.fine_size())).map_err(io::Error::other)?;
        let colours: Vec<[u8; 3]> =
            pixmap.pixels().iter().map(|p| [p.red(), p.green(), p.blue()]).collect();
        let (mut png, format) = (Vec::new(), (png::ColorType::Rgb, png::BitDepth::Eight));
        crate::render::write_png(&mut png, self.pixels, format, colours.as_flattened())?;
        Ok(png)
    }

    pub(crate) fn to_svg(&self) -> io::Result<Vec<u8>> {
        let (mut svg, (width, height)) = (String::new(), self.fine_size());
        self.draw(SVGBackend::with_string(&mut svg, (width, height))).map_err(io::Error::other)?;
        // The fine grid stays the view box, and the picture gets its real size.
        let (_, content) = svg.split_once('>').unwrap_or_default();
        let (across, down) = self.pixels;
        Ok(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{across}\" height=\"{down}\" \
             viewBox=\"0 0 {width} {height}\" stroke-linejoin=\"round\">\n<!-- {SIGNATURE} -->{content}"
        )
        .into_bytes())
    }
}
