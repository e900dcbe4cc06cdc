//! Ctrl-C, SIGTERM and SIGHUP ask a command to stop. A second Ctrl-C ends it at once.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use signal_hook::consts::SIGINT;

use super::console::{Failure, Outcome};

pub(crate) struct Signals {
    /// Set by the first signal. Jobs and replays take it as their stop flag.
    pub(crate) stop: Arc<AtomicBool>,
    /// The number of the latest signal, or 0 if none has arrived.
    last: Arc<AtomicUsize>,
}

impl Signals {
    #[cfg(unix)]
    pub(crate) fn catch() -> Outcome<Self> {
        use signal_hook::consts::{SIGTERM, SIGXFSZ};
        use signal_hook::flag;

        let signals = Self { stop: Arc::default(), last: Arc::default() };
        // This handler exits if `stop` is already set. Handlers run in the order of registration,
        // so the first Ctrl-C reaches this one before `stop` is set.
        flag::register_conditional_shutdown(SIGINT, 128 + SIGINT, signals.stop.clone())?;
        for signal in [SIGINT, SIGTERM].into_iter().chain(hangup()) {
            flag::register_usize(signal, signals.last.clone(), signal as usize)?;
            flag::register(signal, signals.stop.clone())?;
        }
        // SIGXFSZ would kill the process at the file size limit (`ulimit -f`). Catching it turns
        // that into an ordinary write error with a message.
        flag::register(SIGXFSZ, Arc::default())?;
        Ok(signals)
    }

    /// Windows has no signals, so this asks the console for Ctrl-C and Ctrl-Break. The C library's
    /// imitation of signals would miss the second, and under Wine it crashes on the first.
    #[cfg(windows)]
    pub(crate) fn catch() -> Outcome<Self> {
        use std::sync::{Mutex, PoisonError};

        // A process can set only one handler, which therefore serves the latest command.
        static LATEST: Mutex<Option<Signals>> = Mutex::new(None);
        let latest = || LATEST.lock().unwrap_or_else(PoisonError::into_inner);
        let handler = move || {
            if let Some(signals) = &*latest() {
                signals.last.store(SIGINT as usize, SeqCst);
                if signals.stop.swap(true, SeqCst) {
                    std::process::exit(128 + SIGINT);
                }
            }
        };
        let signals = Self { stop: Arc::default(), last: Arc::default() };
        let shared = Self { stop: signals.stop.clone(), last: signals.last.clone() };
        if latest().replace(shared).is_none() {
            ctrlc::set_handler(handler)
                .map_err(|cause| Failure::System(format!("cannot catch Ctrl-C: {cause}")))?;
        }
        Ok(signals)
    }

    /// Fails with [`Failure::Interrupted`] once a signal has arrived.
    pub(crate) fn check(&self) -> Outcome {
        match self.last.load(SeqCst) {
            0 => Ok(()),
            signal => Err(Failure::Interrupted(signal as u8)),
        }
    }
}

/// Returns SIGHUP if it is to be caught. Under `nohup` it is ignored, which a handler would undo.
#[cfg(unix)]
fn hangup() -> Option<i32> {
    use std::io::{IsTerminal, stderr, stdout};

    use signal_hook::consts::SIGHUP;

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let is_ignored = match ignored.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()) {
        Some(mask) => mask >> (SIGHUP - 1) & 1 == 1,
        // Only Linux lists the ignored signals. Elsewhere, assume `nohup` if no output goes to a
        // terminal, since `nohup` redirects it.
        None => !stdout().is_terminal() && !stderr().is_terminal(),
    };
    (!is_ignored).then_some(SIGHUP)
}
