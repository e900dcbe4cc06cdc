//! The estimates that a condition has one of, and their intervals at the level that a request asks
//! for. They are those in `conditions.csv`, and the means of the measures at the last generation.

use std::ops::ControlFlow;

use soupstat_base::error::{Result, refuse};
use soupstat_base::message::{Message, flag, message};
use soupstat_base::words::{counted, grouped};
use soupstat_chart::Sample;
use soupstat_stats::{Confidence, Interval};
use soupstat_table::TableName;

use super::table::Field;
use super::variable;
use super::view::View;
use crate::analysis::{Mean, OverTime, Tables, note_on_open_ends};

/// What the name of a value at the last generation starts with.
const FINAL: &str = "final_";
/// The columns that count runs, which are drawn as percentages.
const COUNTS: [&str; 2] = ["extinct", "settled"];
pub(super) const MEDIAN: &str = "median_settled_at";

/// Wilson's intervals for a percentage of the runs.
#[derive(Clone, Copy)]
pub(super) struct Wilson {
    /// The normal quantile for the confidence level.
    z: f64,
}

impl Wilson {
    pub(super) fn new(view: &View) -> Self {
        // A normal quantile does not depend on the number of runs, but needs at least 2.
        let normal = Confidence { interval: Interval::Normal, ..view.confidence };
        Self { z: normal.quantile(2).unwrap_or(0.0) }
    }

    pub(super) fn name(view: &View) -> String {
        format!("{}% Wilson interval", view.confidence.percent())
    }

    /// The sample at `x` for `count` out of `runs` runs, in percent. A single run, or runs that
    /// cannot differ, get no interval.
    pub(super) fn sample(self, x: f64, count: f64, runs: f64, runs_differ: bool) -> Sample {
        let share = count / runs;
        if !runs_differ || runs < 2.0 {
            return Sample::exact(x, 100.0 * share);
        }
        let weight = self.z * self.z / runs;
        let centre = (share + weight / 2.0) / (1.0 + weight);
        let half_width =
            (weight * share * (1.0 - share) + weight * weight / 4.0).sqrt() / (1.0 + weight);
        Sample {
            x,
            y: 100.0 * share,
            low: 100.0 * (centre - half_width),
            high: 100.0 * (centre + half_width),
        }
    }
}

/// A mean as a chart draws it. A single run's has no interval.
pub(super) fn sample(x: f64, mean: Mean) -> Sample {
    if mean.se.is_nan() {
        return Sample::exact(x, mean.value);
    }
    Sample { x, y: mean.value, low: mean.low, high: mean.high }
}

/// The factor that turns the half-width of a mean's interval in a table into the half-width at the
/// level and of the kind that the request asks for.
pub(super) fn widening(view: &View, condition: usize, runs: u64) -> f64 {
    let in_table = view.design.confidence(condition);
    if view.confidence == in_table {
        return 1.0;
    }
    let quantiles = view.confidence.quantile(runs).zip(in_table.quantile(runs));
    quantiles.map_or(1.0, |(wanted, used)| wanted / used)
}

/// The names of the columns with the low and the high end of an estimate's interval.
fn interval_columns(name: &str) -> [String; 2] {
    let stem = match name {
        "final_mean" => "final",
        MEDIAN => "median",
        other => other,
    };
    [format!("{stem}_ci_low"), format!("{stem}_ci_high")]
}

/// The names of the estimates that a sweep or a ranking can show.
pub(super) fn names(view: &View) -> Result<Vec<String>> {
    let columns = view.columns(TableName::CONDITIONS)?;
    let is_estimate = |name: &&String| {
        COUNTS.contains(&name.as_str()) || columns.contains(&interval_columns(name)[0])
    };
    let mut names = Vec::from_iter(columns.iter().filter(is_estimate).cloned());
    names.extend(variable::measures(view)?.iter().map(|measure| format!("{FINAL}{measure}")));
    Ok(names)
}

/// The estimate that `--y` names. What a chart over time can show stands for its final value.
pub(super) fn column(view: &View, y: &str) -> String {
    match y {
        "population" | "final_population" => "final_mean".into(),
        _ if variable::names(view).is_ok_and(|names| names.iter().any(|name| name == y)) => {
            format!("{FINAL}{y}")
        }
        _ => y.into(),
    }
}

/// Why a chart is skipped if no condition has a value for its estimate.
pub(super) fn nothing_to_draw(name: &str) -> Message {
    match name {
        MEDIAN => "in no condition did half of the runs settle".into(),
        _ => message!("no condition has a {}", name),
    }
}

/// Sentences for a caption, which say when the estimates were measured, and which are missing.
pub(super) fn explanation(view: &View, estimates: &[EstimateColumn]) -> String {
    let last = grouped(view.last_generation);
    let has = |test: fn(&str) -> bool| estimates.iter().any(|estimate| test(&estimate.name));
    let mut text = String::new();
    if has(|name| name.starts_with(FINAL) || COUNTS.contains(&name)) {
        text += &format!(" Final values are at generation {last}.");
    }
    if let Some(first) = view.design.burn_in(view.conditions[0])
        && has(|name| ["mean_density", "mean_activity"].contains(&name) || name.starts_with("var_"))
    {
        let what = if has(|name| name.starts_with("var_")) { "Variances" } else { "Means" };
        if view.conditions.iter().all(|&other| view.design.burn_in(other) == Some(first)) {
            text += &format!(" {what} are over generations {} to {last}.", grouped(first));
        } else {
            text += &format!(" {what} are from each folder's burn-in to generation {last}.");
        }
    }
    let missing = estimates[0].missing() as u64;
    if missing > 0 && estimates[0].name == MEDIAN {
        text += &format!(
            " In {} the median lies past generation {last}.",
            counted(missing, "condition")
        );
    } else if missing > 0 {
        text += &format!(" There is no value for {}.", counted(missing, "condition"));
    }
    text
}

/// One estimate of all the conditions, with its intervals.
pub(super) struct EstimateColumn {
    pub(super) name: String,
    /// A sample for each of the view's conditions, with `x` left at 0. `y` is NaN where the table
    /// has no value.
    pub(super) samples: Vec<Sample>,
    is_mean: bool,
}

/// Where the tables have an estimate.
struct Source {
    table: TableName,
    /// The columns of the value, and of the low and the high end of its interval.
    columns: [String; 3],
    /// Whether the estimate is the mean of one value from each run. Its interval can then be
    /// converted to another level or kind.
    is_mean: bool,
}

impl Source {
    fn of(view: &View, name: &str) -> Result<Self> {
        let measures = variable::measures(view)?;
        if let Some(measure) = measures.iter().find(|&one| name.strip_prefix(FINAL) == Some(one)) {
            let columns = ["mean", "ci_low", "ci_high"].map(|part| format!("{measure}_{part}"));
            return Ok(Self { table: TableName::SUMMARY, columns, is_mean: true });
        }
        let is_count = COUNTS.contains(&name);
        let [low, high] =
            if is_count { [name, name].map(String::from) } else { interval_columns(name) };
        let is_mean = name.starts_with(FINAL) || (!is_count && view.design.has_run_column(name));
        Ok(Self { table: TableName::CONDITIONS, columns: [name.into(), low, high], is_mean })
    }
}

impl EstimateColumn {
    pub(super) fn read(view: &View, name: &str) -> Result<Self> {
        let source = Source::of(view, name)?;
        let is_count = COUNTS.contains(&name);
        if !source.is_mean && view.options.interval.is_some() {
            refuse!(message!(
                "{} does not apply to {}, which is not a mean of one value from each run; leave the option out",
                flag("interval"),
                name
            ));
        } else if !source.is_mean && !is_count {
            check_level(view, name)?;
        } else if view.method().resamples() {
            return Ok(Self { name: name.into(), samples: resampled(view, name)?, is_mean: true });
        }
        let wilson = Wilson::new(view);
        let mut samples = vec![Sample::exact(0.0, f64::NAN); view.conditions.len()];
        // A t quantile is slow, and most conditions have as many runs as the one before. So the
        // last factor is kept here, with what it depends on.
        let mut widened = (None, 1.0);
        let [value, low, high] = &source.columns;
        let mut columns = vec!["condition", "runs", value, low, high];
        if source.table == TableName::SUMMARY {
            columns.push("generation");
        }
        view.tables.numbers(source.table, None, &columns, &mut |row| {
            let (condition, runs, y, low, high) = (row[0] as usize, row[1], row[2], row[3], row[4]);
            let is_final = row.get(5).is_none_or(|&at| at == view.last_generation as f64);
            let (true, Ok(place)) = (is_final, view.conditions.binary_search(&condition)) else {
                return ControlFlow::Continue(());
            };
            let key = Some((runs, view.design.confidence(condition)));
            if source.is_mean && widened.0 != key {
                widened = (key, widening(view, condition, runs as u64));
            }
            samples[place] = if is_count {
                wilson.sample(0.0, y, runs, view.design.runs_differ(condition))
            } else if low.is_nan() {
                Sample::exact(0.0, y)
            } else {
                // A median's interval may end past the last generation.
                let high = if high.is_nan() { f64::INFINITY } else { high };
                Sample {
                    x: 0.0,
                    y,
                    low: y - widened.1 * (y - low),
                    high: y + widened.1 * (high - y),
                }
            };
            ControlFlow::Continue(())
        })?;
        Ok(Self { name: name.into(), samples, is_mean: source.is_mean })
    }

    /// A condition's value and interval for the chart's table.
    pub(super) fn field(&self, view: &View, condition: usize, sample: Sample) -> Field<'static> {
        // A mean of runs that all agree has an interval of no width. Other estimates then have none.
        let is_point = self.is_mean && view.runs(condition) > 1;
        Field::Estimate { sample, has_interval: is_point || sample.low < sample.high }
    }

    /// How many conditions have no value.
    pub(super) fn missing(&self) -> usize {
        self.samples.iter().filter(|sample| sample.y.is_nan()).count()
    }

    pub(super) fn words(&self) -> String {
        match self.name.as_str() {
            "final_mean" => "final population".into(),
            MEDIAN => "median settling time".into(),
            count if COUNTS.contains(&count) => format!("{count} runs"),
            other => other.replace("var_", "variance of ").replace('_', " "),
        }
    }

    pub(super) fn axis_label(&self) -> String {
        self.words() + if COUNTS.contains(&self.name.as_str()) { " (%)" } else { "" }
    }

    /// A sentence for a caption, which says what kind of intervals the `marks` are.
    pub(super) fn intervals(&self, view: &View, marks: &str) -> String {
        if view.conditions.iter().all(|&condition| view.runs(condition) == 1) {
            return " One run has no interval.".into();
        } else if !self.samples.iter().any(|sample| sample.low < sample.high) {
            return String::new();
        }
        let kind = match self.name.as_str() {
            MEDIAN => format!("{}% intervals from order statistics", view.confidence.percent()),
            count if COUNTS.contains(&count) => Wilson::name(view) + "s",
            _ => format!("{}s across runs", view.confidence),
        };
        let is_open = |sample: &Sample| sample.low.is_infinite() || sample.high.is_infinite();
        let open =
            if self.samples.iter().any(is_open) { ", open where they reach the edge" } else { "" };
        format!(" {marks} are {kind}{open}.")
    }
}

/// The bootstrap's interval of a mean for each condition.
fn resampled(view: &View, name: &str) -> Result<Vec<Sample>> {
    let (study, method) = (view.design.study, view.method());
    let is_density = name == "final_density";
    let column = if is_density || name == "final_mean" { "final_population" } else { name };
    let mut all = Vec::new();
    for (place, &condition) in view.conditions.iter().enumerate() {
        let monitor = view.monitor.piece(place, view.conditions.len());
        monitor.reach(0.0)?;
        // A measure's final values are only in the series.
        if let Some(column) =
            name.strip_prefix(FINAL).filter(|_| !view.design.has_run_column(column))
        {
            let generations = vec![view.last_generation];
            let over_time = OverTime { study, column, is_share: false, generations, method };
            let curve = over_time.curve(condition, monitor)?;
            curve.notes.into_iter().for_each(|note| view.note(note));
            all.push(Some(curve.means[0]));
            continue;
        }
        study.require(condition, TableName::RUNS)?;
        let divisor = if is_density { view.design.area(condition) } else { Some(1.0) };
        let mut values = Vec::new();
        study.numbers(TableName::RUNS, Some(condition), &[column], &mut |row| {
            values.extend(divisor.map(|by| row[0] / by).filter(|value| !value.is_nan()));
            ControlFlow::Continue(())
        })?;
        all.push((!values.is_empty()).then(|| method.mean_of(&values, monitor)).transpose()?);
    }
    if let Some(note) = note_on_open_ends(&Vec::from_iter(all.iter().flatten().copied())) {
        view.note(note);
    }
    let missing = Sample::exact(0.0, f64::NAN);
    Ok(all.into_iter().map(|mean| mean.map_or(missing, |mean| sample(0.0, mean))).collect())
}

/// Fails unless the tables have an estimate's intervals at the level that is to be drawn.
fn check_level(view: &View, name: &str) -> Result<()> {
    let differs = |&condition: &usize| view.design.confidence(condition) != view.confidence;
    if !view.conditions.iter().any(differs) {
        return Ok(());
    } else if view.options.confidence.is_none() {
        refuse!(message!(
            "the interval of {} is known only as each experiment made it, and these differ; run them with the same {} and {}",
            name,
            flag("confidence"),
            flag("interval")
        ));
    }
    refuse!(message!(
        "{} does not apply to {}, whose interval is known only at the experiment's level; leave the option out",
        flag("confidence"),
        name
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilsons_ends_are_where_the_score_test_turns() {
        let z = 1.959963984540054;
        for (count, runs) in [(3.0, 20.0), (19.0, 20.0), (2500.0, 5000.0)] {
            let sample = Wilson { z }.sample(0.0, count, runs, true);
            let score = |percent: f64| {
                let chance = percent / 100.0;
                (count / runs - chance) / (chance * (1.0 - chance) / runs).sqrt()
            };
            assert!((score(sample.low) - z).abs() < 1e-9 && (score(sample.high) + z).abs() < 1e-9);
        }
    }
}
