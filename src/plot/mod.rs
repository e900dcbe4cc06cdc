//! Turns the tables of an experiment into charts.
//!
//! ```text
//! tables, design  →  view  →  figures  →  files
//! numbers, and       what one   a file for    names, and
//! what was run       request    each kind     writing
//!                    sees       of chart
//! ```
//!
//! Charts read results only through `analysis`, and only `design` knows how an experiment is
//! described.

mod avalanches;
mod axes;
mod bins;
mod census;
mod chart;
mod design;
mod difference;
mod estimate;
mod figures;
mod files;
mod histogram;
mod intervals;
mod means;
mod occupancy;
mod occupant;
mod options;
mod over_time;
mod ranking;
mod request;
mod setting;
mod settling;
#[cfg(feature = "python")]
mod sketch;
mod styles;
mod sweep;
mod table;
mod thin;
mod variable;
mod view;
mod words;

pub use self::chart::Chart;
pub(crate) use self::files::{all_standard_files, standard_files};
pub(crate) use self::occupant::{Occupant, note_on_old_names};
pub use self::request::{Plot, Plotted};
#[cfg(feature = "python")]
pub(crate) use self::sketch::Sketch;
