//! Turns the tables of an experiment into charts, in memory.
//!
//! ```text
//! study, design  →  view       →  figures      →  sketch
//! the numbers, and  what one      a module for    fitted to a page,
//! what was run      request sees  each chart      then PNG or SVG
//! ```
//!
//! Charts read results only through `analysis`, and `review` writes them to files.

mod avalanches;
mod axes;
mod bins;
mod census;
mod chart;
mod design;
mod difference;
mod estimate;
mod figures;
mod guide;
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

pub use self::chart::Chart;
pub use self::request::Plot;
pub(crate) use self::sketch::{PictureFormat, Sketch, Sketches, nothing_to_draw};
