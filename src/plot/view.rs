//! The results as one request sees them: which conditions and generations, with which interval,
//! and on which page.

use std::cell::RefCell;
use std::ops::{ControlFlow, RangeInclusive};

use soupstat_chart::{Figure, Page};
use soupstat_message::{Explain, Message, Result, Stop, counted, flag, grouped, message, refuse};
use soupstat_stats::{Confidence, Progress};

use super::design::Design;
use super::options::PlotOptions;
use super::setting::SweptSetting;
use super::table::ChartTable;
use crate::analysis::{Method, Study, Tables};
use crate::table::TableName;

/// A figure, or the reason why the chart is skipped.
pub(super) type Drawing = std::result::Result<Figure, Message>;

pub(super) struct View<'a> {
    pub(super) options: &'a PlotOptions,
    pub(super) study: &'a Study<'a>,
    pub(super) design: &'a Design<'a>,
    pub(super) stop: &'a dyn Stop,
    pub(super) progress: Progress<'a>,
    pub(super) page: Page,
    /// The conditions that are asked for and have runs, with any baseline, in rising order.
    /// Without `conditions.csv`, they are all that are asked for.
    pub(super) conditions: Vec<usize>,
    /// The counts of each condition in `conditions`. Empty without `conditions.csv`.
    counts: Vec<RunCounts>,
    swept: Vec<SweptSetting<'a>>,
    /// The last generation of the longest condition.
    pub(super) last_generation: u64,
    pub(super) generations: RangeInclusive<f64>,
    pub(super) confidence: Confidence,
    /// The numbers that the chart shows.
    pub(super) table: ChartTable,
    notes: RefCell<Vec<Message>>,
}

/// How many runs a condition has in the tables, and how many of them settled.
#[derive(Clone, Copy)]
pub(super) struct RunCounts {
    pub(super) runs: u64,
    pub(super) settled: u64,
}

impl<'a> View<'a> {
    pub(super) fn new(
        options: &'a PlotOptions,
        design: &'a Design<'a>,
        stop: &'a dyn Stop,
        progress: Progress<'a>,
    ) -> Result<Self> {
        let study = design.study;
        let asked = options.conditions.as_ref();
        if let Some(&highest) = asked.and_then(|asked| asked.last()) {
            study.check_condition(highest)?;
        }
        if let Some(baseline) = options.baseline {
            study.check_condition(baseline).map_err(|error| error.within(flag("baseline")))?;
        }
        let count = study.condition_count();
        let is_asked = |condition: &usize| {
            let is_listed = asked.is_none_or(|asked| asked.binary_search(condition).is_ok());
            *condition < count && (is_listed || options.baseline == Some(*condition))
        };

        let mut conditions = Vec::new();
        let mut counts = Vec::new();
        if study.lacks(TableName::CONDITIONS).is_some() {
            conditions.extend((0..count).filter(is_asked));
        } else {
            study.numbers(
                TableName::CONDITIONS,
                None,
                &["condition", "runs", "settled"],
                &mut |row| {
                    let condition = row[0] as usize;
                    if is_asked(&condition) && conditions.last() < Some(&condition) {
                        conditions.push(condition);
                        counts.push(RunCounts { runs: row[1] as u64, settled: row[2] as u64 });
                    }
                    ControlFlow::Continue(())
                },
            )?;
        }
        let lasts = conditions.iter().map(|&condition| design.last_generation(condition));
        let last_generation = lasts.max().unwrap_or(design.last_generation(0));
        let first = options.from.unwrap_or(0);
        let last = options.to.unwrap_or(u64::MAX).min(last_generation);
        if first > last {
            refuse!(message!(
                "{} lies past the last generation to draw, {}",
                flag("from").set_to(first),
                last
            ));
        }
        // Several folders are all drawn with the intervals of the first.
        let usual = design.confidence(0);
        Ok(Self {
            options,
            study,
            design,
            stop,
            progress,
            page: Page::new(options.size, options.font_size, options.dpi).map_err(|error| {
                error.followed_by(message!("Choose another {} or {}", flag("size"), flag("dpi")))
            })?,
            swept: design.differences(&conditions),
            last_generation,
            conditions,
            counts,
            generations: first as f64..=last as f64,
            confidence: Confidence {
                level: options.confidence.unwrap_or(usual.level),
                interval: options.interval.unwrap_or(usual.interval),
            },
            table: ChartTable::new(options.table.is_some()),
            notes: RefCell::default(),
        })
    }

    /// Adds a note for the user, unless the same note is already there.
    pub(super) fn note(&self, note: impl Into<Message>) {
        let note = note.into();
        let mut notes = self.notes.borrow_mut();
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    pub(super) fn add_notes(&self, notes: impl IntoIterator<Item = Message>) {
        notes.into_iter().for_each(|note| self.note(note));
    }

    /// Warns if a table is written that has only the `drawn` conditions of the chart.
    pub(super) fn note_table_of(&self, drawn: usize) {
        if self.table.is_wanted() && drawn < self.without_baseline().len() {
            self.note(message!(
                "like the chart, the table has only {} of the {} conditions; choose others with {}",
                drawn,
                grouped(self.conditions.len() as u64),
                flag("condition")
            ));
        }
    }

    pub(super) fn into_notes(self) -> Vec<Message> {
        self.notes.into_inner()
    }

    /// A condition's counts of runs. None without `conditions.csv`.
    pub(super) fn counts(&self, condition: usize) -> Option<RunCounts> {
        self.counts.get(self.conditions.binary_search(&condition).ok()?).copied()
    }

    /// A condition's number of runs. Without `conditions.csv`, the most that it can have.
    pub(super) fn runs(&self, condition: usize) -> u64 {
        self.counts(condition).map_or(self.design.runs(condition), |counts| counts.runs)
    }

    /// The settings in which the conditions differ.
    pub(super) fn swept(&self) -> Vec<SweptSetting<'a>> {
        self.swept.clone()
    }

    /// The conditions that get a curve.
    pub(super) fn without_baseline(&self) -> Vec<usize> {
        let mut conditions = self.conditions.clone();
        conditions.retain(|&condition| Some(condition) != self.options.baseline);
        conditions
    }

    /// How the intervals of means are made.
    pub(super) fn method(&self) -> Method {
        Method { confidence: self.confidence, is_simultaneous: self.options.simultaneous }
    }

    /// Whether no condition lies on the plane.
    pub(super) fn is_bounded(&self) -> bool {
        self.conditions.iter().all(|&condition| self.design.area(condition).is_some())
    }

    /// The names of a table's columns. Empty if the table cannot be read.
    pub(super) fn columns(&self, table: TableName) -> Result<Vec<String>> {
        if self.study.lacks(table).is_some() { Ok(Vec::new()) } else { self.study.columns(table) }
    }

    /// Whether the axis of generations is logarithmic.
    pub(super) fn has_log_time(&self) -> bool {
        self.options.log_x
            || (self.design.records_logarithmically()
                && !self.options.linear_x
                && *self.generations.end() >= 10.0)
    }

    /// The start of every caption, such as `20 runs: B3/S23, dead edges, 100x100, density 0.5, seed
    /// 1.`
    pub(super) fn what_was_run(&self, conditions: &[usize]) -> String {
        let mut text = String::new();
        let members = self.study.members();
        if members.iter().any(|member| !member.is_finished) {
            text += "UNFINISHED. ";
        }
        for shard in members.iter().filter_map(|member| member.shard) {
            text += &format!("Shard {shard}. ");
        }
        let runs = || conditions.iter().map(|&condition| self.runs(condition));
        let least = runs().min().unwrap_or(0);
        let most = runs().max().unwrap_or(0);
        if self.counts.is_empty() {
            text += "Up to ";
        } else if least < most {
            text += &format!("{} to ", grouped(least));
        }
        text += &counted(most, "run");
        if conditions.len() > 1 {
            text += &format!(" in each of {} conditions", grouped(conditions.len() as u64));
        }
        match self.design.common_facts(conditions) {
            facts if facts.is_empty() => text + ".",
            facts => format!("{text}: {facts}."),
        }
    }
}
