//! The totals that more than one table gives, and what each row adds to them.

use crate::folder::manifest::Manifest;
use crate::results::rows;
use crate::table::{Column, Table, TableName};

// Each name completes "disagree about the". Those that start with "number of" must agree exactly.
pub(super) const RUNS: &str = "number of runs";
pub(super) const SERIES_ROWS: &str = "number of rows in populations.csv";
pub(super) const SUMMARY_ROWS: &str = "number of rows in summary.csv";
pub(super) const CELLS: &str = "number of rows in occupancy.csv";
const AVALANCHES: &str = "number of avalanches";
const SETTLED: &str = "number of runs that settled";
const EXTINCT: &str = "number of runs that died out";
const SETTLING: &str = "settling times";
const INITIAL: &str = "initial populations";
const FINAL: &str = "final populations";
/// The start of the names of totals that only a condition with all its series has twice.
pub(super) const OVER_TIME: &str = "series of ";
pub(super) const ENDS: &str = "first and last populations of the series";

/// A total's name, and what a row adds to it.
pub(super) type Term<'a> = (String, Box<dyn Fn(usize) -> f64 + 'a>);

/// The number in a row of a column. An empty field is NaN, which then equals only NaN.
#[derive(Clone, Copy)]
pub(super) struct Numbers<'a>(pub(super) &'a Column);

impl Numbers<'_> {
    pub(super) fn at(self, row: usize) -> f64 {
        self.0.number(row).unwrap_or(f64::NAN)
    }
}

/// Collects the terms of some rows. A term is left out if the table lacks a column for it.
struct Terms<'a> {
    rows: &'a Table,
    all: Vec<Term<'a>>,
}

impl<'a> Terms<'a> {
    fn add<const N: usize>(
        &mut self,
        what: &str,
        names: [&str; N],
        term: impl Fn([f64; N]) -> f64 + 'a,
    ) {
        let columns = names.map(|name| self.rows.column(name).map(Numbers));
        if columns.iter().all(Option::is_some) {
            let columns = columns.map(|column| column.expect("it was just seen"));
            self.all.push((what.into(), Box::new(move |row| term(columns.map(|own| own.at(row))))));
        }
    }
}

pub(super) fn only_if(is_counted: bool, value: f64) -> f64 {
    if is_counted { value } else { 0.0 }
}

/// A weight that differs from run to run, so that a total changes when runs swap their values.
fn weight(run: f64) -> f64 {
    (run as u64 % 1021 + 1) as f64
}

/// What each row of a table adds to which total.
pub(super) fn terms<'a>(
    manifest: &'a Manifest,
    series_ends: &'a [f64],
    name: TableName,
    rows: &'a Table,
) -> Vec<Term<'a>> {
    let experiment = &manifest.experiment;
    let (timeline, tally) = (&experiment.timeline, experiment.tally(0));
    let last = f64::from(timeline.last);
    // Each of these columns of runs.csv has its mean under the same name in conditions.csv.
    let run_columns = rows::RunRows::new(0, &tally).take();
    let averaged = run_columns.columns().iter().map(Column::name);
    let averaged = averaged.filter(|name| name.starts_with("mean_") || name.starts_with("var_"));
    let quantities = tally.series_columns().map(|quantity| quantity.name());

    let mut terms = Terms { rows, all: Vec::new() };
    match name {
        TableName::POPULATIONS => {
            terms.add(SERIES_ROWS, [], |[]| 1.0);
            terms.add(ENDS, ["run", "generation", "population"], move |[run, at, cells]| {
                weight(run) * (only_if(at == 0.0, cells) + only_if(at == last, cells))
            });
            for quantity in quantities {
                let what = format!("{OVER_TIME}{quantity}");
                terms.add(&what, ["generation", quantity], |[at, value]| weight(at) * value);
            }
        }
        TableName::RUNS => {
            terms.add(RUNS, [], |[]| 1.0);
            terms.add(INITIAL, ["initial_population"], |[cells]| cells);
            terms.add(FINAL, ["final_population"], |[cells]| cells);
            terms.add(SETTLED, ["settled"], |[settled]| settled);
            terms.add(EXTINCT, ["final_population"], |[cells]| only_if(cells == 0.0, 1.0));
            // A run counts once for each recorded generation by which it had settled.
            terms.add(SETTLING, ["settled_at"], move |[at]| {
                only_if(
                    at <= last,
                    (timeline.len() - timeline.count_before(at.min(last) as u32)) as f64,
                )
            });
            let ends = ["condition", "run", "initial_population", "final_population"];
            terms.add(ENDS, ends, |[condition, run, first, last]| {
                only_if(run < series_ends[condition as usize], weight(run) * (first + last))
            });
            averaged.for_each(|column| terms.add(column, [column], |[value]| value));
        }
        TableName::SUMMARY => {
            terms.add(SUMMARY_ROWS, [], |[]| 1.0);
            let at_the_end = move |[at, value]: [f64; 2]| only_if(at == last, value);
            terms.add(RUNS, ["generation", "runs"], at_the_end);
            terms.add(SETTLED, ["generation", "settled"], at_the_end);
            terms.add(SETTLING, ["settled"], |[settled]| settled);
            for (what, generation) in [(INITIAL, 0.0), (FINAL, last)] {
                terms.add(what, ["generation", "runs", "mean"], move |[at, runs, mean]| {
                    only_if(at == generation, runs * mean)
                });
            }
            for quantity in quantities {
                let mean = if quantity == "population" {
                    "mean".into()
                } else {
                    format!("{quantity}_mean")
                };
                let what = format!("{OVER_TIME}{quantity}");
                terms.add(&what, ["generation", "runs", &mean], |[at, runs, mean]| {
                    weight(at) * runs * mean
                });
            }
        }
        TableName::CONDITIONS => {
            terms.add(RUNS, ["runs"], |[runs]| runs);
            terms.add(SETTLED, ["settled"], |[runs]| runs);
            terms.add(EXTINCT, ["extinct"], |[runs]| runs);
            terms.add(AVALANCHES, ["avalanches"], |[count]| count);
            terms.add(FINAL, ["runs", "final_mean"], |[runs, mean]| runs * mean);
            averaged
                .for_each(|column| terms.add(column, ["runs", column], |[runs, mean]| runs * mean));
        }
        TableName::AVALANCHES => terms.add(AVALANCHES, [], |[]| 1.0),
        TableName::CENSUS => terms.add(FINAL, ["cells"], |[cells]| cells),
        TableName::OCCUPANCY => {
            terms.add(CELLS, [], |[]| 1.0);
            terms.add(FINAL, ["count"], |[runs]| runs);
        }
        _ => {}
    }
    terms.all
}
