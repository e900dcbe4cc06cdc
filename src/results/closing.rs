//! The lines that give the results of a job in words, as the command prints them.

use soupstat_message::{counted, grouped};

use super::details::MAX_CONDITIONS_SHOWN;
use super::finals::FinalPopulation;
use super::lifespans::more_conditions;
use crate::experiment::Experiment;

/// The final populations, followed by the `details`. With `until-settled`, the details lead with
/// the lifespans instead.
pub(crate) fn closing_lines(
    experiment: &Experiment,
    finals: &[FinalPopulation],
    details: &[String],
) -> Vec<String> {
    if finals.is_empty() || (experiment.until_settled && !details.is_empty()) {
        return details.to_vec();
    }
    let shown = &finals[..finals.len().min(MAX_CONDITIONS_SHOWN)];
    let has_intervals = shown.iter().any(|last| last.interval.is_some());
    let (generation, name) = (experiment.timeline.last, experiment.interval_name());
    let mut lines = Vec::new();
    if experiment.conditions().len() == 1 {
        let result = in_words(experiment, &finals[0], &format!("{name} "));
        lines.push(format!("Mean population at generation {generation}: {result}."));
    } else {
        let intervals = if has_intervals { format!(", with {name}s") } else { String::new() };
        lines.push(format!("Mean populations at generation {generation}{intervals}:"));
        let contrasts: Vec<_> = shown.iter().map(|last| experiment.contrast(last.number)).collect();
        let width = contrasts.iter().map(String::len).max().unwrap_or(0);
        for (last, contrast) in shown.iter().zip(contrasts) {
            let result = in_words(experiment, last, "");
            lines.push(format!("{:4}  {contrast:width$}  {result}", last.number));
        }
        lines.extend(more_conditions(finals.len() - shown.len()));
    }

    let mut meanings = String::from("The population is the number of live cells.");
    if has_intervals {
        meanings += " Its true mean, that of all possible runs, probably lies in the interval.";
    }
    lines.push(meanings);
    if experiment.can_settle() {
        lines.push(format!("A run has settled once {}.", experiment.meaning_of_settled()));
    }
    lines.extend_from_slice(details);
    lines
}

fn in_words(experiment: &Experiment, last: &FinalPopulation, before_ends: &str) -> String {
    let context = experiment.context(last.number);
    let mean = context.mean_in_words(last.runs, (last.mean, last.interval), before_ends);
    if last.condition.noise > 0.0 {
        return mean;
    }
    format!("{mean}; {} of {} settled", grouped(last.settled), counted(last.runs, "run"))
}
