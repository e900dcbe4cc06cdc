//! Encodes a layout as a PNG or an SVG.

use std::io;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use plotters::prelude::SVGBackend;
use soupstat_message::SIGNATURE;

use crate::axis::Axis;
use crate::draw::draw;
use crate::figure::{Body, Image};
use crate::layout::Layout;
use crate::pen::{Area, fine};
use crate::png_file::Packing;
use crate::raster::Raster;
use crate::{image, png_file};

const RGB: (png::ColorType, png::BitDepth) = (png::ColorType::Rgb, png::BitDepth::Eight);
/// The least number of pixels on a side of an image in an SVG. Some viewers blur a small image as
/// they enlarge it.
const SHARP_PIXELS: usize = 200;

/// A panel's image, with its colour scale and its area on the page.
struct Placed<'a> {
    image: &'a Image,
    colours: &'a Axis,
    runs_down: bool,
    area: Area,
}

impl Placed<'_> {
    fn pixels(&self, size: (usize, usize)) -> Vec<[u8; 3]> {
        image::pixels(self.image, self.colours, self.runs_down, size)
    }
}

fn images<'a>(layout: &Layout<'a>) -> Vec<Placed<'a>> {
    let mut images = Vec::new();
    for (panel, frame) in layout.figure.panels.iter().zip(&layout.frames) {
        if let (Body::Image(image), Some(colours)) = (&panel.body, &layout.figure.key.gradient) {
            images.push(Placed { image, colours, runs_down: panel.y.runs_down, area: frame.area });
        }
    }
    images
}

/// The size of the page on the fine grid that plotters draws on.
fn grid_size(layout: &Layout) -> (u32, u32) {
    (fine(layout.page.width) as u32, fine(layout.page.height) as u32)
}

pub(crate) fn to_png(layout: &Layout) -> io::Result<Vec<u8>> {
    let page = &layout.page;
    let (width, height) = page.pixels;
    let mut pixmap = tiny_skia::Pixmap::new(width, height).ok_or(io::ErrorKind::InvalidInput)?;
    pixmap.data_mut().fill(255);

    let column = |x: f64| (x / page.width * f64::from(width)).round() as usize;
    let row = |y: f64| (y / page.height * f64::from(height)).round() as usize;
    for placed in images(layout) {
        let (left, top) = (column(placed.area.left), row(placed.area.top));
        let size = (column(placed.area.right) - left, row(placed.area.bottom) - top);
        for (index, colour) in placed.pixels(size).iter().enumerate() {
            let start = 4 * ((top + index / size.0) * width as usize + left + index % size.0);
            pixmap.data_mut()[start..start + 3].copy_from_slice(colour);
        }
    }
    draw(layout, Raster::new(&mut pixmap, grid_size(layout))).map_err(io::Error::other)?;

    let dpi = page.inches.map(|inches| f64::from(width) / inches.0);
    png_file::encode(page.pixels, RGB, dpi, Packing::Quick, &without_alpha(pixmap.take()))
}

/// Turns opaque RGBA pixels into RGB. It works in place, since a second page of memory is slow to
/// get.
fn without_alpha(mut bytes: Vec<u8>) -> Vec<u8> {
    let count = bytes.len() / 4;
    for pixel in 0..count {
        // Four bytes are copied faster than three. The next pixel overwrites the fourth.
        bytes.copy_within(4 * pixel..4 * pixel + 4, 3 * pixel);
    }
    bytes.truncate(3 * count);
    bytes
}

pub(crate) fn to_svg(layout: &Layout) -> io::Result<Vec<u8>> {
    let (width, height) = grid_size(layout);
    let mut drawn = String::new();
    draw(layout, SVGBackend::with_string(&mut drawn, (width, height))).map_err(io::Error::other)?;

    // Plotters' first tag is replaced: the fine grid stays the view box, and the picture gets its
    // real size.
    let (_, shapes) = drawn.split_once(">\n").unwrap_or_default();
    let rounded = |inches: f64| (inches * 1e4).round() / 1e4;
    let size = match (layout.page.inches, layout.page.pixels) {
        (Some((across, down)), _) => {
            format!("width=\"{}in\" height=\"{}in\"", rounded(across), rounded(down))
        }
        (None, (across, down)) => format!("width=\"{across}\" height=\"{down}\""),
    };
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" {size} viewBox=\"0 0 {width} {height}\" \
         stroke-linejoin=\"round\">\n<!-- {SIGNATURE} -->\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"#FFFFFF\"/>\n"
    );
    for placed in images(layout) {
        svg += &image_tag(&placed)?;
    }
    svg += shapes;
    Ok(svg.into_bytes())
}

fn image_tag(placed: &Placed) -> io::Result<String> {
    let columns = placed.image.columns;
    let rows = placed.image.values.len() / columns;
    let size = (SHARP_PIXELS.next_multiple_of(columns), SHARP_PIXELS.next_multiple_of(rows));
    let pixels = placed.pixels(size);
    let png = png_file::encode(
        (size.0 as u32, size.1 as u32),
        RGB,
        None,
        Packing::Tight,
        pixels.as_flattened(),
    )?;
    let [(left, top), (right, bottom)] = placed.area.corners();
    Ok(format!(
        "<image x=\"{left}\" y=\"{top}\" width=\"{}\" height=\"{}\" preserveAspectRatio=\"none\" \
         image-rendering=\"optimizeSpeed\" style=\"image-rendering:pixelated\" \
         xmlns:xlink=\"http://www.w3.org/1999/xlink\" xlink:href=\"data:image/png;base64,{}\"/>\n",
        right - left,
        bottom - top,
        BASE64_STANDARD.encode(png)
    ))
}
