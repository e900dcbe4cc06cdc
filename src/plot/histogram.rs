//! How a column of `runs.csv` is distributed.

use std::ops::ControlFlow;

use soupstat_base::error::Result;
use soupstat_base::words::counted;
use soupstat_chart::{Axis, DISTINCT, Figure, Mark, Sample, Scale};
use soupstat_table::TableName;

use super::axes;
use super::styles::{Dashes, Styles};
use super::view::{Drawing, View};

const MAX_CURVES: usize = 24;

/// The names that `--y` takes for a histogram.
pub(super) fn names(view: &View) -> Result<Vec<String>> {
    let mut columns = view.columns(TableName::RUNS)?;
    columns.retain(|column| column != "condition" && column != "run");
    Ok(columns)
}

/// What a first pass over a column finds. The bins are chosen from it.
struct ValueRange {
    least: f64,
    greatest: f64,
    are_whole: bool,
    /// The number of runs that go into the bins.
    values: u64,
    /// The number of runs whose field is empty.
    empty: u64,
    /// The number of runs left out because a logarithmic axis cannot show their value.
    zeros: u64,
}

pub(super) fn figure(view: &View) -> Result<Drawing> {
    let column = view.options.y.as_deref().unwrap_or("final_population");
    let styles = Styles::new(view, view.swept(), Dashes::Never, MAX_CURVES);
    let conditions: Vec<usize> = styles.groups.iter().map(|group| group.conditions[0]).collect();
    let range = ValueRange::read(view, column, &conditions)?;
    if range.values == 0 {
        let above = if range.zeros > 0 { " above 0" } else { "" };
        return Ok(Err(format!("no run has a {column}{above}").into()));
    }
    // The number of bins follows Rice's rule. Several conditions are drawn as outlines that cross
    // each other, which need fewer bins than columns do to stay readable.
    let is_one = conditions.len() == 1;
    let runs = range.values as f64 / conditions.len() as f64;
    let bins = (2.0 * libm::cbrt(runs)).clamp(6.0, if is_one { 80.0 } else { 40.0 });
    let edges = if view.options.log_x { range.growing_edges(bins) } else { range.even_edges(bins) };

    let mut curves = Vec::new();
    for (group, &condition) in styles.groups.iter().zip(&conditions) {
        let (counts, runs) = count(view, column, condition, &edges)?;
        let height_per_run = if is_one { 1.0 } else { 100.0 / runs };
        let heights = counts.iter().map(|count| height_per_run * count).chain([0.0]);
        let mut samples: Vec<Sample> =
            edges.iter().zip(heights).map(|(&x, y)| Sample::exact(x, y)).collect();
        if is_one {
            curves.push(group.curve(Mark::Columns, samples));
            curves[0].colour = DISTINCT[5];
        } else {
            samples.insert(0, Sample::exact(edges[0], 0.0));
            curves.push(group.curve(Mark::Steps, samples));
        }
    }

    let words = match column {
        "settled_at" => "settling time".into(),
        other => other.replace('_', " "),
    };
    let linear = if range.are_whole { Scale::Whole } else { Scale::Linear };
    let x = Axis::covering(&words, axes::scale(view.options.log_x, linear), edges);
    let (label, linear) = if is_one { ("runs", Scale::Whole) } else { ("runs (%)", Scale::Linear) };
    // On a logarithmic axis, the lowest column needs some height too.
    let heights = curves
        .iter()
        .flat_map(|curve| &curve.samples)
        .flat_map(|sample| [0.5 * sample.y, sample.y]);
    let y = Axis::covering(label, axes::scale(view.options.log_y, linear), heights);

    let mut caption = view.what_was_run(&view.conditions) + &styles.remark;
    if range.empty > 0 {
        caption += &format!(" Left out: {} with no {words}.", counted(range.empty, "run"));
    }
    if range.zeros > 0 {
        caption += &format!(" Left out: {} with a {words} of 0.", counted(range.zeros, "run"));
    }
    if view.options.log_x {
        caption += " The bins widen with the axis.";
    }
    let panels = styles.panels(curves, &x, &y);
    Ok(Ok(Figure { title: format!("Runs by {words}"), caption, key: styles.key, panels }))
}

/// Counts a condition's runs in each bin, and all its runs. A bin includes its lower edge.
fn count(view: &View, column: &str, condition: usize, edges: &[f64]) -> Result<(Vec<f64>, f64)> {
    let mut counts = vec![0.0; edges.len() - 1];
    let mut runs = 0.0;
    view.tables.numbers(TableName::RUNS, Some(condition), &[column], &mut |row| {
        runs += 1.0;
        let bin = edges.partition_point(|&edge| edge <= row[0]).checked_sub(1);
        if let Some(count) = bin.and_then(|bin| counts.get_mut(bin)) {
            *count += 1.0;
        }
        ControlFlow::Continue(())
    })?;
    Ok((counts, runs))
}

impl ValueRange {
    fn read(view: &View, column: &str, conditions: &[usize]) -> Result<Self> {
        let mut range = Self {
            least: f64::MAX,
            greatest: f64::MIN,
            are_whole: true,
            values: 0,
            empty: 0,
            zeros: 0,
        };
        for &condition in conditions {
            view.tables.numbers(TableName::RUNS, Some(condition), &[column], &mut |row| {
                let value = row[0];
                if value.is_nan() {
                    range.empty += 1;
                } else if view.options.log_x && value <= 0.0 {
                    range.zeros += 1;
                } else {
                    range.values += 1;
                    range.least = range.least.min(value);
                    range.greatest = range.greatest.max(value);
                    range.are_whole &= value.fract() == 0.0;
                }
                ControlFlow::Continue(())
            })?;
        }
        Ok(range)
    }

    /// The edges of about `bins` bins of one round width. For whole numbers each edge lies halfway
    /// between two numbers, so that every bin covers equally many.
    fn even_edges(&self, bins: f64) -> Vec<f64> {
        let span = (self.greatest - self.least).max(1e-3 * self.greatest.abs()).max(1e-12);
        let wanted = if self.are_whole { (span / bins).max(1.0) } else { span / bins };
        let power = libm::exp10(libm::log10(wanted).floor());
        let multiple =
            [1.0, 2.0, 5.0].into_iter().find(|multiple| 1.5 * multiple * power >= wanted);
        let width = power * multiple.unwrap_or(10.0);
        // The shift also keeps a value that lies on a round edge clear of rounding errors.
        let shift = if self.are_whole { 0.5 } else { 1e-6 * width };
        let bin = |value: f64| ((value + shift) / width).floor() as i64;
        (bin(self.least)..=bin(self.greatest) + 1).map(|bin| bin as f64 * width - shift).collect()
    }

    /// The edges of about `bins` bins, each wider than the one before by the same factor.
    fn growing_edges(&self, bins: f64) -> Vec<f64> {
        let factor = libm::pow(self.greatest / self.least, 1.0 / bins).max(1.001);
        let mut edges = vec![if self.are_whole { self.least - 0.5 } else { self.least }];
        while let Some(&last) = edges.last().filter(|&&last| last <= self.greatest) {
            let width = last * (factor - 1.0);
            edges.push(last + if self.are_whole { width.round().max(1.0) } else { width });
        }
        edges
    }
}
