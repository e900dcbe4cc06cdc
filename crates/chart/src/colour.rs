//! Colours that stay apart for colour-blind readers and in print.

pub use plotters::style::RGBAColor as Colour;
use plotters::style::colors::colormaps::ViridisRGBA;

const fn hex(rgb: u32) -> Colour {
    Colour((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8, 1.0)
}

pub const BLACK: Colour = hex(0x000000);
pub const RED: Colour = hex(0xe41a1c);
pub(crate) const INK: Colour = hex(0x1a1a1a);
pub const MUTED: Colour = hex(0x555555);
pub(crate) const GRID: Colour = hex(0xe8e8e8);

/// Okabe and Ito's palette.
pub const DISTINCT: [Colour; 8] = [
    hex(0x0072b2),
    hex(0xd55e00),
    hex(0x009e73),
    hex(0xcc79a7),
    hex(0xe69f00),
    hex(0x56b4e9),
    BLACK,
    hex(0x999999),
];

pub fn translucent(colour: Colour, opacity: f64) -> Colour {
    Colour(colour.0, colour.1, colour.2, opacity)
}

/// The viridis colour map, from dark blue at 0 to yellow at 1.
pub fn gradient(fraction: f64) -> Colour {
    // Plotters panics on NaN.
    ViridisRGBA::get_color(if fraction.is_nan() { 0.0 } else { fraction })
}
