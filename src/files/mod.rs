//! The user's own files: experiments, patterns and starting worlds to read, and worlds to save.

mod experiment;
mod frames;
mod order;
mod pattern;
mod save;
mod stack;
pub(crate) mod text;
mod worlds;

pub use self::frames::{GifWriter, PngFrames};
#[cfg(feature = "python")]
pub(crate) use self::stack::StackWriter;
