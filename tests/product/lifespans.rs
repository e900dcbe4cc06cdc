//! How long runs live, and how likely they are to die out: `--until-settled`, and its columns.

use crate::common::{Row, Scratch, experiment, number, summaries};
use crate::default_interval::{assert_ends, ends_of_20, mean_and_sd};

/// A sweep in which some, none and all of the runs settle.
const THREE_RULES: &str = "--rule life,seeds,maze --size 20 --generations 200 --runs 24";

/// The chance of at most `count` hits in 20 runs.
fn binomial_tail(count: u32, chance: f64) -> f64 {
    let ways = |k: u32| (0..k).map(|i| f64::from(20 - i) / f64::from(i + 1)).product::<f64>();
    (0..=count).map(|k| ways(k) * chance.powi(k as i32) * (1.0 - chance).powi(20 - k as i32)).sum()
}

fn table(scratch: &Scratch, options: &str) -> Vec<Row> {
    scratch.run(&format!("plot o {options} --table t.csv --out c.svg"));
    scratch.rows("t.csv")
}

#[test]
fn the_columns_follow_from_the_runs() {
    let scratch = Scratch::new();
    scratch.run("--size 8 --until-settled --no-plot --out o");
    let (runs, row) = (scratch.rows("o/runs.csv"), scratch.rows("o/conditions.csv").remove(0));
    let lifespans: Vec<_> = runs.iter().map(|run| number(run, "settled_at")).collect();
    let (mean, sd) = mean_and_sd(&lifespans);
    assert_eq!(number(&row, "mean_settled_at"), mean);
    assert_ends(&row, "mean_settled_at_", ends_of_20(mean, sd, f64::INFINITY));
    assert_eq!(number(&row, "max_settled_at"), lifespans.iter().copied().fold(0.0, f64::max));

    let extinct = runs.iter().filter(|run| run["final_population"] == "0").count() as u32;
    assert_eq!(number(&row, "extinct_share"), f64::from(extinct) / 20.0);
    let [low, high] = ["low", "high"].map(|end| number(&row, &format!("extinct_share_ci_{end}")));
    assert!((binomial_tail(extinct, high) - 0.025).abs() < 1e-8);
    assert!((binomial_tail(extinct - 1, low) - 0.975).abs() < 1e-8);
    assert_ends(&row, "settled_share_", [0.831566529, 1.0]);

    // A share has its exact interval whatever the kind.
    scratch.run("run o --interval z --no-plot");
    assert_ends(&scratch.rows("o/conditions.csv")[0], "extinct_share_", [low, high]);

    let summary = &summaries("size 8 until-settled true")[0];
    assert_eq!(summary.mean_settled_at().unwrap().mean, mean);
    assert_eq!(summary.max_settled_at(), Some(number(&row, "max_settled_at") as u64));
    assert!((summary.extinct_share().interval.unwrap().1 - high).abs() < 1e-9);
    assert_eq!(summary.settled_share().mean, 1.0);
}

#[test]
fn until_settled_changes_only_defaults() {
    let scratch = Scratch::new();
    scratch.run("--size 12 --until-settled --no-plot");
    scratch.run("--size 12 --generations 100001 --every log --no-plot --out plain");
    scratch.assert_same_tables("results/until-settled_size-12x12", "plain");
    let own = experiment("until-settled true generations 50 every 1");
    assert_eq!(
        own.to_string().replace("until-settled = true\n", ""),
        experiment("generations 50").to_string()
    );

    // A folder takes the question and drops it, with its runs, and remembers it meanwhile.
    for (words, is_asked) in
        [("--until-settled", true), ("", true), ("--until-settled=false", false)]
    {
        let closing = scratch.run(&format!("run plain {words} --no-plot"));
        assert_eq!(closing.starts_with("Mean lifespan"), is_asked, "{closing}");
        assert!(closing.contains("20 were already there"), "{closing}");
    }
    scratch.run("--size 8,9 --generations 900 --out sweep");
    for (words, title) in [("", "Lifespan by size"), ("=false", "Final density by size")] {
        scratch.run(&format!("run sweep --until-settled{words}"));
        assert!(scratch.read("sweep/sweep.svg").contains(title), "{title}");
    }
    scratch.refuses("--until-settled --noise 0,0.01", "--noise keeps flipping cells");
}

#[test]
fn the_closing_lines_answer_in_words() {
    let scratch = Scratch::new();
    let closing = scratch.run("--size 30 --until-settled --no-plot --out o");
    let (runs, row) = (scratch.rows("o/runs.csv"), scratch.rows("o/conditions.csv").remove(0));
    let [mean, low, high] =
        ["", "_ci_low", "_ci_high"].map(|end| number(&row, &format!("mean_settled_at{end}")));
    let [median, from, to, longest] =
        ["median_settled_at", "median_ci_low", "median_ci_high", "max_settled_at"]
            .map(|name| &row[name]);
    let expected = format!(
        "Mean lifespan in generations: {mean:.2} (95% interval {low:.2} to {high:.2}).\n\
         Median lifespan, by which half of the runs had settled: {median} (95% interval {from} to {to}).\n\
         Longest lifespan: {longest}.\n\
         Died out: 0 of 20 runs, or 0% (95% interval 0% to 17%).\n"
    );
    assert!(closing.starts_with(&expected) && !closing.contains("never settled"), "{closing}");
    let run = &runs.iter().find(|run| run["settled_at"] == *longest).unwrap()["run"];
    assert!(closing.contains(&format!("soupstat show --from o --run {run}\n")), "{closing}");

    let closing = scratch.run("--size 20 --rule seeds --until-settled --generations 500 --no-plot");
    for line in [
        "Mean lifespan in generations: more than 499.",
        "Lived past generation 499: 20 of 20 runs, or 100% (95% interval 83% to 100%).",
        "Died out so far: 0 of 20 runs",
        "20 of 20 runs never settled by generation 499, as far as can be told",
        "Try more --generations, or a smaller world.",
    ] {
        assert!(closing.contains(line), "{closing}");
    }
}

#[test]
fn a_comparison_of_final_populations_says_how_to_compare_lifespans() {
    let scratch = Scratch::new();
    scratch.run("--size 12 --boundary dead,torus --until-settled --no-plot --out o");
    let advice = "--y settled_at compares the lifespans";
    assert!(scratch.notes("compare o").contains(advice));
    assert!(!scratch.notes("compare o --y final_population").contains(advice));
}

#[test]
fn a_sweep_names_the_longest_lived_of_all_its_conditions_and_draws_them() {
    let scratch = Scratch::new();
    let closing = scratch.run("--size 3:32:1 --until-settled --out o");
    let rows = scratch.rows("o/conditions.csv");
    let mean = |row: &Row| number(row, "mean_settled_at");
    let first = rows.iter().max_by(|a, b| mean(a).total_cmp(&mean(b))).unwrap();
    assert!(number(first, "condition") >= 20.0, "its row is not among those printed");
    let named = format!(
        "is that of condition {0} ({1}x{1}): {2:.2}.",
        first["condition"],
        first["width"],
        mean(first)
    );
    assert!(closing.contains(&named) && closing.contains("and 10 more"), "{closing}");
    let chart = scratch.read("o/sweep.svg");
    assert!(
        ["Lifespan by size", "mean lifespan", "median lifespan"]
            .iter()
            .all(|&words| chart.contains(words))
    );
    assert_eq!(table(&scratch, "--chart ranking")[0]["value"], first["mean_settled_at"]);
}

#[test]
fn a_lifespan_past_the_last_generation_ranks_highest() {
    let scratch = Scratch::new();
    scratch.run(&format!("{THREE_RULES} --no-plot --out o"));
    let conditions = scratch.rows("o/conditions.csv");
    assert_eq!([&conditions[0]["mean_settled_at"], &conditions[0]["max_settled_at"]], ["", ""]);
    let ranking = |y: &str| {
        let rows = table(&scratch, &format!("--chart ranking --y {y}"));
        rows.iter()
            .map(|row| ["rank", "rule", "value"].map(|key| row[key].as_str()).join(" "))
            .collect::<Vec<_>>()
    };
    assert_eq!(ranking("median_settled_at"), ["1 B2/S ", "2 B3/S23 87", "3 B3/S12345 6"]);
    assert!(scratch.read("c.svg").contains("more than 199"));
    assert_eq!(ranking("max_settled_at"), ["1 B3/S23 ", "1 B2/S ", "3 B3/S12345 11"]);
    assert_eq!(ranking("mean_settled_at"), ["1 B2/S ", "2 B3/S23 ", "3 B3/S12345 6.208333333"]);
    let life = scratch.rows("o/runs.csv").into_iter().take(24);
    let capped: f64 = life.map(|run| run["settled_at"].parse().unwrap_or(199.0)).sum();
    assert!(scratch.read("c.svg").contains(&format!("more than {:.1}", capped / 24.0)));

    assert_eq!(table(&scratch, "--y median_settled_at")[1]["value"], "");
    assert!(scratch.read("c.svg").contains("more than 199"));
}

#[test]
fn shares_are_fractions_and_counts_are_percentages() {
    let scratch = Scratch::new();
    scratch.run("--size 6,8 --generations 12 --no-plot --out o");
    for name in ["extinct", "settled"] {
        let (shares, counts) = (
            table(&scratch, &format!("--y {name}_share")),
            table(&scratch, &format!("--y {name} --interval t")),
        );
        for (place, row) in scratch.rows("o/conditions.csv").iter().enumerate() {
            let ends = ["low", "high"].map(|end| number(row, &format!("{name}_share_ci_{end}")));
            assert_eq!(shares[place]["value"], row[&format!("{name}_share")]);
            assert_ends(&shares[place], "", ends);
            assert_eq!(number(&counts[place], "value"), 5.0 * number(row, name));
            assert_ends(&counts[place], "", ends.map(|end| 100.0 * end));
        }
    }
    assert_ends(&table(&scratch, "--chart settling")[0], "", [83.1566529, 100.0]);
}

#[test]
fn a_medians_interval_of_no_width_is_written() {
    let scratch = Scratch::new();
    scratch.run("--size 9,10 --density 0.02 --runs 200 --generations 9 --no-plot --out o");
    let row = &table(&scratch, "--y median_settled_at")[0];
    assert_eq!([&row["value"], &row["ci_low"], &row["ci_high"]], ["1", "1", "1"]);
}

#[test]
fn frozen_runs_are_counted_in_all_conditions_and_named_in_the_chart() {
    let scratch = Scratch::new();
    let job = "--size 12 --boundary torus --generations 300 --burn-in 100 --runs 3 --out o --force";
    let job = format!("{job} --synchrony 0.4:0.98:0.02");
    let closing = scratch.run(&job);
    let runs = scratch.rows("o/runs.csv");
    let frozen: Vec<_> =
        runs.iter().filter_map(|run| run["settled_at"].parse::<u32>().ok()).collect();
    let during = frozen.iter().filter(|&&at| at > 100).count();
    let line = format!(
        "Of 90 runs, {during} froze during the time averages and {} before",
        frozen.len() - during
    );
    assert!(closing.contains(&line) && scratch.run(&job).contains(&line), "{closing}");
    scratch.run("plot o --chart sweep --size 3000x900 --out c.svg");
    assert!(scratch.read("c.svg").contains(&format!("frozen runs: {} of 90", frozen.len())));

    let closing = scratch.run("--size 12 --noise 0.1,0.2 --burn-in 5 --generations 9 --out noisy");
    for text in [closing, scratch.read("noisy/sweep.svg")] {
        assert!(!text.contains("froze") && !text.contains("settled"), "{text}");
    }
}

#[test]
fn the_lines_claim_no_more_than_the_runs_show() {
    let scratch = Scratch::new();
    for (job, words) in [
        // This pattern settles at 1103, which cannot show yet.
        (
            "--pattern r_pentomino --generations 1200",
            "on the plane, that takes 240 generations to show.\nTry more --generations. ",
        ),
        ("--size 9 --density 0.2,0.5 --runs 1", "With more runs, 1 other could overtake it."),
        (
            "--density 0.1,0.3 --generations 300",
            "so far is that of condition 1 (density 0.3): more than",
        ),
        (
            "--size 9 --density 1e-9,0.5",
            "in condition 0, all 20 runs gave 0; up to 17% of all soups",
        ),
    ] {
        let closing = scratch.run(&format!("{job} --until-settled --no-plot"));
        assert!(closing.contains(words), "{closing}");
    }
}

#[test]
fn the_chances_of_dying_out_can_be_compared() {
    let scratch = Scratch::new();
    scratch.run("--size 6,12 --until-settled --no-plot --out o");
    assert!(scratch.run("compare o --y extinct").contains("share of runs that died out"));
    scratch.run("compare o --y extinct --out c.csv");
    let [small, large] = [0, 1].map(|place| {
        let row = &scratch.rows("o/conditions.csv")[place];
        ["", "_ci_low", "_ci_high"].map(|end| number(row, &format!("extinct_share{end}")))
    });
    let down = (large[0] - large[1]).hypot(small[2] - small[0]);
    let up = (large[2] - large[0]).hypot(small[0] - small[1]);
    assert_ends(
        &scratch.rows("c.csv")[0],
        "",
        [large[0] - small[0] - down, large[0] - small[0] + up],
    );
}
