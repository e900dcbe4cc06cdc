//! The bytes of a run that is saved midway: a label, the state, and any sums of squares, each in
//! postcard's format.

use std::io::{self, Write};

use postcard::take_from_bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::quantity::Quantity;
use crate::squares::Squares;

/// Folders of format 2 hold saved runs whose readings have this many quantities.
const RELEASED_QUANTITIES: usize = 4;

/// Gives the label under which a state of some `form` is saved. A state holds a count for each
/// quantity, so each new quantity changes the label, and runs that were saved without it start
/// again.
fn label(form: &str) -> String {
    let later = Quantity::ALL[RELEASED_QUANTITIES..].iter().map(|quantity| quantity.name());
    [form].into_iter().chain(later).collect::<Vec<_>>().join(" ")
}

/// Saves a run's state. `form` names the state's type and meaning. Any squares follow the state, so
/// that a run without them keeps the form that folders of format 2 hold.
pub(crate) fn write_state(
    form: &str,
    state: &impl Serialize,
    squares: &Squares,
    to: &mut dyn Write,
) -> io::Result<()> {
    postcard::to_io(&(label(form), state), &mut *to).map_err(io::Error::other)?;
    if let Some(sums) = &squares.0 {
        postcard::to_io(sums, to).map_err(io::Error::other)?;
    }
    Ok(())
}

/// Reads what [`write_state`] wrote. Gives None if the state has another form or cannot be decoded.
pub(crate) fn read_state<T: DeserializeOwned>(form: &str, bytes: &[u8]) -> Option<(T, Squares)> {
    let (saved_as, state) = take_from_bytes::<&str>(bytes).ok()?;
    if saved_as != label(form) {
        return None;
    }
    let (state, rest) = take_from_bytes(state).ok()?;
    let squares = if rest.is_empty() { None } else { Some(postcard::from_bytes(rest).ok()?) };
    Some((state, Squares(squares)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::FinishedRun;

    #[test]
    fn a_state_without_squares_has_the_released_form() {
        let mut bytes = Vec::new();
        write_state("form", &FinishedRun::default(), &Squares::default(), &mut bytes).unwrap();
        // A number, four series, four sums, worlds, a settling, its world and three totals.
        assert_eq!(bytes, [&b"\x04form"[..], &[0; 15]].concat());
        assert_eq!(read_state("form", &bytes), Some((FinishedRun::default(), Squares::default())));
    }
}
