//! Lets a long count of a world's objects (a census) be stopped.

use std::cell::Cell;

/// About a millisecond of work, counted in cells or words that are looked at.
const WORK_BETWEEN_POLLS: u64 = 50_000;

/// The caller asked the census to stop.
#[derive(Debug)]
pub(super) struct Stopped;

pub(super) type OrStopped<T> = Result<T, Stopped>;

/// Asks the caller now and then whether to go on.
pub(super) struct Poll<'a> {
    go_on: &'a dyn Fn() -> bool,
    work: Cell<u64>,
}

impl<'a> Poll<'a> {
    /// The count starts full, so that the first call of `after` asks at once.
    pub(super) fn new(go_on: &'a dyn Fn() -> bool) -> Self {
        Self { go_on, work: Cell::new(WORK_BETWEEN_POLLS) }
    }

    /// Counts some finished work, and asks whether to go on once enough has added up.
    #[inline]
    pub(super) fn after(&self, work: u64) -> OrStopped<()> {
        self.work.set(self.work.get() + work);
        if self.work.get() < WORK_BETWEEN_POLLS {
            return Ok(());
        }
        self.work.set(0);
        if (self.go_on)() { Ok(()) } else { Err(Stopped) }
    }
}
