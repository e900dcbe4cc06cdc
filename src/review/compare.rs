//! Compares results folders, and saves a comparison.

use std::path::Path;

use soupstat_message::Result;
use soupstat_stats::Progress;

use super::pool::in_own_pool;
use super::table_file;
use crate::analysis::{Compare, Comparison, Study};

impl Compare {
    /// Compares the conditions of results folders, which are numbered on in the order given.
    pub fn of_folders(
        &self,
        folders: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Comparison> {
        let folders: Vec<_> = folders.into_iter().collect();
        let folders: Vec<_> = folders.iter().map(AsRef::as_ref).collect();
        let stop = &*self.stop;
        in_own_pool(None, || self.of_study(&Study::open(&folders, stop)?, stop, Progress::hidden()))
    }
}

impl Comparison {
    /// Writes the table to a `.csv` file. The only file that this replaces is the table of an
    /// earlier comparison.
    pub fn write_to(&self, file: impl AsRef<Path>) -> Result<()> {
        table_file::COMPARISON.write(file.as_ref(), self.table().to_csv().as_bytes())
    }

    /// Fails unless a comparison may be written to this file.
    #[cfg(feature = "cli")]
    pub(crate) fn check_file(file: &Path) -> Result<()> {
        table_file::COMPARISON.check(file)
    }
}
