//! The world of a run, wherever its scheduler keeps it.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use soupstat_base::error::Result;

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

    /// Goes to a generation. The unrest that the next step reads may mean nothing.
    fn restore(&mut self, generation: u32, snapshot: Snapshot<Self::Cells>);

    fn snapshot(&self) -> Snapshot<Self::Cells>;

    /// Whether the cells are those of a snapshot. Unless this is replaced, equal worlds must have
    /// equal copies.
    fn is_like(&self, earlier: &Snapshot<Self::Cells>, with_twin: bool) -> bool {
        let now = self.snapshot();
        now.own == earlier.own && (now.twin == earlier.twin || !with_twin)
    }

    /// A recent generation and its cells, if one was kept. It only saves a replay from 0.
    fn take_rewind_point(&mut self) -> Option<(u32, Snapshot<Self::Cells>)>;

    fn fingerprint(&mut self, salt: u64, with_twin: bool) -> u64;
}

/// What a tracker needs besides.
pub(crate) trait Subject: Rewindable {
    /// Names the form of a saved run. Change it with the cells' layout, the fingerprints or the
    /// tracker's fields: a run that was saved under another name starts again.
    const SAVED_AS: &'static str;

    /// Goes to generation 0. Fails if the start cannot be read.
    fn restart(&mut self) -> Result<Reading>;

    /// The generation before. There must have been a step since the last restart or restore.
    fn previous_snapshot(&self) -> Snapshot<Self::Cells>;

    /// The run's own world.
    fn cells(&self) -> Cells;

    /// The same in a generation that is a whole number of periods ahead. Only ships make it differ.
    fn cells_at(&self, _generation: u32) -> Cells {
        self.cells()
    }
}
