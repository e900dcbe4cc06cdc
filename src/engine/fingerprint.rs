//! A quick hash of cells. It only proposes that two worlds are equal; the cells decide.

use super::vector::Vector;
use crate::life::mix;

/// The most vectors that one fingerprint can cover.
pub(super) const MAX_VECTORS: usize = 1100;

static KEYS: [u64; MAX_VECTORS] = {
    let (mut keys, mut index) = ([0; MAX_VECTORS], 0);
    while index < MAX_VECTORS {
        keys[index] = mix(0, index as u64);
        index += 1;
    }
    keys
};

/// One hash for each lane, in the manner of UMAC's NH. Another salt gives another function.
#[inline(always)]
pub(super) fn fingerprint<V: Vector>(vectors: &[V], salt: u64) -> V {
    let (salt, mut hash) = (V::splat(mix(1, salt)), V::splat(0));
    for (&vector, &key) in vectors.iter().zip(&KEYS[..vectors.len()]) {
        hash = hash + ((vector ^ salt) + V::splat(key)).multiply_halves();
    }
    hash
}
