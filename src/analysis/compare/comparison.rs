//! The answer to a comparison: its table, its sentences and its file.

use std::path::Path;

use soupstat_message::{Notes, Result};

use super::rows::{Row, Rows};
use super::sentence::sentence;
use super::settings::{differing_columns, is_setting_column};
use crate::analysis::study::Study;
use crate::analysis::table_file::TableFile;
use crate::table::{Column, Table, header_line, write_rows, write_statistic};

const FILE: TableFile = TableFile {
    earlier: "an earlier comparison",
    headers: &["condition,baseline,runs,paired,difference,se,ci_low,ci_high,p_value"],
    may_follow: |name| name == "generation" || is_setting_column(name),
};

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

    /// Writes the table to a `.csv` file. The only file that this replaces is the table of an
    /// earlier comparison.
    pub fn write_to(&self, file: impl AsRef<Path>) -> Result<()> {
        self.write(file.as_ref())
    }

    fn write(&self, file: &Path) -> Result<()> {
        let mut text = header_line(&self.table).into_bytes();
        let mut columns = self.table.columns().to_vec();
        for column in columns.iter_mut().filter(|column| column.name() == "p_value") {
            let fields = (0..self.table.len()).map(|row| p_value_field(column.number(row)));
            *column = Column::text("p_value", fields);
        }
        write_rows(&Table::new(columns), &mut text);
        FILE.write(file, &text)
    }

    /// Fails unless a comparison may be written to this file.
    #[cfg(feature = "cli")]
    pub(crate) fn check_file(file: &Path) -> Result<()> {
        FILE.check(file)
    }
}

/// Writes a p-value to ten digits. Unlike other statistics, it can have hundreds of leading zeros,
/// so a small one gets an exponent.
fn p_value_field(p_value: Option<f64>) -> String {
    let mut text = Vec::new();
    match p_value {
        Some(small) if 0.0 < small && small < 1e-4 => {
            let all_digits = format!("{small:.9e}");
            let (digits, exponent) = all_digits.split_once('e').unwrap_or_default();
            return format!("{}e{exponent}", digits.trim_end_matches('0').trim_end_matches('.'));
        }
        Some(plain) => write_statistic(&mut text, plain),
        None => {}
    }
    String::from_utf8_lossy(&text).into()
}

fn table(study: &Study, found: &Rows) -> Table {
    let rows = &found.rows;
    let whole = |name, value: &dyn Fn(&Row) -> u64| Column::whole(name, rows.iter().map(value));
    let real = |name, value: fn(&Row) -> f64| {
        Column::real(
            name,
            rows.iter().map(|row| Some(value(row)).filter(|value| value.is_finite())),
        )
    };
    let mut columns = vec![
        whole("condition", &|row| row.condition as u64),
        whole("baseline", &|_| found.baseline as u64),
        whole("runs", &|row| row.runs),
        whole("paired", &|row| row.is_paired.into()),
        real("difference", |row| row.difference.value),
        real("se", |row| row.difference.se),
        real("ci_low", |row| row.difference.low),
        real("ci_high", |row| row.difference.high),
        real("p_value", |row| row.difference.p_value().unwrap_or(f64::NAN)),
    ];
    if rows.iter().any(|row| row.generation.is_some()) {
        columns.push(whole("generation", &|row| row.generation.unwrap_or(0)));
    }
    let conditions: Vec<_> = rows.iter().map(|row| row.condition).collect();
    columns.extend(differing_columns(study, &conditions, found.baseline));
    Table::new(columns)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_small_p_values_have_an_exponent() {
        for (p_value, field) in [
            (None, ""),
            (Some(0.0), "0"),
            (Some(1e-4), "0.0001"),
            (Some(2e-5), "2e-5"),
            (Some(9.99999999999e-11), "1e-10"),
            (Some(2e-300 / 3.0), "6.666666667e-301"),
        ] {
            assert_eq!(p_value_field(p_value), field);
        }
    }
}
