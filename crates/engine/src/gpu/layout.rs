//! How worlds are shared among a device's work-items.
//!
//! A world is cut into bands of whole rows, and a work-item keeps one band in its registers. Tall
//! bands swap fewer rows with their neighbours, but need more registers. A card steps 32 or 64
//! work-items (a warp) as one, so a work-group should fill its warps, and is fastest as a single
//! warp.

use soupstat_opencl::Device;

use crate::life::Condition;

/// The warp of a device that tells none. A narrower warp divides this one, and so is filled too.
const USUAL_WARP: usize = 32;
/// Every device that we know of allows work-groups of this size.
const MOST_IN_GROUP: usize = 128;
/// With more words than this, a band no longer fits in a work-item's registers.
const MOST_WORDS_IN_BAND: usize = 64;
/// Draws are long chains of arithmetic. Smaller bands let more warps wait for theirs at once.
const MOST_WORDS_WITH_DRAWS: usize = 32;
/// Taller bands gain little, and make the program slow to compile.
const MOST_ROWS: usize = 16;

// These are rough counts of instructions in one step.
const WORD_COST: usize = 10;
/// The cost for each word of a row, of swapping the top and bottom rows and summing them again.
const EDGE_COST: usize = 12;
const BAND_COST: usize = 60;
/// The extra cost, in percent, of a work-group whose warps must wait for each other.
const WAITING_COST: usize = 25;

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    /// The 32-bit words of a row.
    pub(super) words: usize,
    pub(super) bands: usize,
    /// The rows of the first `long_bands` bands. The others have one row fewer.
    pub(super) rows: usize,
    pub(super) long_bands: usize,
    pub(super) worlds_in_group: usize,
}

impl Layout {
    /// Chooses the cheapest layout on a device, for a world that fits a GPU.
    pub(super) fn of(condition: &Condition, device: &Device) -> Self {
        let warp = device.warp.unwrap_or(0) as usize;
        Self::new(condition, warp.clamp(USUAL_WARP, MOST_IN_GROUP))
    }

    fn new(condition: &Condition, warp: usize) -> Self {
        let size = condition.size;
        let (words, height) = (size.width.div_ceil(32) as usize, size.height as usize);
        let mut best: Option<Self> = None;
        let most_words =
            if condition.has_random_steps() { MOST_WORDS_WITH_DRAWS } else { MOST_WORDS_IN_BAND };
        let least_rows = height.div_ceil(MOST_IN_GROUP);
        for most_rows in least_rows..=(most_words / words).clamp(least_rows, MOST_ROWS) {
            let bands = height.div_ceil(most_rows);
            let rows = height.div_ceil(bands);
            for worlds_in_group in 1..=MOST_IN_GROUP / bands {
                let long_bands = height - bands * (rows - 1);
                let layout = Self { words, bands, rows, long_bands, worlds_in_group };
                if best.is_none_or(|best| layout.cost(warp) < best.cost(warp)) {
                    best = Some(layout);
                }
            }
        }
        best.expect("512 rows of 16 words fit")
    }

    /// The work of one step of one world.
    fn cost(self, warp: usize) -> usize {
        let warps = self.group_size().div_ceil(warp);
        let band = self.words * (self.rows * WORD_COST + EDGE_COST) + BAND_COST;
        let percent = if warps > 1 { 100 + WAITING_COST } else { 100 };
        warps * band * percent / self.worlds_in_group
    }

    pub(super) fn group_size(self) -> usize {
        self.worlds_in_group * self.bands
    }

    pub(super) fn world_words(self) -> usize {
        self.bands * self.rows * self.words
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Size;
    use crate::obstacle::GPU_SIDE;

    #[test]
    fn the_default_world_nearly_fills_one_warp_of_any_width() {
        for warp in [32, 64, 128] {
            let group = Layout::new(&Condition::default(), warp).group_size();
            assert!((warp * 7 / 8..=warp).contains(&group), "{group} of {warp}");
        }
    }

    #[test]
    fn the_bands_of_every_size_cover_its_rows_within_the_limits() {
        for (width, height) in (1..=GPU_SIDE).flat_map(|y| (1..=16).map(move |x| (32 * x, y))) {
            let (size, synchrony) =
                (Size { width, height }, if height % 3 == 2 { 0.5 } else { 1.0 });
            let warp = if height % 5 == 2 { 64 } else { 32 };
            let layout = Layout::new(&Condition { size, synchrony, ..Condition::default() }, warp);
            let Layout { bands, rows, long_bands, words, .. } = layout;
            assert_eq!(long_bands * rows + (bands - long_bands) * (rows - 1), height as usize);
            assert!((1..=bands).contains(&long_bands) && (rows > 1 || long_bands == bands));
            assert!(layout.group_size() <= MOST_IN_GROUP && rows * words <= MOST_WORDS_IN_BAND);
        }
    }
}
