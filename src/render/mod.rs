//! Pictures: charts of results, and frames of worlds.

pub(crate) mod chart;
mod frames;

pub use self::frames::{GifWriter, PngFrames};
