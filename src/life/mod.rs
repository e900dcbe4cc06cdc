//! The game itself: cells, rules, grids, soups and chance, with the plain step that defines them.

mod cells;
mod chance;
mod condition;
mod grid;
mod rule;
mod soup;
mod timeline;
mod world;

pub(crate) use cells::{Block, Cells, Point, ones};
pub(crate) use chance::{Chance, Draws, mix};
pub use condition::Condition;
pub(crate) use condition::Setup;
pub use grid::{Boundary, Rect, Size};
pub(crate) use grid::{Grid, check_reach};
pub use rule::Rule;
pub(crate) use rule::{GollyRule, golly_origin};
pub(crate) use soup::Soup;
pub(crate) use timeline::Timeline;
pub use world::World;
