//! Packs an array's values, which must be 0 or 1, into one bit each, in the order of the file.

use std::io::{self, Read};

/// The values that are read at once: few enough to stay in the cache, and a multiple of 64.
const PIECE: usize = 1 << 14;
const LOW_BITS: u64 = 0x0101_0101_0101_0101;

/// How a cell is stored.
#[derive(Clone, Copy)]
pub(super) struct ValueType {
    pub(super) bytes: usize,
    /// A boolean is true for any byte but 0. Those of Pillow are 255.
    pub(super) is_bool: bool,
    pub(super) is_float: bool,
    pub(super) is_big_endian: bool,
}

pub(super) struct Bits {
    value_type: ValueType,
    /// The bits, and at least one spare word, so that any 64 bits can be read from two words.
    words: Vec<u64>,
    /// The number of bits in `words`.
    length: usize,
    piece: Vec<u8>,
}

/// A value that is neither 0 nor 1, with its index among the values of one call to `append`.
pub(super) struct Stray(pub(super) usize);

impl Bits {
    pub(super) fn new(value_type: ValueType) -> Self {
        Self { value_type, words: Vec::new(), length: 0, piece: vec![0; PIECE * value_type.bytes] }
    }

    pub(super) fn clear(&mut self) {
        self.words.clear();
        self.length = 0;
    }

    #[inline]
    pub(super) fn bit(&self, index: usize) -> u64 {
        self.words[index / 64] >> (index % 64) & 1
    }

    /// The 64 bits from `index` on.
    #[inline]
    pub(super) fn word(&self, index: usize) -> u64 {
        let low = u128::from(self.words[index / 64]);
        let high = u128::from(self.words[index / 64 + 1]);
        ((high << 64 | low) >> (index % 64)) as u64
    }

    /// Reads `count` more values, or stops at the first that is neither 0 nor 1.
    pub(super) fn append(
        &mut self,
        input: &mut dyn Read,
        count: usize,
    ) -> io::Result<Option<Stray>> {
        for done in (0..count).step_by(PIECE) {
            let values = (count - done).min(PIECE);
            let stored = &mut self.piece[..values * self.value_type.bytes];
            input.read_exact(stored)?;
            match self.value_type.bytes {
                1 if self.value_type.is_bool => {
                    stored.iter_mut().for_each(|byte| *byte = (*byte).min(1));
                }
                1 => {}
                2 => narrow::<2>(stored, self.value_type, 0x3c00),
                4 => narrow::<4>(stored, self.value_type, 1f32.to_bits().into()),
                _ => narrow::<8>(stored, self.value_type, 1f64.to_bits()),
            }
            let padded = values.next_multiple_of(64);
            self.piece[values..padded].fill(0);
            let bytes = &self.piece[..padded];
            if bytes.iter().fold(0, |all, byte| all | byte) > 1 {
                return Ok(bytes.iter().position(|&byte| byte > 1).map(|at| Stray(done + at)));
            }
            self.words.resize((self.length + padded) / 64 + 2, 0);
            let shift = self.length % 64;
            for (at, cells) in (self.length / 64..).zip(bytes.as_chunks::<64>().0) {
                let word = u128::from(pack(cells)) << shift;
                self.words[at] |= word as u64;
                self.words[at + 1] = (word >> 64) as u64;
            }
            self.length += values;
        }
        Ok(None)
    }
}

/// Turns values of N bytes into a byte each, in place: 0, 1, or 2 for any other value. `float_one`
/// is the bit pattern of 1.0 in a float of N bytes.
fn narrow<const N: usize>(stored: &mut [u8], value_type: ValueType, float_one: u64) {
    let one = if value_type.is_float { float_one } else { 1 };
    let negative_zero = if value_type.is_float { 1 << (8 * N - 1) } else { 0 };
    for index in 0..stored.len() / N {
        let mut bytes = [0; 8];
        bytes[..N].copy_from_slice(&stored[N * index..][..N]);
        let mut value = u64::from_le_bytes(bytes);
        if value_type.is_big_endian {
            value = value.swap_bytes() >> (64 - 8 * N);
        }
        let is_other = (value != one) & (value & !negative_zero != 0);
        stored[index] = u8::from(value == one) | u8::from(is_other) << 1;
    }
}

/// Packs 64 bytes of 0 or 1 into a word, so that bit i is byte i. One multiplication shifts each of
/// eight bytes by a different amount, so that their low bits meet in the top byte. No two land on
/// the same bit, so nothing carries.
fn pack(cells: &[u8; 64]) -> u64 {
    let mut word = 0;
    for (index, eight) in cells.as_chunks::<8>().0.iter().enumerate() {
        let eight = u64::from_le_bytes(*eight);
        debug_assert_eq!(eight & !LOW_BITS, 0);
        word |= eight.wrapping_mul(0x0102_0408_1020_4080) >> 56 << (8 * index);
    }
    word
}
