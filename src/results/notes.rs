//! Notes on what an experiment's tables leave out.

use soupstat_message::{Message, counted, flag, grouped, message};

use super::finals::FinalPopulation;
use crate::experiment::{AUTO_SERIES_ROWS, Experiment, Series};

pub(crate) fn notes_on(
    experiment: &Experiment,
    is_shard: bool,
    finals: &[FinalPopulation],
) -> Vec<Message> {
    series_note(experiment, is_shard, finals)
        .into_iter()
        .chain(cap_note(experiment, finals))
        .collect()
}

/// Tells the user if the default limit on rows left some runs' series out.
fn series_note(
    experiment: &Experiment,
    is_shard: bool,
    finals: &[FinalPopulation],
) -> Option<Message> {
    let most_runs = finals.iter().map(|last| last.runs).max().unwrap_or(0);
    let runs = if is_shard { experiment.runs } else { most_runs };
    (experiment.series == Series::Auto && experiment.series_runs() < runs).then(|| {
        message!("populations.csv holds only the first {} of each condition, to stay within {} million rows; \
             the other tables cover all runs, and {} keeps every one", counted(experiment.series_runs(), "run"), AUTO_SERIES_ROWS / 1_000_000, flag("series").set_to("all"))
    })
}

/// Names the conditions that ran out of runs before they were precise.
pub(crate) fn cap_note(experiment: &Experiment, finals: &[FinalPopulation]) -> Option<Message> {
    const MAX_NAMED: usize = 30;
    let precision = experiment.precision?;
    let is_precise = |last: &FinalPopulation| {
        let (low, high) = last.interval.unwrap_or((last.mean, last.mean));
        last.runs > 1 && experiment.is_precise(last.runs, (last.mean - low).max(high - last.mean))
    };
    let capped = finals.iter().filter(|last| last.runs == experiment.runs && !is_precise(last));
    let capped: Vec<String> = capped.map(|last| last.number.to_string()).collect();
    let remedy = match experiment.stack() {
        Some(stack) if stack.count == experiment.runs => {
            "that precision needs more starting worlds".into()
        }
        _ => message!("raise {} to go on", flag("runs")),
    };
    (!capped.is_empty()).then(|| {
        message!(
            "{} hit the cap of {} runs before reaching a precision of {}: condition {}{}; {}",
            counted(capped.len() as u64, "condition"),
            grouped(experiment.runs),
            precision,
            capped[..capped.len().min(MAX_NAMED)].join(", "),
            if capped.len() > MAX_NAMED { " and more" } else { "" },
            remedy
        )
    })
}
