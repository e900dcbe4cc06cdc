//! Renders one run as a GIF for `Results.animate`, with the options of `soupstat show`.

use std::time::Duration;
use std::{env, fs};

use soupstat_message::{IoContext, Result, Stop};

use super::keywords::Keywords;
use crate::{GifWriter, Simulation};

/// The default time between frames, as in `soupstat show`.
const USUAL_DELAY: Duration = Duration::from_millis(50);

/// Returns the bytes of a GIF of `simulation`. `generations` is the length of the run, and the GIF
/// goes on to its end unless the keyword `generations` is given.
pub(super) fn gif(
    mut simulation: Simulation,
    generations: u64,
    keywords: &Keywords,
    stop: &dyn Stop,
) -> Result<Vec<u8>> {
    let start = keywords.whole("start")?.unwrap_or(0);
    let rest = generations.saturating_sub(start).max(1);
    let end = Simulation::end_of(start, keywords.positive("generations")?.unwrap_or(rest))?;
    let shown = (start..end).step_by(keywords.positive("every")?.unwrap_or(1) as usize);
    let scale = keywords.positive("scale")?.map(|scale| scale as u32);
    let delay = keywords.seconds("delay")?.unwrap_or(USUAL_DELAY);

    simulation.advance_until_stopped(start, stop)?;
    let view = simulation.view_until_stopped(shown.clone(), stop)?;
    let folder = tempfile::tempdir().trying_to("write to", &env::temp_dir())?;
    let path = folder.path().join("run.gif");
    let mut gif = GifWriter::create(&path, view, scale, delay)?;
    for generation in shown {
        simulation.advance_until_stopped(generation, stop)?;
        gif.add(&simulation.world())?;
    }
    gif.finish()?;
    fs::read(&path).trying_to("read", &path)
}
