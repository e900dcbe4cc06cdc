//! Groups cells by distance, also across the seam of a torus.

use crate::life::{Boundary, Grid, Point};

/// Cells that belong together. On a torus they are unwrapped: some may lie outside the grid.
pub(super) type Cluster = Vec<Point>;

/// Cells in reading order, each with the number of its cluster and its unwrapped position.
struct Index {
    grid: Grid,
    cells: Vec<(Point, usize, Point)>,
}

impl Index {
    fn new<'a>(clusters: impl Iterator<Item = &'a [Point]>, grid: Grid) -> Self {
        let mut cells = Vec::new();
        for (number, cluster) in clusters.enumerate() {
            let entry = |&cell| grid.locate(cell).map(|(x, y)| ((y, x), number, cell));
            cells.extend(cluster.iter().filter_map(entry));
        }
        cells.sort_unstable();
        Self { grid, cells }
    }

    /// Visits each cluster with a cell within `reach`, and says what shift brings it there.
    fn near(&self, (x, y): Point, reach: i64, mut visit: impl FnMut(usize, Point)) {
        let (width, wraps) =
            (i64::from(self.grid.size.width), self.grid.boundary == Boundary::Torus);
        let laps = if wraps {
            (x - reach).div_euclid(width)..=(x + reach).div_euclid(width)
        } else {
            0..=0
        };
        for lap in laps.map(|lap| lap * width) {
            for y in y - reach..=y + reach {
                let row = if wraps { y.rem_euclid(self.grid.size.height.into()) } else { y };
                let first = self.cells.partition_point(|cell| cell.0 < (row, x - lap - reach));
                let found =
                    self.cells[first..].iter().take_while(|cell| cell.0 <= (row, x - lap + reach));
                found.for_each(|&((_, column), number, own)| {
                    visit(number, (column + lap - own.0, y - own.1))
                });
            }
        }
    }
}

/// Chains clusters that are within `reach` of each other, and gives each group's members and
/// cells. Only the first `leaders` start a group or pass it on; the others merely join one.
pub(super) fn groups(
    clusters: &[&[Point]],
    leaders: usize,
    grid: Grid,
    reach: i64,
) -> Vec<(Vec<usize>, Cluster)> {
    let index = Index::new(clusters.iter().copied(), grid);
    let (mut groups, mut is_taken) = (Vec::new(), vec![false; clusters.len()]);
    for leader in 0..leaders {
        if std::mem::replace(&mut is_taken[leader], true) {
            continue;
        }
        let (mut members, mut cells, mut waiting) =
            (Vec::new(), Vec::new(), vec![(leader, (0, 0))]);
        while let Some((member, (dx, dy))) = waiting.pop() {
            members.push(member);
            for cell in clusters[member].iter().map(|(x, y)| (x + dx, y + dy)) {
                cells.push(cell);
                if member < leaders {
                    index.near(cell, reach, |other, shift| {
                        if !std::mem::replace(&mut is_taken[other], true) {
                            waiting.push((other, shift));
                        }
                    });
                }
            }
        }
        groups.push((members, cells));
    }
    groups
}

/// The clusters of cells that are chained by steps of at most `reach`.
pub(super) fn gather(cells: &[Point], grid: Grid, reach: i64) -> Vec<Cluster> {
    let singles: Vec<&[Point]> = cells.chunks(1).collect();
    groups(&singles, singles.len(), grid, reach).into_iter().map(|(_, cells)| cells).collect()
}

/// Unwraps the cells of one object, joining the nearest pieces first.
pub(super) fn join(cells: &[Point], grid: Grid, max_reach: i64) -> Cluster {
    let mut pieces = gather(cells, grid, 1);
    for reach in (2..=max_reach).take_while(|_| grid.boundary == Boundary::Torus) {
        let slices: Vec<&[Point]> = pieces.iter().map(Vec::as_slice).collect();
        if slices.len() > 1 {
            pieces = groups(&slices, slices.len(), grid, reach)
                .into_iter()
                .map(|(_, cells)| cells)
                .collect();
        }
    }
    pieces.concat()
}
