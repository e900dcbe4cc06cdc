//! The largest world and the longest run that the engine takes. Its counters are sized for these.

/// The greatest width or height of a world, in cells.
pub const SIDE: u32 = 32_768;
/// The latest generation at which a run may end.
pub const GENERATIONS: u32 = 100_000_000;
/// How far from the origin a pattern may start.
pub const COORDINATE: u64 = 1_000_000_000;
/// The most tiles in one world on the plane. Each takes about 1.1 kB. Unit tests use a lower limit.
pub(crate) const PLANE_TILES: usize = if cfg!(test) { 500 } else { 500_000 };
/// The most bytes that a tile can take, counting two buffers that grow by doubling and the copies
/// of the world.
pub(crate) const TILE_BYTES: f64 = 3500.0;
