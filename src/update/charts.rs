//! A folder's standard charts, before and after a job changes its tables.

use std::path::Path;
use std::time::Duration;

use soupstat_message::{Message, Result, Stop, grouped};

use super::report::Report;
use crate::budget::{CHART_MEMORY, CHART_THREADS};
use crate::folder::{Contents, Folder, Stored};
use crate::plot::Plot;
use crate::review::{self, Occupant};
use crate::runner::stop::JobStop;
use crate::system::{machine, threads};
use crate::table::TableName;
use crate::work::Work;

/// After a stop, the charts are given up if reading their tables goes on past this time.
const CHART_GRACE_PERIOD: Duration = Duration::from_millis(1400);
/// If `summary.csv` is no larger than this, the charts are drawn even after a stop.
const QUICK_SUMMARY_BYTES: u64 = 1 << 20;

/// Takes away the standard charts, which would not match new tables. Those that the user has
/// changed stay.
pub(super) fn clear(folder: &Folder, notes: &mut Vec<Message>) -> Result<()> {
    let mut old_names = Vec::new();
    for file in review::all_standard_files(&folder.path) {
        match Occupant::of(&file)? {
            Occupant::Replaceable => folder.move_away(&file)?,
            Occupant::Unsealed(name) => {
                folder.rename(&file, &name)?;
                old_names.push(name);
            }
            Occupant::Users(_) => {}
        }
    }
    notes.extend(review::note_on_old_names(&old_names));
    Ok(())
}

/// Draws the charts, and adds them to the report.
pub(super) fn draw(
    stop: &JobStop,
    work: &Work,
    path: &Path,
    contents: &Contents,
    report: &mut Report,
) -> Result<()> {
    let fitting =
        |threads: &usize| machine::available_memory(*threads) >= CHART_MEMORY * *threads as f64;
    let Some(threads) = (1..=work.hardware.threads.min(CHART_THREADS)).rev().find(fitting) else {
        report.add_notes([format!(
            "there is too little memory to draw the charts, which take {} MB; `soupstat plot` draws them later",
            grouped((CHART_MEMORY / 1e6) as u64))]);
        return Ok(());
    };
    let summary = contents.manifest.checksum(Stored::Table(TableName::SUMMARY));
    let is_quick = summary.is_none_or(|summary| summary.bytes <= QUICK_SUMMARY_BYTES);
    let late = stop.delayed(CHART_GRACE_PERIOD);
    let stop = || !is_quick && late.is_asked();
    let plotted = threads::with_pool(threads, |pool| {
        pool.install(|| Plot::new().draw_checked(path, contents, &stop))
    })??;
    report.charts = plotted.files;
    report.add_notes(plotted.messages);
    Ok(())
}
