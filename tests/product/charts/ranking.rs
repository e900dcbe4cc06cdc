//! `plot --chart ranking`.

use super::{assert_near, chart, folder};
use crate::common::number;

#[test]
fn a_few_conditions_are_all_named_in_their_order() {
    let scratch = folder("--size 16 --rule life,highlife,maze,coral,seeds --generations 40");
    let mut conditions = scratch.rows("o/conditions.csv");
    conditions.sort_by(|a, b| number(b, "final_mean").total_cmp(&number(a, "final_mean")));
    let svg = chart(&scratch, "--chart ranking --y population --table t.csv");
    svg.assert_legible("five rules");
    assert!(svg.words().contains("95% intervals"));

    let texts = svg.texts();
    let top = |rule: &str| texts.iter().find(|text| text.words == rule).unwrap().bounds[1];
    assert!(conditions.is_sorted_by_key(|row| top(&row["rule"])));
    let table = scratch.rows("t.csv");
    let dots = svg.ranked_dots();
    assert_eq!((table.len(), dots.len()), (5, 5));
    for (place, (row, condition)) in table.iter().zip(&conditions).enumerate() {
        assert_eq!(number(row, "rank"), place as f64 + 1.0);
        assert_eq!([&row["rule"], &row["value"]], [&condition["rule"], &condition["final_mean"]]);
        assert_near(number(row, "ci_low"), number(condition, "final_ci_low"), 1e-7);
        assert_near(dots[place], number(row, "value"), 0.1);
    }
}

#[test]
fn among_many_the_ends_are_named_and_all_are_counted() {
    let scratch = folder("--size 12 --density 0.005:1:0.005 --runs 1 --generations 3");
    let svg = chart(&scratch, "--chart ranking --bins 7 --table t.csv");
    let table = scratch.rows("t.csv");
    assert_eq!(table.len(), 200);
    assert!(table.iter().all(|row| row["ci_low"].is_empty() && row["ci_high"].is_empty()));
    for (place, is_named) in [(0, true), (8, true), (9, false), (190, false), (199, true)] {
        assert_eq!(svg.has_label(&format!("density {}", table[place]["density"])), is_named);
    }
    let extinct = table.iter().filter(|row| row["value"] == "0").count();
    assert_eq!(number(&table[199], "rank"), (201 - extinct) as f64);
    for words in ["(182 others)", "One run has no interval", &format!("{extinct} conditions tie")] {
        assert!(svg.words().contains(words), "{words}");
    }
    for size in ["1600x1000", "400x300", "3.4x2.5in", "17x6cm --font-size 7"] {
        chart(&scratch, &format!("--chart ranking --size {size}")).assert_legible(size);
    }
}
