//! Counts the cells in which a world differs from its twin, a copy that started with one cell
//! flipped. The cost depends only on the 64x64 squares (tiles) in which something moves.

use rustc_hash::FxHashMap;

use super::tile::differing_cells;
use super::universe::Universe;
use crate::life::Point;
use crate::vector::{Lines, Task, Vector};

/// The damage of each tile. A tile that is as it was two generations ago in the world and in its
/// twin has the same damage as then, and is not counted again.
#[derive(Default)]
pub(super) struct Damage {
    /// For the even and the odd generations, the damage of each tile that has any.
    by_tile: [FxHashMap<Point, u32>; 2],
    totals: [u64; 2],
}

impl Damage {
    fn enter(&mut self, parity: usize, place: Point, cells: u32) {
        let by_tile = &mut self.by_tile[parity];
        let before = if cells == 0 { by_tile.remove(&place) } else { by_tile.insert(place, cells) };
        self.totals[parity] += u64::from(cells);
        self.totals[parity] -= u64::from(before.unwrap_or(0));
    }

    /// Counts a tile again after its cells were edited, in the present generation or the one
    /// before.
    pub(super) fn recount(&mut self, [own, twin]: [&Universe; 2], steps_back: usize, place: Point) {
        let [these, those] = [own, twin].map(|world| world.tile_at(steps_back, place).words());
        let cells = these.iter().zip(those).map(|(a, b)| (a ^ b).count_ones()).sum();
        self.enter(own.parity() ^ steps_back, place, cells);
    }
}

/// Updates the damage and gives its total. This task must run after every step of the world and its
/// twin.
pub(super) struct CountDamage<'a>(pub(super) &'a mut Damage, pub(super) [&'a Universe; 2]);

impl Task for CountDamage<'_> {
    type Output = u32;

    #[inline(always)]
    fn run<V: Vector>(self) -> u32 {
        let Self(damage, [own, twin]) = self;
        debug_assert_eq!(own.parity(), twin.parity());
        for place in own.stirred_places().chain(twin.stirred_places()) {
            let cells = differing_cells::<V>(own.tile_at(0, place), twin.tile_at(0, place));
            damage.enter(own.parity(), place, cells);
        }
        u32::try_from(damage.totals[own.parity()]).unwrap_or(u32::MAX)
    }
}
