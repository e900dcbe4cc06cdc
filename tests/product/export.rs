//! `export`, and the replay behind it.

use soupstat::{Pattern, Rect, Replay, Simulation};

use crate::common::{Scratch, experiment, text};

/// The shape and the cells of an array.
fn array(scratch: &Scratch, name: &str) -> (String, Vec<u8>) {
    let bytes = std::fs::read(scratch.path(name)).unwrap();
    let (header, cells) =
        bytes.split_at(10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]])));
    let shape = text(header).split(['(', ')']).nth(1).unwrap().replace(' ', "");
    (shape.trim_end_matches(',').into(), cells.into())
}

fn stepped(settings: &str, run: u64, generation: u64) -> soupstat::World {
    let mut simulation = Simulation::new(&experiment(settings), 0, run).unwrap();
    simulation.advance_to(generation).unwrap();
    simulation.world()
}

#[test]
fn an_array_holds_the_worlds_in_the_order_asked_for() {
    let scratch = Scratch::new();
    for (settings, window) in [
        ("size 70x9 boundary torus", Rect::new(0, 0, 70, 9)),
        ("size 300x9 noise 0.01 survival-chance 0.98", Rect::new(201, 2, 99, 5)),
        ("size 12 boundary plane", Rect::new(-70, -9, 131, 30)),
    ] {
        let flags: String = settings
            .split(' ')
            .enumerate()
            .map(|(i, word)| format!(" {}{word}", ["--", ""][i % 2]))
            .collect();
        let Rect { x, y, width, height, .. } = window;
        scratch.run(&format!("export {flags} --run 30,2:6:2,2 --generation 700,0,33 --window {x},{y},{width}x{height} --out a.npy"));
        let mut expected = Vec::new();
        for run in [30, 2, 4, 6, 2] {
            for world in [700, 0, 33].map(|generation| stepped(settings, run, generation)) {
                let cell =
                    |i: u32| world.is_alive(x + i64::from(i % width), y + i64::from(i / width));
                expected.extend((0..width * height).map(cell).map(u8::from));
            }
        }
        assert!(
            array(&scratch, "a.npy") == (format!("5,3,{height},{width}"), expected),
            "{settings}"
        );
    }
}

#[test]
fn a_folder_gives_the_runs_that_it_has() {
    let scratch = Scratch::new();
    scratch.run("--size 10 --density 0.1,0.4 --generations 41 --precision 0.5 --no-plot --out o");
    let runs = scratch.rows("o/conditions.csv")[0]["runs"].clone();
    scratch.run("export --from o --out a.npy");
    let (shape, cells) = array(&scratch, "a.npy");
    assert_eq!(shape, format!("{runs},10,10"));
    for (world, run) in cells.chunks(100).zip(scratch.rows("o/runs.csv")) {
        assert_eq!(world.iter().sum::<u8>().to_string(), run["final_population"]);
    }
    for command in ["export --out b.npy", "show"] {
        scratch.refuses(
            &format!("{command} --from o --run {runs}"),
            &format!("no run {runs} of condition 0"),
        );
    }
    scratch.run("--size 10 --shard 2/2 --out s");
    scratch.refuses("show --from s --run 9", "numbered from 10 to 19");
}

#[test]
fn files_carry_their_generation_and_load_again() {
    let scratch = Scratch::new();
    scratch.run("export --size 20 --boundary torus --run 9:10 --generation 5,100 --out w");
    assert!(scratch.files("w").keys().eq([
        "run09_gen005.rle",
        "run09_gen100.rle",
        "run10_gen005.rle",
        "run10_gen100.rle"
    ]));
    assert!(scratch.read("w/run10_gen005.rle").contains("Gen=5"));
    assert_eq!(
        scratch.run("show w/run10_gen005.rle --start 95 --generations 1"),
        stepped("size 20 boundary torus", 10, 100).to_string()
    );
    scratch.run("export glider --size 6 --generation 0 --out one.npy");
    assert_eq!(Pattern::from_file(scratch.path("one.npy")).unwrap().size().to_string(), "3x3");
}

#[test]
fn what_cannot_be_exported_is_refused() {
    let scratch = Scratch::new();
    scratch.write("mine.npy", "mine");
    scratch.write("w/run0_gen0.rle", "o!");
    for (words, cause) in [
        ("--boundary plane --out a.npy", "give a --window"),
        ("--window 90,0,11x5 --out a.npy", "reaches outside"),
        ("--window 5,5 --out a.npy", "X,Y,WxH"),
        ("--run 5:2 --out a.npy", "is empty"),
        ("--generation 1e8 --out a.npy", "out of range"),
        ("--run 0:999999999:2 --out a.npy", "two million"),
        ("--condition 1 --out a.npy", "no condition 1"),
        ("--size 32768 --run 0:1e6 --out a.npy", "of disk"),
        ("--out mine.npy", "not written by soupstat"),
        ("--run 0 --generation 0 --out w", "not written by soupstat"),
        ("--out a.rle", "a folder for .rle"),
    ] {
        scratch.refuses(&format!("export {words}"), cause);
    }
}

#[test]
fn an_array_is_replaced_only_while_it_is_as_soupstat_wrote_it() {
    let scratch = Scratch::new();
    let export = |runs: u32| format!("export --size 4 --run 1:{runs} --out a.npy");
    scratch.run(&export(2));
    scratch.run(&export(3));
    let mut bytes = std::fs::read(scratch.path("a.npy")).unwrap();
    assert_eq!(array(&scratch, "a.npy").0, "3,4,4");

    scratch.write("copy.npy", &bytes);
    scratch.refuses("export --size 4 --out copy.npy", "not written by soupstat");
    *bytes.last_mut().unwrap() ^= 1;
    scratch.write("a.npy", &bytes);
    scratch.refuses(&export(2), "not written by soupstat");
}

#[test]
fn an_array_of_version_0_3_is_read_and_replaced() {
    let scratch = Scratch::new();
    let dict =
        "{'descr': '|b1', 'fortran_order': False, 'shape': (1, 1, 3), } # Written by soupstat";
    let header = format!("{dict:117}\n");
    scratch.write("a.npy", [b"\x93NUMPY\x01\0v\0", header.as_bytes(), &[1, 0, 1]].concat());
    assert_eq!(scratch.run("show --worlds a.npy --generations 1"), "* . *\n");
    scratch.run("export --size 4 --out a.npy");
    assert_eq!(array(&scratch, "a.npy").0, "20,4,4");
}

#[test]
fn a_replay_is_the_same_on_any_threads_and_when_it_streams() {
    let settings = "size 300x200 density 0.1 generations 50";
    let replay = Replay::new(&experiment(settings)).runs([3, 1]);
    let population =
        |frame: soupstat::Frame| (frame.run, frame.generation, frame.world.population());
    // 2,000 worlds of each run are too many to hold at once, so this replay streams.
    let streamed = replay.clone().generations((0..2000).chain([7])).map(population).unwrap();
    for threads in [1, 3] {
        let few = replay.clone().threads(threads).generations([1999, 7]).map(population).unwrap();
        assert_eq!(few, [streamed[1999], streamed[2000], streamed[4000], streamed[4001]]);
    }
    assert_eq!(streamed[7], (3, 7, stepped(settings, 3, 7).population()));
}

#[test]
fn show_can_save_without_printing() {
    let scratch = Scratch::new();
    assert_eq!(scratch.run("show --size 20 --generations 31 --quiet --save quiet.rle"), "");
    scratch.run("show --size 20 --generations 31 --save loud.rle");
    assert_eq!(scratch.read("quiet.rle"), scratch.read("loud.rle"));
}

#[test]
fn the_files_of_an_earlier_export_are_pointed_out() {
    let scratch = Scratch::new();
    assert_eq!(scratch.notes("export --size 5 --run 0:9 --out w"), "");
    assert!(scratch.notes("export --size 5 --run 0:19 --out w").contains("10 other .rle files"));
}
