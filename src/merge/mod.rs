//! Joins the shards of an experiment.

pub(crate) mod shards;
pub(crate) mod sink;
