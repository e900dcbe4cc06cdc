//! Alan Hensel's letters, which name the 51 arrangements of a cell's eight neighbours.
//!
//! Two sets of live neighbours are the same arrangement if a turn or a mirror makes one into the
//! other. Arrangements are numbered by their count of live neighbours, and then by their letter.

use super::block::{CELL, NEIGHBOURS};

/// The letters of the counts 0 to 4. A count n above 4 has the letters of 8 − n.
const LETTERS: [&str; 5] = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz"];

/// A block of 3x3 cells for each of [`LETTERS`]. For the counts above 4, its neighbours are
/// inverted.
const EXAMPLES: [&[u16]; 5] = [
    &[0],
    &[1, 2],
    &[3, 5, 10, 40, 33, 68],
    &[11, 69, 42, 7, 14, 98, 13, 70, 41, 97],
    &[15, 325, 170, 45, 106, 99, 71, 102, 43, 105, 78, 101, 108],
];

/// The number of the first arrangement of each count, and then the number of all arrangements.
const FIRST: [u32; 10] = [0, 1, 3, 9, 19, 32, 42, 48, 50, 51];

/// The number of the arrangement that each block has.
static ARRANGEMENTS: [u8; 512] = {
    let mut arrangements = [0; 512];
    let mut count = 0;
    while count <= 8 {
        let (examples, inverted) =
            if count <= 4 { (EXAMPLES[count], 0) } else { (EXAMPLES[8 - count], NEIGHBOURS) };
        let mut letter = 0;
        while letter < examples.len() {
            let (mut block, mut image) = (examples[letter] ^ inverted, 0);
            // Two mirrors at 45 degrees, applied in turn, give all eight images.
            while image < 8 {
                block = if image % 2 == 0 { upside_down(block) } else { transposed(block) };
                let number = FIRST[count] as u8 + letter as u8;
                arrangements[block as usize] = number;
                arrangements[(block | CELL) as usize] = number;
                image += 1;
            }
            letter += 1;
        }
        count += 1;
    }
    arrangements
};

const fn upside_down(block: u16) -> u16 {
    (block & 0o007) << 6 | block & 0o070 | block >> 6
}

const fn transposed(block: u16) -> u16 {
    let (near, far) = (0o042, 0o004);
    block & 0o421 | (block & near) << 2 | block >> 2 & near | (block & far) << 4 | block >> 4 & far
}

/// The number of the arrangement of a block's live neighbours.
pub(super) fn arrangement(block: u16) -> u32 {
    ARRANGEMENTS[usize::from(block)].into()
}

/// The letters of a count, in alphabetical order. The counts 0 and 8 have none.
pub(super) fn letters(count: u32) -> &'static str {
    LETTERS[count.min(8 - count) as usize]
}

/// A bit for each arrangement of a count.
pub(super) fn of_count(count: u32) -> u64 {
    (1 << FIRST[count as usize + 1]) - (1 << FIRST[count as usize])
}

/// The bit of the arrangement that a count and a letter name, if there is one.
pub(super) fn of_letter(count: u32, letter: char) -> Option<u64> {
    Some(1 << FIRST[count as usize] << letters(count).find(letter)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_block_has_an_arrangement_of_its_count_and_all_are_used() {
        let mut used = 0;
        for block in 0..512 {
            let bit = 1 << arrangement(block);
            assert_ne!(bit & of_count((block & NEIGHBOURS).count_ones()), 0, "{block:o}");
            used |= bit;
        }
        assert_eq!(used, (1u64 << 51) - 1);
    }
}
