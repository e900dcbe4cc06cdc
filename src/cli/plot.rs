//! `soupstat plot`.

use std::path::PathBuf;

use soupstat::Plot;

use crate::console::{Outcome, print, tell_notes};

const EXAMPLES: &str = "\
Without options it draws the folder's standard charts again. With any, it writes a new file.

Examples:
  soupstat plot results/figure2
  soupstat plot results/figure2 --to 1000 --interval z
  soupstat plot results/figure2 --log-x --log-y --title Decay --out decay.svg";

/// Draw a folder's charts again from its files, without simulating
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// population, settling, sweep, mean_density, mean_activity or census [default: population]
    #[arg(long)]
    chart: Option<String>,
    /// The first generation to draw
    #[arg(long, value_name = "GENERATION", allow_negative_numbers = true)]
    from: Option<String>,
    /// The last generation to draw
    #[arg(long, value_name = "GENERATION", allow_negative_numbers = true)]
    to: Option<String>,
    /// Draw only this condition
    #[arg(long, value_name = "C")]
    condition: Option<String>,
    /// Make the horizontal axis logarithmic
    #[arg(long)]
    log_x: bool,
    /// Make the vertical axis logarithmic
    #[arg(long)]
    log_y: bool,
    /// t or z [default: the experiment's]
    #[arg(long, value_name = "KIND")]
    interval: Option<String>,
    /// The level of the intervals [default: the experiment's]
    #[arg(long, value_name = "P")]
    confidence: Option<String>,
    /// The chart's title
    #[arg(long, allow_hyphen_values = true)]
    title: Option<String>,
    /// The picture's size in pixels [default: 1600x1000]
    #[arg(long, value_name = "WxH")]
    size: Option<String>,
    /// A .png or .svg, or without an ending both [default: in DIR, named after the options]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Do not list the files
    #[arg(long, short)]
    quiet: bool,
}

pub(crate) fn plot(args: Args) -> Outcome {
    let Args {
        folder,
        chart,
        from,
        to,
        condition,
        log_x,
        log_y,
        interval,
        confidence,
        title,
        size,
        out,
        quiet,
    } = args;
    let options = [
        ("chart", chart),
        ("from", from),
        ("to", to),
        ("condition", condition),
        ("interval", interval),
        ("confidence", confidence),
        ("title", title),
        ("size", size),
    ];
    let mut plot = Plot::new().log_axes(log_x, log_y);
    for (option, value) in options.into_iter().filter_map(|(option, value)| Some((option, value?)))
    {
        plot = plot.set(option, &value)?;
    }
    let plotted = out.into_iter().fold(plot, Plot::file).draw(folder)?;
    tell_notes(&plotted.notes);
    plotted.files.iter().filter(|_| !quiet).try_for_each(|file| print(file.display()))
}
