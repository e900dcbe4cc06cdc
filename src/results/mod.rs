//! An experiment's tables in memory, and its results in words.
//!
//! A `recorder` turns finished runs into a `part`, which is their sums and `rows`. A `gatherer` joins
//! the parts of all conditions into `Results`.

mod closing;
mod details;
mod finals;
mod finds;
mod gatherer;
mod in_memory;
mod lifespans;
mod notes;
mod part;
mod recorder;
pub(crate) mod rows;
mod shard_sums;

pub(crate) use self::closing::closing_lines;
pub(crate) use self::details::{Details, MAX_CONDITIONS_SHOWN};
pub use self::finals::FinalPopulation;
pub(crate) use self::finds::Place;
pub(crate) use self::gatherer::Gatherer;
pub use self::in_memory::Results;
pub(crate) use self::notes::{cap_note, notes_on};
pub(crate) use self::part::Part;
pub(crate) use self::recorder::{Recorder, Recording};
pub(crate) use self::shard_sums::ShardSums;
