//! Joins the shards of an experiment.

mod shards;
mod sink;

pub(crate) use self::shards::{GivenShard, Shards};
pub(crate) use self::sink::run;
