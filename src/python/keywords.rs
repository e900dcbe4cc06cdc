//! Parses keywords that are not settings of the experiment, such as `threads` and `window`. Each
//! arrives as text, and is read as the command reads the flag of that name.

use std::collections::HashMap;
use std::time::Duration;

use pyo3::prelude::*;
use soupstat_message::{Explain, Result, input_error};

use crate::cli;
use crate::experiment::{numbers, switch};

/// The text of each keyword that was given.
#[derive(FromPyObject)]
pub(super) struct Keywords(HashMap<String, String>);

impl Keywords {
    /// Parses the keyword `key` with `read`, or returns `None` if it was not given. An error names
    /// the keyword.
    pub(super) fn read<T>(
        &self,
        key: &str,
        read: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        self.0
            .get(key)
            .map(|text| read(text).map_err(|error| error.within(soupstat_message::key(key))))
            .transpose()
    }

    pub(super) fn whole(&self, key: &str) -> Result<Option<u64>> {
        self.read(key, |text| numbers::whole(text, 0..=u64::MAX))
    }

    pub(super) fn positive(&self, key: &str) -> Result<Option<u64>> {
        self.read(key, cli::positive)
    }

    pub(super) fn seconds(&self, key: &str) -> Result<Option<Duration>> {
        self.read(key, |text| cli::seconds(text).map_err(input_error))
    }

    pub(super) fn switch(&self, key: &str) -> Result<bool> {
        Ok(self.read(key, switch)?.unwrap_or(false))
    }

    /// The number of threads asked for, or else the CPUs that Slurm grants. `None` means all CPUs.
    pub(super) fn threads(&self) -> Result<Option<usize>> {
        Ok(cli::threads_or_granted(self.whole("threads")?))
    }
}
