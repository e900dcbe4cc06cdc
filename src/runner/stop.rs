//! Whether a job was asked to stop, and how long ago.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use soupstat_message::Stop;

/// A job's stop. It remembers when it was first asked, because the runs end at once, but saving the
/// finished ones may go on for a short while after that.
#[derive(Clone, Debug, Default)]
pub(crate) struct JobStop {
    /// The caller's flag, which the job reads and never sets.
    flag: Arc<AtomicBool>,
    /// When the job first noticed the stop.
    noticed: Arc<OnceLock<Instant>>,
}

impl JobStop {
    pub(crate) fn by(flag: Arc<AtomicBool>) -> Self {
        Self { flag, noticed: Arc::default() }
    }

    pub(crate) fn ask(&self) {
        self.noticed.get_or_init(Instant::now);
    }

    /// A stop that is asked `delay` after this one.
    pub(crate) fn delayed(&self, delay: Duration) -> impl Stop {
        move || self.is_asked() && self.noticed.get().is_some_and(|asked| asked.elapsed() > delay)
    }
}

impl Stop for JobStop {
    fn is_asked(&self) -> bool {
        if self.flag.is_asked() {
            self.ask();
        }
        self.noticed.get().is_some()
    }
}
