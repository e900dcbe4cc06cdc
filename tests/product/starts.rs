//! Smaller soups, symmetries, and worlds of one's own.

use soupstat::Replay;

use crate::common::{Scratch, experiment};

fn start(settings: &str, run: u64) -> Vec<(i64, i64)> {
    Replay::new(&experiment(settings)).simulation(run).unwrap().world().live_cells().collect()
}

#[test]
fn a_small_soup_is_that_of_its_size_moved_into_place() {
    let alone = start("size 70x5 density 0.3", 4);
    for (place, (dx, dy)) in
        [("size 201x12", (65, 4)), ("size 300 at 61,62", (61, 62)), ("boundary plane", (0, 0))]
    {
        let moved: Vec<_> = alone.iter().map(|(x, y)| (x + dx, y + dy)).collect();
        assert_eq!(start(&format!("soup 70x5 density 0.3 {place}"), 4), moved);
    }
}

#[test]
fn soups_and_symmetries_nest_between_size_and_density() {
    let scratch = Scratch::new();
    scratch.run("--density 0.3,0.5 --symmetry D8,C1 --soup 8,5 --size 12 --boundary dead,plane --generations 30 --out o");
    let rows = scratch.rows("o/conditions.csv");
    let row = |number: usize| {
        ["boundary", "width", "soup_width", "symmetry", "density"]
            .map(|key| rows[number][key].as_str())
    };
    assert_eq!(row(1), ["dead", "12", "8", "D8", "0.5"]);
    assert_eq!(row(6), ["dead", "12", "5", "C1", "0.3"]);
    assert_eq!(row(12), ["plane", "5", "5", "D8", "0.3"]);
    assert!(scratch.run("run o").contains("320 were already there"));
    assert_eq!(
        scratch.run("show --from o --condition 4 --run 2 --generations 3"),
        scratch.run("show --size 12 --soup 5 --symmetry d8 --density 0.3 --run 2 --generations 3")
    );
}

/// Compares the tables of two folders that do not mention where the starting worlds came from.
fn assert_same_runs(scratch: &Scratch, a: &str, b: &str) {
    for table in ["populations.csv", "runs.csv", "summary.csv"] {
        assert!(
            scratch.read(&format!("{a}/{table}")) == scratch.read(&format!("{b}/{table}")),
            "{table} of {b}"
        );
    }
}

#[test]
fn exported_soups_run_as_the_soups_do() {
    let scratch = Scratch::new();
    let job = "--generations 90 --measure damage --no-plot";
    scratch.run("export --size 70x9 --run 0:11 --generation 0 --out w.npy");
    scratch.run("export --size 70x9 --run 0:11 --generation 0 --out w");
    for (index, (soups, own)) in [
        ("--size 70x9", ""),
        (
            "--size 70x9 --boundary torus --noise 0.01 --synchrony 0.9",
            "--boundary torus --noise 0.01 --synchrony 0.9",
        ),
        ("--size 300x20,80 --soup 70x9", "--size 300x20,80"),
        ("--size 70x9 --boundary plane", "--boundary plane"),
    ]
    .into_iter()
    .enumerate()
    {
        scratch.run(&format!("{job} {soups} --runs 12 --out soups{index}"));
        scratch.run(&format!("{job} {own} --worlds w.npy --out own{index}"));
        assert_same_runs(&scratch, &format!("soups{index}"), &format!("own{index}"));
    }
    scratch.run(&format!("{job} --worlds w --out files"));
    assert_same_runs(&scratch, "soups0", "files");
    assert_eq!(scratch.rows("files/conditions.csv")[0]["density"], "");
}

#[test]
fn a_folder_keeps_its_worlds_for_extending_sharding_and_replaying() {
    let scratch = Scratch::new();
    scratch.run("export --size 15x10 --seed 5 --generation 3 --out w.npy");
    scratch.run("--worlds w.npy --generations 50 --out whole");
    scratch.run("--worlds w.npy --generations 50 --runs 7 --out o");
    scratch.refuses("--worlds w.npy --runs 21", "21 runs need as many worlds, and there are 20");
    scratch.refuses("--worlds w.npy --size 14", "of 15x10 does not fit the 14x14 world");
    scratch.refuses("--worlds w.npy --density 0.2", "--density would do nothing");
    scratch.refuses("--worlds w.npy --pattern acorn", "leave one out");
    scratch.run("export --size 15x10 --seed 6 --out w.npy");
    scratch.refuses("--worlds w.npy --generations 50 --out o", "a different worlds");
    scratch.remove("w.npy");

    assert!(scratch.run("run o --runs 20").contains("7 were already there"));
    assert!(scratch.files("o") == scratch.files("whole"));
    for shard in 1..=2 {
        scratch.run(&format!("run o --shard {shard}/2 --out s{shard}"));
    }
    scratch.run("merge s1 s2 --out merged");
    assert!(scratch.files("merged") == scratch.files("whole"));
    assert_eq!(
        scratch.run("show --from merged --run 19 --generations 1"),
        scratch.run("show --size 15x10 --seed 5 --run 19 --start 3 --generations 1")
    );

    let copy = scratch.files("o").into_keys().find(|name| name.starts_with("worlds-")).unwrap();
    scratch.remove(&format!("o/{copy}"));
    scratch.run("plot o");
    scratch.refuses("show --from o", "give the worlds again with --worlds");
}

#[test]
fn each_file_of_a_folder_runs_as_it_does_alone() {
    let scratch = Scratch::new();
    let files = [
        ("w2.rle", "b2o$2o$bo!"),
        ("w10.cells", "OOO\n"),
        ("w11.csv", "x,y\n1,1\n2,1\n3,1\n3,2\n"),
    ];
    files.iter().for_each(|(name, text)| scratch.write(&format!("w/{name}"), text));
    for world in ["", "--size 12x9", "--size 12,15 --boundary torus", "--size 12 --at 0,1"] {
        let job = format!("{world} --generations 40 --measure damage --no-plot --force");
        scratch.run(&format!("{job} --worlds w --out all"));
        for (run, (name, _)) in files.iter().enumerate() {
            scratch.run(&format!("{job} --pattern w/{name} --out one"));
            let mut rows = scratch.rows("all/populations.csv");
            rows.retain(|row| row["run"] == run.to_string());
            rows.iter_mut().for_each(|row| drop(row.insert("run".into(), "0".into())));
            assert_eq!(rows, scratch.rows("one/populations.csv"), "{name} {world}");
        }
    }
    scratch.refuses("--worlds w --size 2", "w2.rle: the 3x3 pattern does not fit");
    scratch.write("w/w12.rle", "x = 1, y = 1, rule = B36/S23\no!");
    scratch.refuses("--worlds w", "give a --rule for all");
}

#[test]
fn matrices_of_one_shape_are_a_stack() {
    let scratch = Scratch::new();
    scratch.write("w/1.csv", "1,1,0,0\n1,1,0,0\n0,0,0,0\n");
    scratch.write("w/2.csv", "0,0,0,0\n0,0,0,0\n0,1,1,1\n");
    assert_eq!(
        scratch.run("show --worlds w --run 1 --generations 1"),
        ". . . .\n. . . .\n. * * *\n"
    );
    scratch.refuses("show --worlds w --run 2", "there is no run 2");
}

#[test]
fn matrices_of_one_shape_keep_their_places_in_a_larger_world() {
    let scratch = Scratch::new();
    scratch.write("w/1.csv", "1,1,0,0\n1,1,0,0\n0,0,0,0\n0,0,0,0\n");
    scratch.write("w/2.csv", "0,0,0,0\n0,0,0,0\n0,0,1,1\n0,0,1,1\n");
    for (run, first_cell) in [(0, 7 + 1), (1, 3 * 7 + 3)] {
        let shown = scratch.run(&format!("show --worlds w --size 6 --run {run} --generations 1"));
        assert_eq!(shown.replace(' ', "").find('*'), Some(first_cell), "{shown}");
    }
}
