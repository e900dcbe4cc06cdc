//! Folders of every released format. Never regenerate these fixtures: they stand for the folders
//! that users have.

use soupstat::Results;

use crate::common::{Row, Scratch};

fn copy(scratch: &Scratch, fixture: &str, name: &str) {
    scratch.copy(&format!("tests/fixtures/{fixture}"), name);
}

/// Compares two folders' tables. Format 1 did not record the first run of a kind of object, so
/// `first_run` stays empty for the kinds that it counted.
fn assert_same_but_for_first_runs(scratch: &Scratch, old: &str, fresh: &str) {
    if scratch.path(old).join("census.csv").exists() {
        let read = |folder: &str| scratch.rows(&format!("{folder}/census.csv"));
        let (mut ours, theirs) = (read(old), read(fresh));
        assert!(ours.iter().any(|row| row["first_run"].is_empty()));
        for (row, fresh) in
            ours.iter_mut().zip(&theirs).filter(|(row, _)| row["first_run"].is_empty())
        {
            row.insert("first_run".into(), fresh["first_run"].clone());
        }
        assert_eq!(ours, theirs);
        scratch.write(&format!("{old}/census.csv"), scratch.read(&format!("{fresh}/census.csv")));
    }
    scratch.assert_same_tables(old, fresh);
}

/// Gives a fresh folder's `runs.csv` the periods of an old one, so that all else can be compared. Up
/// to version 0.3, the period on the plane was that of the population.
fn copy_periods(scratch: &Scratch, old: &str, fresh: &str) {
    let [ours, theirs] = [fresh, old].map(|folder| scratch.read(&format!("{folder}/runs.csv")));
    let column = ours.split([',', '\n']).position(|name| name == "period").unwrap();
    let with_period = |(own, other): (&str, &str)| {
        let mut fields: Vec<&str> = own.split(',').collect();
        fields[column] = other.split(',').nth(column).unwrap();
        fields.join(",") + "\n"
    };
    let table: String = ours.lines().zip(theirs.lines()).map(with_period).collect();
    scratch.write(&format!("{fresh}/runs.csv"), table);
}

#[test]
fn format_1_folders_open_resume_extend_and_plot() {
    for (fixture, kept, more) in [
        ("finished", "24", "--runs 40"),
        ("interrupted", "36", "--runs 40"),
        ("killed", "33", "--runs 40"),
        ("pattern", "12", "--runs 9 --series 7"),
        ("plane", "10", "--runs 15"),
        ("precision", "1,000", "--series 150"),
    ] {
        let scratch = Scratch::new();
        copy(&scratch, &format!("format-1/{fixture}"), "o");
        scratch.run("show --from o --run 3 --generations 1");
        if fixture != "killed" {
            assert_eq!(scratch.notes("plot o").contains("unfinished"), fixture == "interrupted");
            let loaded = Results::load(scratch.path("o")).unwrap();
            assert_eq!(loaded.runs().len(), scratch.rows("o/runs.csv").len());
        }
        let closing = scratch.run("run o/experiment.toml");
        assert!(closing.contains(&format!("; {kept} were already there")), "{fixture}: {closing}");
        scratch.run(&format!("run o/experiment.toml {more}"));
        assert!(scratch.run("plot o").contains("population.png"));
        scratch.run("run o/experiment.toml --out fresh");
        if fixture == "plane" {
            copy_periods(&scratch, "o", "fresh");
        }
        assert_same_but_for_first_runs(&scratch, "o", "fresh");
    }
}

#[test]
fn a_finished_format_1_folder_is_left_as_it_is() {
    let scratch = Scratch::new();
    copy(&scratch, "format-1/finished", "o");
    let before = scratch.files("o");
    assert!(scratch.run("run o --no-plot").contains("Commonest objects"));
    assert!(before == scratch.files("o"));

    // The folder is also accepted without its state, although its census has fewer columns than
    // today's.
    std::fs::remove_dir_all(scratch.path("o/.soupstat")).unwrap();
    scratch.run("run o --no-plot");
    assert_eq!(scratch.files("o")["summary.csv"], before["summary.csv"]);
}

#[test]
fn the_released_experiments_keep_their_bytes() {
    for fixture in ["finished", "pattern", "plane", "precision"] {
        let scratch = Scratch::new();
        copy(&scratch, &format!("format-1/{fixture}"), "old");
        scratch.run("run old/experiment.toml --no-plot --out new");
        if fixture == "plane" {
            let periods = scratch.rows("new/runs.csv").into_iter().map(|row| row["period"].clone());
            assert_eq!(
                periods.collect::<Vec<_>>(),
                ["", "", "2", "1", "2", "4", "2", "", "1", "1"]
            );
            copy_periods(&scratch, "old", "new");
        }
        for name in
            ["experiment.toml", "populations.csv", "runs.csv", "summary.csv", "conditions.csv"]
        {
            assert_eq!(scratch.read(&format!("new/{name}")), scratch.read(&format!("old/{name}")));
        }
        if scratch.path("old/census.csv").exists() {
            // Later releases added two columns and named more objects, so those columns are left
            // out.
            let released = |mut row: Row| {
                row.retain(|column, _| !["share", "first_run", "name"].contains(&column.as_str()));
                row
            };
            let read = |name| Vec::from_iter(scratch.rows(name).into_iter().map(released));
            assert_eq!(read("new/census.csv"), read("old/census.csv"));
        }
    }
}

#[test]
fn format_1_shards_merge_also_with_new_ones() {
    for old_shards in [2, 1] {
        let scratch = Scratch::new();
        copy(&scratch, "format-1/shard-1-of-2", "s1");
        copy(&scratch, "format-1/shard-2-of-2", "s2");
        if old_shards == 1 {
            scratch.remove("s2/runs.csv");
            scratch.run("run s2");
        }
        assert!(scratch.run("merge s1 s2 --out merged").contains("18 were already there"));
        scratch.run("run merged/experiment.toml --out fresh");
        assert_same_but_for_first_runs(&scratch, "merged", "fresh");
    }
}

#[test]
fn format_2_folders_open_resume_extend_and_plot() {
    for (fixture, more) in [
        ("finished", "--runs 9"),
        ("interrupted", "--series 3"),
        ("killed", "--series 3"),
        ("avalanches", "--runs 5"),
        ("worlds", "--series 1"),
        ("plane", "--runs 15"),
    ] {
        let scratch = Scratch::new();
        copy(&scratch, &format!("format-2/{fixture}"), "o");
        scratch.run("show --from o --run 1 --generations 1");
        if fixture != "killed" {
            assert_eq!(scratch.notes("plot o").contains("unfinished"), fixture == "interrupted");
            let loaded = Results::load(scratch.path("o")).unwrap();
            assert_eq!(loaded.runs().len(), scratch.rows("o/runs.csv").len());
        }
        assert!(scratch.run("run o --no-plot").contains("already there"), "{fixture}");
        scratch.run("run o --no-plot --out fresh");
        if fixture == "plane" {
            copy_periods(&scratch, "o", "fresh");
        }
        scratch.assert_same_tables("o", "fresh");
        scratch.run(&format!("run o --no-plot {more}"));
        scratch.run("run o --no-plot --out more");
        if fixture == "plane" {
            copy_periods(&scratch, "o", "more");
        }
        scratch.assert_same_tables("o", "more");
    }
}

#[test]
fn format_2_shards_merge() {
    let scratch = Scratch::new();
    copy(&scratch, "format-2/shard-1-of-2", "s1");
    copy(&scratch, "format-2/shard-2-of-2", "s2");
    copy(&scratch, "format-2/finished", "whole");
    assert!(scratch.run("merge s1 s2 --no-plot --out merged").contains("12 were already there"));
    scratch.assert_same_tables("merged", "whole");
}
