//! Curves over time with any kind of interval, and the differences between them.
//!
//! A curve's means and standard errors come from `summary.csv`, which covers all runs. The series
//! in `populations.csv` are read to resample them, and for a difference if every run has one.

use std::ops::ControlFlow;

use soupstat_message::{
    Message, Result, Stop, byte_size, counted, flag, grouped, message, refuse, refuse_for_memory,
};
use soupstat_stats::{Estimate, Possible, Progress, estimate};

use super::difference::{Difference, Side};
use super::method::{FEWEST_SERIES, Method, Resampled};
use super::series::Series;
use super::study::Study;
use super::tables::Tables;
use crate::table::TableName;

/// About how much of the time for a resampled curve goes into reading its series.
const READING_SHARE: f64 = 0.3;

/// A question about one variable at some generations.
///
/// ```text
/// let generations = study.recorded(&[0, 1], 0..=1000);
/// let over_time = OverTime { study, column: "population", is_share: false, generations, method };
/// let curve = over_time.curve(0, stop, progress.piece(0, 2))?;
/// let difference = over_time.baseline(0, true)?.difference(1, stop, progress.piece(1, 2))?;
/// ```
pub(crate) struct OverTime<'a> {
    pub(crate) study: &'a Study<'a>,
    /// The variable's column in `populations.csv`: `population`, or the name of a measure.
    pub(crate) column: &'a str,
    /// Whether each condition's values are divided by the area of its world.
    pub(crate) is_share: bool,
    /// The generations, in rising order. Each condition must record them all, as it does those from
    /// [`Study::recorded`]. A simultaneous band holds over just these.
    pub(crate) generations: Vec<u64>,
    pub(crate) method: Method,
}

/// One condition's mean over time.
pub(crate) struct Curve {
    /// The mean at each of the generations, with its interval.
    pub(crate) means: Vec<Estimate>,
    /// What the user should know, apart from [open ends](super::note_on_open_ends).
    pub(crate) notes: Vec<Message>,
}

/// A condition that others are compared with. It keeps its series from one to the next.
pub(crate) struct Baseline<'a> {
    over_time: &'a OverTime<'a>,
    side: Side,
    has_read_series: bool,
    may_pair: bool,
}

impl OverTime<'_> {
    /// Reads a condition's curve. Fails if the condition has no runs, or if the method resamples
    /// and it has too few series.
    pub(crate) fn curve(
        &self,
        condition: usize,
        stop: &dyn Stop,
        progress: Progress,
    ) -> Result<Curve> {
        let mut side = self.read_summary(condition)?;
        if self.method.resamples() {
            side.series = self.read_series(&side, stop, progress.between(0.0, READING_SHARE))?;
        }
        let (sample, has_all_runs) = (side.series.sample(), side.has_all_series());
        let notes = self.note_on_few_series(&side).into_iter().collect();
        let runs = Resampled { sample, minus: None, has_all_runs };
        let resampling = progress.between(READING_SHARE, 1.0);
        self.method.add_intervals(&mut side.means, side.possible, runs, stop, resampling)?;
        Ok(Curve { means: side.means, notes })
    }

    /// Reads the condition that is subtracted from others. Without `may_pair`, all differences from
    /// it are Welch's.
    pub(crate) fn baseline(&self, condition: usize, may_pair: bool) -> Result<Baseline<'_>> {
        let side = self.read_summary(condition)?;
        Ok(Baseline { over_time: self, side, has_read_series: false, may_pair })
    }

    /// What a condition's counts of cells are divided by.
    fn divisor(&self, condition: usize) -> Result<f64> {
        match self.study.condition(condition).area() {
            _ if !self.is_share => Ok(1.0),
            Some(area) => Ok(area),
            None => refuse!(message!(
                "the plane has no density; give {}",
                flag("y").set_to("population")
            )),
        }
    }

    fn read_summary(&self, condition: usize) -> Result<Side> {
        self.method.check_level()?;
        self.study.require(condition, TableName::SUMMARY)?;
        let divisor = self.divisor(condition)?;
        let [mean, se] = ["mean", "se"].map(|statistic| match self.column {
            "population" => statistic.into(),
            measure => format!("{measure}_{statistic}"),
        });
        let area = self.study.condition(condition).area();
        let possible = Possible::up_to(area.map(|area| area / divisor));
        let mut side =
            Side { condition, runs: 0, possible, means: Vec::new(), series: Series::default() };
        let columns = ["generation", "runs", &mean, &se];
        self.study.numbers(TableName::SUMMARY, Some(condition), &columns, &mut |row| {
            side.runs = row[1] as u64;
            let Some(&wanted) = self.generations.get(side.means.len()) else {
                return ControlFlow::Break(());
            };
            if row[0] as u64 == wanted {
                side.means.push(estimate::with_se(row[2] / divisor, row[3] / divisor, side.runs));
            }
            ControlFlow::Continue(())
        })?;
        if side.runs == 0 {
            return Err(self.study.too_few_runs(condition, 0));
        } else if let Some(missing) = self.generations.get(side.means.len()) {
            refuse!("summary.csv has no generation {missing} for condition {condition}");
        }
        Ok(side)
    }

    /// The most series that a condition can have in its table.
    fn most_series(&self, side: &Side) -> u64 {
        let tables = &self.study.locate(side.condition).0.tables;
        if tables.lacks(TableName::POPULATIONS).is_some() {
            return 0;
        }
        side.runs.min(self.study.experiment(side.condition).series_runs())
    }

    /// Reads a condition's series. Fails if the method resamples and there are too few.
    fn read_series(&self, side: &Side, stop: &dyn Stop, progress: Progress) -> Result<Series> {
        self.study.require(side.condition, TableName::POPULATIONS)?;
        let (points, most) = (self.generations.len(), self.most_series(side) as usize);
        let mut series =
            Series { runs: Vec::new(), values: room_for(self.study, most, points)?, points };
        let divisor = self.divisor(side.condition)?;
        let (mut current, mut point, mut outcome) = (f64::NAN, 0, Ok(()));
        let columns = ["run", "generation", self.column];
        self.study.numbers(TableName::POPULATIONS, Some(side.condition), &columns, &mut |row| {
            if row[0] != current {
                progress.report(series.runs.len() as f64 / most.max(1) as f64);
                outcome = stop.check();
                if outcome.is_err() {
                    return ControlFlow::Break(());
                }
                (current, point) = (row[0], 0);
                series.runs.push(current as u64);
            }
            if point < points && self.generations[point] == row[1] as u64 {
                series.values.push(row[2] / divisor);
                point += 1;
            }
            ControlFlow::Continue(())
        })?;
        outcome?;
        if series.values.len() != series.runs.len() * points {
            refuse!(
                "the series of condition {} have different lengths; delete populations.csv, and run the experiment again to restore it",
                side.condition
            );
        }
        if self.method.resamples() && series.runs.len() < FEWEST_SERIES {
            let mut remedy = message!("{}", flag("series").set_to("all"));
            if side.runs < FEWEST_SERIES as u64 {
                remedy = message!("at least {} and {}", flag("runs").set_to(FEWEST_SERIES), remedy);
            }
            refuse!(message!(
                "{} needs the series of at least {} runs, and condition {} has {}; run the experiment with {}",
                self.method.option(),
                FEWEST_SERIES,
                side.condition,
                series.runs.len(),
                remedy
            ));
        }
        Ok(series)
    }

    fn note_on_few_series(&self, side: &Side) -> Option<Message> {
        (self.method.resamples() && !side.has_all_series()).then(|| {
            message!(
                "only {} of {} have series to resample; the means and standard errors are those of all runs",
                grouped(side.series.runs.len() as u64),
                counted(side.runs, "run")
            )
        })
    }
}

impl Baseline<'_> {
    /// A condition's curve minus the baseline's. It is paired if [`Study::are_paired`] says so and
    /// every run has its series. Fails as [`OverTime::curve`] does.
    pub(crate) fn difference(
        &mut self,
        condition: usize,
        stop: &dyn Stop,
        progress: Progress,
    ) -> Result<Difference> {
        let (over_time, method) = (self.over_time, self.over_time.method);
        let mut side = over_time.read_summary(condition)?;
        let may_pair = self.may_pair && over_time.study.are_paired(condition, self.side.condition);
        let may_have_all =
            [&side, &self.side].iter().all(|side| over_time.most_series(side) == side.runs);
        if method.resamples() || may_have_all {
            let reading =
                progress.between(0.0, if method.resamples() { READING_SHARE } else { 1.0 });
            if !self.has_read_series {
                self.side.set_series(over_time.read_series(
                    &self.side,
                    stop,
                    reading.piece(0, 2),
                )?);
                self.has_read_series = true;
            }
            side.set_series(over_time.read_series(&side, stop, reading.piece(1, 2))?);
        }

        let mut notes = Vec::new();
        if may_pair && !(side.has_all_series() && self.side.has_all_series()) {
            notes.push(message!(
                "the runs start alike, but are not paired because some lack their series; run the experiment with {} to pair them",
                flag("series").set_to("all")
            ));
        }
        notes.extend(
            over_time.note_on_few_series(&side).or(over_time.note_on_few_series(&self.side)),
        );
        let resampling = progress.between(READING_SHARE, 1.0);
        let mut difference = Difference::new(side, &self.side, may_pair, method, stop, resampling)?;
        difference.notes.extend(notes);
        Ok(difference)
    }
}

/// An empty list with room for the values of some series. Fails if they do not fit in memory.
fn room_for(study: &Study, series: usize, points: usize) -> Result<Vec<f64>> {
    /// Asking the system for its free memory is not worth it for fewer bytes.
    const SMALL: f64 = 1e7;
    let bytes = size_of::<f64>() as f64 * series as f64 * points as f64;
    let mut values = Vec::new();
    if (bytes > SMALL && bytes > (study.available_memory)())
        || values.try_reserve_exact(series.saturating_mul(points)).is_err()
    {
        refuse_for_memory!(message!(
            "{} series of {} need {} of memory, which is more than is available; choose fewer generations, or run the experiment with a smaller {}",
            grouped(series as u64),
            counted(points as u64, "generation"),
            byte_size(bytes),
            flag("series")
        ));
    }
    Ok(values)
}

#[cfg(test)]
mod tests {
    use soupstat_message::Never;
    use soupstat_stats::{Confidence, Interval};

    use super::*;
    use crate::analysis::Member;
    use crate::{Experiment, Job, Results};

    /// Runs of two rules, of which the first `series` keep their series.
    fn results(runs: u64, series: &str) -> Results {
        let builder = Experiment::builder().runs(runs).size(20, 20).generations(31).every(10);
        let builder = builder.set("rule", "life,highlife").unwrap().set("series", series).unwrap();
        Job::new(&builder.build().unwrap()).run().unwrap()
    }

    /// The curve of condition 1, and its difference from condition 0.
    fn analysed(results: &Results, is_simultaneous: bool) -> Result<(Curve, Difference)> {
        let study = &Study::new(vec![Member::of_results(results)])?;
        let confidence = Confidence { level: 0.95, interval: Interval::Bootstrap };
        let method = Method { confidence, is_simultaneous };
        let generations = study.recorded(&[0, 1], 0..=25);
        let over_time =
            OverTime { study, column: "population", is_share: false, generations, method };
        let difference = over_time.baseline(0, true)?.difference(1, &Never, Progress::hidden())?;
        Ok((over_time.curve(1, &Never, Progress::hidden())?, difference))
    }

    fn reach_above(mean: &Estimate) -> f64 {
        (mean.interval.unwrap().1 - mean.mean) / mean.se.unwrap()
    }

    #[test]
    fn the_series_give_a_bands_reach_and_all_runs_its_middle() {
        let (some, all) = (results(60, "20"), results(20, "all"));
        let (of_some, of_all) = (analysed(&some, true).unwrap().0, analysed(&all, true).unwrap().0);
        assert_eq!((of_some.means.len(), of_some.notes.len(), of_all.notes.len()), (3, 1, 0));
        for (point, mean) in of_some.means.iter().enumerate() {
            let in_summary = |column| some.summary().number(column, 4 + point).unwrap();
            assert_eq!((mean.mean, mean.se.unwrap()), (in_summary("mean"), in_summary("se")));
            assert!((reach_above(mean) - reach_above(&of_all.means[0])).abs() < 1e-9);
        }
        let error = analysed(&results(60, "19"), true).err().unwrap();
        assert!(error.to_string().contains("--series all"), "{error}");
    }

    #[test]
    fn a_band_of_differences_has_no_width_where_all_runs_agree() {
        let paired = analysed(&results(60, "all"), true).unwrap().1;
        let start = paired.means[0];
        assert!(paired.is_paired && start.interval == Some((0.0, 0.0)));
        assert!(reach_above(&paired.means[1]) > 2.05);

        let unpaired = analysed(&results(60, "20"), true).unwrap().1;
        assert!(!unpaired.is_paired && unpaired.means[0].interval.unwrap().1 > 0.0);
        assert!((unpaired.means[2].mean - paired.means[2].mean).abs() < 1e-9);
    }

    #[test]
    fn a_bootstrap_of_some_series_is_never_shorter_than_t() {
        let curve = analysed(&results(60, "20"), false).unwrap().0;
        for mean in &curve.means {
            let (low, high) = mean.interval.unwrap();
            let shorter = (mean.mean - low).min(high - mean.mean);
            assert!(shorter / mean.se.unwrap() > 2.00099, "{mean:?}");
        }
    }
}
