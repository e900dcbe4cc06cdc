//! Means against a value, with their intervals, over the thin lines of single runs.

use super::axis::Axis;
use super::canvas::{Area, Canvas, Spot};
use super::colour::{Colour, DISTINCT, translucent};
use super::frame::{Key, draw_axes};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub(crate) x: f64,
    pub(crate) y: f64,
    /// The interval reaches so far to each side.
    pub(crate) half_width: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Style {
    /// A line in a ribbon of this colour.
    Ribbon(Colour),
    /// Dots with error bars, joined by a line or not.
    Dots { joined: bool },
    /// A line that keeps its height up to the next sample.
    Steps,
}

pub(crate) struct Curve {
    pub(crate) samples: Vec<Sample>,
    pub(crate) colour: Colour,
    pub(crate) style: Style,
}

pub(crate) struct Curves {
    pub(crate) x: Axis,
    pub(crate) y: Axis,
    pub(crate) threads: Vec<Vec<(f64, f64)>>,
    pub(crate) curves: Vec<Curve>,
    pub(crate) key: Key,
}

impl Curves {
    pub(super) fn draw(&self, canvas: &mut Canvas, area: Area) {
        let area = self.key.draw(canvas, area);
        let plot = draw_axes(canvas, area, &self.x, &self.y);
        let spot = |x: f64, y: f64| Some(plot.at(self.x.share(x)?, self.y.share(y)?));
        for (thread, &colour) in self.threads.iter().zip(DISTINCT[..6].iter().cycle()) {
            draw_line(
                canvas,
                thread.iter().map(|&(x, y)| spot(x, y)),
                0.5,
                translucent(colour, 0.6),
            );
        }
        // All intervals go first, so that none hides a mean.
        for curve in &self.curves {
            let spread = curve
                .samples
                .iter()
                .filter(|sample| sample.half_width > 0.0 || curve.style != Style::Steps);
            let ends = spread.filter_map(|&Sample { x, y, half_width }| {
                let high = spot(x, y + half_width)?;
                Some((spot(x, y - half_width).unwrap_or((high.0, plot.bottom)), high))
            });
            draw_intervals(canvas, curve, ends.collect());
        }
        let width = if self.curves.len() > DISTINCT.len() { 1.0 } else { 1.4 };
        for Curve { samples, colour, style } in &self.curves {
            let spots = || samples.iter().map(|sample| spot(sample.x, sample.y));
            match *style {
                Style::Ribbon(_) => draw_line(canvas, spots(), width, *colour),
                Style::Steps => {
                    let corners = samples
                        .iter()
                        .zip(samples.iter().skip(1))
                        .flat_map(|(a, b)| [spot(b.x, a.y), spot(b.x, b.y)]);
                    draw_line(canvas, spots().take(1).chain(corners), width, *colour);
                }
                Style::Dots { joined } => {
                    draw_line(canvas, spots().filter(|_| joined), 1.0, *colour);
                    let radius = (150.0 / samples.len() as f64).clamp(1.3, 3.2);
                    spots().flatten().for_each(|spot| canvas.dot(spot, radius, *colour));
                }
            }
        }
    }
}

fn draw_intervals(canvas: &mut Canvas, curve: &Curve, ends: Vec<(Spot, Spot)>) {
    if ends.iter().all(|(low, high)| low == high) {
        return;
    }
    match (curve.style, &ends[..]) {
        (Style::Ribbon(colour), &[(low, high)]) => canvas.line(vec![low, high], 12.0, colour),
        (Style::Ribbon(colour), _) => {
            canvas.fill(
                ends.iter().map(|end| end.0).chain(ends.iter().rev().map(|end| end.1)).collect(),
                colour,
            );
        }
        _ => {
            let cap = (120.0 / ends.len() as f64).min(4.0);
            for (low, high) in ends {
                canvas.line(vec![low, high], 1.0, curve.colour);
                for (x, y) in [low, high].into_iter().filter(|_| cap >= 1.0) {
                    canvas.line(vec![(x - cap, y), (x + cap, y)], 1.0, curve.colour);
                }
            }
        }
    }
}

/// A line with gaps where it has no spot. A spot alone becomes a dot.
fn draw_line(
    canvas: &mut Canvas,
    spots: impl Iterator<Item = Option<Spot>>,
    width: f64,
    colour: Colour,
) {
    let mut piece: Vec<Spot> = Vec::new();
    for spot in spots.chain([None]) {
        match (spot, &mut piece[..]) {
            // The middle of a level stretch adds nothing.
            (Some(spot), [.., before, last]) if before.1 == spot.1 && last.1 == spot.1 => {
                *last = spot
            }
            (Some(spot), _) => piece.push(spot),
            (None, []) => {}
            (None, [only]) => {
                canvas.dot(*only, 1.0 + 2.0 * width, colour);
                piece.clear();
            }
            (None, _) => canvas.line(std::mem::take(&mut piece), width, colour),
        }
    }
}
