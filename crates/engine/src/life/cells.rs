//! A set of live cells, anywhere on the plane.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::grid::{Point, Rect};

/// 64x64 cells. The cell at `(x, y)` is bit x of word y.
pub type Block = [u64; 64];

/// Live cells, bit-packed in blocks so that both dense and scattered worlds are small.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cells {
    /// The key is a block's row, then its column. No block is empty, so equal sets are equal maps.
    blocks: BTreeMap<(i64, i64), Box<Block>>,
}

/// The positions of a word's set bits, from the lowest.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

/// The bounding box of a block's live cells, counted from its corner.
pub fn block_bounds(block: &Block) -> Option<Rect> {
    let columns = block.iter().fold(0, |all, word| all | word);
    if columns == 0 {
        return None;
    }
    let top = block.iter().position(|&word| word != 0)?;
    let bottom = block.iter().rposition(|&word| word != 0)?;
    let left = columns.trailing_zeros();
    Some(Rect::new(left.into(), top as i64, columns.ilog2() + 1 - left, (bottom + 1 - top) as u32))
}

impl Cells {
    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    pub fn population(&self) -> u64 {
        self.blocks.values().flat_map(|block| block.iter()).map(|w| u64::from(w.count_ones())).sum()
    }

    pub fn contains(&self, (x, y): Point) -> bool {
        self.aligned_word(x >> 6, y) >> (x & 63) & 1 == 1
    }

    pub fn insert(&mut self, point: Point) {
        self.insert_word(point, 1);
    }

    pub fn remove(&mut self, (x, y): Point) {
        if let Some(block) = self.blocks.get_mut(&(y >> 6, x >> 6)) {
            block[(y & 63) as usize] &= !(1 << (x & 63));
            if **block == [0; 64] {
                self.blocks.remove(&(y >> 6, x >> 6));
            }
        }
    }

    pub fn flip(&mut self, point: Point) {
        if self.contains(point) { self.remove(point) } else { self.insert(point) }
    }

    /// The 64 cells from `(x, y)` rightwards.
    pub fn word(&self, (x, y): Point) -> u64 {
        let [low, high] = [0, 1].map(|i| u128::from(self.aligned_word((x >> 6) + i, y)));
        ((high << 64 | low) >> (x & 63)) as u64
    }

    fn aligned_word(&self, column: i64, y: i64) -> u64 {
        self.blocks.get(&(y >> 6, column)).map_or(0, |block| block[(y & 63) as usize])
    }

    /// Adds the live cells among the 64 from `(x, y)` rightwards.
    pub fn insert_word(&mut self, (x, y): Point, word: u64) {
        let shifted = u128::from(word) << (x & 63);
        for (column, part) in [(x >> 6, shifted as u64), ((x >> 6) + 1, (shifted >> 64) as u64)] {
            if part != 0 {
                let block = self.blocks.entry((y >> 6, column));
                block.or_insert_with(|| Box::new([0; 64]))[(y & 63) as usize] |= part;
            }
        }
    }

    /// Adds `length` live cells from `(x, y)` rightwards.
    pub fn insert_run(&mut self, (x, y): Point, length: i64) {
        for done in (0..length).step_by(64) {
            self.insert_word((x + done, y), u64::MAX >> (64 - (length - done).min(64)));
        }
    }

    /// Adds the live cells of another set.
    pub fn add(&mut self, other: &Self) {
        for (&place, more) in &other.blocks {
            let block = self.blocks.entry(place).or_insert_with(|| Box::new([0; 64]));
            for (word, more) in block.iter_mut().zip(more.iter()) {
                *word |= more;
            }
        }
    }

    /// The block at a position that is counted in blocks, unless it is empty.
    pub fn block(&self, (column, row): Point) -> Option<&Block> {
        self.blocks.get(&(row, column)).map(|block| &**block)
    }

    /// Sets the block at a position that is counted in blocks.
    pub fn insert_block(&mut self, (column, row): Point, block: &Block) {
        if *block != [0; 64] {
            self.blocks.insert((row, column), Box::new(*block));
        }
    }

    /// The blocks that hold live cells, row by row, with positions counted in blocks.
    pub fn blocks(&self) -> impl Iterator<Item = (Point, &Block)> {
        self.blocks.iter().map(|(&(row, column), block)| ((column, row), &**block))
    }

    /// Each word that holds live cells and the position of its first cell, in reading order.
    pub fn words(&self) -> impl Iterator<Item = (Point, u64)> {
        let mut blocks = self.blocks().peekable();
        let bands = std::iter::from_fn(move || {
            let ((_, row), _) = *blocks.peek()?;
            let band = std::iter::from_fn(|| blocks.next_if(|((_, other), _)| *other == row));
            Some(band.collect::<Vec<_>>())
        });
        bands.flat_map(|band| {
            (0..64 * band.len()).filter_map(move |i| {
                let (y, ((column, row), block)) = (i / band.len(), band[i % band.len()]);
                (block[y] != 0).then_some(((64 * column, 64 * row + y as i64), block[y]))
            })
        })
    }

    /// The live cells in reading order.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.words().flat_map(|((x, y), word)| ones(word).map(move |bit| (x + bit as i64, y)))
    }

    /// Adds 1 for each live cell to `counts`, which has a place for each cell of a bounded world of
    /// `width` columns, in reading order.
    pub fn add_to_counts(&self, counts: &mut [u32], width: usize) {
        for ((column, row), block) in self.blocks() {
            for (y, &word) in (64 * row as usize..).zip(block) {
                ones(word).for_each(|bit| counts[y * width + 64 * column as usize + bit] += 1);
            }
        }
    }

    pub fn bounds(&self) -> Option<Rect> {
        let of_block = |((column, row), block): (Point, &Block)| {
            let rect = block_bounds(block)?;
            Some(Rect { x: 64 * column + rect.x, y: 64 * row + rect.y, ..rect })
        };
        self.blocks().filter_map(of_block).reduce(Rect::union)
    }

    pub fn moved(&self, (dx, dy): Point) -> Self {
        let mut moved = Self::default();
        for ((column, row), block) in self.blocks() {
            for (y, &word) in (64 * row..).zip(block).filter(|(_, word)| **word != 0) {
                moved.insert_word((64 * column + dx, y + dy), word);
            }
        }
        moved
    }
}

/// Collects rows that come from the top down, a band of blocks at a time.
#[derive(Default)]
pub struct RowCollector {
    cells: Cells,
    /// The row of blocks that is being filled.
    band: Vec<Block>,
    /// The position of the band's first block, counted in blocks.
    corner: Point,
}

impl RowCollector {
    /// Adds the cells of some words from `(x, y)` rightwards. All rows start at the same x.
    pub fn add(&mut self, (x, y): Point, words: &[u64]) {
        if self.band.is_empty() || self.corner.1 != y >> 6 {
            self.close_band();
            self.corner = (x >> 6, y >> 6);
            self.band.resize(words.len() + usize::from(x & 63 != 0), [0; 64]);
        }
        debug_assert_eq!(self.corner.0, x >> 6);
        for (block, word) in self.band.iter_mut().zip(shifted(words, (x & 63) as u32)) {
            block[(y & 63) as usize] = word;
        }
    }

    fn close_band(&mut self) {
        for (column, block) in (self.corner.0..).zip(&self.band) {
            self.cells.insert_block((column, self.corner.1), block);
        }
        self.band.clear();
    }

    pub fn finish(mut self) -> Cells {
        self.close_band();
        self.cells
    }
}

/// Moves a row `cells` places to the right, which must be fewer than 64. The result has one more
/// word.
#[inline]
pub fn shifted(words: &[u64], cells: u32) -> impl Iterator<Item = u64> {
    let mut carry = 0;
    words.iter().chain(&[0]).map(move |&word| {
        let wide = u128::from(word) << cells;
        wide as u64 | std::mem::replace(&mut carry, (wide >> 64) as u64)
    })
}

impl Serialize for Cells {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.blocks.iter().map(|(place, block)| (place, &block[..])))
    }
}

impl<'de> Deserialize<'de> for Cells {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let block = |(place, rows): (Point, Box<[u64]>)| match rows.try_into() {
            Ok(block) => Ok((place, block)),
            Err(_) => Err(de::Error::custom("a block has 64 rows")),
        };
        let blocks = Vec::deserialize(deserializer)?.into_iter().map(block);
        Ok(Self { blocks: blocks.collect::<Result<_, _>>()? })
    }
}

impl FromIterator<Point> for Cells {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        let mut cells = Self::default();
        points.into_iter().for_each(|point| cells.insert(point));
        cells
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_keep_their_places_across_blocks() {
        let points = [(70, -65), (-1, 0), (63, 0), (64, 0), (-200, 1)];
        let mut cells: Cells = points.into_iter().rev().collect();
        assert_eq!(cells.points().collect::<Vec<_>>(), points);
        assert_eq!(cells.bounds(), Some(Rect::new(-200, -65, 271, 67)));
        assert_eq!(cells.word((62, 0)), 0b110);
        assert_eq!(cells.moved((5, -70)).moved((-5, 70)), cells);
        points.into_iter().for_each(|point| cells.remove(point));
        assert_eq!(cells, Cells::default());
    }
}
