//! The census of one world: which of its clusters belong together, and which count as active.
//!
//! Clusters that do not repeat alone, or that clash with their neighbours, are tried in groups. A
//! group that repeats is cut into its components again, so it does no harm if it holds too much.

use super::catalogue::Catalogue;
use super::cluster::{REACH, Remainder};
use super::fragments::{FragmentGroup, Fragments};
use super::lookahead::{Lookahead, Return};
use super::object::Object;
use super::orbit::Orbit;
use super::poll::{OrStopped, Poll};
use super::shape::{Patch, compact};
use super::stepper::Stepper;
use crate::life::{Boundary, Cells, Grid};

/// The longest period that is looked for, unless the whole world has a longer one.
const MAX_PERIOD: u32 = 60;
/// How far ahead an unsettled world is followed, which is the longest period of a gun that is seen.
const LOOK_AHEAD: u32 = 120;

pub(super) struct Survey<'a> {
    grid: Grid,
    /// The run's period, if it settled.
    period: Option<u32>,
    catalogue: &'a mut Catalogue,
    lookahead: Lookahead<'a>,
    poll: &'a Poll<'a>,
    fragments: Fragments,
}

impl<'a> Survey<'a> {
    pub(super) fn new(
        world: &'a Cells,
        period: Option<u32>,
        catalogue: &'a mut Catalogue,
        stepper: &'a mut Stepper,
        poll: &'a Poll<'a>,
    ) -> Self {
        let grid = stepper.grid;
        let lookahead = Lookahead { world, stepper, poll };
        Self { grid, period, catalogue, lookahead, poll, fragments: Fragments::new(grid) }
    }

    pub(super) fn objects(mut self) -> OrStopped<Vec<Object>> {
        self.identify_clusters()?;
        let clashes = self.clashes()?;
        let doubtful: FragmentGroup = self.fragments.changing().chain(clashes.concat()).collect();
        if !doubtful.is_empty() {
            match self.world_period() {
                // Each group that nothing else affects must repeat, as the whole world does.
                Some(period) => _ = self.merge_closed_groups(&doubtful, period)?,
                None => self.resolve_unsettled(doubtful, &clashes)?,
            }
        }
        self.fragments.objects(self.poll)
    }

    fn identify_clusters(&mut self) -> OrStopped<()> {
        let mut rest = Remainder::new(self.lookahead.world, self.grid);
        let mut cluster = Vec::with_capacity(32);
        while let Some(cell) = rest.any_cell() {
            rest.take_cluster(cell, &mut cluster, self.poll)?;
            let fragment = self.catalogue.identify(&cluster, self.max_period(), self.poll)?;
            self.fragments.add(fragment, &[]);
        }
        Ok(())
    }

    /// The groups of fragments that repeat alone, but not side by side.
    fn clashes(&mut self) -> OrStopped<Vec<FragmentGroup>> {
        // In a long period, fragments can meet much later than is looked at below.
        if let Some(period) = self.world_period().filter(|&period| period > MAX_PERIOD) {
            let all: FragmentGroup = self.fragments.unmerged().collect();
            if all.len() > 1
                && !self.lookahead.adds_up(&self.fragments.with_orbits(&all), period)?
            {
                return Ok(vec![all]);
            }
        }
        let mut clashes = Vec::new();
        for group in self.fragments.encounters(MAX_PERIOD, self.poll)? {
            let members = self.fragments.with_orbits(&group);
            if !self.lookahead.keep_apart(&members, generations_to_check(&members))? {
                clashes.push(group);
            }
        }
        Ok(clashes)
    }

    /// For a world that is not known to repeat. Most of what is doubtful there is chaos, which is
    /// not worth trying, and which shows by never coming back.
    fn resolve_unsettled(
        &mut self,
        mut doubtful: FragmentGroup,
        clashes: &[FragmentGroup],
    ) -> OrStopped<()> {
        let returns = self.returns(clashes)?;
        let comes_back = |&number: &usize| returns.get(number) >= Some(&Return::Once);
        // On the plane, a settled population may also be that of a spaceship in pieces.
        doubtful.retain(|number| comes_back(number) || self.period.is_some());
        let closed_groups = self.merge_closed_groups(&doubtful, LOOK_AHEAD)?;

        // What is left may be a spaceship, or an oscillator that something will hit later on.
        let spaceships_last = self.grid.boundary != Boundary::Dead;
        if spaceships_last || !doubtful.is_empty() {
            for supports in [false, true] {
                for group in self.fragments.neighbourhoods(supports, self.poll)? {
                    if spaceships_last || group.iter().any(comes_back) {
                        self.merge(&group)?;
                    }
                }
            }
        }
        for group in clashes {
            self.merge(group)?;
        }

        let guns = closed_groups.into_iter().filter(|group| self.is_gun(group, &returns));
        let involved = guns.flatten().map(|number| self.fragments.whole_of(number)).collect();
        self.count_upset_as_active(involved, REACH, |_| LOOK_AHEAD)?;

        // Nothing is near enough to upset a still life in its period of one step.
        let restless = self.fragments.unmerged().filter(|&n| !self.fragments.is_still(n)).collect();
        self.count_upset_as_active(restless, 1, |orbit| orbit.period)
    }

    /// For each fragment that changes or clashes, whether its group comes back.
    fn returns(&mut self, clashes: &[FragmentGroup]) -> OrStopped<Vec<Return>> {
        let mut groups: Vec<(FragmentGroup, u64)> = Vec::new();
        for group in self.fragments.neighbourhoods(false, self.poll)? {
            let enough = more_than_chance(self.fragments.population(&group));
            groups.push((group, enough));
        }
        for group in clashes {
            groups.push((group.clone(), self.fragments.population(group)));
        }

        let of_groups = self.lookahead.returns(&self.fragments, &groups, LOOK_AHEAD)?;
        let mut returns = vec![Return::Never; self.fragments.count()];
        for ((group, _), of_group) in groups.iter().zip(of_groups) {
            for &number in group {
                returns[number] = of_group;
            }
        }
        Ok(returns)
    }

    /// Whether what changes in a closed group keeps coming back, although the group does not
    /// repeat. An oscillator with too long a period counts too.
    fn is_gun(&self, group: &[usize], returns: &[Return]) -> bool {
        let fragments = &self.fragments;
        let unmerged = || group.iter().filter(|&&number| !fragments.is_merged(number));
        let changing =
            fragments.population(unmerged().filter(|&&number| !fragments.repeats(number)));
        let recurring =
            fragments.population(unmerged().filter(|&&n| returns[n] == Return::Regularly));
        recurring > 0 && recurring >= more_than_chance(changing)
    }

    /// Tries some fragments with all that they meet in so many generations, and gives those groups.
    fn merge_closed_groups(
        &mut self,
        wanted: &[usize],
        generations: u32,
    ) -> OrStopped<Vec<FragmentGroup>> {
        let groups = self.lookahead.closed_groups(&self.fragments, wanted, generations)?;
        for group in &groups {
            self.merge(group)?;
        }
        Ok(groups)
    }

    /// Makes one fragment of several, if they repeat together.
    fn merge(&mut self, group: &[usize]) -> OrStopped<()> {
        if group.len() == 1 || group.iter().any(|&number| self.fragments.is_merged(number)) {
            return Ok(());
        }
        let anchor = self.fragments[group[0]].patch.corner;
        let mut spans = Vec::new();
        for &number in group {
            spans.extend(self.fragments[number].patch.nearest_to(anchor, self.grid).spans());
            self.poll.after(5)?;
        }
        compact(&mut spans, self.poll)?;
        let fragment = self.catalogue.identify(&spans, self.max_period(), self.poll)?;
        if fragment.periodic.is_some() {
            self.fragments.add(fragment, group);
        }
        Ok(())
    }

    /// The arguments are those of [`Lookahead::upsets`].
    fn count_upset_as_active(
        &mut self,
        mut group: FragmentGroup,
        margin: i64,
        generations: impl Fn(&Orbit) -> u32,
    ) -> OrStopped<()> {
        group.sort_unstable();
        group.dedup();
        group.retain(|&number| self.fragments.repeats(number));
        let is_upset =
            self.lookahead.upsets(&self.fragments.with_orbits(&group), margin, generations)?;
        for (number, is_upset) in group.into_iter().zip(is_upset) {
            if is_upset {
                self.fragments.count_as_active(number);
            }
        }
        Ok(())
    }

    fn max_period(&self) -> u32 {
        self.period.unwrap_or(0).max(MAX_PERIOD)
    }

    /// On the plane, a run's period is only that of its population.
    fn world_period(&self) -> Option<u32> {
        self.period.filter(|_| self.grid.boundary != Boundary::Plane)
    }
}

/// How many of some cells must be back in their places: in chaos, a few cells or a small share of
/// many can be so by chance.
fn more_than_chance(cells: u64) -> u64 {
    const FEW: u64 = 10;
    cells.min(FEW).max(cells / 8)
}

/// The generations after which some fragments are placed as at first, or at most [`MAX_PERIOD`].
fn generations_to_check(fragments: &[(&Patch, &Orbit)]) -> u32 {
    let (_, first) = fragments[0];
    if !fragments.iter().all(|(_, orbit)| orbit.keeps_pace_with(first)) {
        return MAX_PERIOD;
    }
    let is_common = |&n: &u32| fragments.iter().all(|(_, orbit)| n.is_multiple_of(orbit.period));
    (1..MAX_PERIOD).find(is_common).unwrap_or(MAX_PERIOD)
}
