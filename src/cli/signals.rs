//! Ctrl-C, SIGTERM and SIGHUP ask a command to stop. A second Ctrl-C ends it at once.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::console::{Failure, Outcome};

pub(crate) struct Signals {
    pub(crate) stop: Arc<AtomicBool>,
    last: Arc<AtomicUsize>,
}

impl Signals {
    pub(crate) fn catch() -> Outcome<Self> {
        let signals = Self { stop: Arc::default(), last: Arc::default() };
        // This comes first, so that the first Ctrl-C finds the flag still unset.
        flag::register_conditional_shutdown(SIGINT, 128 + SIGINT, signals.stop.clone())?;
        for signal in [SIGINT, SIGTERM].into_iter().chain(hangup()) {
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

/// SIGHUP, unless `nohup` has set it to be ignored, which catching it would undo.
#[cfg(unix)]
fn hangup() -> Option<i32> {
    use std::io::{IsTerminal, stderr, stdout};

    use signal_hook::consts::SIGHUP;

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let is_ignored = match ignored.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()) {
        Some(mask) => mask >> (SIGHUP - 1) & 1 == 1,
        // Only Linux tells. Elsewhere, nohup shows in that it takes the output off the terminal.
        None => !stdout().is_terminal() && !stderr().is_terminal(),
    };
    (!is_ignored).then_some(SIGHUP)
}

#[cfg(not(unix))]
fn hangup() -> Option<i32> {
    None
}
