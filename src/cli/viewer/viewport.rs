//! Chooses which rectangle of a world the terminal shows, and how many cells go into a character.

use crate::{Boundary, Rect, World};

/// How cells are drawn as text, ordered from the closest view to the widest.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Zoom {
    /// A `*` or `.` for each cell, with spaces between.
    #[default]
    Stars,
    /// Two cells per character, one above the other.
    HalfBlocks,
    /// Eight cells per character, two wide and four high.
    Braille,
}

impl Zoom {
    /// The width and height, in cells, that fit into `columns` by `lines` characters.
    fn capacity(self, columns: u32, lines: u32) -> (u32, u32) {
        match self {
            Self::Stars => (columns.div_ceil(2), lines),
            Self::HalfBlocks => (columns, 2 * lines),
            Self::Braille => (2 * columns, 4 * lines),
        }
    }

    /// Draws the cells of `view` as lines of text.
    fn rows(self, world: &World, view: Rect) -> Vec<String> {
        // A character is `across` cells wide. `bits` lists its cells column by column, and gives
        // each one's bit in the index of the glyph.
        let (across, bits): (usize, &[u32]) = match self {
            Self::Stars => return world.view(view).to_string().lines().map(String::from).collect(),
            Self::HalfBlocks => (1, &[0, 1]),
            Self::Braille => (2, &[0, 1, 2, 6, 3, 4, 5, 7]),
        };
        let down = bits.len() / across;
        let character = |left: usize, top: usize| {
            let is_alive = |(x, y): (usize, usize)| {
                x < view.width as usize
                    && y < view.height as usize
                    && world.is_alive(view.x + x as i64, view.y + y as i64)
            };
            let dots: u32 = bits
                .iter()
                .enumerate()
                .map(|(i, bit)| u32::from(is_alive((left + i / down, top + i % down))) << bit)
                .sum();
            if self == Self::Braille {
                char::from_u32(0x2800 + dots).unwrap_or(' ')
            } else {
                [' ', '▀', '▄', '█'][dots as usize]
            }
        };
        let row = |top| {
            (0..view.width as usize).step_by(across).map(|left| character(left, top)).collect()
        };
        (0..view.height as usize).step_by(down).map(row).collect()
    }
}

#[derive(Default)]
pub(super) struct Viewport {
    zoom: Zoom,
    view: Option<Rect>,
    /// Whether the user has moved the view, which then no longer follows a pattern on the plane.
    is_steered: bool,
    is_partial: bool,
}

fn centre(rect: Rect) -> (i64, i64) {
    (rect.x + i64::from(rect.width / 2), rect.y + i64::from(rect.height / 2))
}

/// The median x and y of a sample of the live cells. Unlike the centre of the bounding box, the
/// median is not pulled away by a few distant gliders.
fn median_cell(world: &World) -> (i64, i64) {
    let stride = world.population() as usize / 1000 + 1;
    let (xs, ys) = world.live_cells().step_by(stride).unzip();
    let [x, y] = [xs, ys].map(|mut values: Vec<i64>| {
        values.sort();
        values.get(values.len() / 2).copied().unwrap_or(0)
    });
    (x, y)
}

impl Viewport {
    /// Updates the zoom and the view for `world`, and draws it in `columns` by `lines` characters.
    pub(super) fn render(&mut self, world: &World, columns: u32, lines: u32) -> Vec<String> {
        let (all, is_plane) = (world.bounds(), world.boundary() == Boundary::Plane);
        let fits = |zoom: &Zoom| {
            let (width, height) = zoom.capacity(columns, lines);
            all.width <= width && all.height <= height
        };
        // The view never zooms back in by itself, or a pulsing pattern would make it flicker.
        let closest = [Zoom::Stars, Zoom::HalfBlocks]
            .into_iter()
            .filter(|&zoom| zoom >= self.zoom)
            .find(fits);
        self.zoom = closest.unwrap_or(Zoom::Braille);
        let (width, height) = self.zoom.capacity(columns, lines);
        let around = |(x, y): (i64, i64)| {
            Rect::new(x - i64::from(width / 2), y - i64::from(height / 2), width, height)
        };
        let mut view = around(centre(self.view.unwrap_or(all)));

        if !is_plane {
            (view.width, view.height) = (width.min(all.width), height.min(all.height));
            view.x = view.x.clamp(0, (all.width - view.width).into());
            view.y = view.y.clamp(0, (all.height - view.height).into());
        } else if !self.is_steered && !view.encloses(all) && world.population() > 0 {
            // Follow the pattern. If it does not fit, the view jumps only once the median cell is a
            // quarter of the view away from the centre.
            let (x, y) = if fits(&self.zoom) { centre(all) } else { median_cell(world) };
            let has_strayed = (x - centre(view).0).abs() > i64::from(width / 4)
                || (y - centre(view).1).abs() > i64::from(height / 4);
            if fits(&self.zoom) || has_strayed {
                view = around((x, y));
            }
        }
        (self.view, self.is_partial) = (Some(view), !view.encloses(all));
        self.zoom.rows(world, view)
    }

    /// Whether some of the world is out of sight.
    pub(super) fn is_partial(&self) -> bool {
        self.is_partial
    }

    /// Moves the view by an eighth of its size.
    pub(super) fn pan(&mut self, across: i64, down: i64) {
        if let Some(view) = &mut self.view {
            view.x += across * i64::from(view.width.div_ceil(8));
            view.y += down * i64::from(view.height.div_ceil(8));
            self.is_steered = true;
        }
    }

    /// Lets the view follow the pattern again after [`Self::pan`].
    pub(super) fn follow(&mut self) {
        self.is_steered = false;
    }

    /// Lets the next frame choose the closest zoom that fits, as is needed after a resize.
    pub(super) fn reset_zoom(&mut self) {
        self.zoom = Zoom::default();
    }
}
