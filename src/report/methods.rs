//! The paragraph on the methods, which can be pasted into a paper.

use soupstat_engine::life::{Boundary, Condition, Rule};
use soupstat_engine::{MAX_PLANE_PERIOD, MIN_PLANE_SETTLING};
use soupstat_message::{counted, grouped};
use soupstat_stats::Interval;

use super::estimates::ConditionRows;
use crate::analysis::Member;
use crate::experiment::Experiment;

/// Sentences on what was run: the rule, the world, the start, the conditions and the runs.
pub(super) fn design(member: &Member, rows: &ConditionRows) -> Vec<String> {
    let experiment = &member.experiment;
    let mut sentences = experiment.common_ground();
    if let Some((x, y)) = experiment.at {
        sentences.push(format!("The top left corner of the start lies at {x},{y}."));
    }
    sentences.extend(experiment.swept_values());
    sentences.extend(experiment.meanings_of_chances());

    if experiment.sweep.rules != [Rule::LIFE] {
        sentences.push(
            "In a rule, the digits after B say how many live neighbours give birth, and those after S how many let a cell survive.".into(),
        );
    }

    // A condition without runs has no row.
    let is_partial = !member.is_finished || member.shard.is_some();
    let has_empty_condition = is_partial && rows.finals.len() < experiment.conditions().len();
    let runs = || rows.finals.iter().map(|last| last.runs).chain(has_empty_condition.then_some(0));
    let (least, most) =
        runs().min().zip(runs().max()).unwrap_or((experiment.runs, experiment.runs));
    let from = if least < most { format!("{} to ", grouped(least)) } else { String::new() };
    let runs = format!("{from}{}", counted(most, "run"));
    let span = format!("followed from generation 0 to generation {}", experiment.timeline.last);
    sentences.push(match experiment.conditions().len() as u64 {
        1 => format!("The experiment has {runs}, {span}."),
        conditions => format!(
            "Each choice of these settings is a condition. There are {} of them, and each has {runs}, {span}.",
            grouped(conditions)
        ),
    });
    sentences.extend(experiment.measures.avalanches.map(|most| format!(
        "Each settled world then gets up to {}: a random cell that is alive or has a live neighbour is flipped, and the world is followed until it has settled again. That is one avalanche, and the time it takes is its duration.",
        counted(most.into(), "flip")
    )));
    sentences
}

pub(super) fn paragraph(member: &Member, rows: &ConditionRows) -> String {
    let experiment = &member.experiment;
    let mut sentences = vec![format!(
        "We simulate a two-state cellular automaton on a square grid with soupstat {}.",
        env!("CARGO_PKG_VERSION")
    )];
    sentences.extend(design(member, rows));
    if let Some(cells) = experiment.precision {
        sentences.push(format!(
            "Runs are added, up to {}, until the interval of the final mean population reaches at most {cells} cells to either side.",
            grouped(experiment.runs)
        ));
    }
    sentences.push(randomness(experiment));
    sentences.extend(settling(experiment));
    sentences.extend(measures(experiment));
    if rows.finals.iter().any(|last| last.runs > 1) {
        sentences.push(intervals(experiment));
    }
    sentences.join(" ")
}

fn randomness(experiment: &Experiment) -> String {
    if !experiment.takes_effect_anywhere("seed") {
        return "No random numbers are used.".into();
    }
    let has_random_steps = experiment.conditions().any(|one| one.has_random_steps());
    let pairs = if experiment.conditions().len() > 1 && experiment.start_name().is_none() {
        " Conditions whose soups have the same size and density share those soups, so their runs are compared in pairs."
    } else {
        ""
    };
    format!(
        "Random numbers come from the generator ChaCha8 with seed {}, and each run of a condition has an independent stream{}.{pairs}",
        experiment.seed,
        if has_random_steps { ", which seeds SplitMix64 for the draws of each step" } else { "" }
    )
}

/// What "settled" means, for each kind of world that the experiment has.
fn settling(experiment: &Experiment) -> Vec<String> {
    let any = |holds: fn(&Condition) -> bool| experiment.conditions().any(|one| holds(&one));
    let meanings = [
        any(|one| one.boundary != Boundary::Plane && !one.has_random_steps()).then(|| {
            "A run has settled at the first generation whose world comes again, cell for cell, by the last generation.".into()
        }),
        any(|one| one.boundary == Boundary::Plane).then(|| format!(
            "On the plane, a run has settled once its population repeats to the end with a period of at most {MAX_PLANE_PERIOD}, for at least {MIN_PLANE_SETTLING} generations."
        )),
        any(|one| one.has_random_steps() && one.noise == 0.0)
            .then(|| "With random steps, a run has settled once none of its cells can change any more.".into()),
        any(|one| one.noise > 0.0).then(|| "With noise, no run settles.".into()),
        experiment.can_settle().then(|| {
            "A run's lifespan is the generation at which it settles, and runs that do not settle are never dropped.".into()
        }),
    ];
    meanings.into_iter().flatten().collect()
}

fn measures(experiment: &Experiment) -> Vec<String> {
    let measures = &experiment.measures;
    let mut sentences = measures.meanings();
    sentences.extend(
        measures.burn_in.map(|first| format!("The time averages start at generation {first}.")),
    );
    sentences.extend(measures.census.then(|| {
        "Each last world is split into objects that do not affect each other, which are told apart by their shapes (apgcodes).".into()
    }));
    sentences
}

fn intervals(experiment: &Experiment) -> String {
    let of_means = match experiment.confidence.interval {
        Interval::Student => "Student's t interval",
        Interval::Normal => "the normal interval",
        _ => {
            "Student's t interval, which passes to a gamma interval (after Fay and Feuer, 1997) where the standard deviation exceeds 0.35 times the mean"
        }
    };
    let of_durations = match experiment.measures.avalanches {
        Some(_) => {
            " The mean duration of avalanches gets the interval of a ratio of sums over runs."
        }
        None => "",
    };
    format!(
        "All intervals are {}% confidence intervals, with the run as the unit. Means get {of_means}. Shares get Clopper and Pearson's exact interval, and medians one from order statistics.{of_durations}",
        experiment.confidence.percent()
    )
}
