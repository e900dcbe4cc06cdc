//! What a census counts.

use std::rc::Rc;

/// The code for cells that are still changing.
pub const ACTIVE: &str = "active";
/// The code for cells that repeat only thanks to the boundary.
pub const EDGE: &str = "edge";

/// An object's code and its number of live cells.
pub type Object = (Rc<str>, u64);
