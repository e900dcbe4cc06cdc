//! What `--measure variance` adds to the tables.

use crate::common::{Row, Scratch, number};

/// Student's quantile for 95% and 12 runs, from scipy.
const T_OF_12_RUNS: f64 = 2.200985160082949;

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn variance(values: &[f64]) -> f64 {
    let middle = mean(values);
    mean(&values.iter().map(|value| (value - middle).powi(2)).collect::<Vec<_>>())
}

fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-8 * expected.abs() + 1e-20, "{found}, not {expected}");
}

#[test]
fn variances_are_those_of_the_series_whatever_is_recorded() {
    let scratch = Scratch::new();
    // Some of these runs settle before the burn-in ends, some after, and some never.
    let job = "--size 13x10 --boundary torus --synchrony 1,0.7 --runs 12 --generations 300 \
               --burn-in 60 --interval t --no-plot";
    scratch.run(&format!("{job} --measure activity --out series"));
    let closing = scratch.run(&format!("{job} --measure variance --every 1000 --out o"));
    assert!(closing.contains("Variance of density within a run:\n   0  0.00"), "{closing}");
    let (series, runs) = (scratch.rows("series/populations.csv"), scratch.rows("o/runs.csv"));
    for (column, counted) in [("var_density", "population"), ("var_activity", "activity")] {
        let of_run = |rows: &[Row]| {
            variance(&rows[60..].iter().map(|row| number(row, counted) / 130.0).collect::<Vec<_>>())
        };
        let expected: Vec<_> = series.chunks(300).map(of_run).collect();
        assert_eq!((runs.len(), expected.len()), (24, 24));
        for (run, &expected) in runs.iter().zip(&expected) {
            assert_close(number(run, column), expected);
        }
        for (row, expected) in scratch.rows("o/conditions.csv").iter().zip(expected.chunks(12)) {
            let half_width = T_OF_12_RUNS * (variance(expected) / 11.0).sqrt();
            assert!(half_width > 0.0);
            assert_close(number(row, column), mean(expected));
            assert_close(number(row, &format!("{column}_ci_low")), mean(expected) - half_width);
            assert_close(number(row, &format!("{column}_ci_high")), mean(expected) + half_width);
        }
    }
}

#[test]
fn the_widest_swing_over_the_longest_run_is_exact() {
    let scratch = Scratch::new();
    // Under this rule the world is empty and full by turns, so its squares add up past 64 bits.
    scratch.run(
        "--rule B0/S --size 1024 --boundary torus --density 0 --runs 2 --generations 1e8 \
         --every log --burn-in 0 --measure variance --interval t --no-plot --out o",
    );
    let row = &scratch.rows("o/conditions.csv")[0];
    let columns = ["var_density", "var_density_ci_low", "var_density_ci_high", "var_activity"];
    assert_eq!(columns.map(|column| number(row, column)), [0.25, 0.25, 0.25, 0.0]);
}

#[test]
fn the_variances_come_after_the_columns_of_all_other_measures() {
    let scratch = Scratch::new();
    let job = "--size 12 --runs 3 --generations 900 --burn-in 9 --avalanches 2 --census --no-plot";
    scratch.run(&format!("{job} --out plain"));
    scratch.run(&format!("{job} --measure variance --out o"));
    for table in ["runs.csv", "conditions.csv"] {
        let [plain, more] = ["plain", "o"].map(|folder| scratch.read(&format!("{folder}/{table}")));
        let before = plain.lines().next().unwrap().split(",extinct_share").next().unwrap();
        assert!(more.starts_with(&format!("{before},var_density,")));
        let [plain, more] = ["plain", "o"].map(|folder| scratch.rows(&format!("{folder}/{table}")));
        for (plain, more) in plain.iter().zip(&more) {
            assert!(plain.iter().all(|(column, value)| more[column] == *value));
        }
    }
    assert_eq!(scratch.read("plain/summary.csv"), scratch.read("o/summary.csv"));
}

#[test]
fn variances_are_the_same_however_the_job_is_cut_up() {
    let scratch = Scratch::new();
    let job = "--size 12,16 --generations 80 --every log:4 --burn-in 20 --measure variance \
               --precision 0.9 --no-plot";
    scratch.run(&format!("{job} --threads 1 --out whole"));
    scratch.run(&format!("{job} --runs 130 --out grown"));
    scratch.run(&format!("{job} --threads 5 --out grown"));
    assert!(scratch.files("whole") == scratch.files("grown"));
}

#[test]
fn a_variance_needs_a_burn_in_and_is_empty_on_the_plane() {
    let scratch = Scratch::new();
    scratch.refuses("--measure variance", "--measure: variance needs --burn-in");
    scratch
        .run("--pattern acorn --generations 50 --burn-in 9 --measure variance --no-plot --out o");
    for table in ["o/runs.csv", "o/conditions.csv"] {
        assert_eq!(scratch.rows(table)[0]["var_density"], "");
    }
}
