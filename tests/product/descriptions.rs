//! Lines and captions name the settings that had an effect, and no others.

use crate::common::Scratch;

#[test]
fn only_soups_have_a_density_and_only_chance_has_a_seed() {
    let scratch = Scratch::new();
    scratch.run("export --size 9 --run 0:2 --generation 0 --out w.npy");
    for (start, line, has_seed) in [
        ("--worlds w.npy --rule life,highlife", "B36/S23 dead 9x9", false),
        ("--worlds w.npy --rule life,highlife --boundary plane", "B36/S23 plane", false),
        ("--pattern acorn --size 30 --noise 0,0.01", "B3/S23 dead 30x30, noise 0.01", true),
        ("--pattern acorn --rule life,highlife", "B36/S23 plane", false),
        ("--size 8,9 --density 1", "B3/S23 dead 9x9, density 1", false),
        ("--size 8,9 --synchrony 0.5", "B3/S23 dead 9x9, density 0.5, synchrony 0.5", true),
        ("--pattern acorn --size 8,9 --birth-chance 1", "B3/S23 dead 9x9", false),
        (
            "--pattern acorn --size 9 --birth-chance 1,0.5",
            "B3/S23 dead 9x9, birth chance 0.5",
            true,
        ),
    ] {
        let job = format!("{start} --generations 9 --out o --force");
        assert!(
            scratch.run(&format!("{job} --dry-run")).contains(&format!("1  {line}\n")),
            "{start}"
        );
        let closing = scratch.run(&job);
        assert!(closing.contains(&format!("1  {line}  ")), "{closing}");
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
    assert!(scratch.run(&format!("{job} --runs 2")).contains("95% t intervals"));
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
