//! `soupstat run`: runs an experiment into a results folder, or estimates its cost.

use std::path::{Path, PathBuf};
use std::time::Duration;

use soupstat_base::words::{byte_size, counted};

use super::closing::carry_out;
use super::console::{Outcome, duration, print, tell_notes};
use super::options::{JobFlags, seconds};
use super::settings::ExperimentFlags;
use crate::{Engine, Experiment, Job, Shard};

const EXAMPLES: &str = "\
Rule, boundary, size, soup, symmetry, density, synchrony and noise take lists (0.1,0.5), and the
numeric ones ranges (0.05:0.95:0.05). All their combinations are run.

Examples:
  soupstat run --runs 20 --generations 2001
  soupstat run --size 20:200:20 --boundary dead,torus --precision 2
  soupstat run experiments/densities.toml --runs 100 --dry-run
  soupstat run results/figure2/experiment.toml --runs 5000      extends that folder";

/// Run an experiment, and write a results folder
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// An experiment file or a results folder, whose values the flags override
    #[arg(value_name = "EXPERIMENT.toml")]
    pub(crate) file: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) options: Options,
}

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    experiment: ExperimentFlags,
    #[command(flatten)]
    job: JobFlags,
    /// The results folder [default: under results/, named after the experiment]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The vector instructions to use: auto, avx512, avx2, neon or portable
    #[arg(long, default_value = "auto")]
    engine: Engine,
    /// Do only shard I of N, for `soupstat merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// The seconds between two saves of the work [default: 5]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    checkpoint: Option<Duration>,
    /// List the conditions, estimate time and disk, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub(crate) fn run(file: Option<PathBuf>, options: Options) -> Outcome {
    let builder = options.experiment.over_file(file)?;
    let experiment = builder.build()?;
    tell_notes(experiment.notes());
    let (folder, shard) = match options.out {
        Some(folder) => {
            let shard = options.shard.or(builder.own_shard(&folder));
            (folder, shard)
        }
        None => builder.default_folder(options.shard)?,
    };
    let mut job = Job::new(&experiment).engine(options.engine);
    if let Some(shard) = shard {
        job = job.shard(shard);
    }
    if let Some(interval) = options.checkpoint {
        job = job.checkpoint_interval(interval);
    }
    if options.dry_run {
        dry_run(&options.job.apply(job), &experiment, &folder)
    } else {
        carry_out(job, &options.job, &folder)
    }
}

fn dry_run(job: &Job, experiment: &Experiment, folder: &Path) -> Outcome {
    let forecast = job.forecast(folder)?;
    let lines = experiment
        .conditions()
        .enumerate()
        .map(|(number, condition)| format!("{number:6}  {condition}\n"));
    print(format!(
        "{}{}, {} in all, of {} each, into {}\nEstimate: {}, {} of disk, {} of memory",
        lines.collect::<String>(),
        counted(experiment.conditions().len() as u64, "condition"),
        counted(forecast.runs, "run"),
        counted(experiment.generations(), "generation"),
        folder.display(),
        duration(forecast.time),
        byte_size(forecast.disk_bytes as f64),
        byte_size(forecast.memory_bytes as f64),
    ))
}
