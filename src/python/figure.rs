//! Converts a figure to dicts and lists, whose types are in `python/soupstat/_figure.py`.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use soupstat_chart::{Axis, Bar, Body, Colour, Curve, LegendEntry, Mark, Panel, Scale, Swatch};
use soupstat_message::{Result, all_with_keywords};

use crate::plot::{Plot, Sketch, Sketches};

type Dict<'py> = PyResult<Bound<'py, PyDict>>;

macro_rules! dict {
    ($py:expr, $($key:ident: $value:expr),* $(,)?) => {{
        let dict = PyDict::new($py);
        $(dict.set_item(stringify!($key), $value)?;)*
        Ok(dict)
    }};
}

fn each<'py, T>(
    py: Python<'py>,
    items: &[T],
    convert: fn(Python<'py>, &T) -> Dict<'py>,
) -> PyResult<Vec<Bound<'py, PyDict>>> {
    items.iter().map(|item| convert(py, item)).collect()
}

pub(super) fn request(options: &[(String, String)]) -> Result<Plot> {
    options.iter().try_fold(Plot::new(), |plot, (option, value)| plot.set(option, value))
}

pub(super) fn to_python(py: Python<'_>, sketches: Sketches) -> Dict<'_> {
    let Sketch { figure, page, .. } = &sketches.charts[0];
    let (inches, points, dpi) = page.on_paper();
    dict!(py,
        title: &figure.title,
        caption: &figure.caption,
        legend: each(py, &figure.key.legend, entry)?,
        gradient: figure.key.gradient.as_ref().map(|colours| axis(py, colours)).transpose()?,
        panels: each(py, &figure.panels, panel)?,
        inches: inches,
        points: points,
        dpi: dpi,
        notes: all_with_keywords(&sketches.notes),
    )
}

fn rgba(colour: Colour) -> (f64, f64, f64, f64) {
    let share = |part: u8| f64::from(part) / 255.0;
    (share(colour.0), share(colour.1), share(colour.2), colour.3)
}

fn entry<'py>(py: Python<'py>, entry: &LegendEntry) -> Dict<'py> {
    let swatch = match entry.swatch {
        Swatch::Line(dash) => format!("{dash:?}"),
        Swatch::ThinLine => "ThinLine".into(),
        Swatch::Ribbon => "Ribbon".into(),
        Swatch::Arrow => "Arrow".into(),
    };
    dict!(py, label: &entry.label, colour: rgba(entry.colour), swatch: swatch)
}

fn axis<'py>(py: Python<'py>, axis: &Axis) -> Dict<'py> {
    let (scale, names) = match axis.scale() {
        Scale::Linear => ("linear", &[][..]),
        Scale::Whole => ("whole", &[][..]),
        Scale::Log => ("log", &[][..]),
        Scale::Names(names) => ("names", &names[..]),
    };
    dict!(py, label: &axis.label, scale: scale, names: names, ends: axis.ends(), runs_down: axis.runs_down)
}

fn panel<'py>(py: Python<'py>, panel: &Panel) -> Dict<'py> {
    let (mut curves, mut bars, mut image) = (Vec::new(), Vec::new(), None);
    match &panel.body {
        Body::Curves(own) => curves = each(py, own, curve)?,
        Body::Bars(own) => bars = each(py, own, bar)?,
        Body::Image(own) => {
            let own: Dict =
                dict!(py, columns: own.columns, values: &own.values, is_to_scale: own.is_to_scale);
            image = Some(own?);
        }
    }
    dict!(py,
        title: &panel.title,
        is_close_up: panel.is_close_up,
        x: axis(py, &panel.x)?,
        y: axis(py, &panel.y)?,
        curves: curves,
        bars: bars,
        image: image,
    )
}

fn curve<'py>(py: Python<'py>, curve: &Curve) -> Dict<'py> {
    let samples: Vec<_> =
        curve.samples.iter().map(|sample| (sample.x, sample.y, sample.low, sample.high)).collect();
    let is_edged = curve.mark == Mark::EdgedLine;
    dict!(py,
        samples: samples,
        lower_bounds: curve.samples.iter().map(|sample| sample.is_lower_bound).collect::<Vec<_>>(),
        mark: format!("{:?}", if is_edged { Mark::Line } else { curve.mark }),
        is_edged: is_edged,
        colour: rgba(curve.colour),
        ribbon: rgba(curve.ribbon),
        dash: format!("{:?}", curve.dash),
    )
}

fn bar<'py>(py: Python<'py>, bar: &Bar) -> Dict<'py> {
    dict!(py,
        cells: &bar.cells,
        is_dot: bar.is_dot,
        is_lower_bound: bar.is_lower_bound,
        value: bar.value,
        low: bar.low,
        high: bar.high,
    )
}
