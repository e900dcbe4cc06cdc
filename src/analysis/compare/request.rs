//! A request for a comparison.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use soupstat_message::{Explain, Result, Stop, flag};
use soupstat_stats::{Interval, Progress};

use super::comparison::Comparison;
use super::find::find;
use super::of_runs::SETTLED_AT;
use super::options::CompareOptions;
use crate::analysis::study::{Member, Study};
use crate::experiment::{Experiment, NumberList};
use crate::results::Results;

/// A request to compare conditions with a baseline, from finished runs.
///
/// By default it takes each condition's mean final population minus that of condition 0. Conditions
/// that start from the same worlds are compared run by run, and others by Welch's test.
///
/// ```
/// use soupstat::{Compare, Experiment, Job};
///
/// let experiment = Experiment::builder().set("rule", "life,highlife")?.generations(101).build()?;
/// let results = Job::new(&experiment).run()?;
///
/// let comparison = Compare::new().generation(1).set("confidence", "0.99")?.of_results([&results])?;
/// println!("{}", comparison.sentences()[0]);
/// assert_eq!(comparison.table().number("paired", 0), Some(1.0));
/// assert!(comparison.table().number("ci_low", 0) > Some(0.0));
/// # Ok::<(), soupstat::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Compare {
    options: CompareOptions,
    pub(crate) stop: Arc<AtomicBool>,
}

impl Compare {
    /// Requests the default comparison.
    pub fn new() -> Self {
        Self::default()
    }

    /// Compares what an experiment asks about: the lifespans, or else the final populations.
    pub(crate) fn suiting(experiment: &Experiment) -> Self {
        if experiment.until_settled { Self::new().y(SETTLED_AT) } else { Self::new() }
    }

    /// Sets an option from text, as the flag of `soupstat compare` takes it. The options are `y`,
    /// `generation`, `baseline`, `condition`, `confidence` and `interval`, and the switches
    /// `simultaneous` and `unpaired`, which take `true` or `false`.
    pub fn set(mut self, option: &str, value: &str) -> Result<Self> {
        self.options.set(option, value).map_err(|error| error.within(flag(option)))?;
        Ok(self)
    }

    /// Chooses a column of `runs.csv`, or with a generation `population`, `density` or a measure.
    pub fn y(mut self, column: &str) -> Self {
        self.options.y = Some(column.into());
        self
    }

    /// Compares the runs at this recorded generation.
    pub fn generation(mut self, generation: u64) -> Self {
        self.options.generations = Some(NumberList(vec![(generation, generation, 1)]));
        self
    }

    /// Chooses the condition that is subtracted from the others. The default is 0.
    pub fn baseline(mut self, baseline: usize) -> Self {
        self.options.baseline = baseline;
        self
    }

    /// Chooses the kind of interval. The default is that of the first experiment.
    pub fn interval(mut self, interval: Interval) -> Self {
        self.options.interval = Some(interval);
        self
    }

    /// Makes the comparison give up, with an error, once this flag is set.
    pub fn stop_flag(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// Compares the conditions of results in memory, which are numbered on in the order given. A
    /// bootstrap runs on the current rayon pool.
    pub fn of_results<'a>(
        &self,
        results: impl IntoIterator<Item = &'a Results>,
    ) -> Result<Comparison> {
        let members = results.into_iter().map(Member::of_results);
        self.of_study(&Study::new(members.collect())?, &*self.stop, Progress::hidden())
    }

    pub(crate) fn of_study(
        &self,
        study: &Study,
        stop: &dyn Stop,
        progress: Progress,
    ) -> Result<Comparison> {
        Ok(Comparison::new(study, find(&self.options, study, stop, progress)?))
    }
}
