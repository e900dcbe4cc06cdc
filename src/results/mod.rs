//! A results folder: its tables, and the state that resuming, extending and merging need.
//!
//! ```text
//! experiment.toml, *.csv, charts   what users read
//! UNFINISHED.txt                   there until all runs are in the tables
//! .soupstat/manifest.toml          the experiment, and a checksum of each table
//! .soupstat/sums.bin               each condition's exact sums
//! .soupstat/work/                  tables that are being written, and their last checkpoint
//! ```

mod folder;
mod holding;
mod manifest;
mod number;
mod pieces;
mod read;
mod rows;
mod table;
mod writer;

pub(crate) use folder::Folder;
pub(crate) use holding::Holding;
pub(crate) use manifest::Manifest;
pub(crate) use pieces::{Inheritance, Source};
pub(crate) use read::{
    CensusRow, ConditionRow, PopulationRow, SummaryRow, read_conditions, read_rows,
};
pub(crate) use rows::{Closing, Rows};
pub(crate) use table::{Integrity, Table};
pub(crate) use writer::Writer;
