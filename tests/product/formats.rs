//! Folders of every released format. Never regenerate these fixtures: they stand for the folders
//! that users have.

use soupstat::{ExperimentBuilder, Job, Results};

use crate::common::{Row, Scratch, text};

fn copy(scratch: &Scratch, fixture: &str, name: &str) {
    scratch.copy(&format!("tests/fixtures/{fixture}"), name);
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
        ("finished", None, "--runs 40"),
        ("interrupted", None, "--runs 40"),
        ("killed", None, "--runs 40"),
        ("pattern", Some("12"), "--runs 9 --series 7"),
        ("plane", None, "--runs 15"),
        ("precision", Some("1,000"), "--series 150"),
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
        // A census of format 1 and runs on the plane are computed again.
        let reused = closing.split_once(" were already there");
        assert_eq!(reused.and_then(|(start, _)| start.rsplit(' ').next()), kept, "{fixture}");
        scratch.run(&format!("run o/experiment.toml {more}"));
        assert!(scratch.run("plot o").contains("population.png"));
        scratch.run("run o/experiment.toml --out fresh");
        scratch.assert_same_tables("o", "fresh");
    }
}

#[test]
fn an_older_folder_is_read_as_it_is_and_run_without_its_state() {
    for fixture in ["format-1/finished", "format-1/pattern", "format-1/plane", "format-2/plane"] {
        let scratch = Scratch::new();
        copy(&scratch, fixture, "o");
        let before = scratch.files("o");
        scratch.run("plot o --out chart.svg");
        let loaded = Results::load(scratch.path("o")).unwrap();
        for (row, stored) in scratch.rows("o/runs.csv").iter().enumerate() {
            assert_eq!(loaded.runs().number("period", row), stored["period"].parse().ok());
        }
        assert!(before == scratch.files("o"));
        // The sums give the columns that were added since.
        scratch.run("run o --no-plot --out fresh");
        let fresh = Results::load(scratch.path("fresh")).unwrap();
        let width = |results: &Results, name| results.table(name).map(|own| own.columns().len());
        assert!(
            ["conditions", "census"]
                .iter()
                .all(|&name| width(&loaded, name) == width(&fresh, name))
        );

        // Only what both versions have is compared, but all of that.
        std::fs::remove_dir_all(scratch.path("o/.soupstat")).unwrap();
        let conditions = scratch.read("o/conditions.csv");
        let mean = &scratch.rows("o/conditions.csv")[0]["final_ci_high"];
        scratch.edit("o/conditions.csv", &format!(",{mean},"), &format!(",{mean}1,"));
        scratch.refuses("run o --no-plot", "conditions.csv is not what");
        scratch.write("o/conditions.csv", conditions);
        scratch.run("run o --no-plot");
        assert!(scratch.files("o") == scratch.files("fresh"), "{fixture}");
    }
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
        scratch.edit("old/experiment.toml", "format = 1", "format = 3");
        for name in ["experiment.toml", "populations.csv", "runs.csv", "summary.csv"] {
            assert_eq!(scratch.read(&format!("new/{name}")), scratch.read(&format!("old/{name}")));
        }
        // The lifespans and chances follow the released columns.
        let [new, old] = ["new", "old"].map(|name| scratch.read(&format!("{name}/conditions.csv")));
        assert_eq!(new.lines().count(), old.lines().count());
        assert!(new.lines().zip(old.lines()).all(|(new, old)| new.starts_with(&format!("{old},"))));
        if scratch.path("old/census.csv").exists() {
            // Later releases added two columns and named more objects, so those columns are left
            // out.
            let released = |mut row: Row| {
                row.retain(|column, _| !["share", "first_run", "name"].contains(&column.as_str()));
                row
            };
            let read = |name| scratch.rows(name).into_iter().map(released).collect::<Vec<_>>();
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
        assert!(scratch.notes("merge s1 s2 --out merged").contains("from an older soupstat"));
        scratch.run("run merged/experiment.toml --out fresh");
        scratch.assert_same_tables("merged", "fresh");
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
        assert_eq!(scratch.run("run o --no-plot").contains("already there"), fixture != "plane");
        scratch.run("run o --no-plot --out fresh");
        scratch.assert_same_tables("o", "fresh");
        scratch.run(&format!("run o --no-plot --force {more}"));
        scratch.run("run o --no-plot --out more");
        scratch.assert_same_tables("o", "more");
    }
}

#[test]
fn format_2_shards_merge() {
    let scratch = Scratch::new();
    copy(&scratch, "format-2/shard-1-of-2", "s1");
    copy(&scratch, "format-2/shard-2-of-2", "s2");
    // The census on the torus is taken again.
    assert!(scratch.run("merge s1 s2 --no-plot --out merged").contains("; 6 were already there"));
    scratch.run("run merged --no-plot --out whole");
    scratch.assert_same_tables("merged", "whole");
}

#[test]
fn a_killed_job_of_format_2_keeps_all_runs_but_those_on_the_plane() {
    // The checkpoint has 80% intervals, all 40 runs with dead edges, and some on the plane.
    for flags in ["", "--confidence 0.9", "--boundary plane,dead --grow"] {
        let scratch = Scratch::new();
        copy(&scratch, "format-2/killed-on-the-plane", "o");
        let output = scratch.succeed(&format!("run o --no-plot {flags}"));
        assert!(text(&output.stderr).contains("from an older soupstat"), "{output:?}");
        let closing = text(&output.stdout);
        assert!(closing.contains("; 40 were already there"), "{flags}: {closing}");
        scratch.run("run o --no-plot --out fresh");
        assert!(scratch.files("o") == scratch.files("fresh"), "{flags}");
    }
}

#[test]
fn shards_that_extend_an_older_folder_on_the_plane_bring_it_up_to_date() {
    let scratch = Scratch::new();
    copy(&scratch, "format-2/plane", "o");
    scratch.run("run o --runs 14 --shard 1/1+10 --out s");
    scratch.run("merge s --no-plot --out o");
    scratch.run("run o --no-plot --out fresh");
    scratch.assert_same_tables("o", "fresh");
}

#[test]
fn an_older_folder_gets_todays_columns_from_its_sums_and_keeps_its_interval() {
    for (fixture, runs) in [("format-1/precision", "1,000"), ("format-2/worlds", "5")] {
        let scratch = Scratch::new();
        copy(&scratch, fixture, "o");
        let loaded = Results::load(scratch.path("o")).unwrap();
        assert!(loaded.conditions().number("extinct_share", 0).is_some());
        assert!(!scratch.read("o/conditions.csv").contains("extinct_share"));
        scratch.run("plot o o --chart ranking --y extinct_share --out chart.svg");

        let output = scratch.succeed("run o --no-plot");
        assert!(text(&output.stderr).contains("from their sums"), "{output:?}");
        assert!(text(&output.stdout).contains(&format!("{runs} were already there")));
        scratch.run("run o --interval t --no-plot --out fresh");
        scratch.assert_same_tables("o", "fresh");
    }
}

#[test]
fn format_3_folders_keep_their_runs_on_the_plane_and_their_census() {
    for (fixture, least_kept) in [("finished", 12), ("killed", 41)] {
        let scratch = Scratch::new();
        copy(&scratch, &format!("format-3/{fixture}"), "o");
        let more = ExperimentBuilder::from_file(scratch.path("o/experiment.toml")).unwrap();
        let more = more.runs(41).build().unwrap();
        let report = Job::new(&more).charts(false).write_to(scratch.path("o")).unwrap();
        assert!(report.runs_reused >= least_kept && report.notes.is_empty(), "{report:?}");
        scratch.run("run o --no-plot --out fresh");
        scratch.assert_same_tables("o", "fresh");
    }
}
