//! Jobs whose results go to a folder.
//!
//! Resuming, extending, growing, restoring lost files and merging all work in the same way. New
//! tables are written condition by condition, from the runs that some folder already has and from new
//! runs. The new tables are then published, that is, moved into the place of the old ones.

mod growing;

use std::path::Path;
use std::time::Duration;

use soupstat_base::error::{Result, check_stop};
use soupstat_base::message::{Message, message};
use soupstat_base::words::{counted, grouped};
use soupstat_table::TableName;

use super::admission::{self, Admission};
use super::estimate::{CHART_MEMORY, CHART_THREADS, Destination};
use super::folder_sink::{FolderSink, SavedRuns};
use super::growth::{Growth, Outlook};
use super::merge_sink;
use super::options::Job;
use super::report::Report;
use super::runner::{Control, Ending, JobEnd};
use super::work::Work;
use crate::plot::{self, Plot};
use crate::results::{
    Ahead, Checkpoint, Contents, Details, Folder, Manifest, PausedRuns, Source, State, Stored,
    Unchecked, Writer,
};
use crate::{disk, machine, threads};

/// After a stop, the charts are given up if reading their tables goes on past this time.
const CHART_GRACE_PERIOD: Duration = Duration::from_millis(1400);
/// If `summary.csv` is no larger than this, the charts are drawn even after a stop.
const QUICK_SUMMARY_BYTES: u64 = 1 << 20;

/// How much of a job's results a folder already holds.
pub(crate) enum FolderStatus {
    Everything,
    /// The number of runs that every condition has and that can be built on, which may be 0.
    Runs(u64),
    /// Tables without a `.soupstat` folder, which may still turn out to be another experiment's.
    Unchecked,
    /// A smaller experiment, which the job would grow.
    Smaller(Outlook),
}

impl Job<'_> {
    /// Runs the job, and writes its results to a folder. A folder that already holds the same
    /// experiment is resumed or extended.
    pub fn write_to(self, folder: impl AsRef<Path>) -> Result<Report> {
        let path = folder.as_ref();
        let work = self.work(Destination::Folder)?;
        let manifest = admission::check_before_locking(&self, &work, path)?;
        let notes = self.gpu_notes()?;
        let folder = Folder::lock(path)?;
        let mut folder_job = FolderJob {
            job: self,
            work,
            folder,
            notes,
            end: JobEnd::default(),
            has_saved: false,
            unchecked_runs: 0,
            manifest,
            details: None,
        };
        match folder_job.bring_up_to_date() {
            Err(error) if !error.is_stop() => Err(error),
            _ => folder_job.into_report(),
        }
    }

    /// Fails if [`Job::write_to`] would refuse a folder, and writes nothing.
    pub(crate) fn check_folder(&self, folder: impl AsRef<Path>) -> Result<FolderStatus> {
        let (path, mut work) = (folder.as_ref(), self.work(Destination::Folder)?);
        admission::check_before_locking(self, &work, path)?;
        Folder::check_unlocked(path)?;
        if Contents::read(path)?.is_some_and(|contents| contents.manifest.state.moving) {
            // An earlier job ended while it was moving these tables. Only a job with the lock can
            // finish the move and then check them.
            return Ok(FolderStatus::Runs(0));
        }
        Ok(match admission::admit(self, &mut work, path, &mut Vec::new())? {
            Admission::Current(_) => FolderStatus::Everything,
            Admission::Recheck { grows: true, .. } => {
                FolderStatus::Smaller(Outlook::of_nothing_kept(&work, note_on_lost_state(path)))
            }
            Admission::Recheck { .. } => FolderStatus::Unchecked,
            Admission::Grow(growth) => FolderStatus::Smaller(growth.outlook(&work, path)?),
            admission => FolderStatus::Runs(admission.reusable_runs()),
        })
    }
}

fn note_on_lost_state(folder: &Path) -> Message {
    message!(
        "{} has no .soupstat folder with the checksums, so its tables can only be checked by computing them again",
        folder.display()
    )
}

/// A job that has locked its folder.
struct FolderJob<'a> {
    job: Job<'a>,
    work: Work,
    folder: Folder,
    notes: Vec<Message>,
    /// The ending stays `Abandoned` unless new tables were published, or none were needed.
    end: JobEnd,
    /// Whether the job saved any new work.
    has_saved: bool,
    /// The runs in tables that have no manifest to count them.
    unchecked_runs: u64,
    /// The folder's manifest, if the job knows it. That of a huge sweep is slow to read back.
    manifest: Option<Manifest>,
    /// The closing lines, if the job has gathered them. Large sums are slow to read back.
    details: Option<Details>,
}

impl FolderJob<'_> {
    fn bring_up_to_date(&mut self) -> Result<()> {
        if self.manifest.is_some() {
            let stop = &self.job.stop;
            check_stop(&|| stop.go_on())?;
        }
        let admission =
            admission::admit(&self.job, &mut self.work, &self.folder.path, &mut self.notes)?;
        // The manifest was read before the lock was taken, so it serves only a stop until here.
        self.manifest = None;
        if let Some(stack) = self.work.experiment.stack() {
            let stop = &self.job.stop;
            stack.save_in(&self.folder.path, &|| stop.go_on())?;
        }
        self.note_unfinished_growth(&admission);
        match admission {
            Admission::Current(_) => {
                self.folder.write_experiment(&self.work.experiment)?;
                self.end.ending = Ending::Complete;
                Ok(())
            }
            Admission::Empty => {
                self.folder.discard_work()?;
                self.complete(State::default(), &[], Vec::new())
            }
            Admission::Replace(contents) => {
                self.folder.clear(&contents, &self.work.experiment)?;
                self.remove_charts()?;
                self.complete(State::default(), &[], Vec::new())
            }
            Admission::Continue { manifest, intact, checkpoints } => {
                self.complete(manifest.state, &intact, checkpoints)
            }
            Admission::Recheck { manifest, tables, checkpoints, grows: false } => {
                let Some(state) = self.recheck(manifest, &tables, checkpoints)? else {
                    return Ok(());
                };
                self.complete(state, &Stored::of(&self.work.experiment), Vec::new())?;
                self.end.new_runs += self.unchecked_runs;
                Ok(())
            }
            Admission::Recheck { manifest, tables, checkpoints, grows: true } => {
                self.recheck_and_grow(manifest, &tables, checkpoints)
            }
            Admission::Grow(growth) => self.grow(growth),
        }
    }

    /// Computes the tables of a folder without state again. If they come out the same, the folder
    /// gets its state back, which is returned.
    fn recheck(
        &mut self,
        mut manifest: Manifest,
        tables: &Unchecked,
        checkpoints: Vec<Checkpoint>,
    ) -> Result<Option<State>> {
        self.notes.push(note_on_lost_state(&self.folder.path));
        self.unchecked_runs = tables.runs.iter().sum();
        let work = self.work.repeating(tables);
        let (mut writer, end) = self.compute(&work, Vec::new(), checkpoints, None)?;
        if end.ending != Ending::Complete {
            self.end.failure = end.failure;
            return Ok(None);
        }
        let stop = &self.job.stop;
        let compared = tables.compare(&self.folder.path, &mut writer, &|| stop.go_on());
        if let Err(error) = compared {
            drop(writer);
            return if error.is_stop() {
                Err(error)
            } else {
                self.folder.discard_work().and(Err(error))
            };
        }
        manifest.shard = work.shard;
        self.folder.publish(&mut manifest, writer, false)?;
        Ok(Some(manifest.state))
    }

    /// Writes new tables and publishes them, unless a stop left them shorter than the `intact`
    /// ones.
    fn complete(
        &mut self,
        state: State,
        intact: &[Stored],
        checkpoints: Vec<Checkpoint>,
    ) -> Result<()> {
        let work = self.work.clone();
        let (experiment, path) = (&work.experiment, self.folder.path.clone());
        let mut manifest = self.folder.open_work(experiment, work.shard, state)?;
        self.manifest = Some(manifest.clone());
        let mut sources = Vec::new();
        if Stored::needed(experiment).iter().all(|file| intact.contains(file)) {
            sources.push(Source::of_folder(
                &path,
                experiment,
                intact.contains(&Stored::POPULATIONS),
            )?);
        }
        let (mut writer, end) = match &self.job.shards {
            // A merge has all runs at hand, and must not go on from a simulation's checkpoint.
            Some(shards) => {
                sources.truncate(usize::from(shards.earlier_runs > 0));
                sources.extend(shards.sources(experiment)?);
                self.compute(&work, sources, Vec::new(), None)?
            }
            None => self.compute(&work, sources, checkpoints, None)?,
        };
        let publishes = match end.ending {
            Ending::Complete => true,
            Ending::Stopped => {
                !self.folder.would_shorten(&manifest, intact, work.series_runs, &mut writer)?
            }
            Ending::Abandoned => false,
        };
        if !publishes {
            self.end.failure = end.failure;
            return Ok(());
        }
        self.remove_stale_charts(&manifest, &writer)?;
        self.folder.publish(&mut manifest, writer, end.ending == Ending::Complete)?;
        self.manifest = Some(manifest);
        self.end = end;
        Ok(())
    }

    /// Writes tables in the work folder. A checkpoint with the same goal is continued in place, and
    /// any other checkpoint becomes one more source of runs.
    fn compute(
        &mut self,
        work: &Work,
        mut sources: Vec<Source>,
        checkpoints: Vec<Checkpoint>,
        growth: Option<&Growth>,
    ) -> Result<(Writer, JobEnd)> {
        let (experiment, goal, path) = (&work.experiment, work.goal(), &self.folder.path);
        let mut resumed = None;
        for mut checkpoint in checkpoints {
            if checkpoint.can_continue(path, goal) {
                resumed = Some(Writer::resume(path, experiment, checkpoint, |number| {
                    work.tally(number)
                })?);
            } else {
                self.folder.set_aside(&mut checkpoint)?;
                sources.push(Source::of_checkpoint(checkpoint, experiment)?);
            }
        }
        let (writer, resumed) = match resumed {
            Some((writer, earlier)) => (writer, Some(earlier)),
            None => (Writer::create(path, experiment, goal)?, None),
        };
        if growth.is_some() {
            self.folder.mark_growth(experiment)?;
        }
        let start = (writer.condition(), writer.runs());
        let is_fresh = sources.is_empty() && resumed.is_none();
        let inheritance = growth.and_then(|growth| growth.inheritance(experiment));
        let ahead = Ahead::read(path, goal.identity, inheritance.as_ref());
        let paused = PausedRuns::new(path, goal.identity, inheritance);
        let saved = SavedRuns { sources, resumed, ahead, paused: &paused };
        let (stop, interval) = (self.job.stop.clone(), self.job.checkpoint_interval);
        let mut sink = FolderSink::new(writer, saved, work.series_runs, interval, &stop);
        sink.details = is_fresh.then(|| (Details::in_folder(path), experiment));
        sink.wants_cut_tables = growth.is_none();
        let shards = self.job.shards.clone();
        let control = Control {
            go_on: &|| stop.go_on(),
            report: &mut |progress| self.job.report(progress),
            paused: Some((&paused, interval)),
            start,
        };
        let end = merge_sink::run(work, shards.as_ref(), &mut sink, control)?;
        self.has_saved |= sink.has_saved || paused.has_saved();
        self.details = sink.details.map(|(details, _)| details);
        Ok((sink.writer, end))
    }

    /// Removes the charts, unless the writer's tables are just those of `manifest`.
    fn remove_stale_charts(&self, manifest: &Manifest, writer: &Writer) -> Result<()> {
        let is_new = |&stored: &Stored| {
            stored != Stored::Sums && manifest.checksum(stored) != Some(writer.checksum(stored))
        };
        if Stored::of(&self.work.experiment).iter().any(is_new) {
            self.remove_charts()
        } else {
            Ok(())
        }
    }

    /// Removes soupstat's own charts, which would not match the new tables.
    fn remove_charts(&self) -> Result<()> {
        for file in plot::all_standard_files(&self.folder.path) {
            if !disk::is_foreign(&file)? {
                disk::remove(&file)?;
            }
        }
        Ok(())
    }

    fn into_report(self) -> Result<Report> {
        let Self { job, work, folder, notes, end, has_saved, unchecked_runs, manifest, details } =
            self;
        let contents = match manifest {
            Some(manifest) => Some(Contents { manifest, has_state: true }),
            None => Contents::read(&folder.path)?,
        };
        let mut report = Report::new(&work, &folder.path, contents.as_ref(), &end, notes)?;
        if report.finished {
            let details = details.map_or_else(|| Details::read(&work.experiment, &folder.path), Ok);
            report.details = details?.lines(&work.experiment);
        }
        report.runs = report.runs.max(unchecked_runs);
        report.has_saved_new_work = has_saved;
        if let Some(contents) = contents
            && job.charts
            && work.shard.is_none()
            && report.runs > 0
            && end.ending != Ending::Abandoned
        {
            draw_charts(&job, &work, &folder.path, &contents, &mut report)?;
        }
        match end.failure {
            Some(failure) if end.ending == Ending::Abandoned => Err(failure.followed_by(format!(
                "The tables of {} stay as they were, and the finished runs are saved",
                folder.path.display()
            ))),
            Some(failure) if report.runs == 0 => Err(failure),
            Some(failure) => Err(failure.followed_by(format!(
                "The {} before it {} kept in {}",
                counted(report.runs, "run"),
                if report.runs == 1 { "is" } else { "are" },
                folder.path.display()
            ))),
            None => Ok(report),
        }
    }
}

fn draw_charts(
    job: &Job,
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
    let stop = &job.stop;
    let go_on = || is_quick || !stop.is_older_than(CHART_GRACE_PERIOD);
    let plotted = threads::with_pool(threads, |pool| {
        pool.install(|| Plot::new().draw_checked(path, contents, &go_on))
    })??;
    report.charts = plotted.files;
    report.add_notes(plotted.messages);
    Ok(())
}
