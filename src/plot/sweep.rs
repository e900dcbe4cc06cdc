//! The charts against the swept values.

use super::view::{Drawing, View};
use super::{Chart, words};
use crate::render::chart::{
    Axis, Body, Curve, Curves, DISTINCT, Figure, Heat, Key, Sample, Scale, Style, Swatch,
};
use crate::results::ConditionRow;
use crate::text::grouped;

/// More dots than this would only make the files large.
const MAX_DOTS: usize = 5000;

/// A column of `conditions.csv`: its name, and its value with the high end of its interval.
type Measure = (&'static str, fn(&ConditionRow) -> Option<(f64, Option<f64>)>);

const POPULATION: Measure = ("final population", |row| Some((row.final_mean, row.final_ci_high)));
const DENSITY: Measure =
    ("final density", |row| Some((row.final_density?, row.final_density_ci_high)));
const MEAN_DENSITY: Measure =
    ("mean density", |row| Some((row.mean_density?, row.mean_density_ci_high)));
const MEAN_ACTIVITY: Measure =
    ("mean activity", |row| Some((row.mean_activity?, row.mean_activity_ci_high)));

pub(super) fn figure(view: &View, chart: Chart) -> Drawing {
    let (rows, swept) = (view.rows.as_deref().unwrap_or_default(), view.swept());
    let is_defined = |measure: &Measure| rows.iter().all(|row| measure.1(row).is_some());
    let mut measures = match chart {
        Chart::MeanDensity => vec![MEAN_DENSITY],
        Chart::MeanActivity => vec![MEAN_ACTIVITY],
        // The plane has no density.
        _ if !is_defined(&DENSITY) => vec![POPULATION],
        _ if swept.len() == 2 => vec![DENSITY],
        _ => vec![DENSITY, MEAN_DENSITY, MEAN_ACTIVITY],
    };
    measures.retain(is_defined);
    if swept.is_empty() {
        return Err("there is only one condition".into());
    } else if measures.is_empty() {
        return Err("it needs --burn-in and a bounded world".into());
    }

    let (timeline, last) =
        (view.experiment.timeline, grouped(view.experiment.timeline.last.into()));
    let mut caption = view.what_was_run(&view.conditions(), &swept);
    if chart == Chart::Sweep {
        caption += &format!(" Final values are at generation {last}.");
    }
    if let Some(first) = timeline.burn_in.filter(|_| measures.len() > 1 || chart != Chart::Sweep) {
        caption += &format!(" Means are over generations {} to {last}.", grouped(first.into()));
    }
    let body = if let [down, across] = swept[..] {
        heat(view, rows, measures[0], [across, down])
    } else {
        caption += &format!(" Bars are {}s across runs.", view.confidence);
        if rows.len() > MAX_DOTS {
            caption += &format!(" One condition in {} is drawn.", rows.len().div_ceil(MAX_DOTS));
        }
        dots(view, rows, &measures, &swept)
    };
    let what = if measures.len() > 1 { "density and activity" } else { measures[0].0 };
    let by = swept
        .iter()
        .map(|&axis| words::AXES[axis])
        .collect::<Vec<_>>()
        .join(if swept.len() == 2 { " and " } else { ", " });
    Ok(Figure {
        title: format!("{}{} by {by}", what[..1].to_uppercase(), &what[1..]),
        caption,
        body,
    })
}

/// The names of an axis's values.
fn names(view: &View, axis: usize) -> Vec<String> {
    let shape = view.experiment.shape();
    let stride: usize = shape[axis + 1..].iter().product();
    (0..shape[axis])
        .map(|index| words::value(&view.experiment.condition(index * stride), axis))
        .collect()
}

fn heat(view: &View, rows: &[ConditionRow], (label, measure): Measure, axes: [usize; 2]) -> Body {
    let cell = |row: &ConditionRow| {
        let indices = view.experiment.indices(row.condition);
        Some((indices[axes[0]], indices[axes[1]], measure(row)?.0))
    };
    let [x, y] = axes.map(|axis| (words::AXES[axis].into(), names(view, axis)));
    Body::Heat(Heat { x, y, label: label.into(), cells: rows.iter().filter_map(cell).collect() })
}

fn dots(view: &View, rows: &[ConditionRow], measures: &[Measure], swept: &[usize]) -> Body {
    let experiment = view.experiment;
    let rows: Vec<&ConditionRow> = rows.iter().step_by(rows.len().div_ceil(MAX_DOTS)).collect();
    let number = |row: &&ConditionRow| {
        words::number(experiment, &experiment.condition(row.condition), swept[0])
    };
    let numbers =
        rows.iter().map(number).collect::<Option<Vec<f64>>>().filter(|_| swept.len() == 1);
    let (label, scale) = match &numbers {
        Some(numbers) => {
            let (least, most) = numbers
                .iter()
                .fold((f64::MAX, 0.0), |(least, most), &n| (n.min(least), n.max(most)));
            let is_log = view.options.log_x || (least > 0.0 && most >= 1000.0 * least);
            (
                words::number_label(swept[0]),
                View::scale(is_log, if swept == [2] { Scale::Whole } else { Scale::Linear }),
            )
        }
        None if swept.len() == 1 && rows.len() <= 12 => {
            (words::AXES[swept[0]], Scale::Names(names(view, swept[0])))
        }
        None => ("condition (see conditions.csv)", Scale::Whole),
    };
    let style = Style::Dots { joined: numbers.is_some() };
    let places = numbers.unwrap_or_else(|| rows.iter().map(|row| row.condition as f64).collect());
    let curve = |(&(_, measure), colour): (&Measure, _)| {
        let sample = |(row, &x): (&&ConditionRow, &f64)| {
            let (y, high) = measure(row)?;
            Some(Sample { x, y, half_width: view.half_width(row.runs, y, high) })
        };
        let mut samples: Vec<Sample> = rows.iter().zip(&places).filter_map(sample).collect();
        samples.sort_by(|a, b| a.x.total_cmp(&b.x));
        Curve { samples, colour, style }
    };
    let curves: Vec<Curve> = measures.iter().zip(DISTINCT).map(curve).collect();
    let heights =
        curves.iter().flat_map(|curve| &curve.samples).flat_map(|s| [0.0, s.y, s.y + s.half_width]);
    let what = if measures.len() > 1 { "share of cells" } else { measures[0].0 };
    let entries = measures
        .iter()
        .zip(DISTINCT)
        .map(|(measure, colour)| (Swatch::Line, colour, measure.0.into()));
    Body::Curves(Curves {
        x: Axis::covering(label, scale, places.iter().copied()),
        y: Axis::covering(what, View::scale(view.options.log_y, Scale::Linear), heights),
        threads: Vec::new(),
        key: Key::Legend(entries.filter(|_| measures.len() > 1).collect()),
        curves,
    })
}
