//! Which runs of one combination of settings (a condition) some tables hold, and how much room
//! their rows take there.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::table::TableName;

/// Results folders store this type with postcard, so changing it changes the folder format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Extent {
    pub(super) condition: usize,
    pub(super) first_run: u64,
    pub(super) runs: u64,
    /// How many of the runs, from the first run on, are in `populations.csv`.
    pub(super) series_runs: u64,
    /// The length of the condition's rows in each table of runs, by file name.
    pub(super) bytes: BTreeMap<String, u64>,
}

impl Extent {
    pub(super) fn bytes_in(&self, table: TableName) -> u64 {
        self.bytes.get(&table.file_name()).copied().unwrap_or(0)
    }
}
