//! Notes on the runs that had not settled when a column of `runs.csv` was taken.

use std::ops::ControlFlow;

use soupstat_message::{Message, Result, counted, flag, grouped, message};

use super::of_runs::{SETTLED_AT, is_final, settling_cap};
use crate::analysis::study::Study;
use crate::analysis::tables::Tables;
use crate::table::TableName;

/// The most conditions whose own counts a note lists.
const MOST_LISTED: usize = 4;

/// The notes on unsettled runs. `conditions` are all that were compared, with the baseline first.
pub(super) fn notes(study: &Study, column: &str, conditions: &[usize]) -> Result<Vec<Message>> {
    if column == SETTLED_AT {
        notes_on_caps(study, conditions[0], &conditions[1..])
    } else if is_final(column) {
        Ok(note_on_final_values(study, conditions)?.into_iter().collect())
    } else {
        Ok(Vec::new())
    }
}

/// Warns that final values may still change. Runs with noise are not counted, since no number of
/// generations would settle them.
fn note_on_final_values(study: &Study, conditions: &[usize]) -> Result<Option<Message>> {
    let last = study.experiment(conditions[0]).generations() - 1;
    let mut can_settle = conditions.to_vec();
    can_settle.retain(|&condition| study.condition(condition).noise == 0.0);
    Ok(unsettled(study, &can_settle, last)?.map(|runs| {
        message!("{}, so the difference may change with more {}", runs, flag("generations"))
    }))
}

/// A note for each cap. There are several only among experiments of different lengths.
fn notes_on_caps(study: &Study, baseline: usize, others: &[usize]) -> Result<Vec<Message>> {
    let mut left = others.to_vec();
    let mut notes = Vec::new();
    while let Some(&first) = left.first() {
        let cap = settling_cap(study, first, baseline);
        let mut alike = vec![baseline];
        alike.extend(left.extract_if(.., |other| settling_cap(study, *other, baseline) == cap));
        notes.push(match unsettled(study, &alike, cap)? {
            Some(runs) => {
                message!("this is a restricted mean: {}, and each counts as settling then", runs)
            }
            None => message!(
                "every run had settled by generation {}, so no run was capped",
                grouped(cap)
            ),
        });
    }
    Ok(notes)
}

/// Says how many runs of these conditions had not settled by a generation, if any had not.
fn unsettled(study: &Study, conditions: &[usize], generation: u64) -> Result<Option<String>> {
    let mut total = 0;
    let mut counts = Vec::new();
    for &condition in conditions {
        let (mut runs, mut late) = (0, 0);
        study.numbers(TableName::RUNS, Some(condition), &[SETTLED_AT], &mut |row| {
            runs += 1;
            late += u64::from(row[0].is_nan() || row[0] > generation as f64);
            ControlFlow::Continue(())
        })?;
        if late > 0 {
            total += late;
            counts.push(format!("{} of {} in condition {condition}", grouped(late), grouped(runs)));
        }
    }
    let places = match counts.len() {
        0 => return Ok(None),
        1..=MOST_LISTED => counts.join(", "),
        many => format!("in {}", counted(many as u64, "condition")),
    };
    let runs = counted(total, "run");
    Ok(Some(format!("{runs} had not settled by generation {} ({places})", grouped(generation))))
}
