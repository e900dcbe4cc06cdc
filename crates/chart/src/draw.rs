//! Draws a layout with plotters, for both PNG and SVG.

use plotters::prelude::*;

use crate::colour::{Colour, GRID, MUTED, gradient};
use crate::coordinate::Coordinate;
use crate::figure::{Body, LegendEntry, Mark, Panel, Swatch};
use crate::frame::{PanelFrame, TICK};
use crate::layout::{Layout, SWATCH};
use crate::page::TEXT;
use crate::pen::{
    ARROWHEAD, Area, Backend, Drawn, Root, Spot, arrowhead, dash_pattern, fine, stroke, text_style,
};
use crate::ticks::Tick;
use crate::{bars, curves, font};

/// Draws everything except the white page and the images, which the caller puts underneath.
pub(crate) fn draw(layout: &Layout, backend: impl Backend) -> Drawn {
    let root = backend.into_drawing_area();
    for (panel, frame) in layout.figure.panels.iter().zip(&layout.frames) {
        draw_panel(&root, panel, frame)?;
    }
    let has_only_dots = layout.figure.panels.iter().all(has_only_lone_samples);
    for (entry, &spot) in layout.figure.key.legend.iter().zip(&layout.swatches) {
        draw_swatch(&root, entry, spot, has_only_dots)?;
    }
    if let Some(bar) = layout.colour_bar {
        draw_colour_bar(&root, bar)?;
    }
    for label in &layout.labels {
        label.draw(&root)?;
    }
    root.present()
}

fn draw_panel(root: &Root<impl Backend>, panel: &Panel, frame: &PanelFrame) -> Drawn {
    let [(left, top), (right, bottom)] = frame.area.corners();
    let (width, height) = root.dim_in_pixel();
    // The layout has kept room free for the ticks' labels, so plotters may treat the whole page to
    // the left of the panel and below it as its label areas.
    let mut context = ChartBuilder::on(root)
        .margin_top(top)
        .margin_right(width as i32 - right)
        .y_label_area_size(left)
        .x_label_area_size(height as i32 - bottom)
        .build_cartesian_2d(
            Coordinate::new(&panel.x, &frame.x_ticks),
            Coordinate::new(&panel.y, &frame.y_ticks),
        )?;

    let x_label = |value: &f64| label(&frame.x_ticks, *value);
    let y_label = |value: &f64| label(&frame.y_ticks, *value);
    let mut mesh = context.configure_mesh();
    mesh.bold_line_style(stroke(GRID, 0.7))
        .axis_style(stroke(MUTED, 0.8))
        .set_all_tick_mark_size(fine(TICK))
        .label_style(text_style(TEXT, MUTED))
        .x_label_formatter(&x_label)
        .y_label_formatter(&y_label);
    match panel.body {
        Body::Curves(_) => &mut mesh,
        Body::Image(_) => mesh.disable_mesh(),
        Body::Bars(_) => mesh.disable_y_axis(),
    }
    .draw()?;

    let axes = (&panel.x, &panel.y);
    match &panel.body {
        Body::Curves(all) => curves::draw(&mut context, axes, frame.area.width(), all),
        Body::Bars(all) => bars::draw(root, &mut context, axes, frame.area, all),
        Body::Image(_) => Ok(()),
    }
}

fn label(ticks: &[Tick], value: f64) -> String {
    ticks
        .iter()
        .find(|tick| tick.value == value)
        .map_or(String::new(), |tick| font::drawable_text(&tick.label))
}

/// Whether each curve of a panel is a line with a single sample, which is drawn as a dot.
fn has_only_lone_samples(panel: &Panel) -> bool {
    let is_line = |mark| matches!(mark, Mark::Line | Mark::EdgedLine | Mark::ThinLine);
    let Body::Curves(curves) = &panel.body else { return false };
    curves.iter().all(|curve| is_line(curve.mark) && curve.samples.len() == 1)
}

fn draw_swatch(
    root: &Root<impl Backend>,
    entry: &LegendEntry,
    (x, y): Spot,
    as_dot: bool,
) -> Drawn {
    let ends = [(fine(x), fine(y)), (fine(x + SWATCH), fine(y))];
    let (thickness, pattern) = match entry.swatch {
        Swatch::ThinLine => (0.8, None),
        Swatch::Line(dash) => (2.2, dash_pattern(dash)),
        Swatch::Ribbon => (10.0, None),
        Swatch::Arrow => {
            let shape = Polygon::new(arrowhead(ARROWHEAD), entry.colour.filled());
            return root.draw(&(EmptyElement::at((fine(x + SWATCH / 2.0), fine(y))) + shape));
        }
    };
    if as_dot && !matches!(entry.swatch, Swatch::Ribbon) {
        let centre = (fine(x + SWATCH / 2.0), fine(y));
        return root.draw(&Circle::new(centre, fine(1.0 + 1.3 * thickness), entry.colour.filled()));
    }
    let style = stroke(entry.colour, thickness);
    match pattern {
        Some((dash, gap)) => {
            root.draw(&plotters::element::DashedPathElement::new(ends, dash, gap, style))
        }
        None => root.draw(&PathElement::new(ends, style)),
    }
}

fn draw_colour_bar(root: &Root<impl Backend>, bar: Area) -> Drawn {
    const STEPS: u8 = 64;
    for step in 0..STEPS {
        let from = f64::from(step) / f64::from(STEPS);
        let colour: Colour = gradient(from + 0.5 / f64::from(STEPS));
        // Each step is painted up to the top, so that no seam shows.
        let area = Area { bottom: bar.at(0.0, from).1, ..bar };
        root.draw(&Rectangle::new(area.corners(), colour.filled()))?;
    }
    Ok(())
}
