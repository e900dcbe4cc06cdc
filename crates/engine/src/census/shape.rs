//! Small sets of cells as rows of bits. A [`Shape`] has no position, and a [`Patch`] is a shape in
//! its place.

use std::rc::Rc;

use soupstat_message::Result;

use super::effort::Effort;
use crate::life::{Boundary, Cells, Grid, Point, Rect, ones};

/// A span: 32 cells from a point rightwards, as bits, of which at least one is alive. A span fills
/// only half a word, which leaves room to look at the cells on either side.
pub(super) type CellSpan = (Point, u32);

/// Adds spans for the live cells among the 64 from `(x, y)` rightwards.
#[inline]
pub(super) fn push_word(spans: &mut Vec<CellSpan>, (x, y): Point, mut word: u64) {
    while word != 0 {
        let first = word.trailing_zeros();
        let bits = (word >> first) as u32;
        spans.push(((x + i64::from(first), y), bits));
        word ^= u64::from(bits) << first;
    }
}

/// Also sets every bit that is at most `reach` places from a set bit.
#[inline]
pub(super) fn widen(mut word: u64, reach: i64) -> u64 {
    for _ in 0..reach {
        word |= word << 1 | word >> 1;
    }
    word
}

/// Calls `visit` for the cells that `mask` selects from `(x, y)` rightwards. On a torus, the mask
/// is cut wherever it crosses the seam, and each cut is visited at its position inside the world.
/// Returns the results of `visit`, joined into one word that lines up with `mask`.
#[inline]
pub(super) fn across_seam(
    grid: Grid,
    (x, y): Point,
    mask: u64,
    mut visit: impl FnMut(Point, u64) -> u64,
) -> u64 {
    if grid.boundary != Boundary::Torus {
        return visit((x, y), mask);
    }
    let width = i64::from(grid.size.width);
    let mut x = x.rem_euclid(width);
    let y = y.rem_euclid(grid.size.height.into());
    let mut word = 0;
    let mut done = 0;
    while done < 64 && mask >> done != 0 {
        let length = (width - x).min(64 - done);
        word |= visit((x, y), mask >> done & u64::MAX >> (64 - length)) << done;
        done += length;
        x = 0;
    }
    word
}

/// A span of a shape, whose `x` is a multiple of 32. Words sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Word {
    y: u32,
    x: u32,
    bits: u32,
}

/// Some cells, moved so that their bounding box starts at 0,0. Two sets of cells have equal shapes
/// exactly if one is a shifted copy of the other.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    words: Vec<Word>,
    width: u32,
    height: u32,
}

impl Shape {
    /// Replaces this shape with that of `spans`, and returns the corner of their bounding box.
    pub(super) fn set(&mut self, spans: &[CellSpan]) -> Point {
        let bounds = bounds(spans);
        (self.width, self.height) = (bounds.width, bounds.height);
        self.words.clear();
        for &((x, y), bits) in spans {
            let first = bits.trailing_zeros();
            let x = (x + i64::from(first) - bounds.x) as u32;
            let y = (y - bounds.y) as u32;
            let shifted = u64::from(bits >> first) << (x % 32);
            self.words.push(Word { y, x: x & !31, bits: shifted as u32 });
            if shifted >> 32 != 0 {
                self.words.push(Word { y, x: (x & !31) + 32, bits: (shifted >> 32) as u32 });
            }
        }
        self.words.sort_unstable_by_key(|word| u64::from(word.y) << 32 | u64::from(word.x));
        self.words.dedup_by(|word, kept| {
            let is_same_place = (word.y, word.x) == (kept.y, kept.x);
            if is_same_place {
                kept.bits |= word.bits;
            }
            is_same_place
        });
        (bounds.x, bounds.y)
    }

    /// A measure of the memory that the shape takes.
    pub(super) fn span_count(&self) -> usize {
        self.words.len()
    }

    /// The 64 cells from `(x, y)` rightwards.
    fn word(&self, (x, y): Point) -> u64 {
        let place = |word: &Word| (i64::from(word.y), i64::from(word.x));
        let first = self.words.partition_point(|word| place(word) <= (y, x - 32));
        let mut found = 0;
        for word in self.words[first..].iter().take_while(|word| place(word) < (y, x + 64)) {
            found |= (u128::from(word.bits) << (i64::from(word.x) - x + 32) >> 32) as u64;
        }
        found
    }
}

/// The bounding box of some spans. It is empty if there are none.
pub(super) fn bounds(spans: &[CellSpan]) -> Rect {
    if spans.is_empty() {
        return Rect::new(0, 0, 0, 0);
    }
    let (mut left, mut top) = (i64::MAX, i64::MAX);
    let (mut right, mut bottom) = (i64::MIN, i64::MIN);
    for &((x, y), bits) in spans {
        left = left.min(x + i64::from(bits.trailing_zeros()));
        right = right.max(x + i64::from(bits.ilog2()));
        top = top.min(y);
        bottom = bottom.max(y);
    }
    Rect::new(left, top, (right - left + 1) as u32, (bottom - top + 1) as u32)
}

pub(super) fn moved(rect: Rect, (dx, dy): Point) -> Rect {
    Rect::new(rect.x + dx, rect.y + dy, rect.width, rect.height)
}

/// Collects the cells of some spans. On a torus, positions past the seam are wrapped.
pub(super) fn to_cells(spans: impl IntoIterator<Item = CellSpan>, grid: Grid) -> Cells {
    let mut cells = Cells::default();
    for (start, bits) in spans {
        across_seam(grid, start, bits.into(), |start, word| {
            cells.insert_word(start, word);
            0
        });
    }
    cells
}

/// Joins and sorts the spans, if there are very many. This saves memory, and leaves little work for
/// the sort in [`Shape::set`], which cannot be stopped.
pub(super) fn compact(spans: &mut Vec<CellSpan>, effort: &Effort) -> Result<()> {
    if spans.len() < 10_000 {
        return Ok(());
    }
    let mut cells = Cells::default();
    for (start, bits) in std::mem::take(spans) {
        cells.insert_word(start, bits.into());
        effort.add(2)?;
    }
    for (start, word) in cells.words() {
        push_word(spans, start, word);
        effort.add(2)?;
    }
    Ok(())
}

/// A shape in its place. On a torus it may reach past the seam.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Patch {
    pub(super) corner: Point,
    pub(super) shape: Rc<Shape>,
}

impl Patch {
    pub(super) fn new(spans: &[CellSpan]) -> Self {
        let mut shape = Shape::default();
        let corner = shape.set(spans);
        Self { corner, shape: Rc::new(shape) }
    }

    pub(super) fn moved(&self, (dx, dy): Point) -> Self {
        Self { corner: (self.corner.0 + dx, self.corner.1 + dy), shape: self.shape.clone() }
    }

    pub(super) fn bounds(&self) -> Rect {
        Rect::new(self.corner.0, self.corner.1, self.shape.width, self.shape.height)
    }

    pub(super) fn population(&self) -> u64 {
        self.shape.words.iter().map(|word| u64::from(word.bits.count_ones())).sum()
    }

    /// The spans in reading order.
    pub(super) fn spans(&self) -> impl Iterator<Item = CellSpan> {
        let (x, y) = self.corner;
        let span = move |word: &Word| ((x + i64::from(word.x), y + i64::from(word.y)), word.bits);
        self.shape.words.iter().map(span)
    }

    /// The live cells in reading order.
    pub(super) fn points(&self) -> impl Iterator<Item = Point> {
        self.spans().flat_map(|((x, y), bits)| ones(bits.into()).map(move |i| (x + i as i64, y)))
    }

    /// The live cells among those that `mask` selects from `(x, y)` rightwards. On a torus, the
    /// patch must be no larger than the world.
    pub(super) fn read(&self, grid: Grid, (x, y): Point, mask: u64) -> u64 {
        let start = (x - self.corner.0, y - self.corner.1);
        across_seam(grid, start, mask, |start, mask| self.shape.word(start) & mask)
    }
}
