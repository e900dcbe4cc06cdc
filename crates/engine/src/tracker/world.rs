//! Access to the world of a run, however that world is laid out in memory.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use soupstat_message::Result;

use crate::life::Cells;
use crate::quantity::Reading;

/// A copy of a world, and of its twin if it has one.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Snapshot<C> {
    pub(crate) own: C,
    pub(crate) twin: Option<C>,
}

/// What the search for a cycle needs of a world.
pub(crate) trait Rewindable {
    /// A copy of one world's cells.
    type Cells: PartialEq + Serialize + DeserializeOwned;

    /// Puts the world back to a generation. The unrest that the next step reads may be meaningless.
    fn restore(&mut self, generation: u32, snapshot: Snapshot<Self::Cells>);

    fn snapshot(&self) -> Snapshot<Self::Cells>;

    /// Whether the cells equal those of a snapshot. The default compares copies, so it needs equal
    /// worlds to have equal copies.
    fn is_like(&self, earlier: &Snapshot<Self::Cells>, with_twin: bool) -> bool {
        let now = self.snapshot();
        now.own == earlier.own && (now.twin == earlier.twin || !with_twin)
    }

    /// Gives a rewind point, which is a recent generation and its cells, if one was kept. A rewind
    /// point only saves stepping again from generation 0.
    fn take_rewind_point(&mut self) -> Option<(u32, Snapshot<Self::Cells>)>;

    fn fingerprint(&mut self, salt: u64, with_twin: bool) -> u64;

    /// Whether an `earlier` fingerprint could be that of the present world, whose own is `now`. The
    /// default suits a world whose fingerprints depend on nothing but its cells.
    #[inline]
    fn matches(&self, now: u64, earlier: u64, _salt: u64) -> bool {
        now == earlier
    }
}

/// What a tracker needs of a run's world, besides what the search for a cycle needs.
pub(crate) trait TrackedWorld: Rewindable {
    /// Names the form of a saved run. Change it with the cells' layout, the fingerprints or the
    /// tracker's fields: a run that was saved under another name starts again.
    const SAVED_AS: &'static str;

    /// Goes to generation 0. Fails if the start cannot be read.
    fn restart(&mut self) -> Result<Reading>;

    /// Copies the previous generation. There must have been a step since the last restart or
    /// restore.
    fn previous_snapshot(&self) -> Snapshot<Self::Cells>;

    /// Copies the run's own world, not its twin.
    fn cells(&self) -> Cells;

    /// Gives the run's own world in a generation that is a whole number of periods ahead. Only the
    /// places of ships make it differ from the present world.
    fn cells_at(&self, _generation: u32) -> Cells {
        self.cells()
    }
}
