//! The core is what remains of a world on the plane once its spaceships are lifted out. Only the
//! core is stepped: in one array (a board) if it fits there and only its population is counted, and
//! otherwise in squares of 64x64 cells (tiles).

use soupstat_message::{Explain, Result};

use super::board::Board;
use super::layer::Layer;
use crate::life::{Block, Cells, Point, Rect};
use crate::plan::Plan;
use crate::quantity::Reading;
use crate::tiles::TiledRun;
use crate::tracker::{Rewindable, Snapshot};

pub(super) struct Core<'a> {
    pub(super) tiles: TiledRun<'a>,
    board: Board,
    /// Whether the plan needs no quantity but the population, which is all that a board counts.
    may_use_board: bool,
    is_on_board: bool,
}

impl<'a> Core<'a> {
    pub(super) fn new(plan: &'a Plan) -> Self {
        Self {
            tiles: TiledRun::new(plan),
            board: Board::new(plan.backend, plan.rule),
            may_use_board: plan.needs.counts_only_population(),
            is_on_board: false,
        }
    }

    pub(super) fn load(&mut self, generation: u32, cells: Snapshot<Cells>) {
        let fits = || cells.own.bounds().is_none_or(|bounds| self.board.room().encloses(bounds));
        self.is_on_board = self.may_use_board && fits();
        if !self.is_on_board {
            return self.tiles.restore(generation, cells);
        }
        self.board.clear();
        for (place, block) in cells.own.blocks() {
            for (y, &word) in block.iter().enumerate() {
                self.board.flip_row(0, place, y, word);
            }
        }
    }

    /// Steps once for each reading, and adds the core's counts to it. Fails if the core outgrows
    /// its limit, with an error that names the generation.
    pub(super) fn advance(&mut self, generation: u32, readings: &mut [Reading]) -> Result<()> {
        let mut steps = 0;
        if self.is_on_board {
            steps = self.board.advance(readings);
            if steps < readings.len() {
                self.leave_board();
            }
        }
        let run = self.tiles.run;
        for (generation, reading) in (generation..).zip(readings).skip(steps) {
            let place = || format!("run {run}, generation {generation}");
            *reading = self.tiles.step().map_err(|error| error.within(place()))?.plus(reading);
        }
        Ok(())
    }

    /// Copies the last two generations to the tiles.
    #[cold]
    fn leave_board(&mut self) {
        self.is_on_board = false;
        let (board, tiles) = (&self.board, &mut self.tiles);
        tiles.restore(0, Snapshot { own: Cells::default(), twin: None });
        board.used_places(&mut |(column, row)| {
            for steps_back in [0, 1] {
                for (y, word) in (64 * row..).zip(board.block(steps_back, (column, row))) {
                    tiles.flip_row(steps_back, (64 * column, y), [word, 0]);
                }
            }
        });
    }

    /// Prepares for [`Core::flip_row`] within a box, by leaving the board if the box is not on it.
    pub(super) fn make_room(&mut self, rect: Rect) {
        if self.is_on_board && !self.board.room().encloses(rect) {
            self.leave_board();
        }
    }

    /// Flips the cells from `(x, y)` rightwards in the world and its twin, now or one step back. By
    /// the next step, the present generation must again be what the rule makes of the one before.
    pub(super) fn flip_row(&mut self, steps_back: usize, (x, y): Point, words: [u64; 2]) {
        if !self.is_on_board {
            return self.tiles.flip_row(steps_back, (x, y), words);
        }
        let cells = u128::from(words[0]) << (x & 63);
        for half in [0, 1] {
            let place = ((x >> 6) + half, y >> 6);
            self.board.flip_row(
                steps_back,
                place,
                (y & 63) as usize,
                (cells >> (64 * half)) as u64,
            );
        }
    }

    fn own(&self) -> &dyn Layer {
        if self.is_on_board { &self.board } else { self.tiles.own() }
    }

    /// The run's own world, and then its twin.
    pub(super) fn layers(&self) -> impl Iterator<Item = &dyn Layer> {
        std::iter::once(self.own()).chain(self.tiles.twin().map(|twin| twin as &dyn Layer))
    }

    pub(super) fn population(&self) -> u32 {
        if self.is_on_board { self.board.population() } else { self.tiles.own().population() }
    }

    pub(super) fn is_turbulent(&self) -> bool {
        !self.is_on_board && self.tiles.own().is_turbulent()
    }

    /// The period of the run's own core, if that is known to be 1 or 2.
    pub(super) fn short_period(&self) -> Option<u32> {
        let own = self.own();
        own.is_asleep().then(|| {
            let mut is_still = true;
            own.used_places(&mut |place| {
                is_still = is_still && own.block(0, place) == own.block(1, place);
            });
            if is_still { 1 } else { 2 }
        })
    }

    /// The run's own world, moved by an offset.
    pub(super) fn cells(&self, offset: Point) -> Cells {
        copy(self.own(), 0, offset)
    }

    /// The world and its twin, now or one step back, moved by an offset.
    pub(super) fn snapshot(&self, steps_back: usize, offset: Point) -> Snapshot<Cells> {
        let twin = self.tiles.twin().map(|twin| copy(twin, steps_back, offset));
        Snapshot { own: copy(self.own(), steps_back, offset), twin }
    }

    pub(super) fn step_alone(&self, block: &Block) -> Block {
        self.tiles.own().step_alone(block)
    }
}

fn copy(layer: &dyn Layer, steps_back: usize, offset: Point) -> Cells {
    let mut cells = Cells::default();
    layer.draw(steps_back, offset, &mut cells);
    cells
}
