//! What surrounds the data: title, caption, key and axes. Each takes its room from an area and
//! returns the rest, so nothing overlaps.

use super::axis::Axis;
use super::canvas::{Align, Area, Canvas};
use super::colour::{Colour, GRID, INK, MUTED, gradient};
use super::font;

const MARGIN: f64 = 18.0;
const TITLE: f64 = 18.0;
const CAPTION: f64 = 11.5;
pub(super) const LABEL: f64 = 14.0;
pub(super) const SMALL: f64 = 12.5;

/// Explains the colours.
pub(crate) enum Key {
    Legend(Vec<(Swatch, Colour, String)>),
    /// The gradient, along an axis.
    Gradient(Axis),
}

#[derive(Clone, Copy)]
pub(crate) enum Swatch {
    Line,
    Thread,
    Ribbon,
}

pub(super) fn draw_title_and_caption(canvas: &mut Canvas, title: &str, caption: &str) -> Area {
    let mut area = Area {
        left: MARGIN,
        top: MARGIN - 4.0,
        right: canvas.area.right - MARGIN,
        bottom: canvas.area.bottom - 10.0,
    };
    for line in font::wrap(title, TITLE, area.width(), 2) {
        canvas.text(&line, (area.left, area.top + 0.7 * TITLE), TITLE, Align::Left, INK);
        area.top += 1.4 * TITLE;
    }
    let lines = font::wrap(caption, CAPTION, area.width(), 4);
    area.bottom -= 1.45 * CAPTION * lines.len() as f64;
    for (index, line) in lines.iter().enumerate() {
        canvas.text(
            line,
            (area.left, area.bottom + (0.7 + 1.45 * index as f64) * CAPTION),
            CAPTION,
            Align::Left,
            MUTED,
        );
    }
    Area { top: area.top + 6.0, bottom: area.bottom - 8.0, ..area }
}

impl Key {
    /// Takes its room from the top or the right of `area`.
    pub(super) fn draw(&self, canvas: &mut Canvas, area: Area) -> Area {
        match self {
            Self::Legend(entries) if entries.is_empty() => area,
            Self::Legend(entries) => draw_legend(canvas, area, entries),
            Self::Gradient(axis) => draw_gradient(canvas, area, axis),
        }
    }
}

fn draw_legend(canvas: &mut Canvas, area: Area, entries: &[(Swatch, Colour, String)]) -> Area {
    let (mut x, mut y) = (area.left, area.top + 8.0);
    for (swatch, colour, label) in entries {
        let label = font::shorten(label, SMALL, area.width() - 30.0);
        let width = 30.0 + font::width(&label, SMALL);
        if x + width > area.right {
            (x, y) = (area.left, y + 18.0);
        }
        let thickness = match swatch {
            Swatch::Thread => 0.8,
            Swatch::Line => 2.2,
            Swatch::Ribbon => 10.0,
        };
        canvas.line(vec![(x, y - 1.0), (x + 23.0, y - 1.0)], thickness, *colour);
        canvas.text(&label, (x + 30.0, y), SMALL, Align::Left, INK);
        x += width + 20.0;
    }
    Area { top: y + 18.0, ..area }
}

fn widest(ticks: &[(f64, String)]) -> f64 {
    ticks.iter().map(|(_, label)| font::width(label, SMALL)).fold(0.0, f64::max)
}

fn draw_gradient(canvas: &mut Canvas, area: Area, axis: &Axis) -> Area {
    const STEPS: u8 = 64;
    let ticks = axis.ticks(7);
    let right = area.right - 1.6 * LABEL - widest(&ticks) - 6.0;
    let bar = Area { left: right - 13.0, right, top: area.top + 6.0, bottom: area.bottom - 44.0 };
    for step in (0..STEPS).map(|step| f64::from(step) / f64::from(STEPS)) {
        // Each step is painted up to the top, so that no seam shows.
        canvas.rectangle(
            Area { bottom: bar.at(0.0, step).1, ..bar },
            gradient(step + 0.5 / f64::from(STEPS)),
        );
    }
    for (share, label) in &ticks {
        canvas.text(label, (right + 6.0, bar.at(0.0, *share).1 + 1.0), SMALL, Align::Left, MUTED);
    }
    canvas.text(
        &axis.label,
        (area.right - 0.4 * LABEL, bar.at(0.0, 0.5).1),
        LABEL,
        Align::Upright,
        INK,
    );
    Area { right: bar.left - 12.0, ..area }
}

/// Draws the horizontal axis at the foot of `area`, and returns the room above it.
pub(super) fn draw_x_axis(canvas: &mut Canvas, area: Area, x: &Axis) -> Area {
    let is_roomy = |ticks: &Vec<(f64, String)>| {
        let half = |label: &str| font::width(label, SMALL) / 2.0;
        ticks.windows(2).all(|pair| {
            (pair[1].0 - pair[0].0) * area.width() >= half(&pair[0].1) + half(&pair[1].1) + 10.0
        })
    };
    let ticks = (1..=11).rev().map(|most| x.ticks(most)).find(is_roomy).unwrap_or_default();
    let plot = Area { bottom: area.bottom - 44.0, ..area };
    for (share, label) in &ticks {
        let (across, half) = (plot.at(*share, 0.0).0, font::width(label, SMALL) / 2.0);
        canvas.line(vec![(across, plot.top), (across, plot.bottom)], 0.7, GRID);
        canvas.line(vec![(across, plot.bottom), (across, plot.bottom + 4.0)], 0.8, MUTED);
        canvas.text(
            label,
            (across.min(canvas.area.right - 4.0 - half), plot.bottom + 15.0),
            SMALL,
            Align::Centre,
            MUTED,
        );
    }
    canvas.line(vec![plot.at(0.0, 0.0), plot.at(1.0, 0.0)], 0.8, MUTED);
    canvas.text(
        &x.label,
        (plot.at(0.5, 0.0).0, area.bottom - 0.6 * LABEL),
        LABEL,
        Align::Centre,
        INK,
    );
    plot
}

/// Draws both axes with their grid, and returns the room for the data.
pub(super) fn draw_axes(canvas: &mut Canvas, area: Area, x: &Axis, y: &Axis) -> Area {
    let ticks = y.ticks(
        if y.has_names() { area.height() / 20.0 } else { area.height() / 45.0 } as usize + 1,
    );
    let left = area.left + 1.5 * LABEL + widest(&ticks) + 10.0;
    let plot =
        draw_x_axis(canvas, Area { left, top: area.top + 2.0, right: area.right - 6.0, ..area }, x);
    for (share, label) in &ticks {
        let (_, down) = plot.at(0.0, *share);
        canvas.line(vec![(plot.left, down), (plot.right, down)], 0.7, GRID);
        canvas.line(vec![(plot.left - 4.0, down), (plot.left, down)], 0.8, MUTED);
        canvas.text(label, (plot.left - 8.0, down + 1.0), SMALL, Align::Right, MUTED);
    }
    canvas.line(vec![plot.at(0.0, 0.0), plot.at(0.0, 1.0)], 0.8, MUTED);
    canvas.text(
        &y.label,
        (area.left + 0.5 * LABEL, plot.at(0.0, 0.5).1),
        LABEL,
        Align::Upright,
        INK,
    );
    plot
}
