//! Takes back the changes to a folder of a job that fails.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};

use soupstat_message::{IoContext, Result};

use crate::system::disk;

/// The changes that can still be taken back, oldest first.
#[derive(Default)]
pub(super) struct Undo(RefCell<Vec<Change>>);

enum Change {
    /// A small file was written. It had these bytes, or did not exist.
    Written(PathBuf, Option<Vec<u8>>),
    Moved {
        from: PathBuf,
        to: PathBuf,
    },
}

impl Undo {
    /// Notes what a small file holds, before it is written.
    pub(super) fn remember(&self, path: &Path) -> Result<()> {
        let bytes = path.exists().then(|| fs::read(path)).transpose().trying_to("read", path)?;
        self.0.borrow_mut().push(Change::Written(path.into(), bytes));
        Ok(())
    }

    /// Moves a file to a free place. An error names the file as `shown`.
    pub(super) fn rename(&self, from: &Path, to: &Path, shown: &Path) -> Result<()> {
        fs::rename(from, to).trying_to("replace", shown)?;
        self.0.borrow_mut().push(Change::Moved { from: from.into(), to: to.into() });
        Ok(())
    }

    /// Makes all changes so far final.
    pub(super) fn forget(&self) {
        self.0.take();
    }

    /// Takes the changes back, the latest first. Each step leads to a state that a kill could have
    /// left, so the folder is still sound if one of them fails.
    pub(super) fn take_back(&self) -> Result<()> {
        self.0.take().into_iter().rev().try_for_each(|change| match change {
            Change::Written(path, Some(bytes)) => disk::replace(&path, &bytes),
            Change::Written(path, None) => disk::remove(&path),
            Change::Moved { from, to } => fs::rename(to, &from).trying_to("restore", &from),
        })
    }
}
