//! Feeds the stepping loop (the kernel) with one 64x64 square (a tile) of a large world.
//!
//! The tile is cut into as many horizontal bands as a vector has words (lanes), and the bands are
//! stepped side by side. Vector i holds row i of every band.

use crate::kernel::{Circuit, Interpreter, Row, Window, differences, population};
use crate::life::Block;
use crate::vector::{Line, Lines, MAX_LANES, Vector};

pub(super) type Tile = [Line; 64 / MAX_LANES];

#[inline(always)]
pub(super) fn differing_cells<V: Vector>(a: &Tile, b: &Tile) -> u32 {
    differences(a.vectors::<V>(), b.vectors()).lanes().iter().sum::<u64>() as u32
}

/// Where a tile keeps each of its rows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bands {
    pub(super) lanes: usize,
}

impl Bands {
    #[inline(always)]
    pub(crate) fn place(self, y: usize) -> usize {
        let shift = self.lanes.trailing_zeros();
        (y << shift) % 64 + (y << shift) / 64
    }

    #[inline(always)]
    pub(super) fn pack(self, block: &Block) -> Tile {
        let mut tile = Tile::default();
        (0..64).for_each(|y| tile.words_mut()[self.place(y)] = block[y]);
        tile
    }

    #[inline(always)]
    pub(crate) fn unpack(self, tile: &Tile) -> Block {
        std::array::from_fn(|y| tile.words()[self.place(y)])
    }
}

/// A tile with all that its next generation depends on. Arrays run from west to east.
pub(super) struct Neighbourhood<'a> {
    pub(super) tiles: [&'a Tile; 3],
    /// The rows just above and just below the three tiles.
    pub(super) above: [u64; 3],
    pub(super) below: [u64; 3],
    /// The bit that holds a row's last cell, in the western tile and in this one.
    pub(super) last_bits: [u32; 2],
    /// A mask of this tile's cells that are inside the world, or None if all are.
    pub(super) inside: Option<&'a Tile>,
}

impl Neighbourhood<'_> {
    #[inline(always)]
    fn row<V: Vector>(&self, [west, cell, east]: [V; 3]) -> Row<V> {
        let west = cell.shl(1) | west.shr(self.last_bits[0]);
        let east = cell.shr(1) | east.shl(self.last_bits[1]);
        Row { west, cell, east }
    }

    #[inline(always)]
    fn vectors<V: Vector>(&self, i: usize) -> [V; 3] {
        [self.tiles[0].vectors()[i], self.tiles[1].vectors()[i], self.tiles[2].vectors()[i]]
    }

    /// The rows above the bands. A band's first row lies below the last row of the band in the lane
    /// before.
    #[inline(always)]
    fn top<V: Vector>(&self) -> Row<V> {
        let ([west, cell, east], above) = (self.vectors::<V>(64 / V::LANES - 1), self.above);
        self.row([west.push_front(above[0]), cell.push_front(above[1]), east.push_front(above[2])])
    }

    /// The rows below the bands.
    #[inline(always)]
    fn bottom<V: Vector>(&self) -> Row<V> {
        let ([west, cell, east], below) = (self.vectors::<V>(0), self.below);
        self.row([west.push_back(below[0]), cell.push_back(below[1]), east.push_back(below[2])])
    }

    /// Overwrites `to` with the next generation. Gives the new population, and a mask of the
    /// columns in which `to` changed.
    #[inline(always)]
    pub(super) fn step<V: Vector>(&self, rule: &mut impl TileRule, to: &mut Tile) -> (u32, u64) {
        let changed = rule.apply::<V>(self, to);
        let population = population(to.vectors::<V>()).lanes().iter().sum::<u64>() as u32;
        (population, changed.lanes().iter().fold(0, |all, lane| all | lane))
    }

    /// Overwrites vectors i and i + 1, and gives the bits that changed in either.
    #[inline(always)]
    fn write<V: Vector>(&self, to: &mut Tile, i: usize, [upper, lower]: [V; 2]) -> V {
        let (upper, lower) = match self.inside {
            Some(inside) => (upper & inside.vectors()[i], lower & inside.vectors()[i + 1]),
            None => (upper, lower),
        };
        let to = to.vectors_mut::<V>();
        let changed = (upper ^ to[i]) | (lower ^ to[i + 1]);
        (to[i], to[i + 1]) = (upper, lower);
        changed
    }
}

/// A circuit or an interpreter.
pub(super) trait TileRule {
    /// Overwrites `to` with the next generation, and gives the bits that changed in any vector.
    fn apply<V: Vector>(&mut self, around: &Neighbourhood, to: &mut Tile) -> V;
}

impl<C: Circuit> TileRule for &C {
    #[inline(always)]
    fn apply<V: Vector>(&mut self, around: &Neighbourhood, to: &mut Tile) -> V {
        let rows = 64 / V::LANES;
        let mut window = Window::new(around.top(), around.row(around.vectors(0)));
        let mut changed = V::splat(0);
        for i in (0..rows / 2 - 1).map(|pair| 2 * pair) {
            let (lower, below) = (around.vectors(i + 1), around.vectors(i + 2));
            let next = window.slide(*self, around.row(lower), around.row(below));
            changed = changed | around.write(to, i, next);
        }
        let next = window.slide(*self, around.row(around.vectors(rows - 1)), around.bottom());
        changed | around.write(to, rows - 2, next)
    }
}

impl TileRule for Interpreter {
    #[inline(always)]
    fn apply<V: Vector>(&mut self, around: &Neighbourhood, to: &mut Tile) -> V {
        let rows = 64 / V::LANES;
        self.set_row::<V>(0, around.top());
        for i in 0..rows {
            self.set_row::<V>(i + 1, around.row(around.vectors(i)));
        }
        self.set_row::<V>(rows + 1, around.bottom());
        let mut changed = V::splat(0);
        for (pair, &next) in self.step_column::<V>(rows).as_chunks().0.iter().enumerate() {
            changed = changed | around.write(to, 2 * pair, next);
        }
        changed
    }
}
