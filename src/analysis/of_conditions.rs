//! Reads an estimate of each condition. It comes from the table that has it, and from the single
//! runs only where that table cannot answer.

use std::ops::ControlFlow;

use soupstat_message::{Message, Result, Stop};
use soupstat_stats::{Possible, Progress};

use super::columns::possible_in;
use super::method::{Method, note_on_open_ends};
use super::over_time::OverTime;
use super::statistic::{Converter, Statistic, TableMean};
use super::study::Study;
use super::tables::Tables;
use crate::table::TableName;

/// The name of every value at the last generation starts with this.
pub(crate) const FINAL: &str = "final_";
pub(crate) const MEAN_LIFESPAN: &str = "mean_settled_at";
pub(crate) const MEDIAN_LIFESPAN: &str = "median_settled_at";

/// How an estimate follows from the runs, which decides its interval.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum EstimateKind {
    /// The mean of a column of `runs.csv`.
    Mean,
    /// The mean of a measure at the last generation, which is in `summary.csv`.
    FinalMeasure,
    /// The runs that a column of `conditions.csv` counts, as a percentage.
    Percentage(&'static str),
    /// The runs that such a column counts, as a fraction.
    Share(&'static str),
    MeanLifespan,
    MedianLifespan,
    LongestLifespan,
    /// A ratio of totals over the runs, such as the mean duration of avalanches.
    Ratio,
}

/// The names of the columns with the low and the high end of an estimate's interval.
pub(crate) fn interval_columns(name: &str) -> [String; 2] {
    let stem = match name {
        "final_mean" => "final",
        MEDIAN_LIFESPAN => "median",
        other => other,
    };
    [format!("{stem}_ci_low"), format!("{stem}_ci_high")]
}

/// A question about an estimate that each condition has one of, such as its median lifespan.
pub(crate) struct OfConditions<'a> {
    pub(crate) study: &'a Study<'a>,
    /// The conditions, in rising order.
    pub(crate) conditions: &'a [usize],
    /// The number of runs of each of those conditions.
    pub(crate) runs: Vec<u64>,
    /// The generation at which they all end.
    pub(crate) last_generation: u64,
    pub(crate) method: Method,
    pub(crate) stop: &'a dyn Stop,
    pub(crate) progress: Progress<'a>,
    /// Reading adds here what the user should know.
    pub(crate) notes: Vec<Message>,
}

/// A statistic for each of the conditions, or `None` where it is not known yet.
type Found = Vec<Option<Statistic>>;

impl OfConditions<'_> {
    /// The estimate of this name for each condition. Its value is NaN where the tables have none.
    pub(crate) fn read(&mut self, name: &str, kind: EstimateKind) -> Result<Vec<Statistic>> {
        let [low, high] = interval_columns(name);
        let with_ends = [name, &low, &high];
        let last = self.last_generation as f64;
        let found = match kind {
            EstimateKind::Percentage(count) | EstimateKind::Share(count) => {
                let whole = if kind == EstimateKind::Share(count) { 1.0 } else { 100.0 };
                self.in_table(&[count, "runs"], |condition, row| {
                    let (confidence, counts) = (self.method.confidence, [row[0], row[1]]);
                    Some(Statistic::share(self.study, condition, confidence, counts, whole))
                })?
            }
            EstimateKind::Ratio => {
                self.in_table(&with_ends, |_, row| Some(Statistic::in_row(row)))?
            }
            EstimateKind::MedianLifespan => self.in_table(&with_ends, |_, row| {
                let median = Statistic::in_row(row);
                Some(if median.value.is_nan() {
                    Statistic { low: median.low, ..Statistic::lower_bound(last) }
                } else if median.high.is_nan() && !median.low.is_nan() {
                    // The interval ends past the last generation.
                    Statistic { high: f64::INFINITY, ..median }
                } else {
                    median
                })
            })?,
            EstimateKind::LongestLifespan => {
                let mut found = self.in_table(&[name, "settled", "runs"], |_, row| {
                    let longest = Some(Statistic::new(row[0], None)).filter(|_| !row[0].is_nan());
                    if row[1] < row[2] { Some(Statistic::lower_bound(last)) } else { longest }
                })?;
                self.add_from_runs("settled_at", &mut found, |_, lifespans| {
                    Ok(Statistic::new(lifespans.iter().copied().fold(0.0, f64::max), None))
                })?;
                found
            }
            EstimateKind::Mean | EstimateKind::MeanLifespan => self.means(with_ends, kind)?,
            EstimateKind::FinalMeasure => self.final_measures(&name[FINAL.len()..])?,
        };
        Ok(found.into_iter().map(|one| one.unwrap_or(Statistic::new(f64::NAN, None))).collect())
    }

    /// Makes a statistic from some columns of each condition's row in `conditions.csv`. A column
    /// that an older folder lacks counts as empty.
    fn in_table(
        &self,
        wanted: &[&str],
        mut make: impl FnMut(usize, &[f64]) -> Option<Statistic>,
    ) -> Result<Found> {
        let present = self.study.columns(TableName::CONDITIONS)?;
        let mut columns = vec!["condition"];
        let places: Vec<_> = wanted
            .iter()
            .map(|&name| {
                present.iter().any(|own| own == name).then(|| {
                    columns.push(name);
                    columns.len() - 1
                })
            })
            .collect();
        let (mut found, mut values) = (vec![None; self.conditions.len()], Vec::new());
        self.study.numbers(TableName::CONDITIONS, None, &columns, &mut |row| {
            let condition = row[0] as usize;
            if let Ok(place) = self.conditions.binary_search(&condition) {
                values.clear();
                values
                    .extend(places.iter().map(|place| place.map_or(f64::NAN, |place| row[place])));
                found[place] = make(condition, &values);
            }
            ControlFlow::Continue(())
        })?;
        Ok(found)
    }

    /// Makes the statistics that are not known yet from a column of `runs.csv`, in one pass.
    fn add_from_runs(
        &self,
        column: &str,
        found: &mut Found,
        mut make: impl FnMut(usize, &mut Vec<f64>) -> Result<Statistic>,
    ) -> Result<()> {
        let Some(first) = found.iter().position(Option::is_none) else { return Ok(()) };
        self.study.require(self.conditions[first], TableName::RUNS)?;
        let mut finish = |condition: f64, values: &mut Vec<f64>| {
            let place = self.conditions.binary_search(&(condition as usize));
            if let Some(place) = place.ok().filter(|&place| found[place].is_none()) {
                found[place] = Some(make(place, values)?);
            }
            values.clear();
            Ok(())
        };
        let (mut current, mut values, mut outcome) = (None, Vec::new(), Ok(()));
        self.study.numbers(TableName::RUNS, None, &["condition", column], &mut |row| {
            if let Some(before) = current.replace(row[0]).filter(|&before| before != row[0]) {
                outcome = finish(before, &mut values);
            }
            values.push(row[1]);
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        outcome.and_then(|()| current.map_or(Ok(()), |last| finish(last, &mut values)))
    }

    /// The means of a column of `runs.csv`. `with_ends` are their columns in `conditions.csv`.
    fn means(&mut self, with_ends: [&str; 3], kind: EstimateKind) -> Result<Found> {
        let (column, is_density) = match with_ends[0] {
            _ if kind == EstimateKind::MeanLifespan => ("settled_at", false),
            "final_mean" => ("final_population", false),
            "final_density" => ("final_population", true),
            name => (name, false),
        };
        let possible = |condition| match self.study.condition(condition).area() {
            _ if is_density => Possible::UpTo(1.0),
            area => possible_in(column, area),
        };
        let mut converter = Converter::new(self.study, self.method.confidence);
        let mut found = self.in_table(&with_ends, |condition, row| {
            let (runs, most) =
                (self.runs_of(condition), possible(condition).nearest(f64::INFINITY));
            match Statistic::in_row(row) {
                statistic if statistic.value.is_nan() => {
                    (kind != EstimateKind::MeanLifespan).then_some(statistic)
                }
                _ if self.method.resamples() => None,
                statistic => converter.without_sd(TableMean { condition, runs, statistic, most }),
            }
        })?;

        let mut means = Vec::new();
        self.add_from_runs(column, &mut found, |place, values| {
            let condition = self.conditions[place];
            if values.iter().any(|value| value.is_nan()) {
                // The minimum of an empty field, which is NaN, and a number is that number.
                let capped = values.iter().map(|value| value.min(self.last_generation as f64));
                return Ok(Statistic::lower_bound(capped.sum::<f64>() / values.len() as f64));
            } else if let Some(area) = self.study.condition(condition).area().filter(|_| is_density)
            {
                for value in values.iter_mut() {
                    *value /= area;
                }
            }
            let progress = self.progress.piece(place, self.conditions.len());
            progress.report(0.0);
            self.stop.check()?;
            let mean = self.method.mean_of(values, possible(condition), self.stop, progress)?;
            means.push(mean);
            Ok(Statistic::new(mean.mean, mean.interval))
        })?;
        self.notes.extend(note_on_open_ends(&means));
        Ok(found)
    }

    /// The means of a measure at the last generation.
    fn final_measures(&mut self, measure: &str) -> Result<Found> {
        if self.method.resamples() {
            return self.resampled_measures(measure);
        }
        let [mean, low, high, sd] =
            ["mean", "ci_low", "ci_high", "sd"].map(|statistic| format!("{measure}_{statistic}"));
        let columns = [&mean, &low, &high, &sd, "condition", "generation"];
        let mut found = vec![None; self.conditions.len()];
        let mut converter = Converter::new(self.study, self.method.confidence);
        self.study.numbers(TableName::SUMMARY, None, &columns, &mut |row| {
            let condition = row[4] as usize;
            if row[5] == self.last_generation as f64
                && let Ok(place) = self.conditions.binary_search(&condition)
            {
                let runs = self.runs[place];
                let most = self.study.condition(condition).area().unwrap_or(f64::INFINITY);
                let mean = TableMean { condition, runs, statistic: Statistic::in_row(row), most };
                found[place] = Some(converter.with_sd(mean, row[3]));
            }
            ControlFlow::Continue(())
        })?;
        Ok(found)
    }

    /// The bootstrap of a measure, whose final values are only in the series.
    fn resampled_measures(&mut self, column: &str) -> Result<Found> {
        let (study, method) = (self.study, self.method);
        let generations = vec![self.last_generation];
        let over_time = OverTime { study, column, is_share: false, generations, method };
        let mut means = Vec::new();
        for (place, &condition) in self.conditions.iter().enumerate() {
            let progress = self.progress.piece(place, self.conditions.len());
            progress.report(0.0);
            self.stop.check()?;
            let curve = over_time.curve(condition, self.stop, progress)?;
            self.notes.extend(curve.notes);
            means.push(curve.means[0]);
        }
        self.notes.extend(note_on_open_ends(&means));
        Ok(means.into_iter().map(|mean| Some(Statistic::new(mean.mean, mean.interval))).collect())
    }

    fn runs_of(&self, condition: usize) -> u64 {
        self.conditions.binary_search(&condition).map_or(0, |place| self.runs[place])
    }
}
