//! Whether a job was asked to stop, and how long ago.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

#[derive(Debug, Default)]
pub(super) struct Stop {
    /// The caller's flag, which the job reads and never sets.
    flag: Arc<AtomicBool>,
    /// When the job first noticed the stop.
    noticed: OnceLock<Instant>,
}

impl Stop {
    pub(super) fn by(flag: Arc<AtomicBool>) -> Self {
        Self { flag, noticed: OnceLock::new() }
    }

    pub(super) fn cancel(&self) {
        self.noticed.get_or_init(Instant::now);
    }

    #[inline]
    pub(super) fn go_on(&self) -> bool {
        if self.flag.load(Relaxed) {
            self.cancel();
        }
        self.noticed.get().is_none()
    }

    /// Whether a stop was noticed more than `age` ago.
    pub(super) fn is_older_than(&self, age: Duration) -> bool {
        !self.go_on() && self.noticed.get().is_some_and(|noticed| noticed.elapsed() > age)
    }
}
