//! What `--measure`, `--quantiles` and `--every log` add to the tables and the closing lines.

use soupstat::Replay;

use crate::common::{Row, Scratch, number};

const ALL: &str = "--measure occupancy,damage,unrest,activity --quantiles 100%,2.5%,50%,0";

fn header(scratch: &Scratch, name: &str) -> String {
    scratch.read(name).lines().next().unwrap().into()
}

#[test]
fn measures_add_their_columns_and_change_no_other() {
    let scratch = Scratch::new();
    let job = "--size 14x11 --density 0.3,0.6 --runs 47 --generations 60 --every 7 --no-plot";
    scratch.run(&format!("{job} --out plain"));
    scratch.run(&format!("{job} {ALL} --out o"));
    assert_eq!(
        header(&scratch, "o/populations.csv"),
        "condition,run,generation,population,activity,unrest,damage"
    );
    assert!(header(&scratch, "o/summary.csv").contains(
        ",settled,q0,q2.5,q50,q100,activity_mean,activity_sd,activity_se,activity_ci_low,\
         activity_ci_high,activity_min,activity_max,activity_q0,"
    ));
    for table in ["populations", "summary", "runs", "conditions"] {
        let [plain, more] =
            ["plain", "o"].map(|folder| scratch.rows(&format!("{folder}/{table}.csv")));
        assert_eq!(plain.len(), more.len());
        assert!(
            plain
                .iter()
                .zip(&more)
                .all(|(plain, more)| plain.iter().all(|(key, value)| more[key] == *value))
        );
    }

    let series = scratch.rows("o/populations.csv");
    for row in scratch.rows("o/summary.csv") {
        let is_here =
            |other: &&Row| ["condition", "generation"].iter().all(|key| other[*key] == row[*key]);
        for (name, prefix) in [
            ("population", ""),
            ("activity", "activity_"),
            ("unrest", "unrest_"),
            ("damage", "damage_"),
        ] {
            let mut values: Vec<_> =
                series.iter().filter(is_here).map(|run| number(run, name)).collect();
            values.sort_by(f64::total_cmp);
            let statistic = |statistic: &str| number(&row, &format!("{prefix}{statistic}"));
            // Among 47 runs, the 2.5% quantile is the 2nd smallest value, and the median is the
            // 24th.
            let expected = [values[0], values[0], values[1], values[23], values[46], values[46]];
            assert_eq!(["min", "q0", "q2.5", "q50", "q100", "max"].map(statistic), expected);
            let mean = values.iter().sum::<f64>() / 47.0;
            let sd = (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / 46.0).sqrt();
            assert!((statistic("mean") - mean).abs() < 1e-7 && (statistic("sd") - sd).abs() < 1e-7);
        }
    }
}

#[test]
fn the_occupancy_counts_each_cell_of_the_last_worlds() {
    let scratch = Scratch::new();
    for size in ["14x11", "260x3"] {
        scratch.run(&format!("--size {size} --boundary torus --runs 9 --generations 500 --measure occupancy --force --out o"));
        let replay = Replay::from_folder(scratch.path("o")).unwrap();
        let last_world = |run| {
            let mut simulation = replay.simulation(run).unwrap();
            simulation.advance_to(499).unwrap();
            simulation.world()
        };
        let worlds: Vec<_> = (0..9).map(last_world).collect();
        let (rows, bounds) = (scratch.rows("o/occupancy.csv"), worlds[0].bounds());
        assert_eq!(rows.len() as u32, bounds.width * bounds.height);
        for (cell, row) in (0..).zip(rows) {
            let (x, y) = (cell % bounds.width, cell / bounds.width);
            let count =
                worlds.iter().filter(|world| world.is_alive(x.into(), y.into())).count() as f64;
            assert_eq!(
                ["x", "y", "count"].map(|key| number(&row, key)),
                [x.into(), y.into(), count]
            );
            assert!((number(&row, "share") - count / 9.0).abs() < 1e-10);
        }
    }
}

#[test]
fn measures_are_the_same_however_the_job_is_cut_up() {
    let scratch = Scratch::new();
    let job = format!(
        "--size 12,16 --generations 80 --every log:4 {ALL} --census --precision 0.9 --no-plot"
    );
    scratch.run(&format!("{job} --threads 1 --out whole"));
    assert!(scratch.rows("whole/conditions.csv").iter().all(|row| number(row, "runs") > 200.0));
    scratch.run(&format!("{job} --runs 130 --series 5 --out grown"));
    scratch.run(&format!("{job} --threads 5 --out grown"));
    assert!(scratch.files("whole") == scratch.files("grown"));
}

#[test]
fn a_million_generations_cost_sixty_rows() {
    let scratch = Scratch::new();
    scratch.run("--size 20 --generations 1000001 --every log --measure unrest,damage --out log");
    let rows = scratch.rows("log/summary.csv");
    assert_eq!((rows.len(), rows[57]["generation"].as_str()), (59, "794328"));
    scratch.run("--size 20 --generations 1001 --measure unrest,damage --no-plot --out all");
    let all = scratch.rows("all/summary.csv");
    for row in &rows[..29] {
        assert_eq!(*row, all[number(row, "generation") as usize]);
    }
}

#[test]
fn the_census_tells_shares_and_first_runs() {
    let scratch = Scratch::new();
    let job = "--size 30 --generations 150 --census --no-plot";
    scratch.run(&format!("{job} --runs 25 --out o"));
    let (objects, others): (Vec<Row>, _) =
        scratch.rows("o/census.csv").into_iter().partition(|row| row["apgcode"].contains('_'));
    assert!(!others.is_empty() && others.iter().all(|row| row["share"].is_empty()));
    let all: f64 = objects.iter().map(|row| number(row, "count")).sum();
    for row in &objects {
        assert!((number(row, "share") - number(row, "count") / all).abs() < 1e-10);
    }
    let latest = objects.iter().max_by_key(|row| number(row, "first_run") as u64).unwrap();
    let first_run = number(latest, "first_run");
    for (runs, holds_it) in [(first_run, false), (first_run + 1.0, true)] {
        scratch.run(&format!("{job} --runs {runs} --out few"));
        assert_eq!(
            scratch.read("few/census.csv").contains(&format!(",{},", latest["apgcode"])),
            holds_it
        );
    }
}

#[test]
fn the_closing_lines_give_what_was_asked_for() {
    let scratch = Scratch::new();
    let job = format!("--size 20 --generations 200 {ALL} --burn-in 50 --census --no-plot --out o");
    // The second time, nothing is simulated.
    for closing in [scratch.run(&job), scratch.run(&job)] {
        let last = scratch.rows("o/summary.csv").pop().unwrap();
        let settled_at: Vec<_> = scratch
            .rows("o/runs.csv")
            .iter()
            .filter_map(|run| run["settled_at"].parse::<u32>().ok())
            .collect();
        let counts = scratch.rows("o/occupancy.csv");
        let most = counts.iter().map(|cell| number(cell, "count")).fold(0.0, f64::max);
        let inside = settled_at.iter().filter(|&&at| at > 50).count();
        for line in [
            format!(
                "Mean population at generation 199: {:.2} (95% interval ",
                number(&last, "mean")
            ),
            "The rule is Life (B3/S23). The world has 20x20 cells, and dead edges: ".into(),
            "a random soup with density 0.5. ".into(),
            format!("Mean unrest at generation 199: {:.2} (", number(&last, "unrest_mean")),
            format!(
                "Quantiles of damage at generation 199: {} (0%, just the minimum",
                last["damage_q0"]
            ),
            format!("Occupancy at generation 199: each cell is alive in 0 to {most} of 20 runs."),
            "Mean activity over generations 50 to 199: 0.0".into(),
            "Commonest objects: block ".into(),
            format!(
                "{inside} froze during the time averages and {} before",
                settled_at.len() - inside
            ),
        ] {
            assert!(closing.contains(&line), "{line}\n{closing}");
        }
    }
    let closing = scratch.run("--pattern acorn --runs 3 --generations 9 --no-plot");
    assert!(
        closing.contains("is the plane, which has no edges.\nEach run starts from acorn.")
            && closing.contains("All runs of a condition are the same")
    );
    let closing =
        scratch.run("--size 3 --density 0.15 --runs 1e5 --generations 3 --series 0 --no-plot");
    let (low, high) = closing
        .split_once("interval ")
        .unwrap()
        .1
        .split_once(')')
        .unwrap()
        .0
        .split_once(" to ")
        .unwrap();
    assert_ne!(low, high);
}
