//! Reads the user's own starting worlds (a stack) from numpy's `.npy` and `.npz` files.

mod bits;
mod header;
mod read;
#[cfg(test)]
mod tests;

pub use header::{may_be_pixels, npy_header};
pub use read::{WorldVisitor, read_stack};
pub(crate) use read::{is_numpy, read_one_world};
