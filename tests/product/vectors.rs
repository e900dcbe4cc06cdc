//! A seed keeps its runs: they match an independent implementation, and the committed results.

use soupstat::Job;

use crate::common::{Scratch, experiment, number, project, rows, text};

/// The back ends that this CPU has. A back end that fails for any other reason fails the test.
fn engines() -> Vec<&'static str> {
    let one_cell = experiment("size 1 runs 1");
    let is_there = |name: &&str| match Job::new(&one_cell).engine(name.parse().unwrap()).summarise()
    {
        Ok(_) => true,
        Err(error) if error.to_string().contains("this CPU lacks") && *name != "portable" => false,
        Err(error) => panic!("{name}: {error}"),
    };
    ["avx512", "avx2", "neon", "portable"].into_iter().filter(is_there).collect()
}

#[test]
fn every_engine_gives_the_reference_measures() {
    for engine in engines() {
        let scratch = Scratch::new();
        for case in rows(&project("tests/fixtures/vectors/measures.csv")) {
            let mut flags = ["seed", "density", "rule", "boundary", "generations", "symmetry"]
                .map(|key| format!("--{key} {}", case[key]))
                .join(" ");
            if !case["soup_width"].is_empty() {
                flags += &format!(" --soup {}x{}", case["soup_width"], case["soup_height"]);
            }
            let (shard, size) =
                (number(&case, "run") + 1.0, format!("{}x{}", case["width"], case["height"]));
            scratch.run(&format!(
                "{flags} --size {size} --measure damage,activity,unrest --runs 9 --shard {shard}/9 \
                 --engine {engine} --out o --force"
            ));
            let rows = scratch.rows("o/populations.csv");
            for name in ["population", "activity", "unrest", "damage"] {
                let series: Vec<_> = rows.iter().map(|row| number(row, name)).collect();
                let expected =
                    [format!("{name}_0"), format!("final_{name}"), format!("sum_of_{name}")];
                assert_eq!(
                    [series[0], series[series.len() - 1], series.iter().sum()],
                    expected.map(|key| number(&case, &key)),
                    "{name} of {case:?} on {engine}"
                );
            }
        }
    }
}

#[test]
fn every_engine_gives_the_reference_avalanches() {
    let cases = rows(&project("tests/fixtures/vectors/avalanches.csv"));
    for engine in engines() {
        let scratch = Scratch::new();
        for chain in cases.chunk_by(|_, next| next["avalanche"] != "0") {
            let case = &chain[0];
            let flags = ["seed", "density", "boundary", "generations"]
                .map(|key| format!("--{key} {}", case[key]))
                .join(" ");
            let (shard, size) =
                (number(case, "run") + 1.0, format!("{}x{}", case["width"], case["height"]));
            scratch.run(&format!(
                "{flags} --size {size} --avalanches 40 --runs 9 --shard {shard}/9 \
                 --engine {engine} --out o --force"
            ));
            let found = scratch.rows("o/avalanches.csv");
            assert_eq!(found.len(), chain.len(), "{case:?} on {engine}");
            for (found, expected) in found.iter().zip(chain) {
                for (column, value) in found.iter().filter(|(column, _)| *column != "condition") {
                    assert_eq!(*value, expected[column], "{column} of {expected:?} on {engine}");
                }
            }
        }
    }
}

#[test]
fn every_engine_gives_the_reference_runs() {
    for engine in engines() {
        let scratch = Scratch::new();
        let tables = ["runs", "rules"].map(|name| format!("tests/fixtures/vectors/{name}.csv"));
        for case in tables.iter().flat_map(|table| rows(&project(table))) {
            let flags = ["seed", "density", "rule", "boundary", "generations"]
                .map(|key| format!("--{key} {}", case[key]));
            // The shard that holds just this run.
            let (shard, size) =
                (number(&case, "run") + 1.0, format!("{}x{}", case["width"], case["height"]));
            scratch.run(&format!(
                "{} --size {size} --runs 40 --shard {shard}/40 --engine {engine} --out o --force",
                flags.join(" ")
            ));

            let run = &scratch.rows("o/runs.csv")[0];
            for column in ["run", "final_population", "settled_at", "period"] {
                assert_eq!(run[column], case[column], "{column} of {case:?} on {engine}");
            }
            let series: Vec<f64> = scratch
                .rows("o/populations.csv")
                .iter()
                .map(|row| number(row, "population"))
                .collect();
            let expected = ["population_0", "population_1", "sum_of_populations"]
                .map(|key| number(&case, key));
            assert_eq!([series[0], series[1], series.iter().sum()], expected);
        }
    }
}

#[test]
fn every_engine_gives_the_reference_chances() {
    for engine in engines() {
        let scratch = Scratch::new();
        for case in rows(&project("tests/fixtures/vectors/chances.csv")) {
            let settings = "seed density rule boundary generations synchrony birth_chance \
                            survival_chance burn_in";
            let flag = |key: &str| format!(" --{} {}", key.replace('_', "-"), case[key]);
            let flags: String = settings.split(' ').map(flag).collect();
            let (shard, size) =
                (number(&case, "run") + 1.0, format!("{}x{}", case["width"], case["height"]));
            scratch.run(&format!(
                "{flags} --size {size} --measure activity,variance --runs 9 --shard {shard}/9 \
                 --engine {engine} --no-plot --out o --force"
            ));

            let run = &scratch.rows("o/runs.csv")[0];
            for column in ["run", "final_population", "settled_at"] {
                assert_eq!(run[column], case[column], "{column} of {case:?} on {engine}");
            }
            let rows = scratch.rows("o/populations.csv");
            let sum = |name| rows.iter().map(|row| number(row, name)).sum();
            for (found, column) in [
                (number(&rows[1], "population"), "population_1"),
                (sum("population"), "sum_of_populations"),
                (sum("activity"), "sum_of_activity"),
                (number(run, "var_density"), "var_density"),
                (number(run, "var_activity"), "var_activity"),
            ] {
                assert_eq!(found, number(&case, column), "{column} of {case:?} on {engine}");
            }
        }
    }
}

#[test]
fn figure_2_has_the_reference_statistics_and_is_committed_fresh() {
    let scratch = Scratch::new();
    scratch.run("--runs 20 --generations 2001");
    let summary = scratch.rows("results/figure2/summary.csv");
    for expected in rows(&project("tests/fixtures/vectors/figure2-summary.csv")) {
        let row = &summary[number(&expected, "generation") as usize];
        for column in expected.keys() {
            assert!(
                (number(row, column) - number(&expected, column)).abs() <= 1e-6,
                "{column}: {row:?}"
            );
        }
    }
    scratch.copy("results/figure2", "committed");
    scratch.assert_same_tables("results/figure2", "committed");
    assert_eq!(
        soupstat::Experiment::from_file(project("experiments/figure2.toml")).unwrap(),
        experiment("")
    );

    // The repository has the tables without their sums, so the README's command computes the runs.
    assert!(std::fs::read_to_string(project(".gitignore")).unwrap().contains("figure2/.soupstat"));
    let _ = std::fs::remove_dir_all(scratch.path("committed/.soupstat"));
    let before = scratch.files("committed");
    let output = scratch.succeed("--out committed --no-plot");
    assert!(!text(&output.stdout).contains("already there") && output.stderr.is_empty());
    let mut after = scratch.files("committed");
    after.retain(|name, _| !name.starts_with(".soupstat"));
    assert!(before == after);
}

#[test]
fn no_byte_depends_on_threads_or_engine() {
    let scratch = Scratch::new();
    let job = "--runs 23 --size 9,70x20,300x9 --boundary dead,torus --synchrony 1,0.8 --noise 0,0.01 \
               --generations 60 --burn-in 20 --census --no-plot \
               --measure activity,unrest,damage,occupancy --quantiles 10%,50%";
    scratch.run(&format!("{job} --threads 1 --out one"));
    for (index, engine) in engines().into_iter().enumerate() {
        scratch.run(&format!("{job} --threads {} --engine {engine} --out {engine}", 3 + 4 * index));
        scratch.assert_same_tables("one", engine);
    }
}

/// The expected values come from `.ci/random_steps.py`, which follows `docs/method.md` and shares
/// no code with soupstat.
#[test]
fn random_steps_keep_their_stream() {
    let scratch = Scratch::new();
    scratch.run("--runs 3 --size 70x9 --boundary torus --synchrony 0.9 --noise 0.01 --generations 51 --seed 7 --no-plot --out o");
    let finals: Vec<f64> =
        scratch.rows("o/runs.csv").iter().map(|row| number(row, "final_population")).collect();
    assert_eq!(finals, [136.0, 149.0, 153.0]);
}
