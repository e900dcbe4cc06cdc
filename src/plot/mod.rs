//! Turns the tables of an experiment into charts, in memory.
//!
//! ```text
//! tables, design  →  view  →  figures  →  sketches
//! numbers, and       what one   a file for    fitted to a page,
//! what was run       request    each kind     then PNG or SVG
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
mod histogram;
mod intervals;
mod means;
mod occupancy;
mod options;
mod over_time;
mod ranking;
mod request;
mod setting;
mod settling;
mod sketch;
mod styles;
mod sweep;
pub(crate) mod table;
mod thin;
mod variable;
mod view;
mod words;

pub use self::chart::Chart;
pub use self::request::Plot;
pub(crate) use self::sketch::{PictureFormat, Sketch, Sketches, nothing_to_draw};
