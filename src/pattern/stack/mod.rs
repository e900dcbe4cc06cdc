//! Reads the user's own starting worlds (a stack) from numpy's `.npy` and `.npz` files, and from
//! folders of pattern files.

mod bits;
mod folder;
mod header;
mod read;
#[cfg(test)]
mod tests;

pub(crate) use folder::files_in_natural_order;
pub(crate) use header::{may_be_pixels, npy_header};
pub(crate) use read::read_stack;
pub(super) use read::{is_numpy, read_one_world};
