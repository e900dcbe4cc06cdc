//! The embedded DejaVu Sans, so that charts need no system font.

use std::sync::LazyLock;

use tiny_skia::{Path, PathBuilder};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

static FONT: LazyLock<Face> =
    LazyLock::new(|| Face::parse(dejavu::sans::regular(), 0).expect("the embedded font is valid"));

/// Glyphs are measured in font units, of which an em (the font size) has this many.
pub(crate) const FONT_UNITS_PER_EM: f64 = 2048.0;

/// Gives a space for a character that cannot be drawn. XML cannot hold most control characters, nor
/// U+FFFE and U+FFFF, and a folder's name may have any.
fn drawable(c: char) -> char {
    if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') { ' ' } else { c }
}

/// A text with a space for each character that cannot be drawn.
pub(crate) fn drawable_text(text: &str) -> String {
    text.chars().map(drawable).collect()
}

/// Each glyph of a text, and how far it moves the pen, in font units.
fn glyphs(text: &str) -> impl Iterator<Item = (GlyphId, f64)> {
    text.chars()
        .map(|c| FONT.glyph_index(drawable(c)).unwrap_or_default())
        .map(|glyph| (glyph, FONT.glyph_hor_advance(glyph).unwrap_or(0).into()))
}

/// The outline of a text, in font units from the start of its baseline.
pub(crate) fn outline(text: &str) -> Option<Path> {
    let mut tracer = Tracer { path: PathBuilder::new(), pen: 0.0 };
    for (glyph, advance) in glyphs(text) {
        FONT.outline_glyph(glyph, &mut tracer);
        tracer.pen += advance as f32;
    }
    tracer.path.finish()
}

/// Adds the outlines of glyphs to a path. In a font y runs up, and on a page it runs down.
struct Tracer {
    path: PathBuilder,
    /// Where the present glyph starts on the baseline.
    pen: f32,
}

impl OutlineBuilder for Tracer {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.pen + x, -y);
    }

    /// Adds the line as a straight curve, so that it is rounded to pixels as the curves beside it are.
    fn line_to(&mut self, x: f32, y: f32) {
        let from = self.path.last_point().unwrap_or_default();
        self.path.quad_to(from.x, from.y, self.pen + x, -y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.pen + x1, -y1, self.pen + x, -y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.pen + x1, -y1, self.pen + x2, -y2, self.pen + x, -y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

pub(crate) fn width(text: &str, size: f64) -> f64 {
    glyphs(text).map(|(_, advance)| advance).sum::<f64>() * size / FONT_UNITS_PER_EM
}

pub(crate) fn widest<'a>(texts: impl IntoIterator<Item = &'a String>, size: f64) -> f64 {
    texts.into_iter().map(|text| width(text, size)).fold(0.0, f64::max)
}

/// Cuts a text that is wider than `room`, and ends it with an ellipsis.
fn shorten(text: &str, size: f64, room: f64) -> String {
    if width(text, size) <= room {
        return text.into();
    }
    let mut used = width("…", size);
    let fits = |c: &char| {
        used += width(c.encode_utf8(&mut [0; 4]), size);
        used <= room
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// Whether [`wrap`] would cut nothing off.
pub(crate) fn fits(text: &str, size: f64, room: f64, most: usize) -> bool {
    wrap(text, size, room, most).join(" ") == wrap(text, size, f64::INFINITY, 1).concat()
}

/// Breaks a text into at most `most` lines no wider than `room`, cutting off what does not fit.
pub(crate) fn wrap(text: &str, size: f64, room: f64, most: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(|c| drawable(c) == ' ').filter(|word| !word.is_empty()) {
        let is_full = lines.len() == most;
        match lines.last_mut() {
            Some(line) if is_full || width(&format!("{line} {word}"), size) <= room => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.into()),
        }
    }
    lines.iter().map(|line| shorten(line, size, room)).collect()
}
