//! The game itself: cells, rules, grids, starts and chance, with the plain step that defines them.

mod cells;
mod chance;
mod condition;
mod golly;
mod grid;
mod plain;
mod rule;
mod setup;
mod soup;
mod symmetry;
mod timeline;

pub use cells::{Block, Cells, RowCollector, block_bounds, ones, shifted};
pub use chance::{Chance, Decision, Draws, Odds, gap};
pub use condition::Condition;
pub use golly::{GollyRule, golly_note, golly_origin};
pub use grid::{
    Boundary, Grid, Point, Rect, Size, check_reach, checked_size, padded_cells, words_per_row,
};
pub use rule::Rule;
pub(crate) use rule::{CELL, Family};
pub use setup::{Purpose, Setup, Start, StartingWorlds};
pub use soup::density_digits;
pub use soupstat_stats::splitmix::{GAMMA, MULTIPLIERS, mix};
pub use symmetry::Symmetry;
pub use timeline::{Every, Timeline};
