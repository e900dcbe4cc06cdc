//! A range of runs with the same settings that one thread is given (a unit).

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64};

use soupstat_engine::Plan;
use soupstat_message::Error;

pub(crate) struct Unit {
    pub(crate) plan: Arc<Plan>,
    pub(crate) condition: usize,
    pub(crate) runs: Range<u64>,
    /// How long the unit is meant to take.
    pub(crate) seconds: f64,
    /// Whether the runs go into the tally. If false, they were tallied before and are simulated
    /// again only for their series.
    pub(crate) is_counted: bool,
    /// Whether the unit counts all the runs that this job has of the condition.
    pub(crate) is_whole: bool,
    pub(crate) status: Arc<UnitStatus>,
}

/// What the runner and a unit in flight tell each other.
#[derive(Default)]
pub(crate) struct UnitStatus {
    /// Set by the runner when the unit's runs are no longer wanted.
    pub(crate) cancelled: AtomicBool,
    /// How many generations the worker has stepped since it last sent a part.
    pub(crate) steps: AtomicU64,
}

/// A worker's last message about a unit.
pub(crate) struct UnitEnd {
    pub(crate) condition: usize,
    pub(crate) first_run: u64,
    /// The unit's runs that were not started, which go back into the queue.
    pub(crate) left: Range<u64>,
    pub(crate) runs_per_second: f64,
    /// The first unfinished run and the error, if an error other than a stop ended the unit.
    pub(crate) failure: Option<(u64, Error)>,
}
