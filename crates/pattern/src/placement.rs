//! Where a pattern lies in a world.

use soupstat_engine::life::{Grid, Point, Rect, Size, golly_origin};
use soupstat_engine::limits;
use soupstat_message::{Message, Result, flag, message, refuse};

/// What a file says about where its own 0,0 lies.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Origin {
    /// The file does not say.
    Unsaid,
    /// The origin is this point of Golly's coordinates, whose 0,0 is the middle of a bounded world.
    Golly(Point),
    /// The origin is the world's top left cell, as in a list of cells.
    TopLeft,
    /// The origin is the corner of a box whose width and height a header gives.
    Header(u32, u32),
    /// The origin is the corner of a drawing or matrix of this width and height.
    Rows(u32, u32),
}

/// All that a file says about the position of its pattern.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// The bounding box of the live cells, in the file's own coordinates.
    pub(crate) bounds: Rect,
    pub(crate) origin: Origin,
    /// Whether the file's rule names a bounded grid.
    pub(crate) has_grid: bool,
}

impl Placement {
    /// The size of the file's matrix or drawing, dead cells included. It is `None` for formats that
    /// do not write out every cell.
    pub fn matrix_size(self) -> Option<Size> {
        let Origin::Rows(width, height) = self.origin else { return None };
        Size::new(width, height).ok()
    }

    /// The corner of the live cells, in the file's own coordinates.
    pub fn corner_in_file(self) -> Point {
        (self.bounds.x, self.bounds.y)
    }

    /// Where the file puts the corner of the live cells, whether or not they fit there. It is
    /// `None` if the file implies no position in this world.
    pub(crate) fn wanted_in(self, grid: Grid) -> Option<Point> {
        let middle = if grid.extent().is_some() { golly_origin(grid.size) } else { (0, 0) };
        let (left, top) = match self.origin {
            Origin::Unsaid => return None,
            Origin::Golly((x, y)) => (middle.0 + x, middle.1 + y),
            Origin::TopLeft => (0, 0),
            Origin::Header(width, height) | Origin::Rows(width, height) => {
                // Golly centres the box, and a box as large as the world can lie nowhere else.
                let world = grid.extent()?;
                if !self.has_grid && (width, height) != (world.width, world.height) {
                    return None;
                }
                (middle.0 - i64::from(width / 2), middle.1 - i64::from(height / 2))
            }
        };
        Some((left + self.bounds.x, top + self.bounds.y))
    }

    /// The position that the file wants, or `None` if the pattern should be centred. A position
    /// where the pattern does not fit is kept only if the file names the grid as well as the
    /// position, so that `fit` refuses the file.
    pub fn position_in(self, grid: Grid) -> Option<Point> {
        let is_binding = self.has_grid && matches!(self.origin, Origin::Golly(_));
        self.wanted_in(grid).filter(|&at| is_binding || self.fits(grid, at))
    }

    fn fits(self, grid: Grid, (x, y): Point) -> bool {
        grid.extent().is_none_or(|world| world.encloses(self.bounds.at((x, y))))
    }

    /// Returns `at`, or else the corner that centres the pattern (0,0 on the plane). Fails if the
    /// pattern does not fit there.
    pub fn fit(self, grid: Grid, at: Option<Point>) -> Result<Point> {
        if grid.extent().is_none() {
            return Ok(at.unwrap_or((0, 0)));
        }
        let Rect { width, height, .. } = self.bounds;
        let middle = golly_origin(grid.size);
        let centred = (middle.0 - i64::from(width / 2), middle.1 - i64::from(height / 2));
        let (x, y) = at.unwrap_or(centred);
        if self.fits(grid, (x, y)) {
            return Ok((x, y));
        }
        let misfit = format!("the {width}x{height} pattern does not fit the {} world", grid.size);
        if width.max(height) > limits::SIDE {
            refuse!(message!(
                "{}, or any other with edges; give {}",
                misfit,
                flag("boundary").set_to("plane")
            ));
        }
        if at.is_some() {
            refuse!(message!(
                "{} at {},{}; give a larger {} or another {}",
                misfit,
                x,
                y,
                flag("size"),
                flag("at")
            ));
        }
        refuse!(message!("{}; give a larger {}", misfit, flag("size")))
    }

    /// The note that the pattern is centred, if it does not fit where its file puts it.
    pub fn moved_note(self, grid: Grid) -> Option<Message> {
        let (x, y) = self.wanted_in(grid).filter(|_| self.position_in(grid).is_none())?;
        Some(message!(
            "the file puts the pattern at {},{}, where it does not fit the {} world, \
             so it is centred; {} places it",
            x,
            y,
            grid.size,
            flag("at")
        ))
    }

    /// The note that a drawing or a matrix has another size than the default world.
    pub fn default_size_note(self, grid: Grid) -> Option<Message> {
        let Origin::Rows(width, height) = self.origin else { return None };
        let world = grid.extent().filter(|_| !self.has_grid)?;
        ((width, height) != (world.width, world.height)).then(|| {
            message!(
                "the file's {}x{} cells are put into a world of the default size, {}; \
                 give {} for a world of their own size",
                width,
                height,
                grid.size,
                flag("size").set_to(format!("{width}x{height}"))
            )
        })
    }

    /// The note that a sweep over sizes centres the pattern, if its file gives another position.
    pub fn size_sweep_note(self) -> Option<Message> {
        let note = message!(
            "with several sizes the pattern is centred in each, and not where its file \
                    puts it; {} places it",
            flag("at")
        );
        matches!(self.origin, Origin::Golly(_) | Origin::TopLeft).then(|| note)
    }
}
