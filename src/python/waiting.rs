//! Runs long work on a background thread, while Python's thread waits without the GIL and checks
//! for signals. Ctrl-C is therefore answered promptly, even if the work never checks its stop flag.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use soupstat_message::{Result, system_error};

use crate::system::threads;

/// How long Python's thread waits between checks for signals.
const POLL: Duration = Duration::from_millis(50);
/// The background thread's stack size, which matches the usual main thread of the command.
const STACK_BYTES: usize = 8 << 20;
/// How many items may wait in the channel before the work blocks.
const ITEMS_AHEAD: usize = 2;

pub(super) type StopFlag = Arc<AtomicBool>;

/// Work on a background thread that sends items to Python. Dropping this asks the work to stop.
pub(super) struct BackgroundWork<T> {
    items: Mutex<Receiver<Result<T>>>,
    stop: StopFlag,
}

impl<T: Send + 'static> BackgroundWork<T> {
    pub(super) fn start(
        work: impl FnOnce(&StopFlag, &SyncSender<Result<T>>) + Send + 'static,
    ) -> Result<Self> {
        let (sender, receiver) = mpsc::sync_channel(ITEMS_AHEAD);
        let stop = StopFlag::default();
        let background = Self { items: Mutex::new(receiver), stop: stop.clone() };
        let thread = thread::Builder::new().name("soupstat".into()).stack_size(STACK_BYTES);
        match thread.spawn(move || work(&stop, &sender)) {
            Ok(_) => Ok(background),
            Err(cause) => Err(system_error(format!("cannot start a thread: {cause}"))),
        }
    }

    /// Starts work that sends a single item, its result.
    pub(super) fn of_one(
        work: impl FnOnce(&StopFlag) -> Result<T> + Send + 'static,
    ) -> Result<Self> {
        Self::start(|stop, sender| drop(sender.send(work(stop))))
    }

    pub(super) fn stop(&self) {
        self.stop.store(true, Relaxed);
    }

    /// Waits up to [`POLL`] for the next item, and returns `None` if none came.
    pub(super) fn poll(&self, py: Python) -> PyResult<Option<T>> {
        let receive =
            || self.items.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(POLL);
        match py.detach(receive) {
            Ok(item) => Ok(Some(item?)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => {
                Err(PyRuntimeError::new_err("the work ended early, which is a bug in soupstat"))
            }
        }
    }

    /// Waits for the next item. Fails if a signal handler raises an exception, as Ctrl-C does.
    pub(super) fn next(&self, py: Python) -> PyResult<T> {
        loop {
            if let Some(item) = self.poll(py)? {
                return Ok(item);
            }
            py.check_signals()?;
        }
    }
}

impl<T> Drop for BackgroundWork<T> {
    fn drop(&mut self) {
        self.stop.store(true, Relaxed);
    }
}

/// Runs `work` in the background and returns its result. If a signal handler raises an exception,
/// the work is asked to stop, but is not waited for.
pub(super) fn wait_for<T: Send + 'static>(
    py: Python,
    work: impl FnOnce(&StopFlag) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    BackgroundWork::of_one(work)?.next(py)
}

/// Like [`wait_for`], but inside a new thread pool, for work that steps a world without a pool of
/// its own. Such work would otherwise use rayon's global pool, whose threads a forked process
/// lacks.
pub(super) fn wait_for_pool<T: Send + 'static>(
    py: Python,
    work: impl FnOnce(&StopFlag) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    wait_for(py, |stop| {
        let threads = threads::count(crate::cli::threads_or_granted(None))?;
        threads::with_pool(threads, |pool| pool.install(|| work(stop)))?
    })
}
