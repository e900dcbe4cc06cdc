//! Reads an estimate of each condition. It comes from the table that has it, and from the single
//! runs only where that table cannot answer.

use std::ops::ControlFlow;

use soupstat_chart::Sample;
use soupstat_message::Result;
use soupstat_stats::Possible;

use super::kind::{FINAL, Kind, interval_columns};
use crate::analysis::{OverTime, note_on_open_ends, possible_in};
use crate::plot::intervals::{self, Converter, TableMean, sample};
use crate::plot::view::View;
use crate::table::TableName;

/// A sample for each of the view's conditions, or `None` where it is not known yet.
type Found = Vec<Option<Sample>>;

pub(super) fn read(view: &View, name: &str, kind: Kind) -> Result<Vec<Sample>> {
    let [low, high] = interval_columns(name);
    let with_ends = [name, &low, &high];
    let last = view.last_generation as f64;
    let found = match kind {
        Kind::Percentage(count) | Kind::Share(count) => {
            let whole = if kind == Kind::Share(count) { 1.0 } else { 100.0 };
            of_conditions(view, &[count, "runs"], |condition, row| {
                Some(intervals::of_share(view, condition, [row[0], row[1]], whole))
            })?
        }
        Kind::Ratio => of_conditions(view, &with_ends, |_, row| Some(in_row(row)))?,
        Kind::MedianLifespan => of_conditions(view, &with_ends, |_, row| {
            let median = in_row(row);
            Some(if median.y.is_nan() {
                Sample { low: median.low, ..lower_bound(last) }
            } else if median.high.is_nan() && !median.low.is_nan() {
                // The interval ends past the last generation.
                Sample { high: f64::INFINITY, ..median }
            } else {
                median
            })
        })?,
        Kind::LongestLifespan => {
            let mut found = of_conditions(view, &[name, "settled", "runs"], |_, row| {
                let longest = Some(sample(0.0, row[0], None)).filter(|_| !row[0].is_nan());
                if row[1] < row[2] { Some(lower_bound(last)) } else { longest }
            })?;
            add_from_runs(view, "settled_at", &mut found, |_, lifespans| {
                Ok(sample(0.0, lifespans.iter().copied().fold(0.0, f64::max), None))
            })?;
            found
        }
        Kind::Mean | Kind::MeanLifespan => means(view, with_ends, kind)?,
        Kind::FinalMeasure => final_measures(view, &name[FINAL.len()..])?,
    };
    Ok(found.into_iter().map(|one| one.unwrap_or(sample(0.0, f64::NAN, None))).collect())
}

/// The value and the two ends with which a row begins.
fn in_row(row: &[f64]) -> Sample {
    sample(0.0, row[0], Some((row[1], row[2])))
}

fn lower_bound(value: f64) -> Sample {
    Sample { is_lower_bound: true, ..sample(0.0, value, None) }
}

/// Makes a sample from some columns of each condition's row in `conditions.csv`. A column that an
/// older folder lacks counts as empty.
fn of_conditions(
    view: &View,
    wanted: &[&str],
    mut make: impl FnMut(usize, &[f64]) -> Option<Sample>,
) -> Result<Found> {
    let present = view.columns(TableName::CONDITIONS)?;
    let mut columns = vec!["condition"];
    let places: Vec<_> = wanted
        .iter()
        .map(|&name| {
            present.iter().any(|own| own == name).then(|| {
                columns.push(name);
                columns.len() - 1
            })
        })
        .collect();
    let (mut found, mut values) = (vec![None; view.conditions.len()], Vec::new());
    view.tables.numbers(TableName::CONDITIONS, None, &columns, &mut |row| {
        let condition = row[0] as usize;
        if let Ok(place) = view.conditions.binary_search(&condition) {
            values.clear();
            values.extend(places.iter().map(|place| place.map_or(f64::NAN, |place| row[place])));
            found[place] = make(condition, &values);
        }
        ControlFlow::Continue(())
    })?;
    Ok(found)
}

/// Makes the samples that are not known yet from a column of `runs.csv`, in one pass over it.
fn add_from_runs(
    view: &View,
    column: &str,
    found: &mut Found,
    mut make: impl FnMut(usize, &mut Vec<f64>) -> Result<Sample>,
) -> Result<()> {
    let Some(first) = found.iter().position(Option::is_none) else { return Ok(()) };
    view.design.study.require(view.conditions[first], TableName::RUNS)?;
    let mut finish = |condition: f64, values: &mut Vec<f64>| {
        let place = view.conditions.binary_search(&(condition as usize));
        if let Some(place) = place.ok().filter(|&place| found[place].is_none()) {
            found[place] = Some(make(place, values)?);
        }
        values.clear();
        Ok(())
    };
    let (mut current, mut values, mut outcome) = (None, Vec::new(), Ok(()));
    view.tables.numbers(TableName::RUNS, None, &["condition", column], &mut |row| {
        if let Some(before) = current.replace(row[0]).filter(|&before| before != row[0]) {
            outcome = finish(before, &mut values);
        }
        values.push(row[1]);
        if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    outcome.and_then(|()| current.map_or(Ok(()), |last| finish(last, &mut values)))
}

/// The means of a column of `runs.csv`. `with_ends` are their columns in `conditions.csv`.
fn means(view: &View, with_ends: [&str; 3], kind: Kind) -> Result<Found> {
    let (column, is_density) = match with_ends[0] {
        _ if kind == Kind::MeanLifespan => ("settled_at", false),
        "final_mean" => ("final_population", false),
        "final_density" => ("final_population", true),
        name => (name, false),
    };
    let possible = |condition| match view.design.area(condition) {
        _ if is_density => Possible::UpTo(1.0),
        area => possible_in(column, area),
    };
    let mut converter = Converter::new(view);
    let mut found = of_conditions(view, &with_ends, |condition, row| {
        let (runs, most) = (view.runs(condition), possible(condition).nearest(f64::INFINITY));
        match in_row(row) {
            sample if sample.y.is_nan() => (kind != Kind::MeanLifespan).then_some(sample),
            _ if view.method().resamples() => None,
            sample => converter.without_sd(TableMean { condition, runs, sample, most }),
        }
    })?;

    let mut means = Vec::new();
    add_from_runs(view, column, &mut found, |place, values| {
        let condition = view.conditions[place];
        if values.iter().any(|value| value.is_nan()) {
            // The minimum of an empty field, which is NaN, and a number is that number.
            let capped = values.iter().map(|value| value.min(view.last_generation as f64));
            return Ok(lower_bound(capped.sum::<f64>() / values.len() as f64));
        } else if let Some(area) = view.design.area(condition).filter(|_| is_density) {
            values.iter_mut().for_each(|value| *value /= area);
        }
        let progress = view.progress.piece(place, view.conditions.len());
        progress.report(0.0);
        view.stop.check()?;
        let mean = view.method().mean_of(values, possible(condition), view.stop, progress)?;
        means.push(mean);
        Ok(intervals::of_mean(0.0, mean))
    })?;
    view.add_notes(note_on_open_ends(&means));
    Ok(found)
}

/// The means of a measure at the last generation.
fn final_measures(view: &View, measure: &str) -> Result<Found> {
    if view.method().resamples() {
        return resampled_measures(view, measure);
    }
    let [mean, low, high, sd] =
        ["mean", "ci_low", "ci_high", "sd"].map(|statistic| format!("{measure}_{statistic}"));
    let columns = [&mean, &low, &high, &sd, "condition", "generation"];
    let (mut found, mut converter) = (vec![None; view.conditions.len()], Converter::new(view));
    view.tables.numbers(TableName::SUMMARY, None, &columns, &mut |row| {
        let condition = row[4] as usize;
        if row[5] == view.last_generation as f64
            && let Ok(place) = view.conditions.binary_search(&condition)
        {
            let (runs, most) = (view.runs(condition), view.design.most_cells(condition));
            let mean = TableMean { condition, runs, sample: in_row(row), most };
            found[place] = Some(converter.with_sd(mean, row[3]));
        }
        ControlFlow::Continue(())
    })?;
    Ok(found)
}

/// The bootstrap of a measure, whose final values are only in the series.
fn resampled_measures(view: &View, column: &str) -> Result<Found> {
    let (study, method) = (view.design.study, view.method());
    let generations = vec![view.last_generation];
    let over_time = OverTime { study, column, is_share: false, generations, method };
    let mut means = Vec::new();
    for (place, &condition) in view.conditions.iter().enumerate() {
        let progress = view.progress.piece(place, view.conditions.len());
        progress.report(0.0);
        view.stop.check()?;
        let curve = over_time.curve(condition, view.stop, progress)?;
        view.add_notes(curve.notes);
        means.push(curve.means[0]);
    }
    view.add_notes(note_on_open_ends(&means));
    Ok(means.into_iter().map(|mean| Some(intervals::of_mean(0.0, mean))).collect())
}
