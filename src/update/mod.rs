//! Brings a results folder up to date with an experiment: it fills, resumes, extends or grows it.
//!
//! `admission` decides what the folder holds that can be reused, and writes nothing. `steps` then
//! has the runner make the rest, and moves the new tables into place.

pub(crate) mod admission;
pub(crate) mod growth;
pub(crate) mod losses;
pub(crate) mod place;
pub(crate) mod report;
pub(crate) mod sink;
pub(crate) mod steps;
