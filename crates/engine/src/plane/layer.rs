//! One of the worlds that a run on the plane steps (a layer): the run's own, or its copy for
//! measuring damage (its twin). A layer lies on tiles or on a board.

use super::board::Board;
use crate::life::{Block, Cells, Point, Rect, block_bounds};
use crate::tiles::Universe;
use crate::vector::Lines;

/// Read access to a layer. Places are counted in tiles, and "previous" means the generation before
/// the present one.
pub(super) trait Layer {
    /// Whether nothing is awake, so that the last two generations alternate for ever.
    fn is_asleep(&self) -> bool;

    /// Visits the stirred tiles, which are those that may differ from two generations ago.
    fn stirred_places(&self, visit: &mut dyn FnMut(Point));

    /// Visits at least the tiles that have live cells, now or one step back.
    fn used_places(&self, visit: &mut dyn FnMut(Point));

    fn block(&self, steps_back: usize, place: Point) -> Block;

    fn previous_population_at(&self, place: Point) -> u32;

    /// Gives a mask of the columns that had live cells in rows `first` to `last` of a tile. The
    /// mask may have other columns too.
    fn previous_columns_at(&self, place: Point, first: usize, last: usize) -> u64;

    fn previous_bounds(&self) -> Option<Rect> {
        let mut bounds: Option<Rect> = None;
        self.used_places(&mut |(column, row)| {
            if let Some(rect) = block_bounds(&self.block(1, (column, row))) {
                let rect = Rect { x: 64 * column + rect.x, y: 64 * row + rect.y, ..rect };
                bounds = Some(bounds.map_or(rect, |bounds| bounds.union(rect)));
            }
        });
        bounds
    }

    /// A quick test that a box is empty, now and in the previous generation. It may give false for
    /// an empty box.
    fn is_unused(&self, _rect: Rect) -> bool {
        false
    }

    /// Tests that a box was empty in the previous generation. The test may give false for an empty
    /// box.
    fn was_empty_in(&self, rect: Rect) -> bool {
        if self.is_unused(rect) {
            return true;
        }
        let (right, bottom) = (rect.columns().end - 1, rect.rows().end - 1);
        for row in rect.y >> 6..(bottom >> 6) + 1 {
            let first = (rect.y - 64 * row).max(0) as usize;
            let last = (bottom - 64 * row).min(63) as usize;
            for column in rect.x >> 6..(right >> 6) + 1 {
                let from_left = u64::MAX << (rect.x - 64 * column).max(0);
                let to_right = u64::MAX >> (64 * column + 63 - right).max(0);
                if self.previous_columns_at((column, row), first, last) & from_left & to_right != 0
                {
                    return false;
                }
            }
        }
        true
    }

    /// Adds the live cells, now or one step back, to `onto`, moved by an offset.
    fn draw(&self, steps_back: usize, (dx, dy): Point, onto: &mut Cells) {
        self.used_places(&mut |(column, row)| {
            for (y, word) in (64 * row..).zip(self.block(steps_back, (column, row))) {
                if word != 0 {
                    onto.insert_word((64 * column + dx, y + dy), word);
                }
            }
        });
    }
}

impl Layer for Universe {
    fn is_asleep(&self) -> bool {
        self.awake_tiles() == 0
    }

    fn stirred_places(&self, visit: &mut dyn FnMut(Point)) {
        self.stirred_places().for_each(visit);
    }

    fn used_places(&self, visit: &mut dyn FnMut(Point)) {
        self.live_places().for_each(visit);
    }

    fn block(&self, steps_back: usize, place: Point) -> Block {
        self.bands().unpack(self.tile_at(steps_back, place))
    }

    fn previous_population_at(&self, place: Point) -> u32 {
        self.population_at(1, place)
    }

    fn previous_columns_at(&self, place: Point, first: usize, last: usize) -> u64 {
        if self.population_at(1, place) == 0 {
            return 0;
        }
        let (words, bands) = (self.tile_at(1, place).words(), self.bands());
        (first..last + 1).fold(0, |all, y| all | words[bands.place(y)])
    }
}

impl Layer for Board {
    fn is_unused(&self, rect: Rect) -> bool {
        self.is_unused(rect)
    }

    fn is_asleep(&self) -> bool {
        self.is_asleep()
    }

    fn stirred_places(&self, visit: &mut dyn FnMut(Point)) {
        self.stirred_places(visit);
    }

    fn used_places(&self, visit: &mut dyn FnMut(Point)) {
        self.used_places(visit);
    }

    fn block(&self, steps_back: usize, place: Point) -> Block {
        self.block(steps_back, place)
    }

    fn previous_population_at(&self, place: Point) -> u32 {
        self.previous_population_at(place)
    }

    fn previous_columns_at(&self, place: Point, first: usize, last: usize) -> u64 {
        self.previous_columns_at(place, first, last)
    }
}
