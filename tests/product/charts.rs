//! `plot`, and the charts that `run` draws.

use crate::common::Scratch;

#[test]
fn each_experiment_gets_its_charts_and_plot_draws_the_same() {
    for (job, charts) in [
        ("--runs 1 --generations 1", "population"),
        ("--density 0 --generations 9", "population settling"),
        ("--size 5:20:1 --generations 90", "population settling sweep"),
        (
            "--size 9 --boundary dead,plane --census --generations 300",
            "census population settling sweep",
        ),
        (
            "--size 9,12 --noise 0.1,0.2 --burn-in 5 --generations 20",
            "mean_activity mean_density population sweep",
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
            scratch.run(&format!(
                "plot o --chart {stem} --log-x --log-y --size 400x300 --out log.svg"
            ));
            assert!(!scratch.read("log.svg").contains("NaN"));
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
    assert!(scratch.run("plot o --out pictures/").contains("population_copy.png"));
    assert_ne!(scratch.run("plot o --title A"), scratch.run("plot o --title B"));
    scratch.refuses("plot o --from 60 --to 50", "--from 60");
    scratch.refuses("plot o --out chart.jpg", ".png or .svg");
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
    scratch.run("plot o --out t.svg --title <script>&\u{1}é");
    assert!(scratch.read("t.svg").contains("&lt;script&gt;&amp; é"));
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
    assert_eq!(scratch.run("plot o").lines().count(), 2);
}
