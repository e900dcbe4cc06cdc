//! `soupstat export`: simulates runs again, and writes their worlds to files.

use std::path::{Path, PathBuf};
use std::time::Instant;

use soupstat_engine::life::golly_note;
use soupstat_message::counted;
use soupstat_message::duration;

use super::console::{Outcome, print, tell, tell_notes};
use super::options::{threads_or_granted, whole};
use super::signals::Signals;
use super::which_world::WhichWorld;
use crate::experiment::NumberList;
use crate::experiment::numbers::window;
use crate::system::disk;
use crate::{Engine, Rect, Simulation};

const EXAMPLES: &str = "\
Examples:
  soupstat export --from results/figure2 --out last.npy
  soupstat export --size 64 --run 0:999 --generation 0,100 --out pairs.npy
  soupstat export --size 16 --boundary plane --run 0:99 --window -56,-56,128x128 --out ash.npy
  soupstat export --from results/figure2 --run 11 --generation 0:2000:500 --out run11";

/// The most items that `--run` or `--generation` may list, since the list is held in memory.
const MAX_LISTED: u64 = 2_000_000;

/// Parses a list of numbers up to `most`. With `joins_consecutive`, a range with step 1 counts as
/// one item, because a replay stores consecutive runs as a range.
fn list(text: &str, most: u64, joins_consecutive: bool) -> Result<NumberList, String> {
    let list = NumberList::parse(text, most).map_err(|error| error.to_string())?;
    let count = |&(first, last, step): &(u64, u64, u64)| {
        if joins_consecutive && step == 1 { 1 } else { (last - first) / step + 1 }
    };
    if list.0.iter().map(count).sum::<u64>() > MAX_LISTED {
        return Err(
            "the list has more than two million numbers; split it over several exports".into()
        );
    }
    Ok(list)
}

fn runs(text: &str) -> Result<NumberList, String> {
    list(text, crate::limits::RUNS, true)
}

fn generations(text: &str) -> Result<NumberList, String> {
    list(text, Simulation::MAX_GENERATIONS - 1, false)
}

/// Simulate runs again, and write their worlds as a numpy array or as RLE files
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A .npy file for one array of booleans, or a folder for one .rle file per world
    #[arg(long, value_name = "FILE.npy|DIR")]
    out: PathBuf,
    /// The runs to export: a list such as 3,7 or a range such as 0:999 [default: all]
    #[arg(long, value_name = "K", value_parser = runs, allow_negative_numbers = true)]
    run: Option<NumberList>,
    /// The generations to export: a list or a range [default: the last]
    #[arg(long, value_name = "G", value_parser = generations, allow_negative_numbers = true)]
    generation: Option<NumberList>,
    /// Export only this rectangle of each world. Required for a .npy file on the plane
    #[arg(long, value_name = "X,Y,WxH", value_parser = window, allow_hyphen_values = true)]
    window: Option<Rect>,
    /// How many threads simulate [default: all, or those that Slurm grants]
    #[arg(long, value_name = "N", value_parser = whole, allow_negative_numbers = true)]
    threads: Option<u64>,
    /// The vector instructions to use: auto, avx512, avx2, neon or portable
    #[arg(long, default_value = "auto")]
    engine: Engine,
    /// Print only notes and errors
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    world: WhichWorld,
}

pub(crate) fn export(args: Args) -> Outcome {
    let start = Instant::now();
    if args.engine == Engine::Gpu {
        tell("note: export runs on the CPU, whatever the --engine");
    }
    let mut replay = args.world.replay()?.engine(args.engine);
    if let Some(runs) = args.run {
        replay = replay.runs(runs.each());
    }
    if let Some(generations) = args.generation {
        replay = replay.generations(generations.each());
    }
    if let Some(threads) = threads_or_granted(args.threads) {
        replay = replay.threads(threads);
    }
    // Signals are caught from here on, so that Ctrl-C does not leave a half-written file.
    let signals = Signals::catch()?;
    let replay = replay.stop_flag(signals.stop.clone());
    let exported = replay.export(&args.out, args.window);
    signals.check()?;
    let exported = exported?;
    let worlds = counted(exported, "world");
    let condition = replay.experiment().conditions().nth(args.world.condition());
    if args.out.is_dir() {
        tell_notes(note_on_other_files(&args.out, exported).as_slice());
        tell_notes(condition.and_then(|condition| golly_note(condition.rule)).as_slice());
    }
    if !args.quiet {
        print(format!(
            "Wrote {worlds} to {} in {}.",
            args.out.display(),
            duration(start.elapsed())
        ))?;
    }
    Ok(())
}

/// Returns a note if the folder holds `.rle` files that this export did not write. An earlier
/// export may have left the same runs under names with a different number of digits.
fn note_on_other_files(folder: &Path, exported: u64) -> Option<String> {
    let is_rle = |path: &&PathBuf| path.extension().is_some_and(|ending| ending == "rle");
    let others =
        (disk::entries(folder).iter().filter(is_rle).count() as u64).saturating_sub(exported);
    (others > 0).then(|| {
        format!(
            "{} also holds {}, which --worlds would read as further runs",
            folder.display(),
            counted(others, "other .rle file")
        )
    })
}
