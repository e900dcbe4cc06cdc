//! Counts the objects of one world: decides which groups of nearby cells (clusters) belong
//! together, and which are no object and count as active.
//!
//! A fragment is a cluster, or several that were merged. Two fragments clash if each repeats alone,
//! but they disturb each other side by side. Fragments that clash or do not repeat are doubtful,
//! and are tried again in groups. A group that repeats is cut into its components afterwards, so it
//! does no harm if a group holds too much.

use soupstat_message::Result;

use super::catalogue::Catalogue;
use super::cluster::{REACH, Remainder};
use super::effort::Effort;
use super::fragments::{FragmentGroup, Fragments};
use super::layout::gather;
use super::lookahead::{Encounter, Lookahead, Return};
use super::object::Object;
use super::orbit::Orbit;
use super::shape::{Patch, compact};
use super::stepper::Stepper;
use crate::life::{Boundary, Cells, Family, Grid, Rule};

/// The longest period that is looked for, unless the whole world has a longer one.
const MAX_PERIOD: u32 = 60;
/// The generations for which an unsettled world is followed. This is also the longest period of a
/// gun that can be recognised.
const LOOK_AHEAD: u32 = 120;
/// The generations for which the pieces of a spaceship are followed to see what they touch. The
/// first is enough for any period. The others find a ship of a shorter period that has something
/// else in its way.
const SHIP_LOOK_AHEADS: [u32; 3] = [MAX_PERIOD, 20, 7];

/// The groups of fragments that repeat alone, and meet.
#[derive(Default)]
struct Encounters {
    /// The groups that do not repeat side by side as they do alone.
    clashes: Vec<FragmentGroup>,
    /// The groups that do, but are one cluster in another phase.
    close: Vec<FragmentGroup>,
}

pub(super) struct Survey<'a> {
    grid: Grid,
    /// The run's period, if it settled.
    period: Option<u32>,
    catalogue: &'a mut Catalogue,
    lookahead: Lookahead<'a>,
    effort: &'a Effort<'a>,
    fragments: Fragments,
}

impl<'a> Survey<'a> {
    pub(super) fn new(
        world: &'a Cells,
        period: Option<u32>,
        catalogue: &'a mut Catalogue,
        stepper: &'a mut Stepper,
        effort: &'a Effort<'a>,
    ) -> Self {
        let grid = stepper.grid;
        let lookahead = Lookahead { world, stepper, effort };
        Self { grid, period, catalogue, lookahead, effort, fragments: Fragments::new(grid) }
    }

    pub(super) fn objects(mut self) -> Result<Vec<Object>> {
        self.identify_clusters()?;
        let Encounters { clashes, close } = self.encounters()?;
        let doubtful: FragmentGroup = self.fragments.changing().chain(clashes.concat()).collect();
        if !doubtful.is_empty() {
            match self.world_period() {
                // The whole world repeats, so each group that nothing else affects must repeat too.
                Some(period) => _ = self.merge_closed_groups(&doubtful, period)?,
                None => self.resolve_unsettled(doubtful, &clashes)?,
            }
        }
        self.merge_close(close)?;
        self.fragments.objects(self.effort)
    }

    fn identify_clusters(&mut self) -> Result<()> {
        let mut rest = Remainder::new(self.lookahead.world, self.grid);
        let mut cluster = Vec::with_capacity(32);
        while let Some(cell) = rest.any_cell() {
            rest.take_cluster(cell, &mut cluster, self.effort)?;
            let fragment = self.catalogue.identify(&cluster, self.max_period(), self.effort)?;
            self.fragments.add(fragment, &[]);
        }
        Ok(())
    }

    fn encounters(&mut self) -> Result<Encounters> {
        // With a long period, fragments can meet later than the `MAX_PERIOD` generations that are
        // checked below, so the population of the whole world is checked first.
        if let Some(period) = self.world_period().filter(|&period| period > MAX_PERIOD) {
            let all: FragmentGroup = self.fragments.unmerged().collect();
            if all.len() > 1
                && !self.lookahead.adds_up(&self.fragments.with_orbits(&all), period)?
            {
                return Ok(Encounters { clashes: vec![all], close: Vec::new() });
            }
        }
        let mut found = Encounters::default();
        for group in self.fragments.encounters(MAX_PERIOD, self.effort)? {
            let members = self.fragments.with_orbits(&group);
            match self.lookahead.encounter(&members, generations_to_check(&members))? {
                Encounter::Apart => {}
                Encounter::Close => found.close.push(group),
                Encounter::Clash => found.clashes.push(group),
            }
        }
        Ok(found)
    }

    /// Merges fragments that are one cluster in another phase, so that they are cut into the same
    /// objects as in that phase. Two that share a birth are one object, even if either could give
    /// it alone.
    fn merge_close(&mut self, groups: Vec<FragmentGroup>) -> Result<()> {
        for group in groups {
            let mut group: Vec<_> = group.iter().map(|&one| self.fragments.whole_of(one)).collect();
            self.keep_those_that_repeat(&mut group);
            self.merge(&group)?;
        }
        Ok(())
    }

    fn keep_those_that_repeat(&self, group: &mut FragmentGroup) {
        group.sort_unstable();
        group.dedup();
        group.retain(|&number| self.fragments.repeats(number));
    }

    /// Merges what belongs together in a world that is not known to repeat, and marks guns and
    /// disturbed objects as active. Most doubtful fragments there are chaos, which is not worth
    /// trying to merge. Chaos is recognised by never coming back to its place.
    fn resolve_unsettled(
        &mut self,
        doubtful: FragmentGroup,
        clashes: &[FragmentGroup],
    ) -> Result<()> {
        let returns = self.returns(clashes)?;
        let comes_back = |&number: &usize| returns.get(number) >= Some(&Return::Once);
        // On the plane only the population settles, so what never comes back to its place may still
        // be a spaceship that consists of several clusters.
        let mut likely = doubtful.clone();
        likely.retain(|number| comes_back(number) || self.period.is_some());
        let closed_groups = self.merge_closed_groups(&likely, LOOK_AHEAD)?;

        // The remaining fragments may form a spaceship, or an oscillator that is hit later on.
        let spaceships_last = self.grid.boundary != Boundary::Dead;
        if spaceships_last {
            self.merge_pieces_of_ships(doubtful)?;
        }
        if spaceships_last || !likely.is_empty() {
            for supports in [false, true] {
                for group in self.fragments.neighbourhoods(supports, self.effort)? {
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

        // Still lifes are skipped: no other cluster is near enough to upset one in a single step.
        let restless = self.fragments.unmerged().filter(|&n| !self.fragments.is_still(n)).collect();
        self.count_upset_as_active(restless, 1, |orbit| orbit.period)
    }

    /// Merges doubtful fragments with all that they touch as they fly. A wide spaceship may be a
    /// chain of any length, some of whose pieces could fly alone.
    fn merge_pieces_of_ships(&mut self, mut doubtful: FragmentGroup) -> Result<()> {
        for generations in SHIP_LOOK_AHEADS {
            doubtful.retain(|&number| !self.fragments.is_merged(number));
            for group in self.lookahead.closed_groups(&self.fragments, &doubtful, generations)? {
                self.merge_within(&group, generations)?;
            }
        }
        Ok(())
    }

    /// For each fragment, how often its group comes back to its place. Only fragments that change
    /// or clash are followed, and all others get `Never`.
    fn returns(&mut self, clashes: &[FragmentGroup]) -> Result<Vec<Return>> {
        let mut groups: Vec<(FragmentGroup, u64)> = Vec::new();
        for group in self.fragments.neighbourhoods(false, self.effort)? {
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

    /// Whether the changing fragments of a closed group keep coming back, although the group as a
    /// whole does not repeat. An oscillator with too long a period also counts as a gun.
    fn is_gun(&self, group: &[usize], returns: &[Return]) -> bool {
        let fragments = &self.fragments;
        let unmerged = || group.iter().filter(|&&number| !fragments.is_merged(number));
        let changing =
            fragments.population(unmerged().filter(|&&number| !fragments.repeats(number)));
        let recurring =
            fragments.population(unmerged().filter(|&&n| returns[n] == Return::Regularly));
        recurring > 0 && recurring >= more_than_chance(changing)
    }

    /// Tries to merge each `wanted` fragment with all that it meets within `generations` steps.
    /// Returns the groups that were tried.
    fn merge_closed_groups(
        &mut self,
        wanted: &[usize],
        generations: u32,
    ) -> Result<Vec<FragmentGroup>> {
        let groups = self.lookahead.closed_groups(&self.fragments, wanted, generations)?;
        for group in &groups {
            self.merge(group)?;
        }
        Ok(groups)
    }

    /// Merges a group into one fragment, if its members repeat together.
    fn merge(&mut self, group: &[usize]) -> Result<()> {
        self.merge_within(group, self.max_period())
    }

    fn merge_within(&mut self, group: &[usize], max_period: u32) -> Result<()> {
        if group.len() < 2 || group.iter().any(|&number| self.fragments.is_merged(number)) {
            return Ok(());
        }
        let mut patches: Vec<_> =
            group.iter().map(|&number| self.fragments[number].patch.clone()).collect();
        gather(&mut patches, self.grid);
        let mut spans = Vec::new();
        for patch in patches {
            spans.extend(patch.spans());
            self.effort.add(5)?;
        }
        compact(&mut spans, self.effort)?;
        let fragment = self.catalogue.identify(&spans, max_period, self.effort)?;
        if fragment.periodic.is_some() {
            self.fragments.add(fragment, group);
        }
        Ok(())
    }

    /// Marks as active each repeating fragment of `group` that the world upsets. `margin` and
    /// `generations` are as for [`Lookahead::upsets`].
    fn count_upset_as_active(
        &mut self,
        mut group: FragmentGroup,
        margin: i64,
        generations: impl Fn(&Orbit) -> u32,
    ) -> Result<()> {
        self.keep_those_that_repeat(&mut group);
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
        longest_period(self.grid, self.lookahead.stepper.rule, self.period)
    }

    /// The period of the whole world, if it is known. On the plane it never is, because a run's
    /// period there is only that of its population.
    fn world_period(&self) -> Option<u32> {
        self.period.filter(|_| self.grid.boundary != Boundary::Plane)
    }
}

/// The longest period of an object that the census finds, in a run that settled with `period`.
pub(crate) fn longest_period(grid: Grid, rule: Rule, period: Option<u32>) -> u32 {
    // On the plane, a run settles with the period of its population. An oscillator that makes a
    // quarter turn in that time has four times the period, as a common one in tlife does.
    // The census of a Life-like rule must stay as it was released.
    let may_turn = grid.boundary == Boundary::Plane && rule.family() != Family::LifeLike;
    (period.unwrap_or(0) * if may_turn { 4 } else { 1 }).max(MAX_PERIOD)
}

/// How many out of `cells` cells must be back in their places to count as a return. In chaos, a few
/// cells, or a small share of many, can be back by chance.
fn more_than_chance(cells: u64) -> u64 {
    const FEW: u64 = 10;
    cells.min(FEW).max(cells / 8)
}

/// The generations after which the fragments lie as at first relative to each other, or
/// [`MAX_PERIOD`] if that is less.
fn generations_to_check(fragments: &[(&Patch, &Orbit)]) -> u32 {
    let (_, first) = fragments[0];
    if !fragments.iter().all(|(_, orbit)| orbit.keeps_pace_with(first)) {
        return MAX_PERIOD;
    }
    let is_common = |&n: &u32| fragments.iter().all(|(_, orbit)| n.is_multiple_of(orbit.period));
    (1..MAX_PERIOD).find(is_common).unwrap_or(MAX_PERIOD)
}
