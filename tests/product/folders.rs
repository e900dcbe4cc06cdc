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
            .run("run grown/experiment.toml --runs 30 --series 2")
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
        scratch.edit(file, "format = 1", "format = 7");
        for words in ["--size 5 --force --out o", "plot o", "show --from o", "merge o --out m"] {
            scratch.refuses(words, "format 7, and this soupstat reads up to format 1");
        }
    }
}

/// Never regenerate these folders: they stand for the ones that users have.
#[test]
fn format_1_folders_open_resume_and_plot() {
    for (fixture, kept) in [("finished", 24), ("interrupted", 36), ("killed", 33)] {
        let scratch = Scratch::new();
        scratch.copy(&format!("tests/fixtures/format-1/{fixture}"), "o");
        scratch.run("show --from o --condition 1 --run 3 --generations 1");
        if fixture != "killed" {
            assert_eq!(scratch.notes("plot o").contains("unfinished"), fixture == "interrupted");
        }
        assert!(
            scratch.run("run o/experiment.toml").contains(&format!("; {kept} were already there")),
            "{fixture}"
        );
        scratch.run("run o/experiment.toml --runs 40");
        scratch.run("run o/experiment.toml --out fresh");
        scratch.assert_same_tables("o", "fresh");
        assert!(scratch.run("plot o").contains("population.png"));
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
