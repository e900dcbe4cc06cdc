//! Symmetric random starting worlds (soups).

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use soupstat_message::{Error, Result, excerpt, refuse};

use super::cells::ones;
use super::grid::{Size, words_per_row};
use crate::transpose::transposed;

/// The turns and reflections that leave a soup as it is. It parses from and prints as the names
/// below, which are Catagolue's without their suffix for the centre.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Symmetry {
    /// `C1`: no symmetry.
    #[default]
    C1,
    /// `C2`: a half turn.
    C2,
    /// `C4`: quarter turns.
    C4,
    /// `D2_+`: mirrored left to right.
    D2Plus,
    /// `D2_x`: mirrored in the diagonal that swaps x and y.
    D2Cross,
    /// `D4_+`: mirrored left to right, and top to bottom.
    D4Plus,
    /// `D4_x`: mirrored in both diagonals.
    D4Cross,
    /// `D8`: all turns and reflections of a square.
    D8,
}

const NAMES: [(Symmetry, &str); 8] = [
    (Symmetry::C1, "C1"),
    (Symmetry::C2, "C2"),
    (Symmetry::C4, "C4"),
    (Symmetry::D2Plus, "D2_+"),
    (Symmetry::D2Cross, "D2_x"),
    (Symmetry::D4Plus, "D4_+"),
    (Symmetry::D4Cross, "D4_x"),
    (Symmetry::D8, "D8"),
];

/// A turn or reflection is a combination of the bits below. The swap of x and y is applied first.
const MIRROR_X: u8 = 1;
const MIRROR_Y: u8 = 2;
const SWAP: u8 = 4;
const HALF_TURN: u8 = MIRROR_X | MIRROR_Y;

impl Symmetry {
    pub(crate) fn moves(self) -> &'static [u8] {
        match self {
            Self::C1 => &[0],
            Self::C2 => &[0, HALF_TURN],
            Self::C4 => &[0, HALF_TURN, SWAP | MIRROR_X, SWAP | MIRROR_Y],
            Self::D2Plus => &[0, MIRROR_X],
            Self::D2Cross => &[0, SWAP],
            Self::D4Plus => &[0, MIRROR_X, MIRROR_Y, HALF_TURN],
            Self::D4Cross => &[0, HALF_TURN, SWAP, SWAP | HALF_TURN],
            Self::D8 => &[0, 1, 2, 3, 4, 5, 6, 7],
        }
    }

    /// Whether the symmetry swaps x and y, which only a square soup allows.
    pub fn needs_a_square(self) -> bool {
        self.moves().iter().any(|&moved| moved & SWAP != 0)
    }

    /// The cells to which the symmetry's turns and reflections take a cell, including the cell
    /// itself.
    fn images(self, size: Size, (x, y): (u32, u32)) -> impl Iterator<Item = (u32, u32)> {
        self.moves().iter().map(move |&moved| {
            let (x, y) = if moved & SWAP == 0 { (x, y) } else { (y, x) };
            let x = if moved & MIRROR_X == 0 { x } else { size.width - 1 - x };
            let y = if moved & MIRROR_Y == 0 { y } else { size.height - 1 - y };
            (x, y)
        })
    }

    /// The columns of row `y` whose cells come first among their images, in reading order. The rest
    /// of the soup is copied from these cells.
    fn originals(self, Size { width, height }: Size, y: u32) -> Range<u32> {
        let left_half = width.div_ceil(2);
        let is_middle = 2 * y + 1 == height;
        match self {
            Self::C1 => 0..width,
            Self::D2Plus => 0..left_half,
            Self::D2Cross => y..width,
            _ if 2 * y >= height => 0..0,
            Self::C2 if is_middle => 0..left_half,
            Self::C2 => 0..width,
            Self::C4 if is_middle => y..y + 1,
            Self::C4 => y..width - 1 - y,
            Self::D4Plus => 0..left_half,
            Self::D4Cross => y..width - y,
            Self::D8 => y..left_half,
        }
    }

    /// Makes a symmetric soup by giving each cell the state of the first of its images. `next_row`
    /// draws the rows of a plain soup in turn. Returns all rows, one after the other.
    pub(super) fn apply(self, size: Size, next_row: impl FnMut(&mut [u64])) -> Vec<u64> {
        debug_assert!(size.width == size.height || !self.needs_a_square());
        if size.width < 64 {
            self.apply_by_cells(size, next_row)
        } else {
            self.apply_by_words(size, next_row)
        }
    }

    /// Turns and reflections whose combinations are all of the symmetry's.
    fn generators(self) -> &'static [u8] {
        match self {
            Self::C4 => &[SWAP | MIRROR_X, HALF_TURN],
            Self::D4Plus => &[MIRROR_X, MIRROR_Y],
            Self::D4Cross => &[SWAP, HALF_TURN],
            Self::D8 => &[SWAP, MIRROR_X, MIRROR_Y],
            _ => &self.moves()[1..],
        }
    }

    /// Draws only the originals, and then adds the image of all cells so far under each generator.
    fn apply_by_words(self, size: Size, mut next_row: impl FnMut(&mut [u64])) -> Vec<u64> {
        let words = words_per_row(size);
        let mut rows = vec![0; words * size.height as usize];
        for (y, row) in (0..).zip(rows.chunks_mut(words)) {
            let originals = self.originals(size, y);
            // Once a row has no originals, no later row has any.
            if originals.is_empty() {
                break;
            }
            next_row(row);
            for (first, word) in (0..).step_by(64).zip(row) {
                let from = |x: u32| u64::MAX.unbounded_shl(x.saturating_sub(first));
                *word &= from(originals.start) & !from(originals.end);
            }
        }
        let mut image = vec![0; rows.len()];
        for &moved in self.generators() {
            if moved & SWAP == 0 {
                image.copy_from_slice(&rows);
            } else {
                transpose(&rows, &mut image, words);
            }
            for (y, row) in image.chunks_mut(words).enumerate() {
                if moved & MIRROR_X != 0 {
                    mirror(row, size.width);
                }
                let y = if moved & MIRROR_Y == 0 { y } else { size.height as usize - 1 - y };
                rows[y * words..].iter_mut().zip(row).for_each(|(own, word)| *own |= *word);
            }
        }
        rows
    }

    /// Copies each live original to its images, which is quicker for a narrow soup.
    fn apply_by_cells(self, size: Size, mut next_row: impl FnMut(&mut [u64])) -> Vec<u64> {
        let words = words_per_row(size);
        let mut rows = vec![0; words * size.height as usize];
        let mut drawn = vec![0; words];
        for y in 0..size.height {
            next_row(&mut drawn);
            let originals = self.originals(size, y);
            for (first, &word) in (0..).step_by(64).zip(&drawn) {
                let alive = ones(word).map(|bit| first + bit as u32);
                for x in alive.filter(|x| originals.contains(x)) {
                    for (x, y) in self.images(size, (x, y)) {
                        rows[y as usize * words + x as usize / 64] |= 1 << (x % 64);
                    }
                }
            }
        }
        rows
    }
}

/// Mirrors a row of `width` cells.
fn mirror(row: &mut [u64], width: u32) {
    row.reverse();
    row.iter_mut().for_each(|word| *word = word.reverse_bits());
    let padding = width.wrapping_neg() % 64;
    for index in 0..row.len() {
        let next = row.get(index + 1).copied().unwrap_or(0);
        row[index] = row[index] >> padding | next.unbounded_shl(64 - padding);
    }
}

/// Writes a square world with x and y swapped, in blocks of 64x64 cells. A row has `words` words.
fn transpose(rows: &[u64], image: &mut [u64], words: usize) {
    for (block_y, rows) in rows.chunks(64 * words).enumerate() {
        for (block_x, image) in image.chunks_mut(64 * words).enumerate() {
            let block = transposed(&std::array::from_fn(|y| {
                rows.get(y * words + block_x).copied().unwrap_or(0)
            }));
            image.chunks_mut(words).zip(block).for_each(|(row, word)| row[block_y] = word);
        }
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let plain = |name: &str| name.trim().replace('_', "").to_lowercase();
        match NAMES.iter().find(|(_, name)| plain(name) == plain(text)) {
            Some(&(symmetry, _)) => Ok(symmetry),
            None if plain(text) == "none" => Ok(Self::C1),
            None => refuse!(
                "\"{}\" is not a symmetry; use one of {}. Leave out Catagolue's suffix for the \
                 centre, since the soup's size decides where the centre lies",
                excerpt(text),
                NAMES.map(|(_, name)| name).join(", ")
            ),
        }
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES.iter().find(|(symmetry, _)| symmetry == self).map_or("", |(_, name)| name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::mix;

    #[test]
    fn whole_words_give_the_same_soup_as_single_cells() {
        for (symmetry, _) in NAMES {
            for (width, height) in [(64, 64), (65, 65), (128, 128), (191, 191), (70, 1), (129, 6)] {
                if symmetry.needs_a_square() && width != height {
                    continue;
                }
                let size = Size { width, height };
                let soup = || {
                    let mut words = (0..).map(|index| mix(width.into(), index));
                    move |row: &mut [u64]| row.fill_with(|| words.next().unwrap())
                };
                let by_cells = symmetry.apply_by_cells(size, soup());
                assert!(symmetry.apply_by_words(size, soup()) == by_cells, "{symmetry} {size}");
            }
        }
    }

    #[test]
    fn the_originals_are_the_first_of_their_images() {
        for (symmetry, _) in NAMES {
            for (width, height) in [(1, 1), (2, 2), (5, 5), (6, 6), (4, 7), (7, 4), (5, 3)] {
                if symmetry.needs_a_square() && width != height {
                    continue;
                }
                let size = Size { width, height };
                for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
                    let first = symmetry.images(size, (x, y)).min_by_key(|&(x, y)| (y, x));
                    let is_original = symmetry.originals(size, y).contains(&x);
                    assert_eq!(is_original, first == Some((x, y)), "{symmetry} {size} {x},{y}");
                }
            }
        }
    }
}
