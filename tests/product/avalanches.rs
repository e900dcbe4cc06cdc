//! `--avalanches`: its tables, its chart, and how its job may be cut up.

use soupstat::{Job, Replay, Results};

use crate::common::{Scratch, experiment, number};

#[test]
fn the_conditions_sum_up_the_avalanches() {
    let scratch = Scratch::new();
    let closing =
        scratch.run("--size 40 --boundary torus --generations 700 --avalanches 30 --out o");
    let (all, condition) = (scratch.rows("o/avalanches.csv"), &scratch.rows("o/conditions.csv")[0]);
    let settled: Vec<_> = all.iter().filter(|row| !row["duration"].is_empty()).collect();
    let unsettled = all.len() - settled.len();
    assert!(unsettled > 0);
    assert_eq!(number(condition, "avalanches"), all.len() as f64);
    assert_eq!(number(condition, "unsettled_avalanches"), unsettled as f64);
    let mean =
        settled.iter().map(|row| number(row, "duration")).sum::<f64>() / settled.len() as f64;
    assert!((number(condition, "mean_duration") / mean - 1.0).abs() < 1e-9);
    assert!(closing.contains(&format!("leaves out {unsettled} that did not settle")), "{closing}");
    assert!(closing.contains("that died out or never settled"), "{closing}");
    assert!(scratch.read("o/avalanches.svg").contains("share lasting at least t"));
}

#[test]
fn chains_that_die_out_are_pointed_out() {
    let closing = |flips| Scratch::new().run(&format!("--size 40 --runs 3 --avalanches {flips}"));
    assert!(closing(100_000).contains("ended early") && !closing(1).contains("ended early"));
}

#[test]
fn the_interval_is_across_runs() {
    let settings = "size 64 avalanches 25 runs 4 interval z";
    let results = Job::new(&experiment(settings)).run().unwrap();
    assert_eq!(results.experiment().generations(), 100_001);
    assert_eq!(results.summary().len(), 49);
    let table = results.table("avalanches").unwrap();
    assert_eq!(table.len(), 100);
    let mean_of = |run: usize| {
        (0..25).map(|row| table.number("duration", 25 * run + row).unwrap()).sum::<f64>() / 25.0
    };
    let mean = (0..4).map(mean_of).sum::<f64>() / 4.0;
    let variance = (0..4).map(|run| (mean_of(run) - mean).powi(2)).sum::<f64>() / 3.0;
    let high = results.conditions().number("mean_duration_ci_high", 0).unwrap();
    assert!((high - mean - 1.959_963_985 * (variance / 4.0).sqrt()).abs() < 1e-5);
}

/// The chains are long enough that their rows go to files while the runs are under way.
#[test]
fn any_way_of_cutting_up_the_job_gives_the_same_tables() {
    let scratch = Scratch::new();
    let job = "--size 20,24 --rule Maze --avalanches 4200 --no-plot";
    scratch.run(&format!("{job} --runs 3 --threads 1 --out whole"));
    assert!(scratch.rows("whole/avalanches.csv").iter().any(|row| row["avalanche"] == "4199"));
    for runs in [1, 3] {
        scratch.run(&format!("{job} --runs {runs} --threads 3 --out extended"));
    }
    scratch.assert_same_tables("whole", "extended");
    scratch.remove("extended/avalanches.csv");
    scratch.run("run extended --no-plot");
    scratch.assert_same_tables("whole", "extended");
    for shard in [1, 2] {
        scratch.run(&format!("{job} --runs 3 --shard {shard}/2 --out s{shard}"));
    }
    scratch.run("merge s2 s1 --no-plot --out merged");
    scratch.assert_same_tables("whole", "merged");

    let loaded = Results::load(scratch.path("whole")).unwrap();
    let in_memory = Job::new(loaded.experiment()).run().unwrap();
    assert!(loaded.table("avalanches") == in_memory.table("avalanches"));
}

#[test]
fn show_replays_an_avalanche_from_its_flip() {
    let scratch = Scratch::new();
    scratch.run("--size 50 --avalanches 12 --runs 2 --no-plot --out o");
    for row in scratch.rows("o/avalanches.csv").iter().filter(|row| row["run"] == "1") {
        let shown = scratch.run(&format!("show --from o --run 1 --avalanche {}", row["avalanche"]));
        let frames: Vec<_> = shown.trim_end().split("\n\n\n").collect();
        let (duration, period) = (number(row, "duration") as usize, number(row, "period") as usize);
        assert_eq!(frames.len(), duration + period + 1);
        assert_eq!(frames[duration], frames[duration + period]);
        assert!(duration == 0 || frames[duration - 1] != frames[duration + period - 1]);
        assert_eq!(frames[duration].matches('*').count() as f64, number(row, "population"));
    }
    let last = scratch.rows("o/avalanches.csv").pop().unwrap();
    let mut replayed = Replay::from_folder(scratch.path("o")).unwrap().avalanche(1, 11).unwrap();
    replayed.advance_to(number(&last, "duration") as u64).unwrap();
    assert_eq!(replayed.population() as f64, number(&last, "population"));
    scratch.refuses("show --from o --avalanche 12", "up to 12 avalanches");
    scratch.refuses("show --avalanche 0", "--from");
    scratch.run("--size 50 --generations 5 --avalanches 3 --runs 1 --no-plot --out short");
    scratch.refuses("show --from short --avalanche 0", "does not settle");
}

#[test]
fn worlds_that_never_repeat_are_refused() {
    let scratch = Scratch::new();
    scratch.refuses("--avalanches 5 --boundary torus,plane", "gliders");
    scratch.refuses("--avalanches 5 --pattern acorn", "give a --size");
    scratch.refuses("--avalanches 5 --noise 0,0.1", "noise");
    scratch.refuses("--avalanches 5 --synchrony 0.9", "synchrony");
}

#[test]
fn the_runs_of_a_pattern_get_their_own_flips() {
    let scratch = Scratch::new();
    let closing = scratch.run("--pattern beacon --size 20 --avalanches 1 --no-plot --out o");
    let flips = scratch.rows("o/avalanches.csv");
    assert_eq!(flips.len(), 20);
    assert!(flips.iter().any(|row| row["x"] != flips[0]["x"]));
    assert!(!closing.contains("are the same"));
}
