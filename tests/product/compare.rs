//! `soupstat compare`. The Python package's tests hold its numbers against scipy.

use std::sync::Arc;

use soupstat::{Compare, Experiment, Interval, Job, Results, Shard};

use crate::common::{Scratch, experiment, number};

const SMALL: &str = "--size 24 --generations 61 --every 20 --no-plot";

fn with_two_rules() -> Scratch {
    let scratch = Scratch::new();
    scratch.run(&format!("{SMALL} --rule life,highlife --out two"));
    scratch
}

#[test]
fn a_sentence_gives_the_difference_of_the_same_soups() {
    let scratch = with_two_rules();
    let at_20 = |condition: &str| {
        let rows = scratch.rows("two/populations.csv").into_iter();
        let rows = rows.filter(|row| row["condition"] == condition && row["generation"] == "20");
        rows.map(|row| number(&row, "population")).collect::<Vec<_>>()
    };
    let differences: Vec<_> = at_20("1").iter().zip(at_20("0")).map(|(a, b)| a - b).collect();
    let mean = differences.iter().sum::<f64>() / 20.0;
    let se = (differences.iter().map(|d| (d - mean).powi(2)).sum::<f64>() / 19.0 / 20.0).sqrt();
    let (low, high) = (mean - 2.093024054 * se, mean + 2.093024054 * se);
    assert_eq!(
        scratch.run("compare two --generation 20"),
        format!(
            "The mean population at generation 20 is higher in condition 1 (B36/S23) than in condition 0 (B3/S23): \
             the difference is {mean:.2}, with a 95% interval from {low:.2} to {high:.2} (20 paired runs).\n"
        )
    );
    let reversed = scratch.run("compare two --generation 20 --baseline 1 --unpaired");
    assert!(reversed.contains(&format!("is {:.2},", -mean)), "{reversed}");
    assert!(reversed.contains("20 and 20 runs, unpaired"), "{reversed}");
}

#[test]
fn conditions_are_never_called_equal() {
    let scratch = with_two_rules();
    let doubtful = scratch.run("compare two --confidence 0.999999");
    assert!(
        doubtful.contains("cannot tell") && doubtful.contains("upwards could have been missed")
    );
    // An exception in 14% of all runs stays out of 20 runs one time in twenty.
    let alike = scratch.run("compare two --y initial_population");
    assert!(alike.starts_with("Every pair of runs agrees"), "{alike}");
    assert!(alike.contains("might differ: an exception in up to 14% of all runs"), "{alike}");
    assert!(scratch.run("compare two --generation 0").starts_with("Every pair of runs agrees"));

    scratch.run(&format!("{SMALL} --density 0 --rule life,highlife --out empty"));
    let unpaired = scratch.run("compare empty --unpaired --interval bootstrap");
    assert!(unpaired.contains("cannot tell") && unpaired.contains("open at both ends"));

    let words = "compare two --y initial_population --interval bootstrap";
    assert!(scratch.notes(&format!("{words} --out open.csv")).contains("too alike"));
    assert!(scratch.read("open.csv").ends_with("\n1,0,20,1,0,0,,,,B36/S23\n"));
}

#[test]
fn runs_that_have_not_settled_are_counted() {
    let scratch = with_two_rules();
    let [life, highlife] = [0, 1].map(|condition| {
        let row = &scratch.rows("two/conditions.csv")[condition];
        number(row, "runs") - number(row, "settled")
    });
    let count = format!(
        "{} runs had not settled by generation 60 ({life} of 20 in condition 0, {highlife} of 20 in condition 1)",
        life + highlife
    );
    assert!(scratch.run("compare two").contains("mean final_population at generation 60 is"));
    let notes = scratch.notes("compare two");
    let advice = "so the difference may change with more --generations";
    assert!(notes.contains(&format!("{count}, {advice}")) && notes.lines().count() == 1, "{notes}");
    let notes = scratch.notes("compare two --y settled_at");
    assert!(notes.contains(&format!("restricted mean: {count}")), "{notes}");
    assert_eq!(scratch.notes("compare two --y initial_population"), "");

    scratch.run(&format!("{SMALL} --noise 0.1,0.2 --out noisy"));
    assert_eq!(scratch.notes("compare noisy"), "");
    scratch.run(&format!("{SMALL} --density 0,1 --out settled"));
    assert_eq!(scratch.notes("compare settled"), "");
    assert!(scratch.notes("compare settled --y settled_at").contains("no run was capped"));
}

#[test]
fn many_generations_are_summed_up_in_stretches() {
    // The full torus dies at once, and the other soups live on.
    let scratch = Scratch::new();
    scratch.run("--size 40 --boundary torus --density 0.4,1 --generations 31 --no-plot --out o");
    let notes = scratch.notes("compare o --generation 0:30");
    assert!(notes.contains("than that of condition 0 at 0; it is clearly lower at 1 to 30\n"));
    assert!(notes.contains("by chance") && !notes.contains("narrower"), "{notes}");
    let notes = scratch.notes("compare o --generation 5:30 --baseline 1 --simultaneous");
    assert!(notes.contains("condition 1 at 5 to 30; it is clearly lower at none"), "{notes}");
    assert!(notes.contains("--baseline 1 --simultaneous --table FILE.csv"), "{notes}");
    assert_eq!(scratch.notes("compare o --generation 0:19 --simultaneous"), "");
}

#[test]
fn runs_are_paired_when_they_start_alike() {
    let is_paired = |first: &str, second: &str| {
        let run = |settings| {
            Job::new(&experiment(&format!("runs 3 generations 3 {settings}"))).run().unwrap()
        };
        let comparison = Compare::new().of_results([&run(first), &run(second)]).unwrap();
        comparison.table().number("paired", 0) == Some(1.0)
    };
    for same in
        ["size 9 boundary torus", "size 9 symmetry D8", "size 20 soup 9", "size 9 noise 0.1"]
    {
        assert!(is_paired("size 9", same), "{same}");
    }
    for other in ["size 10", "size 9 seed 2", "size 9 density 0.4", "size 9 pattern glider"] {
        assert!(!is_paired("size 9", other), "{other}");
    }
    let glider = "pattern glider size 9 noise 0.1";
    assert!(is_paired(glider, "pattern glider size 9 noise 0.2"));
    for other in ["pattern block size 9", "pattern glider size 10", "pattern glider size 9 seed 2"]
    {
        assert!(!is_paired(glider, &format!("{other} noise 0.1")), "{other}");
    }
}

#[test]
fn several_folders_are_numbered_on_with_the_settings_that_differ() {
    let scratch = with_two_rules();
    scratch.run(&format!("{SMALL} --soup 24,10 --symmetry C1 --runs 25 --out soups"));
    let notes = scratch.notes("compare two soups --baseline 1 --generation 0:25 --out all.csv");
    assert!(notes.contains("5 runs of condition 2 (20 to 24)"), "{notes}");
    assert!(scratch.read("all.csv").starts_with(
        "condition,baseline,runs,paired,difference,se,ci_low,ci_high,p_value,generation,rule,soup_width,soup_height\n"
    ));
    let rows = scratch.rows("all.csv");
    let column =
        |name: &str| rows.iter().map(|row| row[name].as_str()).collect::<Vec<_>>().join(" ");
    assert_eq!(column("condition"), "0 0 2 2 3 3");
    assert_eq!(column("generation"), "0 20 0 20 0 20");
    assert_eq!(column("runs"), "20 20 20 20 25 25");
    assert_eq!(column("paired"), "1 1 1 1 0 0");
    assert_eq!(column("soup_width"), "24 24 24 24 10 10");
}

#[test]
fn released_unfinished_and_sharded_folders_are_compared() {
    let scratch = Scratch::new();
    for (folder, note) in [
        ("format-1/finished", ""),
        ("format-1/pattern", ""),
        ("format-1/precision", ""),
        ("format-1/interrupted", "unfinished"),
        ("format-1/shard-2-of-2", "shard 2/2"),
        ("format-2/finished", ""),
        ("format-2/shard-1-of-2", "shard 1/2"),
    ] {
        scratch.copy(&format!("tests/fixtures/{folder}"), folder);
        let notes = scratch.notes(&format!("compare {folder} --out found.csv"));
        let notes: String = notes.lines().filter(|line| !line.contains("not settled")).collect();
        assert!(notes.contains(note) && notes.is_empty() == note.is_empty(), "{folder}: {notes}");
        let means = scratch.rows(&format!("{folder}/conditions.csv"));
        let expected = number(&means[1], "final_mean") - number(&means[0], "final_mean");
        let found = number(&scratch.rows("found.csv")[0], "difference");
        assert!((found - expected).abs() < 1e-6, "{folder}: {found}, {expected}");
    }
    scratch.copy("tests/fixtures/format-2/worlds", "worlds");
    assert!(scratch.run("compare worlds worlds").contains("5 paired runs"));
    scratch.copy("tests/fixtures/format-1/killed", "killed");
    for command in ["compare", "plot"] {
        scratch.refuses(&format!("{command} killed"), "is unfinished");
        scratch.refuses(&format!("{command} killed"), "run its experiment.toml to complete it");
    }
}

#[test]
fn unpaired_series_give_the_difference_of_their_runs_unrounded() {
    let scratch = Scratch::new();
    scratch.run("--size 500 --density 0.5,0.500001 --generations 1 --runs 21 --no-plot --out a");
    scratch.run("compare a --generation 0 --out series.csv");
    scratch.run("compare a --y initial_population --out runs.csv");
    let (of_series, of_runs) = (&scratch.rows("series.csv")[0], &scratch.rows("runs.csv")[0]);
    assert_eq!(of_series["paired"], "0");
    for column in ["difference", "se", "p_value"] {
        assert_eq!(of_series[column], of_runs[column], "{column}");
    }
}

#[test]
fn a_tiny_p_value_is_written_with_an_exponent() {
    let scratch = Scratch::new();
    let results = Job::new(&experiment("density 0.1,0.9 generations 1")).run().unwrap();
    let comparison = Compare::new().of_results([&results]).unwrap();
    comparison.write_to(scratch.path("found.csv")).unwrap();
    let (row, p_value) = (&scratch.rows("found.csv")[0], comparison.table().number("p_value", 0));
    assert!(row["p_value"].contains("e-") && row["p_value"].len() < 17);
    assert!((number(row, "p_value") / p_value.unwrap() - 1.0).abs() < 1e-9);
}

#[test]
fn a_shard_in_memory_gets_the_note_that_its_folder_gets() {
    let (scratch, experiment) = (Scratch::new(), experiment("size 9,10 generations 3"));
    let job = || Job::new(&experiment).shard(Shard::new(2, 2).unwrap());
    job().write_to(scratch.path("s2")).unwrap();
    for shard in [job().run().unwrap(), Results::load(scratch.path("s2")).unwrap()] {
        let comparison = Compare::new().of_results([&shard]).unwrap();
        assert!(comparison.notes().iter().any(|note| note.contains("is shard 2/2")));
    }
}

#[test]
fn only_an_earlier_comparison_is_replaced() {
    let scratch = with_two_rules();
    scratch.run("compare two --out tables/found.csv");
    scratch.run("compare two --generation 20,40 --out tables/found.csv");
    assert_eq!(scratch.rows("tables/found.csv").len(), 2);
    scratch.edit("tables/found.csv", "rule\n", "rule,my_remark\n");
    scratch.refuses("compare two --out tables/found.csv", "is not replaced");
    scratch.remove("two/populations.csv");
    for own in ["runs", "populations"] {
        scratch.refuses(&format!("compare two --out two/{own}.csv"), "the folder's own tables");
    }
    scratch.run("plot two --table band.csv");
    scratch.refuses("compare two --out band.csv", "is not an earlier comparison");
    scratch.run("compare two --out found.csv");
    scratch.refuses("plot two --table found.csv", "is not the table of an earlier chart");
    scratch.refuses("compare two --out found.png", "end its name in .csv");
}

#[test]
fn what_cannot_be_answered_gets_its_cause_and_a_remedy() {
    let scratch = with_two_rules();
    scratch.run(&format!("{SMALL} --rule life,highlife --runs 1 --out one"));
    scratch.run(&format!("{SMALL} --rule life,highlife --series 19 --out few"));
    scratch.run("--size 24 --generations 51 --every 10 --no-plot --out short");
    for (words, cause) in [
        ("one", "has 1 run, and an interval needs at least 2; run the experiment with more --runs"),
        ("short", "only one condition"),
        ("two short", "ends at generation 50 and condition 0 at 60"),
        ("two short --y settled", "--generation 40"),
        ("two short --generation 60", "at most 50"),
        ("two short --generation 30", "give 20 or 40"),
        ("two --y period", "period is empty for"),
        ("two --y colour", "choose one of initial_population"),
        ("two --y population", "--generation 60"),
        ("two --y unrest --generation 20", "--measure"),
        ("two --baseline 2", "--baseline: there is no condition 2"),
        ("two --condition 0:4000000000", "--condition: there is no condition 2"),
        ("two --condition 0", "the baseline itself"),
        ("two --interval bootstrap --confidence 0.999", "at most --confidence 0.998"),
        (
            "two --interval bootstrap --confidence 0.995 --generation 0:60 --simultaneous",
            "4 intervals",
        ),
        ("few --generation 20 --interval bootstrap", "--series all"),
    ] {
        scratch.refuses(&format!("compare {words}"), cause);
    }
    assert!(scratch.notes("compare two one").contains("left out 2 conditions"));
    scratch.edit("two/runs.csv", "0,0,", "0,0,1");
    scratch.refuses("compare two", "runs.csv is damaged or was edited");
}

#[test]
fn an_experiment_refuses_the_bootstrap_and_a_comparison_can_be_stopped() {
    Scratch::new().refuses("--interval bootstrap", "plot");
    let error = Experiment::builder().interval(Interval::Bootstrap).build().unwrap_err();
    assert!(error.to_string().contains("plot"));

    let results = Job::new(&experiment("size 9,10 generations 3")).run().unwrap();
    let stopped = Compare::new().stop_flag(Arc::new(true.into())).of_results([&results]);
    assert!(stopped.unwrap_err().is_stop());
}

#[test]
fn runs_without_any_chance_differ_exactly() {
    let scratch = Scratch::new();
    scratch.run(
        "--pattern block --size 6 --rule life,seeds --runs 3 --generations 2 --no-plot --out o",
    );
    for (y, difference) in [("final_population", "4.00"), ("settled", "-1.00")] {
        let sentence = scratch.run(&format!("compare o --y {y}"));
        assert!(sentence.contains(&format!("is exactly {difference}. ")), "{sentence}");
        scratch.run(&format!("compare o --y {y} --out c.csv"));
        assert_eq!(scratch.rows("c.csv")[0]["ci_low"], "");
    }
}

#[test]
fn the_two_meanings_of_the_period_on_the_plane_are_never_mixed() {
    let scratch = Scratch::new();
    scratch.copy("tests/fixtures/format-1/plane", "old");
    scratch.run("run old/experiment.toml --no-plot --out new");
    for words in ["compare new old", "plot new old --chart histogram --out c.svg"] {
        scratch.refuses(&format!("{words} --y period"), "condition 1 is from an older soupstat");
        scratch.run(&format!("{words} --y final_population"));
    }
    let both = ["old", "new"].map(|name| soupstat::Results::load(scratch.path(name)).unwrap());
    let error = soupstat::Compare::new().y("period").of_results(&both).unwrap_err();
    assert!(error.to_string().contains("condition 0 is from an older"), "{error}");
    scratch.run("plot old --chart histogram --y period --out c.svg");
}
