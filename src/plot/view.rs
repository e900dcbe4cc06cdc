//! The results as one request sees them: which conditions and generations, with which interval,
//! and on which page.

use std::cell::RefCell;
use std::ops::{ControlFlow, RangeInclusive};

use soupstat_base::error::{Result, refuse};
use soupstat_base::message::{Message, flag, message};
use soupstat_base::words::{counted, grouped};
use soupstat_chart::{Figure, Page};
use soupstat_stats::Confidence;
use soupstat_table::TableName;

use super::design::{Design, SweptSetting};
use super::options::PlotOptions;
use crate::analysis::Tables;

/// A figure, or the reason why the chart is skipped.
pub(super) type Drawing = std::result::Result<Figure, Message>;

pub(super) struct View<'a> {
    pub(super) options: &'a PlotOptions,
    pub(super) tables: &'a dyn Tables,
    pub(super) design: Design<'a>,
    pub(super) page: Page,
    /// The conditions that are asked for and have runs, in rising order. Without `conditions.csv`,
    /// all that are asked for.
    pub(super) conditions: Vec<usize>,
    /// The counts of each condition in `conditions`. Empty without `conditions.csv`.
    counts: Vec<RunCounts>,
    pub(super) generations: RangeInclusive<f64>,
    pub(super) confidence: Confidence,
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
        tables: &'a dyn Tables,
        design: Design<'a>,
    ) -> Result<Self> {
        let first = options.from.unwrap_or(0);
        let last = options.to.unwrap_or(u64::MAX).min(design.last_generation());
        if first > last {
            refuse!(message!(
                "{} lies past the last generation to draw, {}",
                flag("from").set_to(first),
                last
            ));
        }
        let asked = options.conditions.as_ref();
        if let Some(&highest) = asked.and_then(|asked| asked.last()) {
            design.check_condition(highest)?;
        }
        let count = design.condition_count();
        let is_asked = |condition: &usize| {
            *condition < count && asked.is_none_or(|asked| asked.binary_search(condition).is_ok())
        };

        let mut conditions = Vec::new();
        let mut counts = Vec::new();
        if tables.lacks(TableName::CONDITIONS).is_some() {
            conditions.extend((0..count).filter(is_asked));
        } else {
            tables.numbers(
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
        Ok(Self {
            options,
            tables,
            design,
            page: Page::new(options.size, options.font_size, options.dpi).map_err(|error| {
                error.followed_by(message!("Choose another {} or {}", flag("size"), flag("dpi")))
            })?,
            conditions,
            counts,
            generations: first as f64..=last as f64,
            confidence: Confidence {
                level: options.confidence.unwrap_or(design.confidence().level),
                interval: options.interval.unwrap_or(design.confidence().interval),
            },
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

    pub(super) fn into_notes(self) -> Vec<Message> {
        self.notes.into_inner()
    }

    /// A condition's counts of runs. None without `conditions.csv`.
    pub(super) fn counts(&self, condition: usize) -> Option<RunCounts> {
        self.counts.get(self.conditions.binary_search(&condition).ok()?).copied()
    }

    /// A condition's number of runs. Without `conditions.csv`, the most that it can have.
    pub(super) fn runs(&self, condition: usize) -> u64 {
        self.counts(condition).map_or(self.design.runs(), |counts| counts.runs)
    }

    /// The settings in which the conditions differ.
    pub(super) fn swept(&self) -> Vec<SweptSetting<'a>> {
        let mut settings = self.design.settings();
        settings.retain(|setting| setting.varies(&self.conditions));
        settings
    }

    /// The names of a table's columns. Empty if the table cannot be read.
    pub(super) fn columns(&self, table: TableName) -> Result<Vec<String>> {
        if self.tables.lacks(table).is_some() { Ok(Vec::new()) } else { self.tables.columns(table) }
    }

    /// Whether the axis of generations is logarithmic.
    pub(super) fn has_log_time(&self) -> bool {
        self.options.log_x
            || (self.design.records_logarithmically() && *self.generations.end() >= 10.0)
    }

    /// The start of every caption, such as `20 runs: B3/S23, dead edges, 100x100, density 0.5, seed
    /// 1.`
    pub(super) fn what_was_run(&self, conditions: &[usize]) -> String {
        let mut text = String::new();
        if !self.design.is_finished {
            text += "UNFINISHED. ";
        }
        if let Some(shard) = self.design.shard {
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
        format!("{text}: {}.", self.design.common_facts(conditions))
    }
}
