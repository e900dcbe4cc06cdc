//! Horizontal bars or dots, each with a name, a small picture and its value as a number.

use plotters::prelude::*;

use crate::axis::Axis;
use crate::colour::{DISTINCT, GRID, INK, MUTED};
use crate::coordinate::PanelContext;
use crate::figure::Bar;
use crate::font;
use crate::page::TEXT;
use crate::pen::{
    ARROWHEAD, Align, Area, Backend, Drawn, Label, Root, Spot, arrowhead, fine, stroke,
};

/// The width that is kept for the pictures, between the names and the bars, in page units.
const PICTURES: f64 = 46.0;
/// The gap between the end of a bar's interval and its number, in page units.
const GAP: f64 = 6.0;

/// A bar's value as text, with at least three significant digits.
fn number(bar: &Bar) -> String {
    if bar.value.is_nan() {
        return String::new();
    }
    let power = if bar.value == 0.0 { 2.0 } else { libm::log10(bar.value.abs()).floor() };
    let places = (2.0 - power).clamp(0.0, 12.0) as usize;
    format!("{}{:.places$}", if bar.is_lower_bound { "more than " } else { "" }, bar.value)
}

/// The room between the names and the panel, in page units. Dots have no pictures.
pub(crate) fn room_after_names(bars: &[Bar]) -> f64 {
    if bars.iter().all(|bar| bar.is_dot) { GAP } else { PICTURES }
}

/// The fraction of the axis at which `value` is drawn, clamped to the panel.
fn reach(x: &Axis, value: f64) -> f64 {
    x.fraction(value).unwrap_or(if value > 0.0 { 1.0 } else { 0.0 }).clamp(0.0, 1.0)
}

/// How far the bars' numbers stick out to the right of a panel that is `width` wide.
pub(crate) fn overhang(bars: &[Bar], x: &Axis, width: f64) -> f64 {
    let of = |bar: &Bar| GAP + font::width(&number(bar), TEXT) - (1.0 - reach(x, bar.high)) * width;
    bars.iter().map(of).fold(0.0, f64::max)
}

pub(crate) fn draw<B: Backend>(
    root: &Root<B>,
    context: &mut PanelContext<B>,
    (x, y): (&Axis, &Axis),
    area: Area,
    bars: &[Bar],
) -> Drawn {
    let names = y.names().unwrap_or_default();
    let pitch = area.height() / names.len() as f64;
    let names_end = area.left - room_after_names(bars);
    let shown = |value: f64| x.value_at(reach(x, value));
    for (row, (bar, name)) in bars.iter().zip(names).enumerate() {
        let row = row as f64;
        let interval = [(shown(bar.low), row), (shown(bar.high), row)];
        if !bar.is_dot {
            let colour = if bar.cells.is_some() { DISTINCT[5] } else { DISTINCT[7] };
            let corners = [(x.value_at(0.0), row - 0.3), (shown(bar.value), row + 0.3)];
            context.draw_series([Rectangle::new(corners, colour.filled())])?;
            context.draw_series(LineSeries::new(interval, stroke(INK, 1.2)))?;
        } else if x.fraction(bar.value).is_some() {
            let guide = [(x.value_at(0.0), row), interval[0]];
            context.draw_series(LineSeries::new(guide, stroke(GRID, 0.7)))?;
            context.draw_series(LineSeries::new(interval, stroke(DISTINCT[0], 1.6)))?;
            let centre = (shown(bar.value), row);
            if bar.is_lower_bound {
                let corners = arrowhead(ARROWHEAD).map(|(across, up)| (-up, across));
                let shape = Polygon::new(corners, DISTINCT[0].filled());
                context.draw_series([EmptyElement::at(centre) + shape])?;
            } else {
                context.draw_series([Circle::new(centre, fine(3.2), DISTINCT[0].filled())])?;
            }
        }

        let middle = area.top + (row + 0.5) * pitch;
        let end = area.at(reach(x, bar.high), 0.0).0;
        for (text, across, align, colour) in [
            (number(bar), end + GAP, Align::Left, MUTED),
            (name.clone(), names_end, Align::Right, INK),
        ] {
            Label { text, spot: (across, middle + 1.0), size: TEXT, align, colour }.draw(root)?;
        }
        if let Some(cells) = &bar.cells {
            draw_cells(
                root,
                cells,
                (area.left - PICTURES / 2.0, middle),
                (0.88 * pitch).min(32.0),
            )?;
        }
    }
    Ok(())
}

/// Draws a bar's picture around `centre`, within a square of side `room`.
fn draw_cells(root: &Root<impl Backend>, cells: &[(i64, i64)], centre: Spot, room: f64) -> Drawn {
    let width = cells.iter().map(|cell| cell.0 + 1).max().unwrap_or(1);
    let height = cells.iter().map(|cell| cell.1 + 1).max().unwrap_or(1);
    let side = room / width.max(height).max(5) as f64;
    for y in 0..height {
        for x in 0..width {
            let left = centre.0 + side * (x as f64 - width as f64 / 2.0);
            let top = centre.1 + side * (y as f64 - height as f64 / 2.0);
            let square = Area { left, top, right: left + 0.9 * side, bottom: top + 0.9 * side };
            // A rectangle would be moved to whole pixels, which makes small cells uneven.
            let [from, to] = square.corners();
            let colour = if cells.contains(&(x, y)) { INK } else { GRID };
            root.draw(&Polygon::new([from, (to.0, from.1), to, (from.0, to.1)], colour.filled()))?;
        }
    }
    Ok(())
}
