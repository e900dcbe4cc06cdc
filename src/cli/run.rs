//! `soupstat run`: runs an experiment into a results folder, or estimates its cost.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

use soupstat_message::{byte_size, counted, duration, grouped};

use super::closing::carry_out;
use super::console::{Outcome, print, tell_notes};
use super::devices::tell_about_gpu;
use super::options::{JobFlags, seconds, whole};
use super::settings::ExperimentFlags;
use crate::forecast::Kept;
use crate::results::MAX_CONDITIONS_SHOWN;
use crate::update::Outlook;
use crate::{Engine, Experiment, Forecast, Job, Shard};

const EXAMPLES: &str = "\
Rule, boundary, size, soup, symmetry, density, synchrony, noise and the two chances take lists
(0.1,0.5), and the numeric ones ranges (0.05:0.95:0.05). All their combinations are run.

Examples:
  soupstat run --runs 20 --generations 2001
  soupstat run --size 20:200:20 --boundary dead,torus --precision 2
  soupstat run experiments/densities.toml --runs 100 --dry-run
  soupstat run results/figure2/experiment.toml --runs 5000      extends that folder";

/// How many conditions, from the first, a terminal gets of a list that is too long for it.
const FIRST_CONDITIONS: usize = 5;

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
    /// What steps the worlds: auto, gpu, avx512, avx2, neon or portable
    #[arg(long, default_value = "auto")]
    engine: Engine,
    /// Which GPU to use, as `soupstat devices` numbers them [default: 0]
    #[arg(long, value_name = "N", value_parser = whole, allow_negative_numbers = true)]
    device: Option<u64>,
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
    if options.job.grow && !folder.exists() {
        let advice = match shard {
            Some(_) => "a shard computes all of its runs",
            None => "name the old one with --out",
        };
        tell_notes(&[format!(
            "{} is a new folder, so there is nothing to grow; {advice}",
            folder.display()
        )]);
    }
    let mut job = Job::new(&experiment).engine(options.engine);
    if let Some(device) = options.device {
        job = job.device(device as usize);
    }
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
    tell_about_gpu(job, false)?;
    let (forecast, outlook) = job.forecast_with_outlook(folder)?;
    let notes = outlook.iter().flat_map(|outlook| &outlook.notes);
    tell_notes(&notes.map(|note| note.with_flags()).collect::<Vec<_>>());
    tell_notes(experiment.note_on_recording().map(|note| note.with_flags()).as_slice());
    let kept = outlook.as_ref().map(|outlook| &outlook.kept[..]);
    print(format!(
        "{}{}, {} in all, of {} each, into {}\n{}Estimate: {}, {} of disk, {} of memory",
        list_conditions(experiment, kept, io::stdout().is_terminal()),
        counted(experiment.conditions().len() as u64, "condition"),
        counted(forecast.runs, "run"),
        counted(experiment.generations(), "generation"),
        folder.display(),
        outlook
            .as_ref()
            .map_or(String::new(), |outlook| growth_line(experiment, &forecast, outlook)),
        duration(forecast.time),
        byte_size(forecast.disk_bytes as f64),
        byte_size(forecast.memory_bytes as f64),
    ))
}

/// Says how much of a growth is kept, and how much is computed.
fn growth_line(experiment: &Experiment, forecast: &Forecast, outlook: &Outlook) -> String {
    let conditions = outlook.kept.iter().filter(|kept| kept.runs > 0).count();
    let kept = match forecast.runs_reused {
        0 => "no runs are kept".into(),
        1 => "1 run is kept".into(),
        runs => format!(
            "{} runs of {} are kept",
            grouped(runs),
            counted(conditions as u64, "condition")
        ),
    };
    let about = if experiment.precision.is_some() { "about " } else { "" };
    let computed = forecast.runs.saturating_sub(forecast.runs_reused);
    let verb = if computed == 1 { "is" } else { "are" };
    format!("Growing: {kept}, and {about}{} {verb} computed\n", counted(computed, "run"))
}

/// Gives a line for each condition, with the runs that a growth keeps of it. A terminal gets only
/// both ends of a long list.
fn list_conditions(
    experiment: &Experiment,
    kept: Option<&[Kept]>,
    is_for_terminal: bool,
) -> String {
    let count = experiment.conditions().len();
    let fate = |number: usize| match kept.map(|kept| kept[number].runs) {
        None => String::new(),
        Some(0) => ": computed".into(),
        Some(runs) => format!(": {} kept", counted(runs, "run")),
    };
    let line = |number| format!("{number:6}  {}{}\n", experiment.describe(number), fate(number));
    if !is_for_terminal || count <= MAX_CONDITIONS_SHOWN {
        return (0..count).map(line).collect();
    }
    format!(
        "{}        and {} more, which a pipe or a file would get, up to\n{}",
        (0..FIRST_CONDITIONS).map(line).collect::<String>(),
        grouped((count - FIRST_CONDITIONS - 1) as u64),
        line(count - 1)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_terminal_gets_a_long_list_shortened() {
        let sweep = |sizes| Experiment::builder().set("size", sizes).unwrap().build().unwrap();
        assert_eq!(list_conditions(&sweep("1:2000:1"), None, false).lines().count(), 2000);
        assert_eq!(list_conditions(&sweep("1:20:1"), None, true).lines().count(), 20);
        let short = list_conditions(&sweep("1:2000:1"), None, true);
        let lines: Vec<_> = short.lines().map(str::trim).collect();
        assert_eq!(lines.len(), 7);
        assert_eq!(lines[4], "4  B3/S23 dead 5x5, density 0.5");
        assert!(lines[5].starts_with("and 1,994 more"));
        assert_eq!(lines[6], "1999  B3/S23 dead 2000x2000, density 0.5");
    }
}
