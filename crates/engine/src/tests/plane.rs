//! Checks runs on the plane that end early, once their counts are proved to repeat for ever,
//! against the same runs stepped to the end.

use super::*;
use crate::census::{Census, period_of_all};
use crate::life::Point;

/// Drawings have a slash between rows. A ship is named for the direction in which it flies.
const SOUTH_EAST: &str = ".o./..o/ooo";
const SOUTH_WEST: &str = ".o./o../ooo";
const NORTH_WEST: &str = "ooo/o../.o.";
const EAST: &str = "..oo./oo.oo/oooo./.oo..";
const BLOCK: &str = "oo/oo";
const PENTADECATHLON: &str = "oooooooo/o.oooo.o/oooooooo";
const SWITCH_ENGINE: &str = "......o./....o.oo/....o.o./....o.../..o...../o.o.....";
const GOSPER_GUN: &str = "........................o/......................o.o/\
    ............oo......oo............oo/...........o...o....oo............oo/\
    oo........o.....o...oo/oo........o...o.oo....o.o/..........o.....o.......o/\
    ...........o...o/............oo";

fn soups(rule: &str, side: u64, last: u32) -> Plan {
    let mut plan = plan(rule, Boundary::Plane, (side, side), last);
    plan.max_tiles = 100_000;
    plan
}

fn scene(drawings: &[(&str, Point)], last: u32) -> Plan {
    let mut cells = Cells::default();
    for &(drawing, (left, top)) in drawings {
        for (y, row) in (top..).zip(drawing.split('/')) {
            let alive = (left..).zip(row.chars()).filter(|&(_, cell)| cell == 'o');
            alive.for_each(|(x, _)| cells.insert((x, y)));
        }
    }
    let mut plan = soups("B3/S23", 3, last);
    plan.setup.start = Start::Pattern(cells);
    plan
}

/// Checks some runs against plain stepping, and gives them with the steps that they took.
fn against_stepping(plan: &Plan, runs: Range<u64>) -> Collector {
    let stepped = collect(tiles::simulate, plan, runs.clone());
    let proved = collect(simulate, plan, runs.clone());
    let mut census = Census::new(&plan.setup.condition, Engine::Auto);
    for run in runs {
        let (world, settling) =
            (stepped.finished[&run].last_world(), stepped.finished[&run].settling);
        let objects = settling.map(|found| census.take(world, Some(found.period), &Never).unwrap());
        let period = objects.and_then(|objects| period_of_all(&objects));
        assert_eq!(proved.object_periods[&run], period, "run {run} of {plan:?}");

        let (proved, stepped) = (&proved.finished[&run], &stepped.finished[&run]);
        assert_eq!(proved.settling, stepped.settling, "run {run} of {plan:?}");
        assert!(proved == stepped, "run {run} of {plan:?}");
    }
    proved
}

/// Checks run 0 with all quantities, without a twin, and with the population alone. Gives the last
/// of these runs, and the steps that it took.
fn outcome(plan: Plan) -> (FinishedRun, u64) {
    against_stepping(&plan, 0..1);
    against_stepping(&without(plan.clone(), 8), 0..1);
    let mut alone = against_stepping(&without(plan, 14), 0..1);
    (alone.finished.remove(&0).unwrap(), alone.steps)
}

#[test]
fn soups_end_early_whatever_is_asked() {
    let (mut steps, mut generations) = (0, 0);
    for index in 0..64 {
        let last = 3000 + 7 * index as u32;
        let mut plan = without(soups("B3/S23", 16, last), index % 32);
        let every = [Every::Step(1), Every::Step(37), Every::Log(10)][index as usize % 3];
        plan.timeline = Timeline::new(last, every);
        steps += against_stepping(&plan, 6 * index..6 * index + 6).steps;
        generations += 6 * u64::from(last);
    }
    assert!(steps < generations / 2, "{steps} of {generations}");
}

#[test]
fn soups_on_a_board_are_exact_on_every_back_end() {
    for backend in Backend::all() {
        for (rule, side, last, runs) in [
            ("B3/S23", 16, 4000, 30),
            ("B3/S23", 230, 500, 1),
            ("B36/S23", 20, 900, 9),
            ("B2/S", 4, 330, 2),
            ("tlife", 20, 900, 9),
            ("B2/S34H", 230, 200, 1),
            ("B1e2a/S", 4, 330, 1),
        ] {
            against_stepping(&Plan { backend, ..without(soups(rule, side, last), 14) }, 0..runs);
        }
    }
}

#[test]
fn other_rules_end_early_with_their_own_ships() {
    let life_like = ["B36/S23", "B3678/S34678", "B368/S245", "B36/S125", "B35/S236", "B3/S13"];
    for rule in life_like.into_iter().chain(["tlife", "Just Friends", "B2/S34H", "B23/S02V"]) {
        against_stepping(&soups(rule, 7, 700), 0..20);
        let steps = against_stepping(&without(soups(rule, 7, 700), 14), 0..60).steps;
        assert!(steps < 60 * 700, "{rule}");
    }
    // Ships at the speed of light, and patterns that grow at it.
    against_stepping(&soups("B2/S", 3, 150), 0..40);
    for index in 0..60 {
        let rule = random_rule(index).replacen("B0", "B", 1);
        against_stepping(&without(soups(&rule, 4, 130), 14 * (index % 2)), 0..2);
    }
}

#[test]
fn a_run_with_lifted_ships_resumes_on_any_back_end() {
    for bits in [0, 14] {
        let plan = without(soups("B3/S23", 16, 2500), bits);
        let pieces = collect_in_pieces(simulate, &plan, 12);
        assert!(pieces.saved.len() > 6);
        let whole = against_stepping(&plan, 0..12);
        assert!(pieces.finished == whole.finished);
        assert_eq!(pieces.object_periods, whole.object_periods);
    }
}

#[test]
fn a_settled_soup_takes_the_same_steps_however_long_the_run() {
    let steps = [100_000, 99_999_940].map(|last| {
        let mut plan = soups("B3/S23", 16, last);
        plan.timeline = Timeline::new(last, Every::Log(10));
        collect(simulate, &plan, 0..40).steps
    });
    assert!(steps[0] < 40 * 3000 && steps[0].abs_diff(steps[1]) < steps[0] / 10, "{steps:?}");
}

#[test]
fn gliders_meet_after_50_000_generations() {
    let plan = scene(&[(SOUTH_EAST, (0, 0)), (NORTH_WEST, (25_010, 25_011))], 60_000);
    let (run, steps) = outcome(plan);
    assert!(run.settling.unwrap().at > 50_000 && steps < 55_000);
}

#[test]
fn gliders_cross_at_every_distance() {
    let mut collisions = 0;
    for lead in -14..15 {
        let plan = scene(&[(SOUTH_EAST, (0, 0)), (SOUTH_WEST, (301, lead))], 1500);
        collisions += u32::from(outcome(plan).0.settling.is_none_or(|found| found.at > 0));
    }
    assert!((5..25).contains(&collisions), "{collisions}");
}

#[test]
fn a_spaceship_overtakes_a_glider() {
    let mut collisions = 0;
    for lag in (-12..13).step_by(2) {
        let plan = scene(&[(SOUTH_EAST, (0, 0)), (EAST, (lag - 400, 400))], 3000);
        collisions += u32::from(outcome(plan).0.settling.is_none_or(|found| found.at > 0));
    }
    assert!((1..13).contains(&collisions), "{collisions}");
}

#[test]
fn a_glider_grazes_a_far_oscillator() {
    let mut collisions = 0;
    for aside in -22..16 {
        let plan = scene(&[(SOUTH_EAST, (0, 0)), (PENTADECATHLON, (300 + aside, 300))], 3000);
        let (run, steps) = outcome(plan);
        let is_missed = run.settling == Some(Settling { at: 0, period: 15 });
        assert!(!is_missed || steps < 2500, "{aside}: {steps}");
        collisions += u32::from(!is_missed);
    }
    assert!((10..35).contains(&collisions), "{collisions}");
}

#[test]
fn ships_are_found_in_any_lane_and_formation() {
    for lane in 0..64 {
        let convoy = [(BLOCK, (-9, 0)), (EAST, (0, lane)), (EAST, (-3, lane + 8 + lane / 2))];
        let (_, steps) = outcome(scene(&convoy, 3000));
        assert!(steps < 2000, "{lane}: {steps}");
    }
}

#[test]
fn what_grows_for_ever_is_stepped_to_the_end() {
    for drawing in [GOSPER_GUN, SWITCH_ENGINE] {
        let (run, steps) = outcome(scene(&[(drawing, (0, 0)), (NORTH_WEST, (-9, -9))], 5000));
        assert!(run.settling.is_none() && steps >= 5000);
    }
}

#[test]
fn the_period_is_that_of_all_objects_together() {
    let (block, blinker) = ((BLOCK, (-20, 0)), ("ooo", (-20, -20)));
    let (glider, pentadecathlon) = ((SOUTH_EAST, (20, 20)), (PENTADECATHLON, (0, -40)));
    for (drawings, period) in [
        (&[("o", (0, 0))][..], 1),
        (&[block], 1),
        (&[block, blinker], 2),
        (&[block, glider], 4),
        (&[blinker, pentadecathlon], 30),
        (&[blinker, glider, pentadecathlon], 60),
    ] {
        // The shorter runs end before there is a proof, and 14 leaves out the twin.
        for (last, bits) in [(250, 0), (251, 14), (2001, 0), (2002, 8), (2003, 14)] {
            let found = against_stepping(&without(scene(drawings, last), bits), 0..1);
            assert_eq!(found.object_periods[&0], Some(period), "{drawings:?} to {last}");
        }
    }
}

#[test]
fn a_world_whose_population_hides_a_change_has_no_period() {
    // The glider is about to hit the block.
    let plan = without(scene(&[(SOUTH_EAST, (0, 0)), (BLOCK, (79, 79))], 300), 14);
    let found = against_stepping(&plan, 0..1);
    assert!(found.finished[&0].settling.is_some());
    assert_eq!(found.object_periods[&0], None);
}
