//! Random starting worlds. A seed must always give the same bits, which `docs/method.md` specifies.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::Rng;

use super::grid::Size;

/// A soup that is being drawn, row by row from the top.
pub(super) struct Soup {
    generator: ChaCha8Rng,
    size: Size,
    digits: Vec<u64>,
    /// Whether the density is 1, which digits after the point cannot express.
    full: bool,
}

/// A density's binary digits after the point, each as a word of ones or of zeros.
pub fn density_digits(density: f64) -> Vec<u64> {
    let (mut digits, mut rest) = (Vec::new(), density.fract());
    while rest > 0.0 {
        digits.push(if rest >= 0.5 { u64::MAX } else { 0 });
        rest = (2.0 * rest).fract();
    }
    digits
}

impl Soup {
    pub(super) fn new(generator: ChaCha8Rng, size: Size, density: f64) -> Self {
        Self { generator, size, digits: density_digits(density), full: density == 1.0 }
    }

    /// Draws the next row. Bit i of word j is the cell at x = 64j + i.
    #[inline]
    pub(super) fn next_row(&mut self, row: &mut [u64]) {
        row.fill_with(|| self.next_word());
        row[row.len() - 1] &= u64::MAX >> (self.size.width.wrapping_neg() % 64);
    }

    /// Draws 64 cells at once, each alive with exactly the density as its chance.
    ///
    /// Each cell compares one random bit with each digit of the density in turn. The first bit that
    /// equals its digit decides the cell: alive for a 1, dead for a 0. Digit k thus decides with a
    /// chance of 2⁻ᵏ. A cell that no digit decides is dead.
    #[inline]
    fn next_word(&mut self) -> u64 {
        if self.full {
            return u64::MAX;
        }
        let (mut alive, mut undecided) = (0, u64::MAX);
        for digit in &self.digits {
            let random = self.generator.next_u64();
            alive |= undecided & random & digit;
            undecided &= random ^ digit;
            if undecided == 0 {
                break;
            }
        }
        alive
    }
}
