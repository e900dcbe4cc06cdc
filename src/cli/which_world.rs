//! The flags with which `show` and `export` choose a combination of settings (a condition): either
//! from a results folder, or from an experiment that the flags themselves describe.

use std::path::PathBuf;

use super::console::{Failure, Outcome, tell, tell_notes};
use super::options::whole;
use super::settings::{WorldFlags, set};
use crate::{Experiment, Replay};

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct WhichWorld {
    /// A name from `soupstat patterns`, an apgcode, a file, or - for standard input [default: a
    /// soup]
    #[arg(value_name = "PATTERN", conflicts_with = "pattern")]
    name: Option<String>,
    /// Take the experiment from a results folder
    #[arg(long, value_name = "DIR")]
    pub(crate) from: Option<PathBuf>,
    /// The number of the condition, as in conditions.csv [default: 0]
    #[arg(long, value_name = "C", value_parser = whole, allow_negative_numbers = true)]
    condition: Option<u64>,
    #[command(flatten)]
    flags: WorldFlags,
}

impl WhichWorld {
    pub(crate) fn condition(&self) -> usize {
        self.condition.unwrap_or(0) as usize
    }

    pub(crate) fn replay(&self) -> Outcome<Replay> {
        let replay = match &self.from {
            Some(folder) => {
                let flag = self.flags.given().next().map(|(key, _)| format!("--{key}"));
                if let Some(extra) = flag.or(self.name.as_ref().map(|_| "a pattern".into())) {
                    return Err(Failure::Input(format!(
                        "--from replays a run as it was, so {extra} cannot go with it; leave out one of the two"
                    )));
                }
                Replay::from_folder(folder)?
            }
            None => Replay::new(&self.experiment()?),
        };
        Ok(replay.condition(self.condition()))
    }

    fn experiment(&self) -> Outcome<Experiment> {
        let mut builder = Experiment::builder();
        if let Some(name) = &self.name {
            builder = set(builder, "pattern", name)?;
        }
        let experiment = self.flags.over(builder)?.build()?;
        if experiment.conditions().len() > 1 && self.condition.is_none() {
            return Err(Failure::Input(
                "these flags give several conditions, but this command takes only one; give single values, or pick one with --condition".into(),
            ));
        }
        tell_notes(experiment.notes());
        if experiment.seed_is_drawn && experiment.takes_effect_anywhere("seed") {
            tell(format!("The seed is {}.", experiment.seed()));
        }
        Ok(experiment)
    }
}
