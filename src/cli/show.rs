//! `soupstat show`: animates one run in the terminal, prints its frames, or writes pictures.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use soupstat_engine::life::golly_note;
use soupstat_message::counted;

use super::console::{Failure, Outcome, tell};
use super::options::{positive, seconds, whole};
use super::signals::Signals;
use super::viewer;
use super::which_world::WhichWorld;
use crate::{GifWriter, PngFrames, Rect, Simulation, World};

const EXAMPLES: &str = "\
Keys in a terminal: space pauses, n steps, + and - change the speed, arrows move the view,
f follows the pattern again, and q quits.

Examples:
  soupstat show                                   the soup of run 0
  soupstat show gosper_gun
  soupstat show infinite --size 10x10 --at 2,2 --start 1 --generations 3
  soupstat show --from results/figure2 --run 11 --gif run11.gif
  soupstat show glider.rle --generations 101 --quiet --save later.rle";

/// The largest side of a printed frame, in cells. Only a view of the plane can exceed it.
const MAX_PRINTED_SIDE: u32 = crate::limits::SIDE;

/// Animate one world: a soup, a named pattern or a pattern file
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The number of the run to show, from 0
    #[arg(long, value_name = "K", value_parser = whole, default_value = "0", allow_negative_numbers = true)]
    run: u64,
    /// Show this avalanche of the run, from its flip until it has settled. Needs --from
    #[arg(long, value_name = "J", value_parser = whole, requires = "from", allow_negative_numbers = true)]
    avalanche: Option<u64>,
    /// The first generation shown
    #[arg(long, value_name = "S", value_parser = whole, default_value = "0", allow_negative_numbers = true)]
    start: u64,
    /// How many generations to cover, from --start on [default: 2001, or the rest of the folder's;
    /// in a terminal, until you quit]
    #[arg(long, value_name = "N", value_parser = positive, allow_negative_numbers = true)]
    generations: Option<u64>,
    /// Show only every Kth generation
    #[arg(long, value_name = "K", value_parser = positive, default_value = "1", allow_negative_numbers = true)]
    every: u64,
    /// The time between frames, in a terminal and in a GIF
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "0.05", allow_negative_numbers = true)]
    delay: Duration,
    /// Write a looping GIF, instead of printing
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
    /// Write one PNG per frame, instead of printing
    #[arg(long, value_name = "DIR")]
    frames: Option<PathBuf>,
    /// The width of a cell in pixels [default: enough for a picture of about 400 pixels]
    #[arg(long, value_name = "PIXELS", value_parser = positive, allow_negative_numbers = true)]
    scale: Option<u64>,
    /// Write the last generation shown, as .rle or .cells
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Print no frames, which is useful with --save
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    world: WhichWorld,
}

pub(crate) fn show(args: Args) -> Outcome {
    let replay = args.world.replay()?;
    let (mut simulation, length) = match args.avalanche {
        Some(number) => replay.avalanche_and_length(args.run, number)?,
        None => (replay.simulation(args.run)?, replay.experiment().generations()),
    };
    let draws_pictures = args.gif.is_some() || args.frames.is_some();
    let is_live = !draws_pictures && !args.quiet && viewer::is_available();
    let default_generations = match args.world.from {
        _ if is_live && args.avalanche.is_none() => {
            Simulation::MAX_GENERATIONS.saturating_sub(args.start)
        }
        Some(_) => length.saturating_sub(args.start),
        None => length,
    };
    let end =
        Simulation::end_of(args.start, args.generations.unwrap_or(default_generations.max(1)))?;
    args.save.iter().try_for_each(World::check_save)?;
    let shown = (args.start..end).step_by(args.every as usize);
    // `last` is the last generation shown, which `--every` can put before `end - 1`.
    let last = args.start + (end - 1 - args.start) / args.every * args.every;

    simulation.advance_to(args.start)?;
    if is_live {
        viewer::watch(&mut simulation, last, args.every, args.delay)?;
    } else if draws_pictures {
        draw(&args, &mut simulation, shown, last)?;
    } else if args.quiet {
        simulation.advance_to(last)?;
    } else {
        match print_frames(&mut simulation, shown) {
            Err(Failure::PipeClosed) if args.save.is_some() => simulation.advance_to(last)?,
            Err(Failure::Input(too_wide)) if args.save.is_some() => {
                tell(format!("note: nothing is printed, since {too_wide}"));
                simulation.advance_to(last)?;
            }
            other => other?,
        }
    }
    if let Some(file) = &args.save {
        simulation.world().save_generation(file, simulation.rule(), simulation.generation())?;
        if let Some(note) = golly_note(simulation.rule()) {
            tell(format!("note: {note}"));
        }
    }
    Ok(())
}

/// Prints the generations in `shown` as plain text, with two empty lines between frames.
fn print_frames(simulation: &mut Simulation, shown: impl Iterator<Item = u64> + Clone) -> Outcome {
    let view @ Rect { width, height, .. } = simulation.view_of(shown.clone())?;
    if width.max(height) > MAX_PRINTED_SIDE {
        let remedy = "show fewer generations, or give a --size";
        return Err(Failure::Input(format!(
            "the frames would be {width}x{height} cells, past the limit of {MAX_PRINTED_SIDE} a side; {remedy}"
        )));
    }
    let mut out = BufWriter::new(io::stdout().lock());
    for (index, generation) in shown.enumerate() {
        simulation.advance_to(generation)?;
        write!(out, "{}{}", if index == 0 { "" } else { "\n\n" }, simulation.world().view(view))?;
    }
    Ok(out.flush()?)
}

/// Writes the generations in `shown` as a GIF, as PNG frames, or as both.
fn draw(
    args: &Args,
    simulation: &mut Simulation,
    shown: impl Iterator<Item = u64> + Clone,
    last: u64,
) -> Outcome {
    let (view, scale) = (simulation.view_of(shown.clone())?, args.scale.map(|scale| scale as u32));
    // Signals are caught from here on, so that Ctrl-C does not leave a half-written GIF.
    let signals = Signals::catch()?;
    let mut gif = args
        .gif
        .as_ref()
        .map(|file| GifWriter::create(file, view, scale, args.delay))
        .transpose()?;
    let mut pngs = args
        .frames
        .as_ref()
        .map(|folder| PngFrames::create(folder, view, scale, last))
        .transpose()?;
    for generation in shown.clone() {
        signals.check()?;
        simulation.advance_to(generation)?;
        let world = simulation.world();
        gif.iter_mut().try_for_each(|gif| gif.add(&world))?;
        pngs.iter_mut().try_for_each(|pngs| pngs.add(generation, &world))?;
    }
    gif.map(GifWriter::finish).transpose()?;
    for place in
        args.gif.iter().chain(&args.frames).filter(|_| !args.quiet && io::stderr().is_terminal())
    {
        tell(format!(
            "Wrote {} to {}",
            counted(shown.clone().count() as u64, "frame"),
            place.display()
        ));
    }
    Ok(())
}
