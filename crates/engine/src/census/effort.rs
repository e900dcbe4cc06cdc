//! Counts the work of a census, so that it looks for a stop about once a millisecond.

use std::cell::Cell;

use soupstat_message::{Result, Stop};

/// About a millisecond of work, counted in cells or words that are looked at.
const WORK_BETWEEN_LOOKS: u64 = 50_000;

/// The work that was done since the last look at the stop.
pub(super) struct Effort<'a> {
    stop: &'a dyn Stop,
    work: Cell<u64>,
}

impl<'a> Effort<'a> {
    /// The count starts full, so that a stop which is already asked for ends the census at once.
    pub(super) fn new(stop: &'a dyn Stop) -> Self {
        Self { stop, work: Cell::new(WORK_BETWEEN_LOOKS) }
    }

    /// Counts some finished work. Fails if enough has added up, and a stop is asked for.
    #[inline]
    pub(super) fn add(&self, work: u64) -> Result<()> {
        self.work.set(self.work.get() + work);
        if self.work.get() < WORK_BETWEEN_LOOKS {
            return Ok(());
        }
        self.work.set(0);
        self.stop.check()
    }
}
