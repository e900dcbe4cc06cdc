//! What a report says of one experiment: its question, its findings, and how to repeat it.

use soupstat_message::{counted, excerpt, grouped};

use super::estimates::ConditionRows;
use super::methods;
use super::text::{Block, blocks};
use crate::analysis::Member;
use crate::experiment::{Commands, EXPERIMENT_FILE, Experiment};
use crate::results::closing_lines;

/// A longer command is hard to copy from a page, and some shells refuse it.
const MAX_COMMAND_BYTES: usize = 2000;
/// A longer experiment file, such as that of a huge pattern, is left out.
const MAX_FILE_BYTES: usize = 2 << 20;

pub(super) struct Account {
    /// The experiment's folder, if the report has several.
    pub(super) name: Option<String>,
    pub(super) question: String,
    pub(super) asked: String,
    pub(super) found: Vec<Block>,
    pub(super) methods: String,
    pub(super) repeat: Repeat,
}

/// How to get the same tables again.
pub(super) struct Repeat {
    /// The words that lead to the command.
    pub(super) lead: String,
    pub(super) command: String,
    pub(super) python: Option<String>,
    /// The experiment file, if flags cannot hold the experiment.
    pub(super) file: Option<String>,
}

impl Account {
    pub(super) fn new(
        name: Option<String>,
        member: &Member,
        rows: &ConditionRows,
        details: &[String],
    ) -> Self {
        let experiment = &member.experiment;
        let mut asked = methods::design(member, rows);
        if name.is_some() {
            asked.push(format!(
                "In the charts and the tables, this folder's conditions are numbered from {}.",
                rows.first
            ));
        }
        // The answer to the question comes first.
        let mut found = if experiment.measures.census || experiment.measures.avalanches.is_some() {
            [details, &closing_lines(experiment, &rows.finals, &[])].concat()
        } else {
            closing_lines(experiment, &rows.finals, details)
        };
        found.retain(|line| !asked.contains(line));
        if found.is_empty() {
            found.push("No run is in the tables yet.".into());
        }
        Self {
            name,
            question: question(experiment),
            asked: asked.join(" "),
            found: blocks(found).into_iter().map(|block| with_names(experiment, block)).collect(),
            methods: methods::paragraph(member, rows),
            repeat: Repeat::of(member),
        }
    }
}

/// Names the condition in each row that has only its number.
fn with_names(experiment: &Experiment, mut block: Block) -> Block {
    if let Block::Rows(rows) = &mut block {
        for row in rows.iter_mut().filter(|row| row.len() == 2) {
            if let Ok(number) = row[0].parse() {
                row.insert(1, experiment.contrast(number));
            }
        }
    }
    block
}

pub(super) fn question(experiment: &Experiment) -> String {
    let last = counted(experiment.timeline.last.into(), "generation");
    let mut question = if experiment.measures.avalanches.is_some() {
        "What follows when one cell of a settled world is flipped".into()
    } else if experiment.measures.census {
        format!("Which objects are left after {last}")
    } else if experiment.until_settled {
        let pattern = experiment.pattern.as_ref().map(|pattern| excerpt(&pattern.name));
        format!("How long does {} live", pattern.as_deref().unwrap_or("a world"))
    } else {
        format!("How many cells are alive after {last}")
    };
    if experiment.conditions().len() > 1 {
        question += &format!(", and how does that depend on {}", experiment.swept_names());
    }
    question + "?"
}

impl Repeat {
    fn of(member: &Member) -> Self {
        let experiment = &member.experiment;
        let of_flags = experiment.shortest_flags().map(|pairs| Commands::of(&pairs));
        let of_flags =
            of_flags.filter(|own| own.shell.len() <= MAX_COMMAND_BYTES && !own.needs_file);
        let Commands { mut shell, python, needs_file } = of_flags.unwrap_or_else(Commands::of_file);
        if let Some(shard) = member.shard {
            shell += &format!(" --shard {shard}");
        }
        let file = needs_file.then(|| experiment.to_string());
        let tables =
            if member.is_finished { "the same tables" } else { "the tables of the finished job" };
        let mut lead = match &file {
            None => format!("With soupstat installed, this command gives {tables} on any machine"),
            Some(file) if file.len() > MAX_FILE_BYTES => format!(
                "The results folder's {EXPERIMENT_FILE} holds the whole experiment, in {} bytes. With it, this command gives {tables} on any machine",
                grouped(file.len() as u64)
            ),
            Some(_) => format!(
                "Save the text below as {EXPERIMENT_FILE}. With soupstat installed, this command then gives {tables} on any machine"
            ),
        };
        if experiment.stack().is_some() {
            lead +=
                ", if the results folder's file of starting worlds (worlds-….bin) lies beside it";
        }
        Self {
            lead: lead + ":",
            command: shell,
            python: member.shard.is_none().then_some(python),
            file: file.filter(|file| file.len() <= MAX_FILE_BYTES),
        }
    }
}
