//! A results folder: an experiment's tables, with the state that resuming needs.
//!
//! ```text
//! experiment.toml, *.csv, charts   what users read
//! worlds-CHECKSUM.bin              a copy of the user's own starting worlds
//! UNFINISHED.txt                   there until all runs are in the tables
//! .soupstat/manifest.toml          the experiment, and a checksum of each table
//! .soupstat/sums.bin               each condition's exact sums
//! .soupstat/work/                  tables that are being written, and their last checkpoint
//! .soupstat/work/growth.toml       the larger experiment, of a growth or an extension
//! .soupstat/earlier-N/             the work of a job that wanted other runs or series
//! .soupstat/ahead.bin              finished runs that wait behind unfinished ones
//! .soupstat/paused/                long runs, saved midway, and the rows of their avalanches
//! ```

mod agreement;
mod ahead;
mod checkpoint;
mod contents;
pub(crate) mod copied;
mod csv_source;
mod details;
mod extent;
mod format1;
mod held;
mod inheritance;
mod layout;
mod links;
mod loading;
mod locked;
mod manifest;
mod outdated;
mod paused;
mod shard_reader;
mod snapshot;
mod source;
mod state_file;
mod stopped_growth;
mod sums;
mod unchecked;
mod undo;
mod writer;

pub(crate) use self::ahead::Ahead;
pub(crate) use self::checkpoint::{Checkpoint, Goal};
pub(crate) use self::contents::Contents;
pub(crate) use self::held::Held;
pub(crate) use self::inheritance::Inheritance;
pub(crate) use self::layout::{Stored, table_path};
pub(crate) use self::locked::Folder;
pub(crate) use self::manifest::{Manifest, State};
pub(crate) use self::outdated::note_on_outdated_runs;
pub(crate) use self::paused::PausedRuns;
pub(crate) use self::shard_reader::{ShardReader, ShardRows};
pub(crate) use self::snapshot::Snapshot;
pub(crate) use self::source::{EarlierRuns, Source, Span};
pub(crate) use self::stopped_growth::StoppedGrowth;
pub(crate) use self::unchecked::Unchecked;
pub(crate) use self::writer::Writer;
