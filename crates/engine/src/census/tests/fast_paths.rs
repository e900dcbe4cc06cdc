//! Checks the code that works on bits against plain versions that work cell by cell.

use std::collections::{BTreeMap, BTreeSet};

use soupstat_message::Never;

use super::helpers::{Dice, grid};
use crate::census::cluster::Remainder;
use crate::census::effort::Effort;
use crate::census::layout::layouts;
use crate::census::nearby;
use crate::census::shape::{CellSpan, Patch, to_cells};
use crate::census::stepper::Stepper;
use crate::life::Boundary::{Dead, Plane, Torus};
use crate::life::{Cells, Family, Grid, Point, Rect, Rule, Size};
use crate::vector::Backend;

fn patch(points: impl IntoIterator<Item = Point>) -> Patch {
    Patch::new(&points.into_iter().map(|point| (point, 1)).collect::<Vec<CellSpan>>())
}

fn around((x, y): Point, reach: i64, grid: Grid) -> impl Iterator<Item = Point> {
    let all = (-reach..=reach).flat_map(move |dy| (-reach..=reach).map(move |dx| (x + dx, y + dy)));
    all.filter_map(move |cell| grid.locate(cell))
}

fn plain_cluster(world: &Cells, first: Point, grid: Grid) -> Cells {
    let mut cluster = Cells::default();
    let mut waiting = vec![first];
    while let Some(cell) = waiting.pop() {
        if world.contains(cell) && !cluster.contains(cell) {
            cluster.insert(cell);
            waiting.extend(around(cell, 2, grid));
        }
    }
    cluster
}

#[test]
fn clusters_are_those_of_a_plain_flood_fill() {
    let (mut dice, effort) = (Dice::new(), Effort::new(&Never));
    for trial in 0..150 {
        let longest = [8, 140][trial % 2];
        let (width, height) = (1 + dice.below(longest), 1 + dice.below(longest));
        let grid = grid([Dead, Torus, Plane][trial % 3], width, height);
        let rarity = 2 + dice.below(12);
        let mut world: Cells = dice.soup(grid.size, rarity).into_iter().collect();
        if grid.boundary == Plane {
            world = world.moved((-70, -5));
        }
        let mut rest = Remainder::new(&world, grid);
        let (mut cluster, mut population) = (Vec::new(), 0);
        while let Some(cell) = rest.any_cell() {
            rest.take_cluster(cell, &mut cluster, &effort).unwrap();
            let patch = Patch::new(&cluster);
            assert_eq!(to_cells(patch.spans(), grid), plain_cluster(&world, cell, grid));
            population += patch.population();
        }
        assert_eq!(population, world.population());
    }
}

/// Whether a walk over touching cells reaches some cell of a torus at two places of the plane.
fn plain_loops_around(world: &Cells, grid: Grid) -> bool {
    world.points().any(|first| {
        let (mut places, mut waiting) = (BTreeMap::new(), vec![first]);
        while let Some(place) = waiting.pop() {
            let Some(cell) = grid.locate(place).filter(|&cell| world.contains(cell)) else {
                continue;
            };
            match places.insert(cell, place) {
                None => waiting.extend(around(place, 1, Grid::PLANE)),
                Some(earlier) if earlier != place => return true,
                Some(_) => {}
            }
        }
        false
    })
}

#[test]
fn cells_have_no_layout_if_a_plain_walk_loops_around_the_torus() {
    let (mut dice, effort) = (Dice::new(), Effort::new(&Never));
    let mut loops = 0;
    for trial in 0..1000 {
        let grid = grid(Torus, 1 + dice.below([12, 80][trial % 2]), 1 + dice.below(8));
        let rarity = 2 + dice.below(5);
        let world: Cells = dice.soup(grid.size, rarity).into_iter().collect();
        let spans: Vec<_> = patch(world.points()).spans().collect();
        let mut stepper = Stepper::new(Backend::best(), grid, Rule::LIFE);
        let has_loop = plain_loops_around(&world, grid);
        let found = layouts(&spans, &mut stepper, &effort).unwrap();
        assert_eq!(found.is_none(), has_loop, "trial {trial}");
        loops += usize::from(has_loop);
    }
    assert!((200..800).contains(&loops), "{loops}");
}

#[test]
fn a_stepper_goes_as_the_plain_step_on_the_board_and_past_it() {
    let (mut dice, effort) = (Dice::new(), Effort::new(&Never));
    let isotropic = (0..20).map(|seed| Rule::random(Family::Isotropic, seed));
    let others = Rule::all().step_by(6007).chain(isotropic).filter(|rule| !rule.fills_the_void());
    for (trial, rule) in others.chain([Rule::LIFE; 8]).enumerate() {
        let grid = grid([Dead, Plane][trial % 2], 70, 20 + dice.below(50));
        let size = Size::new(4 + dice.below(60), 4 + dice.below(10)).unwrap();
        let first = patch(dice.soup(size, 2)).moved((dice.below(7).into(), dice.below(7).into()));
        for backend in Backend::all() {
            let mut world: Cells = first.points().collect();
            let mut stepper = Stepper::new(backend, grid, rule);
            stepper.load([&first]);
            for _ in 0..16 {
                world = grid.step(&world, rule);
                assert!(stepper.step(&effort).unwrap());
                assert_eq!(stepper.cells(), world, "{rule}");
                assert_eq!(stepper.population(), world.population());
                assert_eq!(stepper.patch(), patch(world.points()));
            }
        }
    }
}

#[test]
fn a_stepper_shows_a_patch_if_nothing_else_is_within_the_margin() {
    let mut dice = Dice::new();
    let mut shown = 0;
    for trial in 0..600 {
        let grid = grid([Dead, Torus, Plane][trial % 3], 8 + dice.below(80), 12);
        let width = 1 + dice.below(grid.size.width - 2);
        let own = patch(dice.soup(Size::new(width, 4).unwrap(), 3).into_iter().chain([(0, 0)]));
        let own = own.moved(if grid.boundary == Dead { (1, 3) } else { (-3, -2) });
        let own_cells = to_cells(own.spans(), grid);
        let mut world = own_cells.clone();
        let flipped = (dice.below(grid.size.width).into(), dice.below(12).into());
        if world.contains(flipped) {
            world.remove(flipped)
        } else {
            world.insert(flipped)
        }

        let mut stepper = Stepper::new(Backend::best(), grid, Rule::LIFE);
        stepper.load([&patch(world.points())]);
        for margin in [1, 2] {
            let mut near = own.points().flat_map(|cell| around(cell, margin, grid));
            let is_alone = near.all(|cell| cell != flipped);
            assert_eq!(stepper.shows(&own, margin), is_alone, "trial {trial}");
            shown += usize::from(is_alone);
        }
    }
    assert!((300..1100).contains(&shown), "{shown}");
}

#[test]
fn near_boxes_are_those_that_trying_every_pair_finds() {
    let (mut dice, effort) = (Dice::new(), Effort::new(&Never));
    for trial in 0..200 {
        let grid = grid([Torus, Plane][trial % 2], 1 + dice.below(300), 1 + dice.below(300));
        let gap = [2, 14][trial / 2 % 2];
        let mut boxes = Vec::new();
        for _ in 0..20 {
            let [x, y] = [0; 2].map(|_| i64::from(dice.below(400)) - 200);
            boxes.push(Rect::new(x, y, 1 + dice.below(80), 1 + dice.below(20)));
        }
        let wraps = if grid.boundary == Torus { 500 } else { 0 };
        let are_near = |a: std::ops::Range<i64>, b: std::ops::Range<i64>, side: u32| {
            let mut shifts = (-wraps..=wraps).map(|wrap| wrap * i64::from(side));
            shifts.any(|shift| a.start + shift < b.end + gap && b.start < a.end + shift + gap)
        };
        let mut expected = BTreeSet::new();
        for (i, a) in boxes.iter().enumerate() {
            for (j, b) in boxes[..i].iter().enumerate() {
                if are_near(a.columns(), b.columns(), grid.size.width)
                    && are_near(a.rows(), b.rows(), grid.size.height)
                {
                    expected.insert((j, i));
                }
            }
        }
        let mut found = BTreeSet::new();
        let note = |a: usize, b: usize| _ = found.insert((a.min(b), a.max(b)));
        nearby::pairs(boxes.into_iter().enumerate(), gap, grid, &effort, note).unwrap();
        assert_eq!(found, expected, "trial {trial}");
    }
}
