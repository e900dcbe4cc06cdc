//! `plot`, and the charts that `run` draws.

mod in_memory;
mod intervals;
mod ranking;
mod svg;
mod tables;
mod together;

use self::svg::Svg;
use crate::common::{Scratch, number};

/// The chart that some options give for the folder `o`.
fn chart(scratch: &Scratch, options: &str) -> Svg {
    scratch.run(&format!("plot o {options} --out chart.svg"));
    Svg(scratch.read("chart.svg"))
}

fn folder(job: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.run(&format!("{job} --no-plot --out o"));
    scratch
}

fn assert_near(found: f64, expected: f64, within: f64) {
    assert!((found - expected).abs() <= within, "{found} is not {expected}");
}

#[test]
fn each_experiment_gets_its_charts_and_plot_draws_the_same() {
    for (job, charts) in [
        ("--runs 1 --generations 1", "population"),
        ("--density 0 --generations 9", "population settling"),
        ("--size 5:20:1 --generations 90", "population settling sweep"),
        (
            "--size 9 --measure activity,unrest,damage,occupancy --every log --generations 300",
            "activity damage occupancy population settling unrest",
        ),
        (
            "--size 1,2x7,150x9 --measure occupancy --generations 9",
            "occupancy population settling sweep",
        ),
        (
            "--size 9 --boundary dead,plane --census --generations 300",
            "census population settling sweep",
        ),
        ("--size 9 --avalanches 5", "avalanche_sizes avalanches population settling"),
        (
            "--size 9,12 --noise 0.1,0.2 --burn-in 5 --generations 20",
            "mean_activity mean_density population sweep",
        ),
        (
            "--size 4:12:1 --density 0.1:0.9:0.1 --runs 3 --generations 30",
            "population settling sweep",
        ),
        (
            "--size 6 --rule life,highlife,maze,coral,diamoeba,anneal --generations 30",
            "population settling sweep",
        ),
        (
            "--size 5,6 --rule life,seeds --density 0.2,0.4 --generations 30",
            "population settling sweep",
        ),
    ] {
        let scratch = Scratch::new();
        scratch.run(&format!("{job} --out o"));
        let drawn = scratch.files("o");
        let stems: Vec<&str> = drawn.keys().filter_map(|name| name.strip_suffix(".png")).collect();
        assert_eq!(stems.join(" "), charts);
        stems.iter().for_each(|stem| scratch.remove(&format!("o/{stem}.svg")));
        scratch.run("plot o");
        assert!(drawn == scratch.files("o"), "{job}");
        for stem in stems {
            Svg(scratch.read(&format!("o/{stem}.svg"))).assert_legible(job);
            for size in ["400x300", "200x900", "3.4x2.5in", "17x6cm --font-size 7"] {
                let options = format!("--chart {stem} --size {size}");
                chart(&scratch, &options).assert_legible(&format!("{job}: {options}"));
            }
        }
    }
}

#[test]
fn options_write_a_new_file() {
    let scratch = Scratch::new();
    scratch.run("--size 20 --runs 50 --generations 100 --out o");
    assert!(scratch.read("o/population.svg").contains("the first 30 of 50 runs"));
    let before = scratch.files("o");
    scratch.run("plot o --to 50 --interval z");
    assert!(scratch.read("o/population_to-50_z.svg").contains("95% z interval"));
    assert!(before.iter().all(|(name, bytes)| scratch.files("o")[name] == *bytes));
    scratch.refuses("plot o --to 50 --out o/population.png", "standard charts");
    scratch.refuses("plot o --to 50 --out o/new/../population.png", "standard charts");
    scratch.refuses("plot o --to 50 --out new/chart.jpg", ".png or .svg");
    scratch.refuses("plot o --out chart.pdf", "write an .svg");
    scratch.refuses("plot o --out chart.PDF", "savefig(\"chart.PDF\")");
    assert!(!scratch.path("new").exists() && !scratch.path("o/new").exists());
    assert!(scratch.run("plot o --out pictures/").contains("population_copy.png"));
    assert_ne!(scratch.run("plot o --title A"), scratch.run("plot o --title B"));
    scratch.refuses("plot o --from 60 --to 50", "--from 60");
    scratch.refuses("plot o --chart sweep", "only one condition");

    scratch.run("plot o --size 640x480 --out small.png");
    let png =
        png::Decoder::new(std::io::Cursor::new(std::fs::read(scratch.path("small.png")).unwrap()));
    assert_eq!(png.read_info().unwrap().info().size(), (640, 480));
}

#[test]
fn a_title_stays_text() {
    let scratch = Scratch::new();
    scratch.run("--size 5 --out o");
    scratch.run("plot o --out t.svg --title <script>&\u{1}é --x-label <x>\u{2} --y-label \"y\"");
    let svg = Svg(scratch.read("t.svg"));
    for label in ["&lt;script&gt;&amp; é", "&lt;x&gt;", "&quot;y&quot;"] {
        assert!(svg.has_label(label), "{label}");
    }
}

#[test]
fn plot_draws_what_the_files_allow() {
    let scratch = Scratch::new();
    scratch.run("--size 5,6 --out o");
    scratch.edit("o/summary.csv", "\n0,0,", "\n0,1,");
    scratch.refuses("plot o", "summary.csv is damaged");
    scratch.remove("o/summary.csv");
    assert!(
        scratch.notes("plot o").contains("skipped the population chart: summary.csv is missing")
    );
    assert_eq!(scratch.run("plot o").lines().count(), 4, "settling and sweep");
    scratch.remove("o/runs.csv");
    assert_eq!(scratch.run("plot o").lines().count(), 2, "sweep");
}

#[test]
fn settling_is_drawn_from_the_exact_times() {
    let scratch = folder("--size 16 --runs 400 --generations 3001 --every 1000");
    let condition = &scratch.rows("o/conditions.csv")[0];
    let reaches_half = |points: &[(f64, f64)]| {
        points.iter().filter(|point| point.1 <= 50.05).map(|point| point.0).fold(f64::MAX, f64::min)
    };
    let svg = chart(&scratch, "--chart settling --to 200");
    assert_near(reaches_half(&svg.lines(false)[0]), number(condition, "median_settled_at"), 0.1);
    assert_near(reaches_half(&svg.ribbons()[0]), number(condition, "median_ci_low"), 1.1);

    // With `--from`, the curve starts at the share of runs that are still unsettled then.
    let runs = scratch.rows("o/runs.csv");
    let active =
        runs.iter().filter(|run| run["settled"] == "0" || number(run, "settled_at") > 70.0);
    let start = chart(&scratch, "--chart settling --from 70 --to 200").lines(false)[0][0];
    assert_near(start.0, 70.0, 0.1);
    assert_near(start.1, active.count() as f64 / 4.0, 0.05);

    scratch.edit("o/runs.csv", "\n0,0,", "\n0,1,");
    assert!(scratch.notes("plot o").contains("only the recorded generations: runs.csv is damaged"));
    scratch.remove("o/runs.csv");
    let dots = chart(&scratch, "--chart settling").dots();
    assert_near(reaches_half(&dots), number(condition, "median_settled_at"), 1.0);
}

#[test]
fn thinning_keeps_an_oscillation() {
    let scratch = folder("--pattern beacon --size 8 --generations 100001");
    let line = &chart(&scratch, "--log-x").lines(true)[0];
    assert!(line.len() < 3000);
    for start in (8..110).map(|step| 1.1f64.powi(step) + 20.0) {
        let stretch = || line.iter().filter(|point| (start..1.1 * start).contains(&point.0));
        for population in [6.0, 8.0] {
            assert!(stretch().any(|point| (point.1 - population).abs() < 0.01), "{start}");
        }
    }
}

#[test]
fn what_has_no_place_on_an_axis_is_left_out() {
    // Zero has no logarithm, which excludes generation 0, and the population from generation 130
    // on.
    let scratch = folder("--pattern diehard --generations 200");
    let svg = chart(&scratch, "--log-x --log-y");
    let lines = svg.lines(true);
    assert_eq!(lines.len(), 1);
    assert!(lines[0].is_sorted_by_key(|point| point.0));
    assert_near(lines[0][0].0, 1.0, 0.01);
    assert_near(lines[0].last().unwrap().0, 129.0, 0.5);

    // A line that is outside the range must not run along the frame.
    let lines = chart(&scratch, "--y-range 10.5:20.5").lines(false);
    assert!(lines.len() > 3);
    for pair in lines.iter().flat_map(|line| line.windows(2)) {
        assert!(pair.iter().any(|point| point.1 < 20.4) && pair.iter().any(|point| point.1 > 10.6));
    }

    // A median past the last generation is an arrowhead, not a dot.
    let scratch = folder("--size 4,5,40,50 --generations 30");
    let svg = chart(&scratch, "--y median_settled_at");
    assert_eq!(svg.dots().len(), 2);
    assert!(svg.has_label("more than 29"));
    assert!(svg.words().contains("In 2 conditions, runs had not settled by generation 29"));
}

#[test]
fn an_option_that_does_not_apply_is_refused() {
    let scratch = folder("--size 8,9 --boundary dead,plane --census --generations 300");
    for (options, cause) in [
        ("--chart sweep --from 5", "--from does not apply to the sweep chart"),
        ("--x size --to 5", "--to does not apply to the sweep chart"),
        ("--chart population --x size", "--x does not apply"),
        ("--chart census --log-y", "--log-y does not apply"),
        ("--chart settling --interval z", "--interval does not apply"),
        ("--chart histogram --band quantiles", "--band does not apply"),
        ("--x boundary --log-x", "--log-x does not apply"),
        ("--y median_settled_at --confidence 0.5", "--confidence does not apply"),
        ("--bins 5", "--bins does not apply to the population chart"),
        ("--chart ranking --bins 5", "--bins applies to the distribution"),
        ("--chart histogram --bins 0", "--bins"),
        ("--chart sweep --single-runs 5", "--single-runs does not apply"),
        ("--single-runs 5", "choose one with --condition"),
        ("--chart histogram --linear-x", "--linear-x does not apply"),
        ("--linear-x --log-x", "--linear-x contradicts --log-x"),
        ("--chart ranking --y unrest", "--measure unrest"),
        ("--chart ranking --condition 1", "only one condition"),
        ("--chart avalanche_sizes", "--avalanches"),
        ("--chart sweep --baseline 0", "--baseline does not apply"),
        ("--baseline 4", "there is no condition 4"),
        ("--baseline 0 --condition 0", "needs another condition"),
        ("--baseline 0 --log-y", "--log-y does not apply to differences"),
        ("--chart ranking --simultaneous", "--simultaneous does not apply"),
        ("--band quantiles --simultaneous", "--simultaneous does not apply"),
        ("--chart census --interval bootstrap", "bootstrap does not apply"),
        ("--y extinct --interval bootstrap", "--interval does not apply"),
        ("--x noise", "use boundary or size"),
        ("--y density", "the plane has no density"),
        ("--y period", "--chart histogram"),
        ("--y unrest", "--measure unrest"),
        ("--chart damage", "--measure damage"),
        ("--chart occupancy", "--measure occupancy"),
        ("--chart histogram --y nothing", "final_population"),
        ("--band quantiles", "--quantiles 5%,95%"),
        ("--condition 1,4", "there is no condition 4"),
        ("--condition 3:1", "is empty"),
        ("--y-range 5:1", "LOW:HIGH"),
        ("--y-range 0:inf", "LOW:HIGH"),
        ("--y-range 0:5 --log-y", "above 0"),
        ("--size 3x2ft", "not a picture size"),
        ("--size 50x50in", "15000x15000 pixels"),
        ("--size 1x1in --font-size 20", "no room for the data"),
        ("--font-size 0", "not a font size"),
    ] {
        scratch.refuses(&format!("plot o {options}"), cause);
    }
}

#[test]
fn two_swept_settings_are_told_apart_by_name() {
    let scratch = folder("--size 10,20 --density 0.1:0.9:0.1 --generations 20");
    let over_time = chart(&scratch, "");
    for label in ["Density over time", "10x10", "20x20", "starting density"] {
        assert!(over_time.has_label(label), "{label}");
    }
    assert!(chart(&scratch, "--y population").has_label("live cells"));
    let some = chart(&scratch, "--condition 0,2:3");
    assert!(some.has_label("density 0.4") && some.lines(false).len() == 3);

    let conditions = scratch.rows("o/conditions.csv");
    let dots = chart(&scratch, "--chart sweep").dots();
    assert_eq!(dots.len(), 18);
    for (dot, row) in dots.iter().zip(&conditions) {
        assert_near(dot.0, number(row, "density"), 0.001);
        assert_near(dot.1, number(row, "final_density"), 0.001);
    }
    let dots = chart(&scratch, "--x size --y final_mean --condition 4,13").dots();
    for (dot, row) in dots.iter().zip([&conditions[4], &conditions[13]]) {
        assert_near(dot.0, number(row, "width"), 0.01);
        assert_near(dot.1, number(row, "final_mean"), 0.05);
    }
}

#[test]
fn a_million_runs_show_their_fall_past_350() {
    let scratch = Scratch::new();
    scratch.copy("results/million", "o");
    let ticks = chart(&scratch, "").ticks(false);
    let place = |value: f64| ticks.iter().find(|tick| tick.0 == value).unwrap().1;
    assert!(place(320.0) - place(350.0) > 0.5 * (place(0.0) - place(5000.0)));

    // The default experiment's chart keeps a single panel.
    let scratch = folder("");
    let values: Vec<f64> = chart(&scratch, "").ticks(false).iter().map(|tick| tick.0).collect();
    assert_eq!(values, [0.0, 1000.0, 2000.0, 3000.0, 4000.0, 5000.0]);
}

#[test]
fn a_measure_is_drawn_with_its_interval_or_its_quantiles() {
    let scratch = folder(
        "--size 30 --measure unrest,damage --quantiles 90%,50%,2.5% --runs 50 --generations 40",
    );
    let summary = scratch.rows("o/summary.csv");
    for (options, [mean, low, high]) in [
        ("--chart damage", ["damage_mean", "damage_ci_low", "damage_ci_high"]),
        ("--y unrest --band quantiles", ["unrest_mean", "unrest_q2.5", "unrest_q90"]),
        ("--band quantiles", ["mean", "q2.5", "q90"]),
    ] {
        let svg = chart(&scratch, &format!("{options} --from 3"));
        let (line, ribbon) = (&svg.lines(false)[0], &svg.ribbons()[0]);
        for (point, column) in [(line[0], mean), (ribbon[0], low), (ribbon[ribbon.len() - 1], high)]
        {
            assert_near(point.0, 3.0, 0.02);
            assert_near(point.1, number(&summary[3], column), 0.2);
        }
    }
    scratch.refuses("plot o --band quantiles --interval z", "--interval does not apply");
    scratch.refuses("plot o --chart unrest --y damage", "use unrest");
}

#[test]
fn a_logarithmic_record_gets_a_logarithmic_axis() {
    let scratch = folder("--pattern r_pentomino --every log --generations 1001");
    let line = &chart(&scratch, "").lines(true)[0];
    let summary = scratch.rows("o/summary.csv");
    assert_eq!(line.len(), summary.len() - 1);
    for (point, row) in line.iter().zip(&summary[1..]) {
        assert_near(point.0 / number(row, "generation"), 1.0, 0.01);
        assert_near(point.1, number(row, "mean"), 0.2);
    }

    let line = &chart(&scratch, "--linear-x").lines(false)[0];
    assert_near(line[0].0, 0.0, 0.2);
    assert_near(line[line.len() - 2].0, 794.0, 0.2);
}

#[test]
fn single_runs_are_as_many_as_asked_for() {
    let scratch = folder("--size 20 --runs 50 --series 45 --generations 30");
    for (asked, drawn) in [(0, 0), (3, 3), (40, 40), (50, 45)] {
        let svg = chart(&scratch, &format!("--single-runs {asked}"));
        assert_eq!(svg.0.matches("stroke-width=\"5\"").count(), drawn);
        assert_eq!(svg.has_label(&format!("the first {drawn} of 50 runs")), drawn > 0);
    }
    assert!(scratch.notes("plot o --single-runs 50").contains("--series 50"));
}

#[test]
fn occupancy_is_a_picture_of_the_world() {
    let scratch =
        folder("--pattern block --size 40x20 --at 30,2 --measure occupancy --generations 2");
    let (width, pixels) = chart(&scratch, "--chart occupancy").image();
    let height = pixels.len() / width;
    for (index, pixel) in pixels.iter().enumerate() {
        let (x, y) = (index % width * 40 / width, index / width * 20 / height);
        let is_yellow = pixel[1] > 200;
        assert_eq!(is_yellow, (30..32).contains(&x) && (2..4).contains(&y), "{x},{y}");
    }
    scratch.remove("o/occupancy.csv");
    assert!(
        scratch.notes("plot o").contains("skipped the occupancy chart: occupancy.csv is missing")
    );

    // A large world is averaged in blocks, and its edge gets a curve of its own.
    let scratch = folder("--size 500 --runs 2 --measure occupancy --generations 3");
    let svg = chart(&scratch, "--chart occupancy");
    assert!(svg.0.len() < 100_000 && svg.words().contains("4x4 cells"));
    assert!(svg.has_label("cells from the edge"));
}

#[test]
fn a_histogram_counts_the_runs() {
    let scratch = folder("--size 12 --runs 300 --generations 40");
    let runs = scratch.rows("o/runs.csv");
    for column in ["final_population", "settled_at"] {
        let values: Vec<f64> = runs.iter().filter_map(|run| run[column].parse().ok()).collect();
        let mut drawn = 0;
        for [left, right, top] in
            chart(&scratch, &format!("--chart histogram --y {column}")).columns()
        {
            let count = values.iter().filter(|value| (left..right).contains(value)).count();
            assert_near(top, count as f64, 0.1);
            drawn += count;
        }
        assert_eq!(drawn, values.len());
    }
}

#[test]
fn a_figure_for_print_has_its_size_and_its_points() {
    let scratch = folder("--size 30 --generations 200");
    scratch.run("plot o --size 3.4x2.5in --font-size 8 --dpi 600 --out print");
    let svg = Svg(scratch.read("print.svg"));
    svg.assert_legible("print");
    assert!(svg.0.contains("width=\"3.4in\" height=\"2.5in\"") && svg.words().contains("seed 1"));
    for text in svg.texts() {
        assert_near(text.size * 3.4 * 72.0 / svg.view_box().0, 8.0, 0.01);
    }
    let png = std::io::Cursor::new(std::fs::read(scratch.path("print.png")).unwrap());
    let png = png::Decoder::new(png).read_info().unwrap();
    assert_eq!(png.info().size(), (2040, 1500));
    assert_near(f64::from(png.info().pixel_dims.unwrap().xppu) * 0.0254, 600.0, 0.1);

    assert!(!chart(&scratch, "--no-caption").words().contains("seed 1"));
    assert!(
        scratch.notes("plot o --size 2x1.7in --out small.svg").contains("no room for the caption")
    );
}

#[cfg(unix)]
#[test]
fn a_failed_plot_leaves_no_draft() {
    let scratch = folder("--size 20");
    let before = scratch.files("");
    let mut shell = crate::surroundings::command("sh");
    shell.args(["-c", "ulimit -f 1; exec \"$0\" plot o", env!("CARGO_BIN_EXE_soupstat")]);
    let output = shell.current_dir(scratch.path("")).output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    assert!(before.keys().eq(scratch.files("").keys()));
}

#[test]
fn the_legend_has_dots_when_the_runs_are_dots() {
    let circles = |generations: u32| {
        let scratch = Scratch::new();
        scratch.run(&format!("--runs 3 --size 20 --generations {generations} --out o"));
        scratch.read("o/population.svg").matches("<circle").count()
    };
    // Three runs and their mean make four dots, and the legend has one for each kind.
    assert_eq!([circles(1), circles(2)], [6, 0]);
}
