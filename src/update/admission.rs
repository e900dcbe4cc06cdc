//! Decides what a job may do with a folder. Nothing here writes, so a dry run can make the same
//! checks.

mod found;
mod of_growth;
mod series;
mod stopped;

use std::path::Path;

use soupstat_message::{Message, Result, flag, grouped, key, message, refuse};

pub(super) use self::found::Admission;
use self::found::recheck;
use self::of_growth::Verdict;
use super::request::Request;
use crate::budget::TableSizes;
use crate::experiment::Experiment;
use crate::folder::note_on_outdated_runs;
use crate::folder::{Checkpoint, Contents, Folder, Goal, Held, Manifest, Stored, Unchecked};
use crate::plot::Chart;
use crate::review;
use crate::system::{disk, machine};
use crate::work::Work;

/// Makes the quick checks that need no lock. Locking writes to the folder, and a folder that fails
/// these checks should stay untouched. Gives the folder's manifest, if it has one.
pub(crate) fn check_before_locking(
    request: &Request,
    work: &Work,
    path: &Path,
) -> Result<Option<Manifest>> {
    if let Some(shards) = &request.shards {
        shards.check_output(path)?;
    }
    let contents = Contents::read(path)?;
    Folder::check_vacancy(path, &work.experiment, contents.as_ref())?;
    Folder::check_lockable(path)?;
    if contents.is_none() {
        check_room(work, path, Folder::work_bytes(path))?;
        for file in
            review::standard_files(path, Chart::Population).iter().filter(|_| request.charts)
        {
            disk::refuse_if_foreign(file)?;
        }
    }
    Ok(contents.filter(|contents| contents.has_state).map(|contents| contents.manifest))
}

/// Fails if the tables cannot fit on the disk. The job will free or reuse `own_bytes` of what the
/// folder takes now.
fn check_room(work: &Work, path: &Path, own_bytes: u64) -> Result<()> {
    let experiment = &work.experiment;
    let copy = experiment.stack().map_or(0, |stack| disk::bytes(&stack.path_in(path)));
    TableSizes::on_disk(experiment, work.amount.least(experiment))
        .check_disk(path, machine::free_disk(path) + (own_bytes + copy) as f64)
}

/// Replaces a drawn seed with that of an unfinished folder whose experiment is otherwise the same,
/// so that the job resumes the folder.
fn adopt_seed(experiment: &mut Experiment, contents: &Manifest) {
    if experiment.seed_is_drawn && !contents.state.finished {
        let mut adopted = experiment.clone();
        adopted.seed = contents.experiment.seed;
        if adopted.differences(&contents.experiment).is_empty() {
            *experiment = adopted;
        }
    }
}

/// Decides how the job can use the folder, or refuses it. A drawn seed in `work` may be replaced.
pub(crate) fn admit(
    request: &Request,
    work: &mut Work,
    path: &Path,
    notes: &mut Vec<Message>,
) -> Result<Admission> {
    let admission = match Contents::read(path)? {
        Some(contents) => {
            adopt_seed(&mut work.experiment, &contents.manifest);
            // With a precision, other intervals may need other runs, which a growth sees to.
            let (old, new) = (&contents.manifest.experiment, &work.experiment);
            let grows =
                request.grow || (new.precision.is_some() && new.differs_only_in_intervals(old));
            let is_outdated = contents.has_outdated_runs(path);
            let verdict = grows.then(|| of_growth::judge(request, work, path, &contents, notes));
            let admission = match verdict.transpose()? {
                Some(Verdict::Grows(admission)) => *admission,
                Some(Verdict::Refused(error)) if !request.force => return Err(error),
                _ => judge(request, work, path, contents, is_outdated, notes)?,
            };
            if is_outdated && matches!(admission, Admission::Continue { .. } | Admission::Grow(_)) {
                notes.push(note_on_outdated_runs(path.display()));
            }
            admission
        }
        None => Admission::Empty,
    };
    stopped::check_kept(request, &work.experiment, path, &admission, notes)?;
    if !matches!(admission, Admission::Current(_)) {
        Folder::check_writable(path)?;
    }
    let own_bytes = match &admission {
        Admission::Current(_) => return Ok(admission),
        Admission::Remake { .. } => {
            return Folder::check_no_links(path, &work.experiment).map(|()| admission);
        }
        Admission::Replace(contents) => {
            Folder::check_clearable(path, &work.experiment)?;
            Folder::check_no_links(path, &contents.manifest.experiment)?;
            Folder::held_bytes(path, contents)
        }
        Admission::Continue { checkpoints, .. } | Admission::Recheck { checkpoints, .. } => {
            Folder::check_no_links(path, &work.experiment)?;
            let is_kept = |checkpoint: &Checkpoint| checkpoint.is_in_the_way(path, work.goal());
            if checkpoints.iter().any(is_kept) { 0 } else { Folder::work_bytes(path) }
        }
        Admission::Grow(growth) => {
            if growth.keeps_other_work(work, path) {
                0
            } else {
                Folder::work_bytes(path)
            }
        }
        Admission::Empty => Folder::work_bytes(path),
    };
    check_room(work, path, own_bytes)?;
    if let Some(stack) = work.experiment.stack() {
        stack.check(&request.stop)?;
    }
    let earlier_runs = request.shards.as_ref().map_or(0, |shards| shards.earlier_runs);
    if earlier_runs > admission.reusable_runs() {
        refuse!(
            "these shards go on from run {}, and {} does not hold the runs before; merge them into the folder that they extend",
            grouped(earlier_runs),
            path.display()
        );
    }
    Ok(admission)
}

/// Tells why a folder's tables are computed again.
pub(super) fn note_on_lost_state(folder: &Path) -> Message {
    message!(
        "{} has no .soupstat folder with the checksums, so its tables can only be checked by computing them again",
        folder.display()
    )
}

/// Compares the experiment in a folder with the job's.
fn judge(
    request: &Request,
    work: &mut Work,
    path: &Path,
    contents: Contents,
    is_outdated: bool,
    notes: &mut Vec<Message>,
) -> Result<Admission> {
    let stop = &request.stop;
    let Manifest { experiment: old, shard, state } = &contents.manifest;
    let mut differences = work.experiment.differences(old);
    if contents.has_state && *shard != work.shard {
        differences.push("shard");
    } else if contents.has_state && shard.is_some() && old.runs != work.experiment.runs {
        differences.push("number of runs to shard");
    }
    if !differences.is_empty() && !request.force {
        let growth = of_growth::judge(request, &mut work.clone(), path, &contents, &mut Vec::new());
        let remedy = match growth {
            Ok(Verdict::Grows(_)) => message!("add to it with {}, ", flag("grow").switched_on()),
            _ => Message::default(),
        };
        refuse!(message!(
            "{} holds another experiment, with a different {}; {}choose another {}, or replace it with {}",
            path.display(),
            Message::listed(differences.iter().map(|name| key(name))),
            remedy,
            flag("out"),
            flag("force").switched_on()
        ));
    }
    let intact = contents.intact_files(path, Stored::of(old), notes, stop)?;
    let unchecked =
        if contents.has_state { Vec::new() } else { Unchecked::find_tables(path, old)? };
    if !differences.is_empty() || (request.force && !unchecked.is_empty()) {
        return Ok(Admission::Replace(contents));
    }
    contents.check_experiment_file(path)?;
    if !contents.has_state && unchecked.is_empty() {
        return Ok(Admission::Empty);
    }

    let (tables, mut checkpoints) = if contents.has_state {
        // A checkpoint of format 1 names no goal, and always belongs to the manifest.
        let identities = || Work::identities(old, work.shard);
        let is_usable =
            |goal: Option<Goal>| goal.is_none_or(|goal| identities().contains(&goal.identity));
        (None, Checkpoint::find_all(path, is_usable, notes, stop)?)
    } else {
        (Some(Unchecked::read(path, old, unchecked, stop)?), Vec::new())
    };
    // Runs that neither experiment asks for come from a growth that was stopped.
    checkpoints.retain(|saved| saved.most_runs() <= old.runs.max(work.experiment.runs));
    let in_tables = tables.as_ref().map_or(state.most_runs, Unchecked::most_runs);
    let most_runs = checkpoints.iter().map(Checkpoint::most_runs).fold(in_tables, u64::max);
    if most_runs > work.experiment.runs && request.force {
        return Ok(Admission::Replace(contents));
    } else if most_runs > work.experiment.runs {
        refuse!(message!(
            "{} holds {} runs, more than the {} asked for; choose another {}, or discard them with {}",
            path.display(),
            grouped(most_runs),
            grouped(work.experiment.runs),
            flag("out"),
            flag("force").switched_on()
        ));
    }

    let may_hold_more_series = !state.finished || work.series_runs < old.series_runs();
    let held = match &tables {
        Some(tables) => Some(Held::of(tables)),
        None => may_hold_more_series.then(|| Held::count(path, old, &intact, stop)).transpose()?,
    };
    if let Some(held) = held {
        series::widen_automatic(work, &held, notes)?;
        series::check_kept(request, work, path, &held)?;
    }
    if let Some(tables) = tables {
        return recheck(request, work, path, &contents, tables, notes);
    }

    let new = &work.experiment;
    let has_all_runs = state.finished && (old.runs, old.series) == (new.runs, new.series);
    if has_all_runs && !is_outdated && intact.contains(&Stored::Sums) {
        let up_to_date = contents.up_to_date(path, &intact)?;
        let mut lacking = Stored::of(old);
        lacking.retain(|file| *file != Stored::Sums && !up_to_date.contains(file));
        if lacking.is_empty() && old == new {
            return Ok(Admission::Current(contents.manifest));
        }
        lacking.retain(|table| !table.is_made_from_sums());
        if lacking.is_empty() || old.confidence != new.confidence {
            return Ok(Admission::Remake { manifest: contents.manifest, lacking });
        }
    }
    Ok(Admission::Continue { manifest: contents.manifest, intact, checkpoints, is_outdated })
}
