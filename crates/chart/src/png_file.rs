//! Encodes PNG files, with a comment that marks them as written by soupstat.

use std::io;

use soupstat_message::SIGNATURE;

/// How hard the pixels are compressed. The numbers are levels of deflate.
#[derive(Clone, Copy)]
pub enum Packing {
    /// Several times as fast on a chart, whose file grows by about 30 kB.
    Quick = 1,
    Tight = 2,
}

/// Encodes rows of pixels as a PNG. With `dpi`, the file states how large it is on paper.
pub fn encode(
    (width, height): (u32, u32),
    (colours, depth): (png::ColorType, png::BitDepth),
    dpi: Option<f64>,
    packing: Packing,
    pixels: &[u8],
) -> io::Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(colours);
    encoder.set_depth(depth);
    encoder.set_filter(png::Filter::Up);
    encoder.set_deflate_compression(png::DeflateCompression::Level(packing as u8));
    if let Some(dpi) = dpi {
        let per_metre = (dpi / 0.0254).round() as u32;
        let unit = png::Unit::Meter;
        encoder.set_pixel_dims(Some(png::PixelDimensions {
            xppu: per_metre,
            yppu: per_metre,
            unit,
        }));
    }
    encoder.add_text_chunk("Comment".into(), SIGNATURE.into())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    writer.finish()?;
    Ok(file)
}
