//! Lays the cells of one object on a torus out on the plane.
//!
//! If the object is in pieces and the torus is tight, there can be several ways to do that.

use super::cluster::unroll;
use super::poll::{OrStopped, Poll};
use super::shape::{CellSpan, Patch};
use crate::life::{Boundary, Grid};

/// The most gaps in the columns, or in the rows, at which the torus is cut open.
const MAX_CUTS: usize = 4;
/// A component with more cells than this gets only its likeliest layout.
const MAX_CELLS_TO_CUT: u64 = 500;

/// The ways to lay out a component. The likeliest comes first, in which the nearest cells are
/// joined. The others cut the torus open at each gap.
pub(super) fn layouts(
    component: Vec<CellSpan>,
    grid: Grid,
    poll: &Poll,
) -> OrStopped<Vec<Vec<CellSpan>>> {
    if grid.boundary != Boundary::Torus {
        return Ok(vec![component]);
    }
    let mut layouts = vec![unroll(&component, grid, poll)?];
    let joined = Patch::new(&layouts[0]);
    if joined.population() > MAX_CELLS_TO_CUT {
        return Ok(layouts);
    }
    let (xs, ys): (Vec<i64>, Vec<i64>) = joined.points().unzip();
    let cut_ys = cuts(&ys, grid.size.height.into());
    for xs in cuts(&xs, grid.size.width.into()) {
        for ys in &cut_ys {
            layouts.push(xs.iter().zip(ys).map(|(&x, &y)| ((x, y), 1)).collect());
        }
    }
    Ok(layouts)
}

/// Unrolls positions on a circle of length `side`, once for each gap at which the circle can be cut
/// open. With no gap, or more than [`MAX_CUTS`], the positions are returned as they are.
fn cuts(positions: &[i64], side: i64) -> Vec<Vec<i64>> {
    let mut taken: Vec<i64> = positions.iter().map(|p| p.rem_euclid(side)).collect();
    taken.sort_unstable();
    taken.dedup();
    let follows_gap = |start: &i64| taken.binary_search(&(start - 1).rem_euclid(side)).is_err();
    let starts: Vec<i64> = taken.iter().copied().filter(follows_gap).collect();
    if starts.is_empty() || starts.len() > MAX_CUTS {
        return vec![positions.to_vec()];
    }
    let cut = |start: i64| positions.iter().map(|p| start + (p - start).rem_euclid(side)).collect();
    starts.into_iter().map(cut).collect()
}
