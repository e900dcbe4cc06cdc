//! Looks at what the pieces of a world go on to do in each other's company.

use rustc_hash::FxHashMap;

use super::cluster::Remainder;
use super::orbit::{Course, Orbit};
use super::pieces::{Group, Pieces};
use super::poll::{Poll, Stoppable};
use super::replay::Replay;
use super::shape::{Patch, across_seam};
use crate::life::{Cells, ones};

/// Whether some cells come back to their places.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Return {
    Never,
    /// In a chaotic world, that can be by chance.
    Once,
    /// After some time, and again after twice that time.
    Regularly,
}

pub(super) struct Future<'a> {
    pub(super) world: &'a Cells,
    pub(super) replay: &'a mut Replay,
    pub(super) poll: &'a Poll<'a>,
}

impl Future<'_> {
    /// Whether some repeating pieces, with nothing else around, go on as each would alone for so
    /// many generations, and never touch.
    pub(super) fn keep_apart(
        &mut self,
        pieces: &[(&Patch, &Orbit)],
        generations: u32,
    ) -> Stoppable<bool> {
        self.replay.load(pieces.iter().map(|&(patch, _)| patch));
        let mut courses = self.courses(pieces);
        for _ in 0..generations {
            self.replay.step(self.poll)?;
            let mut population = 0;
            for course in &mut courses {
                let phase = course.step(self.poll)?;
                if !self.replay.shows(&phase, 1) {
                    return Ok(false);
                }
                population += phase.population();
            }
            if self.replay.population() != population {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the world's population is, for so many generations, what its pieces have alone.
    pub(super) fn adds_up(
        &mut self,
        pieces: &[(&Patch, &Orbit)],
        generations: u32,
    ) -> Stoppable<bool> {
        let (still, changing): (Vec<_>, Vec<_>) =
            pieces.iter().partition(|(_, orbit)| orbit.is_still());
        let still: u64 = still.iter().map(|(patch, _)| patch.population()).sum();
        let mut courses = self.courses(&changing);
        self.replay.load_cells(self.world);
        for _ in 0..generations {
            self.replay.step(self.poll)?;
            let mut population = still;
            for course in &mut courses {
                population += course.step(self.poll)?.population();
            }
            if self.replay.population() != population {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// For each repeating piece, whether the world changes it or comes within `margin` of it, in as
    /// many generations as its orbit is given.
    pub(super) fn upsets(
        &mut self,
        pieces: &[(&Patch, &Orbit)],
        margin: i64,
        generations: impl Fn(&Orbit) -> u32,
    ) -> Stoppable<Vec<bool>> {
        let mut is_upset = vec![false; pieces.len()];
        let Some(longest) = pieces.iter().map(|(_, orbit)| generations(orbit)).max() else {
            return Ok(is_upset);
        };
        let mut courses = self.courses(pieces);
        self.replay.load_cells(self.world);
        for generation in 1..=longest {
            if !self.replay.step(self.poll)? {
                break;
            }
            for (index, (_, orbit)) in pieces.iter().enumerate() {
                if !is_upset[index] && generation <= generations(orbit) {
                    let phase = courses[index].step(self.poll)?;
                    is_upset[index] = !self.replay.shows(&phase, margin);
                }
            }
        }
        Ok(is_upset)
    }

    /// How often each group comes back, the first time within so many generations. A group is back
    /// when those of its pieces that are in their places have the number of cells that it is given.
    pub(super) fn returns(
        &mut self,
        pieces: &Pieces,
        groups: &[(Group, u64)],
        generations: u32,
    ) -> Stoppable<Vec<Return>> {
        let mut returns = vec![Return::Never; groups.len()];
        let mut times_back = vec![Vec::new(); groups.len()];
        let mut last = generations;
        self.replay.load_cells(self.world);
        for generation in 1.. {
            let is_open = returns.iter().any(|&so_far| so_far < Return::Regularly);
            if generation > last || !is_open || !self.replay.step(self.poll)? {
                break;
            }
            for (index, (group, enough)) in groups.iter().enumerate() {
                self.poll.after(group.len() as u64)?;
                let patches = group.iter().map(|&number| &pieces[number].patch);
                let back = patches.filter(|patch| self.replay.shows(patch, 1));
                if back.map(Patch::population).sum::<u64>() < *enough {
                    continue;
                }
                if times_back[index].iter().any(|first| 2 * first == generation) {
                    returns[index] = Return::Regularly;
                } else if returns[index] < Return::Regularly && generation <= generations {
                    returns[index] = Return::Once;
                    times_back[index].push(generation);
                    last = last.max(2 * generation);
                }
            }
        }
        Ok(returns)
    }

    /// The groups that hold the `wanted` pieces, and that nothing else can affect for so many
    /// generations: the clusters of all the cells that are alive at some time.
    pub(super) fn closed_groups(
        &mut self,
        pieces: &Pieces,
        wanted: &[usize],
        generations: u32,
    ) -> Stoppable<Vec<Group>> {
        if wanted.is_empty() {
            return Ok(Vec::new());
        }
        let grid = self.replay.grid;
        let mut history = self.world.clone();
        self.replay.load_cells(self.world);
        for _ in 0..generations {
            if !self.replay.step(self.poll)? {
                break;
            }
            history.add(&self.replay.cells());
        }
        let mut history = Remainder::new(&history, grid);

        let first_cell = |number: usize| grid.locate(pieces[number].patch.points().next()?);
        let mut numbers = FxHashMap::default();
        for number in pieces.unmerged() {
            numbers.extend(first_cell(number).map(|cell| (cell, number)));
            self.poll.after(5)?;
        }
        let mut groups = Vec::new();
        let mut cluster = Vec::new();
        for cell in wanted.iter().filter_map(|&number| first_cell(number)) {
            history.take_cluster(cell, &mut cluster, self.poll)?;
            let mut group = Vec::new();
            for &(start, bits) in &cluster {
                across_seam(grid, start, bits.into(), |(x, y), mask| {
                    let alive = ones(self.world.word((x, y)) & mask);
                    group.extend(alive.filter_map(|bit| numbers.get(&(x + bit as i64, y))));
                    0
                });
                self.poll.after(32)?;
            }
            if !group.is_empty() {
                groups.push(group);
            }
        }
        Ok(groups)
    }

    fn courses<'a>(&self, pieces: &[(&Patch, &'a Orbit)]) -> Vec<Course<'a>> {
        pieces.iter().map(|(patch, orbit)| Course::new(patch, orbit, self.replay)).collect()
    }
}
