//! The interval that a user gets without any option, in tables, lines, charts and comparisons.

use soupstat::{Compare, Interval, Job};

use crate::common::{Row, Scratch, experiment, number};

/// Student's quantile for 95% and 20 runs, from scipy.
const T_OF_20_RUNS: f64 = 2.0930240544083087;

/// The default interval of 20 runs that differ, written out from `docs/method.md`.
pub(crate) fn ends_of_20(mean: f64, sd: f64, most: f64) -> [f64; 2] {
    let (q, se) = (T_OF_20_RUNS, sd / 20f64.sqrt());
    let end = |m: f64, e: f64, q: f64| {
        m * (1.0 - (e / m).powi(2) / 9.0 + q * e / (3.0 * m)).max(0.0).powi(3)
    };
    let w = (mean + sd + sd * sd / mean) / 20.0;
    let skew = ((sd / mean - 0.35) / 0.1).clamp(0.0, 1.0);
    let low = (1.0 - skew) * (mean - q * se) + skew * end(mean, se, -q);
    let high = (1.0 - skew) * (mean + q * se) + skew * end(mean + w, se.hypot(w), q);
    [low.max(0.0), high.min(most)]
}

pub(crate) fn mean_and_sd(values: &[f64]) -> (f64, f64) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let deviations: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, (deviations / (values.len() - 1) as f64).sqrt())
}

pub(crate) fn assert_ends(row: &Row, prefix: &str, expected: [f64; 2]) {
    for (end, expected) in ["ci_low", "ci_high"].into_iter().zip(expected) {
        let found = number(row, &format!("{prefix}{end}"));
        assert!(
            (found - expected).abs() <= 1e-7 * expected.abs() + 1e-12,
            "{end} {expected}: {row:?}"
        );
    }
}

fn of_condition(runs: &[Row], condition: &str, column: &str) -> Vec<f64> {
    let own = runs.iter().filter(|run| run["condition"] == condition);
    own.map(|run| number(run, column)).collect()
}

#[test]
fn every_mean_in_the_tables_has_the_default_interval() {
    let scratch = Scratch::new();
    scratch.run(
        "--size 16 --density 0.1,0.4 --generations 300 --measure unrest,variance --burn-in 50 \
         --census --no-plot --out o",
    );
    let (mut agreeing, mut even, mut skewed) = (0, 0, 0);
    for row in scratch.rows("o/summary.csv") {
        for prefix in ["", "unrest_"] {
            let [mean, sd] = ["mean", "sd"].map(|name| number(&row, &format!("{prefix}{name}")));
            if sd == 0.0 {
                assert!(
                    ["low", "high"].iter().all(|end| row[&format!("{prefix}ci_{end}")].is_empty())
                );
                agreeing += 1;
            } else {
                assert_ends(&row, prefix, ends_of_20(mean, sd, 256.0));
                *(if sd > 0.35 * mean { &mut skewed } else { &mut even }) += 1;
            }
        }
    }
    assert!(agreeing > 0 && even > 0 && skewed > 0);

    let runs = scratch.rows("o/runs.csv");
    for row in scratch.rows("o/conditions.csv") {
        for (column, prefix, divisor) in [
            ("final_population", "final_", 1.0),
            ("final_population", "final_density_", 256.0),
            ("mean_activity", "mean_activity_", 1.0),
            ("var_density", "var_density_", 1.0),
        ] {
            let (mean, sd) = mean_and_sd(&of_condition(&runs, &row["condition"], column));
            assert_ends(&row, prefix, ends_of_20(mean / divisor, sd / divisor, f64::INFINITY));
        }
    }
    let census = scratch.rows("o/census.csv");
    assert!(census.iter().all(|kind| number(kind, "ci_low") > 0.0));
    let lone = census.iter().find(|kind| kind["count"] == "1").unwrap();
    assert_ends(lone, "", ends_of_20(0.05, 0.05f64.sqrt(), f64::INFINITY));
}

#[test]
fn no_end_is_impossible_unless_t_is_asked_for() {
    let scratch = Scratch::new();
    let job = "--size 4 --runs 2 --generations 2 --burn-in 0 --density 0.3:0.7:0.1 --no-plot";
    for (interval, is_possible) in [("auto", true), ("t", false)] {
        scratch.run(&format!("{job} --interval {interval} --out {interval}"));
        let rows = scratch.rows(&format!("{interval}/conditions.csv"));
        for (prefix, most) in [("final_", 16.0), ("final_density_", 1.0), ("mean_density_", 1.0)] {
            let ends = |end: &str| {
                let column = format!("{prefix}ci_{end}");
                rows.iter().filter_map(|row| row[&column].parse::<f64>().ok()).collect::<Vec<_>>()
            };
            assert_eq!(ends("low").iter().all(|&low| low >= 0.0), is_possible, "{prefix}");
            assert_eq!(ends("high").iter().all(|&high| high <= most), is_possible, "{prefix}");
        }
    }
}

#[test]
fn runs_that_all_agree_claim_no_certainty() {
    let scratch = Scratch::new();
    let closing = scratch.run("--density 0.01 --seed 2 --out o");
    let known = "all 20 runs gave 0; up to 17% of all soups could give something else";
    assert!(closing.contains(known) && !closing.contains("interval"), "{closing}");
    assert_eq!(scratch.rows("o/conditions.csv")[0]["final_ci_high"], "");
    assert!(scratch.read("o/population.svg").contains("Where all runs"));

    // Without any chance, runs that agree are all that there can be.
    for job in ["--pattern block --size 9 --runs 20", "--density 0 --size 9"] {
        assert!(!scratch.run(&format!("{job} --no-plot")).contains("could give"), "{job}");
    }
    let noisy = scratch.run("--pattern block --size 9 --noise 1e-9 --generations 9 --no-plot");
    assert!(noisy.contains("all 20 runs gave 4; up to 17% of all possible runs"), "{noisy}");
}

#[test]
fn a_chart_converts_between_intervals_as_if_the_experiment_had_them() {
    let scratch = Scratch::new();
    let kinds = ["--interval auto", "--interval t", "--interval auto --confidence 0.8"];
    // Two runs of a tiny world have intervals that are cut at both ends.
    for world in ["--size 16 --generations 600", "--size 4 --generations 3 --runs 2"] {
        for (place, kind) in kinds.iter().enumerate() {
            scratch.run(&format!(
                "{world} --density 0.1,0.4,0.5,0.6 --every 20 --burn-in 0 --census --measure unrest \
                 {kind} --no-plot --force --out {place}"
            ));
        }
        for chart in [
            "--y unrest",
            "--y final_density",
            "--y final_unrest",
            "--y mean_activity",
            "--y mean_settled_at",
            "--chart census --condition 1",
        ] {
            let table = |folder: usize, kind: &str| {
                let level = if kind.contains("confidence") { "" } else { "--confidence 0.95" };
                scratch.run(&format!(
                    "plot {folder} {chart} {kind} {level} --table t.csv --out c.svg"
                ));
                scratch.rows("t.csv")
            };
            for (from, to) in [(0, 1), (1, 0), (0, 2)] {
                let (converted, own) = (table(from, kinds[to]), table(to, kinds[to]));
                assert_eq!(converted.len(), own.len());
                for (converted, own) in converted.iter().zip(&own) {
                    match ["ci_low", "ci_high"].map(|end| own[end].parse::<f64>()) {
                        [Ok(low), Ok(high)] => assert_ends(converted, "", [low, high]),
                        _ => assert_eq!(converted, own),
                    }
                }
            }
        }
    }
}

#[test]
fn a_band_is_cut_too() {
    let scratch = Scratch::new();
    scratch.run("--size 16 --runs 40 --measure unrest --generations 200 --no-plot --out o");
    let lowest = |options: &str| {
        scratch
            .run(&format!("plot o --y unrest --simultaneous {options} --table t.csv --out c.svg"));
        let rows = scratch.rows("t.csv");
        rows.iter().filter_map(|row| row["ci_low"].parse().ok()).fold(f64::MAX, f64::min)
    };
    assert!(lowest("--interval t") < 0.0);
    assert_eq!(lowest(""), 0.0);
}

#[test]
fn a_difference_of_skewed_values_is_built_from_both_intervals() {
    let scratch = Scratch::new();
    scratch.run("--size 16 --rule life,highlife --generations 200 --no-plot --out a");
    // The second folder has more runs, which pairing leaves out.
    scratch.run("--size 16 --rule highlife --generations 200 --runs 50 --no-plot --out b");
    let runs = scratch.rows("a/runs.csv");
    let [(first, own), (second, other)] = ["1", "0"].map(|condition| {
        let (mean, sd) = mean_and_sd(&of_condition(&runs, condition, "final_population"));
        (mean, ends_of_20(mean, sd, 256.0))
    });
    let expected = [
        first - second - (first - own[0]).hypot(other[1] - second),
        first - second + (own[1] - first).hypot(second - other[0]),
    ];
    for options in ["a", "a --unpaired", "a --generation 199", "a b --condition 2"] {
        let [auto, t] = ["auto", "t"].map(|interval| {
            scratch.run(&format!("compare {options} --interval {interval} --out c.csv"));
            scratch.rows("c.csv").remove(0)
        });
        assert_ends(&auto, "", expected);
        assert_ne!(auto["ci_high"], t["ci_high"]);
        assert!(["difference", "se", "p_value", "paired"].iter().all(|&key| auto[key] == t[key]));
    }
}

#[test]
fn a_difference_of_shares_has_width_even_if_every_run_settled() {
    let results = Job::new(&experiment("size 6,7")).run().unwrap();
    let table =
        |request: Compare| request.y("settled").of_results([&results]).unwrap().table().clone();
    let ends = |request| {
        ["ci_low", "ci_high"].map(|end| table(Compare::clone(request)).number(end, 0).unwrap())
    };
    // Each share lies between this and 1.
    let least = 0.025f64.powf(1.0 / 20.0);
    let (auto, t) = (Compare::new(), Compare::new().interval(Interval::Student));
    let [low, high] = ends(&auto);
    assert!((high - (1.0 - least)).abs() < 1e-12 && (low + high).abs() < 1e-12);
    assert_eq!(ends(&t), [0.0, 0.0]);
}

#[test]
fn a_comparison_says_why_it_has_no_interval() {
    let scratch = Scratch::new();
    scratch.run("--size 8 --rule life,highlife --no-plot --out o");
    scratch.run("--size 8 --density 1e-9,1 --generations 1 --no-plot --out sure");
    for (options, reason) in [
        ("o --y period", "rare, huge values"),
        ("o --generation 0", "no run differed"),
        (
            "sure",
            "is 64.00 (20 and 20 runs, unpaired). There is no interval, because no run differed",
        ),
    ] {
        let sentence = scratch.run(&format!("compare {options}"));
        assert!(sentence.contains(reason), "{sentence}");
        scratch.run(&format!("compare {options} --out c.csv"));
        let row = &scratch.rows("c.csv")[0];
        assert_eq!([&row["ci_low"], &row["ci_high"]], ["", ""], "{options}");
    }
    assert!(scratch.run("compare o --y period --interval t").contains("95% t interval from"));
}

#[test]
fn the_mean_duration_of_avalanches_is_even_on_a_logarithmic_scale() {
    let scratch = Scratch::new();
    let [auto, t] = ["auto", "t"].map(|interval| {
        scratch.run(&format!(
            "--size 14 --runs 4 --avalanches 5 --interval {interval} --no-plot --out o"
        ));
        scratch.rows("o/conditions.csv").remove(0)
    });
    let ratio = number(&t, "mean_duration");
    let factor = (number(&t, "mean_duration_ci_high") / ratio - 1.0).exp();
    assert_ends(&auto, "mean_duration_", [ratio / factor, ratio * factor]);
}

#[test]
fn a_quantile_that_is_only_an_extreme_says_so() {
    let scratch = Scratch::new();
    for (runs, is_extreme) in [(20, true), (21, false)] {
        let closing = scratch
            .run(&format!("--size 9 --generations 9 --quantiles 5%,95% --runs {runs} --out o"));
        scratch.run("plot o --band quantiles --size 2400x900 --out c.svg");
        for text in [closing, scratch.read("c.svg")] {
            assert_eq!((text.contains("minimum"), text.contains("maximum")), (is_extreme, false));
        }
    }
}
