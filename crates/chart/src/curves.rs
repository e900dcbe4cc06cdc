//! Lines, their shaded bands (ribbons), dots with error bars, and the columns of a histogram.

use plotters::prelude::*;

use crate::axis::Axis;
use crate::clip::{self, Place};
use crate::colour::{DISTINCT, translucent};
use crate::coordinate::PanelContext;
use crate::figure::{Curve, Mark, Sample};
use crate::pen::{ARROWHEAD, Backend, Drawn, arrowhead, dash_pattern, fine, stroke};

/// Draws curves on one panel. Each value first becomes a [`Place`], so that it can be clipped.
/// Values that an axis cannot show are left out.
struct Painter<'a, 'b, B: Backend> {
    context: &'a mut PanelContext<'b, B>,
    x: &'a Axis,
    y: &'a Axis,
    /// The panel's width in page units.
    width: f64,
}

pub(crate) fn draw(
    context: &mut PanelContext<impl Backend>,
    (x, y): (&Axis, &Axis),
    width: f64,
    curves: &[Curve],
) -> Drawn {
    let mut painter = Painter { context, x, y, width };
    let (thin, main): (Vec<&Curve>, Vec<&Curve>) =
        curves.iter().partition(|curve| curve.mark == Mark::ThinLine);
    for curve in thin {
        painter.line(curve, &curve.samples, 0.5)?;
    }
    // All bands go first, so that none hides a line.
    for curve in &main {
        match curve.mark {
            Mark::Steps => painter.ribbon(curve, &corners(&curve.samples))?,
            Mark::Dots | Mark::JoinedDots => painter.error_bars(curve)?,
            Mark::Columns => painter.columns(curve)?,
            Mark::Line | Mark::ThinLine => painter.ribbon(curve, &curve.samples)?,
            Mark::EdgedLine => {
                painter.ribbon(curve, &curve.samples)?;
                painter.edges(curve)?;
            }
        }
    }
    let thickness = if main.len() > DISTINCT.len() { 1.0 } else { 1.4 };
    let radius = if main.len() > 2 * DISTINCT.len() { 1.8 } else { 3.2 };
    for curve in &main {
        match curve.mark {
            Mark::Steps => painter.line(curve, &corners(&curve.samples), thickness)?,
            Mark::Dots => painter.dots(curve, radius)?,
            Mark::JoinedDots => {
                painter.line(curve, &curve.samples, 1.0)?;
                painter.dots(curve, radius)?;
            }
            Mark::Columns => {}
            Mark::Line | Mark::EdgedLine | Mark::ThinLine => {
                painter.line(curve, &curve.samples, thickness)?;
            }
        }
    }
    Ok(())
}

/// Adds a corner between each two samples, so that a line through the result forms steps.
fn corners(samples: &[Sample]) -> Vec<Sample> {
    let mut corners: Vec<_> = samples.first().copied().into_iter().collect();
    for pair in samples.windows(2) {
        corners.push(Sample { x: pair[1].x, ..pair[0] });
        corners.push(pair[1]);
    }
    corners
}

impl<B: Backend> Painter<'_, '_, B> {
    fn place(&self, sample: &Sample) -> Option<Place> {
        Some((self.x.fraction(sample.x)?, self.y.fraction(sample.y)?))
    }

    /// The two ends of a sample's band. An end that the axis cannot show, such as 0 on a
    /// logarithmic axis, is put just outside the panel.
    fn band(&self, sample: &Sample) -> Option<(Place, Place)> {
        let (x, _) = self.place(sample)?;
        if sample.low.is_nan() || sample.high.is_nan() {
            return None;
        }
        let outside = |end: f64| if end > sample.y { 1.01 } else { -0.01 };
        let height = |end: f64| self.y.fraction(end).unwrap_or(outside(end));
        Some(((x, height(sample.low)), (x, height(sample.high))))
    }

    fn value(&self, (x, y): Place) -> (f64, f64) {
        (self.x.value_at(x), self.y.value_at(y))
    }

    fn values(&self, places: impl IntoIterator<Item = Place>) -> Vec<(f64, f64)> {
        places.into_iter().map(|place| self.value(place)).collect()
    }

    fn line(&mut self, curve: &Curve, samples: &[Sample], thickness: f64) -> Drawn {
        let style = stroke(curve.colour, thickness);
        let places: Vec<Option<Place>> = samples.iter().map(|sample| self.place(sample)).collect();
        for unbroken in places.split(Option::is_none) {
            let unbroken: Vec<Place> = unbroken.iter().flatten().copied().collect();
            for part in clip::line(&unbroken) {
                let values = self.values(part);
                if let ([only], 1) = (&values[..], unbroken.len()) {
                    let radius = if samples.len() == 1 { 1.0 + 2.0 * thickness } else { thickness };
                    self.context.draw_series([Circle::new(
                        *only,
                        fine(radius),
                        curve.colour.filled(),
                    )])?;
                } else if let Some((dash, gap)) = dash_pattern(curve.dash) {
                    self.context.draw_series(DashedLineSeries::new(values, dash, gap, style))?;
                } else {
                    self.context.draw_series(LineSeries::new(values, style))?;
                }
            }
        }
        Ok(())
    }

    fn ribbon(&mut self, curve: &Curve, samples: &[Sample]) -> Drawn {
        let bands: Vec<_> = samples.iter().map(|sample| self.band(sample)).collect();
        for unbroken in bands.split(Option::is_none) {
            let (lows, highs): (Vec<Place>, Vec<Place>) =
                unbroken.iter().flatten().copied().unzip();
            if lows == highs {
                continue;
            }
            let sides = clip::side(&lows).into_iter().chain(clip::side(&highs).into_iter().rev());
            let outline = self.values(sides);
            if samples.len() == 1 {
                self.context
                    .draw_series([PathElement::new(outline, stroke(curve.ribbon, 12.0))])?;
            } else {
                self.context.draw_series([Polygon::new(outline, curve.ribbon.filled())])?;
            }
        }
        Ok(())
    }

    /// Draws a line along each side of a ribbon. An open end has no side, and so gets no line.
    fn edges(&mut self, curve: &Curve) -> Drawn {
        if curve.samples.len() < 2 || !curve.samples.iter().any(|sample| sample.low < sample.high) {
            return Ok(());
        }
        let edge = Curve { colour: translucent(curve.ribbon, 1.0), ..curve.clone() };
        for end in [|sample: &Sample| sample.low, |sample: &Sample| sample.high] {
            let side: Vec<_> =
                curve.samples.iter().map(|sample| Sample::exact(sample.x, end(sample))).collect();
            self.line(&edge, &side, 1.2)?;
        }
        Ok(())
    }

    /// Draws error bars from lines. Plotters' own error bar has caps no wider than its dot, and
    /// cannot leave an end open.
    fn error_bars(&mut self, curve: &Curve) -> Drawn {
        let style = stroke(curve.colour, 1.0);
        let cap = (0.17 * self.width / curve.samples.len() as f64).min(4.0);
        for sample in curve.samples.iter().filter(|sample| sample.low < sample.high) {
            let Some((low, high)) = self.band(sample) else { continue };
            let mut lines = clip::line(&[low, high]);
            for (x, y) in [low, high] {
                if cap >= 1.0 && (0.0..=1.0).contains(&y) {
                    lines.push(vec![(x - cap / self.width, y), (x + cap / self.width, y)]);
                }
            }
            for line in lines {
                self.context.draw_series(LineSeries::new(self.values(line), style))?;
            }
        }
        Ok(())
    }

    fn dots(&mut self, curve: &Curve, largest_radius: f64) -> Drawn {
        let radius = (0.21 * self.width / curve.samples.len() as f64).clamp(1.3, largest_radius);
        let style = curve.colour.filled();
        for sample in &curve.samples {
            let place = self.place(sample).filter(|place| (0.0..=1.0).contains(&place.1));
            let Some(centre) = place.map(|place| self.value(place)) else { continue };
            if sample.is_lower_bound {
                let shape = Polygon::new(arrowhead(ARROWHEAD * radius / largest_radius), style);
                self.context.draw_series([EmptyElement::at(centre) + shape])?;
            } else {
                self.context.draw_series([Circle::new(centre, fine(radius), style)])?;
            }
        }
        Ok(())
    }

    fn columns(&mut self, curve: &Curve) -> Drawn {
        for pair in curve.samples.windows(2) {
            let Some(((left, top), right)) = self.place(&pair[0]).zip(self.x.fraction(pair[1].x))
            else {
                continue;
            };
            let floor = self.y.fraction(0.0).unwrap_or(0.0).max(0.0);
            if top > floor {
                // A least height keeps a column of a few runs visible beside one of a million.
                let top = top.max(floor + 0.003).min(1.0);
                let gap = (0.5 / self.width).min(0.1 * (right - left));
                let corners = [self.value((left + gap, top)), self.value((right - gap, floor))];
                self.context.draw_series([Rectangle::new(corners, curve.colour.filled())])?;
            }
        }
        Ok(())
    }
}
