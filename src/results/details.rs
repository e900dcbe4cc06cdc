//! The results in words: the world, each measure, the commonest objects.

use std::path::Path;

use soupstat_base::error::Result;
use soupstat_base::words::{counted, grouped};
use soupstat_engine::life::Boundary;

use super::finds::Finds;
use super::layout::Stored;
use super::sums::SumsReader;
use crate::experiment::Experiment;
use crate::measure::Tally;

/// The most conditions of a sweep whose details are shown.
pub(crate) const MAX_CONDITIONS_SHOWN: usize = 20;

/// The lines about the results that are printed after a job, gathered condition by condition.
#[derive(Default)]
pub(crate) struct Details {
    /// Each finding, with its value in each condition.
    findings: Vec<(String, Vec<(usize, String)>)>,
    finds: Finds,
    early_settling: EarlySettling,
}

impl Details {
    /// No details yet, of results that lie in a folder.
    pub(crate) fn in_folder(folder: &Path) -> Self {
        Self { finds: Finds::in_folder(folder), ..Self::default() }
    }

    /// Gathers the details from a folder's `sums.bin`.
    pub(crate) fn read(experiment: &Experiment, folder: &Path) -> Result<Self> {
        let path = Stored::Sums.path(folder);
        let mut sums = SumsReader::open(path.clone(), u64::MAX)?;
        let mut details = Self::in_folder(folder);
        for _ in 0..Self::conditions_wanted(experiment) {
            let Some(record) = sums.next()? else { break };
            let empty = experiment.tally(record.condition());
            details.add(experiment, record.condition(), &record.decode(empty, &path)?);
        }
        Ok(details)
    }

    /// How many conditions, from the first one on, get details. Only extra measures and the plane
    /// have any.
    fn conditions_wanted(experiment: &Experiment) -> usize {
        let shown = experiment.conditions().len().min(MAX_CONDITIONS_SHOWN);
        let is_on_the_plane = |number| experiment.condition(number).boundary == Boundary::Plane;
        if !experiment.measures.is_empty() || (0..shown).any(is_on_the_plane) { shown } else { 0 }
    }

    pub(crate) fn add(&mut self, experiment: &Experiment, condition: usize, tally: &Tally) {
        if condition >= Self::conditions_wanted(experiment) {
            return;
        }
        self.early_settling.add(experiment, tally);
        self.finds.add(experiment, condition, tally);
        for finding in tally.findings() {
            let value = (condition, finding.value);
            match self.findings.iter_mut().find(|(what, _)| *what == finding.what) {
                Some((_, values)) => values.push(value),
                None => self.findings.push((finding.what, vec![value])),
            }
        }
    }

    pub(crate) fn lines(self, experiment: &Experiment) -> Vec<String> {
        let mut lines = Vec::from_iter(world_line(experiment));
        for (what, values) in self.findings {
            if experiment.conditions().len() == 1 {
                lines.push(format!("{what}: {}.", values[0].1));
            } else {
                lines.push(format!("{what}:"));
                lines.extend(
                    values.iter().map(|(condition, value)| format!("{condition:4}  {value}")),
                );
            }
        }
        lines.extend(self.finds.lines());
        lines.extend(self.early_settling.line(experiment));
        let is_certain = |density: &f64| [0.0, 1.0].contains(density);
        let starts_alike =
            experiment.pattern.is_some() || experiment.densities.iter().all(is_certain);
        if starts_alike && !experiment.has_chance_after_the_start() && experiment.runs > 1 {
            lines.push("All runs of a condition are the same, since neither the start nor the steps are random.".into());
        }
        lines
    }
}

/// Describes the world. A sweep's conditions are listed elsewhere with their populations, so a
/// sweep gets a line only if its runs do not start from soups.
fn world_line(experiment: &Experiment) -> Option<String> {
    let start = experiment.start_name().map(soupstat_base::words::excerpt);
    let first = experiment.describe(0);
    match start {
        None if experiment.conditions().len() > 1 => None,
        Some(start) if experiment.conditions().len() > 1 => {
            Some(format!("All start from {start}, not from soups."))
        }
        None => Some(format!("The world is {first}.")),
        Some(start) => Some(format!("The world is {first}, from {start}.")),
    }
}

/// Counts the runs that settled, for a warning: they pull the time averages towards the values of
/// ash.
#[derive(Default)]
struct EarlySettling {
    /// The runs that settled after the first generation of the time averages.
    inside: u64,
    /// The runs that settled at any generation.
    all: u64,
    runs: u64,
}

impl EarlySettling {
    fn add(&mut self, experiment: &Experiment, tally: &Tally) {
        if let Some(first) =
            experiment.measures.burn_in.filter(|_| tally.context.condition.area().is_some())
        {
            let (inside, all) = tally.settled_after(first);
            *self = Self {
                inside: self.inside + inside,
                all: self.all + all,
                runs: self.runs + tally.runs,
            };
        }
    }

    fn line(&self, experiment: &Experiment) -> Option<String> {
        let is_all_shown = experiment.conditions().len() <= MAX_CONDITIONS_SHOWN;
        (self.all > 0).then(|| {
            format!(
                "Of {}{}, {} froze inside the burn-in window and {} before it, which drags the time averages down.",
                counted(self.runs, "run"),
                if is_all_shown { "" } else { " in these conditions" },
                grouped(self.inside),
                grouped(self.all - self.inside),
            )
        })
    }
}
