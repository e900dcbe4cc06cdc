//! Tells how much of a job a folder already holds, and writes nothing.

use std::path::Path;

use soupstat_message::Result;

use super::admission::{self, Admission, note_on_lost_state};
use super::growth::Outlook;
use super::request::Request;
use crate::folder::{Contents, Folder};
use crate::work::Work;

/// How much of a job's results a folder already holds.
pub(crate) enum FolderStatus {
    Everything,
    /// All the runs, whose sums give the tables that are asked for.
    AllRuns,
    /// The number of runs that every condition has and that can be built on, which may be 0.
    Runs(u64),
    /// Tables without a `.soupstat` folder, which may still turn out to be another experiment's.
    Unchecked,
    /// A smaller experiment, which the job would grow.
    Smaller(Outlook),
}

/// Fails if the folder would be refused.
pub(crate) fn status(path: &Path, request: &Request, mut work: Work) -> Result<FolderStatus> {
    admission::check_before_locking(request, &work, path)?;
    Folder::check_unlocked(path)?;
    if Contents::read(path)?.is_some_and(|contents| contents.manifest.state.moving) {
        // An earlier job ended while it was moving these tables. Only a job with the lock can
        // finish the move and then check them.
        return Ok(FolderStatus::Runs(0));
    }
    let mut notes = Vec::new();
    Ok(match admission::admit(request, &mut work, path, &mut notes)? {
        Admission::Current(_) => FolderStatus::Everything,
        Admission::Remake { .. } => FolderStatus::AllRuns,
        Admission::Recheck { .. } if request.grow => {
            FolderStatus::Smaller(Outlook::of_nothing_kept(&work, note_on_lost_state(path)))
        }
        Admission::Recheck { .. } => FolderStatus::Unchecked,
        Admission::Grow(growth) => FolderStatus::Smaller(growth.outlook(&work, path, notes)?),
        Admission::Continue { is_outdated: true, .. } => FolderStatus::Runs(0),
        admission => FolderStatus::Runs(admission.reusable_runs()),
    })
}
