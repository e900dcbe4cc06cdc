//! A job's options, apart from its hardware and its shard.

use std::time::Duration;

use crate::merge::Shards;
use crate::runner::stop::JobStop;

/// The public methods of `Job` explain these options. A job in memory heeds only `shards` and `stop`.
#[derive(Clone)]
pub(crate) struct Request {
    /// The shards that are being merged.
    pub(crate) shards: Option<Shards>,
    pub(crate) force: bool,
    pub(crate) grow: bool,
    /// Whether the caller could ask for a growth, so that a refusal may suggest one.
    pub(crate) can_grow: bool,
    pub(crate) charts: bool,
    pub(crate) checkpoint_interval: Duration,
    pub(crate) stop: JobStop,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            shards: None,
            force: false,
            grow: false,
            can_grow: true,
            charts: true,
            checkpoint_interval: Duration::from_secs(5),
            stop: JobStop::default(),
        }
    }
}
