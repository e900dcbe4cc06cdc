//! `plot --baseline`, `--interval bootstrap` and `--simultaneous`.

use super::tables::table;
use super::{assert_near, chart, folder};
use crate::common::number;

#[test]
fn differences_are_those_of_compare() {
    let scratch = folder("--size 20 --rule life,highlife --runs 30 --generations 40");
    scratch.run("--size 20 --seed 2 --runs 25 --generations 31 --every 10 --no-plot --out seed");
    for (options, words) in [
        ("--baseline 0 --condition 1", "pointwise 95% intervals, paired run by run"),
        ("--baseline 1 --condition 0 --interval bootstrap", "95% bootstrap intervals, paired"),
        ("seed --baseline 2 --interval z", "z intervals, unpaired (Welch)"),
        ("seed --baseline 1", "paired for 1 of the 2 curves"),
    ] {
        let svg = chart(&scratch, &format!("{options} --from 20 --to 30 --table t.csv"));
        svg.assert_legible(options);
        assert!(svg.words().contains(words), "{}", svg.words());
        let mut rows = scratch.rows("t.csv");
        assert_near(svg.lines(false)[0][0].1, number(&rows[0], "mean"), 0.05);
        rows.retain(|row| row["generation"] == "30");
        scratch.run(&format!("compare o {options} --generation 30 --out c.csv"));
        let compared = scratch.rows("c.csv");
        assert_eq!(rows.len(), compared.len());
        for (row, expected) in rows.iter().zip(&compared) {
            assert_eq!(row["mean"], expected["difference"]);
            assert!(
                ["condition", "ci_low", "ci_high"].iter().all(|&key| row[key] == expected[key])
            );
        }
    }
}

#[test]
fn a_band_is_one_multiple_of_the_standard_error() {
    let scratch = folder("--size 40 --runs 40 --generations 50");
    let (band, summary) = (table(&scratch, "--simultaneous"), scratch.rows("o/summary.csv"));
    let multiple = |at: usize| {
        (number(&band[at], "ci_high") - number(&band[at], "mean")) / number(&summary[at], "se")
    };
    assert!(multiple(0) > 2.5, "t would give 2.02");
    (1..50).for_each(|at| assert_near(multiple(at), multiple(0), 1e-6));
    assert!(chart(&scratch, "--simultaneous").has_label("95% simultaneous band"));

    let few = folder("--size 10 --series 19 --generations 5");
    few.refuses("plot o --simultaneous", "--series");
    few.refuses("plot o --interval bootstrap", "--series");
}

#[test]
fn a_sweep_has_the_bootstrap_of_the_curves_last_generation() {
    let scratch = folder("--size 20 --density 0.3,0.4 --measure unrest --generations 30");
    for y in ["population", "density", "unrest"] {
        let curves = table(&scratch, &format!("--y {y} --interval bootstrap --from 29"));
        let sweep = table(&scratch, &format!("--chart sweep --y {y} --interval bootstrap"));
        assert_eq!((curves.len(), sweep.len()), (2, 2));
        for (dot, end) in sweep.iter().zip(&curves) {
            for column in ["ci_low", "ci_high"] {
                assert_near(number(dot, column), number(end, column), 1e-7);
            }
        }
    }
}

#[test]
fn an_open_end_is_drawn_and_written_as_open() {
    // In the end only a few runs have any unrest, and many resamples have none of those.
    let scratch = folder("--size 16 --measure unrest --generations 400");
    let options = "--y unrest --interval bootstrap --y-range 0:500";
    let rows = table(&scratch, options);
    let open = rows.iter().find(|row| row["ci_high"].is_empty()).unwrap();
    assert!(number(open, "mean") > 0.0);
    let svg = chart(&scratch, &format!("{options} --from {}", open["generation"]));
    assert_near(svg.ribbons()[0].last().unwrap().1, 500.0, 0.5);
    assert!(svg.words().contains("open end"));
    assert!(scratch.notes(&format!("plot o {options}")).contains("open end"));
}
