//! Compares a column of `runs.csv` between conditions.

use std::borrow::Cow;
use std::ops::ControlFlow;

use soupstat_message::{Message, Result, Stop, counted, excerpt, flag, grouped, message, refuse};
use soupstat_stats::{Possible, Progress};

use crate::analysis::columns::possible_in;
use crate::analysis::difference::{Difference, Side};
use crate::analysis::method::{Method, means_of};
use crate::analysis::series::Series;
use crate::analysis::study::Study;
use crate::analysis::tables::Tables;
use crate::table::TableName;

pub(super) const DEFAULT_COLUMN: &str = "final_population";
/// The one column whose empty fields can be compared, as "not yet by the last generation".
pub(super) const SETTLED_AT: &str = "settled_at";
/// `extinct` is compared like a column, though no table has it. It is 1 for
/// a run whose final population is 0.
pub(super) const EXTINCT: &str = "extinct";

/// A column of `runs.csv`, with the baseline's values in it.
pub(super) struct OfRuns<'a> {
    study: &'a Study<'a>,
    column: String,
    method: Method,
    may_pair: bool,
    baseline: Side,
}

impl<'a> OfRuns<'a> {
    /// Reads the baseline's values. `conditions` are all that will be compared, with
    /// the baseline first.
    pub(super) fn new(
        study: &'a Study<'a>,
        column: &str,
        conditions: &[usize],
        method: Method,
        may_pair: bool,
    ) -> Result<Self> {
        for condition in study.one_of_each_member(conditions) {
            check_column(study, condition, column)?;
        }
        study.check_one_meaning(column, conditions)?;
        let baseline = read(study, conditions[0], column)?;
        Ok(Self { study, column: column.into(), method, may_pair, baseline })
    }

    pub(super) fn difference(
        &self,
        condition: usize,
        stop: &dyn Stop,
        progress: Progress,
    ) -> Result<Difference> {
        let note = self.check_lengths(condition)?;
        let mut side = read(self.study, condition, &self.column)?;
        let mut baseline = Cow::Borrowed(&self.baseline);
        if self.column == SETTLED_AT {
            let cap = settling_cap(self.study, condition, baseline.condition);
            for side in [&mut side, baseline.to_mut()] {
                // The minimum of an empty field, which is NaN, and a number is that number.
                side.series.values.iter_mut().for_each(|value| *value = value.min(cap as f64));
                side.means = means_of(side.series.sample());
            }
        }
        let may_pair = self.may_pair && self.study.are_paired(condition, baseline.condition);
        let mut difference =
            Difference::new(side, &baseline, may_pair, self.method, stop, progress)?;
        difference.notes.extend(note);
        Ok(difference)
    }

    /// Fails if the column holds final values, and the condition ends at another generation than the
    /// baseline. An average over other generations only gets a note.
    fn check_lengths(&self, condition: usize) -> Result<Option<Message>> {
        let [own, other] = [condition, self.baseline.condition].map(|c| self.study.experiment(c));
        let [own_last, other_last] = [own, other].map(|experiment| experiment.generations() - 1);
        let is_average = self.column.starts_with("mean_") || self.column.starts_with("var_");
        if is_average {
            let differ = own_last != other_last || own.measures.burn_in != other.measures.burn_in;
            return Ok(differ.then(|| {
                message!("the experiments take {} over different generations", self.column)
            }));
        }
        if own_last != other_last && !["initial_population", SETTLED_AT].contains(&&*self.column) {
            let common = self.study.recorded(&[condition, self.baseline.condition], 0..=u64::MAX);
            refuse!(message!(
                "{} cannot be compared, because condition {} ends at generation {} and condition {} at {}; run both with the same {}, or compare the populations with {}",
                self.column,
                condition,
                own_last,
                self.baseline.condition,
                other_last,
                flag("generations"),
                flag("generation").set_to(common.last().unwrap_or(&0))
            ));
        }
        Ok(None)
    }
}

/// Whether a column holds a value of the last generation.
pub(super) fn is_final(column: &str) -> bool {
    column.starts_with("final_") || column == EXTINCT
}

/// The generation at which the settling times of two conditions are cut off.
pub(super) fn settling_cap(study: &Study, condition: usize, baseline: usize) -> u64 {
    study.experiment(condition).generations().min(study.experiment(baseline).generations()) - 1
}

fn check_column(study: &Study, condition: usize, column: &str) -> Result<()> {
    study.require(condition, TableName::RUNS)?;
    let mut columns = study.locate(condition).0.tables.columns(TableName::RUNS)?;
    columns.retain(|name| name != "condition" && name != "run");
    columns.push(EXTINCT.into());
    if columns.iter().any(|name| name == column) {
        return Ok(());
    }
    if study.variables(condition).is_ok_and(|names| names.iter().any(|name| name == column)) {
        refuse!(message!(
            "{} changes over time; say when to compare it, as with {}",
            flag("y").set_to(column),
            flag("generation").set_to(study.experiment(condition).generations() - 1)
        ));
    }
    refuse!(message!(
        "{}: the runs of condition {} have no column \"{}\"; choose one of {}",
        flag("y"),
        condition,
        excerpt(column),
        columns.join(", ")
    ))
}

/// Reads a condition's values. Fails for an empty field, except in `settled_at`.
fn read(study: &Study, condition: usize, column: &str) -> Result<Side> {
    let mut series = Series { points: 1, ..Series::default() };
    let source = if column == EXTINCT { DEFAULT_COLUMN } else { column };
    study.numbers(TableName::RUNS, Some(condition), &["run", source], &mut |row| {
        series.runs.push(row[0] as u64);
        series.values.push(if column == EXTINCT { (row[1] == 0.0).into() } else { row[1] });
        ControlFlow::Continue(())
    })?;
    let runs = series.runs.len() as u64;
    if runs < 2 {
        return Err(study.too_few_runs(condition, runs));
    }
    let empty = series.values.iter().filter(|value| value.is_nan()).count() as u64;
    if empty > 0 && column != SETTLED_AT {
        let remedy = match column {
            "period" => message!("run more {}, so that all runs settle", flag("generations")),
            _ => message!("choose another {}", flag("y")),
        };
        refuse!(message!(
            "{} is empty for {} of the {} of condition {}, and the others alone could mislead; {}",
            column,
            grouped(empty),
            counted(runs, "run"),
            condition,
            remedy
        ));
    }
    let possible = match possible_in(column, study.condition(condition).area()) {
        // Runs that cannot differ are no sample, so even their share is exact.
        _ if !study.runs_differ(condition) => Possible::Any,
        possible => possible,
    };
    Ok(Side { condition, runs, possible, means: means_of(series.sample()), series })
}
