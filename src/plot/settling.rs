//! The share of runs that are still active, against the generation.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use soupstat_chart::{Axis, DISTINCT, Figure, Mark, Sample, Scale};
use soupstat_message::Result;

use super::styles::{Dashes, Styles};
use super::table::{self, Field};
use super::thin::{self, Thinner};
use super::view::{Drawing, View};
use super::{axes, intervals};
use crate::analysis::{MEDIAN_LIFESPAN, Statistic, Tables};
use crate::table::TableName;

/// The most curves in a chart. They cross each other, so a reader cannot follow more.
const MAX_CURVES: usize = 40;

/// Where the settling times come from.
#[derive(Clone, Copy, PartialEq)]
enum SettlingSource {
    /// `summary.csv`, with a row for every generation.
    EveryGeneration,
    /// The column `settled_at` of `runs.csv`.
    Runs,
    /// `summary.csv`, with gaps between its generations in which the curve is unknown.
    RecordedGenerations,
}

/// How many of a condition's runs had settled by a generation.
#[derive(Clone, Copy)]
struct SettledCount {
    generation: f64,
    settled: f64,
    runs: f64,
}

pub(super) fn figure(view: &View) -> Result<Drawing> {
    let source = match (view.study.lacks(TableName::SUMMARY), view.study.lacks(TableName::RUNS)) {
        (None, _) if view.design.records_every_generation() => SettlingSource::EveryGeneration,
        (_, None) => SettlingSource::Runs,
        (None, Some(reason)) => {
            view.note(format!("the settling chart shows only the recorded generations: {reason}"));
            SettlingSource::RecordedGenerations
        }
        (Some(summary), Some(runs)) => return Ok(Err(format!("{summary}, and {runs}").into())),
    };
    let styles = Styles::new(view, view.swept(), Dashes::IfNeeded, MAX_CURVES);
    let conditions: Vec<usize> = styles.groups.iter().map(|group| group.conditions[0]).collect();
    let has_bands = conditions.len() <= DISTINCT.len() * styles.panel_count();
    let range = GenerationRange::new(view, source, &conditions)?;
    let mark =
        if source == SettlingSource::RecordedGenerations { Mark::JoinedDots } else { Mark::Steps };
    styles.start_table(view, table::SETTLING);
    let mut curves = Vec::new();
    for (group, &condition) in styles.groups.iter().zip(&conditions) {
        let stretches = thin::stretches(conditions.len());
        curves.push(
            group.curve(mark, shares(view, source, condition, &range, has_bands, stretches)?),
        );
    }
    if curves.iter().all(|curve| curve.samples.is_empty()) {
        return Ok(Err("no recorded generation lies in the range".into()));
    }

    let mut caption = view.what_was_run(&view.conditions) + &styles.remark;
    caption += " A run is active until it settles.";
    if source == SettlingSource::RecordedGenerations {
        caption += " Only the dots are known: the recorded generations and the median.";
    }
    if curves.iter().flat_map(|curve| &curve.samples).any(|sample| sample.low < sample.high) {
        let bands = if mark == Mark::Steps { "Ribbons" } else { "Bars" };
        caption += &format!(" {bands} are {}.", intervals::name_for_shares(view));
    } else if !has_bands {
        caption += " Intervals are left out for so many curves.";
    }
    let x = axes::generations(view, &curves);
    let label = "runs still active (%)";
    let mut y = axes::heights(view, label, Scale::Linear, &curves);
    if y.ends().1 > 105.0 && !view.options.log_y {
        // No run settled in this range, and a level line would get room above 100%.
        y = Axis::covering(label, Scale::Linear, [0.0, 100.0]);
    }
    let panels = styles.panels(curves, &x, &y);
    Ok(Ok(Figure { title: "Settling".into(), caption, key: styles.key, panels }))
}

/// The generations to draw.
struct GenerationRange {
    first: f64,
    last: f64,
    axis: Axis,
}

impl GenerationRange {
    /// Chooses the range. If all runs have settled and no end is asked for, the range ends soon
    /// after the last run settled.
    fn new(view: &View, source: SettlingSource, conditions: &[usize]) -> Result<Self> {
        let (mut first, mut last) = view.generations.clone().into_inner();
        if view.has_log_time() {
            first = first.max(1.0);
        }
        let all_settled = |&condition: &usize| {
            view.counts(condition).is_some_and(|counts| counts.settled == counts.runs)
        };
        if view.options.to.is_none()
            && source != SettlingSource::RecordedGenerations
            && conditions.iter().all(all_settled)
        {
            let mut latest = first;
            for &condition in conditions {
                let mut before = 0.0;
                visit_counts(view, source, condition, |count| {
                    if count.settled > before {
                        latest = latest.max(count.generation);
                    }
                    before = count.settled;
                })?;
            }
            last = last.min((1.1 * latest).ceil().max(first + 10.0));
        }
        let axis = Axis::tight("", axes::scale(view.has_log_time(), Scale::Whole), [first, last]);
        Ok(Self { first, last, axis })
    }
}

/// A condition's curve: the percentage of its runs that are still active at each generation.
fn shares(
    view: &View,
    source: SettlingSource,
    condition: usize,
    range: &GenerationRange,
    has_band: bool,
    stretches: usize,
) -> Result<Vec<Sample>> {
    let sample = |x: f64, SettledCount { settled, runs, .. }| {
        let active = runs - settled;
        if !has_band {
            return intervals::sample(x, Statistic::new(100.0 * active / runs, None));
        }
        let study = view.study;
        intervals::sample(
            x,
            Statistic::share(study, condition, view.confidence, [active, runs], 100.0),
        )
    };
    let mut thinner = Thinner::new(&range.axis, stretches);
    let mut latest = None;
    let mut add = |sample: Sample| {
        if latest.replace(sample.x) != Some(sample.x) {
            view.table.add(condition, &[Field::Number(sample.x), Field::Estimate(sample)]);
        }
        thinner.add(sample);
    };
    // In a chart of several folders, a curve may end before the range does.
    let last = range.last.min(view.design.last_generation(condition) as f64);
    if source == SettlingSource::RecordedGenerations {
        let mut median =
            median(view, condition)?.filter(|median| (range.first..=range.last).contains(median));
        visit_counts(view, source, condition, |count| {
            if let Some(median) = median.take_if(|median| *median <= count.generation)
                && median < count.generation
            {
                add(intervals::sample(median, Statistic::new(50.0, None)));
            }
            if (range.first..=range.last).contains(&count.generation) {
                add(sample(count.generation, count));
            }
        })?;
        return Ok(thinner.finish());
    }

    // A step is added only once the next one shows where it ends. That way the step in which the
    // range begins can be cut to start there.
    let mut step: Option<SettledCount> = None;
    visit_counts(view, source, condition, |count| {
        if count.generation > range.last || step.is_some_and(|step| step.settled == count.settled) {
            return;
        }
        if let Some(before) = step.replace(count).filter(|_| count.generation > range.first) {
            add(sample(before.generation.max(range.first), before));
        }
    })?;
    if let Some(step) = step.filter(|_| range.first <= last) {
        add(sample(step.generation.max(range.first), step));
        add(sample(last, step));
    }
    Ok(thinner.finish())
}

/// Visits a condition's counts of settled runs in order of generation, from generation 0.
fn visit_counts(
    view: &View,
    source: SettlingSource,
    condition: usize,
    mut visit: impl FnMut(SettledCount),
) -> Result<()> {
    if source != SettlingSource::Runs {
        return view.study.numbers(
            TableName::SUMMARY,
            Some(condition),
            &["generation", "settled", "runs"],
            &mut |row| {
                let count = SettledCount { generation: row[0], settled: row[1], runs: row[2] };
                visit(count);
                let is_last_step =
                    source == SettlingSource::EveryGeneration && count.settled == count.runs;
                if is_last_step || count.generation > *view.generations.end() {
                    return ControlFlow::Break(());
                }
                ControlFlow::Continue(())
            },
        );
    }
    let mut runs = 0.0;
    let mut settled_at = BTreeMap::<u64, u64>::new();
    settled_at.insert(0, 0);
    view.study.numbers(TableName::RUNS, Some(condition), &["settled_at"], &mut |row| {
        runs += 1.0;
        if !row[0].is_nan() {
            *settled_at.entry(row[0] as u64).or_default() += 1;
        }
        ControlFlow::Continue(())
    })?;
    let mut settled = 0.0;
    for (generation, count) in settled_at {
        settled += count as f64;
        visit(SettledCount { generation: generation as f64, settled, runs });
    }
    Ok(())
}

fn median(view: &View, condition: usize) -> Result<Option<f64>> {
    let mut median = None;
    if view.study.lacks(TableName::CONDITIONS).is_none() {
        view.study.numbers(
            TableName::CONDITIONS,
            Some(condition),
            &[MEDIAN_LIFESPAN],
            &mut |row| {
                median = Some(row[0]).filter(|median| !median.is_nan());
                ControlFlow::Break(())
            },
        )?;
    }
    Ok(median)
}
