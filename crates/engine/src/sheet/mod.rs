//! One large bounded world that is stepped whole, with nothing skipped (a sheet). While most of a
//! world is in motion, this is faster than tiles.
//!
//! The world is cut into horizontal *slabs*, which threads can share. Each slab is cut into as many
//! *bands* as a vector has words (lanes). The bands are laid out and stepped like the small worlds of
//! `lanes`, whose rows need no shifts but at their ends. Before each step, every band is given the
//! rows above and below it.
//!
//! ```text
//!          ┌──────────── band in lane 0 ────────────┐
//! slab 0   ├──────────── band in lane 1 ────────────┤
//!          ╞════════════ band in lane 0 ════════════╡
//! slab 1   └──────────── band in lane 1 ────────────┘
//! ```

mod blocks;
mod slab;

use rayon::prelude::*;

use self::slab::{HashColumns, Slab, StepSlab};
use crate::kernel::CompiledRule;
use crate::life::{Block, Boundary, Cells, Grid, Point, mix, words_per_row};
use crate::vector::{Backend, MAX_LANES};

/// About the most rows in a slab. A few of its columns then fit in a core's first cache.
const SLAB_ROWS: usize = if cfg!(test) { 64 } else { 512 };
/// With fewer words in the world, waking other threads costs more than it saves.
const PARALLEL_WORDS: usize = 1 << 16;

#[derive(Clone)]
pub(crate) struct Sheet {
    backend: Backend,
    rule: CompiledRule,
    wraps: bool,
    is_parallel: bool,
    slabs: Vec<Slab>,
}

impl Sheet {
    /// Whether a grid is bounded, and has a row for every lane.
    pub(crate) fn fits(grid: Grid) -> bool {
        grid.boundary != Boundary::Plane && grid.size.height as usize >= MAX_LANES
    }

    /// The words that a step computes.
    pub(crate) fn words(grid: Grid) -> usize {
        words_per_row(grid.size) * grid.size.height as usize
    }

    /// Lays out some cells on a grid that [`fits`](Self::fits).
    pub(crate) fn new(backend: Backend, grid: Grid, rule: CompiledRule, cells: &Cells) -> Self {
        let height = grid.size.height as usize;
        let threads =
            if Self::words(grid) >= PARALLEL_WORDS { rayon::current_num_threads() } else { 1 };
        // Slabs begin at whole blocks of 64 rows, and the last one takes the rows that are left over.
        let blocks = (height / 64).max(1);
        let count = height.div_ceil(SLAB_ROWS).next_multiple_of(threads).min(blocks);
        let top = |slab: usize| if slab == count { height } else { 64 * (slab * blocks / count) };
        let slab = |index| Slab::new(backend, grid, top(index)..top(index + 1), cells);
        let wraps = grid.boundary == Boundary::Torus;
        Self {
            backend,
            rule,
            wraps,
            is_parallel: threads > 1,
            slabs: (0..count).map(slab).collect(),
        }
    }

    /// Steps one generation, and gives its population. With `counts_stirred`, the step also counts
    /// for [`Sheet::stirred_tiles`], which takes about as long again.
    pub(crate) fn step(&mut self, counts_stirred: bool) -> u32 {
        self.pass_edges();
        let (backend, rule) = (self.backend, &self.rule);
        let step = |slab: &mut Slab| {
            let overwritten = counts_stirred.then(|| slab.before.clone());
            let population = backend.run(StepSlab(slab, rule));
            if let Some(overwritten) = overwritten {
                slab.stirred_tiles = slab.tiles_that_differ_from(&overwritten);
            }
            population as u32
        };
        if self.is_parallel {
            self.slabs.par_iter_mut().map(step).sum()
        } else {
            self.slabs.iter_mut().map(step).sum()
        }
    }

    /// How many tiles differed from two generations before, when a step last counted them.
    pub(crate) fn stirred_tiles(&self) -> usize {
        self.slabs.iter().map(|slab| slab.stirred_tiles).sum()
    }

    /// Tells each slab the rows just above and below it. Past a dead edge, those stay empty.
    fn pass_edges(&mut self) {
        let count = self.slabs.len();
        for lower in usize::from(!self.wraps)..count {
            let upper = (lower + count - 1) % count;
            // A slab may be its own neighbour, so the rows are taken out while they are filled.
            let mut above = std::mem::take(&mut self.slabs[lower].above);
            above.copy_from_slice(&self.slabs[upper].bottom);
            self.slabs[lower].above = above;
            let mut below = std::mem::take(&mut self.slabs[upper].below);
            below.copy_from_slice(&self.slabs[lower].top);
            self.slabs[upper].below = below;
        }
    }

    /// Visits every block of 64x64 cells with its place, which is counted in blocks.
    pub(crate) fn visit_blocks(&self, mut visit: impl FnMut(Point, &Block)) {
        self.slabs.iter().for_each(|slab| slab.visit_blocks(&slab.now, &mut visit));
    }

    pub(crate) fn cells(&self) -> Cells {
        let mut cells = Cells::default();
        self.visit_blocks(|place, block| cells.insert_block(place, block));
        cells
    }

    /// The cells from which the last step started.
    pub(crate) fn previous_cells(&self) -> Cells {
        let mut cells = Cells::default();
        for slab in &self.slabs {
            slab.visit_blocks(&slab.before, &mut |place, block| cells.insert_block(place, block));
        }
        cells
    }

    /// A hash of the cells. It differs from that of tiles, but depends on neither the back end nor
    /// the threads.
    pub(crate) fn fingerprint(&self, salt: u64) -> u64 {
        let mut columns = vec![0; self.slabs[0].top.len()];
        for slab in &self.slabs {
            self.backend.run(HashColumns { slab, salt, sums: &mut columns });
        }
        columns.into_iter().fold(salt, mix)
    }
}
