//! A folder takes other intervals, and gets today's columns, from its sums.

use std::fs;

use soupstat::Job;

use crate::common::{Scratch, experiment, text};

const JOB: &str = "--size 10,15 --generations 40 --census --burn-in 10 --measure occupancy";

/// All that a command which succeeds prints.
fn printed(scratch: &Scratch, words: &str) -> String {
    let output = scratch.succeed(words);
    text(&output.stdout) + &text(&output.stderr)
}

fn assert_fresh(scratch: &Scratch, flags: &str) {
    scratch.run(&format!("{flags} --force --out fresh"));
    assert!(scratch.files("o") == scratch.files("fresh"), "{flags}");
}

#[test]
fn a_folder_takes_other_intervals_without_simulating() {
    let scratch = Scratch::new();
    scratch.run(&format!("{JOB} --interval t --out o"));
    let said = printed(&scratch, "run o --interval z --confidence 0.8");
    for part in [
        "from their sums",
        "80% z interval (--interval z), in place of the 95% t",
        "40 were already",
    ] {
        assert!(said.contains(part), "{said}");
    }
    assert_fresh(&scratch, &format!("{JOB} --interval z --confidence 0.8"));
    assert_eq!(scratch.notes("run o"), "");

    scratch.edit("o/experiment.toml", "confidence = 0.8", "confidence = 0.9");
    scratch.run("plot o");
    let said = printed(&scratch, "run o --runs 30");
    assert!(said.contains("90% z interval") && said.contains("40 were already"), "{said}");
    assert_fresh(&scratch, &format!("{JOB} --interval z --confidence 0.9 --runs 30"));
}

#[test]
fn other_intervals_need_no_table_of_runs() {
    let scratch = Scratch::new();
    scratch.run(&format!("{JOB} --no-plot --out o"));
    scratch.remove("o/runs.csv");
    let said = printed(&scratch, "run o --interval z");
    assert!(said.contains("40 were already") && said.contains("runs.csv needs the runs"), "{said}");
    assert!(!scratch.run("run o").contains("already"));
    assert_fresh(&scratch, &format!("{JOB} --interval z"));
}

#[test]
fn a_folder_without_state_is_computed_again_in_silence_and_takes_other_intervals() {
    let scratch = Scratch::new();
    scratch.run(&format!("{JOB} --out o"));
    let before = scratch.files("o");
    fs::remove_dir_all(scratch.path("o/.soupstat")).unwrap();
    let output = scratch.succeed(&format!("{JOB} --out o"));
    assert!(output.stderr.is_empty() && !text(&output.stdout).contains("already"), "{output:?}");
    assert!(before == scratch.files("o"));

    fs::remove_dir_all(scratch.path("o/.soupstat")).unwrap();
    scratch.run("run o --interval z");
    assert_fresh(&scratch, &format!("{JOB} --interval z"));
}

#[test]
fn a_precision_gets_the_runs_that_its_new_interval_needs_and_drops_none() {
    let (scratch, job) = (Scratch::new(), "--size 10 --generations 21 --every 20 --precision 0.7");
    scratch.run(&format!("{job} --out o"));
    let held = scratch.rows("o/runs.csv").len();
    scratch.refuses("run o --confidence 0.8", "would be precise enough after");
    assert!(scratch.run("run o --confidence 0.99").contains(&format!("{held} were already")));
    assert!(scratch.rows("o/runs.csv").len() > held);
    assert_fresh(&scratch, &format!("{job} --confidence 0.99"));
}

#[test]
fn shards_with_different_intervals_merge_with_those_of_the_first() {
    let scratch = Scratch::new();
    scratch.run(&format!("{JOB} --shard 1/2 --out s1"));
    scratch.run(&format!("{JOB} --shard 2/2 --confidence 0.5 --out s2"));
    assert!(scratch.run("run s1 --interval z").contains("20 were already"));
    for shards in ["s1 s2", "s2 s1"] {
        scratch.run(&format!("merge {shards} --out o"));
        assert_fresh(&scratch, &format!("{JOB} --interval z"));
    }
}

#[test]
fn a_stopped_job_goes_on_with_other_intervals() {
    let scratch = Scratch::new();
    let settings = "size 30 generations 200 every 50 series 2 runs 3000 density 0.3,0.4";
    let job = |more| Job::new(&experiment(&format!("{settings} {more}"))).threads(1).charts(false);
    let stopping = job("").continue_while(|progress| progress.runs_done == 0);
    let stopped = stopping.write_to(scratch.path("o")).unwrap();
    assert!(!stopped.finished && stopped.runs > 0);
    let report = job("interval z").write_to(scratch.path("o")).unwrap();
    assert!(report.runs_reused >= stopped.runs);
    job("interval z").write_to(scratch.path("fresh")).unwrap();
    assert!(scratch.files("o") == scratch.files("fresh"));
}

#[test]
fn a_killed_job_of_an_older_version_goes_on_with_other_intervals() {
    let scratch = Scratch::new();
    scratch.copy("tests/fixtures/format-2/killed", "o");
    assert!(scratch.run("run o --runs 9 --confidence 0.8").contains("8 were already"));
    assert_fresh(&scratch, "run o");
}
