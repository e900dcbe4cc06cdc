//! How a column of `runs.csv` is distributed.

use std::ops::ControlFlow;

use soupstat_chart::{Axis, DISTINCT, Figure, Mark, Sample, Scale};
use soupstat_message::{Result, counted};

use super::axes;
use super::bins::{self, ValueRange};
use super::styles::{Dashes, Styles};
use super::table::{self, Field};
use super::view::{Drawing, View};
use crate::analysis::Tables;
use crate::table::TableName;

const MAX_CURVES: usize = 24;

/// The names that `--y` takes for a histogram.
pub(super) fn names(view: &View) -> Result<Vec<String>> {
    let mut columns = view.columns(TableName::RUNS)?;
    columns.retain(|column| column != "condition" && column != "run");
    Ok(columns)
}

pub(super) fn figure(view: &View) -> Result<Drawing> {
    let column = view.options.y.as_deref().unwrap_or("final_population");
    let styles = Styles::new(view, view.swept(), Dashes::Never, MAX_CURVES);
    let conditions: Vec<usize> = styles.groups.iter().map(|group| group.conditions[0]).collect();
    view.study.check_one_meaning(column, &conditions)?;
    let range = read_range(view, column, &conditions)?;
    if range.values == 0 {
        let above = if range.zeros > 0 { " above 0" } else { "" };
        return Ok(Err(format!("no run has a {column}{above}").into()));
    }
    let is_one = conditions.len() == 1;
    let edges = range.edges(view, conditions.len());
    styles.start_table(view, table::HISTOGRAM);

    let mut curves = Vec::new();
    for (group, &condition) in styles.groups.iter().zip(&conditions) {
        let (counts, runs) = count(view, column, condition, &edges)?;
        for (bin, &count) in edges.windows(2).zip(&counts) {
            let row = [bin[0], bin[1], count, 100.0 * count / runs];
            view.table.add(condition, &row.map(Field::Number));
        }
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

/// Counts a condition's runs in each bin, and all its runs.
fn count(view: &View, column: &str, condition: usize, edges: &[f64]) -> Result<(Vec<f64>, f64)> {
    let mut counts = vec![0.0; edges.len() - 1];
    let mut runs = 0.0;
    view.study.numbers(TableName::RUNS, Some(condition), &[column], &mut |row| {
        runs += 1.0;
        bins::count(row[0], edges, &mut counts);
        ControlFlow::Continue(())
    })?;
    Ok((counts, runs))
}

fn read_range(view: &View, column: &str, conditions: &[usize]) -> Result<ValueRange> {
    let mut range = ValueRange::new(view.options.log_x);
    for &condition in conditions {
        view.study.numbers(TableName::RUNS, Some(condition), &[column], &mut |row| {
            range.add(row[0]);
            ControlFlow::Continue(())
        })?;
    }
    Ok(range)
}
