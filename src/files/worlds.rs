//! Collects the user's own starting worlds, which may be too many for memory.

use std::path::Path;

use soupstat_message::{Explain, Result, refuse};

use super::order::files_in_natural_order;
use super::pattern::read_stack;
use super::stack::StackWriter;
use crate::experiment::{Worlds, rows_within};
use crate::pattern::Pattern;
use crate::world::World;

impl Worlds {
    /// Collects bounded worlds of one size, which becomes the experiment's default size. Only their
    /// cells are used, not their boundaries. A large stack goes to a temporary file.
    pub fn new(worlds: impl IntoIterator<Item = World>) -> Result<Self> {
        let mut stack = StackWriter::default();
        for world in worlds {
            let Some(all) = world.grid.extent() else {
                refuse!(
                    "a world on the plane has no size; give it edges, dead or those of a torus"
                );
            };
            stack.add(world.grid.size, &rows_within(&world.cells, all))?;
        }
        Ok(Self::of_stack("worlds".into(), stack.finish()?))
    }

    /// Reads a `.npy` or `.npz` stack (n × height × width, or one world), gzipped or not, or a
    /// folder of pattern files in natural order, with `w2` before `w10`.
    ///
    /// A stack of worlds at most 4 cells wide and at least 5 high could also be an image with colour
    /// channels. An experiment takes it only if it is given the size of those worlds.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let name = path.file_name().map_or("worlds".into(), |name| name.display().to_string());
        if path.is_dir() {
            let patterns = files_in_natural_order(path)?.into_iter().map(Pattern::from_file);
            let patterns = patterns.collect::<Result<_>>()?;
            return Ok(Self::of_patterns(name, patterns, StackWriter::stack));
        }
        let mut stack = StackWriter::default();
        read_stack(path, &mut |size, rows| stack.add(size, rows))?;
        let stack = stack.finish().map_err(|error| error.within(path.display()))?;
        Ok(Self::of_array(name, stack))
    }
}
