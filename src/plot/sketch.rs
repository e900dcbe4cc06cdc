//! One chart of tables in memory, for the Python package to draw.

use std::ops::Range;
use std::path::Path;

use soupstat_base::error::{Error, IoContext, Result, refuse};
use soupstat_base::message::{Message, message};
use soupstat_chart::{Figure, Layout, Page, to_png};
use soupstat_table::{Column, Table, Values};

use super::chart::Chart;
use super::design::Design;
use super::figures;
use super::request::Plot;
use super::tables::{Tables, Visitor};
use super::view::View;
use crate::experiment::Shard;
use crate::results::Results;

/// A figure with its page and its notes, before it is laid out.
pub(crate) struct Sketch {
    pub(crate) figure: Figure,
    pub(crate) page: Page,
    pub(crate) notes: Vec<Message>,
}

impl Plot {
    /// Makes the figure of one chart. Without any option, that is the population chart.
    pub(crate) fn sketch(&self, results: &Results, shard: Option<Shard>) -> Result<Sketch> {
        let mut options = self.options.clone();
        if options.are_standard() {
            options.chart = Some(Chart::Population);
        }
        let design =
            Design { experiment: results.experiment(), shard, is_finished: results.is_finished() };
        let view = View::new(&options, results, design)?;
        let chart = figures::charts(&view)?[0];
        match figures::figure(&view, chart)? {
            Ok(figure) => Ok(Sketch { figure, page: view.page, notes: view.into_notes() }),
            Err(reason) => refuse!(message!("there is no {} chart: {}", chart, reason)),
        }
    }
}

impl Sketch {
    pub(crate) fn to_png(&self) -> Result<Vec<u8>> {
        match Layout::new(&self.figure, self.page) {
            Some(layout) => to_png(&layout).trying_to("draw", Path::new("the chart")),
            None => refuse!("the chart's text leaves no room for the data; draw fewer conditions"),
        }
    }
}

fn table<'a>(results: &'a Results, file: &str) -> Result<&'a Table> {
    let name = file.trim_end_matches(".csv");
    results.table(name).ok_or_else(|| Error::input(format!("the experiment has no {name}")))
}

fn column<'a>(table: &'a Table, name: &str) -> Result<&'a Column> {
    table.column(name).ok_or_else(|| Error::input(format!("there is no column \"{name}\"")))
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

impl Tables for Results {
    fn lacks(&self, file: &str) -> Option<String> {
        table(self, file).err().map(|error| error.to_string())
    }

    fn columns(&self, file: &str) -> Result<Vec<String>> {
        Ok(table(self, file)?.columns().iter().map(|column| column.name().into()).collect())
    }

    fn numbers(
        &self,
        file: &str,
        condition: Option<usize>,
        names: &[&str],
        visit: Visitor,
    ) -> Result<()> {
        let table = table(self, file)?;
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

    fn texts(&self, file: &str, condition: usize, name: &str, most: usize) -> Result<Vec<String>> {
        let table = table(self, file)?;
        let Values::Text(texts) = column(table, name)?.values() else {
            refuse!("the column \"{name}\" holds no text");
        };
        Ok(texts[rows(table, Some(condition))?].iter().take(most).cloned().collect())
    }
}
