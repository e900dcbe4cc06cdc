//! `show`, where its output is not a terminal.

use std::fs::File;
use std::io::Read;
use std::process::Stdio;

use crate::common::{Scratch, number};

const LESSON: &str = "show infinite --size 10x10 --at 2,2";

fn frame(cells: &[(usize, usize)]) -> String {
    let row = |y| {
        (0..10)
            .map(|x| if cells.contains(&(x, y)) { "*" } else { "." })
            .collect::<Vec<_>>()
            .join(" ")
    };
    (0..10).map(|y| row(y) + "\n").collect()
}

#[test]
fn the_lesson_comes_out() {
    let scratch = Scratch::new();
    let frames = [
        frame(&[
            (3, 1),
            (2, 2),
            (3, 2),
            (2, 3),
            (4, 3),
            (6, 3),
            (3, 4),
            (4, 4),
            (5, 4),
            (6, 4),
            (3, 5),
            (4, 5),
            (6, 5),
            (7, 5),
            (4, 6),
        ]),
        frame(&[
            (2, 1),
            (3, 1),
            (2, 2),
            (4, 2),
            (2, 3),
            (6, 3),
            (2, 4),
            (6, 5),
            (7, 5),
            (3, 6),
            (4, 6),
            (5, 6),
        ]),
        frame(&[
            (2, 1),
            (3, 1),
            (1, 2),
            (2, 2),
            (1, 3),
            (2, 3),
            (6, 4),
            (7, 4),
            (3, 5),
            (4, 5),
            (5, 5),
            (6, 5),
            (4, 6),
            (5, 6),
            (6, 6),
            (4, 7),
        ]),
    ];
    assert_eq!(scratch.run(&format!("{LESSON} --start 1 --generations 3")), frames.join("\n\n"));
    let last = frame(&[
        (7, 4),
        (8, 4),
        (2, 5),
        (3, 5),
        (6, 5),
        (9, 5),
        (2, 6),
        (3, 6),
        (7, 6),
        (9, 6),
        (8, 7),
    ]);
    assert_eq!(
        scratch.run(&format!("{LESSON} --start 31 --generations 19 --every 10")),
        [&*last; 2].join("\n\n")
    );
}

#[test]
fn frames_on_the_plane_cover_all_that_is_shown() {
    let frames = Scratch::new().run("show BLINKER --generations 2");
    assert_eq!(frames, ". . .\n* * *\n. . .\n\n\n. * .\n. * .\n. * .\n");
}

#[test]
fn a_replay_counts_up_to_its_rows() {
    let scratch = Scratch::new();
    scratch.run("--size 70x9 --synchrony 1,0.7 --noise 0,0.02 --runs 6 --generations 50 --seed random --out o");
    let rows = scratch.rows("o/populations.csv");
    for condition in 0..4 {
        let frames = scratch.run(&format!("show --from o --condition {condition} --run 5"));
        let recorded = rows
            .iter()
            .filter(|row| row["run"] == "5" && row["condition"] == condition.to_string());
        assert!(
            frames
                .split("\n\n\n")
                .map(|frame| frame.matches('*').count() as f64)
                .eq(recorded.map(|row| number(row, "population")))
        );
    }
    scratch.refuses("show --from o --run 6", "no run 6");
    scratch.refuses("show --from o --condition 4", "no condition 4");
    scratch.refuses("show --from o --seed 2", "--seed");
}

#[test]
fn a_saved_world_goes_on_as_the_original() {
    let scratch = Scratch::new();
    for world in [
        "--size 21x14 --boundary torus --rule highlife",
        "--size 90x7 --density 0.2",
        "acorn",
        "--density 0 --size 4",
    ] {
        scratch.run(&format!("show {world} --generations 33 --every 10 --save w.rle"));
        let expected = scratch.run(&format!("show {world} --start 30 --generations 40"));
        assert_eq!(scratch.run("show w.rle --generations 40"), expected, "{world}");
    }
    scratch.run(&format!("{LESSON} --generations 32 --save w.cells"));
    assert_eq!(
        scratch.run("show w.cells --size 10 --generations 1"),
        scratch.run(&format!("{LESSON} --start 31 --generations 1"))
    );
    scratch.write("far.rle", "3o$o$bo32000$32765b3o$32767bo$32766bo!");
    assert!(
        scratch
            .notes("show far.rle --start 40 --generations 1 --save wide.rle")
            .contains("nothing is printed")
    );
    assert!(scratch.read("wide.rle").contains("rule = B3/S23"));
    scratch.write("mine.rle", "3o!");
    scratch.refuses("show mine.rle --save mine.rle", "not written by soupstat");
    scratch.refuses("show --save w.txt", ".rle or .cells");
}

#[test]
fn pictures_hold_the_printed_frames() {
    let (scratch, show) = (Scratch::new(), "show --size 11x7 --start 2 --generations 9 --every 4");
    scratch.run(&format!("{show} --gif w.gif --frames frames --scale 3 --delay 0.2"));
    let mut gif =
        gif::DecodeOptions::new().read_info(File::open(scratch.path("w.gif")).unwrap()).unwrap();
    assert_eq!((gif.width(), gif.height(), gif.repeat()), (33, 21, gif::Repeat::Infinite));
    for (frame, name) in
        scratch.run(show).split("\n\n\n").zip(["gol0002.png", "gol0006.png", "gol0010.png"])
    {
        let cells: Vec<&str> = frame.split_whitespace().collect();
        let is_black = |pixel: usize| cells[pixel / 99 * 11 + pixel % 33 / 3] == "*";
        let picture = gif.read_next_frame().unwrap().unwrap();
        assert!(
            picture.delay == 20
                && picture.buffer.iter().map(|&index| index == 1).eq((0..693).map(is_black))
        );

        let mut png =
            png::Decoder::new(std::io::Cursor::new(scratch.files("frames")[name].clone()));
        png.set_transformations(png::Transformations::EXPAND);
        let mut greys = [0; 693];
        png.read_info().unwrap().next_frame(&mut greys).unwrap();
        assert!(greys.iter().map(|&grey| grey == 0).eq((0..693).map(is_black)));
    }
    assert!(gif.read_next_frame().unwrap().is_none());
    scratch.refuses("show --size 1000x2 --gif big.gif --scale 100", "--scale 65");
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let scratch = Scratch::new();
    let mut child = scratch
        .command("show --generations 1e8")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn a_files_rule_applies_unless_a_flag_overrides_it() {
    let scratch = Scratch::new();
    scratch.write("p", "x = 2, y = 1, rule = B2/S:P4,3\n2o!");
    let second = |flags: &str| {
        let mut command = scratch.command(&format!("show - --start 1 --generations 1 {flags}"));
        crate::common::text(
            &command.stdin(File::open(scratch.path("p")).unwrap()).output().unwrap().stdout,
        )
    };
    assert_eq!(second(""), ". * * .\n. . . .\n. * * .\n");
    assert_eq!(second("--rule B/S1 --size 2x1"), "* *\n");
}
