//! `plot --table`.

use super::{assert_near, chart, folder};
use crate::common::{Row, Scratch, number};

/// The table of the chart that some options give for the folder `o`.
pub(super) fn table(scratch: &Scratch, options: &str) -> Vec<Row> {
    chart(scratch, &format!("{options} --table t.csv"));
    scratch.rows("t.csv")
}

#[test]
fn a_curve_is_written_unthinned() {
    let scratch = folder("--size 8,9 --noise 0.1 --runs 4 --generations 9000 --measure unrest");
    let mut summary = scratch.rows("o/summary.csv");
    summary.retain(|row| number(row, "generation") >= 5.0);
    let rows = table(&scratch, "--y unrest --from 5");
    assert!(scratch.read("t.csv").starts_with("condition,generation,mean,ci_low,ci_high\n"));
    assert_eq!(rows.len(), summary.len());
    for (row, expected) in rows.iter().zip(&summary) {
        assert!(["condition", "generation"].iter().all(|&key| row[key] == expected[key]));
        for column in ["mean", "ci_low", "ci_high"] {
            assert_eq!(row[column], expected[&format!("unrest_{column}")]);
        }
    }
    let one_run = table(&folder("--pattern glider --generations 3"), "");
    assert_eq!([&one_run[2]["mean"], &one_run[2]["ci_low"]], ["5", ""]);
}

#[test]
fn only_a_charts_table_is_replaced() {
    let scratch = folder("--size 8,9 --generations 20");
    for options in ["", "--chart sweep", "--chart ranking", "--chart histogram", ""] {
        table(&scratch, options);
    }
    scratch.write("mine.csv", "condition,generation,mean,ci_low,ci_high,remark\n");
    scratch.refuses("plot o --table mine.csv", "is not the table of an earlier chart");
    scratch.refuses("plot o --table t.txt", "end its name in .csv");
    scratch.remove("o/runs.csv");
    for own in ["summary", "runs"] {
        scratch.refuses(&format!("plot o --table o/{own}.csv"), "the folder's own tables");
    }
    scratch.refuses("plot o --chart histogram --table new.csv", "runs.csv is missing");
}

#[test]
fn a_sweep_shows_a_measure_at_the_last_generation() {
    let scratch = folder("--size 16 --density 0.2,0.4 --measure unrest --generations 30 --every 7");
    let mut last = scratch.rows("o/summary.csv");
    last.retain(|row| row["generation"] == "29");
    for options in ["--y final_unrest", "--x density --y unrest"] {
        let rows = table(&scratch, &format!("{options} --interval z"));
        let dots = chart(&scratch, options).dots();
        assert_eq!((rows.len(), dots.len()), (2, 2));
        for ((row, dot), expected) in rows.iter().zip(dots).zip(&last) {
            let (mean, se) = (number(expected, "unrest_mean"), number(expected, "unrest_se"));
            assert_near(dot.1, mean, 0.05);
            assert_near(number(row, "ci_high"), mean + 1.959963985 * se, 1e-6);
            assert_near(dot.0, number(row, "density"), 0.001);
        }
    }
}

#[test]
fn the_other_charts_have_tables_too() {
    let scratch = folder("--size 10x7 --runs 60 --census --measure occupancy --generations 60");
    let runs = scratch.rows("o/runs.csv");

    let bins = table(&scratch, "--chart histogram --bins 4");
    assert_eq!(bins.len(), 4);
    for bin in &bins {
        let range = number(bin, "bin_low")..number(bin, "bin_high");
        let inside = runs.iter().filter(|run| range.contains(&number(run, "final_population")));
        assert_eq!(number(bin, "runs"), inside.count() as f64);
    }
    assert_eq!(bins.iter().map(|bin| number(bin, "runs")).sum::<f64>(), 60.0);

    let steps = table(&scratch, "--chart settling");
    assert!(
        steps.len() > 10
            && steps.is_sorted_by(|a, b| number(a, "generation") < number(b, "generation"))
    );
    for step in steps {
        let is_active = |run: &&Row| {
            run["settled"] == "0" || number(run, "settled_at") > number(&step, "generation")
        };
        let active = runs.iter().filter(is_active).count() as f64;
        assert_near(number(&step, "percent_active"), active / 0.6, 1e-7);
    }

    let (commonest, census) = (table(&scratch, "--chart census"), scratch.rows("o/census.csv"));
    assert_eq!(
        [&commonest[1]["apgcode"], &commonest[1]["per_run"]],
        [&census[1]["apgcode"], &census[1]["per_run"]]
    );

    let profile = table(&scratch, "--chart occupancy");
    let cells: Vec<_> = profile.iter().map(|ring| ring["cells"].as_str()).collect();
    assert_eq!(cells, ["30", "22", "14", "4"]);
    let mut innermost = scratch.rows("o/occupancy.csv");
    innermost.retain(|cell| cell["y"] == "3" && (3.0..=6.0).contains(&number(cell, "x")));
    let shares: f64 = innermost.iter().map(|cell| number(cell, "share")).sum();
    assert_near(number(&profile[3], "share"), shares / 4.0, 1e-9);
}

#[test]
fn avalanches_are_counted_by_duration_and_by_size() {
    let scratch = folder("--size 14 --runs 5 --avalanches 20");
    let all = scratch.rows("o/avalanches.csv");
    for (options, column) in [
        ("--chart avalanches", "duration"),
        ("--chart avalanches --y size", "size"),
        ("--chart avalanche_sizes", "size"),
    ] {
        let rows = table(&scratch, options);
        assert!(rows.len() > 5);
        for row in rows {
            let reaching = all.iter().filter(|one| number(one, column) >= number(&row, column));
            let share = reaching.count() as f64 / all.len() as f64;
            assert_near(number(&row, "share_at_least"), share, 1e-9);
        }
    }
}
