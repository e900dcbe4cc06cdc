//! Places a figure's title, key and caption. Each takes its room from the page, and the panels get
//! the rest, so nothing overlaps. All lengths are in page units.
//!
//! Plotters' own layout is not used: it cannot wrap text or measure it in the embedded font, and
//! its legend lies on top of the data.

use crate::axis::Axis;
use crate::colour::{Colour, INK, MUTED};
use crate::figure::{Body, Figure, LegendEntry, Panel};
use crate::font;
use crate::frame::{self, PanelFrame};
use crate::page::{LEADING, Page, TEXT};
use crate::panels::{self, LABEL_LINES};
use crate::pen::{Align, Area, Label, Spot};
use crate::ticks::ticks;

/// The length of the stroke beside a legend's label.
pub(crate) const SWATCH: f64 = 23.0;
/// The width of the colour bar.
const BAR_WIDTH: f64 = 13.0;
/// The number of ticks that the colour bar aims for.
const BAR_TICKS: usize = 7;

/// A figure with the position of each of its panels and labels on a page.
pub struct Layout<'a> {
    pub(crate) figure: &'a Figure,
    pub(crate) page: Page,
    /// All text except the ticks' labels that plotters writes and the text of bars.
    pub(crate) labels: Vec<Label>,
    /// The left end of each legend entry's swatch.
    pub(crate) swatches: Vec<Spot>,
    pub(crate) colour_bar: Option<Area>,
    /// The frame of each panel, in the order of the figure's panels.
    pub(crate) frames: Vec<PanelFrame>,
}

impl<'a> Layout<'a> {
    /// Lays a figure out. Returns None if the text leaves too little room for the data.
    pub fn new(figure: &'a Figure, page: Page) -> Option<Self> {
        let mut layout = Self {
            figure,
            page,
            labels: Vec::new(),
            swatches: Vec::new(),
            colour_bar: None,
            frames: Vec::new(),
        };
        let mut free = Area {
            left: page.margin,
            top: 0.8 * page.margin,
            right: page.width - page.margin,
            bottom: page.height - 0.6 * page.margin,
        };
        let title = font::wrap(&figure.title, page.title_size, free.width(), 4);
        free.top += layout.add_lines(title, free.left, free.top, page.title_size, INK);
        free.top += layout.add_legend(&figure.key.legend, free)?;

        let caption = font::wrap(&figure.caption, page.caption_size, free.width(), usize::MAX);
        free.bottom -= LEADING * page.caption_size * caption.len() as f64;
        if layout.add_lines(caption, free.left, free.bottom, page.caption_size, MUTED) > 0.0 {
            free.bottom -= 3.0 + 0.25 * page.margin;
        }
        // The highest tick's label may stand out by half its height.
        free.top += 0.6 * TEXT;

        let gradient = figure.key.gradient.as_ref();
        let mut bar_label = Vec::new();
        if let Some(axis) = gradient {
            let length = free.height() - 3.0 * TEXT;
            if !font::fits(&axis.label, page.label_size, length, LABEL_LINES) {
                return None;
            }
            bar_label = font::wrap(&axis.label, page.label_size, length, LABEL_LINES);
            let label = LEADING * page.label_size * bar_label.len() as f64;
            free.right -= 10.0 + BAR_WIDTH + bar_numbers_width(axis) + label;
        }
        layout.frames = panels::arrange(&figure.panels, &page, free, &mut layout.labels)?;
        if let Some(axis) = gradient {
            layout.add_colour_bar(axis, bar_label);
        }
        layout.labels.iter().all(|label| is_on_page(label, &page)).then_some(layout)
    }

    /// Adds left-aligned lines of text from `top` downwards, and returns their height.
    fn add_lines(
        &mut self,
        lines: Vec<String>,
        left: f64,
        top: f64,
        size: f64,
        colour: Colour,
    ) -> f64 {
        let mut height = 0.0;
        for text in lines {
            let spot = (left, top + height + 0.7 * size);
            self.labels.push(Label { text, spot, size, align: Align::Left, colour });
            height += LEADING * size;
        }
        height
    }

    /// Adds the legend in rows from the top of `free`, and returns its height. Returns None if an
    /// entry is wider than `free`.
    fn add_legend(&mut self, entries: &[LegendEntry], free: Area) -> Option<f64> {
        if entries.is_empty() {
            return Some(0.0);
        }
        let padding = 0.3 * self.page.margin;
        let mut x = free.left;
        let mut y = free.top + padding + 0.7 * TEXT;
        for entry in entries {
            let width = SWATCH + 7.0 + font::width(&entry.label, TEXT);
            if width > free.width() {
                return None;
            } else if x + width > free.right {
                x = free.left;
                y += LEADING * TEXT;
            }
            self.swatches.push((x, y - 1.0));
            let spot = (x + SWATCH + 7.0, y);
            let text = entry.label.clone();
            self.labels.push(Label { text, spot, size: TEXT, align: Align::Left, colour: INK });
            x += width + 8.0 + 0.7 * self.page.margin;
        }
        Some(y + 0.5 * TEXT + padding - free.top)
    }

    /// Adds the colour bar to the right of the panels. It spans the height of the images, or of all
    /// panels if there are no images.
    fn add_colour_bar(&mut self, axis: &Axis, label: Vec<String>) {
        let mut bar = self.frames[self.frames.len() - 1].area;
        let is_image = |panel: &Panel| matches!(panel.body, Body::Image(_));
        let has_images = self.figure.panels.iter().any(is_image);
        for (panel, frame) in self.figure.panels.iter().zip(&self.frames) {
            bar.left = bar.left.max(frame.area.right + frame.overhang + 10.0);
            if is_image(panel) == has_images {
                bar.top = bar.top.min(frame.area.top);
                bar.bottom = bar.bottom.max(frame.area.bottom);
            }
        }
        bar.right = bar.left + BAR_WIDTH;
        self.colour_bar = Some(bar);

        let numbers = bar_numbers_width(axis);
        for tick in frame::vertical_ticks(axis, bar.height(), BAR_TICKS, numbers) {
            let spot = (bar.right + 6.0, bar.at(0.0, tick.fraction).1 + 1.0);
            self.labels.push(Label {
                text: tick.label,
                spot,
                size: TEXT,
                align: Align::Left,
                colour: MUTED,
            });
        }
        let size = self.page.label_size;
        for (line, text) in label.into_iter().enumerate() {
            let spot =
                (bar.right + numbers + (0.8 + LEADING * line as f64) * size, bar.at(0.0, 0.5).1);
            self.labels.push(Label { text, spot, size, align: Align::Upright, colour: INK });
        }
    }
}

fn bar_numbers_width(axis: &Axis) -> f64 {
    8.0 + font::widest(ticks(axis, BAR_TICKS).iter().map(|tick| &tick.label), TEXT)
}

/// Whether a label stays on the page. Only an upright label needs the check, since it is centred on
/// an axis that may be shorter than its text.
fn is_on_page(label: &Label, page: &Page) -> bool {
    let half = font::width(&label.text, label.size) / 2.0;
    label.align != Align::Upright || (half..=page.height - half).contains(&label.spot.1)
}
