//! The one unit of work: a range of one condition's runs, and what comes back from it.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64};

use soupstat_base::error::Error;
use soupstat_engine::Plan;

use crate::results::Part;
use crate::table::Rows;

pub(super) struct Unit {
    pub(super) plan: Arc<Plan>,
    pub(super) condition: usize,
    pub(super) runs: Range<u64>,
    /// How long it is meant to take.
    pub(super) seconds: f64,
    /// If not, the runs were tallied before and only their series are wanted.
    pub(super) is_counted: bool,
    /// Whether these are all the runs that the condition has.
    pub(super) is_whole: bool,
    pub(super) status: Arc<UnitStatus>,
}

/// What the runner and a unit in flight tell each other.
#[derive(Default)]
pub(super) struct UnitStatus {
    /// Its runs are no longer wanted.
    pub(super) cancelled: AtomicBool,
    /// Generations stepped since it last sent any runs.
    pub(super) steps: AtomicU64,
}

/// A unit sends any number of parts, and then its end.
pub(super) enum FromWorker {
    /// If the part is the whole condition, it may come with the rows of the condition's tables.
    Part(Box<Part>, Option<Rows>),
    End(UnitEnd),
    Panic(Box<dyn std::any::Any + Send>),
}

pub(super) struct UnitEnd {
    pub(super) condition: usize,
    pub(super) first_run: u64,
    /// The runs that it had no time to start.
    pub(super) left: Range<u64>,
    pub(super) runs_per_second: f64,
    /// What ended it early, other than a stop, and its first run that is not finished.
    pub(super) failure: Option<(u64, Error)>,
}
