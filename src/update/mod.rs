//! Brings a results folder up to date with an experiment: it fills, resumes, extends or grows it.
//!
//! `admission` decides what the folder holds that can be reused, and writes nothing. `steps` then
//! has the runner make the rest, and moves the new tables into place.

mod admission;
mod charts;
mod growth;
mod identity;
mod losses;
mod place;
mod report;
mod request;
mod sink;
mod status;
mod steps;

pub(crate) use self::growth::Outlook;
pub use self::report::Report;
pub(crate) use self::request::Request;
pub(crate) use self::status::{FolderStatus, status};
pub(crate) use self::steps::write_to;
