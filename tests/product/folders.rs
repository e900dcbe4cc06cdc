//! Where results go, what is kept, and what is never touched.

use crate::common::Scratch;

const JOB: &str = "--size 10,15 --generations 40 --census";

#[test]
fn folders_are_named_after_the_change() {
    let scratch = Scratch::new();
    scratch.write("mine.toml", "size = 8\ngenerations = 5\n");
    for (words, folder) in [
        ("--runs 2e1 --density 50% --threads 1", "results/figure2"),
        ("--runs 3", "results/runs-3"),
        ("--runs 4 --interval t", "results/runs-4"),
        ("--runs 4 --interval z", "results/runs-4_interval-z"),
        ("run mine.toml --size 8x8", "results/mine"),
        ("run mine.toml --rule seeds --density 0.1,0.2", "results/mine_rule-B2S_density-0.1+0.2"),
        ("run mine.toml --shard 2/3", "results/mine/shard-2-of-3"),
        ("--pattern acorn", "results/pattern-acorn"),
        ("--pattern acorn --size 100", "results/size-100x100_pattern-acorn"),
        ("run mine.toml --seed random", "results/mine_seed-random"),
        ("run mine.toml --seed random", "results/mine_seed-random-2"),
    ] {
        scratch.run(&format!("{words} --no-plot"));
        assert!(scratch.path(folder).join("summary.csv").exists(), "{words}");
    }
}

#[test]
fn more_runs_extend_a_folder() {
    let scratch = Scratch::new();
    scratch.run(&format!("{JOB} --runs 50 --out whole"));
    scratch.run(&format!("{JOB} --runs 7 --series 3 --out grown"));
    assert!(
        scratch
            .run(&format!("{JOB} --runs 20 --series 11 --out grown"))
            .contains("14 were already there")
    );
    assert!(
        scratch
            .run("run grown/experiment.toml --runs 30 --series 2 --force")
            .contains("40 were already there")
    );
    scratch.edit("grown/experiment.toml", "runs = 30", "runs = 50");
    assert!(
        scratch.run("run grown/experiment.toml --series auto").contains("60 were already there")
    );
    assert!(scratch.files("whole") == scratch.files("grown"));
}

#[test]
fn missing_files_come_back() {
    let scratch = Scratch::new();
    scratch.run(&format!("{JOB} --out o"));
    let whole = scratch.files("o");
    for file in whole.keys().filter(|file| !file.ends_with(".svg")) {
        scratch.remove(&format!("o/{file}"));
        let closing = scratch.run(&format!("{JOB} --out o"));
        assert!(whole == scratch.files("o"), "{file}");
        let needs_the_runs =
            ["runs.csv", ".soupstat/sums.bin", ".soupstat/manifest.toml"].contains(&file.as_str());
        assert_eq!(closing.contains("40 were already there"), !needs_the_runs, "{file}");
    }
}

#[test]
fn force_lifts_two_refusals() {
    let scratch = Scratch::new();
    scratch.run(&format!("{JOB} --out o"));
    scratch.write("o/notes.txt", "mine");
    scratch
        .refuses(&format!("{JOB} --seed 2 --out o"), "another experiment, with a different seed");
    scratch.refuses("run o/experiment.toml --density 0.2", "different density");
    scratch.refuses(&format!("{JOB} --runs 19 --out o"), "20 runs, more than the 19");
    assert!(
        scratch.run(&format!("{JOB} --runs 21 --force --out o")).contains("40 were already there")
    );
    for job in [format!("{JOB} --runs 19"), "--size 7".into()] {
        scratch.run(&format!("{job} --force --out o"));
        scratch.run(&format!("{job} --force --out fresh"));
        scratch.write("fresh/notes.txt", "mine");
        assert!(scratch.files("o") == scratch.files("fresh"));
    }
    assert!(!scratch.path("o/census.csv").exists() && !scratch.path("o/sweep.png").exists());
}

#[test]
fn a_users_file_is_never_replaced() {
    for file in ["summary.csv", "experiment.toml", "census.csv", "UNFINISHED.txt", "population.png"]
    {
        let scratch = Scratch::new();
        scratch.write(&format!("o/{file}"), "runs = 3\n");
        scratch.refuses(&format!("{JOB} --force --out o"), file);
    }
    let scratch = Scratch::new();
    scratch.run("--size 5 --out o");
    scratch.write("o/census.csv", "mine");
    scratch.refuses("--size 5 --census --force --out o", "census.csv");
    scratch.refuses("--out o/census.csv/below", "is a file");
    scratch.write("o/population.svg", "mine");
    assert!(scratch.notes("plot o").contains("population.svg was not written by soupstat"));
    assert_eq!(scratch.read("o/population.svg"), "mine");
}

#[test]
fn damage_is_named_and_never_built_upon() {
    let scratch = Scratch::new();
    scratch.run(&format!("{JOB} --out o"));
    for file in
        ["o/populations.csv", "o/runs.csv", "o/summary.csv", "o/conditions.csv", "o/census.csv"]
    {
        let whole = scratch.read(file);
        for damaged in [
            whole.replace('\n', "\r\n"),
            whole[..whole.len() - 2].into(),
            whole.replacen("\n0,", "\n1,", 1),
        ] {
            scratch.write(file, damaged);
            scratch.refuses(&format!("{JOB} --runs 30 --force --out o"), &file[2..]);
        }
        scratch.write(file, whole);
    }
    scratch.edit("o/experiment.toml", "seed = 1", "seed = 2");
    scratch.refuses("plot o", "was edited");
    scratch.refuses("run o/experiment.toml", "another experiment");
    scratch.edit("o/experiment.toml", "seed = 2", "seed = 1");

    scratch.write("o/.soupstat/sums.bin", "junk");
    assert!(scratch.notes(&format!("{JOB} --runs 30 --out o")).contains("sums.bin is damaged"));
    scratch.run(&format!("{JOB} --runs 30 --out fresh"));
    scratch.assert_same_tables("o", "fresh");
    scratch.edit("o/.soupstat/manifest.toml", "most_runs = 30", "most_runs = 3");
    scratch.refuses("run o/experiment.toml", "manifest.toml is damaged");
}

#[test]
fn a_newer_format_is_refused_with_both_versions() {
    for file in ["o/experiment.toml", "o/.soupstat/manifest.toml"] {
        let scratch = Scratch::new();
        scratch.run("--size 5 --out o");
        scratch.edit(file, "format = 3", "format = 7");
        for words in ["--size 5 --force --out o", "plot o", "show --from o", "merge o --out m"] {
            scratch.refuses(words, "format 7, and this soupstat reads up to format 3");
        }
    }
}

#[test]
fn what_a_user_wrote_into_experiment_toml_is_kept() {
    let scratch = Scratch::new();
    scratch.run("--size 5 --out o");
    scratch.edit("o/experiment.toml", "runs = 20", "# for Tuesday\nruns = 20 # enough?");
    scratch.run("run o --runs 30");
    assert!(scratch.read("o/experiment.toml").contains("# for Tuesday\nruns = 30 # enough?"));
    scratch.write("o/experiment.toml", "# mine\nsize = 6\n");
    scratch.refuses("--size 7 --force --out o", "not written by soupstat");
    scratch.run("run o --force");
    assert_eq!(scratch.read("o/experiment.toml"), "# mine\nsize = 6\n");
}

fn remove_state(scratch: &Scratch, folder: &str) {
    std::fs::remove_dir_all(scratch.path(folder).join(".soupstat")).unwrap();
}

#[test]
fn tables_without_state_are_checked_before_they_are_built_on() {
    let scratch = Scratch::new();
    scratch.run(&format!("{JOB} --runs 30 --series 4 --out whole"));
    scratch.run(&format!("{JOB} --runs 7 --series 2 --out o"));
    remove_state(&scratch, "o");
    scratch.refuses("run o --runs 6", "7 runs, more than the 6");
    for (from, to, table) in [
        ("density = 0.5", "density = 0.4", "conditions.csv"),
        ("seed = 1", "seed = 2", "runs.csv"),
        ("generations = 40", "generations = 30", "summary.csv"),
    ] {
        scratch.edit("o/experiment.toml", from, to);
        for words in ["plot o", "run o", "run o --dry-run", "show --from o"] {
            scratch.refuses(words, &format!("{table} is not what the experiment.toml"));
        }
        scratch.edit("o/experiment.toml", to, from);
    }
    // Only computing the runs again can reveal this edit.
    scratch.edit("o/summary.csv", "\n1,9,7,", "\n1,9,7,1");
    scratch.refuses("run o --runs 30", "summary.csv is not what");
    assert!(!scratch.path("o/.soupstat").exists());
    scratch.edit("o/summary.csv", "\n1,9,7,1", "\n1,9,7,");

    scratch.edit("o/experiment.toml", "runs = 7", "runs = 30");
    scratch.run("run o --series 4");
    assert!(scratch.files("o") == scratch.files("whole"));

    remove_state(&scratch, "o");
    scratch.edit("o/experiment.toml", "density = 0.5", "density = 0.4");
    scratch.run("run o --force");
    assert_eq!(scratch.rows("o/conditions.csv")[0]["density"], "0.4");
}

#[test]
fn an_experiment_file_alone_holds_no_runs() {
    let scratch = Scratch::new();
    scratch.run("--size 5 --out o");
    scratch.write("alone/experiment.toml", scratch.read("o/experiment.toml"));
    scratch.run("run alone --runs 3");
    assert_eq!(scratch.rows("alone/runs.csv").len(), 3);
}

#[test]
fn line_ends_that_git_changed_are_named_with_the_remedy() {
    let scratch = Scratch::new();
    scratch.run("--size 5 --out o");
    for (name, bytes) in scratch.files("o") {
        if name.ends_with(".csv") || name.ends_with(".toml") {
            scratch.write(
                &format!("o/{name}"),
                String::from_utf8(bytes).unwrap().replace('\n', "\r\n"),
            );
        }
    }
    scratch.refuses("run o --runs 30", "CRLF line ends");
    scratch.refuses("plot o", ".gitattributes");
    remove_state(&scratch, "o");
    scratch.refuses("run o", "CRLF line ends");
}

#[cfg(unix)]
#[test]
fn a_link_is_never_replaced_by_a_file() {
    let scratch = Scratch::new();
    scratch.run("--size 5 --out o");
    for name in ["runs.csv", "experiment.toml"] {
        std::fs::rename(scratch.path("o").join(name), scratch.path(name)).unwrap();
        std::os::unix::fs::symlink(scratch.path(name), scratch.path("o").join(name)).unwrap();
    }
    assert!(scratch.run("run o").contains("20 were already there"));
    scratch.refuses("run o --runs 30", "runs.csv is a symbolic link");
    scratch.refuses("--size 6 --force --out o", "runs.csv is a symbolic link");
    scratch.remove("o/runs.csv");
    scratch.run("run o --runs 30");
    assert!(scratch.path("o/experiment.toml").is_symlink());
    assert!(scratch.read("experiment.toml").contains("runs = 30"));
}

#[test]
fn a_dry_run_refuses_what_the_run_would() {
    let scratch = Scratch::new();
    scratch.run(&format!("{JOB} --out o"));
    scratch.write("mine/summary.csv", "mine");
    scratch.refuses(&format!("{JOB} --seed 2 --out o --dry-run"), "another experiment");
    scratch.refuses(&format!("{JOB} --runs 19 --out o --dry-run"), "more than the 19");
    scratch.refuses(&format!("{JOB} --out mine --dry-run"), "not written by soupstat");
    scratch.refuses("--out mine/summary.csv/below --dry-run", "is a file");
    let before = scratch.files("");
    scratch.run(&format!("{JOB} --seed 2 --force --out o --dry-run"));
    assert!(before == scratch.files(""));
}

#[test]
fn charts_go_when_any_table_changes_without_them() {
    let scratch = Scratch::new();
    scratch.run("--size 5 --out o");
    scratch.run("run o --no-plot");
    assert!(scratch.path("o/population.png").exists());
    scratch.run("run o --series 3 --force --no-plot");
    assert!(!scratch.path("o/population.png").exists());
}
