//! Runs a job for `run` and `merge`: shows progress, catches signals, and prints a summary when the
//! job ends.

use std::path::Path;
use std::time::Instant;

use soupstat_message::{counted, duration, grouped};

use super::console::{Failure, Outcome, print, quoted, tell, tell_notes};
use super::devices::tell_about_gpu;
use super::options::JobFlags;
use super::progress::Meter;
use super::signals::Signals;
use crate::experiment::EXPERIMENT_FILE;
use crate::job::Job;
use crate::results::closing_lines;

/// Runs `job` into `folder` and prints its key figures, or after a signal how to resume it.
pub(crate) fn carry_out(job: Job, flags: &JobFlags, folder: &Path) -> Outcome {
    let (start, signals, mut meter) =
        (Instant::now(), Signals::catch()?, (!flags.quiet).then(Meter::new));
    let job = flags.apply(job).stop_flag(signals.stop.clone());
    let told = tell_about_gpu(&job, flags.quiet)?;
    let mut report = job
        .on_progress(move |progress| meter.iter_mut().for_each(|meter| meter.show(progress)))
        .write_to(folder)?;
    report.notes.retain(|note| !told.contains(note));
    tell_notes(&report.notes);
    if !report.finished {
        // Until a growth is complete, `experiment.toml` is that of the old experiment.
        let other_way = if flags.grow {
            ".".into()
        } else {
            format!(", or:\n  soupstat run {}", quoted(&folder.join(EXPERIMENT_FILE)))
        };
        tell(format!(
            "Stopped, with {} in the tables of {}. To resume, run the same command again{other_way}",
            counted(report.runs, "run"),
            folder.display()
        ));
        if flags.tell_if_saved && report.has_saved_new_work {
            return Err(Failure::WorthResuming);
        }
        return signals.check().and(Err(Failure::System("the job did not finish".into())));
    } else if !flags.quiet {
        if let Some(shard) = report.shard {
            print(format!("This is shard {shard}, so the figures below cover only its own runs."))?;
        }
        let lines = closing_lines(&report.experiment, &report.finals, &report.details);
        lines.iter().try_for_each(print)?;
        let reused = match report.runs_reused {
            0 => String::new(),
            1 => "; 1 was already there".into(),
            runs => format!("; {} were already there", grouped(runs)),
        };
        let seed = if report.experiment.takes_effect_anywhere("seed") {
            format!(", with seed {}", report.experiment.seed())
        } else {
            String::new()
        };
        print(format!(
            "{} in {}{seed}{reused}.",
            counted(report.runs, "run"),
            duration(start.elapsed())
        ))?;
        print(format!(
            "The tables{} are in {}",
            if report.charts.is_empty() { "" } else { " and charts" },
            folder.display()
        ))?;
    }
    signals.check()
}
