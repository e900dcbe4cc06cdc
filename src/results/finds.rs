//! The lines that are printed after a search of random worlds: the rarest objects and the
//! longest-lived run, each with the command that replays it.

use std::path::{Path, PathBuf};

use soupstat_engine::MIN_PLANE_SETTLING;
use soupstat_engine::life::Boundary;
use soupstat_message::{counted, excerpt, grouped};

use crate::experiment::Experiment;
use crate::measure::{FirstRun, Lifespan, Tally};
use crate::shell::quoted;

/// How many of the rarest kinds of object are named when there is only one condition.
const RAREST_ALONE: usize = 3;
/// How many of the rarest kinds are named for each condition of a sweep.
const RAREST_IN_A_SWEEP: usize = 1;
const UNKNOWN_RUN: FirstRun = FirstRun { at_least: 0, is_exact: false };

/// The folder in which some results lie.
pub(crate) struct Place {
    pub(crate) folder: PathBuf,
    /// Looks in the folder for a run of a condition that settled at a generation.
    pub(crate) find_run: fn(&Path, &Experiment, usize, u32) -> Option<u64>,
}

/// The lines about notable runs, gathered condition by condition.
#[derive(Default)]
pub(super) struct Finds {
    /// `None` for results in memory, whose lines give a run's number instead of a command.
    place: Option<Place>,
    rarest: Vec<String>,
    /// Each condition with its longest-lived run, and the number of its unsettled runs.
    longest_lived: Vec<(usize, Lifespan, u64)>,
}

impl Finds {
    pub(super) fn at(place: Place) -> Self {
        Self { place: Some(place), ..Self::default() }
    }

    pub(super) fn is_in_folder(&self) -> bool {
        self.place.is_some()
    }

    pub(super) fn add(&mut self, experiment: &Experiment, condition: usize, tally: &Tally) {
        let in_sweep = (experiment.conditions().len() > 1).then_some(condition);
        let most = if in_sweep.is_some() { RAREST_IN_A_SWEEP } else { RAREST_ALONE };
        for kind in tally.rarest_objects(most) {
            let name = kind.name.map_or_else(|| excerpt(&kind.apgcode), String::from);
            let what = format!("{name}, {} in all", grouped(kind.count));
            self.rarest.push(self.line(in_sweep, &what, kind.first_run));
        }
        // A job that asks for lifespans has their maximum in any case, and its run is looked up.
        let is_asked_for = experiment.until_settled && in_sweep.is_none() && self.is_in_folder();
        let longest = is_asked_for.then(|| tally.fates().longest_settled).flatten();
        let of_unknown_run = longest.map(|at| Lifespan { settled_at: at as u32, run: UNKNOWN_RUN });
        if let Some(lifespan) = tally.longest_lived().or(of_unknown_run) {
            self.longest_lived.push((condition, lifespan, tally.unsettled_runs()));
        }
    }

    /// A folder's tables must be in place by now.
    pub(super) fn lines(self, experiment: &Experiment) -> Vec<String> {
        let describe = |&(condition, lifespan, unsettled): &(usize, Lifespan, u64)| {
            let mut what = format!("settles at generation {}", lifespan.settled_at);
            if unsettled > 0 {
                what += &format!(", but {} may outlive it", counted(unsettled, "unsettled run"));
            }
            let in_sweep = (experiment.conditions().len() > 1).then_some(condition);
            match self.run_with(experiment, condition, lifespan) {
                None => format!("{}  {what}", label(in_sweep)),
                run => self.line(in_sweep, &what, run),
            }
        };
        let longest_lived: Vec<_> = self.longest_lived.iter().map(describe).collect();
        let mut lines = Vec::new();
        for (heading, finds) in
            [("Rarest objects:", self.rarest), ("Longest-lived run:", longest_lived)]
        {
            if !finds.is_empty() {
                lines.push(heading.into());
                lines.extend(finds);
            }
        }
        let is_short = experiment.generations() < u64::from(MIN_PLANE_SETTLING);
        if is_short && experiment.sweep.boundaries.contains(&Boundary::Plane) {
            lines.push(format!(
                "These runs are too short to count as settled on the plane, where the population \
                 must repeat for {MIN_PLANE_SETTLING} generations."
            ));
        }
        lines
    }

    /// Formats one find. `condition` is given only in a sweep, and `run` is `None` if unknown.
    fn line(&self, condition: Option<usize>, what: &str, run: Option<u64>) -> String {
        let label = label(condition);
        let flag = condition.map_or(String::new(), |number| format!(" --condition {number}"));
        match (run, &self.place) {
            (Some(run), Some(Place { folder, .. })) => {
                format!(
                    "{label}  {what}: soupstat show --from {}{flag} --run {run}",
                    quoted(folder)
                )
            }
            (Some(run), None) => format!("{label}  {what}: run {run}"),
            (None, _) => format!("{label}  {what} (a folder of format 1 does not note the run)"),
        }
    }

    /// The number of the run with this lifespan. If the sums lack it, it is looked up in `runs.csv`.
    fn run_with(&self, experiment: &Experiment, condition: usize, span: Lifespan) -> Option<u64> {
        if span.run.is_exact {
            return Some(span.run.at_least);
        }
        let Place { folder, find_run } = self.place.as_ref()?;
        find_run(folder, experiment, condition, span.settled_at)
    }
}

/// What a line begins with, in a sweep.
fn label(condition: Option<usize>) -> String {
    condition.map_or(String::new(), |number| format!("{number:4}"))
}
