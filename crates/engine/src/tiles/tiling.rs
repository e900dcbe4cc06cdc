//! How a grid is cut into squares (tiles). Only the tiles in the last column and the last row can
//! be smaller than 64x64.

use super::tile::{Bands, Tile};
use crate::fingerprint::KEYS;
use crate::life::{Grid, Point, Size};

/// The directions of a tile's links. Opposite ones add up to 7.
pub(super) const DIRECTIONS: [Point; 8] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// The last column and row of a tile, and of the tiles to its west and north.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct TileShape {
    pub(super) last_column: u8,
    pub(super) last_row: u8,
    pub(super) west_last_column: u8,
    pub(super) north_last_row: u8,
}

impl TileShape {
    pub(super) const WHOLE: Self =
        Self { last_column: 63, last_row: 63, west_last_column: 63, north_last_row: 63 };

    /// Gives a bit for each direction in which a neighbouring tile can see some cells of this one.
    /// `columns` is a mask of the columns that those cells occupy, and `top` and `bottom` are the
    /// cells in the first and the last row.
    #[inline(always)]
    pub(super) fn seen_from(self, columns: u64, top: u64, bottom: u64) -> u8 {
        let [west, east] = [0, self.last_column].map(|bit| move |row: u64| (row >> bit & 1) as u8);
        let across = |row| west(row) | u8::from(row != 0) << 1 | east(row) << 2;
        across(top) | west(columns) << 3 | east(columns) << 4 | across(bottom) << 5
    }
}

#[derive(Clone, Debug)]
pub(super) struct Tiling {
    pub(super) grid: Grid,
    /// The same grid, with each tile as one cell.
    pub(super) coarse: Grid,
    pub(super) bands: Bands,
    /// Masks of the cells inside the world, for a whole tile, a narrow one, a short one and the
    /// corner.
    insides: [Tile; 4],
    /// The key of each row in a tile's fingerprint.
    pub(super) keys: Tile,
}

impl Tiling {
    pub(super) fn new(grid: Grid, bands: Bands) -> Self {
        let Size { width, height } = grid.size;
        let size = Size { width: width.div_ceil(64), height: height.div_ceil(64) };
        let insides = std::array::from_fn(|kind| {
            let row = u64::MAX >> if kind & 1 == 0 { 0 } else { width.wrapping_neg() % 64 };
            let last_row = if kind & 2 == 0 { 63 } else { (height as usize - 1) % 64 };
            bands.pack(&std::array::from_fn(|y| if y <= last_row { row } else { 0 }))
        });
        let keys = bands.pack(&std::array::from_fn(|y| KEYS[y]));
        Self { grid, coarse: Grid { size, ..grid }, bands, insides, keys }
    }

    pub(super) fn neighbour(&self, (column, row): Point, direction: usize) -> Option<Point> {
        let (dx, dy) = DIRECTIONS[direction];
        self.coarse.locate((column + dx, row + dy))
    }

    pub(super) fn shape(&self, (column, row): Point) -> TileShape {
        let last = |tile: i64, side: u32| match self.grid.extent() {
            Some(_) => {
                (i64::from(side) - 1 - 64 * tile.rem_euclid(side.div_ceil(64).into())).min(63)
            }
            None => 63,
        } as u8;
        let Size { width, height } = self.grid.size;
        TileShape {
            last_column: last(column, width),
            last_row: last(row, height),
            west_last_column: last(column - 1, width),
            north_last_row: last(row - 1, height),
        }
    }

    /// Gives a mask of a tile's cells that are inside the world, or None if all are.
    #[inline(always)]
    pub(super) fn inside(&self, shape: TileShape) -> Option<&Tile> {
        let kind = usize::from(shape.last_column < 63) + 2 * usize::from(shape.last_row < 63);
        (kind > 0).then(|| &self.insides[kind])
    }
}
