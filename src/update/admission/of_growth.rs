//! Decides whether a folder may grow into a job's experiment. A refusal that suggests a growth asks
//! here too, so that the two cannot disagree.

use std::path::Path;

use soupstat_message::{Error, Message, Result, flag, input_error, message};

use super::found::{Admission, recheck};
use super::series;
use crate::experiment::{EXPERIMENT_FILE, Experiment};
use crate::folder::{Contents, Folder, Held, Stored, Unchecked};
use crate::update::growth::{self, Growth};
use crate::update::losses;
use crate::update::request::Request;
use crate::work::Work;

/// Whether a folder can grow into the job's experiment.
pub(super) enum Verdict {
    /// The job is judged as if no growth had been asked for.
    NoGrowth,
    Grows(Box<Admission>),
    /// The folder cannot grow, but `force` could replace it.
    Refused(Error),
}

/// Judges the job as a growth of the folder. A drawn seed in `work` is replaced by the folder's, if
/// that is all that stands in the way.
pub(super) fn judge(
    request: &Request,
    work: &mut Work,
    path: &Path,
    contents: &Contents,
    notes: &mut Vec<Message>,
) -> Result<Verdict> {
    let (old, mut new) = (&contents.manifest.experiment, work.experiment.clone());
    if new.seed_is_drawn {
        new.seed = old.seed;
    }
    let is_sharded = work.shard.is_some() || contents.manifest.shard.is_some();
    // Shards that go on from the folder's runs can only extend it.
    let extends = request.shards.as_ref().is_some_and(|shards| shards.earlier_runs > 0);
    if !request.can_grow || extends {
        return Ok(Verdict::NoGrowth);
    } else if new == *old {
        work.experiment = new;
        return Ok(Verdict::NoGrowth);
    } else if is_sharded {
        return Ok(Verdict::Refused(input_error(message!(
            "{} cannot grow as a shard, since a shard's runs depend on the whole experiment; merge the shards and grow that folder, or give the new shard another {}",
            path.display(),
            flag("out")
        ))));
    }
    let losses = losses::of_settings(old, &new);
    if !losses.is_empty() {
        return Ok(Verdict::Refused(growth::refusal(path, losses)));
    }
    let (mut grown, mut own_notes) = (work.clone(), Vec::new());
    grown.experiment = new;
    let verdict = judge_runs(request, &mut grown, path, contents, &mut own_notes)?;
    if let Verdict::Grows(_) = verdict {
        check_experiment_file_can_grow(path, contents, &grown.experiment)?;
        Folder::check_no_links(path, &grown.experiment)?;
        notes.extend(own_notes);
        *work = grown;
    }
    Ok(verdict)
}

/// Judges a growth whose settings lose nothing by the runs that the folder has.
fn judge_runs(
    request: &Request,
    work: &mut Work,
    path: &Path,
    contents: &Contents,
    notes: &mut Vec<Message>,
) -> Result<Verdict> {
    let stop = &request.stop;
    let manifest = contents.manifest.clone();
    let old = &contents.manifest.experiment;
    let (held, most_runs, admission) = if contents.has_state {
        let intact = contents.intact_files(path, Stored::of(old), notes, stop)?;
        let growth = Growth::survey(work, path, manifest, intact, notes, stop)?;
        (growth.held.clone(), growth.most_runs(), Admission::Grow(growth))
    } else {
        let unchecked = Unchecked::find_tables(path, old)?;
        if unchecked.is_empty() {
            return Ok(Verdict::Grows(Box::new(Admission::Empty)));
        } else if request.force {
            return Ok(Verdict::NoGrowth);
        }
        let tables = Unchecked::read(path, old, unchecked, stop)?;
        let (held, most_runs) = (Held::of(&tables), tables.most_runs());
        (held, most_runs, recheck(request, work, path, contents, tables, notes)?)
    };
    series::widen_automatic(work, &held, notes)?;
    let new = &work.experiment;
    let mut loss = losses::of_runs(new, most_runs, held.most_series);
    // With more generations, only the new runs can tell where a precision stops.
    if loss.is_none() && new.may_stop_before(old) && new.generations() == old.generations() {
        let early = held.first_early_stop(path, new, stop)?;
        loss =
            early.map(|(number, runs)| losses::of_early_stop(old, number, runs, held.runs[number]));
    }
    Ok(match loss {
        Some(loss) => Verdict::Refused(growth::refusal(path, vec![loss])),
        None => Verdict::Grows(Box::new(admission)),
    })
}

/// Fails unless the folder's `experiment.toml` can become that of `new` without losing an edit.
fn check_experiment_file_can_grow(
    path: &Path,
    contents: &Contents,
    new: &Experiment,
) -> Result<()> {
    let file = path.join(EXPERIMENT_FILE);
    if !file.exists() || contents.manifest.experiment.is_written_in(&file) {
        return Ok(());
    }
    let mut stated = Experiment::from_file(&file)?;
    if stated.seed_is_drawn {
        stated.seed = new.seed;
    }
    if !losses::of_settings(&stated, new).is_empty() {
        contents.check_experiment_file(path)?;
    }
    Ok(())
}
