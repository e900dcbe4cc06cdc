//! One machine's share of an experiment's runs (a shard).

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use soupstat_message::{Error, Result, excerpt, refuse};

use super::numbers::whole;
use crate::limits;

/// Share I of N of an experiment's runs, with I from 1. A shard parses from and prints as `I/N`. It
/// is `I/N+R` if only the runs from R on are shared out, as when `soupstat submit` extends a
/// folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    pub(crate) index: u32,
    pub(crate) count: u32,
    /// How many runs of each condition no shard does, because the folder being extended already has
    /// those runs.
    pub(crate) earlier_runs: u64,
}

impl Shard {
    /// Fails unless 1 ≤ `index` ≤ `count` ≤ 100,000.
    pub fn new(index: u64, count: u64) -> Result<Self> {
        if !(1..=count).contains(&index) || count > u64::from(limits::SHARDS) {
            refuse!(
                "there is no shard {index}/{count}; I/N needs I from 1 to N, and N up to {}",
                limits::SHARDS
            );
        }
        Ok(Self { index: index as u32, count: count as u32, earlier_runs: 0 })
    }

    /// The same shard of only the runs from `earlier_runs` on.
    pub(crate) fn after(self, earlier_runs: u64) -> Self {
        Self { earlier_runs, ..self }
    }

    /// The name of the shard's folder inside the experiment's: `shard-I-of-N`.
    pub fn folder_name(self) -> String {
        format!("shard-{}-of-{}", self.index, self.count)
    }

    /// The runs of a condition that fall to a shard, or all runs without a shard. The shares rotate
    /// from one condition to the next, so that no shard always gets the run that is left over.
    pub(crate) fn share(shard: Option<Self>, condition: usize, runs: u64) -> Range<u64> {
        let Some(Self { index, count, earlier_runs }) = shard else { return 0..runs };
        let first = earlier_runs.min(runs);
        let (count, slot) =
            (u64::from(count), (u64::from(index) - 1 + condition as u64) % u64::from(count));
        let start = |slot: u64| first + (runs - first) * slot / count;
        start(slot)..start(slot + 1)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some((index, count)) = text.split_once('/') else {
            refuse!("\"{}\" is not a shard; write it as I/N, like 1/4", excerpt(text));
        };
        let (count, earlier_runs) = count.split_once('+').unwrap_or((count, "0"));
        let shard = Self::new(whole(index, 0..=u64::MAX)?, whole(count, 0..=u64::MAX)?)?;
        Ok(shard.after(whole(earlier_runs, 0..=limits::RUNS)?))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)?;
        if self.earlier_runs > 0 { write!(f, "+{}", self.earlier_runs) } else { Ok(()) }
    }
}
