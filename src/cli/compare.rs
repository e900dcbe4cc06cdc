//! `soupstat compare`: says how far conditions differ from a baseline.

use std::path::PathBuf;

use soupstat_message::Never;

use super::console::{Outcome, print, tell_notes};
use super::progress::analyse;
use super::signals::Signals;
use crate::analysis::Study;
use crate::{Compare, Comparison};

const EXAMPLES: &str = "\
Conditions that start from the same worlds are compared run by run, and others by Welch's test.

Examples:
  soupstat --rule life,highlife --runs 100 --out results/two
  soupstat compare results/two
  soupstat compare results/two --y settled_at
  soupstat compare results/two --generation 10,100,1000 --simultaneous
  soupstat compare results/two results/figure2 --baseline 2 --out differences.csv";

/// Say how far each condition differs from a baseline, without simulating
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub(crate) struct Args {
    /// Results folders. Their conditions are numbered on, in this order
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// A column of runs.csv, or with --generation population, density or a measure [default:
    /// final_population]
    #[arg(long, value_name = "COLUMN")]
    y: Option<String>,
    /// Compare at this recorded generation, or at each of a list (10,100) or a range (0:1000:100)
    #[arg(long, value_name = "LIST")]
    generation: Option<String>,
    /// The condition that is subtracted from the others [default: 0]
    #[arg(long, value_name = "C")]
    baseline: Option<String>,
    /// The conditions to compare with the baseline [default: all others]
    #[arg(long, value_name = "LIST")]
    condition: Option<String>,
    /// The confidence level, such as 0.99 [default: the first experiment's]
    #[arg(long, value_name = "P")]
    confidence: Option<String>,
    /// The kind of interval: auto, t (Student), z (normal) or bootstrap [default: the first
    /// experiment's]
    #[arg(long, value_name = "KIND")]
    interval: Option<String>,
    /// Widen the intervals so that they all hold together
    #[arg(long)]
    simultaneous: bool,
    /// Use Welch's test even if the runs start from the same worlds
    #[arg(long)]
    unpaired: bool,
    /// Write the table to this file, instead of printing a sentence for each row
    #[arg(long, value_name = "FILE.csv")]
    out: Option<PathBuf>,
}

pub(crate) fn compare(args: Args) -> Outcome {
    let mut request = Compare::new();
    for (option, value) in [
        ("y", args.y),
        ("generation", args.generation),
        ("baseline", args.baseline),
        ("condition", args.condition),
        ("confidence", args.confidence),
        ("interval", args.interval),
        ("simultaneous", Some(args.simultaneous.to_string())),
        ("unpaired", Some(args.unpaired.to_string())),
    ] {
        if let Some(value) = value {
            request = request.set(option, &value)?;
        }
    }
    args.out.as_deref().map(Comparison::check_file).transpose()?;

    let folders: Vec<_> = args.folders.iter().map(PathBuf::as_path).collect();
    let comparison =
        analyse(|progress| request.of_study(&Study::open(&folders, &Never)?, &Never, progress))?;
    let Some(file) = args.out else {
        // The notes come last, where thousands of sentences cannot push them off the screen.
        let printed = print(comparison.sentences().join("\n"));
        tell_notes(comparison.notes());
        return printed;
    };
    tell_notes(comparison.notes());
    // Until now Ctrl-C could end the command at once. From here it would leave a draft behind.
    let signals = Signals::catch()?;
    comparison.write_to(&file)?;
    print(file.display())?;
    signals.check()
}
