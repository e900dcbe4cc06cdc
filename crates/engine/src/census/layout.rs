//! Lays the cells of one object on a torus out on the plane.
//!
//! If the object is in pieces and the torus is tight, there can be several ways to do that, and
//! some show only in one phase.

use std::collections::BTreeSet;
use std::ops::Range;

use soupstat_message::Result;

use super::cluster::unroll;
use super::effort::Effort;
use super::shape::{CellSpan, Patch};
use super::stepper::Stepper;
use crate::life::{Boundary, Grid};

/// The most gaps in the columns, or in the rows, at which the torus is cut open.
const MAX_CUTS: usize = 4;
/// A component with more cells than this gets only the likeliest layout of its present phase.
const MAX_CELLS_TO_CUT: u64 = 500;
/// A component with a longer period is laid out in its present phase only.
const MAX_PHASES: usize = 60;

/// On a torus, moves patches by whole widths and heights so that they lie as close together as they
/// can. They still stand for the same cells.
pub(super) fn gather(patches: &mut [Patch], grid: Grid) {
    if grid.boundary != Boundary::Torus {
        return;
    }
    let (width, height) = (grid.size.width.into(), grid.size.height.into());
    let left = after_widest_gap(patches.iter().map(|patch| patch.bounds().columns()), width);
    let top = after_widest_gap(patches.iter().map(|patch| patch.bounds().rows()), height);
    for Patch { corner: (x, y), .. } in patches {
        *x = left + (*x - left).rem_euclid(width);
        *y = top + (*y - top).rem_euclid(height);
    }
}

/// Where the stretch begins that follows the widest gap between stretches, on a circle of length
/// `side`.
fn after_widest_gap(stretches: impl Iterator<Item = Range<i64>>, side: i64) -> i64 {
    let on_circle = |stretch: Range<i64>| {
        let start = stretch.start.rem_euclid(side);
        (start, start + stretch.end - stretch.start)
    };
    let mut stretches: Vec<_> = stretches.map(on_circle).collect();
    stretches.sort_unstable();
    let mut covered = stretches.iter().map(|(_, end)| end - side).max().unwrap_or(0);
    let gaps = stretches.iter().map(|&(start, end)| {
        let gap = start - covered;
        covered = covered.max(end);
        (gap, start)
    });
    gaps.max().map_or(0, |(_, start)| start)
}

/// A component as it is in one generation of its period.
pub(super) struct Phase {
    pub(super) spans: Vec<CellSpan>,
    /// The steps that lead from this phase to the one whose census is taken.
    pub(super) steps_to_present: usize,
}

impl Phase {
    pub(super) fn present(spans: Vec<CellSpan>) -> Self {
        Self { spans, steps_to_present: 0 }
    }
}

/// The phases of a component to try. Their order does not depend on which is the present one, and
/// so neither does the object that is found.
pub(super) fn phases_to_lay_out(
    component: Vec<CellSpan>,
    stepper: &mut Stepper,
    effort: &Effort,
) -> Result<Vec<Phase>> {
    let Some(cycle) = cycle_on_torus(&component, stepper, effort)? else {
        return Ok(vec![Phase::present(component)]);
    };
    let period = cycle.len();
    let least = (0..period).min_by_key(|&index| &cycle[index]).unwrap_or(0);
    let phase = |(index, spans)| Phase { spans, steps_to_present: (period - index) % period };
    let mut phases: Vec<_> = cycle.into_iter().enumerate().map(phase).collect();
    phases.rotate_left(least);
    Ok(phases)
}

/// All phases of a component on a torus, from the present one on, unless they pass the limits.
fn cycle_on_torus(
    component: &[CellSpan],
    stepper: &mut Stepper,
    effort: &Effort,
) -> Result<Option<Vec<Vec<CellSpan>>>> {
    if stepper.grid.boundary != Boundary::Torus {
        return Ok(None);
    }
    stepper.load([&Patch::new(component)]);
    let mut cycle = Vec::new();
    while cycle.len() <= MAX_PHASES && stepper.population() <= MAX_CELLS_TO_CUT {
        let spans: Vec<_> = stepper.patch().spans().collect();
        if cycle.first() == Some(&spans) {
            return Ok(Some(cycle));
        }
        cycle.push(spans);
        stepper.step(effort)?;
    }
    Ok(None)
}

/// The ways to lay out a component. The likeliest comes first, in which the nearest cells are
/// joined. The others cut the torus open at each gap.
///
/// None if touching cells form a loop around the torus. Every layout of every phase would then
/// touch itself at some time, so none need be tried.
pub(super) fn layouts(
    component: &[CellSpan],
    stepper: &mut Stepper,
    effort: &Effort,
) -> Result<Option<Vec<Vec<CellSpan>>>> {
    let grid = stepper.grid;
    if grid.boundary != Boundary::Torus {
        return Ok(Some(vec![component.to_vec()]));
    }
    let mut layouts = vec![unroll(component, grid, effort)?];
    let joined = Patch::new(&layouts[0]);
    if joined.population() > MAX_CELLS_TO_CUT {
        return Ok(Some(layouts));
    }
    if loops_around(&joined, stepper) {
        return Ok(None);
    }
    let (xs, ys): (Vec<i64>, Vec<i64>) = joined.points().unzip();
    let cut_ys = cuts(&ys, grid.size.height.into());
    for xs in cuts(&xs, grid.size.width.into()) {
        for ys in &cut_ys {
            layouts.push(xs.iter().zip(ys).map(|(&x, &y)| ((x, y), 1)).collect());
        }
    }
    Ok(Some(layouts))
}

/// Whether touching cells form a loop around the torus. `unroll` keeps all other touching cells
/// together, so only such a loop makes its layout, `joined`, touch itself.
fn loops_around(joined: &Patch, stepper: &mut Stepper) -> bool {
    let (bounds, size) = (joined.bounds(), stepper.grid.size);
    if bounds.width < size.width && bounds.height < size.height {
        return false;
    }
    stepper.load([joined]);
    !stepper.shows_unrolled(joined)
}

/// Unrolls positions on a circle of length `side`, once for each gap at which the circle can be cut
/// open. With no gap, or more than [`MAX_CUTS`], the positions are returned as they are.
fn cuts(positions: &[i64], side: i64) -> Vec<Vec<i64>> {
    let taken: BTreeSet<i64> = positions.iter().map(|p| p.rem_euclid(side)).collect();
    let follows_gap = |start: &i64| !taken.contains(&(start - 1).rem_euclid(side));
    let starts: Vec<i64> = taken.iter().copied().filter(follows_gap).collect();
    if starts.is_empty() || starts.len() > MAX_CUTS {
        return vec![positions.to_vec()];
    }
    let cut = |start: i64| positions.iter().map(|p| start + (p - start).rem_euclid(side)).collect();
    starts.into_iter().map(cut).collect()
}
