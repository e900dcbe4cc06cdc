//! Patterns: the named ones, and the file formats that hold others.
//!
//! `detect` picks a reader by a file's content. Each reader adds what it finds to a `Parser`, and
//! skips nothing that could be cells. Where a file can be read in two ways, the reader leaves a
//! note or refuses the file.

// Each module imports only those above it.
mod named;

mod other_forms;

mod stack;

mod placement;

mod parser;

// The parts of a text: marks, fields, comments, and what stands above the cells.
mod marks;

mod fields;

mod lines;

mod preamble;

mod rle_header;

// The readers.
mod rle;

mod life_1;

mod pbm;

mod drawing;

mod matrix;

mod columns;

mod cell_list;

mod labels;

mod table;

mod brackets;

mod detect;

mod save;

use std::io::Read;
use std::path::Path;

use parser::Parser;
use placement::{Origin, Placement};
pub(crate) use save::rle_text;
use soupstat_engine::census;
use soupstat_engine::life::{Cells, GollyRule, Grid, Point, Size, check_reach};
use soupstat_message::{Explain, Message, Notes, Result, refuse};
pub(crate) use stack::{files_in_natural_order, may_be_pixels, npy_header, read_stack};

use crate::world::World;
use crate::{limits, text};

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
        if census::is_apgcode(name) {
            let cells = census::decode(name)?.into_iter().collect();
            let pattern = Self::from_parser(Parser::of_cells(cells))?;
            return Ok(Self { name: name.trim().to_lowercase(), ..pattern });
        }
        let (name, cells) = named::find(name)?;
        Ok(Self { name: name.into(), ..Self::parse(cells)? })
    }

    /// The name and a line of description of each built-in pattern.
    pub fn names() -> impl Iterator<Item = (&'static str, &'static str)> {
        named::PATTERNS.iter().map(|&(name, _, description)| (name, description))
    }

    /// Reads RLE, Life 1.05 or 1.06, a drawing, a matrix, a list of cells, PBM, or one world
    /// from numpy, gzipped or not. The content decides the format. Show the pattern's
    /// [`notes`](Pattern::notes) to the user, since they say how a doubtful file was read.
    pub fn read(mut source: impl Read) -> Result<Self> {
        Self::from_bytes(text::read_limited(&mut source)?, UNNAMED_FILE)
    }

    /// Reads a file, as [`Pattern::read`] does.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = text::read_bytes(path)?;
        let name = path.display().to_string();
        let pattern = Self::from_bytes(bytes, &name).map_err(|error| error.within(&name))?;
        Ok(Self { name: path.file_name().unwrap_or_default().display().to_string(), ..pattern })
    }

    /// Finds a built-in pattern, an apgcode or else a file. A relative path starts from `base`.
    pub(crate) fn find(name: &str, base: &Path) -> Result<Self> {
        let path = base.join(name);
        let is_file = name.contains(['.', '/', '\\']) || path.is_file();
        match Self::named(name) {
            Ok(_) if census::is_apgcode(name) && is_file => Self::from_file(path),
            Err(_) if is_file => Self::from_file(path),
            named => named,
        }
    }

    /// Reads a file's bytes. `file` is its path, for the lines of Python that some errors offer.
    fn from_bytes(bytes: Vec<u8>, file: &str) -> Result<Self> {
        let bytes = text::gunzip(bytes)?;
        if stack::is_numpy(&bytes) {
            let (size, cells) = stack::read_one_world(&bytes)?;
            return Self::from_parser(Parser::of_world(size, cells));
        }
        other_forms::refuse_images_and_archives(&bytes, file)?;
        if let Some(parser) = pbm::read_raw(&bytes)? {
            return Self::from_parser(parser);
        }
        let text = text::decode(&bytes)?;
        drop(bytes);
        Self::from_parser(detect::read(&text, file)?)
    }

    pub(crate) fn parse(text: &str) -> Result<Self> {
        Self::from_parser(detect::read(text, UNNAMED_FILE)?)
    }

    fn from_parser(parser: Parser) -> Result<Self> {
        let placement = parser.placement()?;
        let Parser { cells, rule, mut notes, .. } = parser;
        if cells.is_empty() {
            notes.push("the pattern is empty: no cell in it was read as alive".into());
        }
        notes.extend(rule.and_then(|own| own.rule.golly_note()).map(Message::from));
        let bounds = placement.bounds;
        let corner = (bounds.x, bounds.y);
        Ok(Self {
            cells: if corner == (0, 0) { cells } else { cells.moved((-corner.0, -corner.1)) },
            size: Size::new(bounds.width.min(limits::SIDE), bounds.height.min(limits::SIDE))?,
            name: "pattern".into(),
            rule,
            placement,
            notes: notes.into(),
        })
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
        let Origin::Rows(width, height) = self.placement.origin else { return None };
        Size::new(width, height).ok()
    }

    /// The corner of the live cells within the matrix or drawing in the pattern's file.
    pub(crate) fn place_in_matrix(&self) -> Point {
        (self.placement.bounds.x, self.placement.bounds.y)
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
        save::runs(&self.cells)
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
