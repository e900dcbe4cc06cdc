//! Pictures: charts of results, and frames of worlds.

pub(crate) mod chart;
mod frames;

use std::io::{self, Write};

pub use self::frames::{GifWriter, PngFrames};
use crate::disk::SIGNATURE;

/// Writes a signed PNG.
fn write_png(
    to: impl Write,
    (width, height): (u32, u32),
    format: (png::ColorType, png::BitDepth),
    pixels: &[u8],
) -> io::Result<()> {
    let mut encoder = png::Encoder::new(to, width, height);
    encoder.set_color(format.0);
    encoder.set_depth(format.1);
    encoder.set_filter(png::Filter::Up);
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder.add_text_chunk("Comment".into(), SIGNATURE.into())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    Ok(writer.finish()?)
}
