//! One value for each pair of two swept values, as colour.

use super::axis::{Axis, Scale};
use super::canvas::{Area, Canvas};
use super::colour::gradient;
use super::frame::{Key, draw_axes};

pub(crate) struct Heat {
    /// Each axis's label and values.
    pub(crate) x: (String, Vec<String>),
    pub(crate) y: (String, Vec<String>),
    pub(crate) label: String,
    /// Column, row and value.
    pub(crate) cells: Vec<(usize, usize, f64)>,
}

impl Heat {
    pub(super) fn draw(&self, canvas: &mut Canvas, area: Area) {
        let values = Axis::tight(&self.label, Scale::Linear, self.cells.iter().map(|cell| cell.2));
        let area = Key::Gradient(values.clone()).draw(canvas, area);
        let [x, y] = [&self.x, &self.y]
            .map(|(label, names)| Axis::tight(label, Scale::Names(names.clone()), []));
        let plot = draw_axes(canvas, area, &x, &y);
        let corner = |column: usize, row: usize| {
            plot.at(column as f64 / self.x.1.len() as f64, row as f64 / self.y.1.len() as f64)
        };
        for &(column, row, value) in &self.cells {
            let ((left, bottom), (right, top)) = (corner(column, row), corner(column + 1, row + 1));
            canvas.rectangle(
                Area { left, top, right, bottom },
                gradient(values.share(value).unwrap_or(0.0)),
            );
        }
    }
}
