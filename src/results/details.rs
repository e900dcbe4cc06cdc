//! The results in words: the lifespans, the world, each measure, the commonest objects.

use soupstat_engine::life::Boundary;
use soupstat_message::{counted, grouped};

use super::finds::{Finds, Place};
use super::lifespans::{Lifespans, more_conditions};
use crate::experiment::Experiment;
use crate::measure::{Tally, Variety};

/// The most conditions of a sweep that get lines of their own. What sums up still covers all.
pub(crate) const MAX_CONDITIONS_SHOWN: usize = 20;

/// The lines about the results that are printed after a job, gathered condition by condition.
#[derive(Default)]
pub(crate) struct Details {
    lifespans: Lifespans,
    /// Each finding, with its value in each condition.
    findings: Vec<(String, Vec<(usize, String)>)>,
    finds: Finds,
    frozen: Frozen,
}

impl Details {
    /// How many conditions, from the first one on, the details need.
    pub(crate) fn conditions_wanted(experiment: &Experiment) -> usize {
        let all = experiment.conditions().len();
        if experiment.until_settled || experiment.measures.burn_in.is_some() {
            all
        } else if !experiment.measures.is_empty()
            || experiment.sweep.boundaries.contains(&Boundary::Plane)
        {
            all.min(MAX_CONDITIONS_SHOWN)
        } else {
            0
        }
    }

    pub(crate) fn add(&mut self, experiment: &Experiment, condition: usize, tally: &Tally) {
        let is_shown = condition < MAX_CONDITIONS_SHOWN;
        self.frozen.add(experiment, tally);
        if experiment.until_settled {
            self.lifespans.add(experiment, condition, tally, is_shown);
        }
        if !is_shown || condition >= Self::conditions_wanted(experiment) {
            return;
        }
        self.finds.add(experiment, condition, tally);
        for finding in tally.findings() {
            let value = (condition, finding.value);
            match self.findings.iter_mut().find(|(what, _)| *what == finding.what) {
                Some((_, values)) => values.push(value),
                None => self.findings.push((finding.what, vec![value])),
            }
        }
    }

    /// With a `place`, a notable run comes with the command that shows it.
    pub(crate) fn lines(&self, experiment: &Experiment, place: Option<&Place>) -> Vec<String> {
        let (mut lines, conditions) = (Vec::new(), experiment.conditions().len());
        if experiment.until_settled {
            let setting = if place.is_some() { "--generations" } else { "generations" };
            lines = self.lifespans.lines(experiment, setting);
        }
        lines.extend(experiment.common_ground());
        for (what, values) in &self.findings {
            if conditions == 1 {
                lines.push(format!("{what}: {}.", values[0].1));
            } else {
                lines.push(format!("{what}:"));
                lines.extend(
                    values.iter().map(|(condition, value)| format!("{condition:4}  {value}")),
                );
                lines.extend(more_conditions(conditions.saturating_sub(MAX_CONDITIONS_SHOWN)));
            }
        }
        lines.extend(experiment.measures.meanings());
        lines.extend(self.finds.lines(experiment, place));
        lines.extend(self.frozen.line());
        let are_alike =
            experiment.conditions().all(|one| experiment.variety(&one) == Variety::None);
        if are_alike && experiment.measures.avalanches.is_none() && experiment.runs > 1 {
            lines.push("All runs of a condition are the same, since neither the start nor the steps are random.".into());
        }
        lines
    }
}

/// Counts the runs that settled, for a warning: their time averages are partly or wholly those of a
/// settled world.
#[derive(Default)]
struct Frozen {
    /// How many runs settled after the first generation of the time averages.
    during: u64,
    /// How many runs settled at any generation.
    all: u64,
    runs: u64,
}

impl Frozen {
    fn add(&mut self, experiment: &Experiment, tally: &Tally) {
        if let Some(first) =
            experiment.measures.burn_in.filter(|_| tally.context.condition.area().is_some())
        {
            let (during, all) = tally.settled_after(first);
            *self = Self {
                during: self.during + during,
                all: self.all + all,
                runs: self.runs + tally.runs,
            };
        }
    }

    fn line(&self) -> Option<String> {
        (self.all > 0).then(|| {
            format!(
                "Of {}, {} froze during the time averages and {} before them. A frozen run is one that has settled, and it is averaged like any other.",
                counted(self.runs, "run"),
                grouped(self.during),
                grouped(self.all - self.during),
            )
        })
    }
}
