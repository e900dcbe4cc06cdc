//! The report that a job gives when it ends.

use std::path::{Path, PathBuf};

use soupstat_message::{Message, Result, counted};

use crate::experiment::{Experiment, Shard};
use crate::folder::{Contents, table_path};
use crate::results::rows::{self, ROWS_AT_ONCE};
use crate::results::{FinalPopulation, notes_on};
use crate::runner::order::{Ending, JobEnd};
use crate::table::{CsvReader, TableName};
use crate::work::Work;

/// What a results folder holds after a job.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The experiment, with the seed that was used.
    pub experiment: Experiment,
    /// Whether all runs are done. If not, running the same job again continues from here.
    pub finished: bool,
    /// How many runs the tables hold, over all conditions.
    pub runs: u64,
    /// How many of `runs` this job did not have to simulate.
    pub runs_reused: u64,
    /// The final population of each condition that has runs.
    pub finals: Vec<FinalPopulation>,
    /// The charts that were drawn.
    pub charts: Vec<PathBuf>,
    /// The other results as lines of text, which describe the world, each measure and the commonest
    /// objects. Their wording may change.
    pub details: Vec<String>,
    /// Whether this job saved any work that the folder did not have, so that a stop was no waste.
    pub(crate) has_saved_new_work: bool,
    /// The shard that the folder holds, unless it holds the whole experiment.
    pub(crate) shard: Option<Shard>,
    /// Warnings and hints for the user.
    pub notes: Vec<String>,
    /// The `notes` as messages, whose settings can still be spelled as flags or as keywords.
    pub(crate) messages: Vec<Message>,
}

impl Report {
    pub(crate) fn new(
        work: &Work,
        folder: &Path,
        contents: Option<&Contents>,
        end: &JobEnd,
        notes: Vec<Message>,
    ) -> Result<Self> {
        let experiment = &work.experiment;
        let runs = contents.map_or(0, |contents| contents.manifest.state.runs);
        let mut report = Self {
            experiment: experiment.clone(),
            finished: end.ending == Ending::Complete,
            runs,
            runs_reused: runs.saturating_sub(end.new_runs),
            finals: Vec::new(),
            charts: Vec::new(),
            details: Vec::new(),
            has_saved_new_work: false,
            shard: work.shard,
            notes: Vec::new(),
            messages: Vec::new(),
        };
        report.add_notes(notes);
        if end.ending == Ending::Abandoned {
            report.add_notes([
                "the tables stay as they were, and any new runs are saved beside them",
            ]);
            return Ok(report);
        }
        let header = rows::header(experiment, TableName::CONDITIONS);
        let mut reader = CsvReader::open(&table_path(folder, TableName::CONDITIONS), &header)?;
        while let Some(rows) = Some(reader.read(ROWS_AT_ONCE)?).filter(|rows| !rows.is_empty()) {
            report.finals.extend(FinalPopulation::in_table(experiment, &rows));
        }
        report.add_notes(notes_on(experiment, work.shard.is_some(), &report.finals));
        if end.runs_waiting > 0 {
            let runs = counted(end.runs_waiting, "finished run");
            report.add_notes([format!(
                "saved, but left out of the tables until the runs before them are done: {runs}"
            )]);
        }
        Ok(report)
    }

    pub(crate) fn add_notes(&mut self, notes: impl IntoIterator<Item = impl Into<Message>>) {
        for note in notes.into_iter().map(Into::into) {
            self.notes.push(note.with_flags());
            self.messages.push(note);
        }
    }
}
