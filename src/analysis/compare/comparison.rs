//! The answer to a comparison: its table and its sentences.

use soupstat_message::Notes;
use soupstat_stats::estimate;

use super::rows::{Row, Rows};
use super::sentence::sentence;
use super::settings::{differing_columns, is_setting_column};
use crate::analysis::study::Study;
use crate::table::{Column, Table};

/// The columns with which the table of every comparison starts.
pub(crate) const COMPARISON_HEADER: &str =
    "condition,baseline,runs,paired,difference,se,ci_low,ci_high,p_value";

/// Whether a comparison can have a column of this name after those of [`COMPARISON_HEADER`].
pub(crate) fn may_follow_comparison_header(name: &str) -> bool {
    name == "generation" || is_setting_column(name)
}

/// What a [`Compare`](crate::Compare) found.
#[derive(Clone, Debug)]
pub struct Comparison {
    table: Table,
    sentences: Vec<String>,
    pub(crate) notes: Notes,
}

impl Comparison {
    pub(super) fn new(study: &Study, rows: Rows) -> Self {
        let sentences = rows.rows.iter().map(|row| sentence(study, &rows, row)).collect();
        Self { table: table(study, &rows), sentences, notes: rows.notes.into() }
    }

    /// A row for each condition, and for each generation if any was given. The columns are
    /// `condition`, `baseline`, `runs`, `paired`, `difference`, `se`, `ci_low`, `ci_high` and
    /// `p_value`, then `generation` if given, and then the settings in which the conditions differ.
    ///
    /// An open end of an interval is undefined, and so is `p_value` where `se` is 0. The default
    /// interval is also undefined where it would have no width, and for `period`.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// Each row in words, as `soupstat compare` prints it.
    pub fn sentences(&self) -> &[String] {
        &self.sentences
    }

    /// Warnings and remarks for the user, such as runs that were left out.
    pub fn notes(&self) -> &[String] {
        self.notes.with_flags()
    }
}

fn table(study: &Study, found: &Rows) -> Table {
    let rows = &found.rows;
    let real = |name, value: fn(&Row) -> f64| {
        Column::real(
            name,
            rows.iter().map(|row| Some(value(row)).filter(|value| value.is_finite())),
        )
    };
    let mut columns = vec![
        Column::whole("condition", rows.iter().map(|row| row.condition as u64)),
        Column::whole("baseline", rows.iter().map(|_| found.baseline as u64)),
        Column::whole("runs", rows.iter().map(|row| row.runs)),
        Column::whole("paired", rows.iter().map(|row| row.is_paired)),
        real("difference", |row| row.difference.mean),
        real("se", |row| row.difference.se.unwrap_or(f64::NAN)),
        real("ci_low", |row| row.ends().0),
        real("ci_high", |row| row.ends().1),
        Column::p_values("p_value", rows.iter().map(|row| estimate::p_value(row.difference))),
    ];
    if rows.iter().any(|row| row.generation.is_some()) {
        columns
            .push(Column::whole("generation", rows.iter().map(|row| row.generation.unwrap_or(0))));
    }
    let conditions: Vec<_> = rows.iter().map(|row| row.condition).collect();
    columns.extend(differing_columns(study, &conditions, found.baseline));
    Table::new(columns)
}
