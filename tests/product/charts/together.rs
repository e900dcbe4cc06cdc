//! Charts of several folders.

use super::tables::table;
use super::{assert_near, chart, folder};
use crate::common::number;

#[test]
fn conditions_are_numbered_on_and_told_apart() {
    let scratch = folder("--size 12 --density 0.2,0.4 --generations 30");
    scratch
        .run("--size 12 --density 0.4,0.6 --rule highlife --generations 30 --no-plot --out rule");
    scratch.run("--size 12 --density 0.4 --seed 2 --generations 20 --no-plot --out seed");
    scratch.run("--size 12 --pattern glider --generations 30 --no-plot --out pattern");
    scratch.refuses("plot o rule", "--out");
    scratch.refuses("plot o rule --out rule/population.png", "standard charts");

    let rows = table(&scratch, "rule --from 29");
    let (own, other) = (scratch.rows("o/conditions.csv"), scratch.rows("rule/conditions.csv"));
    assert_eq!(rows.len(), 4);
    for (place, (row, condition)) in rows.iter().zip(own.iter().chain(&other)).enumerate() {
        assert_eq!(
            (number(row, "condition"), &row["mean"]),
            (place as f64, &condition["final_mean"])
        );
    }
    for (options, labels) in [
        ("rule", ["B3/S23, density 0.4", "B36/S23, density 0.4"]),
        ("rule --chart sweep", ["B3/S23", "B36/S23"]),
        ("rule --chart ranking --condition 1,2", ["B3/S23", "B36/S23"]),
        ("seed --condition 1,2", ["o (seed 1)", "seed (seed 2)"]),
        ("pattern", ["o (soups), density 0.2", "pattern (glider)"]),
    ] {
        let svg = chart(&scratch, options);
        svg.assert_legible(options);
        assert!(labels.iter().all(|label| svg.has_label(label)), "{options}: {}", svg.words());
    }

    // A shorter folder's curve ends where the folder does, and final values are not mixed.
    for options in ["seed", "seed --chart settling"] {
        let lines = chart(&scratch, options).lines(false);
        assert_near(lines[2].last().unwrap().0, 19.0, 0.05);
    }
    scratch.refuses("plot o seed --chart ranking --out c.svg", "generations 19 and 29");
}

#[test]
fn the_library_draws_folders_of_both_formats_together() {
    let scratch = crate::common::Scratch::new();
    scratch.copy("tests/fixtures/format-1/interrupted", "old");
    scratch.copy("tests/fixtures/format-2/finished", "new");
    let plot = soupstat::Plot::new().file(scratch.path("c.svg")).table(scratch.path("t.csv"));
    let plotted = plot.draw_together([scratch.path("old"), scratch.path("new")]).unwrap();
    assert_eq!(plotted.files, [scratch.path("c.svg"), scratch.path("t.csv")]);
    assert!(plotted.notes[0].contains("old is unfinished"));
    let rows = ["old", "new"].map(|folder| scratch.rows(&format!("{folder}/summary.csv")).len());
    assert_eq!(scratch.rows("t.csv").len(), rows[0] + rows[1]);
}
