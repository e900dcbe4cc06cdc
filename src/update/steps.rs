//! Jobs whose results go to a folder.
//!
//! Resuming, extending, growing, restoring lost files and merging all work in the same way. New
//! tables are written condition by condition, from the runs that some folder already has and from new
//! runs. The new tables are then published, that is, moved into the place of the old ones.

use std::path::Path;

use soupstat_message::{ErrorKind, Explain, Message, Result, Stop, counted, flag, message};

use super::admission::{self, Admission, note_on_lost_state};
use super::charts;
use super::growth::{self, Growth};
use super::report::Report;
use super::request::Request;
use super::sink::{FolderSink, SavedRuns};
use crate::experiment::Experiment;
use crate::folder::{
    Ahead, Checkpoint, Contents, Folder, Inheritance, Manifest, PausedRuns, Source, State, Stored,
    Unchecked, Writer, note_on_outdated_runs,
};
use crate::merge;
use crate::results::{Details, Place};
use crate::runner::order::{Control, Ending, JobEnd};
use crate::work::{Progress, Work};

/// Does the `work` that a folder still lacks. The report's own notes follow the given `notes`.
pub(crate) fn write_to(
    path: &Path,
    request: Request,
    work: Work,
    notes: Vec<Message>,
    report: &mut dyn FnMut(Progress),
) -> Result<Report> {
    let manifest = admission::check_before_locking(&request, &work, path)?;
    let was_moving = manifest.as_ref().is_some_and(|manifest| manifest.state.moving);
    let mut update = Update {
        request,
        work,
        folder: Folder::lock(path)?,
        report,
        notes,
        end: JobEnd::default(),
        has_saved: false,
        unchecked_runs: 0,
        manifest,
        details: None,
    };
    match update.bring_up_to_date() {
        // The job may have been made from the experiment.toml that the move has just replaced.
        Err(error) if was_moving && error.kind() == ErrorKind::Input => Err(error.followed_by(
            "A killed job had not yet moved its tables and its experiment.toml into place. That is now done, so try the same command again first",
        )),
        Err(error) if !error.is_stop() => Err(error),
        _ => update.into_report(),
    }
}

/// What the tables in the work folder are for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// The folder's own experiment, or its first one.
    Own,
    /// More runs or series for a finished folder, which stays finished if the job fails.
    Extension,
    /// A larger experiment, which the folder takes only when its tables are complete.
    Growth,
}

/// A job that has locked its folder.
struct Update<'a> {
    request: Request,
    work: Work,
    folder: Folder,
    report: &'a mut dyn FnMut(Progress),
    notes: Vec<Message>,
    /// The ending stays `Abandoned` unless new tables were published, or none were needed.
    end: JobEnd,
    /// Whether the job saved any new work.
    has_saved: bool,
    /// How many runs are in tables that have no manifest to count them.
    unchecked_runs: u64,
    /// The folder's manifest, kept because a huge sweep's manifest is slow to read back.
    manifest: Option<Manifest>,
    /// The findings for the closing lines, kept because large sums are slow to read back.
    details: Option<Details>,
}

impl Update<'_> {
    fn bring_up_to_date(&mut self) -> Result<()> {
        if self.manifest.is_some() {
            self.request.stop.check()?;
        }
        let admission =
            admission::admit(&self.request, &mut self.work, &self.folder.path, &mut self.notes)?;
        // The manifest was read before the lock was taken, so another job may have replaced it. It
        // was good enough to report an early stop, but nothing may be built on it.
        self.manifest = None;
        if let Some(stack) = self.work.experiment.stack() {
            stack.save_in(&self.folder.path, &self.request.stop)?;
        }
        match admission {
            Admission::Current(_) => {
                self.folder.restore_experiment(&self.work.experiment)?;
                self.end.ending = Ending::Complete;
                Ok(())
            }
            Admission::Remake { manifest, lacking } => self.remake(&manifest, &lacking),
            Admission::Empty => {
                self.folder.discard_work()?;
                self.complete(None, &[], Vec::new())
            }
            Admission::Replace(contents) => {
                self.folder.clear(&contents, &self.work.experiment)?;
                charts::clear(&self.folder, &mut self.notes)?;
                self.folder.keep_changes();
                self.complete(None, &[], Vec::new())
            }
            Admission::Continue { manifest, intact, checkpoints, .. } => {
                self.complete(Some(&manifest), &intact, checkpoints)
            }
            Admission::Recheck { contents, tables, checkpoints } => {
                self.recheck(&contents, &tables, checkpoints)
            }
            Admission::Grow(growth) => self.grow(growth),
        }
    }

    /// Makes the tables of statistics again from the folder's sums, and simulates nothing.
    fn remake(&mut self, held: &Manifest, lacking: &[Stored]) -> Result<()> {
        let (path, stop) = (self.folder.path.clone(), self.request.stop.clone());
        let writer = Writer::remake(&path, &self.work.experiment, &stop)?;
        self.notes.push(message!(
            "{} holds all the runs, so its tables are made again from their sums, without simulating",
            path.display()
        ));
        self.publish(held, writer.finish_beside(&held.state)?)?;
        self.notes.extend(lacking.iter().map(|table| {
            message!(
                "{} needs the runs themselves; run the experiment once more to restore it",
                table.path(&path).display()
            )
        }));
        self.end.ending = Ending::Complete;
        Ok(())
    }

    /// Writes new tables and publishes them, unless a stop left them shorter than the `intact` ones
    /// of the results that the folder has `held`.
    fn complete(
        &mut self,
        held: Option<&Manifest>,
        intact: &[Stored],
        mut checkpoints: Vec<Checkpoint>,
    ) -> Result<()> {
        let work = self.work.clone();
        let (experiment, path) = (&work.experiment, self.folder.path.clone());
        let manifest = self.folder.open_work(experiment, work.shard, held)?;
        self.manifest = Some(manifest.clone());
        let mut sources = Vec::new();
        if Stored::needed(experiment).iter().all(|file| intact.contains(file)) {
            sources.push(Source::of_folder(
                &path,
                experiment,
                intact.contains(&Stored::POPULATIONS),
            )?);
        }
        if let Some(shards) = &self.request.shards {
            // A merge takes every run from its shards. Tables that a simulation left here would hold
            // some of the same runs, so they are set aside.
            if !shards.are_outdated {
                sources.truncate(usize::from(shards.earlier_runs > 0));
                checkpoints.clear();
            }
            sources.extend(shards.sources(experiment)?);
        }
        let extends = held.is_some_and(|held| {
            let amount = |own: &Experiment| (own.runs, own.series_runs());
            held.state.finished && amount(&held.experiment) != amount(experiment)
        });
        let purpose = if extends { Purpose::Extension } else { Purpose::Own };
        let inheritance = work.inheritance(held.map(|_| &manifest.experiment));
        let (mut writer, end) = self.compute(&work, sources, checkpoints, inheritance, purpose)?;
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
        self.publish(&manifest, writer.finish(end.ending == Ending::Complete)?)?;
        self.end = end;
        Ok(())
    }

    /// Writes the tables of a larger experiment, and publishes them only if they are complete.
    fn grow(&mut self, mut growth: Growth) -> Result<()> {
        let (work, path, stop) =
            (self.work.clone(), self.folder.path.clone(), self.request.stop.clone());
        let new = &work.experiment;
        self.manifest = Some(growth.old.clone());
        let continued = growth.set_aside(&work, &self.folder, self.request.shards.is_none())?;
        let sources = match &self.request.shards {
            Some(shards) => shards.sources(new)?,
            None => growth.take_sources(new, &path, &mut self.notes, &stop)?,
        };
        let (checkpoints, inheritance) =
            (continued.into_iter().collect(), growth.inheritance(&work));
        let (mut writer, end) =
            self.compute(&work, sources, checkpoints, inheritance, Purpose::Growth)?;
        if end.ending != Ending::Complete {
            self.end.failure = end.failure;
            return Ok(());
        }
        if let Some(loss) = growth.loss_in(new, &mut writer)?.filter(|_| !self.request.force) {
            return Err(growth::refusal(&path, vec![loss]));
        }
        self.publish(&growth.old, writer.finish(true)?)?;
        self.notes.extend(growth.note_on_numbers());
        self.end = end;
        Ok(())
    }

    /// Computes the folder's own tables again. If they come out the same, the folder gets its state
    /// back, and the job starts anew there.
    fn recheck(
        &mut self,
        contents: &Contents,
        tables: &Unchecked,
        checkpoints: Vec<Checkpoint>,
    ) -> Result<()> {
        let (old, path) = (&contents.manifest, self.folder.path.clone());
        self.unchecked_runs = tables.runs.iter().sum();
        let work = self
            .work
            .for_experiment(&old.experiment)?
            .repeating(&tables.runs, tables.series_runs.as_deref());
        // The shards of a merge may belong to another experiment.
        let shards = self.request.shards.take();
        let inheritance = work.inheritance(None);
        let (mut writer, end) =
            self.compute(&work, Vec::new(), checkpoints, inheritance, Purpose::Own)?;
        (self.request.shards, self.details) = (shards, None);
        if end.ending != Ending::Complete {
            self.notes.push(note_on_lost_state(&path));
            self.end.failure = end.failure;
            return Ok(());
        }

        let (stop, is_outdated) = (&self.request.stop, contents.has_outdated_runs(&path));
        if let Err(error) = tables.compare(&path, is_outdated, &mut writer, stop) {
            drop(writer);
            if !error.is_stop() {
                self.folder.discard_work()?;
            }
            return Err(error);
        }
        let finished = old.state.finished && tables.are_complete(&old.experiment, work.shard);
        let state = writer.finish(finished)?;
        let mut manifest = Manifest { experiment: work.experiment, shard: work.shard, state };
        if is_outdated {
            charts::clear(&self.folder, &mut self.notes)?;
        }
        self.folder.publish(&mut manifest)?;
        self.notes.extend(is_outdated.then(|| note_on_outdated_runs(path.display())));

        self.bring_up_to_date()?;
        self.end.new_runs += self.unchecked_runs;
        Ok(())
    }

    /// Writes tables in the work folder. A checkpoint with the same goal is continued in place, and
    /// any other checkpoint becomes one more source of runs.
    fn compute(
        &mut self,
        work: &Work,
        mut sources: Vec<Source>,
        checkpoints: Vec<Checkpoint>,
        inheritance: Inheritance,
        purpose: Purpose,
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
        if purpose != Purpose::Own {
            self.folder.mark_growth(experiment)?;
        }
        let start = (writer.condition(), writer.runs());
        let is_fresh = sources.is_empty() && resumed.is_none();
        let ahead = Ahead::read(path, &inheritance);
        let paused = PausedRuns::new(path, inheritance);
        let saved = SavedRuns { sources, resumed, ahead, paused: &paused };
        let (stop, interval) = (self.request.stop.clone(), self.request.checkpoint_interval);
        let mut sink = FolderSink::new(writer, saved, work.series_runs, interval, &stop);
        sink.details = is_fresh.then(|| (Details::default(), experiment));
        sink.wants_cut_tables = purpose != Purpose::Growth;
        let shards = self.request.shards.clone();
        let control = Control {
            stop: &stop,
            report: &mut *self.report,
            paused: Some((&paused, interval)),
            start,
        };
        let end = merge::run(work, shards.as_ref(), &mut sink, control)?;
        self.has_saved |= sink.has_saved || paused.has_saved();
        self.details = sink.details.map(|(details, _)| details);
        Ok((sink.writer, end))
    }

    /// Replaces the tables of `old` by those in the work folder, which `state` describes. The charts
    /// go too, unless the tables stay the same.
    fn publish(&mut self, old: &Manifest, state: State) -> Result<()> {
        let Work { experiment, shard, .. } = &self.work;
        let mut new = Manifest { experiment: experiment.clone(), shard: *shard, state };
        let is_new =
            |&file: &Stored| file != Stored::Sums && old.checksum(file) != new.checksum(file);
        if Stored::of(experiment).iter().any(is_new) {
            charts::clear(&self.folder, &mut self.notes)?;
        }
        self.folder.publish(&mut new)?;
        if old.experiment.confidence != new.experiment.confidence && old.state.runs > 0 {
            let [before, now] = [&old.experiment, &new.experiment].map(Experiment::interval_name);
            self.notes.push(message!(
                "the tables now give the {} ({}), in place of the {}",
                now,
                flag("interval").set_to(new.experiment.confidence.interval),
                before
            ));
        }
        self.manifest = Some(new);
        Ok(())
    }

    fn into_report(self) -> Result<Report> {
        let Self {
            request,
            work,
            folder,
            notes,
            end,
            has_saved,
            unchecked_runs,
            manifest,
            details,
            ..
        } = self;
        if end.failure.is_none() {
            folder.keep_changes();
        }
        let contents = match manifest {
            Some(manifest) => Some(Contents { manifest, has_state: true }),
            None => Contents::read(&folder.path)?,
        };
        let mut report = Report::new(&work, &folder.path, contents.as_ref(), &end, notes)?;
        if report.finished {
            let details = details.map_or_else(|| Details::read(&work.experiment, &folder.path), Ok);
            report.details = details?.lines(&work.experiment, Some(&Place::of(&folder.path)));
        }
        report.runs = report.runs.max(unchecked_runs);
        report.has_saved_new_work = has_saved;
        if let Some(contents) = contents
            && request.charts
            && work.shard.is_none()
            && report.runs > 0
            && end.ending != Ending::Abandoned
        {
            charts::draw(&request.stop, &work, &folder.path, &contents, &mut report)?;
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
