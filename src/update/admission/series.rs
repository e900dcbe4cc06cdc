//! Keeps a job from dropping the series that `populations.csv` holds.

use std::path::Path;

use soupstat_message::{Message, Result, counted, flag, message, refuse};

use crate::experiment::{Experiment, Series};
use crate::folder::Held;
use crate::update::losses;
use crate::update::request::Request;
use crate::work::Work;

/// Gives the job as many series as the folder has, if `auto` would give it fewer. A shard stays as
/// it is, since all shards must have the same setting.
pub(super) fn widen_automatic(
    work: &mut Work,
    held: &Held,
    notes: &mut Vec<Message>,
) -> Result<()> {
    let (new, most) = (&work.experiment, held.most_series);
    if new.series == Series::Auto
        && work.shard.is_none()
        && (new.series_runs() + 1..=new.runs).contains(&most)
    {
        *work = work.for_experiment(&Experiment { series: Series::First(most), ..new.clone() })?;
        notes.push(message!(
            "populations.csv keeps the series of {} in each condition, so the experiment now has {}",
            counted(most, "run"),
            flag("series").set_to(most)
        ));
    }
    Ok(())
}

/// Fails if the job would drop series, unless it has `force`.
pub(super) fn check_kept(request: &Request, work: &Work, path: &Path, held: &Held) -> Result<()> {
    match losses::of_series(&work.experiment, held.most_series).filter(|_| !request.force) {
        Some(loss) => refuse!(message!(
            "in {}, this job would {}; choose another {}, or drop them with {}",
            path.display(),
            loss,
            flag("out"),
            flag("force").switched_on()
        )),
        None => Ok(()),
    }
}
