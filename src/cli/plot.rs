//! `soupstat plot`: draws charts from the tables of a results folder.

use std::path::PathBuf;

use super::console::{Outcome, print, tell_notes};
use super::signals::Signals;
use crate::Plot;

const EXAMPLES: &str = "\
Without options, plot draws the folder's standard charts again. With any option, it draws one
chart into a new file and leaves the standard charts alone.

Examples:
  soupstat plot results/figure2
  soupstat plot results/figure2 --to 1000 --interval z
  soupstat plot results/densities --y median_settled_at
  soupstat plot results/figure2 --size 3.4x2.5in --no-caption --out figure.svg
  soupstat plot results/figure2 --log-x --log-y --title Decay --out decay.svg";

const WHAT: &str = "What to draw";
const AXES: &str = "Axes and intervals";
const LOOK: &str = "Text and size";

/// Draw charts from the tables of a results folder, without simulating
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// A .png or .svg file. A name without an ending gives both [default: in DIR, named after the
    /// options]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Do not print the names of the files written
    #[arg(long, short)]
    quiet: bool,
    /// The chart: population, activity, unrest, damage, occupancy, settling, sweep, mean_density,
    /// mean_activity, census, avalanches or histogram [default: population, or sweep if --x or --y
    /// needs it]
    #[arg(long, value_name = "NAME", help_heading = WHAT)]
    chart: Option<String>,
    /// The values to draw. For a chart over time: population, density or a measure. For a sweep: an
    /// estimate in conditions.csv. For a histogram: a column of runs.csv
    #[arg(long, value_name = "COLUMN", help_heading = WHAT)]
    y: Option<String>,
    /// The swept setting on a sweep's horizontal axis
    #[arg(long, value_name = "NAME", help_heading = WHAT)]
    x: Option<String>,
    /// Draw only these conditions, given as a number (3), a list (0,2) or a range (0:5)
    #[arg(long, value_name = "LIST", allow_negative_numbers = true, help_heading = WHAT)]
    condition: Option<String>,
    /// The first generation to draw
    #[arg(long, value_name = "GENERATION", allow_negative_numbers = true, help_heading = WHAT)]
    from: Option<String>,
    /// The last generation to draw
    #[arg(long, value_name = "GENERATION", allow_negative_numbers = true, help_heading = WHAT)]
    to: Option<String>,
    /// Make the horizontal axis logarithmic
    #[arg(long, help_heading = AXES)]
    log_x: bool,
    /// Make the vertical axis logarithmic
    #[arg(long, help_heading = AXES)]
    log_y: bool,
    /// The range of the vertical axis, or of the colours of a heat map or an occupancy chart
    #[arg(long, value_name = "LOW:HIGH", allow_hyphen_values = true, help_heading = AXES)]
    y_range: Option<String>,
    /// What the ribbon shows: interval or quantiles [default: interval]
    #[arg(long, value_name = "KIND", help_heading = AXES)]
    band: Option<String>,
    /// The kind of confidence interval: t (Student) or z (normal) [default: the experiment's]
    #[arg(long, value_name = "KIND", help_heading = AXES)]
    interval: Option<String>,
    /// The confidence level, such as 0.99 [default: the experiment's]
    #[arg(long, value_name = "P", help_heading = AXES)]
    confidence: Option<String>,
    /// The chart's title
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, help_heading = LOOK)]
    title: Option<String>,
    /// The label of the horizontal axis
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, help_heading = LOOK)]
    x_label: Option<String>,
    /// The label of the vertical axis
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, help_heading = LOOK)]
    y_label: Option<String>,
    /// Leave out the caption
    #[arg(long, help_heading = LOOK)]
    no_caption: bool,
    /// The chart's size in pixels, or on paper as in 3.4x2.5in or 8.6x6cm [default: 1600x1000]
    #[arg(long, value_name = "WxH", help_heading = LOOK)]
    size: Option<String>,
    /// The size of all text [default: 8 for a size on paper]
    #[arg(long, value_name = "POINTS", help_heading = LOOK)]
    font_size: Option<String>,
    /// A PNG's pixels per inch [default: 300 for a size on paper]
    #[arg(long, value_name = "N", help_heading = LOOK)]
    dpi: Option<String>,
}

pub(crate) fn plot(args: Args) -> Outcome {
    let options = [
        ("chart", args.chart),
        ("y", args.y),
        ("x", args.x),
        ("condition", args.condition),
        ("from", args.from),
        ("to", args.to),
        ("y-range", args.y_range),
        ("band", args.band),
        ("interval", args.interval),
        ("confidence", args.confidence),
        ("title", args.title),
        ("x-label", args.x_label),
        ("y-label", args.y_label),
        ("size", args.size),
        ("font-size", args.font_size),
        ("dpi", args.dpi),
        ("no-caption", Some(args.no_caption.to_string())),
    ];
    let mut plot = Plot::new().log_axes(args.log_x, args.log_y);
    for (option, value) in options {
        if let Some(value) = value {
            plot = plot.set(option, &value)?;
        }
    }
    if let Some(file) = args.out {
        plot = plot.file(file);
    }
    // Signals are caught only once the writing of files begins. Until then Ctrl-C can safely end
    // the command at once, but afterwards it would leave half-written files behind.
    let mut signals = None;
    let plotted = plot.draw_announcing(&args.folder, || signals = Signals::catch().ok())?;
    tell_notes(&plotted.notes);
    if !args.quiet {
        plotted.files.iter().try_for_each(|file| print(file.display()))?;
    }
    signals.map_or(Ok(()), |signals| signals.check())
}
