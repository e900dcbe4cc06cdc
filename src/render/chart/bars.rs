//! Kinds of objects, each with its picture and a bar.

use super::axis::{Axis, Scale};
use super::canvas::{Align, Area, Canvas};
use super::colour::{DISTINCT, GRID, INK, MUTED};
use super::font;
use super::frame::{SMALL, draw_x_axis};
use crate::life::Point;

pub(crate) struct Bar {
    pub(crate) label: String,
    /// From 0,0; none for what has no one shape.
    pub(crate) cells: Option<Vec<Point>>,
    pub(crate) value: f64,
    pub(crate) half_width: f64,
}

pub(crate) struct Bars {
    pub(crate) label: String,
    pub(crate) scale: Scale,
    pub(crate) bars: Vec<Bar>,
}

impl Bars {
    pub(super) fn draw(&self, canvas: &mut Canvas, area: Area) {
        let labels: Vec<String> =
            self.bars.iter().map(|bar| font::shorten(&bar.label, SMALL, 200.0)).collect();
        let names_end =
            area.left + labels.iter().map(|label| font::width(label, SMALL)).fold(0.0, f64::max);
        // The room past the longest bar is for its number.
        let room = if self.scale == Scale::Log { [0.5, 2.5] } else { [0.0, 1.12] };
        let reach = self
            .bars
            .iter()
            .flat_map(|bar| [room[0] * bar.value, room[1] * (bar.value + bar.half_width)]);
        let x = Axis::tight(&self.label, self.scale.clone(), reach);
        let plot = draw_x_axis(
            canvas,
            Area { left: names_end + 46.0, right: area.right - 10.0, ..area },
            &x,
        );
        let pitch = plot.height() / self.bars.len().max(8) as f64;
        for (row, (bar, label)) in self.bars.iter().zip(&labels).enumerate() {
            let y = plot.top + (row as f64 + 0.5) * pitch;
            let across = |value: f64| plot.at(x.share(value).unwrap_or(0.0), 0.0).0;
            let [low, end, high] =
                [-1.0, 0.0, 1.0].map(|side| across(bar.value + side * bar.half_width));
            let colour = if bar.cells.is_some() { DISTINCT[5] } else { DISTINCT[7] };
            canvas.rectangle(
                Area { top: y - 0.3 * pitch, right: end, bottom: y + 0.3 * pitch, ..plot },
                colour,
            );
            canvas.line(vec![(low, y), (high, y)], 1.2, INK);
            let places = (2.0 - libm::log10(bar.value).floor()).max(0.0) as usize;
            canvas.text(
                &format!("{:.places$}", bar.value),
                (high + 6.0, y + 1.0),
                SMALL - 1.0,
                Align::Left,
                MUTED,
            );
            canvas.text(label, (names_end, y + 1.0), SMALL, Align::Right, INK);
            if let Some(cells) = &bar.cells {
                draw_cells(canvas, cells, (names_end + 23.0, y), (0.88 * pitch).min(32.0));
            }
        }
    }
}

fn draw_cells(canvas: &mut Canvas, cells: &[Point], centre: (f64, f64), room: f64) {
    let (width, height) =
        cells.iter().fold((1, 1), |(width, height), &(x, y)| (width.max(x + 1), height.max(y + 1)));
    let side = room / width.max(height).max(5) as f64;
    let (left, top) = (centre.0 - side * width as f64 / 2.0, centre.1 - side * height as f64 / 2.0);
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let (left, top) = (left + side * x as f64, top + side * y as f64);
        let square = Area { left, top, right: left + 0.9 * side, bottom: top + 0.9 * side };
        let corners =
            [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(|(x, y)| square.at(x, y));
        canvas.fill(corners.into(), if cells.contains(&(x, y)) { INK } else { GRID });
    }
}
