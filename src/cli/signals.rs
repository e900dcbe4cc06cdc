//! Ctrl-C and SIGTERM ask a command to stop. A second Ctrl-C ends it at once.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::console::{Failure, Outcome};

pub(crate) struct Signals {
    pub(crate) stop: Arc<AtomicBool>,
    last: Arc<AtomicUsize>,
}

impl Signals {
    pub(crate) fn catch() -> Outcome<Self> {
        let signals = Self { stop: Arc::default(), last: Arc::default() };
        // This comes first, so that the first Ctrl-C finds the flag still unset.
        flag::register_conditional_shutdown(SIGINT, 128 + SIGINT, signals.stop.clone())?;
        for signal in [SIGINT, SIGTERM] {
            flag::register_usize(signal, signals.last.clone(), signal as usize)?;
            flag::register(signal, signals.stop.clone())?;
        }
        // Caught, a limit on file sizes is an error with a message, like a full disk.
        #[cfg(unix)]
        flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
        Ok(signals)
    }

    /// Fails once a signal has come.
    pub(crate) fn check(&self) -> Outcome {
        match self.last.load(SeqCst) {
            0 => Ok(()),
            signal => Err(Failure::Interrupted(signal as u8)),
        }
    }
}
