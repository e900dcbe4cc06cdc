//! Puts intervals around means: from their standard errors, by the bootstrap, or as a band.

use std::fmt;

use soupstat_message::{Message, Result, Stop, flag, grouped, message, refuse};
use soupstat_stats::{
    Confidence, Estimate, Interval, Intervals, Possible, Progress, RESAMPLES, Reach, Sample, band,
    equal_tails, estimate, tail_rank,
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

/// The mean at each point of a sample, without intervals.
pub(super) fn means_of(sample: Sample) -> Vec<Estimate> {
    // Going by the standard error gives the same last bits as for a mean from a table.
    let at = |point| {
        let Estimate { mean, se, .. } = sample.estimate(point);
        estimate::with_se(mean, se.unwrap_or(f64::NAN), sample.runs() as u64)
    };
    (0..sample.points()).map(at).collect()
}

/// The interval that reaches so many standard errors from a mean. A single run has none.
fn interval_of(mean: Estimate, reach: Reach) -> Option<(f64, f64)> {
    let se = mean.se?;
    // An open end stays open where the standard error is 0.
    let distance = |reach: f64| if reach.is_infinite() { reach } else { reach * se };
    Some((mean.mean - distance(reach.below), mean.mean + distance(reach.above)))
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
    ) -> Result<Estimate> {
        let sample = Sample::run_by_run(values, 1);
        let mut means = means_of(sample);
        self.add_intervals(&mut means, possible, Resampled::all_of(sample), stop, progress)?;
        Ok(means[0])
    }

    /// Gives each mean its interval. Differences can take [any](Possible::Any) value. `runs` has a
    /// point for each mean, and is read only if the method [resamples](Self::resamples).
    pub(super) fn add_intervals(
        self,
        means: &mut [Estimate],
        possible: Possible,
        runs: Resampled,
        stop: &dyn Stop,
        progress: Progress,
    ) -> Result<()> {
        if self.is_auto() && possible != Possible::Any {
            let mut intervals = Intervals::new(self.confidence, 0);
            for mean in means {
                let own = intervals.renew(self.confidence, estimate::runs(*mean));
                mean.interval = own.ends(mean.mean, mean.sd.unwrap_or(f64::NAN), possible);
            }
            return Ok(());
        }

        let Confidence { level, interval } = self.confidence;
        let interval = if self.resamples() { Interval::Student } else { interval };
        // A quantile is slow, and most means have the same degrees of freedom as the one before.
        let mut last = (f64::NAN, f64::NAN);
        let mut quantile = |mean: &Estimate| {
            let (has_spread, freedom) = (mean.se > Some(0.0), estimate::freedom(*mean));
            if has_spread && freedom != last.0 {
                last = (freedom, Confidence { level, interval }.quantile_for(freedom));
            }
            if has_spread { last.1 } else { 0.0 }
        };
        if !self.resamples() {
            for mean in means.iter_mut().filter(|mean| mean.se > Some(0.0) || !self.is_auto()) {
                mean.interval = interval_of(*mean, Reach::even(quantile(mean)));
            }
            return Ok(());
        }

        self.check_level()?;
        let resample = if self.is_simultaneous { band } else { equal_tails };
        let reaches = resample(runs.sample, runs.minus, level, stop, progress)?;
        for (mean, mut reach) in means.iter_mut().zip(reaches) {
            if self.is_simultaneous && mean.se == Some(0.0) {
                reach = Reach::even(0.0);
            } else if self.is_simultaneous || !runs.has_all_runs {
                // A band must not be narrower than one of its points' t intervals. And the mean of
                // all runs is less skewed than that of a few, whose short side would be too short.
                let least = quantile(mean);
                reach = Reach { below: reach.below.max(least), above: reach.above.max(least) };
            }
            mean.interval = interval_of(*mean, reach);
            if self.confidence.interval == Interval::Auto {
                let cut = |end: f64| if end.is_finite() { possible.nearest(end) } else { end };
                mean.interval = mean.interval.map(|(low, high)| (cut(low), cut(high)));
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
pub(crate) fn note_on_open_ends(means: &[Estimate]) -> Option<Message> {
    let open = means.iter().filter(|&&mean| estimate::is_open(mean)).count() as u64;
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
