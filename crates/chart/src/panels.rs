//! Arranges panels in a grid. An axis or a label that all panels share is written once. All lengths
//! are in page units.

use crate::colour::{INK, MUTED};
use crate::figure::{Body, Image, Panel};
use crate::font;
use crate::frame::{self, PanelFrame, TICK};
use crate::page::{LEADING, Page, TEXT};
use crate::pen::{Align, Area, Label, Spot};

/// The least width and height of the room for the data.
const SMALLEST: f64 = 3.0 * TEXT;
/// The greatest ratio of an image's sides that is drawn to scale. A longer image is squeezed.
const LONGEST: f64 = 5.0;
/// The most lines of a panel's title.
const TITLE_LINES: usize = 4;
/// The most lines of an axis's label.
pub(crate) const LABEL_LINES: usize = 3;

/// Whether all panels have the same label, and the same axis, in one direction.
#[derive(Clone, Copy)]
struct Sharing {
    label: bool,
    axis: bool,
}

/// The sizes and distances that are the same for all panels.
struct PanelGrid<'a> {
    panels: &'a [Panel],
    columns: usize,
    x: Sharing,
    y: Sharing,
    label_size: f64,
    /// The length to which the horizontal axis's label is wrapped.
    x_label_length: f64,
    /// The length to which the vertical axis's label is wrapped.
    y_label_length: f64,
    /// The width of the vertical axis's label. This and the next three fields are the margins
    /// around a panel's data.
    y_label_width: f64,
    /// The width of the vertical axis's numbers in the first column of panels, and in the others.
    numbers_widths: [f64; 2],
    numbers_height: f64,
    overhang: f64,
    /// The first panel's room for data.
    first: Area,
    /// The distance from one column of panels to the next, and from one row to the next.
    pitch: (f64, f64),
}

/// Returns a frame for each panel within `free`, and adds the panels' text to `labels`. Returns
/// None if the panels do not fit.
pub(crate) fn arrange(
    panels: &[Panel],
    page: &Page,
    free: Area,
    labels: &mut Vec<Label>,
) -> Option<Vec<PanelFrame>> {
    let grid = PanelGrid::new(panels, page, free)?;
    let mut frames = Vec::new();
    for index in 0..panels.len() {
        frames.push(grid.place(index, labels)?);
    }
    let all = Area {
        right: frames[grid.columns - 1].area.right,
        bottom: frames[panels.len() - 1].area.bottom,
        ..frames[0].area
    };
    if grid.x.label {
        grid.add_x_label(&panels[0], all, labels);
    }
    if grid.y.label {
        grid.add_y_label(&panels[0], all, grid.numbers_widths[0], labels);
    }
    Some(frames)
}

fn is_to_scale(panel: &Panel) -> bool {
    matches!(panel.body, Body::Image(Image { is_to_scale: true, .. }))
}

/// The fewest columns that give the largest panels, taking a panel to be 1.1 times as wide as high.
fn best_columns(count: usize, free: Area) -> usize {
    let size = |columns: usize| {
        (free.width() / columns as f64 / 1.1).min(free.height() / count.div_ceil(columns) as f64)
    };
    (1..=count).fold(1, |best, columns| if size(columns) > size(best) { columns } else { best })
}

fn title(panel: &Panel, width: f64) -> Vec<String> {
    font::wrap(&panel.title, TEXT, width, TITLE_LINES)
}

impl<'a> PanelGrid<'a> {
    /// Returns None if some text would be cut off, or the data would get too little room.
    fn new(panels: &'a [Panel], page: &Page, free: Area) -> Option<Self> {
        let columns = best_columns(panels.len(), free);
        let (across, down) = (columns as f64, panels.len().div_ceil(columns) as f64);
        let all = |same: fn(&Panel, &Panel) -> bool| {
            panels.iter().all(|panel| !is_to_scale(panel) && same(panel, &panels[0]))
        };
        let most = |of: &dyn Fn(&Panel) -> f64| panels.iter().map(of).fold(0.0, f64::max);
        let has_bars = panels.iter().any(|panel| matches!(panel.body, Body::Bars(_)));
        let x = Sharing { label: all(|a, b| a.x.label == b.x.label), axis: all(|a, b| a.x == b.x) };
        let y = Sharing {
            label: all(|a, b| a.y.label == b.y.label),
            axis: all(|a, b| a.y == b.y) && !has_bars,
        };
        let unless = |is_shared: bool, room: f64| if is_shared { 0.0 } else { room };

        let label_size = page.label_size;
        let x_label_length = free.width() / if x.label { 1.0 } else { across } - 5.0 * TEXT;
        let y_label_length = free.height() / if y.label { 1.0 } else { down } - TEXT;
        let thickness = |label: &str, length: f64| {
            LEADING * label_size * font::wrap(label, label_size, length, LABEL_LINES).len() as f64
        };
        let x_label_height = most(&|panel| thickness(&panel.x.label, x_label_length));
        let y_label_width = most(&|panel| thickness(&panel.y.label, y_label_length));

        // The widths are found first, from a rough height. They decide how titles wrap and whether
        // names are turned upright, which then decides the heights.
        let mut numbers_widths = [0.0f64; 2];
        for (index, panel) in panels.iter().enumerate() {
            let widest = &mut numbers_widths[(index % columns).min(1)];
            *widest = widest.max(frame::numbers_width(panel, free.height() / down));
        }
        let left = y_label_width + numbers_widths[0];
        let side_by_side = unless(y.axis, numbers_widths[1]) + unless(y.label, y_label_width);
        let rough_width = (free.width() - left - (side_by_side + TEXT) * (across - 1.0)) / across;
        let overhang = most(&|panel| frame::overhang(panel, rough_width.max(SMALLEST))) + 1.0;
        let left = left.max(overhang);
        let right = (overhang + TICK - page.margin).max(0.0);
        let column_gap = overhang + side_by_side.max(overhang) + 0.8 * TEXT;
        let width = (free.width() - left - right - column_gap * (across - 1.0)) / across;

        let title_height = most(&|panel| LEADING * TEXT * title(panel, width).len() as f64);
        let numbers_height = most(&|panel| frame::numbers_height(panel, width));
        let stacked = unless(x.axis, numbers_height) + unless(x.label, x_label_height);
        let row_gap = stacked + title_height + 0.8 * TEXT;
        let taken = title_height + row_gap * (down - 1.0) + numbers_height + x_label_height;
        let height = (free.height() - taken) / down;

        let (left, top) = (free.left + left, free.top + title_height);
        let is_text_whole = panels.iter().all(|panel| {
            font::fits(&panel.title, TEXT, width, TITLE_LINES)
                && font::fits(&panel.x.label, label_size, x_label_length, LABEL_LINES)
                && font::fits(&panel.y.label, label_size, y_label_length, LABEL_LINES)
        });
        (is_text_whole && width >= SMALLEST && height >= SMALLEST).then_some(Self {
            panels,
            columns,
            x,
            y,
            label_size,
            x_label_length,
            y_label_length,
            y_label_width,
            numbers_widths,
            numbers_height,
            overhang,
            first: Area { left, top, right: left + width, bottom: top + height },
            pitch: (width + column_gap, height + row_gap),
        })
    }

    /// The room for a panel's data.
    fn area(&self, index: usize) -> Area {
        let panel = &self.panels[index];
        let (mut width, mut height) = (self.first.width(), self.first.height());
        if is_to_scale(panel) {
            let length = |(low, high): (f64, f64)| high - low;
            let shape =
                (length(panel.x.ends()) / length(panel.y.ends())).clamp(1.0 / LONGEST, LONGEST);
            width = width.min(height * shape);
            height = width / shape;
        }
        let (x, y) = self.first.at(0.5, 0.5);
        let left = x + (index % self.columns) as f64 * self.pitch.0 - width / 2.0;
        let top = y + (index / self.columns) as f64 * self.pitch.1 - height / 2.0;
        Area { left, top, right: left + width, bottom: top + height }
    }

    /// Makes the frame of panel `index`, and adds the panel's own text to `labels`.
    fn place(&self, index: usize, labels: &mut Vec<Label>) -> Option<PanelFrame> {
        let (panel, area) = (&self.panels[index], self.area(index));
        let numbers_width = self.numbers_widths[(index % self.columns).min(1)];
        let mut frame = PanelFrame::new(panel, area, numbers_width, self.overhang)?;
        let has_panel_below = index + self.columns < self.panels.len();
        let is_last_row = index / self.columns == (self.panels.len() - 1) / self.columns;
        let is_upright = frame::has_upright_names(&panel.x, area.width());
        for tick in &mut frame.x_ticks {
            if self.x.axis && (has_panel_below || (is_upright && !is_last_row)) {
                tick.label.clear();
            } else if is_upright {
                // Plotters would centre a turned label on its tick, across the axis.
                let text = std::mem::take(&mut tick.label);
                let spot = (area.at(tick.fraction, 0.0).0, area.bottom + 2.0 * TICK);
                labels.push(Label { text, spot, size: TEXT, align: Align::Hanging, colour: MUTED });
            }
        }
        if self.y.axis && !index.is_multiple_of(self.columns) {
            frame.y_ticks.iter_mut().for_each(|tick| tick.label.clear());
        }

        let lines = title(panel, self.first.width());
        let top = area.top - LEADING * TEXT * lines.len() as f64 - 0.4 * TEXT;
        add_centred(labels, lines, (area.at(0.5, 0.0).0, top), TEXT, Align::Centre);
        if !self.x.label {
            self.add_x_label(panel, area, labels);
        }
        if !self.y.label {
            self.add_y_label(panel, area, numbers_width, labels);
        }
        Some(frame)
    }

    fn add_x_label(&self, panel: &Panel, below: Area, labels: &mut Vec<Label>) {
        let lines = font::wrap(&panel.x.label, self.label_size, self.x_label_length, LABEL_LINES);
        let spot = (below.at(0.5, 0.0).0, below.bottom + self.numbers_height);
        add_centred(labels, lines, spot, self.label_size, Align::Centre);
    }

    fn add_y_label(
        &self,
        panel: &Panel,
        beside: Area,
        numbers_width: f64,
        labels: &mut Vec<Label>,
    ) {
        let lines = font::wrap(&panel.y.label, self.label_size, self.y_label_length, LABEL_LINES);
        // A label that is longer than its axis hangs down, where there is room beside the numbers.
        let half = font::widest(&lines, self.label_size) / 2.0;
        let middle = beside.at(0.0, 0.5).1.max(beside.top - 0.5 * TEXT + half);
        let own_numbers = frame::numbers_width(panel, self.first.height());
        let numbers =
            if is_to_scale(panel) { own_numbers.min(numbers_width) } else { numbers_width };
        let spot = (beside.left - numbers - self.y_label_width, middle);
        add_centred(labels, lines, spot, self.label_size, Align::Upright);
    }
}

/// Adds centred lines of text that start at a spot. They follow each other downwards, or to the
/// right if they are upright.
fn add_centred(labels: &mut Vec<Label>, lines: Vec<String>, (x, y): Spot, size: f64, align: Align) {
    for (line, text) in lines.into_iter().enumerate() {
        let offset = (0.65 + LEADING * line as f64) * size;
        let spot = if align == Align::Upright { (x + offset, y) } else { (x, y + offset) };
        labels.push(Label { text, spot, size, align, colour: INK });
    }
}
