//! Colours that stay apart for colour-blind readers and in print.

pub(crate) use plotters::style::RGBAColor as Colour;

const fn hex(rgb: u32) -> Colour {
    Colour((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8, 1.0)
}

pub(crate) const BLACK: Colour = hex(0x000000);
pub(crate) const RED: Colour = hex(0xe41a1c);
pub(super) const WHITE: Colour = hex(0xffffff);
pub(super) const INK: Colour = hex(0x1a1a1a);
pub(super) const MUTED: Colour = hex(0x555555);
pub(super) const GRID: Colour = hex(0xe8e8e8);

/// Okabe and Ito's palette.
pub(crate) const DISTINCT: [Colour; 8] = [
    hex(0x0072b2),
    hex(0xd55e00),
    hex(0x009e73),
    hex(0xcc79a7),
    hex(0xe69f00),
    hex(0x56b4e9),
    BLACK,
    hex(0x999999),
];

pub(crate) fn translucent(colour: Colour, opacity: f64) -> Colour {
    Colour(colour.0, colour.1, colour.2, opacity)
}

/// From dark blue at 0 to yellow at 1, through five colours of the viridis map.
pub(crate) fn gradient(share: f64) -> Colour {
    let stops = [0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xf4e01f].map(hex);
    let place = share.clamp(0.0, 1.0) * 4.0;
    let index = (place as usize).min(3);
    let (from, to) = (stops[index], stops[index + 1]);
    let blend = |a: u8, b: u8| {
        (f64::from(a) + (f64::from(b) - f64::from(a)) * (place - index as f64)).round() as u8
    };
    Colour(blend(from.0, to.0), blend(from.1, to.1), blend(from.2, to.2), 1.0)
}
