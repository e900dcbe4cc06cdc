//! Chooses the conditions and the generations of a comparison, and finds its rows.

use std::ops::ControlFlow;

use soupstat_message::{
    Explain, Message, Result, Stop, counted, excerpt, flag, grouped, message, refuse,
};
use soupstat_stats::{Confidence, Progress, RESAMPLES};

use super::of_runs::{DEFAULT_COLUMN, OfRuns};
use super::request::Compare;
use super::{stretches, unsettled};
use crate::analysis::difference::Difference;
use crate::analysis::method::{Mean, Method, note_on_open_ends};
use crate::analysis::over_time::OverTime;
use crate::analysis::study::Study;
use crate::analysis::tables::Tables;
use crate::experiment::NumberList;
use crate::table::TableName;

/// The most notes on how runs were used. Among many conditions, each can have its own.
const MOST_NOTES: usize = 12;

/// One condition minus the baseline, at one generation or for one column of `runs.csv`.
pub(super) struct Row {
    pub(super) condition: usize,
    pub(super) generation: Option<u64>,
    pub(super) difference: Mean,
    pub(super) is_paired: bool,
    pub(super) runs: u64,
    pub(super) baseline_runs: u64,
}

/// The rows of a comparison, and how they were made.
pub(super) struct Rows {
    pub(super) rows: Vec<Row>,
    pub(super) baseline: usize,
    /// The column or the variable that is compared.
    pub(super) y: String,
    /// The confidence that was asked for. With `is_simultaneous`, each row has a higher level.
    pub(super) confidence: Confidence,
    pub(super) is_simultaneous: bool,
    pub(super) notes: Vec<Message>,
    /// Whether there were more than [`MOST_NOTES`].
    has_more_notes: bool,
}

pub(super) fn find(
    request: &Compare,
    study: &Study,
    stop: &dyn Stop,
    progress: Progress,
) -> Result<Rows> {
    let usual = study.experiment(0).confidence;
    let mut found = Rows {
        rows: Vec::new(),
        baseline: request.baseline,
        y: request.y.as_deref().unwrap_or(DEFAULT_COLUMN).into(),
        confidence: Confidence {
            level: request.confidence.unwrap_or(usual.level),
            interval: request.interval.unwrap_or(usual.interval),
        },
        is_simultaneous: request.is_simultaneous,
        notes: notes_on_members(study),
        has_more_notes: false,
    };
    let conditions = conditions(request, study, &mut found.notes)?;
    let involved = [&[request.baseline], &conditions[..]].concat();
    let may_pair = !request.is_unpaired;

    let closing_notes = if let Some(asked) = &request.generations {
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
        let mut baseline = over_time.baseline(request.baseline, may_pair)?;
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
        unsettled::notes(study, &found.y, &involved)?
    };
    if found.has_more_notes {
        found
            .notes
            .push(message!("there are more such notes; {} gives those of one", flag("condition")));
    }
    found.notes.extend(note_on_open_ends(
        &found.rows.iter().map(|row| row.difference).collect::<Vec<_>>(),
    ));
    found.notes.extend(closing_notes);
    Ok(found)
}

impl Rows {
    /// The method for each of `rows` rows. Bonferroni's makes them hold together, by giving each an
    /// equal share of the chance to miss.
    fn method(&self, rows: usize) -> Result<Method> {
        let mut method = Method { confidence: self.confidence, is_simultaneous: false };
        method.check_level()?;
        if self.is_simultaneous && rows > 1 {
            method.confidence.level = 1.0 - (1.0 - self.confidence.level) / rows as f64;
            if method.check_level().is_err() {
                refuse!(message!(
                    "{} resamples are too few for {} intervals that hold together; compare fewer conditions or generations, or give {}",
                    RESAMPLES,
                    grouped(rows as u64),
                    flag("interval").set_to("t")
                ));
            }
        }
        Ok(method)
    }

    /// Adds a condition's rows. `generations` is empty for a column of `runs.csv`.
    fn add(
        &mut self,
        study: &Study,
        condition: usize,
        found: Difference,
        generations: &[u64],
    ) -> Result<()> {
        let Difference { means, is_paired, runs, baseline_runs, notes } = found;
        for (condition, runs) in [(self.baseline, baseline_runs), (condition, runs)] {
            if runs < 2 {
                return Err(study.too_few_runs(condition, runs));
            }
        }
        for (index, difference) in means.into_iter().enumerate() {
            let generation = generations.get(index).copied();
            self.rows.push(Row {
                condition,
                generation,
                difference,
                is_paired,
                runs,
                baseline_runs,
            });
        }
        for note in notes {
            if self.notes.contains(&note) {
                continue;
            } else if self.notes.len() < MOST_NOTES {
                self.notes.push(note);
            } else {
                self.has_more_notes = true;
            }
        }
        Ok(())
    }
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
fn conditions(request: &Compare, study: &Study, notes: &mut Vec<Message>) -> Result<Vec<usize>> {
    let (baseline, count) = (request.baseline, study.condition_count());
    study.check_condition(baseline).map_err(|error| error.within(flag("baseline")))?;
    let mut is_asked = vec![request.conditions.is_none(); count];
    for condition in request.conditions.clone().unwrap_or_default().each() {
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
        runs.get_mut(row[0] as usize).into_iter().for_each(|runs| *runs = row[1] as u64);
        ControlFlow::Continue(())
    })?;
    if runs[baseline] < 2 {
        return Err(study.too_few_runs(baseline, runs[baseline]));
    }
    let short: Vec<_> = asked.extract_if(.., |condition| runs[*condition] < 2).collect();
    if let Some(&first) = short.first() {
        if asked.is_empty() || request.conditions.is_some() {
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
                let nearest = recorded[place - 1..].iter().take(2).map(u64::to_string);
                refuse!(message!(
                    "generation {} is not recorded in all the conditions; give {}, or run the experiment with another {}",
                    generation,
                    nearest.into_iter().collect::<Vec<_>>().join(" or "),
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
