//! Steps the 64x64 squares (tiles) of a world that may change (are awake), within one range of tile
//! indices.

use super::map::TileMap;
use super::tile::{Bands, Neighbourhood, Tile, TileRule, differing_cells};
use super::tiling::TileShape;
use crate::kernel::{CompiledRule, with_circuit};
use crate::life::{Block, ones};
use crate::vector::{Lines, Task, Vector, prefetch};

/// A world of so many tiles takes 2 MB, which is about what a core's own cache holds. The step of a
/// larger one mostly waits for memory, unless it asks for its tiles early.
const TILES_IN_CACHE: usize = 2048;
/// How many tiles early a step asks for them.
const PREFETCH_DISTANCE: usize = 8;

/// What one step did to one tile.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SteppedTile {
    pub(super) number: u32,
    pub(super) population: u32,
    /// The number of cells that differ from the previous generation.
    pub(super) activity: u32,
    /// The number of cells that differ from two generations ago.
    pub(super) unrest: u32,
    /// Whether the tile is stirred, which means that it differs from two generations ago.
    pub(super) stirred: bool,
    /// A bit for each direction in which a neighbour can see that difference.
    pub(super) directions: u8,
}

/// What all ranges of one step share.
#[derive(Clone, Copy)]
pub(super) struct TileStep<'a> {
    pub(super) map: &'a TileMap,
    pub(super) rule: &'a CompiledRule,
    pub(super) from: &'a [Tile],
    pub(super) awake: &'a [u64],
    pub(super) counts_activity: bool,
    pub(super) counts_unrest: bool,
}

/// The share of a step that one thread computes.
pub(super) struct TileRange<'a> {
    pub(super) step: TileStep<'a>,
    /// The number of the first tile in `to`, a multiple of 64.
    pub(super) first: usize,
    pub(super) to: &'a mut [Tile],
    pub(super) stepped: &'a mut Vec<SteppedTile>,
}

impl Task for TileRange<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        with_circuit!(
            *self.step.rule,
            |circuit| self.step_awake::<V, true>(&mut { circuit }),
            |interpreter| self.step_awake::<V, false>(interpreter),
        );
    }
}

impl TileRange<'_> {
    #[inline(always)]
    fn step_awake<V: Vector, const IS_CIRCUIT: bool>(self, rule: &mut impl TileRule) {
        let is_large = self.step.from.len() > TILES_IN_CACHE;
        for first in (self.first..self.first + self.to.len()).step_by(64) {
            for number in ones(self.step.awake[first / 64]).map(|bit| first + bit) {
                if is_large {
                    self.prefetch(number + PREFETCH_DISTANCE);
                }
                let (step, to) = (&self.step, &mut self.to[number - self.first]);
                // As a constant, the usual shape gets a circuit of its own, without masks.
                self.stepped.push(match step.map.sites[number].shape {
                    TileShape::WHOLE if IS_CIRCUIT => {
                        step.tile::<V>(rule, number, TileShape::WHOLE, to)
                    }
                    shape => step.tile::<V>(rule, number, shape, to),
                });
            }
        }
    }

    /// Starts to load the two tiles that the step of a tile is the first to touch, if it is awake.
    #[inline(always)]
    fn prefetch(&self, number: usize) {
        let TileStep { map, from, awake, .. } = self.step;
        if let Some(to) = self.to.get(number - self.first)
            && awake[number / 64] >> (number % 64) & 1 == 1
        {
            let [.., south_east] = map.sites[number].links;
            prefetch(to);
            prefetch(&from[south_east as usize]);
        }
    }
}

/// Steps one block of 64x64 cells as if all cells around it were dead.
pub(super) struct LoneBlock<'a>(pub(super) &'a Block, pub(super) &'a CompiledRule);

impl Task for LoneBlock<'_> {
    type Output = Block;

    #[inline(always)]
    fn run<V: Vector>(self) -> Block {
        let Self(block, rule) = self;
        let bands = Bands { lanes: V::LANES };
        let tile = &bands.pack(block);
        let void = Tile::default();
        let around = Neighbourhood {
            tiles: [&void, tile, &void],
            above: [0; 3],
            below: [0; 3],
            last_bits: [63; 2],
            inside: None,
        };
        let mut next = void;
        with_circuit!(
            *rule,
            |circuit| around.step::<V>(&mut { circuit }, &mut next),
            |interpreter| around.step::<V>(interpreter, &mut next),
        );
        bands.unpack(&next)
    }
}

impl TileStep<'_> {
    #[inline(always)]
    fn tile<V: Vector>(
        &self,
        rule: &mut impl TileRule,
        number: usize,
        shape: TileShape,
        to: &mut Tile,
    ) -> SteppedTile {
        let [nw, n, ne, w, e, sw, s, se] = self.map.sites[number].links;
        let bands = Bands { lanes: V::LANES };
        let tile = |link: u32| &self.from[link as usize];
        let north_row = bands.place(shape.north_last_row.into()) % 64;
        let mut around = Neighbourhood {
            tiles: [tile(w), &self.from[number], tile(e)],
            above: [
                tile(nw).words()[north_row],
                tile(n).words()[north_row],
                tile(ne).words()[north_row],
            ],
            below: [tile(sw).words()[0], tile(s).words()[0], tile(se).words()[0]],
            last_bits: [shape.west_last_column.into(), shape.last_column.into()],
            inside: self.map.tiling.inside(shape),
        };
        // A short tile at the bottom of the world needs the row below it placed right after its
        // last row.
        let mut padded;
        if shape.last_row < 63 {
            padded = around.tiles.map(|tile| *tile);
            for (tile, row) in padded.iter_mut().zip(around.below) {
                tile.words_mut()[bands.place(usize::from(shape.last_row) + 1)] = row;
            }
            around.tiles = padded.each_ref();
        }

        let bottom_row = bands.place(shape.last_row.into()) % 64;
        let (top, bottom) = (to.words()[0], to.words()[bottom_row]);
        let overwritten = if self.counts_unrest { Some(*to) } else { None };
        let (population, columns) = around.step::<V>(rule, to);
        let (top, bottom) = (top ^ to.words()[0], bottom ^ to.words()[bottom_row]);
        let mut stepped_tile = SteppedTile {
            number: number as u32,
            population,
            activity: 0,
            unrest: 0,
            stirred: columns != 0,
            directions: shape.seen_from(columns, top, bottom),
        };
        if self.counts_activity {
            stepped_tile.activity = differing_cells::<V>(&self.from[number], to);
        }
        if let Some(overwritten) = &overwritten {
            stepped_tile.unrest = differing_cells::<V>(overwritten, to);
        }
        stepped_tile
    }
}
