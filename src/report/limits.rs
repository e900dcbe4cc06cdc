//! What limits the conclusions of a report.

use soupstat_message::{counted, grouped, percent};

use super::estimates::ConditionRows;
use super::text::sentence;
use crate::analysis::{Member, Study};
use crate::measure::Variety;
use crate::results::{FinalPopulation, cap_note};

pub(super) fn of_member(member: &Member, rows: &ConditionRows) -> Vec<String> {
    let (experiment, finals) = (&member.experiment, &rows.finals);
    let (mut limits, runs) = (Vec::new(), rows.total("runs"));
    if !member.is_finished {
        let wanted = grouped(experiment.runs * experiment.conditions().len() as u64);
        let most =
            if experiment.precision.is_some() || member.shard.is_some() { "at most " } else { "" };
        limits.push(format!(
            "The experiment is unfinished: the tables hold {} of its {most}{wanted} runs.",
            grouped(runs)
        ));
    }
    limits.extend(member.shard.map(|shard| {
        format!("This is shard {shard}, which holds only its own share of the runs.")
    }));

    let can_settle = || finals.iter().filter(|last| last.condition.noise == 0.0);
    let unsettled: u64 = can_settle().map(|last| last.runs - last.settled).sum();
    if unsettled > 0 {
        limits.push(format!(
            "{} of {} had not settled by generation {}, so the final values could still change, and the lifespans of those runs are unknown.",
            grouped(unsettled),
            counted(can_settle().map(|last| last.runs).sum(), "run"),
            experiment.timeline.last
        ));
    }
    let endless = rows.total("unsettled_avalanches");
    if endless > 0 {
        let avalanches = counted(endless, "avalanche");
        limits.push(format!(
            "The mean duration leaves out {avalanches} that did not settle, so it is too low."
        ));
    }

    if !experiment.timeline.records_all() {
        limits.push(format!(
            "Only {} of the {} generations are recorded, so a curve over time can miss a peak between them.",
            grouped(experiment.timeline.len() as u64),
            grouped(experiment.generations())
        ));
    }

    let is_sample = |last: &&FinalPopulation| experiment.variety(&last.condition) != Variety::None;
    match finals.iter().filter(is_sample).map(|last| last.runs).min() {
        Some(1) => {
            limits.push("A single run has no interval, and another could differ widely.".into())
        }
        Some(fewest) => {
            let (_, share) = experiment.confidence.share_interval(0, fewest);
            limits.push(format!(
                "An outcome that was never seen in {} could still have a chance of up to {}.",
                counted(fewest, "run"),
                percent(share, share)
            ));
        }
        None => {}
    }
    limits.extend(cap_note(experiment, finals).as_ref().map(sentence));
    limits.extend(member.has_outdated_runs.then(|| {
        "An older soupstat computed these runs. Today's may count some objects differently, and gives other periods on the plane.".into()
    }));
    limits
}

/// What no interval promises.
pub(super) fn of_any_sample(study: &Study) -> Vec<String> {
    let is_sample =
        |condition| study.runs_differ(condition) && study.experiment(condition).runs > 1;
    if !(0..study.condition_count()).any(is_sample) {
        return Vec::new();
    }
    [
        "An interval covers only the luck of the runs. It says nothing of a larger world, other edges or a later generation.",
        "A ribbon's level applies to each generation separately, so the true curve may leave the ribbon here and there.",
    ]
    .map(String::from)
    .into()
}
