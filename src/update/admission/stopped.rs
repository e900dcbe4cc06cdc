//! Keeps a job from throwing away the saved runs of a growth that was stopped in its folder.

use std::path::Path;

use soupstat_message::{Message, Result, flag, key, message, refuse};

use super::found::Admission;
use crate::experiment::Experiment;
use crate::folder::StoppedGrowth;
use crate::update::request::Request;

/// Fails if the job would drop such runs, unless it has `force`. A job that drops them, or that
/// leaves them alone, gets a note.
pub(super) fn check_kept(
    request: &Request,
    new: &Experiment,
    path: &Path,
    admission: &Admission,
    notes: &mut Vec<Message>,
) -> Result<()> {
    for stopped in StoppedGrowth::find_all(path).iter().filter(|stopped| stopped.has_runs) {
        let larger = &stopped.experiment;
        let changed = larger.differences(new);
        let has_room = stopped.most_runs <= new.runs;
        let is_kept = match admission {
            Admission::Continue { .. } => changed.is_empty() && has_room,
            // An unfinished extension is the folder's own experiment, which a growth takes over.
            Admission::Grow(growth)
                if !growth.old.state.finished
                    && growth.old.experiment.differences(larger).is_empty() =>
            {
                has_room
            }
            Admission::Grow(_) => {
                has_room
                    && new.obstacles_to_reuse(larger).is_empty()
                    && !new.may_stop_before(larger)
                    && larger.numbers_in(new).iter().take(stopped.conditions).all(Option::is_some)
            }
            Admission::Current(_) | Admission::Remake { .. } => false,
            Admission::Empty | Admission::Replace(_) | Admission::Recheck { .. } => return Ok(()),
        };
        if is_kept {
            continue;
        }
        let change = match changed[..] {
            [] => "more runs or series".into(),
            _ => message!("another {}", Message::listed(changed.into_iter().map(key))),
        };
        let fact = message!(
            "a growth of {}, to an experiment with {}, was not finished",
            path.display(),
            change
        );
        if let Admission::Current(_) = admission {
            notes.push(message!(
                "{}; repeat the command that began it to go on, or delete {} to give it up",
                fact,
                stopped.dir.display()
            ));
        } else if request.force {
            notes.push(message!("{}; this job drops the saved runs that it cannot use", fact));
        } else {
            refuse!(message!(
                "{}, and this job would throw its saved runs away; repeat the command that began it first, or give it up with {}",
                fact,
                flag("force").switched_on()
            ));
        }
    }
    Ok(())
}
