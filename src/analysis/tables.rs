//! Tables, read by column name and row by row, wherever they are kept.

use std::ops::{ControlFlow, Range};

use soupstat_message::{Result, input_error, refuse};

use crate::results::Results;
use crate::table::{Column, Table, TableName, Values};

/// A callback for each row. It gets the row's numbers in the order in which their columns were
/// named, with NaN for an empty field, and says whether more rows are wanted.
pub(crate) type Visitor<'a> = &'a mut dyn FnMut(&[f64]) -> ControlFlow<()>;

/// The tables of an experiment. They may lie in memory, or be read from a folder on demand.
pub(crate) trait Tables {
    /// Why a table cannot be read, such as `runs.csv is missing`. None if it can.
    fn lacks(&self, table: TableName) -> Option<String>;

    /// Fails if a table cannot be read, with advice on how to get it back.
    fn check_readable(&self, table: TableName) -> Result<()> {
        match self.lacks(table) {
            Some(reason) => refuse!("{reason}"),
            None => Ok(()),
        }
    }

    /// The names of a table's columns.
    fn columns(&self, table: TableName) -> Result<Vec<String>>;

    /// Visits the rows of one condition, or of all conditions if `condition` is None.
    fn numbers(
        &self,
        table: TableName,
        condition: Option<usize>,
        columns: &[&str],
        visit: Visitor,
    ) -> Result<()>;

    /// A column's text in a condition's first `rows` rows.
    fn texts(
        &self,
        table: TableName,
        condition: usize,
        column: &str,
        rows: usize,
    ) -> Result<Vec<String>>;
}

fn find(results: &Results, table: TableName) -> Result<&Table> {
    let name = table.0;
    results.table(name).ok_or_else(|| input_error(format!("the experiment has no {name}")))
}

fn column<'a>(table: &'a Table, name: &str) -> Result<&'a Column> {
    table.column(name).ok_or_else(|| input_error(format!("there is no column \"{name}\"")))
}

/// The rows of one condition, or all rows. A table's rows are sorted by condition.
fn rows(table: &Table, condition: Option<usize>) -> Result<Range<usize>> {
    Ok(match (column(table, "condition")?.values(), condition) {
        (Values::Whole(numbers), Some(condition)) => {
            let start_of = |condition: usize| numbers.partition_point(|&n| n < condition as u64);
            start_of(condition)..start_of(condition + 1)
        }
        _ => 0..table.len(),
    })
}

impl Tables for &Results {
    fn lacks(&self, table: TableName) -> Option<String> {
        find(self, table).err().map(|error| error.to_string())
    }

    fn columns(&self, table: TableName) -> Result<Vec<String>> {
        Ok(find(self, table)?.columns().iter().map(|column| column.name().into()).collect())
    }

    fn numbers(
        &self,
        table: TableName,
        condition: Option<usize>,
        names: &[&str],
        visit: Visitor,
    ) -> Result<()> {
        let table = find(self, table)?;
        let columns = names.iter().map(|name| column(table, name)).collect::<Result<Vec<_>>>()?;
        let mut values = vec![0.0; columns.len()];
        for row in rows(table, condition)? {
            for (value, column) in values.iter_mut().zip(&columns) {
                *value = column.number(row).unwrap_or(f64::NAN);
            }
            if visit(&values).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn texts(
        &self,
        table: TableName,
        condition: usize,
        name: &str,
        most: usize,
    ) -> Result<Vec<String>> {
        let table = find(self, table)?;
        let Values::Text(texts) = column(table, name)?.values() else {
            refuse!("the column \"{name}\" holds no text");
        };
        Ok(texts[rows(table, Some(condition))?].iter().take(most).cloned().collect())
    }
}
