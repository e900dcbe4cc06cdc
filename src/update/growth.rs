//! Growing a folder: which of its runs a larger experiment can use, and under which numbers.
//!
//! Until the new tables are complete, the folder remains that of the old experiment. Its manifest,
//! its `experiment.toml` and its tables are not touched, and the growth is only work in progress,
//! which a job with `force` may discard. Only [`Growth::set_aside`] writes.

use std::path::Path;

use soupstat_message::{
    Error, Message, Never, Result, Stop, counted, flag, grouped, input_error, key, message,
};

use super::losses::{self, MAX_NAMED};
use crate::experiment::Experiment;
use crate::folder::{
    Checkpoint, EarlierRuns, Folder, Held, Inheritance, Manifest, Source, Stored, Writer,
};
use crate::forecast::Kept;
use crate::work::Work;

/// A folder with state, which may take the job's larger experiment.
pub(crate) struct Growth {
    pub(crate) old: Manifest,
    /// The published files that match the manifest's checksums.
    intact: Vec<Stored>,
    pub(crate) held: Held,
    /// The new number of each old condition.
    numbers: Vec<Option<usize>>,
    /// The checkpoints that must not be overwritten.
    checkpoints: Vec<KeptCheckpoint>,
}

struct KeptCheckpoint {
    checkpoint: Checkpoint,
    /// The experiment of the job that saved it.
    experiment: Experiment,
    /// Whether the growth can use its runs. If not, it is kept for resuming the old experiment.
    is_usable: bool,
}

/// What a growth will keep, for a dry run to tell.
pub(crate) struct Outlook {
    /// What is kept of each new condition.
    pub(crate) kept: Vec<Kept>,
    pub(crate) notes: Vec<Message>,
    /// The growth's work, which may keep more series than the job asked for.
    pub(crate) work: Box<Work>,
}

impl Outlook {
    /// The outlook for a folder whose runs must all be computed again, for the reason in `note`.
    pub(crate) fn of_nothing_kept(work: &Work, note: Message) -> Self {
        let count = work.experiment.conditions().len();
        Self { kept: vec![Kept::default(); count], notes: vec![note], work: work.clone().into() }
    }
}

/// The refusal of a growth that would have these [`losses`].
pub(crate) fn refusal(folder: &Path, losses: Vec<Message>) -> Error {
    input_error(message!(
        "{} cannot grow into this experiment, since that would\n  {}\nTo have this experiment all the same, choose another {}, or replace the folder's with {}",
        folder.display(),
        Message::joined(losses, "\n  "),
        flag("out"),
        flag("force").switched_on()
    ))
}

impl Growth {
    /// Looks at the work that the folder has. The settings of `old` must have no [`losses`].
    pub(crate) fn survey(
        work: &Work,
        path: &Path,
        old: Manifest,
        intact: Vec<Stored>,
        notes: &mut Vec<Message>,
        stop: &dyn Stop,
    ) -> Result<Self> {
        let new = &work.experiment;
        let mut checkpoints = Vec::new();
        for checkpoint in Checkpoint::find_all(path, |_| true, notes, stop)? {
            let is_for =
                |experiment: &Experiment| checkpoint.is_for(Work::identities(experiment, None));
            let is_old = is_for(&old.experiment);
            let experiment = if is_old {
                Some(old.experiment.clone())
            } else {
                checkpoint.grown_experiment(path).filter(is_for)
            };
            let Some(experiment) = experiment else { continue };
            let is_usable = checkpoint.most_runs() <= new.runs
                && new.obstacles_to_reuse(&experiment).is_empty()
                && !new.may_stop_before(&experiment);
            if is_usable || (is_old && !old.state.finished) {
                checkpoints.push(KeptCheckpoint { checkpoint, experiment, is_usable });
            }
        }
        let held = Held::count(path, &old.experiment, &intact, stop)?;
        Ok(Self { numbers: old.experiment.numbers_in(new), old, intact, held, checkpoints })
    }

    /// The most runs of any old condition, in the tables or in a checkpoint of the old experiment.
    pub(crate) fn most_runs(&self) -> u64 {
        let Manifest { experiment: old, state, .. } = &self.old;
        let is_old = |kept: &&KeptCheckpoint| !state.finished && kept.experiment == *old;
        let saved = self.checkpoints.iter().filter(is_old).map(|kept| kept.checkpoint.most_runs());
        // Runs past those of the old experiment come from a growth that was given up.
        saved.fold(state.most_runs, u64::max).min(old.runs)
    }

    /// Whether the work folder holds tables that will be set aside, and so keep their room.
    pub(crate) fn keeps_other_work(&self, work: &Work, path: &Path) -> bool {
        self.checkpoints.iter().any(|kept| kept.checkpoint.is_in_the_way(path, work.goal()))
    }

    /// Clears the work folder of other jobs' checkpoints. If it has one that this job `may_continue`
    /// in place, that is returned.
    pub(crate) fn set_aside(
        &mut self,
        work: &Work,
        folder: &Folder,
        may_continue: bool,
    ) -> Result<Option<Checkpoint>> {
        let is_own = |kept: &KeptCheckpoint| {
            may_continue && kept.checkpoint.can_continue(&folder.path, work.goal())
        };
        let own = self.checkpoints.iter().position(is_own);
        let own = own.map(|index| self.checkpoints.remove(index).checkpoint);
        self.checkpoints.iter_mut().try_for_each(|kept| folder.set_aside(&mut kept.checkpoint))?;
        Ok(own)
    }

    /// Opens all that holds runs which the new experiment can use, and notes why any old runs are
    /// left out.
    pub(crate) fn take_sources(
        &mut self,
        new: &Experiment,
        path: &Path,
        notes: &mut Vec<Message>,
        stop: &dyn Stop,
    ) -> Result<Vec<Source>> {
        let (old, mut sources) = (&self.old.experiment, Vec::new());
        let obstacles = new.obstacles_to_reuse(old);
        let missing = Stored::needed(old).into_iter().find(|file| !self.intact.contains(file));
        if !obstacles.is_empty() {
            let names = Message::listed(obstacles.into_iter().map(key));
            notes.push(message!("the old runs are computed again, for the change of {}", names));
        } else if missing.is_none() {
            let has_populations = self.intact.contains(&Stored::POPULATIONS);
            sources.push((Source::of_folder(path, old, has_populations)?, old.clone()));
        } else if let Some(file) = missing.map(|file| file.path(path))
            && self.old.state.runs > 0
            && !file.exists()
        {
            notes.push(message!("{} is missing, so its runs are computed again", file.display()));
        }
        for kept in self.checkpoints.drain(..).filter(|kept| kept.is_usable) {
            let source = Source::of_checkpoint(kept.checkpoint, &kept.experiment)?;
            sources.push((source, kept.experiment));
        }
        sources.iter_mut().try_for_each(|(source, own)| source.renumber(own, new, stop))?;
        Ok(sources.into_iter().map(|(source, _)| source).collect())
    }

    /// What an unfinished old experiment hands down besides its tables, if the new one can use it.
    pub(crate) fn inheritance(&self, work: &Work) -> Inheritance {
        let (old, new) = (&self.old.experiment, &work.experiment);
        let is_usable = new.obstacles_to_reuse(old).is_empty() && !new.may_stop_before(old);
        let numbers = Some(self.numbers.clone());
        Inheritance { numbers, ..work.inheritance(is_usable.then_some(old)) }
    }

    /// The loss, if the complete tables of `writer` have fewer runs of a condition than the old ones.
    /// Only a precision can bring that about.
    pub(crate) fn loss_in(&self, new: &Experiment, writer: &mut Writer) -> Result<Option<Message>> {
        let old = &self.old.experiment;
        if !new.may_stop_before(old) {
            return Ok(None);
        }
        let old_numbers = new.numbers_in(old);
        let held = |number: usize| old_numbers[number].map_or(0, |old| self.held.runs[old]);
        let short = writer.first_short(old_numbers.len(), &mut |number| Ok((held(number), 0)))?;
        Ok(short.and_then(|(number, runs)| {
            Some(losses::of_early_stop(old, old_numbers[number]?, runs, held(number)))
        }))
    }

    /// Tells which old conditions have other numbers in the new tables.
    pub(crate) fn note_on_numbers(&self) -> Option<Message> {
        let pairs = self.numbers.iter().enumerate().filter_map(|(old, new)| Some((old, (*new)?)));
        let moved: Vec<_> = pairs.filter(|(old, new)| old != new).collect();
        let named = moved.iter().take(MAX_NAMED).map(|(old, new)| format!("{old} becomes {new}"));
        let more = match moved.len().saturating_sub(MAX_NAMED) {
            0 => String::new(),
            more => format!(", and {} more", grouped(more as u64)),
        };
        (!moved.is_empty()).then(|| {
            message!(
                "growing gives {} a new number: {}{}; conditions.csv says which is which",
                counted(moved.len() as u64, "condition"),
                Message::joined(named, ", "),
                more
            )
        })
    }

    /// What the growth will keep. Its notes follow the `notes` that are given.
    pub(crate) fn outlook(
        mut self,
        work: &Work,
        path: &Path,
        notes: Vec<Message>,
    ) -> Result<Outlook> {
        let new = &work.experiment;
        let mut outlook = Outlook { kept: Vec::new(), notes, work: work.clone().into() };
        let mut sources = self.take_sources(new, path, &mut outlook.notes, &Never)?;
        for number in 0..new.conditions().len() {
            let tally = EarlierRuns::gather(&mut sources, number, 0, new.tally(number), 0)?.tally;
            let reach = || new.reach(number, tally.final_populations(), tally.runs);
            let needed = (tally.runs > 0).then(|| new.runs_needed(tally.runs, reach()));
            let expected_runs = needed.flatten().map(|runs| runs.min(new.runs));
            outlook.kept.push(Kept { runs: tally.runs, expected_runs });
        }
        outlook.notes.extend(self.note_on_numbers());
        if new.may_stop_before(&self.old.experiment) && new.timeline != self.old.experiment.timeline
        {
            outlook.notes.push(message!(
                "if {} then ends a condition with fewer runs than it has, the growth is refused at its end",
                flag("precision")
            ));
        }
        Ok(outlook)
    }
}
