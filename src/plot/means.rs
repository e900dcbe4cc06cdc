//! Reads the curves of a chart over time: means with their bands, or differences from a baseline.

use std::ops::ControlFlow;

use soupstat_chart::Sample;
use soupstat_message::Result;

use super::axes;
use super::intervals;
use super::table::Field;
use super::thin::{self, Thinner};
use super::variable::Variable;
use super::view::View;
use crate::analysis::{Converter, OverTime, Statistic, TableMean, Tables, note_on_open_ends};
use crate::table::TableName;

/// The thinned curves of some conditions.
#[derive(Default)]
pub(super) struct Means {
    pub(super) curves: Vec<Vec<Sample>>,
    /// How many of the curves are differences that were taken run by run.
    pub(super) paired: usize,
    /// Whether some interval has an open end.
    pub(super) is_open: bool,
    /// Whether some mean of several runs has no interval.
    pub(super) has_gaps: bool,
}

/// The kind of interval, as in `pointwise 95% interval` or `95% simultaneous band`.
pub(super) fn interval_words(view: &View) -> String {
    let method = view.method();
    if method.is_simultaneous { method.to_string() } else { format!("pointwise {method}") }
}

/// The last sentences of a caption.
pub(super) fn remarks(view: &View, means: &Means) -> String {
    let mut text = String::new();
    if view.options.simultaneous {
        text += " A band holds for all generations of its curve at once.";
    }
    if means.is_open {
        text += " A ribbon that leaves the chart has an open end there.";
    }
    if means.has_gaps {
        text += " Where all runs agree, there is no ribbon.";
    }
    if view.has_log_time() && *view.generations.start() == 0.0 {
        text += " Generation 0 is left out.";
    }
    text
}

/// Reads the curves of conditions that come in rising order, and adds them to the chart's table.
pub(super) fn read(view: &View, variable: &Variable, conditions: &[usize]) -> Result<Means> {
    let mut means = read_curves(view, variable, conditions)?;
    means.has_gaps = means.curves.iter().zip(conditions).any(|(curve, &condition)| {
        view.runs(condition) > 1 && curve.iter().any(|sample| sample.low.is_nan())
    });
    Ok(means)
}

fn read_curves(view: &View, variable: &Variable, conditions: &[usize]) -> Result<Means> {
    let axis = axes::generation_range(view);
    let thinner = || Thinner::new(&axis, thin::stretches(conditions.len()));
    let mut means = Means::default();
    if view.options.baseline.is_none() && !view.method().resamples() {
        for &condition in conditions {
            means.curves.push(from_summary(view, variable, condition, thinner())?);
        }
        return Ok(means);
    }

    // Each folder has its own generations, so the analysis gets one question for each.
    let study = view.study;
    let within = *view.generations.start() as u64..=*view.generations.end() as u64;
    let mut all = Vec::new();
    for folder in conditions.chunk_by(|&a, &b| study.member_index(a) == study.member_index(b)) {
        let sides: Vec<_> = [folder[0]].into_iter().chain(view.options.baseline).collect();
        let over_time = OverTime {
            study,
            column: &variable.column,
            is_share: variable.is_share,
            generations: study.recorded(&sides, within.clone()),
            method: view.method(),
        };
        if over_time.generations.is_empty() {
            means.curves.extend(folder.iter().map(|_| Vec::new()));
            continue;
        }
        let baseline = view.options.baseline.map(|baseline| over_time.baseline(baseline, true));
        let mut baseline = baseline.transpose()?;
        for &condition in folder {
            let progress = view.progress.piece(means.curves.len(), conditions.len());
            let (own, notes) = match &mut baseline {
                Some(baseline) => {
                    let difference = baseline.difference(condition, view.stop, progress)?;
                    means.paired += usize::from(difference.is_paired);
                    (difference.means, difference.notes)
                }
                None => over_time
                    .curve(condition, view.stop, progress)
                    .map(|one| (one.means, one.notes))?,
            };
            view.add_notes(notes);
            let mut thinner = thinner();
            for (&generation, &mean) in over_time.generations.iter().zip(&own) {
                let statistic = Statistic::new(mean.mean, mean.interval);
                add(view, &mut thinner, condition, intervals::sample(generation as f64, statistic));
            }
            means.curves.push(thinner.finish());
            all.extend(own);
        }
    }
    if let Some(note) = note_on_open_ends(&all) {
        means.is_open = true;
        view.note(note);
    }
    Ok(means)
}

fn add(view: &View, thinner: &mut Thinner, condition: usize, sample: Sample) {
    view.table.add(condition, &[Field::Number(sample.x), Field::Estimate(sample)]);
    thinner.add(sample);
}

/// A condition's curve with the band that `summary.csv` has. The rows are thinned as they are read,
/// so that a standard chart needs little memory however long the runs are.
fn from_summary(
    view: &View,
    variable: &Variable,
    condition: usize,
    mut thinner: Thinner,
) -> Result<Vec<Sample>> {
    let (low, high) = match &variable.quantiles {
        Some((low, high)) => (format!("q{low}"), format!("q{high}")),
        None => ("ci_low".into(), "ci_high".into()),
    };
    let [mean, low, high, sd] = ["mean", &low, &high, "sd"].map(|name| variable.statistic(name));
    let (factor, mut converter) =
        (variable.factor(view, condition), Converter::new(view.study, view.confidence));
    let most = factor * view.design.most_cells(condition);
    let columns = ["generation", "runs", &mean, &low, &high, &sd];
    view.study.numbers(TableName::SUMMARY, Some(condition), &columns, &mut |row| {
        let (x, runs) = (row[0], row[1] as u64);
        if x > *view.generations.end() {
            return ControlFlow::Break(());
        } else if x >= *view.generations.start() {
            let ends = (runs > 1).then_some((factor * row[3], factor * row[4]));
            let mut statistic = Statistic::new(factor * row[2], ends);
            if variable.quantiles.is_none() {
                let mean = TableMean { condition, runs, statistic, most };
                statistic = converter.with_sd(mean, factor * row[5]);
            }
            add(view, &mut thinner, condition, intervals::sample(x, statistic));
        }
        ControlFlow::Continue(())
    })?;
    Ok(thinner.finish())
}
