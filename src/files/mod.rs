//! The user's own files: reading patterns, stacks and text from paths, and saving worlds.

mod order;
mod pattern;
mod save;
pub(crate) mod text;

pub(crate) use order::files_in_natural_order;
pub(crate) use pattern::read_stack;
