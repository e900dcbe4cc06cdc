//! The fingerprint, a quick hash of a world. Equal fingerprints only propose that two worlds are
//! equal, and a comparison of the cells decides.
//!
//! The hash is a sum over words, in the manner of UMAC's NH. Each word's key depends on its place
//! in the world and not on the vector instructions, so that a saved run can be resumed on another
//! CPU.

use crate::life::mix;
use crate::vector::Vector;

/// The most words that can have a key of their own.
pub(crate) const MAX_WORDS: usize = 1100;

pub(crate) static KEYS: [u64; MAX_WORDS] = {
    let (mut keys, mut index) = ([0; MAX_WORDS], 0);
    while index < MAX_WORDS {
        keys[index] = mix(0, index as u64);
        index += 1;
    }
    keys
};

/// Computes one fingerprint in each lane.
pub(crate) struct Hasher<V> {
    salt: V,
    pub(crate) hash: V,
}

impl<V: Vector> Hasher<V> {
    /// Each salt gives a different hash function.
    #[inline(always)]
    pub(crate) fn new(salt: u64) -> Self {
        Self { salt: V::splat(mix(1, salt)), hash: V::splat(0) }
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, words: V, keys: V) {
        self.hash = self.hash + ((words ^ self.salt) + keys).multiply_halves();
    }
}
