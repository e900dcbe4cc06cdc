//! Reads a chart back from its SVG, as someone with a ruler would.

use base64::prelude::{BASE64_STANDARD, Engine};
use ttf_parser::Face;

pub(super) struct Svg(pub(super) String);

/// A text, and the box around it: left, top, right and bottom.
#[derive(Debug)]
pub(super) struct Text {
    pub(super) words: String,
    pub(super) size: f64,
    pub(super) bounds: [f64; 4],
    spot: (f64, f64),
    anchor: String,
}

fn attribute<'a>(tag: &'a str, name: &str) -> &'a str {
    let (_, rest) = tag.split_once(&format!(" {name}=\"")).unwrap_or_default();
    rest.split('"').next().unwrap()
}

fn number(tag: &str, name: &str) -> f64 {
    attribute(tag, name).parse().unwrap()
}

fn points(tag: &str) -> Vec<(f64, f64)> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',').unwrap();
        (x.parse().unwrap(), y.parse().unwrap())
    };
    attribute(tag, "points").split_whitespace().map(point).collect()
}

impl Svg {
    fn tags<'a>(&'a self, start: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.split('<').filter(move |tag| tag.starts_with(start))
    }

    pub(super) fn view_box(&self) -> (f64, f64) {
        let sides: Vec<&str> = attribute(&self.0, "viewBox").split(' ').collect();
        (sides[2].parse().unwrap(), sides[3].parse().unwrap())
    }

    pub(super) fn texts(&self) -> Vec<Text> {
        let font = Face::parse(dejavu::sans::regular(), 0).unwrap();
        let mut texts = Vec::new();
        for tag in self.tags("text ") {
            let words = tag.split_once('>').unwrap().1.trim().replace("&apos;", "'");
            let (x, y, size) = (number(tag, "x"), number(tag, "y"), number(tag, "font-size"));
            let glyphs = words.chars().map(|c| font.glyph_index(c).unwrap_or_default());
            let advances = glyphs.map(|glyph| f64::from(font.glyph_hor_advance(glyph).unwrap()));
            let length = advances.sum::<f64>() * size / 2048.0;
            let anchor = attribute(tag, "text-anchor").to_string();
            let before = match anchor.as_str() {
                "start" => 0.0,
                "middle" => length / 2.0,
                _ => length,
            };
            // Letters reach 0.76 em above the baseline and 0.22 em below it.
            let baseline = if attribute(tag, "dy") == "0.76em" { 0.76 } else { 0.28 };
            let (above, below) = ((0.76 - baseline) * size, (0.22 + baseline) * size);
            let bounds = match attribute(tag, "transform") {
                "" => [x - before, y - above, x - before + length, y + below],
                _ => [x - above, y + before - length, x + below, y + before],
            };
            if !words.is_empty() {
                texts.push(Text { words, size, bounds, spot: (x, y), anchor });
            }
        }
        texts
    }

    /// All text, with wrapped lines joined again.
    pub(super) fn words(&self) -> String {
        self.texts().into_iter().map(|text| text.words).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn has_label(&self, label: &str) -> bool {
        self.texts().iter().any(|text| text.words == label)
    }

    /// Panics if a text is cut short, leaves the page, or touches another.
    pub(super) fn assert_legible(&self, name: &str) {
        let (width, height) = self.view_box();
        let texts = self.texts();
        assert!(texts.len() >= 4, "{name} has only {texts:?}");
        for (place, text) in texts.iter().enumerate() {
            let [left, top, right, bottom] = text.bounds;
            let is_inside = left >= 0.0 && top >= 0.0 && right <= width && bottom <= height;
            assert!(is_inside && !text.words.contains('…'), "{name}: {text:?} is clipped");
            for other in &texts[..place] {
                let [l, t, r, b] = other.bounds;
                let is_apart = right <= l || r <= left || bottom <= t || b <= top;
                assert!(is_apart, "{name}: {text:?} overlaps {other:?}");
            }
        }
    }

    /// The value and position of each tick label: below the panels if `is_horizontal`, and
    /// otherwise left of them.
    pub(super) fn ticks(&self, is_horizontal: bool) -> Vec<(f64, f64)> {
        let tick = |text: Text| {
            let value = text.words.replace(',', "").parse().ok()?;
            let (anchor, place) =
                if is_horizontal { ("middle", text.spot.0) } else { ("end", text.spot.1) };
            (text.anchor == anchor).then_some((value, place))
        };
        self.texts().into_iter().filter_map(tick).collect()
    }

    /// Converts points of a chart with one panel to the units of its axes.
    fn in_units(&self, points: Vec<(f64, f64)>, is_log_x: bool) -> Vec<(f64, f64)> {
        let (across, down) = (self.ticks(true), self.ticks(false));
        let value = |ticks: &[(f64, f64)], place: f64, is_log: bool| {
            let (first, last) = (ticks[0], ticks[ticks.len() - 1]);
            let part = (place - first.1) / (last.1 - first.1);
            if is_log {
                first.0 * (last.0 / first.0).powf(part)
            } else {
                first.0 + part * (last.0 - first.0)
            }
        };
        points.iter().map(|&(x, y)| (value(&across, x, is_log_x), value(&down, y, false))).collect()
    }

    /// The pieces of the main lines.
    pub(super) fn lines(&self, is_log_x: bool) -> Vec<Vec<(f64, f64)>> {
        let lines = self.tags("polyline ").filter(|tag| attribute(tag, "stroke-width") == "14");
        lines.map(|tag| self.in_units(points(tag), is_log_x)).collect()
    }

    pub(super) fn ribbons(&self) -> Vec<Vec<(f64, f64)>> {
        self.tags("polygon ").map(|tag| self.in_units(points(tag), false)).collect()
    }

    pub(super) fn dots(&self) -> Vec<(f64, f64)> {
        self.in_units(
            self.tags("circle ").map(|tag| (number(tag, "cx"), number(tag, "cy"))).collect(),
            false,
        )
    }

    /// The value of each dot of a ranking with one panel, whose vertical axis has no numbers.
    pub(super) fn ranked_dots(&self) -> Vec<f64> {
        let ticks = self.ticks(true);
        let per_step = (ticks[1].0 - ticks[0].0) / (ticks[1].1 - ticks[0].1);
        let value = |tag: &str| ticks[0].0 + per_step * (number(tag, "cx") - ticks[0].1);
        self.tags("circle ").map(value).collect()
    }

    /// The width and the pixels of the first image.
    pub(super) fn image(&self) -> (usize, Vec<[u8; 3]>) {
        let address = attribute(self.tags("image ").next().unwrap(), "xlink:href");
        let file = BASE64_STANDARD.decode(address.split_once(',').unwrap().1).unwrap();
        let mut png = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
        let mut bytes = vec![0; png.output_buffer_size().unwrap()];
        let width = png.next_frame(&mut bytes).unwrap().width;
        (width as usize, bytes.as_chunks().0.to_vec())
    }

    /// The left, right and top of each column of a histogram, in the units of the axes.
    pub(super) fn columns(&self) -> Vec<[f64; 3]> {
        let column = |tag: &str| {
            let (x, y) = (number(tag, "x"), number(tag, "y"));
            let corners = self.in_units(vec![(x, y), (x + number(tag, "width"), y)], false);
            [corners[0].0, corners[1].0, corners[0].1]
        };
        self.tags("rect x=").map(column).collect()
    }
}
