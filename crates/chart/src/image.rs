//! Turns a panel's image into pixels. Plotters would write a rectangle for each value into the SVG,
//! since it embeds pictures only with the large `image` crate.

use crate::axis::Axis;
use crate::colour::gradient;
use crate::figure::Image;

/// The image's RGB pixels, row by row from the top, stretched to `size`. Each pixel takes the
/// colour of the value under its centre.
pub(crate) fn pixels(
    image: &Image,
    colours: &Axis,
    runs_down: bool,
    size: (usize, usize),
) -> Vec<[u8; 3]> {
    let colour = |&value: &f64| match colours.fraction(value).map(gradient) {
        Some(colour) => [colour.0, colour.1, colour.2],
        None => [255; 3],
    };
    let cells: Vec<[u8; 3]> = image.values.iter().map(colour).collect();
    let rows = cells.len() / image.columns;
    let mut pixels = Vec::with_capacity(size.0 * size.1);
    for y in 0..size.1 {
        let from_top = (2 * y + 1) * rows / (2 * size.1);
        let row = if runs_down { from_top } else { rows - 1 - from_top };
        for x in 0..size.0 {
            let column = (2 * x + 1) * image.columns / (2 * size.0);
            pixels.push(cells[row * image.columns + column]);
        }
    }
    pixels
}
