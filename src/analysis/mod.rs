//! Draws conclusions from finished tables. Nothing here simulates, and the same tables always give
//! the same numbers. Only whole runs count as independent, never the generations of one run.
//!
//! ```text
//! tables      →  study         →  over_time        →  difference  →  method
//! of folders,    several, with    means and series    paired, or     auto, t, z,
//! or in memory   one numbering    at generations      Welch's        bootstrap, band
//! ```
//!
//! `compare` asks those for its rows. `of_conditions` gives one number for each condition, and
//! `groups` takes values that are in no table. The loops that resample are in `soupstat_stats`.
//!
//! Nothing here opens a file. `review` supplies the tables of folders.

mod columns;
mod compare;
mod difference;
#[cfg(feature = "python")]
mod groups;
mod method;
mod of_conditions;
mod over_time;
mod series;
mod statistic;
mod study;
mod tables;

#[cfg(feature = "python")]
pub(crate) use self::columns::OwnColumn;
pub(crate) use self::compare::{COMPARISON_HEADER, may_follow_comparison_header};
pub use self::compare::{Compare, Comparison};
#[cfg(feature = "python")]
pub(crate) use self::groups::Groups;
pub(crate) use self::method::{Method, note_on_open_ends};
pub(crate) use self::of_conditions::{
    EstimateKind, FINAL, MEAN_LIFESPAN, MEDIAN_LIFESPAN, OfConditions, interval_columns,
};
pub(crate) use self::over_time::OverTime;
pub(crate) use self::statistic::{Converter, Statistic, TableMean};
pub(crate) use self::study::{Member, Study};
pub(crate) use self::tables::{Tables, Visitor};
