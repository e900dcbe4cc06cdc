//! The flags that several commands share. The library reads their values.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use soupstat::{Experiment, ExperimentBuilder, Pattern, wording};

use crate::console::{Failure, Outcome};

pub(crate) fn whole(text: &str) -> soupstat::Result<u64> {
    wording::whole(text, 0..=u64::MAX)
}

pub(crate) fn positive(text: &str) -> soupstat::Result<u64> {
    wording::whole(text, 1..=100_000_000)
}

pub(crate) fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give seconds from 0 to 86400, like 0.5".into())
}

pub(crate) fn set_all<const N: usize>(
    builder: ExperimentBuilder,
    flags: [(&str, &Option<String>); N],
) -> Outcome<ExperimentBuilder> {
    let mut given = flags.into_iter().filter_map(|(key, value)| Some((key, value.as_deref()?)));
    given.try_fold(builder, |builder, (key, value)| match (key, value) {
        ("pattern", "-") => match Pattern::read(std::io::stdin()) {
            Ok(pattern) => Ok(builder.pattern(pattern)),
            Err(error) => Err(Failure::Input(format!("standard input: {error}"))),
        },
        _ => Ok(builder.set(key, value)?),
    })
}

#[derive(Args)]
#[command(next_help_heading = "The world", about = None, long_about = None)]
pub(crate) struct WorldFlags {
    /// The world, or on the plane the soup [default: 100x100]
    #[arg(long, value_name = "WxH", allow_negative_numbers = true)]
    size: Option<String>,
    /// The chance that a cell starts alive [default: 0.5]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    density: Option<String>,
    /// Any Life-like rule, such as B36/S23 or HighLife [default: B3/S23]
    #[arg(long)]
    rule: Option<String>,
    /// dead, torus or plane [default: dead; plane for a pattern with no size]
    #[arg(long)]
    boundary: Option<String>,
    /// The chance that a cell follows the rule in a step [default: 1]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    synchrony: Option<String>,
    /// The chance that a cell flips after each step [default: 0]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    noise: Option<String>,
    /// A 64-bit number, or random [default: 1]
    #[arg(long, allow_negative_numbers = true)]
    seed: Option<String>,
    /// The top left corner of a pattern's live cells [default: centred]
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    at: Option<String>,
}

impl WorldFlags {
    pub(crate) fn each(&self) -> [(&'static str, &Option<String>); 8] {
        let Self { size, density, rule, boundary, synchrony, noise, seed, at } = self;
        [
            ("size", size),
            ("density", density),
            ("rule", rule),
            ("boundary", boundary),
            ("synchrony", synchrony),
            ("noise", noise),
            ("seed", seed),
            ("at", at),
        ]
    }
}

#[derive(Args)]
#[command(next_help_heading = "The experiment", about = None, long_about = None)]
pub(crate) struct ExperimentFlags {
    /// Runs per condition, or with --precision the most [default: 20]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    runs: Option<String>,
    /// Generations, counting generation 0 [default: 2001]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    generations: Option<String>,
    /// Start from a named pattern or a file (- for standard input), not a soup
    #[arg(long)]
    pattern: Option<String>,
    /// Record every Kth generation, and the last [default: 1]
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    every: Option<String>,
    /// How many runs go into populations.csv: a number, all or auto [default: auto]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    series: Option<String>,
    /// The level of all intervals [default: 0.95]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    confidence: Option<String>,
    /// t (Student) or z (normal) [default: t]
    #[arg(long, value_name = "KIND")]
    interval: Option<String>,
    /// Run each condition until its final mean is known to within so many cells
    #[arg(long, value_name = "CELLS", allow_negative_numbers = true)]
    precision: Option<String>,
    /// Also average density and activity over time, from this generation on
    #[arg(long, value_name = "GENERATION", allow_negative_numbers = true)]
    burn_in: Option<String>,
    /// Count the objects in each final world
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    census: Option<String>,
    #[command(flatten)]
    world: WorldFlags,
}

impl ExperimentFlags {
    /// The flags, over an experiment file if there is one.
    pub(crate) fn over(&self, file: Option<PathBuf>) -> Outcome<ExperimentBuilder> {
        let Self {
            runs,
            generations,
            pattern,
            every,
            series,
            confidence,
            interval,
            precision,
            burn_in,
            census,
            world,
        } = self;
        let file = file.map(|path| if path.is_dir() { path.join("experiment.toml") } else { path });
        let builder = file.map_or(Ok(Experiment::builder()), ExperimentBuilder::from_file)?;
        let flags = [
            ("runs", runs),
            ("generations", generations),
            ("pattern", pattern),
            ("every", every),
            ("series", series),
            ("confidence", confidence),
            ("interval", interval),
            ("precision", precision),
            ("burn-in", burn_in),
            ("census", census),
        ];
        set_all(set_all(builder, flags)?, world.each())
    }
}

#[derive(Args)]
#[command(next_help_heading = "How it is carried out", about = None, long_about = None)]
pub(crate) struct JobFlags {
    /// How many threads simulate [default: all, or those that Slurm grants]
    #[arg(long, value_name = "N", value_parser = whole, allow_negative_numbers = true)]
    threads: Option<u64>,
    /// Draw no charts
    #[arg(long)]
    pub(crate) no_plot: bool,
    /// Print only notes and errors
    #[arg(long, short)]
    pub(crate) quiet: bool,
    /// Replace a folder's other experiment, or its surplus of runs
    #[arg(long)]
    pub(crate) force: bool,
}

impl JobFlags {
    pub(crate) fn apply<'a>(&self, job: soupstat::Job<'a>) -> soupstat::Job<'a> {
        let granted = || {
            let mut values = ["SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"]
                .into_iter()
                .filter_map(|name| std::env::var(name).ok());
            values.find_map(|value| value.parse().ok().filter(|&cpus| cpus > 0))
        };
        let job = job.charts(!self.no_plot).force(self.force);
        match self.threads.or_else(granted) {
            Some(threads) => job.threads(threads as usize),
            None => job,
        }
    }
}
