//! Checks properties that the census of any world must have.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use soupstat_message::Never;

use super::helpers::{Dice, Run, grid};
use crate::Engine;
use crate::census::{ACTIVE, Census, EDGE};
use crate::life::Boundary::{Dead, Plane, Torus};
use crate::life::Rule;

fn rules() -> [Rule; 10] {
    [
        "Life",
        "HighLife",
        "2x2",
        "Morley",
        "Day & Night",
        "Maze",
        "tlife",
        "Just Friends",
        "B2in3-q4c/S1c23-a4i",
        "B23/S02V",
    ]
    .map(|name| name.parse().unwrap())
}

#[test]
fn a_settled_world_has_the_same_objects_in_every_phase_and_mirrored() {
    let mut dice = Dice::new();
    let mut oscillating = 0;
    for trial in 0..5000 {
        let grid = grid([Dead, Torus][trial % 2], 3 + dice.below(22), 3 + dice.below(22));
        let mut run = Run::new(grid, rules()[trial / 2 % 10]);
        run.load(dice.soup(grid.size, 2));
        run.step(500);
        let Some(period) = run.period(200) else { continue };
        oscillating += usize::from(period > 1);

        let names = run.names(Some(period));
        assert!(!names.contains(&ACTIVE.into()), "trial {trial}");
        for _ in 0..period.min(12) {
            run.step(1);
            assert_eq!(run.names(Some(period)), names, "trial {trial}");
        }
        let right = i64::from(grid.size.width) - 1;
        run.load(run.cells().points().map(|(x, y)| (right - x, y)));
        assert_eq!(run.names(Some(period)), names, "trial {trial}");
    }
    assert!(oscillating > 500, "{oscillating}");
}

#[test]
fn what_is_remembered_changes_no_answer() {
    let mut dice = Dice::new();
    for rule in rules() {
        for boundary in [Dead, Torus, Plane] {
            let grid = grid(boundary, 18, 15);
            let mut run = Run::new(grid, rule);
            for _ in 0..25 {
                run.load(dice.soup(grid.size, 3));
                run.step(dice.below(150));
                let seasoned = run.objects(None);
                let mut fresh = Run::new(grid, rule);
                fresh.load(run.cells().points());
                assert_eq!(seasoned, fresh.objects(None));
            }
        }
    }
}

#[test]
fn a_long_period_is_found_only_in_a_world_that_has_it() {
    let mut run = Run::new(grid(Torus, 60, 60), "B36/S125".parse().unwrap());
    // In this rule, a box of 20x2 cells has period 62.
    run.load((0..2).flat_map(|y| (0..20).map(move |x| (x + 20, y + 30))));
    let period = run.period(200).unwrap();
    assert_eq!(period, 62);
    for _ in 0..2 {
        assert_eq!(run.names(None), [ACTIVE]);
        assert!(run.names(Some(period)).concat().starts_with("xp62_"));
    }
}

#[test]
fn a_long_census_stops_when_it_is_told_to_and_can_be_taken_again() {
    let grid = grid(Torus, 29, 29);
    let mut run = Run::new(grid, "Replicator".parse().unwrap());
    run.load(Dice::new().soup(grid.size, 2));
    run.step(1);
    let period = run.period(20_000);
    assert!(period > Some(10_000));

    let mut census = Census::new(&run.condition, Engine::Auto);
    let world = run.cells();
    for allowed in [0, 1, 5, 50] {
        let asked = AtomicU32::new(0);
        let stop = || asked.fetch_add(1, Relaxed) >= allowed;
        assert!(census.take(&world, period, &stop).unwrap_err().is_stop());
        assert_eq!(asked.into_inner(), allowed + 1);
    }
    assert_eq!(census.take(&world, period, &Never).unwrap(), [(EDGE.into(), world.population())]);
}
