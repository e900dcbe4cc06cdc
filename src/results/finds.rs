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

/// The notable runs, gathered condition by condition.
#[derive(Default)]
pub(super) struct Finds {
    /// Each rare kind of object: its condition, its name and count, and a run that has it.
    rarest: Vec<(usize, String, Option<u64>)>,
    /// Each condition with its longest-lived run, and the number of its unsettled runs.
    longest_lived: Vec<(usize, Lifespan, u64)>,
    /// The same for a job that asks for lifespans. Its sums have their maximum, but not the run, so
    /// this is told only where the run can be looked up.
    longest_to_look_up: Option<(usize, Lifespan, u64)>,
}

impl Finds {
    pub(super) fn add(&mut self, experiment: &Experiment, condition: usize, tally: &Tally) {
        let is_sweep = experiment.conditions().len() > 1;
        for kind in tally.rarest_objects(if is_sweep { RAREST_IN_A_SWEEP } else { RAREST_ALONE }) {
            let name = kind.name.map_or_else(|| excerpt(&kind.apgcode), String::from);
            let what = format!("{name}, {} in all", grouped(kind.count));
            self.rarest.push((condition, what, kind.first_run));
        }
        if let Some(lifespan) = tally.longest_lived() {
            self.longest_lived.push((condition, lifespan, tally.unsettled_runs()));
        } else if experiment.until_settled
            && !is_sweep
            && experiment.runs > 1
            && let Some(at) = tally.fates().longest_settled
        {
            let lifespan = Lifespan { settled_at: at as u32, run: UNKNOWN_RUN };
            self.longest_to_look_up = Some((condition, lifespan, tally.unsettled_runs()));
        }
    }

    /// The tables of a `place` must be there by now.
    pub(super) fn lines(&self, experiment: &Experiment, place: Option<&Place>) -> Vec<String> {
        let in_sweep = |condition| (experiment.conditions().len() > 1).then_some(condition);
        let rarest = self
            .rarest
            .iter()
            .map(|(condition, what, run)| line(place, in_sweep(*condition), what, *run));
        let describe = |&(condition, lifespan, unsettled): &(usize, Lifespan, u64)| {
            let mut what = format!("settles at generation {}", lifespan.settled_at);
            if unsettled > 0 {
                what += &format!(", but {} may outlive it", counted(unsettled, "unsettled run"));
            }
            let look_up = || {
                let Place { folder, find_run } = place?;
                find_run(folder, experiment, condition, lifespan.settled_at)
            };
            match lifespan.run.is_exact.then_some(lifespan.run.at_least).or_else(look_up) {
                None => format!("{}  {what}", label(in_sweep(condition))),
                run => line(place, in_sweep(condition), &what, run),
            }
        };
        let to_look_up = self.longest_to_look_up.iter().filter(|_| place.is_some());
        let longest_lived = self.longest_lived.iter().chain(to_look_up).map(describe);
        let mut lines = Vec::new();
        for (heading, finds) in [
            ("Rarest objects:", rarest.collect::<Vec<_>>()),
            ("Longest-lived run:", longest_lived.collect()),
        ] {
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
}

/// Formats one find. `condition` is given only in a sweep, and `run` is `None` if unknown.
fn line(place: Option<&Place>, condition: Option<usize>, what: &str, run: Option<u64>) -> String {
    let label = label(condition);
    let flag = condition.map_or(String::new(), |number| format!(" --condition {number}"));
    match (run, place) {
        (Some(run), Some(Place { folder, .. })) => {
            format!("{label}  {what}: soupstat show --from {}{flag} --run {run}", quoted(folder))
        }
        (Some(run), None) => format!("{label}  {what}: run {run}"),
        (None, _) => format!("{label}  {what} (a folder of format 1 does not note the run)"),
    }
}

/// What a line begins with, in a sweep.
fn label(condition: Option<usize>) -> String {
    condition.map_or(String::new(), |number| format!("{number:4}"))
}
