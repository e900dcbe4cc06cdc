//! No job drops what a folder holds, or what its user has changed, unless it is told to.

use std::fs;

use crate::common::Scratch;

const JOB: &str = "--size 10,15 --generations 40";

#[test]
fn fewer_series_need_force_and_keep_the_runs() {
    for has_state in [true, false] {
        let scratch = Scratch::new();
        scratch.run(&format!("{JOB} --no-plot --out o"));
        if !has_state {
            fs::remove_dir_all(scratch.path("o/.soupstat")).unwrap();
        }
        for more in ["", "--runs 30", "--dry-run", "--interval z"] {
            let words = format!("run o --series 19 {more}");
            scratch.refuses(&words, "populations.csv holds 20 runs of a condition");
        }
        let closing = scratch.run("run o --series 19 --force");
        assert_eq!(closing.contains("40 were already there"), has_state);
        assert_eq!(scratch.rows("o/populations.csv").len(), 2 * 19 * 40);
    }
}

#[test]
fn a_shard_keeps_its_series_too() {
    let scratch = Scratch::new();
    scratch.run("--size 9 --generations 9 --shard 2/2 --out s");
    scratch.refuses("run s --series 15", "drop the series from run 15 on");
}

#[test]
fn comments_in_experiment_toml_outlast_any_job() {
    let scratch = Scratch::new();
    scratch.run("--size 9,10 --generations 9 --no-plot --out o");
    let commented = "# for Tuesday\nsize = [\n  9, # small\n  10,\n] # it's \"both\"";
    scratch.edit("o/experiment.toml", "size = [\"9x9\", \"10x10\"]", commented);
    for change in [
        "run o --interval z",
        "run o --size 8,9,10 --grow",
        "--seed 2 --generations 9 --force --out o",
        "--pattern glider --generations 9 --force --out o",
        "--size 7 --generations 9 --force --out o",
    ] {
        scratch.run(&format!("{change} --no-plot"));
        let text = scratch.read("o/experiment.toml");
        for comment in ["# for Tuesday\n", "# small\n", "# it's \"both\"\n"] {
            assert_eq!(text.matches(comment).count(), 1, "{change}: {text}");
        }
        assert!(scratch.run("run o --no-plot").contains("already there"), "{change}");
    }
}
