//! Checks the census on known patterns. The expected codes are lifelib's.

use super::helpers::{Run, drawn, grid};
use crate::census::names::NAMES;
use crate::census::object::period;
use crate::census::{ACTIVE, EDGE, decode, name};
use crate::life::Boundary::{Dead, Plane, Torus};
use crate::life::{Boundary, Grid, Point, Rule};

const GOSPER_GUN: &str = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$\
                          2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";
const SIMKIN_GUN: &str = "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$\
                          26bo5$24bob2o$24b2obo!";
const LOAFLIPFLOP: &str =
    "xp15_y8vtvzy8757zskssssksx80202ozy710221o0227w722227w722zyb9p9zyb8f8zyb2e2";
const SHIP_IN_A_BOTTLE: &str =
    "xp16_g8861daowoad1688gz12174wokcx47121zcik71ggowogg17kiczx3452y02543";
const ZWEIBACK: &str = "xp30_xg0ggs2ibq2sgy8o4km44ozok4llkim0f0ogcy81p0h0v0d59ab88gzgg0ggmpg9wgvy2\
                        357y2v1wi1jd11011z122qaikm0v0h0jgy86130u0d95ll453zy3344d543y8178bq9871101";

/// A c/5 spaceship: two spiders, 30 cells apart, that touch although each could fly alone, and a
/// part that cannot.
const WIDE_SHIP: &str = "11bo7bo21bo7bo13b2o5b2o$5b2obobob2o3b2obobob2o9b2obobob2o3b2obobob2o6bo2bo\
                         3bo3bo$2b3obob3o9b3obob3o3b3obob3o9b3obob3o4b3obobo3bo$2bo3bobo5bobo5bobo\
                         3bo3bo3bobo5bobo5bobo3bo2b3o2b2o5bo$6b2o6bobo6b2o11b2o6bobo6b2o13b3ob2o$\
                         3b2o9bobo9b2o5b2o9bobo9b2o15bo$3b2ob2o15b2ob2o5b2ob2o15b2ob2o10bo3bo$\
                         7bo15bo13bo15bo14bo2bo!";

fn coded(code: &str, (dx, dy): Point) -> Vec<Point> {
    decode(code).unwrap().into_iter().map(|(x, y)| (x + dx, y + dy)).collect()
}

fn names(boundary: Boundary, cells: Vec<Point>) -> Vec<String> {
    Run::of_life(grid(boundary, 40, 40), cells).names(None)
}

#[test]
fn every_named_object_is_whole_in_every_phase_and_across_the_seam() {
    for &(code, name) in NAMES {
        for boundary in [Plane, Torus] {
            let turned = coded(code, (-1, -2)).into_iter().map(|(x, y)| (y, -x));
            let mut run = Run::of_life(grid(boundary, 40, 40), turned);
            for _ in 0..period(code).unwrap() {
                assert_eq!(run.names(None), [name]);
                run.step(1);
            }
        }
    }
}

#[test]
fn a_name_holds_in_the_rules_where_the_object_behaves_the_same() {
    let named = |code, rule: &str| name(code, rule.parse().unwrap());
    assert_eq!(named("xs4_33", "HighLife"), Some("block"));
    assert_eq!(named("xq4_153", "HighLife"), Some("glider"));
    assert_eq!(named("xs4_33", "Day & Night"), Some("block"));
    // The dead cells inside a ship have six neighbours, and those in a beehive five.
    assert_eq!(named("xs6_356", "HighLife"), None);
    assert_eq!(named("xs6_696", "B35/S23"), None);
    // Only in its second phase does a beacon have cells with four neighbours.
    assert_eq!(named("xp2_318c", "B3/S234"), None);
    assert_eq!(named("xs4_33", "B03/S23"), None);
    // Each cell of a block has the arrangement 3a.
    assert_eq!(named("xs4_33", "B3/S23-k"), Some("block"));
    assert_eq!(named("xs4_33", "B3/S23-a"), None);
}

#[test]
fn arrangements_and_neighbourhoods_decide_what_is_one_object() {
    let codes = |rule: &str, rle: &str| {
        let mut run = Run::new(grid(Dead, 20, 20), rule.parse().unwrap());
        run.load(drawn(rle, (8, 8)));
        assert_eq!(run.period(1), Some(1));
        run.objects(Some(1)).into_iter().map(|(code, _)| code.to_string()).collect::<Vec<_>>()
    };
    // Alone, a line of three would give birth beside its middle, in the arrangement 3i.
    assert_eq!(codes("B3i/S012", "bo2$3o2$bo!").len(), 1);
    assert_eq!(codes("B3y/S012", "bo2$3o2$bo!").len(), 3);
    // Cells that touch at a corner are no von Neumann neighbours.
    assert_eq!(codes("B3/S0V", "o$bo!"), ["xs1_1"; 2]);
    assert_eq!(codes("B3/S1", "o$bo!"), ["xs2_12"]);
}

/// The codes of an oscillating world, which must be the same in all its phases.
fn codes_in_every_phase(rule: &str, grid: Grid, cells: Vec<Point>) -> Vec<String> {
    let mut run = Run::new(grid, rule.parse().unwrap());
    run.load(cells);
    let period = run.period(60).unwrap();
    let codes = run.names(Some(period));
    for phase in 1..period {
        run.step(1);
        assert_eq!(run.names(Some(period)), codes, "{rule}, phase {phase}");
    }
    codes
}

#[test]
fn oscillators_that_share_a_birth_are_one_object_in_every_phase() {
    for (rule, code) in [
        ("B2e3ijk4ny5-acr6ack7e8/S1e2ce3eir4nqwyz5nqy6acn78", "xp4_757zw96zeae"),
        ("B2e3ek4rt5enjqr6ei/S2a3qy4cnjz5cejq6a7ce", "xp6_wg825z21"),
    ] {
        for boundary in [Dead, Torus, Plane] {
            let grid = grid(boundary, 40, 40);
            assert_eq!(codes_in_every_phase(rule, grid, coded(code, (9, 9))), [code]);
        }
    }
}

#[test]
fn an_oscillator_that_reaches_around_a_torus_is_the_same_in_every_phase() {
    let winding =
        drawn("bo9bo2$bo3bobo3bo$8bo$bo3bobo3bo$7bo$bo6bo2bo$7bo$bo6bo2bo$7bo3bo$o!", (0, 0));
    assert_eq!(
        codes_in_every_phase("B23/S34V", grid(Torus, 12, 12), winding),
        ["xp2_alaz5q5z1", "xp2_alz2505"]
    );
    // These cells can be laid out on the plane as one object or as two.
    let ambiguous = drawn("3bobo2$3bo2$5bo!", (0, 0));
    let codes = codes_in_every_phase("B2c37e/S1c23", grid(Torus, 6, 6), ambiguous);
    assert!(codes == ["xp2_50k"] || codes == ["xp2_5"; 2], "{codes:?}");
}

#[test]
fn neighbours_that_do_not_affect_each_other_count_apart() {
    assert_eq!(names(Dead, drawn("2ob2o$2ob2o!", (0, 0))), ["block"; 2]);
    let mut traffic_light = Run::of_life(grid(Torus, 40, 40), drawn("3o$bo!", (0, 0)));
    for steps in [10, 1] {
        traffic_light.step(steps);
        assert_eq!(traffic_light.names(None), ["blinker"; 4]);
    }
}

#[test]
fn an_oscillator_whose_pieces_could_last_alone_is_whole_in_every_phase() {
    for code in [LOAFLIPFLOP, SHIP_IN_A_BOTTLE, ZWEIBACK] {
        let period = period(code).unwrap();
        for (boundary, corner) in [(Plane, (-9, -9)), (Dead, (9, 9)), (Torus, (-9, -9))] {
            let cells = [coded(code, corner), coded("xs4_33", (55, 55))].concat();
            let mut run = Run::of_life(grid(boundary, 80, 80), cells);
            for _ in 0..period {
                assert_eq!(run.names(None), ["block", code]);
                assert_eq!(run.names(Some(period)), ["block", code]);
                run.step(1);
            }
        }
    }
}

#[test]
fn an_oscillator_in_pieces_is_found_beside_something_active() {
    for boundary in [Plane, Dead, Torus] {
        let mut run = Run::of_life(grid(boundary, 200, 200), coded(LOAFLIPFLOP, (9, 9)));
        for _ in 0..15 {
            let r_pentomino = drawn("b2o$2o$bo!", (120, 120));
            let mut both =
                Run::of_life(Grid::of(&run.condition), run.cells().points().chain(r_pentomino));
            assert_eq!(both.names(None), [ACTIVE, LOAFLIPFLOP]);
            run.step(1);
        }
    }
}

/// [`WIDE_SHIP`] with more spiders on its left.
fn wide_ship(more: i64) -> Vec<Point> {
    let ship = drawn(WIDE_SHIP, (0, 0));
    let spider =
        |copy: i64| ship.iter().filter(|(x, _)| *x < 30).map(move |(x, y)| (x - 30 * copy, *y));
    (1..=more).flat_map(spider).chain(ship.iter().copied()).collect()
}

#[test]
fn a_wide_ship_is_one_object_in_every_phase() {
    for (more, side) in [(0, 90), (0, 500), (32, 1050), (32, 4000)] {
        let mut answers = Vec::new();
        for boundary in [Plane, Torus] {
            let mut run = Run::of_life(grid(boundary, side, 200), wide_ship(more));
            for _ in 0..5 {
                answers.push(run.names(None).concat());
                run.step(1);
            }
        }
        answers.dedup();
        let kind = if more == 0 { "xq5_" } else { "ov_q5" };
        assert!(answers.len() == 1 && answers[0].starts_with(kind), "{answers:?}");
        assert_eq!(answers[0].matches("q5_").count(), usize::from(more == 0));
    }
}

#[test]
fn a_wide_ship_is_found_with_something_in_its_way() {
    let alone = names(Plane, wide_ship(0)).concat();
    // The ship flies up, and reaches the block within 60 generations.
    let mut run =
        Run::of_life(grid(Plane, 1, 1), [wide_ship(0), coded("xs4_33", (11, -11))].concat());
    for _ in 0..5 {
        assert_eq!(run.names(None), ["block", &alone]);
        run.step(1);
    }
}

#[test]
fn the_parts_of_a_gun_are_active_and_a_bystander_is_not() {
    for (gun, period) in [(GOSPER_GUN, 30), (SIMKIN_GUN, 120)] {
        let cells = [drawn(gun, (0, 0)), coded("xs4_252", (40, -8))].concat();
        let mut run = Run::of_life(grid(Plane, 1, 1), cells);
        run.step(1000);
        for _ in 0..period {
            let mut names = run.names(None);
            names.dedup();
            assert_eq!(names, [ACTIVE, "glider", "tub"]);
            run.step(1);
        }
    }
}

#[test]
fn what_needs_the_boundary_or_still_changes_gets_no_name() {
    // A house stands only with its roof against an edge.
    assert_eq!(names(Dead, drawn("b3o$o3bo$2ob2o!", (5, 5))), [ACTIVE]);
    assert_eq!(names(Dead, drawn("b3o$o3bo$2ob2o!", (5, 0))), [EDGE]);
    assert_eq!(names(Dead, drawn("3o!", (5, 0))), [ACTIVE]);
    assert_eq!(names(Dead, drawn("bo$2bo$3o!", (5, 5))), [ACTIVE]);
    // Two blinkers that collide as they turn.
    assert_eq!(names(Plane, drawn("3o3$3o!", (0, 0))), [ACTIVE; 2]);
}

#[test]
fn a_band_around_a_torus_is_edge_even_if_its_cells_would_last_on_the_plane() {
    let mut run = Run::new(grid(Torus, 6, 8), "Anneal".parse().unwrap());
    run.load(coded("xs18_777777", (0, 0)));
    assert_eq!(run.names(Some(1)), [EDGE]);
}

#[test]
fn on_a_tight_torus_neither_place_nor_phase_matters() {
    let traffic_light = "2b3o2$o5bo$o5bo$o5bo2$2b3o!";
    for (rle, (width, height), names) in
        [(traffic_light, (28, 10), &["blinker"; 4][..]), ("b3o$3o!", (5, 5), &["toad"])]
    {
        for shift in 0..25 {
            let mut run = Run::of_life(grid(Torus, width, height), drawn(rle, (shift, shift / 5)));
            for _ in 0..2 {
                assert_eq!(run.names(Some(2)), names);
                run.step(1);
            }
        }
    }
}

#[test]
fn large_objects_have_codes_up_to_the_limits() {
    let code = |cells: Vec<Point>| names(Plane, cells).concat();
    let barge = |length: i64| (0..length).flat_map(|i| [(i + 1, i), (i, i + 1)]).collect();
    let long = "xs120_yzycg8ka52zyzy7g8ka521zyzy2g8ka521zyz0g8ka521zyvg8ka521zyqg8ka521zylg8ka521zygg8k\
                a521zybg8ka521zy6g8ka521zy1g8ka521zg8ka521z01";
    assert_eq!(code(barge(60)), long);
    assert_eq!(code(decode(long).unwrap()), long);
    // With its border, this barge has a box of 200x200 cells, the largest that gets a code.
    assert_eq!(code(barge(197)).len(), 550);
    assert_eq!(code(barge(198)), "ov_s396");

    // Set upright, a row takes two characters for five cells.
    let mut run = Run::new(grid(Plane, 1, 1), "B/S012345678".parse::<Rule>().unwrap());
    run.load((0..3200).map(|x| (x, 0)));
    assert_eq!(run.names(None), [format!("xs3200_{}", ["v"; 640].join("z"))]);
    run.load((0..3201).map(|x| (x, 0)));
    assert_eq!(run.names(None), ["ov_s3201"]);
}
