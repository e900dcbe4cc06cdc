//! Lets a long census be stopped.

use std::cell::Cell;

/// About a millisecond, in units of a cell or a word that is looked at.
const WORK_BETWEEN_POLLS: u64 = 50_000;

#[derive(Debug)]
pub(super) struct Stopped;

pub(super) type OrStopped<T> = Result<T, Stopped>;

/// Asks the caller now and then whether to go on.
pub(super) struct Poll<'a> {
    go_on: &'a dyn Fn() -> bool,
    work: Cell<u64>,
}

impl<'a> Poll<'a> {
    /// The first work that is reported leads to a question.
    pub(super) fn new(go_on: &'a dyn Fn() -> bool) -> Self {
        Self { go_on, work: Cell::new(WORK_BETWEEN_POLLS) }
    }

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
