//! The state that all readers of pattern files share.

use std::fmt::Display;

use soupstat_engine::life::{Cells, GollyRule, Grid, Point, Rect, Size, check_reach};
use soupstat_engine::limits;
use soupstat_message::{Error, Message, Result, Wording, grouped, input_error, message};

use crate::placement::{Origin, Placement};

/// The most blocks of 64x64 that may hold live cells. A world on the plane has the same limit.
const MAX_BLOCKS: usize = 500_000;

/// A file's text, and what a reader has found in it so far. The parser keeps the cells within the
/// limits, and words the notes and errors.
///
/// An argument called `part` must be a substring borrowed from `text`, because its address gives
/// the line and column for a message.
pub(crate) struct Parser<'a> {
    pub(crate) text: &'a str,
    pub(crate) cells: Cells,
    /// The bounding box of the cells that [`Parser::add`] has added, which it holds to the limit.
    bounds: Option<Rect>,
    pub(crate) rule: Option<GollyRule>,
    pub(crate) origin: Origin,
    pub(crate) notes: Vec<Message>,
}

impl<'a> Parser<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, ..Self::of_cells(Cells::default()) }
    }

    pub(crate) fn of_cells(cells: Cells) -> Self {
        Self {
            text: "",
            cells,
            bounds: None,
            rule: None,
            origin: Origin::Unsaid,
            notes: Vec::new(),
        }
    }

    pub(crate) fn of_world(size: Size, cells: Cells) -> Self {
        Self { origin: Origin::Rows(size.width(), size.height()), ..Self::of_cells(cells) }
    }

    /// The byte offset of `part` in the text.
    pub(crate) fn offset(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }

    fn line_number(&self, part: &str) -> usize {
        self.text[..self.offset(part)].matches('\n').count() + 1
    }

    /// Makes an error that gives the line and column of `part`.
    pub(crate) fn fault(&self, part: &str, cause: impl Display) -> Error {
        let before = &self.text[..self.offset(part)];
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        input_error(format!("line {}, column {column}: {cause}", self.line_number(part)))
    }

    /// Adds a note such as "line 3 is skipped", from the line of `part` and the rest of the
    /// sentence.
    pub(crate) fn note_line(&mut self, part: &str, remark: impl Wording) {
        self.notes.push(message!("line {} {}", self.line_number(part), remark));
    }

    pub(crate) fn note(&mut self, note: impl Into<Message>) {
        self.notes.push(note.into());
    }

    pub(crate) fn too_wide(&self, part: &str) -> Error {
        let limit = grouped(limits::COORDINATE);
        self.fault(part, format!("the pattern passes the limit of {limit} cells a side"))
    }

    pub(crate) fn too_many_rows_or_columns(&self, part: &str) -> Error {
        self.fault(part, format!("the rows pass the limit of {0}x{0} cells", limits::SIDE))
    }

    /// Adds `length` live cells from `(x, y)` rightwards, which were read at `part`.
    pub(crate) fn add(&mut self, part: &str, (x, y): Point, length: u32) -> Result<()> {
        check_reach((x, y)).map_err(|error| self.fault(part, error))?;
        let run = Rect::new(x, y, length, 1);
        let bounds = self.bounds.map_or(run, |bounds| bounds.union(run));
        if u64::from(bounds.width.max(bounds.height)) > limits::COORDINATE {
            return Err(self.too_wide(part));
        }
        if self.cells.block_count() + length as usize / 64 > MAX_BLOCKS {
            let limit = grouped(MAX_BLOCKS as u64);
            let cause = format!("the live cells pass the limit of {limit} squares of 64x64");
            return Err(self.fault(part, cause));
        }
        self.bounds = Some(bounds);
        self.cells.insert_run((x, y), length.into());
        Ok(())
    }

    /// Adds fields of a drawing or a matrix as the cells from `(left, y)` rightwards. The dead ones
    /// count towards its size.
    pub(crate) fn add_row<'f>(
        &mut self,
        fields: &[&'f str],
        (left, y): (usize, usize),
        mut is_alive: impl FnMut(&Self, &'f str) -> Result<bool>,
    ) -> Result<()> {
        let side = limits::SIDE as usize;
        let room = if y < side { side.saturating_sub(left) } else { 0 };
        if let Some(outside) = fields.get(room) {
            return Err(self.too_many_rows_or_columns(outside));
        }
        for (x, chunk) in (left..).step_by(64).zip(fields.chunks(64)) {
            let mut word = 0;
            for (bit, field) in chunk.iter().enumerate() {
                word |= u64::from(is_alive(self, field)?) << bit;
            }
            self.cells.insert_word((x as i64, y as i64), word);
            let (width, height) = self.rows_size().unwrap_or_default();
            let right = (x + chunk.len()) as u32;
            self.origin = Origin::Rows(width.max(right), height.max(y as u32 + 1));
        }
        Ok(())
    }

    /// The width and height of the drawing or matrix so far, or `None` for other formats.
    pub(crate) fn rows_size(&self) -> Option<(u32, u32)> {
        match self.origin {
            Origin::Rows(width, height) => Some((width, height)),
            _ => None,
        }
    }

    pub(crate) fn set_rule(&mut self, part: &str) -> Result<()> {
        // Golly reads `S23` as a rule without births. The rule parser refuses that, because on a
        // command line it is more likely the second half of `B3,S23`.
        let rule = match part.parse() {
            Err(error) if part.starts_with(['S', 's']) => {
                format!("B/{part}").parse().or(Err(error))
            }
            parsed => parsed,
        };
        self.rule = Some(rule.map_err(|error| self.fault(part, error))?);
        Ok(())
    }

    pub(crate) fn placement(&self) -> Result<Placement> {
        let placement = Placement {
            bounds: self.bounds.or_else(|| self.cells.bounds()).unwrap_or(Rect::new(0, 0, 1, 1)),
            origin: self.origin,
            has_grid: self.rule.is_some_and(|rule| rule.grid.is_some()),
        };
        placement.wanted_in(Grid::PLANE).map_or(Ok(()), check_reach)?;
        Ok(placement)
    }
}
