//! Which of the runs that earlier jobs saved outside the tables a job can use, and under which
//! numbers.

use std::path::Path;

use super::outdated::is_outdated;
use super::state_file;
use crate::experiment::{Experiment, FORMAT};

/// The oldest format that saved runs outside the tables.
const FIRST_FORMAT: u64 = 2;

#[derive(Clone, Debug)]
pub(crate) struct Inheritance {
    /// The job's experiment.
    pub(crate) experiment: Experiment,
    /// The identity of the job's [`Goal`](super::Goal).
    pub(crate) identity: u32,
    /// The identities of the folder's experiment, if the job can use its runs.
    pub(crate) earlier: Vec<u32>,
    /// The new number of each of that experiment's conditions, if the job is a growth.
    pub(crate) numbers: Option<Vec<Option<usize>>>,
}

/// What the heading of a file of saved runs says about the job that wrote it.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    format: u64,
    identity: u32,
}

impl Origin {
    fn heading(self, kind: &str, end: &str) -> String {
        format!("soupstat {kind} {} {:08x}{end}\n", self.format, self.identity)
    }
}

impl Inheritance {
    /// The first line of a file that this job saves. `kind` starts it, and `end` ends it.
    pub(super) fn heading(&self, kind: &str, end: &str) -> String {
        Origin { format: FORMAT, identity: self.identity }.heading(kind, end)
    }

    /// Reads the origin and the body of a file with such a heading. Returns `None` if the file is
    /// missing or damaged, or belongs to another experiment.
    pub(super) fn read(&self, path: &Path, kind: &str, end: &str) -> Option<(Origin, Vec<u8>)> {
        let mut bytes = state_file::read_whole(path)?;
        let origins = [&self.identity].into_iter().chain(&self.earlier).flat_map(|&identity| {
            (FIRST_FORMAT..=FORMAT).map(move |format| Origin { format, identity })
        });
        let mut headings = origins.map(|origin| (origin, origin.heading(kind, end)));
        let (origin, heading) = headings.find(|(_, line)| bytes.starts_with(line.as_bytes()))?;
        bytes.drain(..heading.len());
        Some((origin, bytes))
    }

    /// The job's number for a saved condition, or `None` if the job cannot use its runs.
    pub(super) fn new_number(&self, origin: Origin, condition: usize) -> Option<usize> {
        let number = match &self.numbers {
            Some(numbers) if origin.identity != self.identity => (*numbers.get(condition)?)?,
            _ => condition,
        };
        (!is_outdated(origin.format, &self.experiment, number)).then_some(number)
    }
}
