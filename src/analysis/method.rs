//! Puts intervals around means, from their standard errors, by the bootstrap, or as a simultaneous band.

use std::fmt;

use soupstat_message::{Message, Result, Stop, flag, grouped, message, refuse};
use soupstat_stats::{
    Confidence, Interval, Intervals, Possible, Progress, RESAMPLES, Reach, Sample, band,
    equal_tails, tail_rank, two_sided_p, welch,
};

/// The fewest series from which intervals over time are resampled.
pub(super) const FEWEST_SERIES: usize = 20;

/// How intervals are made. It prints as `95% interval`, `95% bootstrap interval` or `95%
/// simultaneous band`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Method {
    pub(crate) confidence: Confidence,
    /// Whether the intervals of a curve hold together. Such a band is always resampled, whichever
    /// interval `confidence` names.
    pub(crate) is_simultaneous: bool,
}

/// A mean, or a difference of two means, with its interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mean {
    pub(crate) value: f64,
    /// The standard error. It is NaN for a single run.
    pub(crate) se: f64,
    /// The degrees of freedom of `se`.
    pub(crate) freedom: f64,
    /// The low end of the interval, which is −∞ if it is open. Without an interval, both ends are
    /// NaN.
    pub(crate) low: f64,
    /// The high end of the interval, which is +∞ if it is open.
    pub(crate) high: f64,
}

impl Mean {
    /// A mean that has no interval yet.
    pub(super) fn new(value: f64, se: f64, runs: u64) -> Self {
        Self { value, se, freedom: runs as f64 - 1.0, low: f64::NAN, high: f64::NAN }
    }

    /// The mean at each point of a sample, without intervals.
    pub(super) fn at_each_point(sample: Sample) -> Vec<Self> {
        let at = |point| {
            let estimate = sample.estimate(point);
            Self::new(estimate.mean, estimate.se.unwrap_or(f64::NAN), sample.runs() as u64)
        };
        (0..sample.points()).map(at).collect()
    }

    /// The difference from an independent mean, without an interval.
    pub(super) fn minus(self, other: Self) -> Self {
        let (se, freedom) = welch((self.se, self.runs()), (other.se, other.runs()));
        Self { value: self.value - other.value, se, freedom, low: f64::NAN, high: f64::NAN }
    }

    /// The number of runs of a mean that is no difference.
    pub(super) fn runs(self) -> u64 {
        self.freedom as u64 + 1
    }

    /// The standard deviation of the runs of a mean that is no difference.
    pub(super) fn sd(self) -> f64 {
        self.se * (self.runs() as f64).sqrt()
    }

    pub(super) fn set_ends(&mut self, ends: Option<(f64, f64)>) {
        (self.low, self.high) = ends.unwrap_or((f64::NAN, f64::NAN));
    }

    /// Whether the runs were too alike to bound an end of the interval.
    pub(crate) fn is_open(self) -> bool {
        self.low.is_infinite() || self.high.is_infinite()
    }

    /// The two-sided p-value of the t test against 0. None without any spread.
    pub(super) fn p_value(self) -> Option<f64> {
        (self.se > 0.0).then(|| two_sided_p(self.value / self.se, self.freedom))
    }

    fn set_interval(&mut self, reach: Reach) {
        // An open end stays open where the standard error is 0.
        let distance = |reach: f64| if reach.is_infinite() { reach } else { reach * self.se };
        if !self.se.is_nan() {
            (self.low, self.high) =
                (self.value - distance(reach.below), self.value + distance(reach.above));
        }
    }
}

/// The runs from which the intervals of some means are resampled.
#[derive(Clone, Copy)]
pub(super) struct Resampled<'a> {
    pub(super) sample: Sample<'a>,
    /// For a difference of independent means, the runs of the second.
    pub(super) minus: Option<Sample<'a>>,
    /// Whether the means come from these runs alone.
    pub(super) has_all_runs: bool,
}

impl<'a> Resampled<'a> {
    pub(super) fn all_of(sample: Sample<'a>) -> Self {
        Self { sample, minus: None, has_all_runs: true }
    }
}

impl Method {
    /// Whether the intervals need the values of single runs.
    pub(crate) fn resamples(self) -> bool {
        self.is_simultaneous || self.confidence.interval == Interval::Bootstrap
    }

    /// Whether the intervals are the default kind, one for each point.
    pub(super) fn is_auto(self) -> bool {
        !self.is_simultaneous && self.confidence.interval == Interval::Auto
    }

    /// The mean of one value from each run, such as a column of `runs.csv`, with its interval.
    /// `values` must not be empty.
    pub(crate) fn mean_of(
        self,
        values: &[f64],
        possible: Possible,
        stop: &dyn Stop,
        progress: Progress,
    ) -> Result<Mean> {
        let sample = Sample::run_by_run(values, 1);
        let mut means = Mean::at_each_point(sample);
        self.add_intervals(&mut means, possible, Resampled::all_of(sample), stop, progress)?;
        Ok(means[0])
    }

    /// Gives each mean its interval. Differences can take [any](Possible::Any) value. `runs` has a point for each mean, and is read only if the
    /// method [resamples](Self::resamples).
    pub(super) fn add_intervals(
        self,
        means: &mut [Mean],
        possible: Possible,
        runs: Resampled,
        stop: &dyn Stop,
        progress: Progress,
    ) -> Result<()> {
        if self.is_auto() && possible != Possible::Any {
            let mut intervals = Intervals::new(self.confidence, 0);
            for mean in means {
                let own = intervals.renew(self.confidence, mean.runs());
                mean.set_ends(own.ends(mean.value, mean.sd(), possible));
            }
            return Ok(());
        }

        let Confidence { level, interval } = self.confidence;
        let interval = if self.resamples() { Interval::Student } else { interval };
        // A quantile is slow, and most means have the same degrees of freedom as the one before.
        let mut last = (f64::NAN, f64::NAN);
        let mut quantile = |mean: &Mean| {
            if mean.se > 0.0 && mean.freedom != last.0 {
                last = (mean.freedom, Confidence { level, interval }.quantile_for(mean.freedom));
            }
            if mean.se > 0.0 { last.1 } else { 0.0 }
        };
        if !self.resamples() {
            for mean in means.iter_mut().filter(|mean| mean.se > 0.0 || !self.is_auto()) {
                mean.set_interval(Reach::even(quantile(mean)));
            }
            return Ok(());
        }

        self.check_level()?;
        let resample = if self.is_simultaneous { band } else { equal_tails };
        let reaches = resample(runs.sample, runs.minus, level, stop, progress)?;
        for (mean, mut reach) in means.iter_mut().zip(reaches) {
            if self.is_simultaneous && mean.se == 0.0 {
                reach = Reach::even(0.0);
            } else if self.is_simultaneous || !runs.has_all_runs {
                // A band must not be narrower than one of its points' t intervals. And the mean of
                // all runs is less skewed than that of a few, whose short side would be too short.
                let least = quantile(mean);
                reach = Reach { below: reach.below.max(least), above: reach.above.max(least) };
            }
            mean.set_interval(reach);
            if self.confidence.interval == Interval::Auto {
                let cut = |end: f64| if end.is_finite() { possible.nearest(end) } else { end };
                (mean.low, mean.high) = (cut(mean.low), cut(mean.high));
            }
        }
        Ok(())
    }

    /// Fails if the resamples are too few to reach into the tails that the level asks for.
    pub(super) fn check_level(self) -> Result<()> {
        let tails = if self.is_simultaneous { 1.0 } else { 2.0 };
        if self.resamples() && tail_rank((1.0 - self.confidence.level) / tails) == 0 {
            refuse!(message!(
                "{} resamples are too few for a {}; give at most {}",
                RESAMPLES,
                self,
                flag("confidence").set_to(1.0 - tails / (RESAMPLES + 1) as f64)
            ));
        }
        Ok(())
    }

    /// The option that asks for resampling, for messages.
    pub(super) fn option(self) -> Message {
        if self.is_simultaneous {
            message!("{}", flag("simultaneous").switched_on())
        } else {
            message!("{}", flag("interval").set_to("bootstrap"))
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_simultaneous {
            write!(f, "{}% simultaneous band", self.confidence.percent())
        } else {
            self.confidence.fmt(f)
        }
    }
}

/// The note for the user if any of these means has an open end.
pub(crate) fn note_on_open_ends(means: &[Mean]) -> Option<Message> {
    let open = means.iter().filter(|mean| mean.is_open()).count() as u64;
    let which = match (open, means.len() as u64) {
        (0, _) => return None,
        (_, 1) => "the interval has".into(),
        (1, all) => format!("1 of {} intervals has", grouped(all)),
        (_, all) => format!("{} of {} intervals have", grouped(open), grouped(all)),
    };
    Some(message!(
        "{} an open end, because the runs are too alike to bound it; more runs may close it",
        which
    ))
}
