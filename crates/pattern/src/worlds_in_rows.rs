//! Recognises a table in which each row is a whole world, as in data sets for machine learning.

use soupstat_message::{Result, excerpt, flag, message, refuse};

use crate::tokeniser::{Cut, DELIMITERS};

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
        let line = line.trim_start_matches([' ', '#']);
        let delimiter = DELIMITERS.into_iter().find(|&delimiter| line.contains(delimiter));
        check_worlds_in_rows(&delimiter.map_or(Cut::Spaces, Cut::Delimiter).fields(line), name)?;
    }
    Ok(())
}
