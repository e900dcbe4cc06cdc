//! Each condition's population at the last generation.

use soupstat_engine::life::Condition;

use crate::experiment::Experiment;
use crate::table::Table;

/// A condition's population at the last generation, as `conditions.csv` has it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FinalPopulation {
    /// The condition's number.
    pub number: usize,
    /// The condition.
    pub condition: Condition,
    /// The number of runs.
    pub runs: u64,
    /// The number of runs that settled.
    pub settled: u64,
    /// The mean population.
    pub mean: f64,
    /// The mean's confidence interval, or `None` if there is only one run. The default kind is
    /// also `None` if all runs agree.
    pub interval: Option<(f64, f64)>,
}

impl FinalPopulation {
    pub(crate) fn in_table(experiment: &Experiment, table: &Table) -> Vec<Self> {
        let of_row = |row| Self::of_row(experiment, |column| table.number(column, row));
        (0..table.len()).filter_map(of_row).collect()
    }

    /// `value` gives a column of one row of `conditions.csv`.
    pub(crate) fn of_row(
        experiment: &Experiment,
        value: impl Fn(&str) -> Option<f64>,
    ) -> Option<Self> {
        let number = value("condition")? as usize;
        Some(Self {
            number,
            condition: experiment.condition(number),
            runs: value("runs")? as u64,
            settled: value("settled")? as u64,
            mean: value("final_mean")?,
            interval: value("final_ci_low").zip(value("final_ci_high")),
        })
    }
}
