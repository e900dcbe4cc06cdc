//! Images, arrays from images and tables of many worlds, given wherever a file can be given.

use soupstat::{Boundary, Experiment, Pattern, Size, World, Worlds};

use crate::common::Scratch;

/// The ways to give the file `w/a`.
const USES: [&str; 4] =
    ["show w/a", "--dry-run --pattern w/a", "--dry-run --worlds w/a", "--dry-run --worlds w"];

fn booleans(shape: &str, cells: usize) -> Vec<u8> {
    let dict = format!("{{'descr': '|b1', 'fortran_order': False, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\0", &[dict.len() as u8, 0][..], dict.as_bytes(), &vec![255; cells]].concat()
}

fn table(first: &str, name: impl Fn(usize) -> String, columns: usize) -> String {
    let names: String = (0..columns).map(|column| format!(",{}", name(column))).collect();
    let others = first.matches(',').count();
    let row = |id| format!("{id}{}\n", ",1".repeat(others + columns));
    format!("{first}{names}\n{}{}", row(0), row(1))
}

#[test]
fn what_is_no_pattern_is_refused_with_its_remedy() {
    let scratch = Scratch::new();
    let image = "PIL.Image.open(\"w";
    for (file, remedy) in [
        (&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..], image),
        (b"GIF89a\x03\0\x02\0", image),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", image),
        (b"BM\x46\0\0\0\0\0\0\0", image),
        (b"II*\0\x08\0\0\0", image),
        (b"RIFF\x1a\0\0\0WEBPVP8L", image),
        (b"P5\n# grey\n2 1\n255\n\0\xff", image),
        (b"P3 1 1 255 0 0 0", image),
        (b"\xfd7zXZ\0\0\x04", "packed with xz"),
        (table("id,delta", |n| format!("start_{n}"), 9).as_bytes(), "reshape(-1, 3, 3)"),
        (table("id", |n| format!("\"stop.{}\"", n + 1), 400).as_bytes(), "reshape(-1, 20, 20)"),
        (table("id", |n| format!("start_{n}"), 6).as_bytes(), "reshape(-1, HEIGHT, WIDTH)"),
        (table("id,steps", |n| format!("cell{n}"), 16).as_bytes(), "each row of this table"),
        (table("id", |n| format!("r{}c{}", n / 3, n % 3), 9).as_bytes(), "each row of this table"),
        (format!("My data\n\n{}", table("id", |n| format!("Start {n}"), 9)).as_bytes(), "each row"),
        (&booleans("2, 6, 6, 3", 216), "array[..., 0]"),
    ] {
        scratch.write("w/a", file);
        USES.iter().for_each(|words| scratch.refuses(words, remedy));
    }
}

#[test]
fn a_matrix_with_numbered_columns_is_still_one_world() {
    for (stem, has_note) in [("V", false), ("col_", false), ("Column", false), ("cell", true)] {
        let pattern = Pattern::read(table("id", |n| format!("{stem}{n}"), 9).as_bytes()).unwrap();
        assert_eq!(pattern.size().to_string(), "9x2");
        assert_eq!(pattern.notes().concat().contains("each row is a world"), has_note, "{stem}");
    }
}

#[test]
fn an_array_with_channels_is_a_stack_only_if_the_size_says_so() {
    let scratch = Scratch::new();
    for channels in [1, 3, 4] {
        scratch.write("w/a", booleans(&format!("12, 10, {channels}"), 120 * channels));
        let readings = format!("12 worlds of {channels}x10, or an image");
        for words in ["--dry-run", "--size 100", "show", "export --out o.npy"] {
            scratch.refuses(&format!("{words} --worlds w/a"), &readings);
        }
        USES.iter().for_each(|words| scratch.refuses(words, "array[..., 0]"));

        let job = format!("--worlds w/a --size {channels}x10 --no-plot --out o{channels}");
        assert_eq!(scratch.notes(&job), "");
        assert_eq!(scratch.rows(&format!("o{channels}/runs.csv")).len(), 12);
        assert!(scratch.run(&format!("run o{channels} --no-plot")).contains("already there"));
    }
    for (shape, cells) in [("12, 3, 3", 108), ("12, 10, 5", 600), ("10, 3", 30)] {
        scratch.write("w/a", booleans(shape, cells));
        assert_eq!(scratch.notes("--dry-run --worlds w/a"), "", "{shape}");
    }
}

#[test]
fn the_library_doubts_narrow_worlds_only_from_an_array() {
    let scratch = Scratch::new();
    scratch.write("a.npy", booleans("12, 10, 3", 360));
    let of_array = Experiment::builder().worlds(Worlds::from_path(scratch.path("a.npy")).unwrap());
    assert!(of_array.clone().build().unwrap_err().to_string().contains("or an image"));
    assert_eq!(of_array.size(3, 10).build().unwrap().runs(), 12);

    let narrow = vec![World::new(Size::new(3, 10).unwrap(), Boundary::Dead); 12];
    let of_worlds = Experiment::builder().worlds(Worlds::new(narrow).unwrap());
    assert_eq!(of_worlds.build().unwrap().runs(), 12);
}

#[test]
fn a_raw_bitmap_has_the_cells_of_the_plain_one() {
    let scratch = Scratch::new();
    let shown = |file: &[u8]| {
        scratch.write("a", file);
        scratch.run("show a --generations 1")
    };
    for (width, header_end) in [(1, "\n"), (8, " "), (13, "# note\n"), (64, "\n"), (131, "\n")] {
        // The first byte looks like white space, and the bits past the width are not all zero.
        let row_bytes = usize::div_ceil(width, 8);
        let raster: Vec<_> = (0..3 * row_bytes).map(|at| (10 + 149 * at) as u8).collect();
        let bit =
            |at: usize| raster[at / width * row_bytes + at % width / 8] >> (7 - at % width % 8);
        let digits: String = (0..3 * width).map(|at| (bit(at) & 1).to_string()).collect();
        let raw = [format!("P4\n# made up\n{width} 3{header_end}").as_bytes(), &raster].concat();
        assert_eq!(shown(&raw), shown(format!("P1 {width} 3 {digits}").as_bytes()), "{width}");
    }
    for (file, cause) in [
        (&b"P4 4 3\n\x60\x90"[..], "cut off"),
        (b"P4 4 1\n\x60P4 4 1\n\x60", "more bytes"),
        (b"P4 4 2\r\n\x60\x20", "binary mode"),
        (b"P4 40000 1\n", "out of range"),
    ] {
        scratch.write("a", file);
        scratch.refuses("show a", cause);
    }
}

#[cfg(unix)]
#[test]
fn a_control_character_in_a_folders_name_does_not_reach_an_svg() {
    let scratch = Scratch::new();
    let folders = ["a\u{1}b", "c\u{1b}d\u{ffff}"];
    for (seed, folder) in folders.iter().enumerate() {
        scratch.run(&format!("--size 8 --generations 9 --seed {seed} --no-plot --out {folder}"));
    }
    for chart in ["population", "ranking", "histogram"] {
        scratch.run(&format!("plot {} --chart {chart} --out o.svg", folders.join(" ")));
        let svg = scratch.read("o.svg");
        assert!(svg.contains("a b") && svg.contains("c d"), "{chart}");
        assert!(!svg.contains(|c: char| c.is_control() && c != '\n' || c == '\u{ffff}'), "{chart}");
    }
}
