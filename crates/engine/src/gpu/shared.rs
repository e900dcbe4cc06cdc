//! The types that the host and the kernels both use. Each must match its twin in `kernels/`.
#![allow(unsafe_code)]

use soupstat_opencl::Plain;

/// Stands for a generation that does not exist.
pub(super) const NONE: u32 = u32::MAX;
/// The copies that a run keeps of its world.
pub(super) const SLOTS: usize = 6;
/// One work-item adds up this many runs. Unit tests use a lower limit.
pub(super) const RUNS_IN_TOTAL: usize = if cfg!(test) { 7 } else { 2048 };

/// What the kernels need to know of a batch, apart from what is compiled in. An array of two has a
/// place for the population and one for the activity.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Settings {
    pub(super) soup_key: [u32; 8],
    pub(super) synchrony_key: [u32; 8],
    pub(super) noise_key: [u32; 8],
    pub(super) chance_key: [u32; 8],
    pub(super) synchrony_bound: u64,
    pub(super) birth_bound: u64,
    pub(super) survival_bound: u64,
    pub(super) last: u32,
    /// How many generations are recorded.
    pub(super) recorded_count: u32,
    /// How many readings a run's history holds, which is a power of two.
    pub(super) history_length: u32,
    /// The marks are 2 to this power generations apart.
    pub(super) mark_shift: u32,
    pub(super) mark_count: u32,
    /// The search reads the generations before this one.
    pub(super) search_end: u32,
    pub(super) start_x: u32,
    pub(super) start_y: u32,
    pub(super) start_width: u32,
    pub(super) start_height: u32,
    /// How many different starts the runs have: one, or one each.
    pub(super) start_count: u32,
    /// The soup's turns and reflections, one bit for each.
    pub(super) moves: u32,
    /// How many binary digits the density has after the point.
    pub(super) digit_count: u32,
    /// Whether the density is 1.
    pub(super) is_full: u32,
    /// How many limits the list of the noise's gaps has.
    pub(super) gap_limit_count: u32,
    /// The generation whose cells are wanted, or [`NONE`].
    pub(super) wanted_generation: u32,
    /// The quantities that have a series are the first `series_count` of `series_of`.
    pub(super) series_count: u32,
    pub(super) series_of: [u32; 2],
    /// The first generation of each quantity's sum, or [`NONE`].
    pub(super) sum_from: [u32; 2],
    /// This field fills what would be padding.
    pub(super) unused: u32,
}

/// How far a run has come. Only the kernels read its fields.
pub(super) type Course = [u32; 9 + SLOTS];

/// A run's results, apart from its series and its world.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Outcome {
    pub(super) sums: [u64; 2],
    pub(super) squares: [u64; 2],
    /// The counts of generation 0.
    pub(super) first: [u32; 2],
    /// The counts of the last generation.
    pub(super) last: [u32; 2],
    /// [`NONE`] if the run has not settled.
    pub(super) settled_at: u32,
    pub(super) period: u32,
    /// Whether the device left the run to the CPU. The other fields then mean nothing.
    pub(super) is_undecided: u32,
    /// The copy that holds the wanted world.
    pub(super) world_slot: u32,
}

// These sizes are the sums of the fields' sizes, so no type has padding.
const _: () = assert!(size_of::<Settings>() == 4 * 32 + 3 * 8 + 22 * 4);
const _: () = assert!(size_of::<Outcome>() == 4 * 8 + 8 * 4);

// SAFETY: the type has only numbers, and no padding.
unsafe impl Plain for Settings {}
// SAFETY: the type has only numbers, and no padding.
unsafe impl Plain for Outcome {}
