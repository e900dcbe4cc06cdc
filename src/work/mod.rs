//! Divides an experiment into ranges of runs (units), and puts the finished ones in order.
//!
//! Nothing here starts a thread, so the threads of a job and the workers of the browser page share
//! this code.

mod decided;
mod progress;
mod queue;
mod unit;

pub(crate) use self::decided::Work;
pub use self::progress::Progress;
pub(crate) use self::queue::{ConditionQueue, ExistingRuns};
pub(crate) use self::unit::{Unit, UnitEnd};
