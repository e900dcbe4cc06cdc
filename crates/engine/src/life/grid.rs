//! The shape of a world: its size and what lies past its edges.

use std::fmt;
use std::str::FromStr;

use soupstat_message::{Error, Result, excerpt, grouped, refuse};

use super::rule::Rule;
use crate::limits;

/// `(x, y)`, with y growing downwards.
pub type Point = (i64, i64);

/// What lies past a world's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Boundary {
    /// Cells outside stay dead.
    Dead,
    /// Indices wrap around, whatever the size.
    Torus,
    /// There are no edges.
    Plane,
}

impl FromStr for Boundary {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_lowercase().as_str() {
            "dead" => Ok(Self::Dead),
            "torus" => Ok(Self::Torus),
            "plane" => Ok(Self::Plane),
            _ => refuse!("\"{}\" is not a boundary; use dead, torus or plane", excerpt(text)),
        }
    }
}

impl fmt::Display for Boundary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Dead => "dead",
            Self::Torus => "torus",
            Self::Plane => "plane",
        })
    }
}

/// A width and a height, each from 1 to 32,768 cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    pub(crate) width: u32,
    pub(crate) height: u32,
}

impl Size {
    /// Fails if a side is zero or past the limit.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        checked_size(width.into(), height.into())
    }

    /// Cells in a row.
    pub fn width(self) -> u32 {
        self.width
    }

    /// Cells in a column.
    pub fn height(self) -> u32 {
        self.height
    }

    /// The width times the height.
    pub fn cells(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    /// The rectangle of this size whose top left cell is at 0,0.
    pub fn rect(self) -> Rect {
        Rect::new(0, 0, self.width, self.height)
    }

    /// The smallest size that has room for `self` and for `other`.
    pub fn covering(self, other: Self) -> Self {
        Self { width: self.width.max(other.width), height: self.height.max(other.height) }
    }

    /// The top left corner of a box of this size, when it is centred in `outer`.
    pub fn centred_in(self, outer: Self) -> (i64, i64) {
        let offset = |outer: u32, inner: u32| i64::from(outer / 2) - i64::from(inner / 2);
        (offset(outer.width, self.width), offset(outer.height, self.height))
    }
}

/// Like [`Size::new`], for sides that may not fit in 32 bits.
pub fn checked_size(width: u64, height: u64) -> Result<Size> {
    if ![width, height].iter().all(|side| (1..=limits::SIDE.into()).contains(side)) {
        refuse!("{width}x{height} is out of range; a side is from 1 to {} cells", limits::SIDE);
    }
    Ok(Size { width: width as u32, height: height as u32 })
}

/// The number of 64-bit words that hold one row of a world.
#[inline]
pub fn words_per_row(size: Size) -> usize {
    size.width.div_ceil(64) as usize
}

/// The number of cells after rounding both sides up to multiples of 64.
pub fn padded_cells(size: Size) -> f64 {
    f64::from(size.width.next_multiple_of(64)) * f64::from(size.height.next_multiple_of(64))
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}x{}", self.width, self.height))
    }
}

/// Fails for a position so far out that arithmetic on it could overflow.
pub fn check_reach((x, y): Point) -> Result<()> {
    if x.unsigned_abs().max(y.unsigned_abs()) > limits::COORDINATE {
        refuse!("{x},{y} is past the limit of {} cells from 0,0", grouped(limits::COORDINATE));
    }
    Ok(())
}

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Rect {
    /// The leftmost column.
    pub x: i64,
    /// The top row.
    pub y: i64,
    /// Cells in a row.
    pub width: u32,
    /// Cells in a column.
    pub height: u32,
}

impl Rect {
    /// The rectangle with its top left cell at `(x, y)`.
    pub fn new(x: i64, y: i64, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    /// The rectangle of the same size whose top left cell is at `(x, y)`.
    pub fn at(self, (x, y): (i64, i64)) -> Self {
        Self { x, y, ..self }
    }

    /// The x of each column.
    pub fn columns(self) -> std::ops::Range<i64> {
        self.x..self.x + i64::from(self.width)
    }

    /// The y of each row.
    pub fn rows(self) -> std::ops::Range<i64> {
        self.y..self.y + i64::from(self.height)
    }

    /// The smallest rectangle around both. A side that would be too long is cut to `u32::MAX`.
    pub fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let width = self.columns().end.max(other.columns().end) - x;
        let height = self.rows().end.max(other.rows().end) - y;
        let side = |length: i64| length.try_into().unwrap_or(u32::MAX);
        Self::new(x, y, side(width), side(height))
    }

    /// Whether all of `other` lies inside.
    pub fn encloses(self, other: Self) -> bool {
        self.union(other) == self
    }
}

/// A boundary with a size. On the plane the size is only that of the starting area.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    pub boundary: Boundary,
    pub size: Size,
}

impl Grid {
    pub const PLANE: Self = Self { boundary: Boundary::Plane, size: Size { width: 1, height: 1 } };

    /// The cell that a position stands for, wrapped on a torus. None if it lies past a dead edge.
    pub fn locate(self, (x, y): Point) -> Option<Point> {
        let (width, height) = (i64::from(self.size.width), i64::from(self.size.height));
        match self.boundary {
            Boundary::Dead => {
                ((0..width).contains(&x) && (0..height).contains(&y)).then_some((x, y))
            }
            Boundary::Torus => Some((x.rem_euclid(width), y.rem_euclid(height))),
            Boundary::Plane => Some((x, y)),
        }
    }

    /// A cell's neighbours. On a narrow torus one cell can be several of them.
    pub fn neighbours(self, (x, y): Point) -> impl Iterator<Item = Point> {
        let around = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
        around.into_iter().filter_map(move |(dx, dy)| self.locate((x + dx, y + dy)))
    }

    /// Fails for a rule that cannot run on this grid.
    pub fn admit(self, rule: Rule) -> Result<()> {
        if self.boundary == Boundary::Plane && rule.fills_the_void() {
            refuse!("{rule} has B0, which would fill the whole plane; use dead edges or a torus");
        }
        Ok(())
    }

    /// The rectangle of the whole world. None on the plane.
    pub fn extent(self) -> Option<Rect> {
        (self.boundary != Boundary::Plane).then(|| self.size.rect())
    }
}
