//! How long work learns that it should end early.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::error::{Result, stop_error};

/// A request to stop, which may come at any time. Long work looks at it every few milliseconds, and
/// then gives up with an error for which [`Error::is_stop`](crate::Error::is_stop) holds.
pub trait Stop: Sync {
    /// Whether the work should end now.
    fn is_asked(&self) -> bool;

    /// Fails if the work should end now.
    fn check(&self) -> Result<()> {
        if self.is_asked() { Err(stop_error()) } else { Ok(()) }
    }
}

/// The stop of work that always runs to its end.
pub struct Never;

impl Stop for Never {
    fn is_asked(&self) -> bool {
        false
    }
}

/// A flag asks for a stop once it is set.
impl Stop for AtomicBool {
    fn is_asked(&self) -> bool {
        self.load(Relaxed)
    }
}

/// A function asks for a stop by returning true.
impl<F: Fn() -> bool + Sync> Stop for F {
    fn is_asked(&self) -> bool {
        self()
    }
}
