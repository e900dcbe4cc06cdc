//! Saving a world as a pattern file.

use std::path::Path;

use soupstat_engine::life::Rule;
use soupstat_message::{Result, refuse};
use soupstat_pattern::{plaintext, rle_text};

use crate::system::disk::{self, Draft};
use crate::world::World;

impl World {
    /// Writes the world for Golly or [`Pattern::from_file`](crate::Pattern::from_file). The name
    /// must end in `.rle`, which keeps the rule, boundary and position, or in `.cells`. An existing
    /// file is replaced only if soupstat wrote it.
    pub fn save(&self, path: impl AsRef<Path>, rule: Rule) -> Result<()> {
        save(self, path.as_ref(), rule, None)
    }

    /// Saves the world as [`World::save`] does. An `.rle` file also records the generation.
    pub(crate) fn save_generation(
        &self,
        path: impl AsRef<Path>,
        rule: Rule,
        generation: u64,
    ) -> Result<()> {
        save(self, path.as_ref(), rule, Some(generation))
    }

    /// Fails if [`World::save`] would refuse this path. Call it before long work.
    pub fn check_save(path: impl AsRef<Path>) -> Result<()> {
        is_rle(path.as_ref()).and_then(|_| disk::refuse_if_foreign(path.as_ref()))
    }
}

fn save(world: &World, path: &Path, rule: Rule, generation: Option<u64>) -> Result<()> {
    let text = if is_rle(path)? {
        rle_text(&world.cells, world.grid, rule, generation)
    } else {
        plaintext(&world.cells, world.bounds())?
    };
    Draft::beside_users_files(path)?.finish_with(text.as_bytes())
}

/// Whether a name asks for RLE, rather than plaintext.
fn is_rle(path: &Path) -> Result<bool> {
    match path.extension().map(|ending| ending.to_ascii_lowercase()) {
        Some(ending) if ending == "rle" || ending == "cells" => Ok(ending == "rle"),
        _ => {
            refuse!("cannot tell the format of {}; end its name in .rle or .cells", path.display())
        }
    }
}
