//! Rules that are not Life-like work wherever Life does.

use soupstat::{Boundary, Rule, Simulation, Size, World};

use crate::common::Scratch;

const RULES: &str = "tlife,b2ceikns12,B2/S013V,34/2H";
const SPELLED: [&str; 4] = ["B3/S2-i34q", "B2-a/S12", "B2/S013V", "B2/S34H"];

fn column(scratch: &Scratch, table: &str, name: &str) -> Vec<String> {
    scratch.rows(table).iter().map(|row| row[name].clone()).collect()
}

#[test]
fn a_sweep_is_spelled_as_in_golly_and_can_be_extended_compared_and_drawn() {
    let scratch = Scratch::new();
    let job = format!("--rule {RULES} --size 12 --generations 90 --measure unrest,damage");
    scratch.run(&format!("{job} --runs 3 --avalanches 2 --no-plot --out o"));
    assert_eq!(column(&scratch, "o/conditions.csv", "rule"), SPELLED);

    scratch.run("run o/experiment.toml --runs 5 --no-plot");
    scratch.run(&format!("{job} --runs 5 --avalanches 2 --no-plot --out whole"));
    scratch.assert_same_tables("o", "whole");

    scratch.run("compare o --out differences.csv");
    assert_eq!(column(&scratch, "differences.csv", "rule"), SPELLED[1..]);
    assert_eq!(column(&scratch, "differences.csv", "paired"), ["1"; 3]);
    scratch.run("plot o --chart ranking --out ranking.svg");
    assert!(SPELLED.iter().all(|rule| scratch.read("ranking.svg").contains(rule)));
}

#[test]
fn long_rules_leave_room_for_a_chart_and_stay_apart() {
    let scratch = Scratch::new();
    let long = "B1e2-an3-ajqr4cejkqtz5-eiky6-ci7e/S01c2-ek3ceijq4ajkrtwz5acjnq6aik7";
    scratch.run(&format!("--rule life,{long}c,{long}e --size 9 --generations 5 --no-plot --out o"));
    scratch.run("plot o --chart sweep --out sweep.svg --table sweep.csv");
    for label in ["B3/S23", "rule 2: B1e2-an3-ajqr…", "rule 3: B1e2-an3-ajqr…"] {
        assert!(scratch.read("sweep.svg").contains(label), "{label}");
    }
    assert_eq!(column(&scratch, "sweep.csv", "rule")[2], format!("{long}e"));
}

#[test]
fn an_oscillator_that_turns_is_found_although_its_population_repeats_sooner() {
    let scratch = Scratch::new();
    // This soup leaves tlife's common oscillator, which makes a quarter turn in 40 generations.
    let job = "--rule tlife --size 16 --boundary plane --runs 10 --shard 10/10 --census --no-plot";
    for generations in (800..840).step_by(7) {
        scratch.run(&format!("{job} --generations {generations} --force --out o"));
        assert_eq!(column(&scratch, "o/runs.csv", "period"), ["160"]);
        let codes = column(&scratch, "o/census.csv", "apgcode");
        assert!(codes.iter().any(|code| code.starts_with("xp160_")), "{codes:?}");
        assert!(!codes.contains(&"active".into()));
    }
}

#[test]
fn a_folder_is_named_after_the_rule_however_it_is_spelled() {
    let scratch = Scratch::new();
    for rule in ["JustFriends", "S12/B2ceikn"] {
        scratch.run(&format!("--rule {rule} --runs 2 --no-plot"));
    }
    let folders: Vec<_> = std::fs::read_dir(scratch.path("results")).unwrap().collect();
    assert_eq!(folders.len(), 1);
    assert!(scratch.path("results/runs-2_rule-B2-aS12/runs.csv").exists());
}

#[test]
fn a_saved_world_keeps_its_rule_and_goes_on_as_the_run_does() {
    let scratch = Scratch::new();
    for rule in SPELLED {
        let world = format!("--rule {rule} --size 20x11 --boundary torus");
        scratch.run(&format!("show {world} --start 5 --generations 1 --save w.rle"));
        assert!(scratch.read("w.rle").contains(&format!("rule = {rule}:T20,11\n")));
        let later = scratch.run(&format!("show {world} --start 9 --generations 1"));
        assert!(later.contains('*'));
        assert_eq!(scratch.run("show w.rle --start 4 --generations 1"), later, "{rule}");

        scratch.run(&format!("export {world} --run 0 --generation 9 --out {}", &rule[3..]));
        let exported = scratch.files(&rule[3..]).into_values().next().unwrap();
        scratch.write("exported.rle", exported);
        assert!(scratch.read("exported.rle").contains(rule));
        assert_eq!(scratch.run("show exported.rle --generations 1"), later, "{rule}");
    }
}

#[test]
fn hexagonal_neighbours_leave_out_north_east_and_south_west() {
    let rule: Rule = "B1/SH".parse().unwrap();
    let mut world = World::new(Size::new(3, 3).unwrap(), Boundary::Dead);
    world.set(1, 1, true).unwrap();
    let mut simulation = Simulation::from_world(&world, rule).unwrap();
    simulation.step().unwrap();
    for next in [world.step(rule).unwrap(), simulation.world()] {
        let dead = (0..9).filter(|cell| !next.is_alive(cell % 3, cell / 3));
        assert_eq!(dead.into_iter().collect::<Vec<_>>(), [2, 4, 6]);
    }
}

#[test]
fn the_census_names_only_what_behaves_as_in_life() {
    let scratch = Scratch::new();
    let census = |pattern: &str| {
        let job = format!("--pattern {pattern} --rule tlife --generations 300 --census");
        scratch.run(&format!("{job} --no-plot --force --out o"));
        let kinds = scratch.rows("o/census.csv");
        kinds.iter().map(|row| format!("{} {}", row["apgcode"], row["name"])).collect::<Vec<_>>()
    };
    assert_eq!(census("xs4_33"), ["xs4_33 block"]);
    assert_eq!(census("xq4_153"), ["xq4_153 glider"]);
    // The middle of a blinker has the arrangement 2i, and dies. But the T-tetromino flies.
    assert_eq!(census("xp2_7"), [""; 0]);
    assert_eq!(census("xq5_27"), ["xq5_27 "]);
}

#[test]
fn what_cannot_run_is_refused_by_name() {
    let scratch = Scratch::new();
    scratch.write("wrong.rle", "x = 1, y = 1, rule = B3/S2-z3\no!");
    scratch.write("range.rle", "x = 1, y = 1, rule = B3/S1-5\no!");
    scratch.write("range.txt", "#R B3-5\n.O.\n");
    scratch.write("range.toml", "rule = \"B3/S1-5\"");
    for (words, cause) in [
        ("--rule B3/S1-5", "write each one: B3/S12345"),
        ("--pattern range.rle", "write each one: B3/S12345"),
        ("--pattern range.txt", "write each one: B345/S"),
        ("run range.toml", "write each one: B3/S12345"),
        ("--rule B2a2-c/S1", "gives the count 2 twice"),
        ("--rule B2z/S23", "the letters of the count 2 are aceikn"),
        ("--pattern wrong.rle", "the letters of the count 2 are aceikn"),
        ("--rule life,B2/S34H --census", "B2/S34H is a hexagonal rule"),
        ("--rule B2o/S2m34H", "non-totalistic hexagonal"),
        ("--rule B2-a/S12/3", "Generations"),
        ("--rule R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("--rule MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA", "MAP"),
        ("--rule B02a/S23 --boundary plane", "B0"),
        ("--rule life,B3/S2aceikn3", "repeated"),
        ("--rule all,tlife", "cannot be part of a list"),
        ("--rule B2/S34H:T13,13 --boundary dead", "give --boundary torus"),
    ] {
        scratch.refuses(words, cause);
    }
}
