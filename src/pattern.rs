//! A pattern, as the library's users see it. The readers are in the crate `soupstat-pattern`.

use std::io::Read;

use soupstat_engine::life::{Cells, GollyRule, Grid, Point, Size, check_reach};
use soupstat_message::{Message, Notes, Result, refuse};
use soupstat_pattern::{Contents, Placement, bytes};

use crate::world::World;

/// What stands for the path in a line of Python, when the pattern did not come from a file.
const UNNAMED_FILE: &str = "FILE";

/// A starting arrangement of live cells, with whatever its file said about rule and position.
#[derive(Clone, Debug)]
pub struct Pattern {
    /// The live cells, moved so that the corner of their bounding box is at 0,0.
    pub(crate) cells: Cells,
    /// The size of the cells' bounding box, with each side capped at that of the largest world.
    pub(crate) size: Size,
    pub(crate) name: String,
    pub(crate) rule: Option<GollyRule>,
    placement: Placement,
    pub(crate) notes: Notes,
}

impl Pattern {
    /// Finds a built-in pattern, or decodes an apgcode such as `xq4_153`. Names ignore case, and
    /// `-` may stand for `_`.
    pub fn named(name: &str) -> Result<Self> {
        let (name, contents) = soupstat_pattern::read_named(name)?;
        Ok(Self::new(name, contents))
    }

    /// The name and a line of description of each built-in pattern.
    pub fn names() -> impl Iterator<Item = (&'static str, &'static str)> {
        soupstat_pattern::PATTERNS.iter().map(|&(name, _, description)| (name, description))
    }

    /// Reads RLE, Life 1.05 or 1.06, a drawing, a matrix, a list of cells, PBM, or one world
    /// from numpy, gzipped or not. The content decides the format. Show the pattern's
    /// [`notes`](Pattern::notes) to the user, since they say how a doubtful file was read.
    pub fn read(mut source: impl Read) -> Result<Self> {
        let bytes = bytes::read_limited(&mut source)?;
        Ok(Self::new("pattern".into(), soupstat_pattern::read_bytes(bytes, UNNAMED_FILE)?))
    }

    pub(crate) fn parse(text: &str) -> Result<Self> {
        Ok(Self::new("pattern".into(), soupstat_pattern::read_text(text, UNNAMED_FILE)?))
    }

    pub(crate) fn new(name: String, contents: Contents) -> Self {
        let Contents { cells, size, rule, placement, notes } = contents;
        Self { cells, size, name, rule, placement, notes: notes.into() }
    }

    /// The size of the live cells' bounding box; 1x1 if there are none. A side that is longer than
    /// a [`Size`] can be, which only the plane has room for, is given as 32,768.
    pub fn size(&self) -> Size {
        self.size
    }

    /// What the user should know about the file: which of two interpretations was taken, that the
    /// pattern is empty, or that Golly means something else by its rule.
    pub fn notes(&self) -> &[String] {
        self.notes.with_flags()
    }

    /// The size of the matrix or drawing in the pattern's file, dead cells included. It is `None`
    /// for formats that do not write out every cell.
    pub(crate) fn matrix_size(&self) -> Option<Size> {
        self.placement.matrix_size()
    }

    /// The corner of the live cells within the matrix or drawing in the pattern's file.
    pub(crate) fn place_in_matrix(&self) -> Point {
        self.placement.corner_in_file()
    }

    /// What the user should know about the pattern's place in a world.
    pub(crate) fn placement_notes(
        &self,
        grid: Grid,
        size_was_given: bool,
        at_was_given: bool,
    ) -> Vec<Message> {
        let mut notes = Vec::new();
        if !size_was_given {
            notes.extend(self.placement.default_size_note(grid));
        }
        if !at_was_given && !self.cells.is_empty() {
            notes.extend(self.placement.moved_note(grid));
        }
        notes
    }

    /// The note that a sweep over sizes centres the pattern, if its file gives another position.
    pub(crate) fn size_sweep_note(&self) -> Option<Message> {
        self.placement.size_sweep_note()
    }

    /// Where the file puts the pattern's corner in a world. `None` means that it should be centred.
    pub(crate) fn position_in(&self, grid: Grid) -> Option<Point> {
        self.placement.position_in(grid)
    }

    /// The position of the pattern's corner in a world: `at`, or else centred. Fails if the
    /// pattern does not fit there.
    pub(crate) fn fit(&self, grid: Grid, at: Option<Point>) -> Result<Point> {
        self.placement.fit(grid, at)
    }

    /// The cells alone, as RLE.
    pub(crate) fn to_rle(&self) -> String {
        soupstat_pattern::rle_runs(&self.cells)
    }
}

impl World {
    /// Adds a pattern's live cells, with the corner of their bounding box at `(x, y)`.
    /// Fails if they do not fit.
    pub fn place(&mut self, pattern: &Pattern, x: i64, y: i64) -> Result<()> {
        check_reach((x, y))?;
        let Ok(at) = pattern.fit(self.grid, Some((x, y))) else {
            refuse!(
                "the {} pattern does not fit the {} world at {x},{y}",
                pattern.size,
                self.grid.size
            );
        };
        pattern.cells.moved(at).words().for_each(|(at, word)| self.cells.insert_word(at, word));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use soupstat_engine::life::Boundary;

    use super::*;

    #[test]
    fn a_surprising_place_gets_a_note() {
        let grid = |boundary| Grid { boundary, size: Size::new(10, 10).unwrap() };
        let notes = |text: &str, size_was_given, at_was_given| {
            let pattern = Pattern::parse(text).unwrap();
            assert!(pattern.placement_notes(grid(Boundary::Plane), false, false).is_empty());
            let notes =
                pattern.placement_notes(grid(Boundary::Torus), size_was_given, at_was_given);
            Message::joined(notes, "\n").with_flags()
        };
        let matrix = "0,0,0\n0,1,1\n";
        assert!(notes(matrix, false, false).contains("--size 3x2"));
        assert_eq!(notes(matrix, true, false), "");
        assert_eq!(notes("x = 2, y = 1\n2o!", false, false), "");
        assert_eq!(notes("x,y\n9,9\n", true, false), "");
        for outside in ["x,y\n10,9\n", "x,y\n-1,0\n", "#Life 1.06\n5 0\n", "#CXRLE Pos=4,0\n2o!"] {
            assert!(notes(outside, true, false).contains("centred"), "{outside}");
            assert_eq!(notes(outside, true, true), "");
            assert!(Pattern::parse(outside).unwrap().size_sweep_note().is_some());
        }
        assert_eq!(Pattern::parse(matrix).unwrap().size_sweep_note(), None);
    }
}
