//! Steps some cells by themselves: in 64 words (a small board) while they fit, and otherwise in the
//! engine's squares of 64x64 cells (tiles).

use std::cell::OnceCell;

use soupstat_message::Result;

use super::effort::Effort;
use super::shape::{CellSpan, Patch, across_seam, push_word, to_cells, widen};
use super::small_board::SmallBoard;
use crate::kernel::CompiledRule;
use crate::life::{Boundary, Cells, Grid, Point, Rect, Rule};
use crate::tiles::Universe;
use crate::vector::Backend;

pub(super) struct Stepper {
    backend: Backend,
    pub(super) grid: Grid,
    pub(super) rule: Rule,
    compiled: CompiledRule,
    /// The cells, while they fit a small board. If this is None, they are in `universe`.
    board: Option<SmallBoard>,
    universe: Universe,
    /// A copy of the universe's cells, made when `read` first needs it after a step.
    cells: OnceCell<Cells>,
}

impl Stepper {
    pub(super) fn new(backend: Backend, grid: Grid, rule: Rule) -> Self {
        Self::compiled(backend, grid, rule, CompiledRule::new(rule))
    }

    fn compiled(backend: Backend, grid: Grid, rule: Rule, compiled: CompiledRule) -> Self {
        let universe = Universe::on(backend, grid, compiled);
        Self { backend, grid, rule, compiled, board: None, universe, cells: OnceCell::new() }
    }

    /// An empty stepper with the same grid and rule.
    pub(super) fn another(&self) -> Self {
        Self::compiled(self.backend, self.grid, self.rule, self.compiled)
    }

    /// Starts again from some patches.
    pub(super) fn load<'a>(&mut self, patches: impl IntoIterator<Item = &'a Patch> + Clone) {
        let spans = || patches.clone().into_iter().flat_map(Patch::spans);
        let bounds = patches.clone().into_iter().map(Patch::bounds).reduce(Rect::union);
        let bounds = bounds.filter(|_| self.grid.boundary != Boundary::Torus);
        self.board = bounds.and_then(|bounds| SmallBoard::new(spans(), bounds, self.grid));
        if self.board.is_none() {
            self.load_cells(&to_cells(spans(), self.grid));
        }
    }

    pub(super) fn load_cells(&mut self, cells: &Cells) {
        self.board = None;
        self.cells.take();
        self.universe.load(cells, None);
    }

    /// Advances by one generation. Returns false if the cells have outgrown the plane's limit.
    pub(super) fn step(&mut self, effort: &Effort) -> Result<bool> {
        effort.add(10 + self.population())?;
        if let Some(board) = &mut self.board {
            if board.has_room() {
                board.step(self.backend, self.compiled);
                return Ok(true);
            }
            let cells = to_cells(board.spans(), self.grid);
            self.load_cells(&cells);
        }
        self.cells.take();
        Ok(self.universe.step().is_ok())
    }

    pub(super) fn population(&self) -> u64 {
        self.board
            .as_ref()
            .map_or_else(|| self.universe.population(), SmallBoard::population)
            .into()
    }

    /// Whether it is known that only the last two generations can come again.
    pub(super) fn is_stuck(&self) -> bool {
        self.board.as_ref().is_some_and(SmallBoard::is_stuck)
    }

    /// The bounding box of all generations so far, where it is known.
    pub(super) fn reach(&self) -> Option<Rect> {
        self.board.as_ref().map(SmallBoard::reach)
    }

    pub(super) fn cells(&self) -> Cells {
        match &self.board {
            Some(board) => to_cells(board.spans(), self.grid),
            None => self.universe.cells(),
        }
    }

    /// The live cells. On a torus, the patch does not reach past the seam.
    pub(super) fn patch(&self) -> Patch {
        if let Some(board) = &self.board {
            return Patch::new(&board.spans());
        }
        let mut spans: Vec<CellSpan> = Vec::new();
        for (start, word) in self.universe.cells().words() {
            push_word(&mut spans, start, word);
        }
        Patch::new(&spans)
    }

    /// Whether all cells of a patch are alive, and no other cell within `margin` of them is.
    pub(super) fn shows(&self, patch: &Patch, margin: i64) -> bool {
        self.shows_as_on(self.grid, patch, margin)
    }

    /// Like `shows` with a margin of 1, but also false if the patch touches itself around a torus.
    pub(super) fn shows_unrolled(&self, patch: &Patch) -> bool {
        self.shows_as_on(Grid::PLANE, patch, 1)
    }

    fn shows_as_on(&self, grid: Grid, patch: &Patch, margin: i64) -> bool {
        // Most calls end here, because one of the patch's own cells is dead.
        if patch.spans().any(|(start, bits)| self.read(start, bits.into()) != u64::from(bits)) {
            return false;
        }
        patch.spans().all(|((x, y), bits)| {
            let mask = widen(u64::from(bits) << margin, margin);
            (y - margin..y + margin + 1).all(|y| {
                let alive = self.read((x - margin, y), mask);
                alive == 0 || alive == patch.read(grid, (x - margin, y), mask)
            })
        })
    }

    /// The live cells among those that `mask` selects from `start` rightwards.
    fn read(&self, start: Point, mask: u64) -> u64 {
        if let Some(board) = &self.board {
            return board.word(start) & mask;
        }
        let cells = self.cells.get_or_init(|| self.universe.cells());
        across_seam(self.grid, start, mask, |start, mask| cells.word(start) & mask)
    }
}
