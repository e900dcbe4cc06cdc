//! Puts the tables together: the columns that name a row, and then those of each measure.

use std::ops::Range;

use soupstat_engine::{Avalanche, FinishedRun};
use soupstat_message::Result;

use crate::experiment::Experiment;
use crate::measure::{RunColumn, Tally, avalanche_columns};
use crate::rows::Rows;
use crate::table::{Column, Table, TableName};

/// The most rows that are made or read at a time. This bounds the memory and the delay of a stop.
pub(crate) const ROWS_AT_ONCE: usize = 1 << 14;

/// Each table that an experiment has, without rows.
pub(crate) fn headers(experiment: &Experiment) -> Vec<(TableName, Table)> {
    let tally = experiment.tally(0);
    let mut tables = vec![
        (TableName::POPULATIONS, series(0, &tally, &[], 0..0)),
        (TableName::RUNS, RunRows::new(0, &tally).take()),
    ];
    if experiment.measures.avalanches.is_some() {
        tables.push((TableName::AVALANCHES, avalanches(0, 0, 0, &[])));
    }
    for (name, _) in tally.tables() {
        let columns = condition_columns(experiment, 0, &tally, name, 0..0);
        tables.push((name, Table::emptied(&columns)));
    }
    tables
}

/// The tables that must keep rows for every run, since the sums cannot restore them.
pub(crate) fn tables_of_all_runs(experiment: &Experiment) -> Vec<TableName> {
    let avalanches = experiment.measures.avalanches.map(|_| TableName::AVALANCHES);
    [TableName::RUNS].into_iter().chain(avalanches).collect()
}

/// The columns of one of an experiment's tables.
pub(crate) fn header(experiment: &Experiment, name: TableName) -> Table {
    let found = headers(experiment).into_iter().find(|(own, _)| *own == name);
    found.map(|(_, table)| table).unwrap_or_default()
}

fn condition_column(condition: usize, rows: usize) -> Column {
    Column::repeated("condition", &[condition as u64], rows)
}

/// Makes the rows of `runs.csv`, from one run at a time.
pub(crate) struct RunRows(Vec<RunColumn>);

impl RunRows {
    /// `tally` serves only to tell which measures there are.
    pub(crate) fn new(condition: usize, tally: &Tally) -> Self {
        let mut columns = vec![
            RunColumn::whole("condition", move |_| condition as u64),
            RunColumn::whole("run", |run| run.number),
        ];
        columns.extend(tally.run_columns());
        Self(columns)
    }

    pub(crate) fn add(&mut self, run: &FinishedRun) {
        self.0.iter_mut().for_each(|column| column.add(run));
    }

    /// Gives the rows so far, and starts again without any.
    pub(crate) fn take(&mut self) -> Table {
        Table::new(self.0.iter_mut().map(RunColumn::take).collect())
    }
}

/// Rows of `avalanches.csv` for some of a run's avalanches, which are numbered from `first`.
pub(crate) fn avalanches(condition: usize, run: u64, first: u32, some: &[Avalanche]) -> Table {
    let mut columns =
        vec![condition_column(condition, some.len()), Column::repeated("run", &[run], some.len())];
    columns.extend(avalanche_columns(first, some));
    Table::new(columns)
}

/// Rows of `populations.csv` for each run. `recorded` indexes the recorded generations.
fn series(condition: usize, tally: &Tally, runs: &[FinishedRun], recorded: Range<usize>) -> Table {
    let rows = runs.len() * recorded.len();
    let timeline = &tally.context.timeline;
    let of_one_run: Vec<_> = recorded.clone().map(|index| timeline.generation(index)).collect();
    let numbers: Vec<_> = runs.iter().map(|run| run.number).collect();
    let mut columns = vec![
        condition_column(condition, rows),
        Column::repeated("run", &numbers, recorded.len()),
        Column::joined("generation", &vec![&of_one_run[..]; runs.len()]),
    ];
    for quantity in tally.series_columns() {
        let series = runs.iter().map(|run| &run.series(quantity)[recorded.clone()]);
        columns.push(Column::joined(quantity.name(), &series.collect::<Vec<_>>()));
    }
    Table::new(columns)
}

/// Adds some consecutive runs' rows of `populations.csv`.
pub(crate) fn add_series(
    rows: &mut Rows,
    condition: usize,
    tally: &Tally,
    finished: &[FinishedRun],
) {
    let recorded = tally.context.timeline.len();
    for runs in finished.chunks((ROWS_AT_ONCE / recorded).max(1)) {
        for chunk in in_chunks(recorded) {
            rows.push(TableName::POPULATIONS, series(condition, tally, runs, chunk));
        }
    }
}

fn in_chunks(rows: usize) -> impl Iterator<Item = Range<usize>> {
    (0..rows).step_by(ROWS_AT_ONCE).map(move |start| start..rows.min(start + ROWS_AT_ONCE))
}

/// Some of a condition's rows in a table that is made from the sums.
fn condition_columns(
    experiment: &Experiment,
    condition: usize,
    tally: &Tally,
    table: TableName,
    rows: Range<usize>,
) -> Vec<Column> {
    let mut columns = vec![condition_column(condition, rows.len())];
    match table {
        TableName::SUMMARY => {
            let generations = rows.clone().map(|index| experiment.timeline.generation(index));
            columns.push(Column::whole("generation", generations));
            columns.push(Column::repeated("runs", &[tally.runs], rows.len()));
        }
        TableName::CONDITIONS => {
            columns.extend(experiment.setting_columns(condition));
            columns.push(Column::whole("runs", [tally.runs]));
        }
        _ => {}
    }
    columns.extend(tally.columns(table, rows));
    columns
}

/// How many rows [`of_condition`] gives.
pub(crate) fn count_of_condition(tally: &Tally) -> usize {
    tally.tables().map(|(_, rows)| rows).sum()
}

/// Makes a finished condition's rows of the tables that come from the sums, and hands them to
/// `take` a chunk at a time.
pub(crate) fn of_condition(
    experiment: &Experiment,
    condition: usize,
    tally: &Tally,
    mut take: impl FnMut(TableName, Table) -> Result<()>,
) -> Result<()> {
    debug_assert!(tally.runs > 0);
    tally.tables().try_for_each(|(name, _)| {
        of_table(experiment, condition, tally, name).try_for_each(|rows| take(name, rows))
    })
}

/// A finished condition's rows of one table that comes from the sums, in chunks.
pub(crate) fn of_table(
    experiment: &Experiment,
    condition: usize,
    tally: &Tally,
    name: TableName,
) -> impl Iterator<Item = Table> {
    let rows = tally.tables().find(|(own, _)| *own == name).map_or(0, |(_, rows)| rows);
    in_chunks(rows)
        .map(move |chunk| Table::new(condition_columns(experiment, condition, tally, name, chunk)))
}
