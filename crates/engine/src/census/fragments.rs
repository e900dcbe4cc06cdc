//! The groups of cells (fragments) that one world is divided into, each with an index. At first
//! each cluster of nearby cells is a fragment. Fragments that repeat together are then merged into
//! a new fragment, which gets the next index.

use std::ops::Index;
use std::rc::Rc;

use soupstat_message::Result;

use super::cluster::{MAX_GAP, REACH};
use super::effort::Effort;
use super::nearby;
use super::object::{ACTIVE, Object};
use super::orbit::Orbit;
use super::sets::Sets;
use super::shape::{Patch, moved};
use crate::life::Grid;

/// The orbit of some cells that repeat, and the objects that the cells consist of.
pub(super) struct Periodic {
    pub(super) orbit: Orbit,
    pub(super) objects: Vec<Object>,
}

/// Some cells of a world: one cluster, or several that were merged.
pub(super) struct Fragment {
    pub(super) patch: Patch,
    /// None if the cells count as active, which is mostly because they do not repeat alone.
    pub(super) periodic: Option<Rc<Periodic>>,
}

/// Some fragments, as indices into [`Fragments`].
pub(super) type FragmentGroup = Vec<usize>;

/// All fragments of a world. Each live cell is in exactly one unmerged fragment.
pub(super) struct Fragments {
    grid: Grid,
    fragments: Vec<Fragment>,
    merged_into: Vec<Option<u32>>,
}

impl Index<usize> for Fragments {
    type Output = Fragment;

    fn index(&self, number: usize) -> &Fragment {
        &self.fragments[number]
    }
}

impl Fragments {
    pub(super) fn new(grid: Grid) -> Self {
        Self { grid, fragments: Vec::with_capacity(128), merged_into: Vec::with_capacity(128) }
    }

    /// Adds a fragment, which takes the place of the `members` that it was made of.
    pub(super) fn add(&mut self, fragment: Fragment, members: &[usize]) {
        for &member in members {
            debug_assert!(!self.is_merged(member));
            self.merged_into[member] = Some(self.fragments.len() as u32);
        }
        self.fragments.push(fragment);
        self.merged_into.push(None);
    }

    pub(super) fn count_as_active(&mut self, number: usize) {
        self.fragments[number].periodic = None;
    }

    /// The number of fragments, including the merged ones.
    pub(super) fn count(&self) -> usize {
        self.fragments.len()
    }

    pub(super) fn orbit(&self, number: usize) -> Option<&Orbit> {
        self[number].periodic.as_ref().map(|periodic| &periodic.orbit)
    }

    pub(super) fn repeats(&self, number: usize) -> bool {
        self[number].periodic.is_some()
    }

    pub(super) fn is_still(&self, number: usize) -> bool {
        self.orbit(number).is_some_and(Orbit::is_still)
    }

    pub(super) fn is_merged(&self, number: usize) -> bool {
        self.merged_into[number].is_some()
    }

    /// The unmerged fragment that holds the cells of fragment `number`.
    pub(super) fn whole_of(&self, number: usize) -> usize {
        self.merged_into[number].map_or(number, |group| self.whole_of(group as usize))
    }

    pub(super) fn unmerged(&self) -> impl Iterator<Item = usize> {
        (0..self.count()).filter(|&number| !self.is_merged(number))
    }

    /// The unmerged fragments that do not repeat.
    pub(super) fn changing(&self) -> impl Iterator<Item = usize> {
        self.unmerged().filter(|&number| !self.repeats(number))
    }

    pub(super) fn population<'a>(&self, numbers: impl IntoIterator<Item = &'a usize>) -> u64 {
        numbers.into_iter().map(|&number| self[number].patch.population()).sum()
    }

    /// The patch and the orbit of each fragment in `numbers` that repeats.
    pub(super) fn with_orbits(&self, numbers: &[usize]) -> Vec<(&Patch, &Orbit)> {
        numbers
            .iter()
            .filter_map(|&number| Some((&self[number].patch, self.orbit(number)?)))
            .collect()
    }

    /// The groups of repeating fragments that may come close enough to affect each other within
    /// `generations` steps. Two still lifes never count, since they stay apart.
    pub(super) fn encounters(
        &self,
        generations: u32,
        effort: &Effort,
    ) -> Result<Vec<FragmentGroup>> {
        let reach = |number: usize| {
            let reach = self.orbit(number)?.reach_within(generations);
            Some((number, moved(reach, self[number].patch.corner)))
        };
        let mut sets = Sets::new(self.count());
        let mut members = Vec::new();
        nearby::pairs(self.unmerged().filter_map(reach), REACH, self.grid, effort, |a, b| {
            if !(self.is_still(a) && self.is_still(b)) && sets.unite(a as u32, b as u32) {
                members.extend([a, b]);
            }
        })?;
        Ok(sets.group(members))
    }

    /// The groups of changing fragments that are chained by gaps of at most [`MAX_GAP`].
    ///
    /// An oscillator may need still lifes to hold it in place. So with `supports`, each repeating
    /// fragment within that gap of a changing one also joins a group, but only one group.
    pub(super) fn neighbourhoods(
        &self,
        supports: bool,
        effort: &Effort,
    ) -> Result<Vec<FragmentGroup>> {
        let candidates = self.unmerged().filter(|&number| supports || !self.repeats(number));
        let boxes = candidates.map(|number| (number, self[number].patch.bounds()));
        let mut sets = Sets::new(self.count());
        let mut is_member: Vec<bool> = (0..self.count()).map(|n| !self.repeats(n)).collect();
        nearby::pairs(boxes, MAX_GAP, self.grid, effort, |a, b| {
            let (member, other) = if self.repeats(a) { (b, a) } else { (a, b) };
            let supports_a_group = self.repeats(other) && is_member[other];
            if !self.repeats(member) && !supports_a_group {
                is_member[other] = true;
                sets.unite(member as u32, other as u32);
            }
        })?;
        Ok(sets.group(self.unmerged().filter(|&number| is_member[number])))
    }

    pub(super) fn objects(&self, effort: &Effort) -> Result<Vec<Object>> {
        let mut objects = Vec::with_capacity(self.count() * 5 / 4);
        for fragment in self.unmerged().map(|number| &self[number]) {
            match &fragment.periodic {
                Some(periodic) => objects.extend_from_slice(&periodic.objects),
                None => objects.push((ACTIVE.into(), fragment.patch.population())),
            }
            effort.add(1)?;
        }
        Ok(objects)
    }
}
