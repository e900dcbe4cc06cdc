//! Lets the drawing code serve both PNG and SVG without being generic, so that it and the parts of
//! plotters that it uses are compiled once.

use std::io;

use plotters::prelude::SVGBackend;
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend,
};

use crate::font;
use crate::raster::{BackendResult, Raster};

/// What plotters draws on.
pub(crate) enum Canvas<'a> {
    Pixels(Raster<'a>),
    Svg(SVGBackend<'a>),
}

/// Calls a method of the back end that a canvas holds.
macro_rules! pass_on {
    ($canvas:ident.$method:ident($($argument:ident),*)) => {
        match $canvas {
            Canvas::Pixels(backend) => backend.$method($($argument),*),
            Canvas::Svg(backend) => backend.$method($($argument),*),
        }
    };
}

impl DrawingBackend for Canvas<'_> {
    type ErrorType = io::Error;

    fn get_size(&self) -> (u32, u32) {
        pass_on!(self.get_size())
    }

    fn ensure_prepared(&mut self) -> BackendResult {
        pass_on!(self.ensure_prepared())
    }

    fn present(&mut self) -> BackendResult {
        pass_on!(self.present())
    }

    fn draw_pixel(&mut self, point: BackendCoord, colour: BackendColor) -> BackendResult {
        pass_on!(self.draw_pixel(point, colour))
    }

    fn draw_line<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
    ) -> BackendResult {
        pass_on!(self.draw_line(from, to, style))
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
        is_filled: bool,
    ) -> BackendResult {
        pass_on!(self.draw_rect(from, to, style, is_filled))
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        points: I,
        style: &S,
    ) -> BackendResult {
        // As a list, the points have one type for all callers.
        let points: Vec<_> = points.into_iter().collect();
        pass_on!(self.draw_path(points, style))
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        points: I,
        style: &S,
    ) -> BackendResult {
        let points: Vec<_> = points.into_iter().collect();
        pass_on!(self.fill_polygon(points, style))
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        centre: BackendCoord,
        radius: u32,
        style: &S,
        is_filled: bool,
    ) -> BackendResult {
        pass_on!(self.draw_circle(centre, radius, style, is_filled))
    }

    fn draw_text<S: BackendTextStyle>(
        &mut self,
        text: &str,
        style: &S,
        point: BackendCoord,
    ) -> BackendResult {
        let text = &text.chars().map(font::drawable).collect::<String>();
        pass_on!(self.draw_text(text, style, point))
    }
}
