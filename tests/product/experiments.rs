//! Sweeps, precision, and what the columns mean.

use std::process::Command;

use soupstat::Experiment;

use crate::common::{Row, Scratch, number, project, summaries, text};

fn column(rows: &[Row], name: &str) -> Vec<String> {
    rows.iter().map(|row| row[name].clone()).collect()
}

#[test]
fn conditions_nest_in_order_and_run_as_they_do_alone() {
    let scratch = Scratch::new();
    scratch.run("--density 0.3,0.1 --size 12,9 --boundary torus,dead --generations 80 --no-plot --out sweep");
    let conditions = scratch.rows("sweep/conditions.csv");
    assert_eq!(column(&conditions, "density")[..3], ["0.3", "0.1", "0.3"]);
    assert_eq!(column(&conditions, "width")[..5], ["12", "12", "9", "9", "12"]);
    assert_eq!(column(&conditions, "boundary")[3..5], ["torus", "dead"]);

    scratch.run("--density 0.3 --size 9 --generations 80 --no-plot --out alone");
    let inside = scratch.read("sweep/populations.csv");
    let inside = inside.lines().filter_map(|line| line.strip_prefix("6,"));
    assert!(inside.eq(
        scratch.read("alone/populations.csv").lines().filter_map(|line| line.strip_prefix("0,"))
    ));
}

#[test]
fn every_changes_only_which_rows_there_are() {
    let scratch = Scratch::new();
    let job = "--size 20 --generations 300 --burn-in 7 --no-plot";
    scratch.run(&format!("{job} --out all"));
    scratch.run(&format!("{job} --every 70 --out some"));
    let mut expected = scratch.rows("all/summary.csv");
    expected.retain(|row| {
        ["0", "70", "140", "210", "280", "299"].contains(&row["generation"].as_str())
    });
    assert_eq!(scratch.rows("some/summary.csv"), expected);
    assert_eq!(scratch.read("some/runs.csv"), scratch.read("all/runs.csv"));
    assert_eq!(scratch.read("some/conditions.csv"), scratch.read("all/conditions.csv"));
}

#[test]
fn conditions_summarise_their_runs() {
    let scratch = Scratch::new();
    scratch.run("--size 14 --runs 100 --generations 90 --burn-in 50 --census --no-plot --out o");
    let (runs, condition) = (scratch.rows("o/runs.csv"), &scratch.rows("o/conditions.csv")[0]);
    let mut settled: Vec<u64> =
        runs.iter().filter_map(|run| run["settled_at"].parse().ok()).collect();
    settled.sort_unstable();
    assert!((62..100).contains(&settled.len()), "the case needs some unsettled runs");
    // The 40th and the 61st of 100 sorted values enclose the median with 95% confidence.
    let expected = [settled.len() as u64, settled[49], settled[39], settled[60]];
    assert_eq!(
        ["settled", "median_settled_at", "median_ci_low", "median_ci_high"]
            .map(|key| number(condition, key) as u64),
        expected
    );
    assert_eq!(
        number(condition, "extinct") as usize,
        runs.iter().filter(|run| run["final_population"] == "0").count()
    );
    for row in scratch.rows("o/summary.csv") {
        assert_eq!(
            number(&row, "settled") as usize,
            settled.partition_point(|&at| at as f64 <= number(&row, "generation"))
        );
    }

    let total = |rows: &[Row], name| rows.iter().map(|row| number(row, name)).sum::<f64>();
    let mut late = scratch.rows("o/populations.csv");
    late.retain(|row| number(row, "generation") >= 50.0);
    assert!(
        (total(&late, "population") / (100.0 * 40.0 * 196.0) - number(condition, "mean_density"))
            .abs()
            < 1e-10
    );
    assert!(
        (total(&runs, "mean_activity") / 100.0 - number(condition, "mean_activity")).abs() < 1e-10
    );
    assert_eq!(total(&scratch.rows("o/census.csv"), "cells"), total(&runs, "final_population"));
}

#[test]
fn undefined_values_are_empty_fields() {
    let scratch = Scratch::new();
    scratch.run("--pattern glider --generations 1 --out o");
    assert_eq!(scratch.read("o/summary.csv").lines().nth(1), Some("0,0,1,5,,,,,5,5,0"));
    assert_eq!(
        scratch.read("o/conditions.csv").lines().nth(1),
        Some("0,B3/S23,plane,3,3,,1,0,1,5,,,,,,0,0,,,,0,,,0,,,,,,")
    );
}

#[test]
fn precision_stops_at_the_first_hundred_that_is_enough() {
    let scratch = Scratch::new();
    let job =
        "--size 12 --density 0,0.05,0.4 --generations 40 --series 0 --no-plot --precision 0.6";
    scratch.run(&format!("{job} --threads 1 --out one"));
    scratch.run(&format!("{job} --threads 7 --out many"));
    scratch.assert_same_tables("one", "many");

    let runs: Vec<f64> =
        scratch.rows("one/conditions.csv").iter().map(|row| number(row, "runs")).collect();
    let longer_side = |runs: f64| {
        let last = summaries(&format!("size 12 density 0.4 generations 40 runs {runs}"))[0].last();
        let (mean, (low, high)) = (last.population.mean, last.population.interval.unwrap());
        (mean - low).max(high - mean)
    };
    assert_eq!(runs[..2], [1000.0, 100.0]);
    assert!(longer_side(runs[2]) <= 0.6 && longer_side(runs[2] - 100.0) > 0.6);

    assert!(scratch.notes(&format!("{job} --runs 250 --out capped")).contains("condition 0, 2"));
    scratch.run(&format!("{job} --out capped"));
    scratch.assert_same_tables("one", "capped");
}

#[test]
fn a_folders_experiment_file_reproduces_it() {
    let scratch = Scratch::new();
    scratch.write(
        "it's \"odd\".rle",
        "#CXRLE Pos=-4,1\nx = 3, y = 3, rule = B36/S23:T20,12\nb2o$2o$bo!",
    );
    let mut command = scratch.command(
        "--noise 0,1e-7,0.01 --seed 18446744073709551615 --generations 30 --out a --pattern",
    );
    assert!(command.arg("it's \"odd\".rle").output().unwrap().status.success());
    scratch.remove("it's \"odd\".rle");
    scratch.run("run a/experiment.toml --out b");
    scratch.assert_same_tables("a", "b");
    assert!(scratch.read("b/experiment.toml").contains("at = \"6,7\""));
    assert_eq!(scratch.read("a/experiment.toml"), scratch.read("b/experiment.toml"));
}

#[test]
fn each_committed_experiment_has_its_finished_results() {
    let files =
        std::fs::read_dir(project("experiments")).unwrap().map(|entry| entry.unwrap().path());
    for file in files.filter(|file| file.extension().is_some_and(|ending| ending == "toml")) {
        let stem = file.file_stem().unwrap().to_str().unwrap();
        let folder = project("results").join(if stem == "census" { "johnston" } else { stem });
        assert_eq!(
            Experiment::from_file(&file).unwrap(),
            Experiment::from_folder(&folder).unwrap()
        );
        assert!(folder.join("conditions.csv").exists() && !folder.join("UNFINISHED.txt").exists());
    }
}

#[test]
fn a_range_that_multiplies_is_its_typed_values() {
    let scratch = Scratch::new();
    let job = "--runs 2 --generations 9 --no-plot";
    scratch.run(&format!("{job} --size 4,8,16 --noise 0,0.001,0.01,0.1 --out typed"));
    scratch.run(&format!("{job} --size 4:16:x2 --noise 0,0.001:0.1:x10 --out flags"));
    scratch.write("file.toml", "size = \"4:16:x2\"\nnoise = [0, \"0.001:0.1:x10\"]\n");
    scratch.run(&format!("run file.toml {job} --out file"));
    scratch.assert_same_tables("typed", "flags");
    scratch.assert_same_tables("typed", "file");

    scratch.run("export --size 8 --run 1,3,9 --generation 0,1,2,4,8 --out typed.npy");
    scratch.run("export --size 8 --run 1:9:x3 --generation 0,1:10:x2 --out range.npy");
    let bytes = |name| std::fs::read(scratch.path(name)).unwrap();
    assert_eq!(bytes("typed.npy"), bytes("range.npy"));

    scratch.refuses("--size 16:200:x1.5", "gives 121.5, which is not whole");
    scratch.refuses("--noise 0:0.1:x10", "must be above 0");
    scratch.refuses("--runs 10:1000:x10", "is a list or a range");
    scratch.refuses("export --generation 1:1e30:x10 --out far.npy", "out of range");
}

/// The names in `results/` that git keeps. A copy without git has only those.
fn committed_results() -> Vec<String> {
    let git = Command::new("git").arg("ls-files").current_dir(project("results")).output();
    let files = git.map_or(String::new(), |output| text(&output.stdout));
    if files.is_empty() {
        let entries = std::fs::read_dir(project("results")).unwrap();
        return entries.map(|entry| entry.unwrap().file_name().display().to_string()).collect();
    }
    files.lines().filter_map(|file| Some(file.split_once('/')?.0.into())).collect()
}

#[test]
fn no_flag_lands_on_a_committed_folder() {
    let (committed, help) = (committed_results(), Scratch::new().run("run --help"));
    assert!(committed.iter().any(|name| name == "figure2"));
    let flags = help.split(|c: char| !c.is_alphanumeric() && c != '-');
    let mut switches = 0;
    for key in flags.filter_map(|word| word.strip_prefix("--")) {
        // A folder's name starts with that of its first flag: `runs-5`, or a switch's own name.
        let mut starts = vec![format!("{key}-")];
        let switched = Experiment::builder().set(key, "true");
        if let Ok((folder, _)) = switched.and_then(|builder| builder.default_folder(None)) {
            starts.push(format!("{}_", folder.file_name().unwrap().display()));
            switches += 1;
        }
        for name in &committed {
            let is_taken = starts.iter().any(|start| format!("{name}_").starts_with(start));
            assert!(!is_taken, "--{key} can land on results/{name}");
        }
    }
    assert!(switches > 0, "--census was not tried");
}
