//! Recognises files that people take for patterns although they are none, and says what to do.

use soupstat_message::{Result, excerpt, flag, message, refuse};

/// Programs number the columns of a matrix with these words, as R does in `V1`.
const COLUMN_WORDS: [&str; 10] =
    ["", "v", "x", "c", "col", "column", "var", "field", "unnamed", "spalte"];
/// Data sets number the cells of a whole world with these words, as in `start_0`.
const WORLD_WORDS: [&str; 10] =
    ["start", "stop", "end", "initial", "final", "before", "after", "input", "output", "pixel"];
/// The cells of the smallest world, 2x2, that a row is taken to hold.
const FEWEST_CELLS: usize = 4;
/// The lines at the top of a file among which a header is looked for, since titles may come first.
const TOP_LINES: usize = 10;

/// Fails if a file that starts with `head` is an image, or is compressed in a way that no reader
/// knows. `name` is the file's path, for the line of Python.
pub(crate) fn refuse_images_and_archives(head: &[u8], name: &str) -> Result<()> {
    if is_image(head) {
        refuse!(
            "this is an image, and soupstat cannot know which colour is alive. If each pixel is a \
             cell and the dark ones are alive, this line of Python makes an array of it; for \
             light ones, write >= 128:\n  import numpy, PIL.Image; numpy.save(\"world.npy\", \
             numpy.array(PIL.Image.open({name:?}).convert(\"L\")) < 128)"
        );
    }
    let packer = match head {
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => "xz",
        [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', b'Y', ..] => "bzip2",
        [0x28, 0xb5, 0x2f, 0xfd, ..] => "zstd",
        [b'7', b'z', 0xbc, 0xaf, ..] => "7-Zip",
        _ if head.get(257..262) == Some(b"ustar") && head.contains(&0) => "tar",
        _ => return Ok(()),
    };
    refuse!("this file is packed with {packer}, and soupstat reads only gzip; unpack it first")
}

fn is_image(head: &[u8]) -> bool {
    let starts: [&[u8]; 6] =
        [b"\x89PNG\r\n", b"GIF87a", b"GIF89a", b"\xff\xd8\xff", b"II*\0", b"MM\0*"];
    let has = |at: usize, bytes: &[u8]| head.get(at..).is_some_and(|rest| rest.starts_with(bytes));
    starts.iter().any(|start| has(0, start))
        || (has(0, b"BM") && has(6, &[0; 4]))
        || (has(0, b"RIFF") && has(8, b"WEBP"))
        || has(4, b"ftypheic")
        || has(4, b"ftypavif")
        || has(0, b"P7\nWIDTH")
        || matches!(Netpbm::of(head), Some(Netpbm { kind: b'2' | b'3' | b'5' | b'6', .. }))
}

/// The start of a file in one of Netpbm's formats, such as `P4 30 20`.
pub(crate) struct Netpbm<'a> {
    /// The digit after the `P`.
    pub(crate) kind: u8,
    pub(crate) width: u64,
    pub(crate) height: u64,
    /// All that follows the height.
    pub(crate) rest: &'a [u8],
}

impl<'a> Netpbm<'a> {
    pub(crate) fn of(bytes: &'a [u8]) -> Option<Self> {
        let [b'P', kind @ b'1'..=b'6', rest @ ..] = bytes else { return None };
        let (width, rest) = Self::side(rest)?;
        let (height, rest) = Self::side(rest)?;
        Some(Self { kind: *kind, width, height, rest })
    }

    /// Reads a number that comes after white space or comments, and returns what follows it too.
    fn side(bytes: &[u8]) -> Option<(u64, &[u8])> {
        let mut rest = bytes.trim_ascii_start();
        while rest.starts_with(b"#") {
            rest = rest[rest.iter().position(|byte| b"\r\n".contains(byte))?..].trim_ascii_start();
        }
        let is_apart = rest.len() < bytes.len();
        let (digits, rest) = rest.split_at(rest.iter().position(|byte| !byte.is_ascii_digit())?);
        let side = str::from_utf8(digits).ok()?.parse().ok()?;
        is_apart.then_some((side, rest))
    }
}

/// A run of columns whose names differ only in their numbers, such as `start_0` to `start_624`.
struct Family<'a> {
    /// The part of the names before the first digit.
    stem: &'a str,
    columns: usize,
    /// Whether the names hold a row and a column, as in `cell_2_3`.
    has_two_numbers: bool,
}

impl<'a> Family<'a> {
    fn all_in(names: &[&'a str]) -> Vec<Self> {
        let mut families: Vec<Self> = Vec::new();
        for name in names {
            let Some(digit) = name.find(|c: char| c.is_ascii_digit()) else { continue };
            let (stem, numbers) = name.split_at(digit);
            let has_two_numbers =
                numbers.split(|c: char| !c.is_ascii_digit()).filter(|n| !n.is_empty()).count() == 2;
            // Two families may alternate, as in `start_0,stop_0,start_1`.
            match families.iter_mut().rev().take(2).find(|family| family.stem == stem) {
                Some(family) => {
                    family.columns += 1;
                    family.has_two_numbers &= has_two_numbers;
                }
                None => families.push(Self { stem, columns: 1, has_two_numbers }),
            }
        }
        families.retain(|family| {
            family.columns >= FEWEST_CELLS && !COLUMN_WORDS.contains(&family.word().as_str())
        });
        families
    }

    fn word(&self) -> String {
        self.stem.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase()
    }

    /// The side of the square world that has a cell for each column.
    fn side(&self) -> Option<usize> {
        Some(self.columns.isqrt()).filter(|side| side * side == self.columns)
    }
}

/// Fails if the names of a table's columns show that each row is a whole world. If they only hint
/// at that, returns a note.
pub(crate) fn check_worlds_in_rows(names: &[&str], name: &str) -> Result<Option<String>> {
    let families = Family::all_in(names);
    // The first column may be an index, which a matrix can have too.
    let has_others = |family: &Family| {
        names.iter().skip(1).any(|name| !name.is_empty() && !name.starts_with(family.stem))
    };
    let is_certain = |family: &&Family| {
        let word = family.word();
        word.split(|c: char| !c.is_alphabetic()).any(|part| WORLD_WORDS.contains(&part))
            || family.has_two_numbers
            || (family.side().is_some() && has_others(family))
    };
    if let Some(family) = families.iter().find(is_certain) {
        let stem = excerpt(family.stem);
        let shape = family.side().map_or("HEIGHT, WIDTH".into(), |side| format!("{side}, {side}"));
        let line = format!(
            "import numpy, pandas; numpy.save(\"worlds.npy\", pandas.read_csv({name:?}, sep=None, \
             engine=\"python\").filter(like={stem:?}).to_numpy().reshape(-1, {shape}))"
        );
        refuse!(message!(
            "each row of this table is a world, with its cells in the {} columns \"{}…\". \
             This line of Python saves them as a stack, for {}:\n  {}",
            family.columns,
            stem,
            flag("worlds"),
            line
        ));
    }
    Ok(families.iter().find_map(|family| family.side().filter(|&side| side > 2)).map(|side| {
        format!(
            "the table is read as one world; if each row is a world of {side}x{side} cells, \
             reshape the rows with numpy and save them as a stack"
        )
    }))
}

/// Like [`check_worlds_in_rows`], for a file that is not being read as a table. `text` is its start.
pub(crate) fn refuse_worlds_in_rows(text: &str, name: &str) -> Result<()> {
    for line in text.lines().take(TOP_LINES) {
        let delimiter = [',', ';', '\t'].into_iter().find(|&c| line.contains(c)).unwrap_or(' ');
        let names = line.split(delimiter).map(|name| name.trim_matches([' ', '"', '#']));
        check_worlds_in_rows(&names.into_iter().collect::<Vec<_>>(), name)?;
    }
    Ok(())
}
