//! Reads the curves of a chart over time: means with their bands, or differences from a baseline.

use std::ops::ControlFlow;

use soupstat_base::error::Result;
use soupstat_chart::Sample;
use soupstat_table::TableName;

use super::table::Field;
use super::thin::{self, Thinner};
use super::variable::Variable;
use super::view::View;
use super::{axes, estimate};
use crate::analysis::{OverTime, note_on_open_ends};

/// The thinned curves of some conditions.
#[derive(Default)]
pub(super) struct Means {
    pub(super) curves: Vec<Vec<Sample>>,
    /// How many of the curves are differences that were taken run by run.
    pub(super) paired: usize,
    /// Whether some interval has an open end.
    pub(super) is_open: bool,
}

/// The kind of interval, as in `pointwise 95% t interval` or `95% simultaneous band`.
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
    if view.has_log_time() && *view.generations.start() == 0.0 {
        text += " Generation 0 is left out.";
    }
    text
}

/// Reads the curves of conditions that come in rising order, and adds them to the chart's table.
pub(super) fn read(view: &View, variable: &Variable, conditions: &[usize]) -> Result<Means> {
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
    let study = view.design.study;
    let within = *view.generations.start() as u64..=*view.generations.end() as u64;
    let mut all = Vec::new();
    for folder in conditions.chunk_by(|&a, &b| study.member_index(a) == study.member_index(b)) {
        let sides = Vec::from_iter([folder[0]].into_iter().chain(view.options.baseline));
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
            let monitor = view.monitor.piece(means.curves.len(), conditions.len());
            let (own, notes) = match &mut baseline {
                Some(baseline) => {
                    let difference = baseline.difference(condition, monitor)?;
                    means.paired += usize::from(difference.is_paired);
                    (difference.means, difference.notes)
                }
                None => over_time.curve(condition, monitor).map(|one| (one.means, one.notes))?,
            };
            notes.into_iter().for_each(|note| view.note(note));
            let mut thinner = thinner();
            for (&generation, &mean) in over_time.generations.iter().zip(&own) {
                let sample = estimate::sample(generation as f64, mean);
                add(view, &mut thinner, condition, sample, !mean.se.is_nan());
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

fn add(view: &View, thinner: &mut Thinner, condition: usize, sample: Sample, has_interval: bool) {
    view.table.add(condition, &[Field::Number(sample.x), Field::Estimate { sample, has_interval }]);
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
    let [mean, low, high] = ["mean", &low, &high].map(|name| variable.statistic(name));
    let factor = variable.factor(view, condition);
    // A t quantile is slow, and all rows of a condition have the same runs, so it is found once.
    let mut widening = variable.quantiles.as_ref().map(|_| 1.0);
    let columns = ["generation", "runs", &mean, &low, &high];
    view.tables.numbers(TableName::SUMMARY, Some(condition), &columns, &mut |row| {
        let (x, runs, y) = (row[0], row[1] as u64, factor * row[2]);
        if x > *view.generations.end() {
            return ControlFlow::Break(());
        } else if x >= *view.generations.start() {
            let widening =
                *widening.get_or_insert_with(|| estimate::widening(view, condition, runs));
            let end = |end: f64| if runs > 1 { y + widening * (factor * end - y) } else { y };
            let sample = Sample { x, y, low: end(row[3]), high: end(row[4]) };
            add(view, &mut thinner, condition, sample, runs > 1);
        }
        ControlFlow::Continue(())
    })?;
    Ok(thinner.finish())
}
