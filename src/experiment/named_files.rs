//! The files that settings can name.

use soupstat_message::{Result, excerpt, refuse};

use super::worlds::Worlds;
use crate::pattern::Pattern;
use crate::stack::Stack;

/// Opens what the settings `pattern` and `worlds` name. An experiment reads no file in any other way.
pub(crate) trait Files {
    /// Finds a built-in pattern, an apgcode or a file.
    fn pattern(&self, name: &str) -> Result<Pattern>;

    fn worlds(&self, name: &str) -> Result<Worlds>;

    /// Refers to the saved stack that prints as `identity`.
    fn stack(&self, identity: &str) -> Result<Stack>;
}

/// Serves settings that must not name a file, for lack of a disk or of trust.
pub(crate) struct NoFiles;

impl Files for NoFiles {
    fn pattern(&self, name: &str) -> Result<Pattern> {
        Pattern::named(name)
    }

    fn worlds(&self, name: &str) -> Result<Worlds> {
        refuse!("\"{}\" names a file, and no file can be read here", excerpt(name))
    }

    fn stack(&self, _: &str) -> Result<Stack> {
        refuse!("the starting worlds lie in a file, and no file can be read here")
    }
}
