//! The objects that a census of a world counts, such as still lifes, oscillators and spaceships.

use std::rc::Rc;

/// The code for cells that are still changing.
pub const ACTIVE: &str = "active";
/// The code for cells that repeat only thanks to the boundary.
pub const EDGE: &str = "edge";

/// An object's code and its number of live cells.
pub type Object = (Rc<str>, u64);

/// The period that a code states, such as 15 for `xp15_4r4z4r4` or 5 for `ov_q5`. [`ACTIVE`] and
/// [`EDGE`] state none.
pub(super) fn period(code: &str) -> Option<u32> {
    let kind = code.strip_prefix("ov_").or(code.strip_prefix('x'))?.split('_').next()?;
    if kind.starts_with('s') { Some(1) } else { kind.get(1..)?.parse().ok() }
}

/// The period after which all objects are as they were, apart from the places of spaceships. None
/// if anything is still changing.
pub(crate) fn period_of_all(objects: &[Object]) -> Option<u32> {
    objects.iter().try_fold(1, |so_far, (code, _)| common_period(so_far, period(code)?))
}

/// The least common multiple of two periods, unless it overflows.
pub(crate) fn common_period(a: u32, b: u32) -> Option<u32> {
    (1..=b).map_while(|factor| a.checked_mul(factor)).find(|multiple| multiple.is_multiple_of(b))
}
