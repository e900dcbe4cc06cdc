//! No job drops what a folder holds, or what its user has changed, unless it is told to.

use std::fs;

use crate::common::{Scratch, text};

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

/// Changes one pixel's row of a PNG and one colour of an SVG, and keeps all else, as a careful
/// editor would.
fn touch_up(scratch: &Scratch) {
    scratch.edit("o/population.svg", "#FFFFFF", "#FFFFEE");
    let mut png = fs::read(scratch.path("o/settling.png")).unwrap();
    let middle = png.len() / 2;
    png[middle] ^= 1;
    scratch.write("o/settling.png", png);
}

#[test]
fn a_chart_that_was_touched_up_is_never_replaced() {
    let scratch = Scratch::new();
    scratch.run("--size 10 --generations 200 --out o");
    touch_up(&scratch);
    let before = scratch.files("o");
    fs::remove_dir_all(scratch.path("o/.soupstat")).unwrap();
    for words in
        ["plot o", "run o", "run o --runs 30", "run o --size 9,10 --grow", "run o --seed 2 --force"]
    {
        let (notes, now) = (scratch.notes(words), scratch.files("o"));
        for file in ["population.svg", "settling.png"] {
            assert!(notes.contains(&format!("{file} was changed since")), "{words}: {notes}");
            assert!(now[file] == before[file], "{words}: {file}");
        }
    }
    assert!(scratch.files("o")["population.png"] != before["population.png"]);

    scratch.run("plot o --to 9 --out mine.svg");
    scratch.run("plot o --to 8 --out mine.svg");
    // Line ends that git has changed are not the user's work.
    scratch.write("mine.svg", scratch.read("mine.svg").replace('\n', "\r\n"));
    scratch.run("plot o --to 7 --out mine.svg");
    scratch.edit("mine.svg", "</svg>", "<text>mine</text></svg>");
    scratch.refuses("plot o --to 9 --out mine.svg", "mine.svg was changed since");
}

#[test]
fn a_chart_without_a_checksum_is_kept_under_another_name() {
    let released = "<svg>\n<!-- Written by soupstat -->\n</svg>\n";
    let scratch = Scratch::new();
    scratch.run(&format!("{JOB} --no-plot --out o"));
    for (words, name) in [
        ("plot o", "o/population.old.svg"),
        ("run o --runs 30", "o/population.old-2.svg"),
        ("run o --seed 2 --force", "o/population.old-3.svg"),
    ] {
        scratch.write("o/population.svg", released);
        let output = scratch.succeed(words);
        assert!(text(&output.stderr).contains(&name[2..]), "{output:?}");
        assert_eq!(scratch.read(name), released);
        assert!(scratch.read("o/population.svg").contains("<polyline"));
    }
}

#[test]
fn another_folders_chart_is_not_replaced() {
    let scratch = Scratch::new();
    scratch.run("--size 9 --generations 9 --out a");
    scratch.run("--size 8 --generations 9 --out b");
    for out in ["b/population.png", "b/population", "b/../b/sweep.svg"] {
        scratch.refuses(&format!("plot a --out {out}"), "standard charts");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("b/population.png", scratch.path("link.png")).unwrap();
        scratch.refuses("plot a --out link.png", "standard charts");
    }
    scratch.run("plot a --out paper/population.png");
}
