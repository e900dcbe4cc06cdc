//! The report that a job gives when it ends.

use std::path::{Path, PathBuf};

use soupstat_engine::life::Condition;
use soupstat_message::{Message, Result, counted, flag, grouped, message};

use crate::experiment::{Experiment, Series, Shard};
use crate::folder::{Contents, table_path};
use crate::results::rows::{self, ROWS_AT_ONCE};
use crate::runner::order::{Ending, JobEnd};
use crate::runner::work::Work;
use crate::table::{CsvReader, Table, TableName};

/// What a results folder holds after a job.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The experiment, with the seed that was used.
    pub experiment: Experiment,
    /// Whether all runs are done. If not, running the same job again continues from here.
    pub finished: bool,
    /// The runs in the tables, over all conditions.
    pub runs: u64,
    /// The runs among `runs` that this job did not have to simulate.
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

/// A condition's population at the last generation, as `conditions.csv` has it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FinalPopulation {
    /// The condition's number.
    pub number: usize,
    /// The condition.
    pub condition: Condition,
    /// The number of runs.
    pub runs: u64,
    /// The number of runs that settled.
    pub settled: u64,
    /// The mean population.
    pub mean: f64,
    /// The mean's confidence interval, or `None` if there is only one run. The default kind is
    /// also `None` if all runs agree.
    pub interval: Option<(f64, f64)>,
}

impl FinalPopulation {
    pub(crate) fn in_table(experiment: &Experiment, table: &Table) -> Vec<Self> {
        let of_row = |row: usize| {
            let value = |column: &str| table.number(column, row);
            let number = value("condition")? as usize;
            Some(Self {
                number,
                condition: experiment.condition(number),
                runs: value("runs")? as u64,
                settled: value("settled")? as u64,
                mean: value("final_mean")?,
                interval: value("final_ci_low").zip(value("final_ci_high")),
            })
        };
        (0..table.len()).filter_map(of_row).collect()
    }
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
        report.add_notes(series_note(work, &report.finals));
        report.add_notes(cap_note(experiment, &report.finals));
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

/// The notes of a job in memory, made from its table of conditions.
pub(crate) fn notes_on(work: &Work, conditions: &Table) -> Vec<Message> {
    let finals = FinalPopulation::in_table(&work.experiment, conditions);
    series_note(work, &finals).into_iter().chain(cap_note(&work.experiment, &finals)).collect()
}

/// Tells the user if the default limit on rows left some runs' series out.
fn series_note(work: &Work, finals: &[FinalPopulation]) -> Option<Message> {
    let experiment = &work.experiment;
    let most_runs = finals.iter().map(|last| last.runs).max().unwrap_or(0);
    let runs = if work.shard.is_some() { experiment.runs } else { most_runs };
    (experiment.series == Series::Auto && experiment.series_runs() < runs).then(|| {
        message!("populations.csv holds only the first {} of each condition, to stay within 10 million rows; \
             the other tables cover all runs, and {} keeps every one", counted(experiment.series_runs(), "run"), flag("series").set_to("all"))
    })
}

/// Names the conditions that ran out of runs before they were precise.
fn cap_note(experiment: &Experiment, finals: &[FinalPopulation]) -> Option<Message> {
    const MAX_NAMED: usize = 30;
    let precision = experiment.precision?;
    let is_precise = |last: &FinalPopulation| {
        let (low, high) = last.interval.unwrap_or((last.mean, last.mean));
        last.runs > 1 && experiment.is_precise(last.runs, (last.mean - low).max(high - last.mean))
    };
    let capped = finals.iter().filter(|last| last.runs == experiment.runs && !is_precise(last));
    let capped: Vec<String> = capped.map(|last| last.number.to_string()).collect();
    let remedy = match experiment.stack() {
        Some(stack) if stack.count == experiment.runs => {
            "that precision needs more starting worlds".into()
        }
        _ => message!("raise {} to go on", flag("runs")),
    };
    (!capped.is_empty()).then(|| {
        message!(
            "{} hit the cap of {} runs before reaching a precision of {}: condition {}{}; {}",
            counted(capped.len() as u64, "condition"),
            grouped(experiment.runs),
            precision,
            capped[..capped.len().min(MAX_NAMED)].join(", "),
            if capped.len() > MAX_NAMED { " and more" } else { "" },
            remedy
        )
    })
}
