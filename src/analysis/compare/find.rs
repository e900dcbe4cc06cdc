//! Chooses the conditions and the generations of a comparison, and finds its rows.

use std::ops::ControlFlow;

use soupstat_message::{Explain, Message, Result, Stop, counted, excerpt, flag, message, refuse};
use soupstat_stats::{Confidence, Progress};

use super::of_runs::{DEFAULT_COLUMN, OfRuns, SETTLED_AT};
use super::options::CompareOptions;
use super::rows::Rows;
use super::{stretches, unsettled};
use crate::analysis::method::note_on_open_ends;
use crate::analysis::over_time::OverTime;
use crate::analysis::study::Study;
use crate::analysis::tables::Tables;
use crate::experiment::NumberList;
use crate::table::TableName;

pub(super) fn find(
    options: &CompareOptions,
    study: &Study,
    stop: &dyn Stop,
    progress: Progress,
) -> Result<Rows> {
    let usual = study.experiment(0).confidence;
    let mut found = Rows {
        rows: Vec::new(),
        baseline: options.baseline,
        y: options.y.as_deref().unwrap_or(DEFAULT_COLUMN).into(),
        confidence: Confidence {
            level: options.confidence.unwrap_or(usual.level),
            interval: options.interval.unwrap_or(usual.interval),
        },
        is_simultaneous: options.is_simultaneous,
        notes: notes_on_members(study),
        has_more_notes: false,
    };
    let conditions = conditions(options, study, &mut found.notes)?;
    let involved = [&[options.baseline], &conditions[..]].concat();
    let may_pair = !options.is_unpaired;

    let closing_notes = if let Some(asked) = &options.generations {
        if found.y == DEFAULT_COLUMN {
            found.y = "population".into();
        }
        let y = found.y.clone();
        check_variable(study, &involved, &y)?;
        let generations = generations(study, &involved, asked)
            .map_err(|error| error.within(flag("generation")))?;
        let method = found.method(conditions.len() * generations.len())?;
        let is_share = y == "density";
        let column = if is_share { "population" } else { &y };
        let over_time = OverTime { study, column, is_share, generations, method };
        let mut baseline = over_time.baseline(options.baseline, may_pair)?;
        for (index, &condition) in conditions.iter().enumerate() {
            let progress = progress.piece(index, conditions.len());
            found.add(
                study,
                condition,
                baseline.difference(condition, stop, progress)?,
                &over_time.generations,
            )?;
            progress.report(1.0);
            stop.check()?;
        }
        stretches::notes(&found, over_time.generations.len())
    } else {
        let method = found.method(conditions.len())?;
        let of_runs = OfRuns::new(study, &found.y, &involved, method, may_pair)?;
        for (index, &condition) in conditions.iter().enumerate() {
            let progress = progress.piece(index, conditions.len());
            found.add(study, condition, of_runs.difference(condition, stop, progress)?, &[])?;
            progress.report(1.0);
            stop.check()?;
        }
        if options.y.is_none() && study.experiment(options.baseline).until_settled {
            let lifespans = flag("y").set_to(SETTLED_AT);
            found.notes.push(message!(
                "these are final populations; {} compares the lifespans",
                lifespans
            ));
        }
        unsettled::notes(study, &found.y, &involved)?
    };
    if found.has_more_notes {
        found
            .notes
            .push(message!("there are more such notes; {} gives those of one", flag("condition")));
    }
    let differences: Vec<_> = found.rows.iter().map(|row| row.difference).collect();
    found.notes.extend(note_on_open_ends(&differences));
    found.notes.extend(closing_notes);
    Ok(found)
}

/// Says which members hold only some of their runs.
fn notes_on_members(study: &Study) -> Vec<Message> {
    let mut notes = Vec::new();
    for member in study.members() {
        let name =
            member.folder.map_or("the experiment".into(), |folder| folder.display().to_string());
        if !member.is_finished {
            notes.push(message!(
                "{} is unfinished, so only the runs in its tables are compared",
                name
            ));
        }
        if let Some(shard) = member.shard {
            notes.push(message!(
                "{} is shard {}, so only its share of the runs is compared; merge the shards to compare all",
                name,
                shard
            ));
        }
    }
    notes
}

/// The conditions to compare with the baseline, in rising order. Unless they were named, those with
/// too few runs are left out with a note.
fn conditions(
    options: &CompareOptions,
    study: &Study,
    notes: &mut Vec<Message>,
) -> Result<Vec<usize>> {
    let (baseline, count) = (options.baseline, study.condition_count());
    study.check_condition(baseline).map_err(|error| error.within(flag("baseline")))?;
    let mut is_asked = vec![options.conditions.is_none(); count];
    for condition in options.conditions.clone().unwrap_or_default().each() {
        study
            .check_condition(condition as usize)
            .map_err(|error| error.within(flag("condition")))?;
        is_asked[condition as usize] = true;
    }
    let mut asked: Vec<_> =
        (0..count).filter(|&other| is_asked[other] && other != baseline).collect();
    if count == 1 {
        refuse!(message!(
            "there is only one condition, and nothing to compare it with; name other results too, or run an experiment with a list, such as {}",
            flag("rule").set_to("life,highlife")
        ));
    } else if asked.is_empty() {
        refuse!(message!(
            "condition {} is the baseline itself; give another {} or {}",
            baseline,
            flag("condition"),
            flag("baseline")
        ));
    }

    // Without conditions.csv, a condition with too few runs is found when they are read.
    if study.lacks(TableName::CONDITIONS).is_some() {
        return Ok(asked);
    }
    let mut runs = vec![0; count];
    study.numbers(TableName::CONDITIONS, None, &["condition", "runs"], &mut |row| {
        if let Some(runs) = runs.get_mut(row[0] as usize) {
            *runs = row[1] as u64;
        }
        ControlFlow::Continue(())
    })?;
    if runs[baseline] < 2 {
        return Err(study.too_few_runs(baseline, runs[baseline]));
    }
    let short: Vec<_> = asked.extract_if(.., |condition| runs[*condition] < 2).collect();
    if let Some(&first) = short.first() {
        if asked.is_empty() || options.conditions.is_some() {
            return Err(study.too_few_runs(first, runs[first]));
        }
        notes.push(message!(
            "left out {} with fewer than 2 runs, starting with condition {}",
            counted(short.len() as u64, "condition"),
            first
        ));
    }
    Ok(asked)
}

/// Fails unless all of these conditions have the variable `y` over time.
fn check_variable(study: &Study, conditions: &[usize], y: &str) -> Result<()> {
    for condition in study.one_of_each_member(conditions) {
        let names = study.variables(condition)?;
        if !names.iter().any(|name| name == y) {
            refuse!(message!(
                "{}: condition {} has no \"{}\" over time, only {}; choose one of those, run the experiment with that {}, or leave {} out for a column of runs.csv",
                flag("y"),
                condition,
                excerpt(y),
                names.join(", "),
                flag("measure"),
                flag("generation")
            ));
        }
    }
    Ok(())
}

/// The generations that a list names, in rising order. A range without a step stands for the
/// recorded generations within it.
fn generations(study: &Study, conditions: &[usize], asked: &NumberList) -> Result<Vec<u64>> {
    let recorded = study.recorded(conditions, 0..=u64::MAX);
    let last_of = |&condition: &usize| study.experiment(condition).generations() - 1;
    let end = conditions.iter().map(last_of).min().unwrap_or(0);
    let place_of = |generation: u64| recorded.partition_point(|&other| other < generation);
    let mut generations = Vec::new();
    for &(first, last, step) in &asked.0 {
        let last = last - (last - first) % step;
        if last > end {
            refuse!(
                "{last} lies past the last generation that all the conditions reach; give at most {end}"
            );
        }
        let within = &recorded[place_of(first)..place_of(last + 1)];
        if step == 1 && !within.is_empty() {
            generations.extend(within);
            continue;
        }
        for generation in (first..=last).step_by(step as usize) {
            let place = place_of(generation);
            if recorded.get(place) != Some(&generation) {
                // Generation 0 is always recorded, so there is one before this place.
                let nearest: Vec<_> =
                    recorded[place - 1..].iter().take(2).map(u64::to_string).collect();
                refuse!(message!(
                    "generation {} is not recorded in all the conditions; give {}, or run the experiment with another {}",
                    generation,
                    nearest.join(" or "),
                    flag("every")
                ));
            }
            generations.push(generation);
        }
    }
    generations.sort();
    generations.dedup();
    Ok(generations)
}
