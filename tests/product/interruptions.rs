//! Real processes, stopped and killed at many moments.

use std::fs;
use std::time::Instant;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use soupstat::Results;

use crate::common::{Scratch, number, text};
use crate::processes::{OrdinaryUser, signal, start, start_until_saved, wait_until, with_limit};

const JOB: &str =
    "--size 12,25,40 --generations 150 --every 10 --series 700 --no-plot --checkpoint 0 --quiet";
/// A job that never finishes within a test.
const ENDLESS: &str =
    "--size 30 --runs 1e7 --generations 300 --every 50 --series 3 --checkpoint 0 --quiet";

#[test]
fn kills_at_any_moment_change_no_byte() {
    let (scratch, mut random) = (Scratch::new(), ChaCha8Rng::seed_from_u64(1));
    let started = Instant::now();
    assert!(start(&scratch, &format!("{JOB} --runs 1500 --out whole")).wait().unwrap().success());
    let (whole_time, mut kills) = (started.elapsed(), 0);
    for round in 0..8 {
        let folder = format!("o{round}");
        let state = scratch.path(&folder).join(".soupstat");
        // When `round` is odd, each attempt asks for more runs, so that extensions are killed too.
        for attempt in 0..6 {
            let runs = if round % 2 == 0 { 1500 } else { 250 * (attempt + 1) };
            let mut child = start(&scratch, &format!("{JOB} --runs {runs} --out {folder}"));
            let deadline =
                Instant::now() + whole_time.mul_f64(f64::from(random.next_u32() % 500) / 1000.0);
            kills += u32::from(match attempt {
                1 => wait_until(&mut child, || {
                    state.join("work/.checkpoint.bin.soupstat-draft").exists()
                }),
                _ => wait_until(&mut child, || Instant::now() > deadline),
            });
            child.kill().unwrap();
            let output = child.wait_with_output().unwrap();
            assert!(output.stderr.is_empty(), "{}", text(&output.stderr));
        }
        scratch.run(&format!("{JOB} --runs 1500 --out {folder}"));
        assert!(scratch.files("whole") == scratch.files(&folder), "round {round}");
    }
    assert!(kills >= 8, "only {kills} processes were killed");
}

#[test]
fn a_kill_while_the_tables_are_moved_into_place_changes_no_byte() {
    let (scratch, job) = (Scratch::new(), "--size 8 --generations 9 --no-plot --quiet");
    scratch.run(&format!("{job} --runs 9 --out whole"));
    let is_moving = || {
        fs::read_to_string(scratch.path("o/.soupstat/manifest.toml"))
            .is_ok_and(|text| text.contains("moving = true"))
    };
    // The move is brief, so most kills come too late. The manifest tells whether a kill hit it.
    let lands = |_| {
        let _ = fs::remove_dir_all(scratch.path("o"));
        scratch.run(&format!("{job} --runs 4 --out o"));
        let mut child = start(&scratch, &format!("{job} --runs 9 --out o"));
        while !is_moving() && child.try_wait().unwrap().is_none() {}
        child.kill().unwrap();
        child.wait().unwrap();
        is_moving()
    };
    assert!((0..5000).any(lands), "no kill landed during a move");
    scratch.run(&format!("{job} --runs 9 --out o"));
    assert!(scratch.files("whole") == scratch.files("o"));
}

#[test]
fn a_growth_that_is_killed_while_it_moves_its_tables_leaves_a_plain_folder_that_opens() {
    let (scratch, job) = (Scratch::new(), "--generations 9 --no-plot --quiet");
    let larger = format!("{job} --size 7,8 --census");
    scratch.run(&format!("{larger} --out whole"));
    let expected = Results::load(scratch.path("whole")).unwrap();
    // The move is brief, so most kills come too late.
    let lands = |_| {
        let _ = fs::remove_dir_all(scratch.path("o"));
        scratch.run(&format!("{job} --size 8 --out o"));
        let mut child = start(&scratch, &format!("{larger} --grow --out o"));
        let work = scratch.path("o/.soupstat/work");
        while !work.join("old-populations.csv").exists() && child.try_wait().unwrap().is_none() {}
        child.kill().and_then(|()| child.wait()).unwrap();
        work.join("old-populations.csv").exists() && work.join("census.csv").exists()
    };
    assert!((0..5000).any(lands), "no kill landed during a move");

    let files = scratch.files("o");
    assert!(!files.keys().any(|name| scratch.path("o").join(name).is_symlink()));
    files.iter().for_each(|(name, bytes)| scratch.write(&format!("copy/{name}"), bytes));
    let loaded = Results::load(scratch.path("copy")).unwrap();
    assert!(loaded.runs() == expected.runs() && loaded.table("census") == expected.table("census"));
    scratch.run("plot copy --out chart.svg");
    // A slow copy can find a table gone from the work folder, after it took the old one.
    files.iter().for_each(|(name, bytes)| scratch.write(&format!("torn/{name}"), bytes));
    scratch.remove("torn/.soupstat/work/census.csv");
    scratch.write("torn/census.csv", "condition,apgcode\n");
    scratch.refuses("plot torn", "census.csv is missing, since the folder was copied");
    scratch.run(&format!("{larger} --out copy"));
    scratch.assert_same_tables("copy", "whole");
}

#[test]
fn a_signal_leaves_valid_tables_and_charts() {
    for (name, status) in [("INT", 130), ("TERM", 143)] {
        let scratch = Scratch::new();
        let (code, message) =
            signal(start_until_saved(&scratch, &format!("{ENDLESS} --seed random"), "o"), name);
        assert!(
            code == Some(status) && message.contains("soupstat run o/experiment.toml"),
            "{message}"
        );
        assert!(
            scratch.read("o/population.svg").contains("UNFINISHED")
                && scratch.path("o/UNFINISHED.txt").exists()
        );
        assert!(scratch.notes("plot o").contains("unfinished"));

        let runs = number(&scratch.rows("o/conditions.csv")[0], "runs");
        scratch.run(&format!("run o/experiment.toml --runs {runs} --out same"));
        scratch.assert_same_tables("o", "same");
        // When a folder is resumed, `--seed random` takes the folder's seed.
        scratch.run(&format!("run o/experiment.toml --runs {} --seed random", runs + 9.0));
        scratch.run(&format!("run same/experiment.toml --runs {}", runs + 9.0));
        assert!(scratch.files("o") == scratch.files("same"));
    }
}

#[test]
fn a_folder_in_use_is_refused_and_an_unfinished_shard_is_not_merged() {
    let (scratch, job) = (Scratch::new(), format!("{ENDLESS} --shard 1/1"));
    let child = start_until_saved(&scratch, &job, "o");
    scratch.fails(&format!("{job} --force --out o"), 1, "in use");
    signal(child, "KILL");
    scratch.refuses("merge o --out m", "o is unfinished");
    scratch.refuses("plot o", "unfinished");
}

#[test]
fn a_damaged_checkpoint_is_named_and_not_used() {
    for file in ["checkpoint.bin", "runs.csv"] {
        let scratch = Scratch::new();
        signal(start_until_saved(&scratch, ENDLESS, "o"), "KILL");
        scratch.write(&format!("o/.soupstat/work/{file}"), "junk");
        assert!(
            scratch
                .notes("run o/experiment.toml --runs 50")
                .contains(&format!("{file} is damaged"))
        );
        scratch.run("run o/experiment.toml --out fresh");
        scratch.assert_same_tables("o", "fresh");
    }
}

#[test]
fn a_write_that_fails_midway_is_resumed() {
    let (scratch, job) = (Scratch::new(), format!("{JOB} --runs 1500"));
    let (status, message) = with_limit(&scratch, "-f 350", &format!("{job} --out o"));
    assert!(status == Some(1) && message.contains("make room"), "{message}");
    assert!(
        scratch
            .run(&format!("{} --out o", job.replace("--quiet", "")))
            .contains("were already there")
    );
    scratch.run(&format!("{job} --out whole"));
    scratch.assert_same_tables("o", "whole");
}

#[test]
fn a_folder_that_cannot_be_written_fails_before_any_work() {
    let user = OrdinaryUser::new();
    user.chmod("a-w", "");
    user.fails(ENDLESS, "permissions");
    user.fails(&format!("{ENDLESS} --dry-run"), "permissions");
}

#[test]
fn a_write_protected_folder_is_refused_and_stays_as_it_was() {
    for protected in ["o", "o/.soupstat", "o/.soupstat/lock"] {
        let user = OrdinaryUser::new();
        user.run("--size 9 --generations 20 --out o");
        let before = user.scratch.files("o");
        user.chmod("a-w", protected);
        for change in ["--runs 30", "--size 9,10 --grow", "--interval z", "--seed 2 --force"] {
            user.fails(&format!("run o {change}"), "permissions");
            user.fails(&format!("run o {change} --dry-run"), "permissions");
            assert!(before == user.scratch.files("o"), "{protected}: {change}");
        }
        user.run("plot o --out elsewhere.svg");
    }
}

#[test]
fn a_job_that_cannot_replace_the_tables_leaves_the_folder_as_it_was() {
    let job = "--size 30 --generations 300 --every 100 --series 3 --checkpoint 0";
    for change in ["--runs 9000", "--runs 9000 --size 9,30 --grow"] {
        let scratch = Scratch::new();
        scratch.run(&format!("{job} --out o"));
        let published = || {
            let mut files = scratch.files("o");
            files.retain(|name, _| !name.contains("/work/") && !name.contains("/paused/"));
            files.remove(".soupstat/ahead.bin");
            files
        };
        let (before, words) = (published(), format!("run o {change} --checkpoint 0"));
        let mut child = start(&scratch, &words);
        let checkpoint = scratch.path("o/.soupstat/work/checkpoint.bin");
        assert!(wait_until(&mut child, || checkpoint.exists()));
        // The job has passed its checks. It can now move the tables away, but not its sums.
        let sums = scratch.path("o/.soupstat/work/old-sums.bin/in-the-way");
        fs::create_dir_all(&sums).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(text(&output.stderr).contains("cannot replace"), "{output:?}");
        assert!(before == published(), "{change}");

        fs::remove_dir_all(sums.parent().unwrap()).unwrap();
        scratch.run(&words);
        scratch.run("run o --out fresh");
        assert!(scratch.files("o") == scratch.files("fresh"));
    }
}

#[test]
fn an_extension_that_fills_the_disk_leaves_the_folder_finished_and_keeps_its_runs() {
    let scratch = Scratch::new();
    scratch.run(&format!("{JOB} --runs 20 --out o"));
    let before = scratch.files("o");
    let more = format!("{JOB} --runs 1500 --out o");
    let (status, message) = with_limit(&scratch, "-f 350", &more);
    assert!(status == Some(1) && message.contains("make room"), "{message}");
    let now = scratch.files("o");
    assert!(before.iter().all(|(name, bytes)| now[name] == *bytes));
    assert!(!now.contains_key("UNFINISHED.txt"));

    scratch.refuses(&format!("{JOB} --runs 21 --out o"), "would throw its saved runs away");
    let closing = scratch.run(&more.replace("--quiet", ""));
    assert!(closing.contains("already there") && !closing.contains("; 60 were"), "{closing}");
    scratch.run(&format!("{JOB} --runs 1500 --out whole"));
    assert!(scratch.files("o") == scratch.files("whole"));
}

#[test]
fn a_cut_restoration_never_shortens_whole_tables() {
    let job =
        "--size 40 --runs 20000 --generations 300 --every 100 --series 3 --no-plot --checkpoint 0";
    for (lost, name) in [("runs.csv", "INT"), (".soupstat", "INT"), (".soupstat", "KILL")] {
        let scratch = Scratch::new();
        scratch.run(&format!("{job} --out o"));
        let (whole, summary) = (scratch.files("o"), scratch.read("o/summary.csv"));
        whole
            .keys()
            .filter(|file| file.starts_with(lost))
            .for_each(|file| scratch.remove(&format!("o/{file}")));
        signal(start_until_saved(&scratch, job, "o"), name);
        scratch.refuses("run o --runs 19999", "20,000 runs");
        // With another --series, the checkpoint's tables are only a source for new ones.
        let mut other = start(&scratch, "run o --series 4 --no-plot");
        assert!(wait_until(&mut other, || scratch
            .read("o/experiment.toml")
            .contains("series = 4")));
        signal(other, name);
        assert_eq!(scratch.read("o/summary.csv"), summary);
        // A signal that comes some milliseconds late finds the fourth series in its table.
        let has_fourth = scratch.read("o/populations.csv").contains("\n0,3,0,");
        scratch.run(&format!("{job} --out o{}", if has_fourth { " --force" } else { "" }));
        assert!(whole == scratch.files("o"));
    }
}

#[test]
fn a_merge_into_a_killed_job_simulates_nothing() {
    let (scratch, job) = (Scratch::new(), format!("{JOB} --runs 3000"));
    signal(start_until_saved(&scratch, &job, "o"), "KILL");
    scratch.run(&format!("{job} --shard 1/1 --out s"));
    assert!(scratch.run("merge s --out o").contains("; 9,000 were already there"));
}
