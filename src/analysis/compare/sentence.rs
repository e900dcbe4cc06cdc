//! A row of a comparison in words. The verdict follows the interval, and is never "equal".

use soupstat_message::{grouped, rounded};
use soupstat_stats::Estimate;

use super::of_runs::{EXTINCT, SETTLED_AT, is_final, settling_cap};
use super::rows::{Row, Rows};
use super::settings::label;
use crate::analysis::study::Study;

pub(super) fn sentence(study: &Study, rows: &Rows, row: &Row) -> String {
    let subject = subject(study, rows, row);
    let own = label(study, row.condition, rows.baseline);
    let baseline = label(study, rows.baseline, row.condition);
    let (Estimate { mean: value, se, .. }, (low, high)) = (row.difference, row.ends());
    if low.is_nan() && !study.runs_differ(row.condition) && !study.runs_differ(rows.baseline) {
        return format!(
            "The {subject} in {own} minus that in {baseline} is exactly {}. There is no chance in these runs, so no run differed.",
            number(row.difference, value)
        );
    } else if row.is_paired && value == 0.0 && se == Some(0.0) {
        return format!(
            "Every pair of runs agrees: no run differed, so these runs have the same {subject} in {own} as in {baseline} ({} paired runs). Other pairs might differ: {}.",
            grouped(row.runs),
            rare_exception(rows, row)
        );
    }
    if low.is_nan() {
        let reason = if se == Some(0.0) {
            format!("no run differed from the others, though {}", rare_exception(rows, row))
        } else {
            format!("the true {subject} is ruled by rare, huge values, which few runs show")
        };
        return format!(
            "In these runs, the {subject} in {own} minus that in {baseline} is {} ({}). There is no interval, because {reason}.",
            number(row.difference, value),
            runs_used(row)
        );
    }
    let evidence = evidence(rows, row);
    if low > 0.0 || high < 0.0 {
        let direction = if low > 0.0 { "higher" } else { "lower" };
        return format!("The {subject} is {direction} in {own} than in {baseline}: {evidence}.");
    }
    format!(
        "These runs cannot tell whether the {subject} is higher or lower in {own} than in {baseline}: {evidence}. {}.",
        what_was_missed(rows, row)
    )
}

fn subject(study: &Study, rows: &Rows, row: &Row) -> String {
    let last = grouped(study.experiment(row.condition).generations() - 1);
    match (row.generation, rows.y.as_str()) {
        (Some(generation), y) => format!("mean {y} at generation {}", grouped(generation)),
        (None, SETTLED_AT) => {
            let cap = settling_cap(study, row.condition, rows.baseline);
            format!("mean {SETTLED_AT}, capped at {},", grouped(cap))
        }
        (None, EXTINCT) => format!("share of runs that died out by generation {last}"),
        (None, "settled") => format!("share of settled runs at generation {last}"),
        (None, y) if is_final(y) => format!("mean {y} at generation {last}"),
        (None, y) if y.starts_with("mean_") => y.into(),
        (None, y) => format!("mean {y}"),
    }
}

/// The difference, its interval, and how the runs were used.
fn evidence(rows: &Rows, row: &Row) -> String {
    let (difference, (low, high)) = (row.difference, row.ends());
    let end =
        |end: f64| if end.is_finite() { number(difference, end) } else { "an open end".into() };
    let ends = match (low.is_finite(), high.is_finite()) {
        (false, false) => "that is open at both ends".into(),
        _ => format!("from {} to {}", end(low), end(high)),
    };
    let together = if rows.is_simultaneous { "simultaneous " } else { "" };
    format!(
        "the difference is {}, with a {together}{} {ends} ({})",
        number(difference, difference.mean),
        rows.confidence,
        runs_used(row)
    )
}

fn runs_used(row: &Row) -> String {
    if row.is_paired {
        format!("{} paired runs", grouped(row.runs))
    } else {
        format!("{} and {} runs, unpaired", grouped(row.runs), grouped(row.baseline_runs))
    }
}

/// How large a true difference fits an interval that holds 0.
fn what_was_missed(rows: &Rows, row: &Row) -> String {
    let (difference, (low, high)) = (row.difference, row.ends());
    if difference.se == Some(0.0) {
        return format!("The runs show no scatter, but {}", rare_exception(rows, row));
    }
    let amount = |end: f64| {
        if end.is_finite() {
            format!("up to {}", number(difference, end.abs()))
        } else {
            "any amount".into()
        }
    };
    format!(
        "A true difference of {} downwards or {} upwards could have been missed",
        amount(low),
        amount(high)
    )
}

/// Runs without any scatter say nothing of the size of a rare exception, but they do bound how rare
/// it is: a commoner one would have shown in so many runs.
fn rare_exception(rows: &Rows, row: &Row) -> String {
    let tests = if rows.is_simultaneous { rows.rows.len() as f64 } else { 1.0 };
    let chance = (1.0 - rows.confidence.level) / tests;
    let share = 1.0 - libm::pow(chance, 1.0 / row.runs.min(row.baseline_runs) as f64);
    let places = (-libm::log10(share).floor() - 1.0).max(0.0) as usize;
    format!("an exception in up to {:.places$}% of all runs could have been missed", 100.0 * share)
}

/// Writes a value with as many decimals as the difference's uncertainty calls for, or with more if
/// it would else read as 0.
fn number(difference: Estimate, value: f64) -> String {
    let text = rounded(value, Some((0.0, 4.0 * difference.se.unwrap_or(f64::NAN)))).0;
    match value {
        0.0 => "0".into(),
        _ if text.parse() == Ok(0.0) => rounded(value, Some((0.0, value.abs()))).0,
        _ => text,
    }
}
