//! Which 64x64 squares (tiles) of a world exist, where they are, and which lie next to which.

use rustc_hash::FxHashMap;

use super::tiling::{TileShape, Tiling};
use crate::life::Point;

/// The number of the tile that stands for all missing tiles. It is empty and never stepped.
pub(super) const VOID: u32 = 0;

/// Where a tile lies, and which tiles lie around it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Site {
    /// The tile's column and row, counted in tiles.
    pub(super) position: Point,
    pub(super) shape: TileShape,
    /// The number of the neighbour in each of the tiling's directions, or [`VOID`].
    pub(super) links: [u32; 8],
}

#[derive(Clone, Debug)]
pub(super) struct TileMap {
    pub(super) tiling: Tiling,
    /// The site of each tile, indexed by its number.
    pub(super) sites: Vec<Site>,
    numbers: FxHashMap<Point, u32>,
    /// The indices of removed tiles, which can be used again.
    unused: Vec<u32>,
}

impl TileMap {
    pub(super) fn new(tiling: Tiling) -> Self {
        Self {
            tiling,
            sites: vec![Site::default()],
            numbers: FxHashMap::default(),
            unused: Vec::new(),
        }
    }

    pub(super) fn clear(&mut self) {
        self.sites.truncate(1);
        self.numbers.clear();
        self.unused.clear();
    }

    pub(super) fn len(&self) -> usize {
        self.numbers.len()
    }

    /// Whether the world is bounded, and all of its tiles exist.
    pub(super) fn is_full(&self) -> bool {
        self.tiling.coarse.extent().is_some()
            && self.len() as u64 == self.tiling.coarse.size.cells()
    }

    /// The number of the tile at a position, or [`VOID`].
    pub(super) fn find(&self, position: Point) -> u32 {
        self.numbers.get(&position).copied().unwrap_or(VOID)
    }

    /// The number of the tile at a position, which is added if it is new.
    pub(super) fn find_or_add(&mut self, position: Point) -> u32 {
        if let Some(&number) = self.numbers.get(&position) {
            return number;
        }
        let number = self.unused.pop().unwrap_or_else(|| {
            self.sites.push(Site::default());
            self.sites.len() as u32 - 1
        });
        self.numbers.insert(position, number);
        let links = std::array::from_fn(|direction| {
            let neighbour = self.tiling.neighbour(position, direction);
            neighbour.and_then(|at| self.numbers.get(&at).copied()).unwrap_or(VOID)
        });
        self.sites[number as usize] = Site { position, shape: self.tiling.shape(position), links };
        self.point_neighbours(number, number);
        number
    }

    pub(super) fn remove_where(&mut self, is_spare: impl Fn(usize) -> bool) {
        let mut spare: Vec<u32> = self.numbers.values().copied().collect();
        spare.retain(|&number| is_spare(number as usize));
        // Low numbers are used again first, which keeps the live tiles close together.
        spare.sort_unstable_by(|a, b| b.cmp(a));
        for &number in &spare {
            self.point_neighbours(number, VOID);
            self.numbers.remove(&self.sites[number as usize].position);
        }
        self.unused.extend(spare);
    }

    /// Makes the links towards a tile lead to `target`.
    fn point_neighbours(&mut self, number: u32, target: u32) {
        for (direction, neighbour) in self.sites[number as usize].links.into_iter().enumerate() {
            if neighbour != VOID {
                self.sites[neighbour as usize].links[7 - direction] = target;
            }
        }
    }
}
