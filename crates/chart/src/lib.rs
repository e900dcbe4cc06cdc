//! Draws charts. A [`Figure`] says what to show, as plain data. A [`Layout`] finds the place of
//! each panel, label and legend on a [`Page`], and the plotters crate draws them as a PNG or an
//! SVG.
//!
//! Plotters maps the coordinates, chooses the ticks, and draws the mesh, the series and the colour
//! map. This crate does the rest, and each file says why. Lengths are in *page units*, which
//! `page.rs` defines.

mod axis;
mod bars;
mod clip;
mod colour;
mod coordinate;
mod curves;
mod draw;
mod figure;
mod font;
mod frame;
mod image;
mod layout;
mod output;
mod page;
mod panels;
mod pen;
pub mod png_file;
mod raster;
pub mod seal;
mod ticks;

pub use self::axis::{Axis, Scale};
pub use self::colour::{BLACK, Colour, DISTINCT, MUTED, RED, gradient, translucent};
pub use self::figure::{
    Bar, Body, Curve, Dash, Figure, Image, Key, LegendEntry, Mark, Panel, Sample, Swatch,
};
pub use self::layout::Layout;
pub use self::page::{Page, PageSize};

/// The chart as a PNG file, with its [`seal`].
pub fn to_png(layout: &Layout) -> std::io::Result<Vec<u8>> {
    output::to_png(layout).map(seal::seal_png)
}

/// The chart as an SVG file, with its [`seal`].
pub fn to_svg(layout: &Layout) -> std::io::Result<Vec<u8>> {
    output::to_svg(layout).map(seal::seal_text)
}
