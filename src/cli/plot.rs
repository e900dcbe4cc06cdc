//! `soupstat plot`: draws charts from the tables of a results folder.

use std::path::PathBuf;

use soupstat_message::Never;

use super::console::{Outcome, print, tell_notes};
use super::plot_flags::PlotFlags;
use super::progress::analyse;
use super::signals::Signals;
use crate::Plot;

const EXAMPLES: &str = "\
Without options, plot draws the folder's standard charts again. With any option, it draws one
chart into a new file and leaves the standard charts alone.

Examples:
  soupstat plot results/figure2
  soupstat plot results/figure2 --to 1000 --interval z
  soupstat plot results/densities --y median_settled_at
  soupstat plot results/rules --chart ranking --table ranking.csv
  soupstat plot results/rules --baseline 0
  soupstat plot results/figure2 --size 3.4x2.5in --no-caption --out figure.svg
  soupstat plot results/figure2 --log-x --log-y --title Decay --out decay.svg";

/// Draw charts from the tables of a results folder, without simulating
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A results folder, or several for one chart of them all
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// A .png or .svg file. A name without an ending gives both formats [default: in DIR, named
    /// after the options]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Also write the numbers that the chart shows to a .csv file
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
    /// Do not print the names of the files written
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    options: PlotFlags,
}

pub(crate) fn plot(args: Args) -> Outcome {
    let mut plot = args
        .options
        .0
        .iter()
        .try_fold(Plot::new(), |plot, (option, value)| plot.set(option, value))?;
    if let Some(file) = args.out {
        plot = plot.file(file);
    }
    if let Some(file) = args.table {
        plot = plot.table(file);
    }
    let folders: Vec<_> = args.folders.iter().map(PathBuf::as_path).collect();
    // Signals are caught only once the writing of files begins. Until then Ctrl-C can safely end
    // the command at once, but afterwards it would leave half-written files behind.
    let mut signals = None;
    let plotted = analyse(|progress| {
        plot.draw_announcing(&folders, &Never, progress, || signals = Signals::catch().ok())
    })?;
    tell_notes(&plotted.notes);
    if !args.quiet {
        plotted.files.iter().try_for_each(|file| print(file.display()))?;
    }
    signals.map_or(Ok(()), |signals| signals.check())
}
