//! The largest world and the longest run that the engine takes. Its counters are sized for these.

pub const SIDE: u32 = 32_768;
pub const GENERATIONS: u32 = 100_000_000;
/// How far from the origin a pattern may start.
pub const COORDINATE: u64 = 1_000_000_000;
/// 64x64 tiles in one world on the plane, about 1.1 kB each. Unit tests reach a lower limit.
pub(crate) const PLANE_TILES: usize = if cfg!(test) { 500 } else { 500_000 };
/// What such a tile can take, in two buffers that grow by doubling and in copies of the world.
pub(crate) const TILE_BYTES: f64 = 3500.0;
