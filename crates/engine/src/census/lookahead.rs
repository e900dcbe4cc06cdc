//! Steps a world's groups of cells (fragments) together, to see how they affect each other.

use rustc_hash::FxHashMap;
use soupstat_message::Result;

use super::cluster::{REACH, Remainder};
use super::effort::Effort;
use super::fragments::{FragmentGroup, Fragments};
use super::orbit::{Course, Orbit};
use super::shape::{Patch, across_seam};
use super::stepper::Stepper;
use crate::life::{Cells, ones};

/// Whether some cells come back to their places.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Return {
    Never,
    /// The cells come back, but not regularly. In a chaotic world, that can happen by chance.
    Once,
    /// The cells come back after some time, and again after twice that time.
    Regularly,
}

/// What some fragments that repeat alone do side by side.
pub(super) enum Encounter {
    /// They go on as each would alone, and share no birth.
    Apart,
    /// They go on as each would alone and never touch, but come near enough to share a birth.
    Close,
    /// They touch, or change each other.
    Clash,
}

pub(super) struct Lookahead<'a> {
    pub(super) world: &'a Cells,
    pub(super) stepper: &'a mut Stepper,
    pub(super) effort: &'a Effort<'a>,
}

impl Lookahead<'_> {
    /// Follows some repeating fragments, with nothing else around, for `generations` steps.
    pub(super) fn encounter(
        &mut self,
        fragments: &[(&Patch, &Orbit)],
        generations: u32,
    ) -> Result<Encounter> {
        self.stepper.load(fragments.iter().map(|&(patch, _)| patch));
        let (mut courses, mut encounter) = (self.courses(fragments), Encounter::Apart);
        // If only one count gives birth, as in Life, a shared birth changes what the fragments do.
        let margin = if self.stepper.rule.birth_counts().count() > 1 { REACH } else { 1 };
        for _ in 0..generations {
            self.stepper.step(self.effort)?;
            let mut population = 0;
            for course in &mut courses {
                let phase = course.step(self.effort)?;
                if !self.stepper.shows(&phase, margin) {
                    if !self.stepper.shows(&phase, 1) {
                        return Ok(Encounter::Clash);
                    }
                    encounter = Encounter::Close;
                }
                population += phase.population();
            }
            if self.stepper.population() != population {
                return Ok(Encounter::Clash);
            }
        }
        Ok(encounter)
    }

    /// Whether the world's population stays the sum of the populations that the fragments would
    /// have alone, for `generations` steps.
    pub(super) fn adds_up(
        &mut self,
        fragments: &[(&Patch, &Orbit)],
        generations: u32,
    ) -> Result<bool> {
        let (still, changing): (Vec<_>, Vec<_>) =
            fragments.iter().partition(|(_, orbit)| orbit.is_still());
        let still: u64 = still.iter().map(|(patch, _)| patch.population()).sum();
        let mut courses = self.courses(&changing);
        self.stepper.load_cells(self.world);
        for _ in 0..generations {
            self.stepper.step(self.effort)?;
            let mut population = still;
            for course in &mut courses {
                population += course.step(self.effort)?.population();
            }
            if self.stepper.population() != population {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// For each repeating fragment, whether the rest of the world changes it or comes within
    /// `margin` cells of it. `generations` says for how long to watch a fragment with a given
    /// orbit.
    pub(super) fn upsets(
        &mut self,
        fragments: &[(&Patch, &Orbit)],
        margin: i64,
        generations: impl Fn(&Orbit) -> u32,
    ) -> Result<Vec<bool>> {
        let mut is_upset = vec![false; fragments.len()];
        let Some(longest) = fragments.iter().map(|(_, orbit)| generations(orbit)).max() else {
            return Ok(is_upset);
        };
        let mut courses = self.courses(fragments);
        self.stepper.load_cells(self.world);
        for generation in 1..=longest {
            if !self.stepper.step(self.effort)? {
                break;
            }
            for (index, (_, orbit)) in fragments.iter().enumerate() {
                if !is_upset[index] && generation <= generations(orbit) {
                    let phase = courses[index].step(self.effort)?;
                    is_upset[index] = !self.stepper.shows(&phase, margin);
                }
            }
        }
        Ok(is_upset)
    }

    /// Finds how often each group comes back. Its first return must come within `generations`
    /// steps.
    ///
    /// Each group is paired with a number of cells. The group is back when its fragments that are
    /// in their first places hold at least that many cells.
    pub(super) fn returns(
        &mut self,
        fragments: &Fragments,
        groups: &[(FragmentGroup, u64)],
        generations: u32,
    ) -> Result<Vec<Return>> {
        let mut returns = vec![Return::Never; groups.len()];
        let mut times_back = vec![Vec::new(); groups.len()];
        let mut last = generations;
        self.stepper.load_cells(self.world);
        for generation in 1.. {
            let is_open = returns.iter().any(|&so_far| so_far < Return::Regularly);
            if generation > last || !is_open || !self.stepper.step(self.effort)? {
                break;
            }
            for (index, (group, enough)) in groups.iter().enumerate() {
                self.effort.add(group.len() as u64)?;
                let patches = group.iter().map(|&number| &fragments[number].patch);
                let back = patches.filter(|patch| self.stepper.shows(patch, 1));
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

    /// Finds the closed groups that hold the `wanted` fragments. A group is closed if nothing
    /// outside it can affect it for `generations` steps. The groups are found as the clusters of
    /// all cells that are alive at any time during those steps.
    pub(super) fn closed_groups(
        &mut self,
        fragments: &Fragments,
        wanted: &[usize],
        generations: u32,
    ) -> Result<Vec<FragmentGroup>> {
        if wanted.is_empty() {
            return Ok(Vec::new());
        }
        let grid = self.stepper.grid;
        let mut history = self.world.clone();
        self.stepper.load_cells(self.world);
        for _ in 0..generations {
            if !self.stepper.step(self.effort)? {
                break;
            }
            history.add(&self.stepper.cells());
        }
        let mut history = Remainder::new(&history, grid);

        let first_cell = |number: usize| grid.locate(fragments[number].patch.points().next()?);
        let mut numbers = FxHashMap::default();
        for number in fragments.unmerged() {
            numbers.extend(first_cell(number).map(|cell| (cell, number)));
            self.effort.add(5)?;
        }
        let mut groups = Vec::new();
        let mut cluster = Vec::new();
        for cell in wanted.iter().filter_map(|&number| first_cell(number)) {
            history.take_cluster(cell, &mut cluster, self.effort)?;
            let mut group = Vec::new();
            for &(start, bits) in &cluster {
                across_seam(grid, start, bits.into(), |(x, y), mask| {
                    let alive = ones(self.world.word((x, y)) & mask);
                    group.extend(alive.filter_map(|bit| numbers.get(&(x + bit as i64, y))));
                    0
                });
                self.effort.add(32)?;
            }
            if !group.is_empty() {
                groups.push(group);
            }
        }
        Ok(groups)
    }

    fn courses<'a>(&self, fragments: &[(&Patch, &'a Orbit)]) -> Vec<Course<'a>> {
        fragments.iter().map(|(patch, orbit)| Course::new(patch, orbit, self.stepper)).collect()
    }
}
