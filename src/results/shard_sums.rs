//! What a shard's results in memory keep besides their tables, so that they can be merged.
//!
//! A shard's means and quantiles cannot be joined into those of the whole, but its exact sums can.
//! Results that are no shard keep none of this.

use serde::{Deserialize, Serialize};
use soupstat_message::{Never, Result, input_error};

use crate::measure::Tally;

/// Python's pickles store this type with postcard.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ShardSums {
    /// The encoded tally of each condition that has runs, in rising order of the conditions.
    tallies: Vec<(usize, Vec<u8>)>,
    /// The length of all `tallies`.
    bytes: usize,
    /// Why the shard cannot be merged, in words that can follow "since".
    pub(crate) fault: Option<String>,
    /// Whether conditions were dropped as outdated. Only a note needs this, so no pickle has it.
    #[serde(skip)]
    pub(crate) are_outdated: bool,
}

impl ShardSums {
    pub(crate) fn lacking(fault: String) -> Self {
        Self { fault: Some(fault), ..Self::default() }
    }

    pub(crate) fn drop_outdated(&mut self, is_outdated: impl Fn(usize) -> bool) {
        let count = self.tallies.len();
        self.tallies.retain(|&(condition, _)| !is_outdated(condition));
        self.are_outdated = self.tallies.len() < count;
        self.bytes = self.tallies.iter().map(|(_, tally)| tally.len()).sum();
    }

    /// Keeps the tally of a condition, which must come after all that were added before.
    pub(crate) fn add(&mut self, condition: usize, tally: &Tally) -> Result<()> {
        let bytes = tally.to_bytes(&Never)?;
        self.push(condition, bytes);
        Ok(())
    }

    /// Does [`ShardSums::add`] for a tally that is encoded already.
    pub(crate) fn push(&mut self, condition: usize, tally: Vec<u8>) {
        debug_assert!(self.tallies.last().is_none_or(|(last, _)| *last < condition));
        self.bytes += tally.len();
        self.tallies.push((condition, tally));
    }

    /// The memory that the sums take.
    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Decodes a condition's tally into `empty`, which stays so if the shard has no runs there.
    pub(crate) fn tally(&self, condition: usize, empty: Tally) -> Result<Tally> {
        match self.tallies.binary_search_by_key(&condition, |(number, _)| *number) {
            Ok(place) => empty
                .decode(&self.tallies[place].1)
                .ok_or_else(|| input_error("the sums of a shard in memory are damaged")),
            Err(_) => Ok(empty),
        }
    }
}
