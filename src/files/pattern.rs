//! Reading a pattern, or a stack of starting worlds, from a path.

use std::fs::File;
use std::path::Path;

use soupstat_engine::census;
use soupstat_message::{Explain, IoContext, Result};
use soupstat_pattern::WorldVisitor;

use super::text;
use crate::pattern::Pattern;

impl Pattern {
    /// Reads a file, as [`Pattern::read`] does.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = text::read_bytes(path)?;
        let file = path.display().to_string();
        let contents = soupstat_pattern::read_bytes(bytes, &file);
        let name = path.file_name().unwrap_or_default().display().to_string();
        Ok(Self::new(name, contents.map_err(|error| error.within(&file))?))
    }

    /// Finds a built-in pattern, an apgcode or else a file. A relative path starts from `base`.
    pub(crate) fn find(name: &str, base: &Path) -> Result<Self> {
        let path = base.join(name);
        let is_file = name.contains(['.', '/', '\\']) || path.is_file();
        match Self::named(name) {
            Ok(_) if census::is_apgcode(name) && is_file => Self::from_file(path),
            Err(_) if is_file => Self::from_file(path),
            named => named,
        }
    }
}

/// Calls `visit` with each world of a `.npy` or `.npz` file, in order.
pub(crate) fn read_stack(path: &Path, visit: WorldVisitor) -> Result<()> {
    let file = File::open(path).trying_to("read", path)?;
    soupstat_pattern::read_stack(file, &path.display().to_string(), visit)
}
