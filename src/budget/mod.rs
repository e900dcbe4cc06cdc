//! The memory and the disk space that a job will need, worked out before its first run. All sizes
//! are in bytes.

mod amount;
mod memory;
mod sharing;
mod tables;

pub(crate) use self::amount::{Amount, Destination};
pub(crate) use self::memory::{CHART_MEMORY, CHART_THREADS, UNIT_ROW_MEMORY, most_passed};
pub(crate) use self::sharing::Budget;
pub(crate) use self::tables::TableSizes;
