//! Births and survivals that happen only by chance.

use soupstat::{Replay, Simulation};

use crate::common::{Scratch, experiment, number};

const SWEEP: &str = "--size 20 --noise 0,0.01 --birth-chance 1,0.8 --survival-chance 1,0.9,0.5 \
                     --generations 30 --runs 6";

fn header(scratch: &Scratch, table: &str) -> String {
    scratch.read(table).lines().next().unwrap().into()
}

#[test]
fn chances_nest_after_noise_and_appear_only_when_given() {
    let scratch = Scratch::new();
    scratch.run(&format!("{SWEEP} --no-plot --out both"));
    assert!(
        header(&scratch, "both/conditions.csv").contains("noise,birth_chance,survival_chance,")
    );
    let rows = scratch.rows("both/conditions.csv");
    let settings = |row: usize| {
        ["noise", "birth_chance", "survival_chance"].map(|key| number(&rows[row], key))
    };
    assert_eq!([1, 3, 11].map(settings), [[0.0, 1.0, 0.9], [0.0, 0.8, 1.0], [0.01, 0.8, 0.5]]);

    let job = "--size 20 --generations 30 --runs 6 --no-plot";
    scratch.run(&format!("{job} --out plain"));
    scratch.run(&format!("{job} --survival-chance 1 --out sure"));
    assert!(header(&scratch, "sure/conditions.csv").contains("noise,survival_chance,runs"));
    assert!(scratch.read("sure/experiment.toml").contains("survival-chance = 1.0\n"));
    for file in ["plain/conditions.csv", "plain/experiment.toml"] {
        assert!(!scratch.read(file).contains("chance"), "{file}");
    }
    assert_eq!(scratch.read("sure/runs.csv"), scratch.read("plain/runs.csv"));

    scratch.run("run sure/experiment.toml --survival-chance none --no-plot --out undone");
    scratch.assert_same_tables("undone", "plain");
    scratch.run("--size 9 --generations 9 --birth-chance 50% --no-plot");
    assert!(scratch.path("results/generations-9_size-9x9_birth-chance-0.5/runs.csv").exists());
}

/// With density 1/2, a cell's state and its neighbours are fair coins, so 28 of 256 cells are born
/// and 42 of 256 survive.
#[test]
fn the_first_step_has_the_exact_mean() {
    let scratch = Scratch::new();
    scratch.run(
        "--boundary torus --birth-chance 1,0.3 --survival-chance 1,0.6 --synchrony 1,0.8 \
         --generations 2 --runs 200 --confidence 0.9999 --no-plot --out o",
    );
    for row in scratch.rows("o/conditions.csv") {
        let [birth, survival, synchrony] =
            ["birth_chance", "survival_chance", "synchrony"].map(|key| number(&row, key));
        let exact = synchrony * (28.0 * birth + 42.0 * survival) / 256.0 + (1.0 - synchrony) / 2.0;
        let interval = number(&row, "final_density_ci_low")..number(&row, "final_density_ci_high");
        assert!(interval.contains(&exact), "{exact} in {row:?}");
    }
}

#[test]
fn extending_sharding_and_precision_keep_the_runs() {
    let scratch = Scratch::new();
    let job = "--size 12,270x5 --birth-chance 0.9 --survival-chance 1,0.95 --generations 40 \
               --measure damage,unrest --no-plot";
    scratch.run(&format!("{job} --runs 100 --out whole"));
    scratch.run(&format!("{job} --runs 7 --out extended"));
    scratch.run("run extended/experiment.toml --runs 100 --no-plot");
    scratch.run(&format!("{job} --runs 100 --shard 1/2 --out a"));
    scratch.run(&format!("{job} --runs 100 --shard 2/2 --out b"));
    scratch.run("merge a b --out merged --no-plot");
    scratch.run(&format!("{job} --precision 50 --series 100 --out precise"));
    for folder in ["extended", "merged", "precise"] {
        scratch.assert_same_tables("whole", folder);
    }
    let other = job.replace("0.9 ", "0.8 ");
    scratch.refuses(&format!("{other} --runs 100 --out whole"), "birth-chance");
}

#[test]
fn every_way_to_replay_a_run_gives_its_populations() {
    let scratch = Scratch::new();
    let world = "--size 70x9 --birth-chance 0.9 --survival-chance 0.95";
    scratch.run(&format!("{world} --runs 3 --generations 12 --no-plot --out o"));
    let last = number(&scratch.rows("o/runs.csv")[2], "final_population") as u64;
    assert!(last > 0);

    for source in [world, "--from o"] {
        let frame = scratch.run(&format!("show {source} --run 2 --start 11 --generations 1"));
        assert_eq!(frame.matches('*').count() as u64, last);
    }
    let experiment = experiment(&format!("{} generations 12", world.replace("--", "")));
    let mut simulation = Simulation::new(&experiment, 0, 2).unwrap();
    simulation.advance_to(11).unwrap();
    assert_eq!(simulation.population(), last);
    let replayed = Replay::new(&experiment).runs([2]).map(|frame| frame.world.population());
    assert_eq!(replayed.unwrap(), [last]);
}

#[test]
fn charts_and_comparisons_name_the_chances() {
    let scratch = Scratch::new();
    assert!(scratch.run(&format!("{SWEEP} --no-plot --out o")).contains("survival chance 0.9 "));
    for spelling in ["survival-chance", "survival_chance"] {
        scratch.run(&format!("plot o --x {spelling} --condition 0:5 --out c.svg --table c.csv"));
    }
    let chart = scratch.read("c.svg");
    assert!(chart.contains("\nsurvival chance\n") && chart.contains("birth chance 0.8"), "{chart}");
    assert!(header(&scratch, "c.csv").ends_with(",birth_chance,survival_chance"));
    scratch.refuses("plot o --x size --out d.svg", "noise, birth_chance or survival_chance");

    scratch.run("--size 20 --generations 30 --runs 6 --no-plot --out plain");
    let line = scratch.run("compare o plain --baseline 4 --condition 12");
    assert!(line.contains("birth chance 0.8, survival chance 0.9"), "{line}");
    scratch.run("compare o plain --baseline 4 --condition 12 --out difference.csv");
    let row = &scratch.rows("difference.csv")[0];
    assert_eq!(["paired", "birth_chance", "survival_chance"].map(|key| number(row, key)), [1.0; 3]);
}

#[test]
fn what_takes_no_random_steps_refuses_a_chance_below_1() {
    let scratch = Scratch::new();
    for flag in ["--birth-chance", "--survival-chance"] {
        for job in ["--boundary plane", "--pattern acorn", "--avalanches 3"] {
            scratch.refuses(&format!("{job} {flag} 1,0.9"), &format!("{flag} makes the steps"));
            scratch.run(&format!("{job} {flag} 1 --generations 9 --dry-run"));
        }
        scratch.refuses(&format!("{flag} 1.5"), flag);
        scratch.refuses(&format!("{flag} 0.5,50%"), "repeated");
    }
    scratch.refuses("--birth-probability 0.9", "--birth-chance");
    scratch.refuses("--survival 23", "part of --rule");
}
