//! Turns settings into an experiment: fills in the defaults, and refuses settings that conflict.

use rand::TryRng;
use rand::rngs::SysRng;
use soupstat_engine::life::{Boundary, Every, Grid, Timeline};
use soupstat_message::{Result, counted, flag, grouped, message, refuse, system_error};
use soupstat_stats::{Confidence, Interval};

use super::builder::ExperimentBuilder;
use super::definition::{Experiment, Series};
use super::given::Given;
use super::start;
use super::sweep::random_setting;
use crate::limits;
use crate::measure::Selection;

impl Experiment {
    /// Starts from the defaults.
    pub fn builder() -> ExperimentBuilder {
        ExperimentBuilder::default()
    }
}

impl ExperimentBuilder {
    /// Checks the settings and fills in the defaults.
    pub fn build(&self) -> Result<Experiment> {
        let mut experiment = self.resolve()?;
        if experiment.seed_is_drawn {
            let drawn = SysRng.try_next_u64();
            experiment.seed =
                drawn.map_err(|cause| system_error(format!("cannot draw a seed: {cause}")))?;
        }
        Ok(experiment)
    }

    /// Builds the experiment without drawing a random seed, which is left at 0.
    pub(super) fn resolve(&self) -> Result<Experiment> {
        let given = self.given()?;
        let until_settled = given.until_settled.unwrap_or(false);
        let must_settle = until_settled || given.avalanches.is_some_and(|flips| flips > 0);
        let (generations, every) =
            if must_settle { (100_001, Every::Log(10)) } else { (2001, Every::Step(1)) };
        let last = given.generations.unwrap_or(generations) as u32 - 1;
        let mut experiment = Experiment {
            runs: 0,
            timeline: Timeline::new(last, given.every.unwrap_or(every)),
            until_settled,
            seed: given.seed.map_or(1, Option::unwrap_or_default),
            seed_is_drawn: given.seed == Some(None),
            sweep: given.sweep.clone(),
            pattern: None,
            worlds: None,
            at: None,
            series: given.series.unwrap_or(Series::Auto),
            confidence: Confidence {
                level: given.confidence.unwrap_or(0.95),
                interval: interval(&given).map_err(|error| self.blame("interval", error))?,
            },
            precision: given.precision.flatten(),
            measures: selection(&given, last).map_err(|error| self.blame("burn-in", error))?,
            notes: self.notes().into(),
        };
        check_burn_in(&experiment.measures).map_err(|error| self.blame("measure", error))?;
        start::resolve(self, &given, &mut experiment)?;
        check(&experiment)?;
        experiment.runs = runs(&given, &experiment).map_err(|error| self.blame("runs", error))?;
        Ok(experiment)
    }
}

fn interval(given: &Given) -> Result<Interval> {
    if given.interval == Some(Interval::Bootstrap) {
        refuse!(message!(
            "an experiment's own tables take auto, t or z; run it without {}, and give that to `plot` or `compare` afterwards",
            flag("interval").set_to("bootstrap")
        ));
    }
    Ok(given.interval.unwrap_or(Interval::Auto))
}

fn selection(given: &Given, last: u32) -> Result<Selection> {
    let burn_in = given.burn_in.flatten();
    if let Some(first) = burn_in.filter(|&first| first > u64::from(last)) {
        refuse!(message!(
            "{} lies past the last generation, {}; lower it, or raise {}",
            first,
            last,
            flag("generations")
        ));
    }
    let mut named = given.measures.clone().unwrap_or_default();
    let mut quantiles = given.quantiles.clone().unwrap_or_default();
    named.sort();
    quantiles.sort();
    Ok(Selection {
        named,
        quantiles: quantiles.into(),
        burn_in: burn_in.map(|first| first as u32),
        census: given.census.unwrap_or(false),
        avalanches: given.avalanches.filter(|&flips| flips > 0).map(|flips| flips as u32),
    })
}

fn check_burn_in(selection: &Selection) -> Result<()> {
    match selection.named.iter().find(|measure| measure.needs_burn_in()) {
        Some(measure) if selection.burn_in.is_none() => refuse!(message!(
            "{} needs {}, the first generation that counts; give one by which the runs have forgotten their start",
            measure.to_string(),
            flag("burn-in")
        )),
        _ => Ok(()),
    }
}

impl Experiment {
    /// Whether runs from the same start differ.
    pub(crate) fn has_chance_after_the_start(&self) -> bool {
        self.measures.avalanches.is_some() || self.conditions().any(|one| one.has_random_steps())
    }
}

/// The number of runs that was given, or else the default for this kind of experiment.
fn runs(given: &Given, experiment: &Experiment) -> Result<u64> {
    Ok(match (given.runs, experiment.stack()) {
        (Some(runs), Some(stack)) if runs > stack.count => {
            refuse!(
                "{} need as many worlds, and there are {}",
                counted(runs, "run"),
                grouped(stack.count)
            )
        }
        (Some(runs), _) => runs,
        (None, Some(stack)) => stack.count,
        _ if experiment.pattern.is_some() && !experiment.has_chance_after_the_start() => 1,
        _ if experiment.precision.is_some() => 1_000_000,
        _ => 20,
    })
}

fn check(experiment: &Experiment) -> Result<()> {
    let conditions =
        experiment.sweep.shape().iter().fold(1u64, |all, &n| all.saturating_mul(n as u64));
    if conditions > limits::CONDITIONS as u64 {
        refuse!(
            "the lists give {} conditions, past the limit of {}; shorten one",
            grouped(conditions),
            grouped(limits::CONDITIONS as u64)
        );
    }
    if experiment.until_settled && experiment.sweep.noises.iter().any(|&noise| noise > 0.0) {
        refuse!(message!(
            "{} keeps flipping cells, so no run ever settles; leave it out, or leave out {}",
            flag("noise"),
            flag("until-settled")
        ));
    }
    if experiment.sweep.boundaries.contains(&Boundary::Plane) {
        experiment.sweep.rules.iter().try_for_each(|&rule| Grid::PLANE.admit(rule))?;
        if let Some(key) = experiment.conditions().find_map(|one| random_setting(&one)) {
            refuse!(message!(
                "{} makes the steps random, and such steps cannot run on the plane; give a {}, with {} or torus",
                flag(key),
                flag("size"),
                flag("boundary").set_to("dead")
            ));
        }
    }
    let tally = experiment.tally(0);
    experiment.conditions().try_for_each(|condition| tally.admit(&condition))?;
    if experiment.measures.avalanches.is_some()
        && let Some(key) = experiment.conditions().find_map(|one| random_setting(&one))
    {
        refuse!(message!(
            "an avalanche ends when the world repeats, but {} makes the steps random; leave out that setting, or leave out {}",
            flag(key),
            flag("avalanches")
        ));
    }
    Ok(())
}
