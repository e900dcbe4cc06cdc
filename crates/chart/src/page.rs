//! How large a chart and its text are, on a screen or on paper.
//!
//! This crate measures lengths in *page units*, which are defined by the text: the font size of a
//! tick's label is always 12.5 page units. So lines and gaps grow with the text, and a page with
//! larger text is fewer page units wide.

use soupstat_message::{Result, refuse};

/// The font size of ticks' labels and of legends, in page units.
pub(crate) const TEXT: f64 = 12.5;
/// The distance from one line of text to the next, as a multiple of the font size.
pub(crate) const LEADING: f64 = 1.35;

/// The default size of a chart. A size in pixels without a dpi is laid out as the smallest page of
/// its shape that is at least this large.
const USUAL_INCHES: (f64, f64) = (8.0, 5.0);
const USUAL_POINTS: f64 = 9.0;
const USUAL_DPI: f64 = 200.0;
const PRINT_POINTS: f64 = 8.0;
const PRINT_DPI: f64 = 300.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PageSize {
    Pixels(u32, u32),
    Inches(f64, f64),
}

/// The size of a chart and of its text. All but `pixels` and `inches` are in page units.
#[derive(Clone, Copy, Debug)]
pub struct Page {
    pub(crate) pixels: (u32, u32),
    /// The size on paper. None unless a size on paper, a font size or a dpi was asked for.
    pub(crate) inches: Option<(f64, f64)>,
    pub(crate) width: f64,
    pub(crate) height: f64,
    pub(crate) margin: f64,
    pub(crate) title_size: f64,
    pub(crate) label_size: f64,
    pub(crate) caption_size: f64,
}

impl Page {
    /// Makes a page with text of `points` points. With a size on paper or a font size, all text has
    /// one size, and the margins are narrow. Fails if a side has too few or too many pixels.
    pub fn new(size: Option<PageSize>, points: Option<f64>, dpi: Option<f64>) -> Result<Self> {
        let (inches, resolution) = match size {
            None => (USUAL_INCHES, dpi.unwrap_or(USUAL_DPI)),
            Some(PageSize::Inches(width, height)) => ((width, height), dpi.unwrap_or(PRINT_DPI)),
            Some(PageSize::Pixels(width, height)) => {
                let (width, height) = (f64::from(width), f64::from(height));
                let dpi = dpi.unwrap_or((width / USUAL_INCHES.0).min(height / USUAL_INCHES.1));
                ((width / dpi, height / dpi), dpi)
            }
        };
        let pixels = ((inches.0 * resolution).round(), (inches.1 * resolution).round());
        if pixels.0.min(pixels.1) < 50.0 || pixels.0.max(pixels.1) > 10_000.0 {
            refuse!(
                "at {resolution} dpi the picture has {}x{} pixels, and a side must have from 50 to 10000",
                pixels.0,
                pixels.1
            );
        }
        let is_size_on_paper =
            matches!(size, Some(PageSize::Inches(..))) || (size.is_some() && dpi.is_some());
        let points = points.or(is_size_on_paper.then_some(PRINT_POINTS));
        let page_units_per_inch = 72.0 * TEXT / points.unwrap_or(USUAL_POINTS);
        let screen = Self {
            pixels: (pixels.0 as u32, pixels.1 as u32),
            inches: (points.is_some() || dpi.is_some()).then_some(inches),
            width: inches.0 * page_units_per_inch,
            height: inches.1 * page_units_per_inch,
            margin: 18.0,
            title_size: 18.0,
            label_size: 14.0,
            caption_size: 11.5,
        };
        Ok(match points {
            None => screen,
            Some(_) => Self {
                margin: 4.0,
                title_size: TEXT,
                label_size: TEXT,
                caption_size: TEXT,
                ..screen
            },
        })
    }

    /// The size in inches, the text's size in points, and the dots per inch.
    pub fn on_paper(&self) -> ((f64, f64), f64, f64) {
        let usual = USUAL_POINTS / (72.0 * TEXT);
        let inches = self.inches.unwrap_or((self.width * usual, self.height * usual));
        (inches, 72.0 * TEXT * inches.0 / self.width, (f64::from(self.pixels.0) / inches.0).round())
    }

    /// How many lines of text fit on the page, one below the other.
    pub fn lines(&self) -> usize {
        (self.height / (LEADING * TEXT)) as usize
    }

    /// Whether the page is wide enough for two readable panels side by side.
    pub fn is_wide(&self) -> bool {
        self.width >= 600.0
    }
}
