//! Growing a folder: what is kept, what is refused, and what the user is told.

use std::fs;

use soupstat::Job;

use crate::common::{Scratch, experiment, text};

const JOB: &str = "--size 12 --generations 41 --every 10 --density 0.2,0.4 --runs 10";
const HINT: &str = "add to it with --grow";

fn with_folder(job: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.run(&format!("{job} --no-plot --out o"));
    scratch
}

/// Grows the folder `o`, compares all its files with a fresh run's, and gives all that was printed.
fn grow(scratch: &Scratch, flags: &str) -> String {
    scratch.run(&format!("run o {flags} --no-plot --force --out fresh"));
    let output = scratch.succeed(&format!("run o {flags} --no-plot --grow"));
    scratch.assert_same_tables("o", "fresh");
    assert!(scratch.files("o") == scratch.files("fresh"), "{flags}");
    text(&output.stdout) + &text(&output.stderr)
}

fn runs_kept(printed: &str) -> u64 {
    let Some((before, _)) = printed.split_once(" were already there") else { return 0 };
    before.rsplit(' ').next().unwrap().replace(',', "").parse().unwrap()
}

#[test]
fn each_kind_of_growth_gives_a_fresh_folder_and_keeps_what_it_can() {
    for (before, flags, kept) in [
        ("", "--density 0.2,0.4,0.6", 20),
        ("", "--density 0.4,0.1,0.2 --runs 13", 20),
        ("", "--density 0.05:0.6:0.05 --size 9,12", 20),
        ("", "--rule highlife,life --boundary torus,plane,dead", 20),
        ("", "--synchrony 0.5,1 --noise 0.01,0", 20),
        ("--synchrony 0.5", "--birth-chance 0.9,1 --survival-chance 1,0.9", 20),
        ("--noise 0.01", "--symmetry D8,C1 --soup 6,12", 20),
        ("--series 3", "--density 0.1,0.2,0.4 --series 7", 20),
        ("--avalanches 3 --census --measure damage,occupancy", "--size 8,12", 20),
        ("", "--confidence 0.8 --interval z --size 9,12", 20),
        ("--quantiles 50% --measure unrest", "--quantiles 5%,50%", 20),
        ("", "--quantiles 50%", 0),
        ("", "--generations 46", 0),
        ("", "--every 5", 0),
        ("--measure unrest", "--measure activity,unrest", 0),
        ("", "--census --burn-in 10", 0),
        ("--avalanches 2", "--avalanches 4", 0),
    ] {
        let scratch = with_folder(&format!("{JOB} {before}"));
        scratch.refuses(&format!("run o {flags}"), HINT);
        let printed = grow(&scratch, flags);
        assert_eq!(runs_kept(&printed), kept, "{flags}: {printed}");
        assert_eq!(printed.contains("the old runs are computed again"), kept == 0, "{printed}");
    }
}

#[test]
fn each_refusal_names_what_would_be_dropped() {
    let more = "--census --burn-in 10 --measure unrest --quantiles 5%,50% --avalanches 3";
    let scratch = with_folder(&format!("{JOB} --symmetry C1 --series 6 {more}"));
    for (flags, loss) in [
        ("--density 0.2,0.3", "condition 1 (B3/S23 dead 12x12, density 0.4): a list"),
        (
            "--size 13,14",
            "and 1 more: a list replaces the old one, so give the old values too, such as 12x12 for --size",
        ),
        ("--runs 9 --quantiles 5%,50%,95%", "10 runs, more than the 9"),
        ("--series 5 --quantiles 5%,50%,95%", "the series from run 5 on"),
        ("--generations 40", "the generations after 39"),
        ("--every 20", "such as generation 10"),
        ("--census=false", "the table census.csv"),
        ("--measure activity", "the column unrest of populations.csv"),
        ("--quantiles 50%,60%", "the columns q5, unrest_q5 of summary.csv"),
        ("--symmetry none", "the column symmetry of conditions.csv"),
        ("--burn-in none", "the columns mean_density, mean_activity of runs.csv"),
        ("--burn-in 5", "the time averages from generation 10"),
        ("--avalanches 2", "the avalanches after a run's first 2"),
        ("--avalanches none", "the table avalanches.csv"),
        ("--seed 2", "all its runs, which have a different seed"),
        ("--pattern glider", "all its runs, which have a different pattern"),
    ] {
        scratch.refuses(&format!("run o {flags} --grow"), loss);
        scratch.refuses(&format!("run o {flags} --grow --dry-run"), loss);
        // The hint would stand between these words.
        scratch.refuses(&format!("run o {flags}"), "; choose another --out, or replace");
    }
    scratch.run("run o --seed 2 --grow --force --no-plot");
    assert!(scratch.read("o/experiment.toml").contains("seed = 2"));
}

#[test]
fn series_of_megabytes_are_renumbered_and_cut() {
    let scratch = with_folder("--size 3 --generations 3001 --runs 60");
    assert!(scratch.read("o/populations.csv").len() > 3 << 19);
    assert_eq!(runs_kept(&grow(&scratch, "--density 0.4,0.5")), 60);
    scratch.run("run o --series 45 --force --no-plot");
    scratch.run("run o --no-plot --out fewer");
    scratch.assert_same_tables("o", "fewer");
}

#[test]
fn the_old_last_generation_may_go_but_no_series() {
    let scratch = with_folder("--size 9 --generations 26 --every 10 --runs 3");
    grow(&scratch, "--generations 41");

    // Each run has 200,001 rows, so 10 million rows hold a run of 49 conditions, but not of 50.
    let scratch = with_folder("--size 1 --generations 200001 --runs 1");
    let output = scratch.succeed("run o --size 1:50:1 --grow --dry-run");
    let outlook = text(&output.stdout) + &text(&output.stderr);
    assert!(outlook.contains("so the experiment now has --series 1"), "{outlook}");
    assert!(outlook.contains("1 run is kept, and 49 runs are computed"), "{outlook}");
    scratch.refuses("run o --size 1:50:1 --series 0 --grow", "the series from run 0 on");
}

#[test]
fn a_dry_run_tells_what_is_kept_and_the_new_numbers() {
    let scratch = with_folder(JOB);
    let before = scratch.files("");
    let output = scratch.succeed("run o --density 0.2,0.3,0.4 --runs 12 --grow --dry-run");
    let (outlook, note) = (text(&output.stdout), "1 condition a new number: 1 becomes 2");
    for line in [
        "density 0.3: computed\n",
        "density 0.4: 10 runs kept\n",
        "20 runs of 2 conditions are kept, and 16 runs are computed",
    ] {
        assert!(outlook.contains(line), "{outlook}");
    }
    assert!(text(&output.stderr).contains(note));
    assert!(scratch.run("run o --census --grow --dry-run").contains("no runs are kept, and 20"));
    assert!(before == scratch.files(""));
    assert!(grow(&scratch, "--density 0.2,0.3,0.4").contains(note));
    assert!(!grow(&scratch, "--density 0.2,0.3,0.4,0.5").contains("new number"));
}

#[test]
fn a_precision_grows_unless_a_condition_would_stop_sooner() {
    let scratch = with_folder("--size 10 --generations 21 --every 20 --series 2 --precision 0.7");
    let held = || scratch.rows("o/runs.csv").len() as u64;
    for flags in ["--density 0.3,0.5", "--confidence 0.99", "--precision 0.65"] {
        let before = held();
        assert_eq!(runs_kept(&grow(&scratch, flags)), before, "{flags}");
        assert!(held() > before, "{flags}");
    }
    for flags in ["--confidence 0.8", "--precision 2"] {
        scratch.refuses(&format!("run o {flags} --grow"), "would be precise enough after");
    }
    scratch.refuses("run o --precision 2", "; choose another --out");
    // These worlds die down, so that longer runs differ less. Only running them shows that.
    let before = scratch.tables("o");
    scratch.fails("run o --generations 201 --grow", 2, "would be precise enough after");
    assert!(before == scratch.tables("o"));
    grow(&scratch, "--generations 201 --precision 0.3");
}

#[test]
fn a_random_seed_is_the_folders() {
    let scratch = with_folder(&format!("{JOB} --seed random"));
    scratch.refuses("run o --seed random --size 12,13", HINT);
    for kept in [20, 40] {
        let printed = scratch.run("run o --seed random --size 12,13 --grow --no-plot");
        assert_eq!(runs_kept(&printed), kept);
    }
    scratch.run("run o --no-plot --out fresh");
    scratch.assert_same_tables("o", "fresh");
}

#[test]
fn patterns_and_stacks_grow() {
    let scratch = with_folder("--pattern r_pentomino --size 20 --generations 30 --runs 2");
    assert_eq!(runs_kept(&grow(&scratch, "--size 15,20 --noise 0.01,0 --runs 4")), 2);
    scratch.refuses("run o --at 1,1 --grow", "which have a different at");

    let scratch = Scratch::new();
    scratch.copy("tests/fixtures/format-2/worlds", "o");
    assert_eq!(runs_kept(&grow(&scratch, "--size 20,12")), 5);
}

#[test]
fn an_older_folder_is_reused_unless_its_runs_are_outdated() {
    for (fixture, flags, kept, is_outdated) in [
        ("format-1/pattern", "--boundary dead,torus", 12, false),
        ("format-1/plane", "--size 6,8", 0, true),
        ("format-2/plane", "--size 6,8", 0, true),
        ("format-2/finished", "--boundary torus,dead", 6, true),
    ] {
        let scratch = Scratch::new();
        scratch.copy(&format!("tests/fixtures/{fixture}"), "o");
        let printed = grow(&scratch, flags);
        assert_eq!(runs_kept(&printed), kept, "{fixture}");
        assert_eq!(printed.contains("holds runs from an older soupstat"), is_outdated);
    }
}

#[test]
fn an_unfinished_folder_hands_down_its_checkpoint() {
    let scratch = Scratch::new();
    scratch.copy("tests/fixtures/format-2/killed", "o");
    scratch.refuses("run o --size 2,64 --runs 7 --grow", "8 runs, more than the 7");
    assert_eq!(runs_kept(&grow(&scratch, "--size 2,64 --runs 9")), 8);
}

#[cfg(unix)]
#[test]
fn an_unfinished_folder_hands_down_the_runs_that_wait_behind_a_long_one() {
    let scratch = Scratch::new();
    let job = "--size 400,4 --noise 0.01 --generations 1001 --every 500 --runs 1 --checkpoint 0";
    let mut child = scratch.command(&format!("{job} --threads 2 --quiet --out o")).spawn().unwrap();
    let is_saved = || scratch.path("o/.soupstat/ahead.bin").exists();
    assert!(crate::processes::wait_until(&mut child, is_saved));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(grow(&scratch, "--size 400,3,4").contains("already there"));
}

#[test]
fn a_folder_that_lost_files_grows() {
    for lost in ["populations.csv", "runs.csv", "summary.csv", ".soupstat/sums.bin", ".soupstat"] {
        let scratch = with_folder(JOB);
        let mut files = scratch.files("o").into_keys();
        files.by_ref().filter(|file| file.starts_with(lost)).for_each(|file| {
            scratch.remove(&format!("o/{file}"));
        });
        scratch.refuses("run o --size 9,12 --runs 9 --grow", "more than the 9");
        scratch.refuses("run o --size 9,12", HINT);
        let kept = if ["populations.csv", "summary.csv"].contains(&lost) { 20 } else { 0 };
        assert_eq!(runs_kept(&grow(&scratch, "--size 9,12")), kept, "{lost}");
    }
}

#[test]
fn the_users_files_and_edits_are_safe() {
    let scratch = with_folder(JOB);
    scratch.write("o/census.csv", "mine");
    scratch.refuses("run o --census --grow", "census.csv was not written by soupstat");
    scratch.edit("o/summary.csv", "\n1,10,10,", "\n1,10,10,1");
    scratch.refuses("run o --size 9,12 --grow", "summary.csv is damaged");
    scratch.refuses("run o --size 9,12", "; choose another --out");
    fs::remove_dir_all(scratch.path("o/.soupstat")).unwrap();
    scratch.refuses("run o --size 9,12 --grow", "summary.csv is not what");

    let scratch = with_folder(JOB);
    scratch.edit("o/experiment.toml", "[0.2, 0.4]", "[0.2, 0.3, 0.4] # near the middle");
    scratch.refuses(&format!("{JOB} --census --grow --out o"), "experiment.toml was edited");
    scratch.refuses("run o", HINT);
    scratch.run("run o --size 5:13:1 --measure unrest --grow --no-plot");
    assert!(scratch.read("o/experiment.toml").contains("0.3, 0.4] # near the middle"));
    assert!(scratch.run("run o --no-plot").contains("270 were already there"));
}

#[cfg(unix)]
#[test]
fn a_linked_experiment_file_stays_a_link() {
    let scratch = with_folder(JOB);
    fs::rename(scratch.path("o/experiment.toml"), scratch.path("mine.toml")).unwrap();
    std::os::unix::fs::symlink("../mine.toml", scratch.path("o/experiment.toml")).unwrap();
    grow(&scratch, "--size 9,12");
    assert!(scratch.path("o/experiment.toml").is_symlink());
}

#[test]
fn no_stale_chart_stays() {
    let scratch = Scratch::new();
    scratch.run(&format!("{JOB} --out o"));
    scratch.run("run o --density 0.2,0.3,0.4 --grow");
    scratch.run("run o --out fresh");
    assert!(scratch.files("o") == scratch.files("fresh"));
    grow(&scratch, "--interval z");
    assert!(!scratch.path("o/sweep.png").exists());
}

#[test]
fn a_merge_grows_a_folder_but_a_shard_does_not_grow() {
    let scratch = with_folder(JOB);
    for shard in 1..=2 {
        scratch.run(&format!("run o --size 9,12 --shard {shard}/2 --grow --out s{shard}"));
    }
    scratch.refuses("run s1 --size 8,9,12 --grow", "cannot grow as a shard");
    scratch.refuses("run s1 --size 8,9,12", "; choose another --out");
    scratch.refuses("submit o --size 9,12 --shards 2 --grow", "submit cannot grow");
    scratch.refuses("submit o --size 9,12 --shards 2", "; choose another --out");
    scratch.refuses("merge s1 s2 --out o", HINT);
    assert_eq!(runs_kept(&scratch.run("merge s1 s2 --no-plot --grow --out o")), 40);
    scratch.run("run o --no-plot --out fresh");
    assert!(scratch.files("o") == scratch.files("fresh"));
}

#[test]
fn a_stopped_growth_leaves_the_old_folder_and_loses_no_work() {
    let scratch = Scratch::new();
    let sweep = |densities: &str| {
        experiment(&format!(
            "size 30 generations 200 every 50 series 2 runs 4000 density {densities}"
        ))
    };
    let job = |densities| Job::new(&sweep(densities)).threads(1).charts(false).grow(true);
    job("0.5").write_to(scratch.path("o")).unwrap();
    let before = scratch.tables("o");

    let stopping = job("0.1:0.5:0.01").continue_while(|progress| progress.runs_done == 0);
    assert!(!stopping.write_to(scratch.path("o")).unwrap().finished);
    assert!(before == scratch.tables("o") && !scratch.path("o/UNFINISHED.txt").exists());
    let note = scratch.notes("run o --no-plot");
    assert!(
        note.contains("a growth of o, to an experiment with another density, was not"),
        "{note}"
    );
    for change in ["--runs 4001", "--interval z", "--density 0.5,0.7 --grow", "--census --grow"] {
        for words in [format!("run o {change}"), format!("run o {change} --dry-run")] {
            scratch.refuses(&words, "would throw its saved runs away");
        }
    }
    assert!(!scratch.notes("run o --density 0.1:0.6:0.01 --grow --dry-run").contains("saved"));

    // With --force, only the growth is given up.
    scratch.files("o").iter().for_each(|(name, bytes)| scratch.write(&format!("p/{name}"), bytes));
    let output = scratch.succeed("run p --runs 4001 --force --no-plot");
    assert_eq!(runs_kept(&text(&output.stdout)), 4000);
    assert!(text(&output.stderr).contains("drops the saved runs"));

    // The folder can be read while its experiment.toml is already that of the growth.
    let (own, larger) =
        (scratch.read("o/experiment.toml"), scratch.read("o/.soupstat/work/growth.toml"));
    scratch.write("o/experiment.toml", larger);
    scratch.run("show --from o --generations 1");
    scratch.write("o/experiment.toml", own);

    // Another growth can use the runs of the one that was stopped, and may drop the rest.
    let kept = job("0.5,0.1").force(true).forecast(scratch.path("o")).unwrap().runs_reused;
    let report = job("0.5,0.1").force(true).write_to(scratch.path("o")).unwrap();
    assert!(kept > 4000 && report.runs_reused == kept, "{kept} {}", report.runs_reused);
    job("0.5,0.1").write_to(scratch.path("fresh")).unwrap();
    assert!(scratch.files("o") == scratch.files("fresh"));
}

#[test]
fn the_advice_for_a_lost_size_names_no_soup_and_a_new_folder_gets_a_note() {
    let scratch = with_folder(JOB);
    scratch.refuses("run o --size 13 --grow", "such as 12x12 for --size\n");
    for place in ["--out new", "--shard 1/2"] {
        let notes = scratch.notes(&format!("run o --size 12,13 --grow --dry-run {place}"));
        assert!(notes.contains("there is nothing to grow"), "{notes}");
    }
}
