//! Replays a chunk: a few runs that one thread simulates together.

use std::collections::HashMap;

use soupstat_engine::life::Grid;
use soupstat_engine::{FinishedRun, Plan, Supervisor};
use soupstat_message::{Result, Stop};

use crate::world::World;

/// One generation of one run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// The run's number.
    pub run: u64,
    /// The generation.
    pub generation: u64,
    /// The run's world at that generation.
    pub world: World,
}

/// The supervisor of one chunk. It applies `measure` to the worlds of each run that finishes.
struct Chunk<'a, T> {
    plan: &'a Plan,
    /// The generations in the order that was asked for. The plan has them sorted, without repeats.
    generations: &'a [u64],
    measure: &'a dyn Fn(Frame) -> T,
    stop: &'a dyn Stop,
    todo: std::slice::Iter<'a, u64>,
    /// The values of each finished run, by its number. A run that is asked for twice has two lists.
    done: HashMap<u64, Vec<Vec<T>>>,
}

/// Returns the result of `measure` for each world, in the order of `runs`, and within a run in the
/// order of `generations`.
pub(super) fn replay<T>(
    plan: &Plan,
    runs: &[u64],
    generations: &[u64],
    measure: &dyn Fn(Frame) -> T,
    stop: &dyn Stop,
) -> Result<Vec<T>> {
    let mut chunk =
        Chunk { plan, generations, measure, stop, todo: runs.iter(), done: HashMap::new() };
    soupstat_engine::simulate(plan, &mut chunk)?;
    stop.check()?;
    Ok(runs.iter().filter_map(|run| chunk.done.get_mut(run)?.pop()).flatten().collect())
}

impl<T> Supervisor for Chunk<'_, T> {
    fn stop(&self) -> &dyn Stop {
        self.stop
    }

    fn next_run(&mut self) -> Option<u64> {
        self.todo.next().copied().filter(|_| !self.stop.is_asked())
    }

    fn finish(&mut self, mut run: FinishedRun) -> Result<()> {
        let (kept, grid) = (&self.plan.needs.worlds, Grid::of(&self.plan.setup.condition));
        let has_repeats = kept.len() < self.generations.len();
        let mut values = Vec::with_capacity(self.generations.len());
        for &generation in self.generations {
            let cells =
                &mut run.worlds[kept.partition_point(|&other| u64::from(other) < generation)];
            let cells = if has_repeats { cells.clone() } else { std::mem::take(cells) };
            let world = World::holding(grid, cells);
            values.push((self.measure)(Frame { run: run.number, generation, world }));
        }
        self.done.entry(run.number).or_default().push(values);
        Ok(())
    }
}
