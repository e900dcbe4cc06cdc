//! The objects that a census of a world counts, such as still lifes, oscillators and spaceships.

use std::rc::Rc;

/// The code for cells that are still changing.
pub const ACTIVE: &str = "active";
/// The code for cells that repeat only thanks to the boundary.
pub const EDGE: &str = "edge";

/// An object's code and its number of live cells.
pub type Object = (Rc<str>, u64);
