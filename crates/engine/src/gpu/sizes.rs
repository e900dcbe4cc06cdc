//! The sizes of what each run keeps on the device, and from them the size of a batch.

use soupstat_opencl::Device;

use super::layout::Layout;
use super::shared::{Course, Outcome, SLOTS};
use super::source;
use crate::life::words_per_row;
use crate::plan::Outline;

/// The most readings in a run's history, and so the longest period that the device can find. A
/// glider on the largest square torus has a period of 2048. Unit tests use a lower limit.
pub(super) const MOST_HISTORY: usize = if cfg!(test) { 256 } else { 4096 };
/// About how many marks a run has that is longer than its history.
const MARKS: usize = 1024;
/// A batch of this size keeps a large card busy even when most of its runs have settled.
const MOST_RUNS: usize = 1 << 16;
/// A thread keeps its batch's memory while the CPU examines each run's world. Smaller batches let
/// more threads do that at once, and this many runs still fill a large card.
const MOST_RUNS_WITH_WORLDS: usize = 1 << 12;
/// The most memory for a batch's outcomes and worlds, which pass through the host all at once.
const HOST_BYTES: usize = 32 << 20;
/// The host reads about this many bytes of series at a time.
pub(super) const SERIES_BYTES_AT_ONCE: usize = 4 << 20;

/// The lengths of the device's buffers, each for a single run.
#[derive(Clone, Copy)]
pub(super) struct Sizes {
    pub(super) layout: Layout,
    /// The most steps in a round.
    pub(super) round: usize,
    pub(super) history: usize,
    pub(super) marks: usize,
    /// The marks are 2 to this power generations apart.
    pub(super) mark_shift: u32,
    /// The values of all series.
    pub(super) columns: usize,
    /// The words of a round's flips, or 0 without noise.
    pub(super) flips: usize,
    /// The 64-bit words of a world as plain rows.
    pub(super) plain_words: usize,
    /// Whether each run's start or wanted world passes through the host.
    pub(super) has_worlds_on_host: bool,
    gives_worlds: bool,
}

impl Sizes {
    pub(super) fn new(outline: &Outline, device: &Device) -> Self {
        let Outline { condition, timeline, needs, .. } = *outline;
        let (layout, round) = (Layout::of(condition, device), source::round(condition));
        let generations = timeline.last as usize + 1;
        // Random steps never repeat, so only the last round's readings are of use.
        let most_history = if condition.has_random_steps() { round } else { MOST_HISTORY };
        let history = generations.next_power_of_two().min(most_history);
        let has_marks = generations > history && !condition.has_random_steps();
        // The space between marks must be shorter than any period that the history cannot show.
        let mark_space = (generations / MARKS).next_power_of_two().clamp(round, MOST_HISTORY / 2);
        Self {
            layout,
            round,
            history,
            marks: if has_marks { generations.div_ceil(mark_space) } else { 0 },
            mark_shift: mark_space.ilog2(),
            columns: needs.series.len() * timeline.len(),
            flips: if condition.noise > 0.0 { round * layout.world_words() } else { 0 },
            plain_words: words_per_row(condition.size) * condition.size.height as usize,
            has_worlds_on_host: !needs.worlds.is_empty(),
            gives_worlds: !needs.worlds.is_empty(),
        }
    }

    pub(super) fn device_bytes(&self, runs: usize) -> usize {
        let words = SLOTS * self.layout.world_words() + self.flips + self.columns + 2;
        let long_words = self.history + self.marks + self.plain_words + 1;
        runs * (4 * words + 8 * long_words + size_of::<Course>() + size_of::<Outcome>())
    }

    fn host_bytes_of_run(&self) -> usize {
        size_of::<Outcome>() + 8 * (2 + if self.has_worlds_on_host { self.plain_words } else { 0 })
    }

    pub(super) fn host_bytes(&self, runs: usize) -> usize {
        let series = (4 * self.columns * runs).min(SERIES_BYTES_AT_ONCE.max(4 * self.columns));
        // The totals of a column take about twenty times the room of one value.
        runs * self.host_bytes_of_run() + series + 80 * self.columns
    }

    /// The most runs in a batch that may take `batch_bytes` of the device's memory.
    pub(super) fn most_runs(&self, batch_bytes: usize) -> usize {
        let on_device = batch_bytes / self.device_bytes(1);
        let most = if self.gives_worlds { MOST_RUNS_WITH_WORLDS } else { MOST_RUNS };
        on_device.min(HOST_BYTES / self.host_bytes_of_run()).clamp(1, most)
    }
}
