//! Pattern files, as people really have them.

use std::io::Write;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use soupstat::{Boundary, Experiment, Pattern, Rule, Simulation, Size, World};

use crate::common::Scratch;

/// Each is a glider, with a lone cell two rows below it.
const SAMPLES: &[&str] = &[
    "#N name\n#C x = 9\nx = 4, y = 5, rule = B3/S23\nbo$2bo$3o2$3bo!\n",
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
            sample.encode_utf16().flat_map(u16::to_be_bytes).collect(),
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
        ("o30000b30000bo!", "limit"),
        ("#Life 1.06\n0 0\n0 99999999999\n", "line 3, column 1"),
        ("#Life 1.06\n0 0\n0 x\n", "line 3, column 3"),
        ("#CXRLE Pos=9223372036854775807,0\nbo!", "limit"),
        (".O\n..X\n", "line 2, column 3"),
        ("#..\n.O.\n", "# starts a comment"),
        (" O\n  O\nOOO\n", "indented"),
        (". *\n* .\n\n\n* .\n. *\n", "second frame"),
        ("0,1,0\n0,2,0\n", "line 2, column 3"),
        ("0,1,x\n0,1,0\n", "line 1, column 5"),
        ("0 1\n1 0\n", "could be"),
        ("0,0\n1,0\n2,0\n", "could be"),
        ("1,1,1\n#N/A,0,1\n", "line 2, column 1"),
        ("[[0, 1],\n [1, 0],\n", "never closed"),
        (".o.\n..o\nooo!\n", "line 3, column 4"),
        ("Glider\nx = 3, y = 3\nbo$2bo$3o!", "line 1, column 1"),
        ("  0 1 ... 9\n0 1 1 ... 0\n", "save it whole"),
        ("[[0 1 ... 0]\n [1 1 ... 0]]", "..."),
        ("[[[0, 1]], [[1, 0]]]", "one whole matrix"),
        ("[[0, 1], [1, 0", "never closed"),
        ("\u{89}PNG\r\n\u{1a}\n\0\0", "not a text file"),
    ] {
        let message = cells(file.as_bytes()).expect_err(file).to_string();
        assert!(message.contains(cause), "{file}: {message}");
    }
    let bomb = gzip(&vec![b'.'; 1 << 20]).repeat(10_000);
    assert!(cells(&bomb).unwrap_err().to_string().contains("limit"));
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
