//! What a stop, a kill or a lack of memory must not lose.

use std::process::Stdio;

use crate::common::{Scratch, number};
use crate::processes::{signal, start, start_until_saved, wait_until, with_limit};

/// The number in `N were already there`.
fn reused(closing: &str) -> u64 {
    let before = closing.split(" already there").next().unwrap();
    before.rsplit(' ').nth(1).unwrap().replace(',', "").parse().unwrap_or(0)
}

#[test]
fn a_long_run_goes_on_from_where_it_was_saved() {
    // Each run must far outlast three saves, 50 ms apart, and the delays of their signals.
    for (world, name) in [
        ("--size 90 --noise 0.002 --synchrony 0.9 --birth-chance 0.99 --generations 15000", "KILL"),
        ("--size 300x100 --boundary torus --rule B1358/S0247 --generations 60000", "TERM"),
        ("--size 4 --boundary plane --rule B2/S --density 0.4 --generations 1700", "HUP"),
    ] {
        let scratch = Scratch::new();
        let job = format!(
            "{world} --runs 1 --measure activity,unrest,damage --burn-in 9 --no-plot --checkpoint 0"
        );
        scratch.run(&format!("{job} --out whole"));
        let paused = scratch.path("o/.soupstat/paused/0-0.bin");
        let mut sizes = Vec::new();
        for _ in 0..3 {
            let before = std::fs::read(&paused).unwrap_or_default();
            let mut child = start(&scratch, &format!("{job} --out o"));
            assert!(
                wait_until(&mut child, || std::fs::read(&paused).is_ok_and(|now| now != before)),
                "{world}"
            );
            let (status, _) = signal(child, name);
            assert_eq!(
                status,
                [("TERM", 143), ("HUP", 129)].iter().find(|own| own.0 == name).map(|own| own.1)
            );
            sizes.push(paused.metadata().unwrap().len());
        }
        // The saved state holds the series so far, so it grows if the run made progress.
        assert!(sizes[0] < sizes[2], "{world}: {sizes:?}");
        scratch.run(&format!("{job} --out o"));
        assert!(scratch.files("whole") == scratch.files("o"), "{world}");
    }
}

#[test]
fn a_chain_of_avalanches_goes_on_from_the_middle() {
    let scratch = Scratch::new();
    // A smaller world would die out on the way.
    let job = "--size 150 --boundary torus --runs 1 --avalanches 20000 --no-plot --checkpoint 0";
    scratch.run(&format!("{job} --out whole"));
    assert_eq!(scratch.rows("whole/avalanches.csv").len(), 20_000);
    let paused = |ending| scratch.path(&format!("o/.soupstat/paused/0-0.{ending}"));
    for name in ["KILL", "INT"] {
        let rows = || paused("csv").metadata().map_or(0, |file| file.len());
        let (before, mut child) = (rows(), start(&scratch, &format!("{job} --out o")));
        assert!(wait_until(&mut child, || rows() > before && paused("bin").exists()));
        signal(child, name);
    }
    let mut child = start(&scratch, &format!("{job} --out o"));
    assert!(child.wait().unwrap().success());
    assert!(scratch.files("whole") == scratch.files("o"));
}

#[test]
fn runs_behind_a_slow_one_are_kept() {
    // Run 0 is a glider that needs 62,708 generations to come round the torus. The other runs end
    // at once.
    for name in ["INT", "KILL"] {
        let scratch = Scratch::new();
        scratch.write("w/0.rle", "bo$2bo$3o!");
        (1..300)
            .for_each(|run| scratch.write(&format!("w/{run}.rle"), format!("{}o!", 1 + run % 4)));
        let job = "--worlds w --size 61x257 --boundary torus --generations 2e6 --every log --no-plot --checkpoint 0";
        let mut child = start(&scratch, &format!("{job} --out o"));
        assert!(wait_until(&mut child, || scratch.path("o/.soupstat/ahead.bin").exists()));
        let (_, message) = signal(child, name);
        assert_eq!(
            message.contains("until the runs before them are done"),
            name == "INT",
            "{message}"
        );
        assert!(reused(&scratch.run(&format!("{job} --out o"))) > 0, "{name}");
        scratch.run(&format!("{job} --out whole"));
        assert!(scratch.files("whole") == scratch.files("o"));
    }
}

#[test]
fn runs_of_a_unit_that_is_far_from_done_are_kept() {
    // Judged by their small soups, hundreds of these runs would fit in a unit. But each run grows
    // large and slow.
    let scratch = Scratch::new();
    let job = "--rule B2/S --boundary plane --size 16 --generations 500 --every 100 --runs 1e5 --no-plot --checkpoint 0";
    signal(start_until_saved(&scratch, job, "o"), "INT");
    assert!((1..1000).contains(&scratch.rows("o/runs.csv").len()));
}

#[test]
fn a_stop_never_shortens_a_table() {
    let job =
        "--size 30 --density 0.3,0.4,0.5 --generations 300 --every 100 --no-plot --checkpoint 0";
    for (lost, runs) in [
        (&["runs.csv"][..], "1e7"),
        (&["runs.csv", "summary.csv"], "9000"),
        (&[".soupstat/sums.bin", "conditions.csv"], "1e7"),
    ] {
        let scratch = Scratch::new();
        scratch.run(&format!("{job} --runs 9000 --out o"));
        lost.iter().for_each(|name| scratch.remove(&format!("o/{name}")));
        let mut before = scratch.files("o");
        before.retain(|name, _| name.ends_with(".csv"));
        let (status, _) =
            signal(start_until_saved(&scratch, &format!("{job} --runs {runs}"), "o"), "INT");
        assert_eq!(status, Some(130));
        assert!(before.iter().all(|(name, bytes)| scratch.files("o")[name] == *bytes), "{lost:?}");
    }
}

#[test]
fn a_checkpoint_serves_a_job_that_wants_other_runs() {
    let scratch = Scratch::new();
    let job = "--size 30 --density 0.3,0.4 --generations 300 --every 100 --no-plot --checkpoint 0";
    let mut child = start_until_saved(&scratch, &format!("{job} --runs 1e7 --series 50"), "o");
    // On a busy machine the first checkpoint has few runs, so this waits for one with hundreds.
    let work = |file| std::fs::read(scratch.path("o/.soupstat/work").join(file)).unwrap();
    assert!(wait_until(&mut child, || work("runs.csv").len() > 5000));
    let earlier = work("checkpoint.bin");
    assert!(wait_until(&mut child, || work("checkpoint.bin") != earlier));
    signal(child, "KILL");
    scratch.refuses(&format!("{job} --runs 1 --out o"), "more than the 1");
    assert!(reused(&scratch.run(&format!("{job} --runs 1e5 --series 20 --out o"))) > 50);
    scratch.run(&format!("{job} --runs 1e5 --series 20 --out whole"));
    assert!(scratch.files("whole") == scratch.files("o"));
}

#[test]
fn a_stopped_folder_without_state_is_still_itself() {
    let scratch = Scratch::new();
    let job = "--size 30 --density 0.3,0.4 --generations 300 --every 100 --runs 9000 --no-plot";
    scratch.run(&format!("{job} --series 5 --out o"));
    // The conditions are left with different numbers of series.
    let more = format!("{job} --series all --checkpoint 0");
    assert_eq!(signal(start_until_saved(&scratch, &more, "o"), "INT").0, Some(130));
    std::fs::remove_dir_all(scratch.path("o/.soupstat")).unwrap();
    scratch.run("run o --no-plot");
    scratch.run(&format!("{more} --out whole"));
    scratch.assert_same_tables("o", "whole");
}

#[test]
fn nohup_keeps_its_meaning() {
    let scratch = Scratch::new();
    let mut command = crate::surroundings::command("nohup");
    command.args([
        env!("CARGO_BIN_EXE_soupstat"),
        "--runs=3000",
        "--checkpoint=0",
        "--no-plot",
        "--out=o",
    ]);
    let mut child = command
        .current_dir(scratch.path(""))
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    assert!(wait_until(&mut child, || scratch.path("o/UNFINISHED.txt").exists()));
    assert_eq!(signal(child, "HUP").0, Some(0));
}

fn with_memory(scratch: &Scratch, kilobytes: u32, words: &str) -> (Option<i32>, String) {
    with_limit(scratch, &format!("-v {kilobytes}"), &format!("{words} --threads 2"))
}

#[test]
fn a_job_short_of_memory_ends_with_a_message() {
    for kilobytes in [60_000, 100_000, 160_000] {
        for job in [
            "--size 6000 --generations 3 --runs 2",
            "export --size 20000 --run 0 --generation 1 --window 0,0,8 --out a.npy",
            "--size 9000 --generations 3 --runs 1 --measure damage",
        ] {
            let scratch = Scratch::new();
            let (status, message) = with_memory(&scratch, kilobytes, job);
            assert!(
                status == Some(0) || (status == Some(2) && message.contains("of memory")),
                "{job}: {message}"
            );
        }
    }
}

#[test]
fn a_flooded_plane_keeps_the_runs_before_it_and_never_exits_0() {
    // Under this rule an empty world stays empty, and a live cell floods the plane.
    let scratch = Scratch::new();
    (0..5).for_each(|run| {
        scratch.write(&format!("w/{run}.rle"), if run == 3 { "o!" } else { "x = 1, y = 1\nb!" })
    });
    let job = "--worlds w --rule B1/S012345678 --generations 20000 --every log --no-plot --out o";
    let (status, message) = with_memory(&scratch, 50_000, job);
    assert!(
        status == Some(1)
            && message.contains("run 3, generation")
            && message.contains("3 runs before it"),
        "{message}"
    );
    assert_eq!(number(&scratch.rows("o/conditions.csv")[0], "runs"), 3.0);
    scratch.remove("o/runs.csv");
    assert_eq!(with_memory(&scratch, 50_000, job).0, Some(1));
}
