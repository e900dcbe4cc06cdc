//! Lets plotters draw pixels with tiny-skia. Plotters' own bitmap has no anti-aliased thick lines,
//! and drawing a larger bitmap to scale it down takes longer than the default experiment.

use std::io;

use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
    FontTransform,
};
use tiny_skia::{FillRule, LineJoin, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform};

use crate::font::{self, FONT_UNITS_PER_EM};

/// An em, as a share of what plotters calls a font's size.
pub(crate) const EM: f64 = 1.0 / 1.24;

type BackendResult = Result<(), DrawingErrorKind<io::Error>>;

pub(crate) struct Raster<'a> {
    pixmap: &'a mut Pixmap,
    size: (u32, u32),
    to_pixels: Transform,
}

impl<'a> Raster<'a> {
    /// Draws on `pixmap`, scaled so that plotters' coordinates from 0 to `size` cover all of it.
    pub(crate) fn new(pixmap: &'a mut Pixmap, size: (u32, u32)) -> Self {
        let to_pixels = Transform::from_scale(
            pixmap.width() as f32 / size.0 as f32,
            pixmap.height() as f32 / size.1 as f32,
        );
        Self { pixmap, size, to_pixels }
    }

    fn fill(
        &mut self,
        path: Option<Path>,
        colour: BackendColor,
        transform: Transform,
    ) -> BackendResult {
        if let Some(path) = path {
            self.pixmap.fill_path(&path, &paint(colour), FillRule::Winding, transform, None);
        }
        Ok(())
    }
}

fn paint(BackendColor { rgb: (red, green, blue), alpha }: BackendColor) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, (alpha * 255.0).round() as u8);
    paint
}

/// The path through `points`. None if there are fewer than two.
fn through(points: impl IntoIterator<Item = BackendCoord>) -> Option<Path> {
    let (mut path, mut points) =
        (PathBuilder::new(), points.into_iter().map(|(x, y)| (x as f32, y as f32)));
    let (x, y) = points.next()?;
    path.move_to(x, y);
    points.for_each(|(x, y)| path.line_to(x, y));
    path.finish()
}

impl DrawingBackend for Raster<'_> {
    type ErrorType = io::Error;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> BackendResult {
        Ok(())
    }

    fn present(&mut self) -> BackendResult {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> BackendResult {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    fn draw_line<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
    ) -> BackendResult {
        self.draw_path([from, to], style)
    }

    /// Fills a rectangle on whole pixels, so that neighbouring rectangles meet without seams.
    fn draw_rect<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
        _: bool,
    ) -> BackendResult {
        let Transform { sx, sy, .. } = self.to_pixels;
        let [(left, top), (right, bottom)] =
            [from, to].map(|(x, y)| ((x as f32 * sx).round(), (y as f32 * sy).round()));
        if let Some(rect) = Rect::from_ltrb(left, top, right, bottom)
            .filter(|rect| rect.width() * rect.height() > 0.0)
        {
            let paint = Paint { anti_alias: false, ..paint(style.color()) };
            self.pixmap.fill_rect(rect, &paint, Transform::identity(), None);
        }
        Ok(())
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        points: I,
        style: &S,
    ) -> BackendResult {
        if let Some(path) = through(points) {
            let stroke = Stroke {
                width: style.stroke_width() as f32,
                line_join: LineJoin::Bevel,
                ..Stroke::default()
            };
            self.pixmap.stroke_path(&path, &paint(style.color()), &stroke, self.to_pixels, None);
        }
        Ok(())
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        points: I,
        style: &S,
    ) -> BackendResult {
        self.fill(through(points), style.color(), self.to_pixels)
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        (x, y): BackendCoord,
        radius: u32,
        style: &S,
        _: bool,
    ) -> BackendResult {
        self.fill(
            PathBuilder::from_circle(x as f32, y as f32, radius as f32),
            style.color(),
            self.to_pixels,
        )
    }

    fn draw_text<S: BackendTextStyle>(
        &mut self,
        text: &str,
        style: &S,
        (x, y): BackendCoord,
    ) -> BackendResult {
        let before = match style.anchor().h_pos {
            HPos::Left => 0.0,
            HPos::Center => 0.5,
            HPos::Right => 1.0,
        };
        let turn = if matches!(style.transform(), FontTransform::Rotate270) {
            (0.0, -1.0)
        } else {
            (1.0, 0.0)
        };
        let zoom = (style.size() * EM / FONT_UNITS_PER_EM) as f32;
        // How far the baseline lies below the spot, in ems, as in the SVG.
        let drop = match style.anchor().v_pos {
            VPos::Top => 0.76,
            VPos::Center => 0.28,
            VPos::Bottom => -0.28,
        };
        let transform = Transform::from_translate(
            -before * font::width(text, FONT_UNITS_PER_EM) as f32,
            drop * FONT_UNITS_PER_EM as f32,
        )
        .post_scale(zoom, zoom)
        .post_concat(Transform::from_row(turn.0, turn.1, -turn.1, turn.0, x as f32, y as f32))
        .post_concat(self.to_pixels);
        self.fill(font::outline(text), style.color(), transform)
    }
}
