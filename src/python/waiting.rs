//! Long work runs on a thread of its own, while Python's thread waits without the GIL and looks
//! for signals. So Ctrl-C is answered in time even by work that never asks whether to go on.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use soupstat_base::error::{Error, Result};

use crate::threads;

const POLL: Duration = Duration::from_millis(50);
/// What the command's main thread has.
const STACK_BYTES: usize = 8 << 20;
/// The work goes so many items ahead of whoever takes them.
const ITEMS_AHEAD: usize = 2;

pub(super) type StopFlag = Arc<AtomicBool>;

/// Work that sends items. Dropping it asks the work to stop.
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
            Err(cause) => Err(Error::system(format!("cannot start a thread: {cause}"))),
        }
    }

    /// Work whose one item is its result.
    pub(super) fn of_one(
        work: impl FnOnce(&StopFlag) -> Result<T> + Send + 'static,
    ) -> Result<Self> {
        Self::start(|stop, sender| drop(sender.send(work(stop))))
    }

    pub(super) fn stop(&self) {
        self.stop.store(true, Relaxed);
    }

    /// The next item, or none if a moment passes without.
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

    /// The next item, or what a signal's handler raises.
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

/// The result of some work. After a signal, the work is asked to stop and left to itself.
pub(super) fn wait_for<T: Send + 'static>(
    py: Python,
    work: impl FnOnce(&StopFlag) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    BackgroundWork::of_one(work)?.next(py)
}

/// The same, for work that steps a world without threads of its own. It must not use rayon's global
/// pool, whose threads a forked process lacks.
pub(super) fn wait_for_pool<T: Send + 'static>(
    py: Python,
    work: impl FnOnce(&StopFlag) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    wait_for(py, |stop| {
        let threads = threads::count(crate::cli::threads_or_granted(None))?;
        threads::with_pool(threads, |pool| pool.install(|| work(stop)))?
    })
}
