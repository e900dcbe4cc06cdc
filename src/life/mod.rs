//! The game itself: cells, rules, grids, starts and chance, with the plain step that defines them.

mod cells;
mod chance;
mod condition;
mod grid;
mod plain;
mod rule;
mod setup;
mod soup;

mod symmetry;
mod timeline;

pub(crate) use cells::{Block, Cells, Point, RowCollector, block_bounds, ones, shifted};
pub(crate) use chance::{Chance, Draws, mix};
pub use condition::Condition;
pub use grid::{Boundary, Rect, Size};
pub(crate) use grid::{Grid, check_reach};
pub use rule::Rule;
pub(crate) use rule::{GollyRule, golly_origin};
pub(crate) use setup::{Setup, Start, StartingWorlds};
pub use symmetry::Symmetry;
pub(crate) use timeline::{Every, Timeline};
