//! Soup searches on the plane: runs of any length, and the closing lines that say how to replay
//! each find.

use crate::common::{Row, Scratch, number};

const SOUPS: &str = "--size 16 --boundary plane --census --series 0 --no-plot";

/// The lines under a heading.
fn finds<'a>(output: &'a str, heading: &str) -> Vec<&'a str> {
    let lines = output.lines().skip_while(|line| *line != heading).skip(1);
    lines.take_while(|line| line.starts_with(' ')).collect()
}

/// The first of the runs that settled last.
fn longest_lived<'a>(runs: &'a [Row], condition: &str) -> &'a Row {
    let settled = runs.iter().filter(|run| run["condition"] == condition && run["settled"] == "1");
    settled.rev().max_by_key(|run| number(run, "settled_at") as u64).unwrap()
}

#[test]
fn the_longest_run_has_the_results_of_a_short_one_in_the_same_phase() {
    let scratch = Scratch::new();
    scratch.run(&format!("{SOUPS} --runs 300 --every log --generations 40000 --out short"));
    scratch.run(&format!("{SOUPS} --runs 300 --every log --generations 100000000 --out long"));
    for table in ["runs.csv", "census.csv"] {
        assert_eq!(scratch.read(&format!("long/{table}")), scratch.read(&format!("short/{table}")));
    }
}

#[test]
fn the_command_for_the_rarest_object_replays_a_soup_that_leaves_it() {
    let scratch = Scratch::new();
    let output = scratch.run(&format!("{SOUPS} --runs 200 --generations 3000 --out o"));
    let rarest = finds(&output, "Rarest objects:");
    assert_eq!(rarest.len(), 3, "{output}");
    let (what, command) = rarest[0].trim().split_once(": soupstat ").unwrap();
    let name = what.strip_suffix(", 1 in all").unwrap();

    scratch.succeed(&format!("{command} --generations 1 --save soup.rle"));
    scratch.run("--pattern soup.rle --generations 3000 --census --no-plot --out again");
    let census = scratch.rows("again/census.csv");
    assert!(census.iter().any(|kind| kind["name"] == name || kind["apgcode"] == name), "{name}");
}

#[test]
fn the_longest_lived_run_is_named_however_the_job_was_cut_up() {
    let scratch = Scratch::new();
    let job = "--size 4,12 --boundary plane --generations 900 --no-plot --out o";
    scratch.run(&format!("{job} --runs 30"));
    let extended = scratch.run(&format!("{job} --runs 90"));
    let runs = scratch.rows("o/runs.csv");
    let lines = finds(&extended, "Longest-lived run:");
    assert_eq!(lines.len(), 2, "{extended}");
    for (line, condition) in lines.iter().zip(["0", "1"]) {
        let run = longest_lived(&runs, condition);
        assert!(line.contains(&format!("generation {}", run["settled_at"])), "{line}");
        assert!(line.ends_with(&format!("o --condition {condition} --run {}", run["run"])));
    }
    let unsettled = runs.iter().filter(|run| run["condition"] == "1" && run["settled"] == "0");
    assert!(lines[1].contains(&format!("{} unsettled runs may outlive it", unsettled.count())));

    let finished = scratch.run(&format!("{job} --runs 90"));
    assert_eq!(finds(&finished, "Longest-lived run:"), lines);
}

#[test]
fn a_folder_of_format_1_tells_its_longest_lived_run() {
    let scratch = Scratch::new();
    scratch.copy("tests/fixtures/format-1/plane", "o");
    let output = soupstat::Results::load(scratch.path("o")).unwrap().details().join("\n");
    let runs = scratch.rows("o/runs.csv");
    let ending = format!("--run {}", longest_lived(&runs, "0")["run"]);
    assert!(finds(&output, "Longest-lived run:")[0].ends_with(&ending), "{output}");
    assert!(finds(&output, "Rarest objects:")[0].contains("does not note the run"), "{output}");
}

#[test]
fn runs_that_are_too_short_to_settle_say_so() {
    let scratch = Scratch::new();
    let output = |generations: u32| {
        scratch.run(&format!("--pattern block --generations {generations} --no-plot"))
    };
    assert!(output(239).contains("too short to count as settled"));
    assert!(!output(240).contains("too short") && !output(240).contains("outlive"));
}

#[test]
fn a_bounded_job_without_a_census_has_no_such_lines() {
    let output = Scratch::new().run("--size 10 --generations 200 --burn-in 5 --no-plot");
    assert!(!output.contains("soupstat show") && !output.contains("too short"), "{output}");
}

#[test]
fn the_period_on_the_plane_is_that_of_the_objects_with_or_without_a_census() {
    let scratch = Scratch::new();
    for (pattern, period) in [
        ("block", "1"),
        ("diehard", "1"),
        ("blinker", "2"),
        ("glider", "4"),
        ("r_pentomino", "4"),
        ("pentadecathlon", "15"),
        ("gosper_gun", ""),
        ("xq5_27 --rule tlife", "5"),
    ] {
        for more in ["", "--census", "--measure damage,unrest"] {
            scratch.run(&format!("--pattern {pattern} {more} --no-plot --force --out o"));
            assert_eq!(scratch.rows("o/runs.csv")[0]["period"], period, "{pattern} {more}");
        }
    }
}
