//! An experiment's tables in memory, and its results in words.

mod closing;
mod details;
mod finds;
mod in_memory;
mod lifespans;
pub(crate) mod rows;
mod shard_sums;

pub(crate) use self::closing::closing_lines;
pub(crate) use self::details::{Details, MAX_CONDITIONS_SHOWN};
pub use self::in_memory::Results;
pub(crate) use self::in_memory::check_memory;
pub(crate) use self::lifespans::more_conditions;
pub(crate) use self::shard_sums::ShardSums;
