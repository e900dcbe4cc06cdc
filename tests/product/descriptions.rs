//! Lines and captions name the settings that had an effect, and no others.

use crate::common::Scratch;

const HIGHLIFE: &str = "HighLife (B36/S23)";

#[test]
fn only_soups_have_a_density_and_only_chance_has_a_seed() {
    let scratch = Scratch::new();
    scratch.run("export --size 9 --run 0:2 --generation 0 --out w.npy");
    for (start, line, contrast, has_seed) in [
        ("--worlds w.npy --rule life,highlife", "B36/S23 dead 9x9", HIGHLIFE, false),
        ("--worlds w.npy --rule life,highlife --boundary plane", "B36/S23 plane", HIGHLIFE, false),
        (
            "--pattern acorn --size 30 --noise 0,0.01",
            "B3/S23 dead 30x30, noise 0.01",
            "noise 0.01",
            true,
        ),
        ("--pattern acorn --rule life,highlife", "B36/S23 plane", HIGHLIFE, false),
        ("--size 8,9 --density 1", "B3/S23 dead 9x9, density 1", "9x9", false),
        ("--size 8,9 --synchrony 0.5", "B3/S23 dead 9x9, density 0.5, synchrony 0.5", "9x9", true),
        ("--pattern acorn --size 8,9 --birth-chance 1", "B3/S23 dead 9x9", "9x9", false),
        (
            "--pattern acorn --size 9 --birth-chance 1,0.5",
            "B3/S23 dead 9x9, birth chance 0.5",
            "birth chance 0.5",
            true,
        ),
    ] {
        let job = format!("{start} --generations 9 --out o --force");
        assert!(
            scratch.run(&format!("{job} --dry-run")).contains(&format!("1  {line}\n")),
            "{start}"
        );
        let closing = scratch.run(&job);
        assert!(closing.contains(&format!("1  {contrast}  ")), "{closing}");
        for text in [closing, scratch.read("o/population.svg")] {
            assert_eq!(text.contains("seed"), has_seed, "{start}");
            assert_eq!(text.contains("density 0.5"), line.contains("density 0.5"), "{start}");
            let names_a_size = text.contains("7x3") || text.contains("9x9");
            assert!(!(line.contains("plane") && names_a_size), "{start}");
        }
    }
    assert_eq!(scratch.notes("show acorn --seed random --generations 1"), "");
    assert!(scratch.notes("show --seed random --generations 1").contains("The seed is"));
}

#[test]
fn single_runs_are_not_said_to_have_intervals() {
    let scratch = Scratch::new();
    let job = "--size 8,9 --generations 9 --no-plot --out o";
    assert!(!scratch.run(&format!("{job} --runs 1")).contains("interval"));
    assert!(scratch.run(&format!("{job} --runs 2")).contains("95% intervals"));
}

#[test]
fn a_sweep_over_sizes_that_changes_nothing_gets_a_note() {
    let scratch = Scratch::new();
    let notes = |boundary| {
        scratch.notes(&format!("--pattern acorn --size 20,30 --boundary {boundary} --dry-run"))
    };
    assert!(notes("plane").contains("--size makes no difference"));
    assert_eq!(notes("dead,plane"), "");
}

#[test]
fn the_closing_lines_describe_the_world_in_plain_words() {
    let scratch = Scratch::new();
    for (settings, words) in [
        ("--rule B3678/S34678", "The rule is Day & Night (B3678/S34678). The world has 100x100"),
        (
            "--rule B3/S2 --boundary torus",
            "The rule is B3/S2. The world has 100x100 cells, and is a torus",
        ),
        ("--size 8,9", "The world has dead edges: the cells outside it stay dead.\n"),
        ("--size 8,9 --boundary torus", "The world is a torus: its opposite edges are joined.\n"),
        ("--boundary dead,torus", "0  dead edges  "),
        ("--boundary plane --size 16", "soup with 16x16 cells and density 0.5. "),
        ("--boundary plane --size 16", "settled once its number of live cells stays the same"),
        ("--soup 8 --symmetry D8", "soup with 8x8 cells and symmetry D8 and density 0.5. "),
        ("--synchrony 0.5", "The steps are random, with synchrony 0.5.\n"),
        ("--synchrony 0.5", "settled once none of its cells can change"),
    ] {
        let closing = scratch.run(&format!("{settings} --generations 3 --no-plot"));
        assert!(closing.contains(words), "{settings}: {closing}");
    }
}

#[test]
fn very_many_generations_bring_the_advice_to_record_fewer() {
    let scratch = Scratch::new();
    let notes =
        |every| scratch.notes(&format!("--size 8 --generations 1e6 --every {every} --dry-run"));
    assert!(notes("1").contains("--every log records 59 of them"), "{}", notes("1"));
    assert_eq!(notes("log"), "");
    // The first job lacks disk, and the second memory.
    for more in ["--density 0.001:1:0.001 --size 8:99:1", "--quantiles 5% --size 3000 --runs 1e6"] {
        scratch.refuses(&format!("--generations 1e8 {more}"), "--every log to record fewer");
    }
}
