//! Pattern files, as people really have them.

use std::io::Write;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use soupstat::{Boundary, Experiment, Pattern, Rule, Simulation, Size, World};

use crate::common::Scratch;

/// Pattern files that all hold a glider, with a lone cell two rows below it.
const SAMPLES: &[&str] = &[
    "#N name\n#C x = 9\nx = 4, y = 5, rule = B3/S23\nbo$2bo$3o2$3bo!\n",
    "x = 4, y = 5, h = 10, v = -4, rule = B3/S23\nbo$2bo$3o2$3bo!\n",
    "cell size = 2.5; x=4 y=5 rule=B3/S23 by=a viewer, x0=1\nbo$2bo$3o2$3bo!\n",
    "x=1,y=1\n.A$2.A$3A2$3.A!and then $ some text",
    "bo$2b\no$3o\n\n2$3bo",
    "#r 23/3\nX = 4 , Y = 5\nb o $ 2bo$ooo$$bbbo!",
    "!Name: x = $3\n.O\n..O\nOOO\n\n...O\n",
    "\n.*..\n..*.\n***.\n....\n...*\n\n",
    ". * . . \n. . * . \n* * * . \n. . . . \n. . . * \n",
    ". * . .\n\n. . * .\n\n* * * .\n\n. . . .\n\n. . . *\n",
    "#Life 1.05\n#D text\n#N\n#P -1 -1\n.*\n..*\n***\n#P 2 3\n*\n",
    "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n2 3\n",
    "1 0\n2 1\n0 2\n1 2\n2 2\n3 4\n",
    "x,y\n1,0\n2,1\n0,2\n1,2\n2,2\n3,4\n",
    "0100\n0010\n1110\n0000\n0001\n",
    "# numpy\n0.0e+00 1.0e+00\n0 0 1\n1 1 1\n0\n0 0 0 1\n",
    "[[0. 1. 0. 0.]\n [0. 0. 1.\n  0.]\n [1. 1. 1. 0.]\n [0. 0. 0. 0.]\n [0. 0. 0. 1.]]",
    "array([[False, True], [False, False, True], [True, True, True], [], [0, 0, 0, 1]], dtype=int8)",
    "universe = [\n  [0, 1, 0, 0], # top\n  [0, 0, 1, 0],\n  [1, 1, 1, 0],\n  [0, 0, 0, 0],\n  [0, 0, 0, 1],\n]\n",
    "     [,1] [,2]\n[1,] 0 1\n[2,] 0 0\n[3,] 1 1\n[4,] 0 0\n[5,] 0 0\n     [,3] [,4]\n[1,] 0 0\n[2,] 1 0\n[3,] 1 0\n[4,] 0 0\n[5,] 0 1\n",
    "\"\",\"V1\",\"V2\",\"V3\",\"V4\"\n\"1\",0,1,0,0\n\"2\",0,0,1,0\n\"3\",1,1,1,0\n\"4\",0,0,0,0\n\"5\",0,0,0,1\n",
    "\"V1\" \"V2\" \"V3\"\n\"1\" FALSE TRUE FALSE\n\"2\" 0 0 1\n\"3\" 1 1 1\n\"4\" 0 0 0\n\"5\" 0 0 0 1\n",
    ",0,1,2,3\n0,0,1,0,0\n1,0,0,1,0\n2,1,1,1,0\n3,0,0,0,0\n4,0,0,0,1\n",
    "0,1,2,3\n0,1,0,0\n0,0,1,0\n1,1,1,0\n0,0,0,0\n0,0,0,1\n",
    "sep=;\n0,0;1,0\n0;0;1\n1;1;1;\n0\n0;0;0;1\n",
    "\t1\n\t\t1\n1\t1\t1\n\t\t\t\n\t\t\t1\n",
    "My pattern,,,\n,1,,\n,,1,\n1,1,1,\n,,,\n,,,1\n",
    "x = 4, y = 5\nbx$2by$xoy2$3bx!",
    "x = 4, y = 5, rule = LifeHistory\nBAD$.DC$AECB$4B$3.A!",
    "#Life 1.05\n#P 7 7\n.*\n\n..*\n***\n.\n...*\n",
    "P1\n# made up\n4 5\n010000\n1011100000 0001\n",
    "# A glider\n5\n4\n-X--\n--X-\nXXX-\n----\n---X\n",
    "Generation 1:\n5 4\n_@__\n__@_\n@@@_\n____\n___@\n",
    "#########\n# Title #\n#########\n.#..\n..#.\n###.\n....\n...#\n",
    " #\n  #\n###\n\n   #\n",
    "  █\n    █\n█ █ █\n\n      █\n",
    "□ ■ □ □\n□ □ ■ □\n■ ■ ■ □\n□ □ □ □\n□ □ □ ■\nThe end\n",
    ",#,,\n,,#,\n#,#,#,\n,,,\n,,,#\n",
    ";A;B;C;D\nrow1;;x;;\nrow2;;;x;\nrow3;x;x;x;\nrow4;;;;\nrow5;;;;x\n",
    "4,5,,\n0,1,0,0\n0,0,1,0\n1,1,1,0\n0,0,0,0\n0,0,0,1\n",
    "rows = 5\ncols = 4\nfalse true false false\nfalse false true false\ntrue true true false\nfalse false false false\nfalse false false true\n",
    "int world[5][4] = {\n  {0,1,0,0}, // top\n  {0,0,1,0},\n  {1,1,1,0},\n  {0,0,0,0},\n  {0,0,0,1}\n};\n",
    "[\".#..\", \"..#.\", \"###.\", \"....\", \"...#\"]",
    "[[' ', '#'], [' ', ' ', '#'], ['#', '#', '#'], [' '], [' ', ' ', ' ', '#']]",
    "sep=;\nstate;Y;X\n1;0;1\n0;0;2\n1;1;2\n;;\n1;2;0\n1;2;1\n1;2;2\n1;4,0;3,0\n",
    "\"row\" \"col\"\n\"1\" 1 2\n\"2\" 2 3\n\"3\" 3 1\n\"4\" 3 2\n\"5\" 3 3\n\"6\" 5 4\n",
    ",pos_y,pos_x,colour\n0,0.0,1.0,red\n1,1.0,2.0,red\n4,2.0,0.0,red\n5,2.0,1.0,red\n6,2.0,2.0,red\n9,4.0,3.0,red\n",
    "# row col\n0.0e+00 1.0e+00\n1 2\n2 0\n2 1\n2 2\n4 3\n",
    "     row col\n[1,]   1   2\n[2,]   2   3\n[3,]   3   1\n[4,]   3   2\n[5,]   3   3\n[6,]   5   4\n",
    "Six cells\n6\n1 0\n2 1\n0 2\n1 2\n2 2\n3 4\n",
    "1,0,1\n2,1,1\n0,2,1\n1,2,1\n2,2,1\n3,4,1\n",
    "cells = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2), (3, 4)}",
    "{\"live\": [[1, 0], [2, 1], [0, 2], [1, 2], [2, 2], [3, 4]]}",
    "[{\"y\":0,\"x\":1},{\"y\":1,\"x\":2},{\"y\":2,\"x\":0},{\"y\":2,\"x\":1},\n{\n\"x\": 2,\n\"y\": 2\n},{\"y\":4,\"x\":3}]",
];

fn cells(bytes: &[u8]) -> soupstat::Result<Vec<(i64, i64)>> {
    let mut world = World::new(Size::new(1, 1)?, Boundary::Plane);
    world.place(&Pattern::read(bytes)?, 0, 0)?;
    Ok(world.live_cells().collect())
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut zip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    zip.write_all(bytes).unwrap();
    zip.finish().unwrap()
}

#[test]
fn every_format_reads_alike_however_it_was_saved() {
    for sample in SAMPLES {
        for bytes in [
            sample.as_bytes().to_vec(),
            format!("\u{feff}{}", sample.replace('\n', "\r\n")).into(),
            sample.replace('\n', "\r").into(),
            format!("\u{feff}{sample}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
            [b"#C caf\xe9\n\n", sample.as_bytes()].concat(),
            gzip(sample.as_bytes()),
        ] {
            let read = cells(&bytes).unwrap_or_else(|error| panic!("{sample}: {error}"));
            assert_eq!(read, [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2), (3, 4)], "{sample}");
        }
    }
}

#[test]
fn small_tables_are_not_misread() {
    let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
    for (file, expected) in [
        ("\t1\t\n\t\t1\n1\t\t\n", &[(1, 0), (2, 1), (0, 2)][..]),
        ("\t1\t1\n1\t\t1\n", &[(1, 0), (2, 0), (0, 1), (2, 1)]),
        ("\t0 1 0\n\t0 0 1\n\t1 1 1\n", &glider),
        ("0,1\n0,0,1\n1,1,1\n", &glider),
        ("0 1\n0 0 1\n1 1 1\n", &glider),
        ("[0 1 0\n 0 0 1\n 1 1 1]", &glider),
        ("[0 1 0; 0 0 1;\n 1 1 1]", &glider),
        ("row,a,b\n0,1,1\n1,0,1\n", &[(0, 0), (1, 0), (1, 1)]),
        (",0,1,2\n0,,,\n1,1.0,,\n", &[(0, 0)]),
        ("   0  1\n0  1  1\n1  0  1\n", &[(0, 0), (1, 0), (1, 1)]),
        (",0,1\n0,1,1\n1,0,1\n2,0,0\n", &[(0, 0), (1, 0), (1, 1)]),
        ("1 11\n 1\n", &[(0, 0), (2, 0), (3, 0), (1, 1)]),
        ("3\n2\n1..\n.11\n", &[(0, 0), (1, 1), (2, 1)]),
        ("3\n1\n1;1;1\n", &[(0, 0), (1, 0), (2, 0)]),
        ("3\n3\nA glider\n010\n001\n111\n", &glider),
        ("Generation 0\n101\n", &[(0, 0), (2, 0)]),
        (",0,1\n0,,\n1,1.0,\n", &[(0, 0)]),
        ("[\"  #\", \"#  \"]", &[(2, 0), (0, 1)]),
        ("[\"001\", \"000\", \"001\"]", &[(0, 0), (0, 2)]),
        ("row,col\n0;0\n0;2\n", &[(0, 0), (2, 0)]),
        ("0;1.0\n1;0.0\n2;1.0\n", &[(0, 0), (0, 2)]),
        ("```text\n#.\n.#\n```\n", &[(0, 0), (1, 1)]),
        ("(2; 5)\n(3; 6)\n;\n", &[(0, 0), (1, 1)]),
        ("1;1;1;\n;;;\n", &[(0, 0), (1, 0), (2, 0)]),
        ("6,8,\n5,7,\n", &[(0, 0), (1, 1)]),
        ("5,0\n6,0\n6,2\n", &[(0, 0), (1, 0), (1, 2)]),
        ("x,y\n0.0,1.0\n-2.0,1.0\n", &[(0, 0), (2, 0)]),
    ] {
        assert_eq!(cells(file.as_bytes()).expect(file), expected, "{file}");
    }
}

#[test]
fn a_bounded_grid_centres_the_header_as_golly_does() {
    let pattern = Pattern::read(&b"x = 10, y = 3, rule = B3/S23:P13,6\n$3bo2$o!"[..]).unwrap();
    let experiment = Experiment::builder().pattern(pattern).build().unwrap();
    let world = Simulation::new(&experiment, 0, 0).unwrap().world();
    assert_eq!(world.live_cells().collect::<Vec<_>>(), [(4, 3), (1, 5)]);
}

/// The live cells of generation 0, with settings as `key value key value`.
fn placed(file: &str, settings: &str) -> Vec<(i64, i64)> {
    let mut builder = Experiment::builder().pattern(Pattern::read(file.as_bytes()).expect(file));
    for pair in settings.split_whitespace().collect::<Vec<_>>().chunks(2) {
        builder = builder.set(pair[0], pair[1]).unwrap();
    }
    Simulation::new(&builder.build().expect(file), 0, 0).unwrap().world().live_cells().collect()
}

#[test]
fn a_file_places_its_cells() {
    for (file, settings, expected) in [
        ("#Life 1.06\n2 -3\n", "", (2, -3)),
        ("#Life 1.06\n2 -3\n", "size 11x8", (7, 1)),
        ("#Life 1.06\n2 -30\n", "size 11x8", (5, 4)),
        ("#Life 1.05\n#R23/36:T11,8\n#P -2 1\n.*\n", "", (4, 5)),
        ("x = 0, y = 0, rule = B3/S23:P11,8\n$2bo!", "", (2, 1)),
        ("x = 12, y = 2, rule = B3/S23:T11,8\n$2bo!", "", (2, 1)),
        ("row,col\n1,9\n", "size 11x8", (9, 1)),
        ("row,col\n9,1\n", "size 11x8", (5, 4)),
        ("row,col\n1,9\n", "size 11x8 at 0,0", (0, 0)),
        ("X,,,\n,,,\n,,,\n", "size 4x3", (0, 0)),
        ("   \n   \n  #\n", "size 3x3", (2, 2)),
        ("10\n10\n1000000000\n0000000000\n", "size 10x2", (0, 0)),
    ] {
        assert_eq!(placed(file, settings), [expected], "{file} {settings}");
    }
}

#[test]
fn a_files_rule_is_read_as_golly_does() {
    for (file, rule) in [
        ("#Life 1.05\n#R23/36\n*\n", "B36/S23"),
        ("#Life 1.05\n#R B234\n*\n", "B234/S"),
        ("#Life 1.05\n#Random soup\n*\n", "B3/S23"),
        ("#r23/36\no!", "B36/S23"),
        ("x = 1, y = 1, h = 1, rule = B36/S23, v = 2\no!", "B36/S23"),
        ("x = 1, y = 1, rule = B36/S23:T9, 8, v = 2\no!", "B36/S23"),
        ("x = 1, y = 1, rule = Day & Night v=2\no!", "B3678/S34678"),
        ("x = 1, y = 1, rule = S23\no!", "B/S23"),
        ("A title\n#R B2/S\n5 5\n", "B2/S"),
        ("#R wrote this\n5 5\n", "B3/S23"),
    ] {
        let experiment = Experiment::builder().pattern(Pattern::read(file.as_bytes()).expect(file));
        let simulation = Simulation::new(&experiment.build().unwrap(), 0, 0).unwrap();
        assert_eq!(simulation.rule().to_string(), rule, "{file}");
    }
}

/// Draws the bounding box of the live cells, with `/` between its rows.
fn drawn(pattern: &Pattern) -> String {
    let mut world = World::new(pattern.size(), Boundary::Dead);
    world.place(pattern, 0, 0).unwrap();
    world.to_string().trim_end().replace(' ', "").replace('\n', "/")
}

#[test]
fn a_doubtful_reading_gets_a_note_and_a_sure_one_none() {
    for (file, expected, note) in [
        ("....\n####\n", "****", ""),
        ("##\n##\n", "**/**", ""),
        (",X,\nX,,X\n", ".*./*.*", ""),
        ("2 3\n1 0 1\n0 1 1\n", "*.*/.**", ""),
        ("My world\n0 1 1\n1 0 1\n", ".**/*.*", ""),
        ("col,row\n0,0\n1,1\n", "*./.*", ""),
        ("x,y,alive\n0,0,1\n1,0,0\n1,1,1\n", "*./.*", ""),
        ("\"1,0\",\"0,0\",\"1,0\"\n", "*.*", ""),
        ("1,1\n1,1\n", "**/**", ""),
        ("A,B,C,D,E,F,G,H,I\n1,0,0,0,0,0,0,0,1\n", "*.......*", ""),
        ("#\n0 0 0\n0 0 0\n", ".", "empty"),
        ("x,y\n", ".", "empty"),
        ("x = 1, y = 1, rule = B03/S23\no!", "*", "Golly"),
        ("x = 2, y = 9\n2o$o", "**/*.", "cut off"),
        ("x = 2, y = 1, rule = LifeHistory\nAF!", "*", "state F"),
        ("#Life 1.05\n*\n\n*\n", "*/*", "not a dead row"),
        ("[(1, 0), (1, 1)]", "*/*", "not as a matrix"),
        ("5 2\n5 3\n", "*/*", "row,col"),
        ("4 4\n2 3\n3 3\n", "**./..*", "--size 4x4"),
        ("0,1\n2,1\n2,2\n", "*.*/..*", "column numbers"),
        ("index,a,b\n1,1,1\n2,0,1\n3,1,0\n", "**/.*/*.", ""),
        ("x,y,alive\n1,1,1\n2,0,1\n3,1,0\n", ".*/*.", ""),
        ("\"1\",1,1\n\"2\",0,1\n\"3\",1,0\n", "**/.*/*.", ""),
        ("1,1.0,1.0\n2,0.0,1.0\n3,1.0,0.0\n", "**/.*/*.", ""),
        ("x,y,z\n0,1,0\n1,0,0\n", ".*/*.", "ignored: z"),
        ("w,x,y,z\n0,1,1,1\n1,0,1,0\n", ".***/*.*.", "as a matrix"),
        ("(row, col)\n(1, 2)\n(2, 2)\n", "*/*", ""),
        ("# row, col\n[(1, 0), (1, 1)]\n", "**", ""),
        ("0,True,True\n1,False,True\n", "**/.*", ""),
        ("3 2 100\n1 0 1\n0 1 0\n", "*.*/.*.", ""),
        (",,\n,1,2\n,2,2\n", "**", "row,col"),
        ("0,1,2\n5,5,1\n6,5,1\n", "**", "labels"),
        ("0 2\n-1 -1\n", "*./../../.*", "ends the list"),
        ("x,y,v\n5,5,1\n6,5,0\n", "*", "\"v\""),
        ("x,y,age\n5,5,7\n", "*", "ignored: age"),
        ("\"\",\"row\",\"col\"\n\"1\",1,1\n", "*", "as in R"),
        ("9 9\n.O\nO.\n", ".*/*.", "are 2x2"),
        ("10\n1111111111\n", "**********", "as a size"),
        ("* *\n* *\n", "**/**", "space between"),
        ("#     #\n  # #\n", "*..*/.**.", "space between"),
        ("██\n  ██\n", "**../..**", "in pairs"),
        ("# Title\n#\n.#.\n#.#\n", ".*./*.*", "border"),
        ("# Title\n###\n", "***", "as live cells"),
        ("###\n.O.\n", "*", "as a comment"),
        ("O.\n\n.O\n", "*./../.*", "dead row"),
        ("m = matrix(c(1,0,1,1,0,1), nrow = 2)", "*.**.*", "one row"),
    ] {
        let pattern = Pattern::read(file.as_bytes()).expect(file);
        let notes = pattern.notes().join("\n");
        assert_eq!(drawn(&pattern), expected, "{file}");
        assert!(notes.contains(note) && notes.is_empty() == note.is_empty(), "{file}: {notes}");
    }
}

#[test]
fn a_numpy_world_is_a_pattern() {
    let npy = |shape: &str| {
        let dict = format!("{{'descr': '|b1', 'fortran_order': False, 'shape': ({shape}), }}\n");
        [b"\x93NUMPY\x01\0", &[dict.len() as u8, 0][..], dict.as_bytes(), &[0, 0, 1, 0, 1, 1]]
            .concat()
    };
    let scratch = Scratch::new();
    for file in [npy("2, 3"), npy("1, 2, 3"), gzip(&npy("2, 3"))] {
        scratch.write("w.npy", file);
        assert_eq!(scratch.run("show w.npy --size 3x2 --generations 1"), ". . *\n. * *\n");
    }
    scratch.write("stack.npy", npy("2, 1, 3"));
    scratch.refuses("show stack.npy", "--worlds");
}

#[test]
fn an_apgcode_is_a_name() {
    assert_eq!(drawn(&Pattern::named("xs6_696").unwrap()), ".*./*.*/*.*/.*.");
    let scratch = Scratch::new();
    scratch.run("--pattern xp15_4r4z4r4 --generations 300 --no-plot --out o");
    assert_eq!(scratch.rows("o/runs.csv")[0]["period"], "15");
    scratch.refuses("show xs5_33", "spells 4 cells");
    scratch.refuses("show loaf", "one of diehard, boat");
    scratch.write("xs4_33", "3o!");
    assert_eq!(scratch.run("show xs4_33 --generations 1"), "* * *\n");
}

#[test]
fn a_wide_sparse_pattern_runs_on_the_plane_and_is_saved() {
    let scratch = Scratch::new();
    scratch.write("wide.rle", "3o5000000b2o$5000003b2o70000$bo$2bo$3o!");
    scratch.run("--pattern wide.rle --generations 9 --no-plot --out o");
    assert_eq!(scratch.rows("o/runs.csv")[0]["final_population"], "12");
    scratch.run("show --from o --start 4 --generations 1 --save later.rle");
    assert!(scratch.read("later.rle").starts_with("#CXRLE Pos=0,0 Gen=4\n"));
    assert!(scratch.read("later.rle").ends_with("\n3o5000000b2o$5000003b2o70001$2bo$3bo$b3o!\n"));
    scratch.run("show later.rle --generations 1 --save again.rle");
    assert_eq!(scratch.read("again.rle"), scratch.read("later.rle").replace("Gen=4", "Gen=0"));
    scratch.refuses("show wide.rle --size 32768", "5000005x70004 pattern does not fit");
    assert!(
        scratch.notes("show --rule B0/S8 --size 4 --generations 1 --save b0.rle").contains("Golly")
    );
}

#[test]
fn broken_and_ambiguous_files_name_their_cause() {
    for (file, cause) in [
        ("", "nothing"),
        ("x = 3, y = 3\nbo$2bz$3o!", "line 2, column 6"),
        ("x = 3, y = 1\n2AB!", "state above A"),
        ("x = 3, y = 1\npA!", "state above A"),
        ("x = 3, y = 3\nbo$2", "cut off"),
        ("x = 1, y = 1, rule = B2/S/C3\no!", "Generations"),
        ("[M2] (golly 3.3)\n#R B3/S23\n", "Macrocell"),
        ("99999999999999999999o!", "limit"),
        ("o900000000b900000000bo!", "limit"),
        ("900000000o!", "limit"),
        ("#CXRLE Pos=999999999,0\n9bo!", "limit"),
        ("#Life 1.06\n0 0\n0 99999999999\n", "line 3, column 1"),
        ("#Life 1.06\n0 0\n0 x\n", "line 3, column 3"),
        ("#CXRLE Pos=9223372036854775807,0\nbo!", "limit"),
        (".O\n..X\n", "line 2, column 3"),
        ("#..\n.O.\n", "# starts a comment"),
        (" .O\n  O\nOOO\n", "indented"),
        ("XOX\nOOX\n", "both 'X' and 'O'"),
        ("o*o\n**o\n", "both 'o' and '*'"),
        ("X,O\nO,X\n", "both 'X' and 'O'"),
        (".0.\n000\n", "both '.' and '0'"),
        (",Y,Y\nY,,\n,,\n", "\"Y\" is not a cell"),
        (".##.\n#.Q#\n.##.\n", "line 2, column 3"),
        (".AB.\n.OO.\n", "line 1, column 2"),
        ("P1\n2 2\n0 1 1\n", "cut off"),
        ("P1\n2 1\n0 1 1\n", "more than"),
        ("P2\n2 1\n255\n0 255\n", "which colour is alive"),
        ("x,y\n1,2\n3,\n", "line 3"),
        ("x,y\n1,2.5\n", "whole number"),
        ("x;y\n1,000;2\n", "thousands"),
        ("x,y\n1,2,0\n", "no column"),
        ("x,y,alive\n1,2,3\n", "not a cell"),
        ("gen,x,y\n0,5,5\n1,6,5\n", "a second gen"),
        ("[(0, 5), [1, 5], [2, 5]]", "different kinds"),
        ("{\"cells\": [{\"a\": 1, \"b\": 2}]}", "JSON"),
        ("0 1 0\n[1 1 1]\n", "expected ["),
        ("<4, 5>\n5, 5\n", "line 1, column 1"),
        ("Just some words\n", "no pattern found"),
        (". *\n* .\n\n\n* .\n. *\n", "second frame"),
        ("0,1,0\n0,2,0\n", "line 2, column 3"),
        ("0,1,x\n0,1,0\n", "line 1, column 5"),
        ("0 1\n1 0\n", "could be"),
        ("0,0\n1,0\n2,0\n", "could be"),
        ("1,1,1\n2,0,1\n3,1,0\n", "a list of x, y and state, or a matrix with an index"),
        ("0 1 1\n1 0 1\n2 1 1\n", "a list of x, y and state, or a matrix with an index"),
        ("a;b;c\n1;1;1\n2;0;1\n3;1;0\n", "or a matrix with an index"),
        ("1.0,1.0,1.0\n2.0,0.0,1.0\n3.0,1.0,0.0\n", "or a matrix with an index"),
        ("\"1\",\"1\",\"1\"\n\"2\",\"0\",\"1\"\n\"3\",\"1\",\"0\"\n", "or a matrix with an index"),
        ("1,5,1\n2,7,1\n3,9,0\n", "or a list of x and y with an index"),
        ("x = 3, y = 1, rules = B36/S23\n3o!", "write rule ="),
        ("x = 3, y = 1, h = 2, B36/S23\n3o!", "write rule ="),
        ("x = 3, y = 1, h = 2 3o!", "on a line of their own"),
        ("x = 3, y = one\n3o!", "expected a header like"),
        ("1,1,1\n#N/A,0,1\n", "line 2, column 1"),
        ("[[0, 1],\n [1, 0],\n", "never closed"),
        (".o.\n..o\nooo!\n", "line 3, column 4"),
        ("Glider\nx = 3, y = 3\nbo$2bo$3o!", "line 1, column 1"),
        ("  0 1 ... 9\n0 1 1 ... 0\n", "save it whole"),
        ("[[0 1 ... 0]\n [1 1 ... 0]]", "..."),
        ("[[[0, 1]], [[1, 0]]]", "one whole matrix"),
        ("[[0, 1], [1, 0", "never closed"),
        ("\u{7f}ELF\u{2}\0\0", "not a text file"),
    ] {
        let message = cells(file.as_bytes()).expect_err(file).to_string();
        assert!(message.contains(cause), "{file}: {message}");
    }
    let unmarked: Vec<u8> = SAMPLES[0].encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert!(cells(&unmarked).unwrap_err().to_string().contains("in UTF-8"));
    let bomb = gzip(&vec![b'.'; 1 << 20]).repeat(10_000);
    assert!(cells(&bomb).unwrap_err().to_string().contains("limit"));
}

#[test]
fn a_file_with_two_readings_is_refused_and_both_are_named() {
    let (matrix, pairs, triples) = ("a matrix", "a list of x and y", "a list of x, y and state");
    let (indexed_matrix, indexed_pairs) =
        ("a matrix with an index", "a list of x and y with an index");
    let numbered_pairs = "a list of x and y with column numbers and an index";
    for (file, first, second) in [
        ("[[1, 0], [1, 1]]", matrix, pairs),
        ("2\n1\n1;1\n", matrix, pairs),
        ("1;1;\n;;\n", matrix, pairs),
        ("0,0\n0,1\n1,0\n1,1\n", matrix, pairs),
        ("0,1\n1,1\n1,1\n", matrix, "a matrix with column numbers"),
        ("0,0\n1,0\n2,0\n", pairs, indexed_matrix),
        ("1,0,0\n2,1,0\n", triples, indexed_matrix),
        ("0,5,1\n1,6,1\n2,7,1\n", triples, indexed_pairs),
        ("0,1,2\n1,5,5\n2,6,5\n", indexed_pairs, numbered_pairs),
    ] {
        let message = cells(file.as_bytes()).expect_err(file).to_string();
        assert!(message.contains(&format!("could be {first}, or {second};")), "{file}: {message}");
        // Each header that the message offers must settle the doubt.
        for advice in message.split("put the header ").skip(1) {
            let (header, place) = advice.split_once(' ').unwrap();
            let rows =
                if place.starts_with("above") { file } else { file.split_once('\n').unwrap().1 };
            let mended = format!("{header}\n{}", rows.trim_start_matches("2\n1\n"));
            assert!(cells(mended.as_bytes()).is_ok(), "{mended}");
        }
    }
}

#[test]
fn another_encoding_is_harmless_in_a_title_and_refused_among_cells() {
    assert_eq!(cells(b"Gr\xf6\xdfe\n.O\nO.\n").unwrap(), [(1, 0), (0, 1)]);
    for file in [&b"\xb7O\nO\xb7\n"[..], b"OOOO\nO\xb7\xb7O\nOOOO\n", b"\xb7,O,\xb7\nO,O,O\n"] {
        assert!(cells(file).unwrap_err().to_string().contains("save the file as UTF-8"));
    }
}

#[test]
fn written_worlds_read_back() {
    let (scratch, mut random) = (Scratch::new(), ChaCha8Rng::seed_from_u64(1));
    for case in 0..120 {
        let mut below = |end: u32| random.next_u32() % end;
        let (width, height, boundary) = (
            1 + below(150),
            1 + below(70),
            [Boundary::Dead, Boundary::Torus, Boundary::Plane][case % 3],
        );
        let soup = Experiment::builder()
            .size(width, height)
            .density(f64::from(below(11)).powi(3) / 1000.0)
            .boundary(boundary);
        let world = Simulation::new(&soup.build().unwrap(), 0, case as u64).unwrap().world();
        let rule: Rule = "B36/S125".parse().unwrap();
        let reload = |name: &str, builder: soupstat::ExperimentBuilder| {
            world.save(scratch.path(name), rule).unwrap();
            let experiment =
                builder.pattern(Pattern::from_file(scratch.path(name)).unwrap()).build().unwrap();
            Simulation::new(&experiment, 0, 0).unwrap()
        };
        let again = reload("w.rle", Experiment::builder());
        assert!(again.world() == world && again.rule() == rule, "case {case}");
        assert!(scratch.read("w.rle").lines().all(|line| line.len() <= 70));
        if boundary != Boundary::Plane {
            assert!(
                reload("w.cells", Experiment::builder().size(width, height).boundary(boundary))
                    .world()
                    == world,
                "case {case}"
            );
        }
    }
}

#[test]
fn no_bytes_make_a_reader_panic() {
    let (mut random, mut accepted) = (ChaCha8Rng::seed_from_u64(1), 0);
    for _ in 0..40_000 {
        let mut below = |end: usize| random.next_u32() as usize % end;
        let mut bytes = SAMPLES[below(SAMPLES.len())].as_bytes().to_vec();
        for _ in 0..=below(4) {
            let (other, at) = (SAMPLES[below(SAMPLES.len())].as_bytes(), below(bytes.len() + 1));
            let start = below(other.len());
            let new = if below(4) == 0 {
                vec![below(256) as u8]
            } else {
                other[start..other.len().min(start + below(9))].to_vec()
            };
            bytes.splice(at..bytes.len().min(at + below(20)), new);
        }
        accepted += usize::from(Pattern::read(&bytes[..]).is_ok());
    }
    assert!((1000..39_000).contains(&accepted), "the mutations should be of both kinds");
}
