//! Which part of a world the terminal shows, and with how many cells to a character.

use crate::{Boundary, Rect, World};

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Zoom {
    #[default]
    Stars,
    HalfBlocks,
    Braille,
}

impl Zoom {
    /// The cells that fit into so many columns and lines.
    fn capacity(self, columns: u32, lines: u32) -> (u32, u32) {
        match self {
            Self::Stars => (columns.div_ceil(2), lines),
            Self::HalfBlocks => (columns, 2 * lines),
            Self::Braille => (2 * columns, 4 * lines),
        }
    }

    fn rows(self, world: &World, view: Rect) -> Vec<String> {
        // The bit of each cell in a character, column by column.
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

/// The middle of the live cells, which a few far gliders do not move.
fn median_cell(world: &World) -> (i64, i64) {
    let stride = world.population() as usize / 1000 + 1;
    let (xs, ys) = world.live_cells().step_by(stride).unzip();
    let [x, y] = [xs, ys].map(|mut values: Vec<i64>| {
        values.sort_unstable();
        values.get(values.len() / 2).copied().unwrap_or(0)
    });
    (x, y)
}

impl Viewport {
    /// The rows of text for a world in so many columns and lines.
    pub(super) fn render(&mut self, world: &World, columns: u32, lines: u32) -> Vec<String> {
        let (all, is_plane) = (world.bounds(), world.boundary() == Boundary::Plane);
        let fits = |zoom: &Zoom| {
            let (width, height) = zoom.capacity(columns, lines);
            all.width <= width && all.height <= height
        };
        // It never zooms back in by itself, or a pulsing pattern would make it flicker.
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
            let (x, y) = if fits(&self.zoom) { centre(all) } else { median_cell(world) };
            let has_strayed = (x - centre(view).0).abs() > (width / 4).into()
                || (y - centre(view).1).abs() > (height / 4).into();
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

    pub(super) fn follow(&mut self) {
        self.is_steered = false;
    }

    /// Chooses the zoom afresh, as after a resize.
    pub(super) fn reset_zoom(&mut self) {
        self.zoom = Zoom::default();
    }
}
