//! Charts, comparisons and reports of results folders, and the files that they are written to.
//!
//! `analysis` and `plot` work in memory. This module hands them the tables of folders, and saves
//! what they return without replacing a file of the user's.

mod chart_files;
mod compare;
mod csv_files;
mod occupant;
mod plot;
mod pool;
#[cfg(feature = "cli")]
pub(crate) mod report;
mod study;
mod table_file;

pub(crate) use self::chart_files::{all_standard_files, standard_files};
pub(crate) use self::occupant::{Occupant, note_on_old_names};
pub use self::plot::Plotted;
#[cfg(feature = "cli")]
pub(crate) use self::pool::in_own_pool;
