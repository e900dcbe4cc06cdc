//! What a census counts.

use std::rc::Rc;

/// The code of what is still changing.
pub const ACTIVE: &str = "active";
/// The code of what repeats only thanks to the boundary.
pub const EDGE: &str = "edge";

/// An object's code and its live cells.
pub type Object = (Rc<str>, u64);
