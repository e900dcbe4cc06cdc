//! A random generator whose every output can be computed alone. It also serves as a hash.

/// The increment of SplitMix64's state.
pub const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;
/// The two factors with which SplitMix64 turns a state into an output.
pub const MULTIPLIERS: [u64; 2] = [0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb];

/// Output `index`, from 0, of Steele, Lea and Flood's SplitMix64 started at `seed`.
#[inline(always)]
pub const fn mix(seed: u64, index: u64) -> u64 {
    let z = seed.wrapping_add(GAMMA.wrapping_mul(index.wrapping_add(1)));
    let z = (z ^ z >> 30).wrapping_mul(MULTIPLIERS[0]);
    let z = (z ^ z >> 27).wrapping_mul(MULTIPLIERS[1]);
    z ^ z >> 31
}
