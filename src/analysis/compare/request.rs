//! A request for a comparison, and its options.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use soupstat_message::{Explain, Result, Stop, flag, refuse};
use soupstat_stats::{Interval, Progress};

use super::comparison::Comparison;
use crate::analysis::study::{Member, Study};
use crate::experiment::{NumberList, numbers, switch};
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
    pub(super) y: Option<String>,
    pub(super) generations: Option<NumberList>,
    pub(super) baseline: usize,
    pub(super) conditions: Option<NumberList>,
    pub(super) confidence: Option<f64>,
    pub(super) interval: Option<Interval>,
    pub(super) is_simultaneous: bool,
    pub(super) is_unpaired: bool,
    stop: Arc<AtomicBool>,
}

impl Compare {
    /// Requests the default comparison.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets an option from text, as the flag of `soupstat compare` takes it. The options are `y`,
    /// `generation`, `baseline`, `condition`, `confidence` and `interval`, and the switches
    /// `simultaneous` and `unpaired`, which take `true` or `false`.
    pub fn set(mut self, option: &str, value: &str) -> Result<Self> {
        self.read(option, value).map_err(|error| error.within(flag(option)))?;
        Ok(self)
    }

    fn read(&mut self, option: &str, value: &str) -> Result<()> {
        let most = u32::MAX.into();
        match option {
            "y" => self.y = Some(value.trim().into()),
            "generation" => self.generations = Some(NumberList::parse(value, most)?),
            "baseline" => self.baseline = numbers::whole(value, 0..=most)? as usize,
            "condition" => self.conditions = Some(NumberList::parse(value, most)?),
            "confidence" => self.confidence = Some(numbers::confidence(value)?),
            "interval" => self.interval = Some(value.parse()?),
            "simultaneous" => self.is_simultaneous = switch(value)?,
            "unpaired" => self.is_unpaired = switch(value)?,
            _ => refuse!(
                "a comparison has no such option; it has y, generation, baseline, condition, confidence, interval, simultaneous and unpaired"
            ),
        }
        Ok(())
    }

    /// Chooses a column of `runs.csv`, or with a generation `population`, `density` or a measure.
    pub fn y(self, column: &str) -> Self {
        Self { y: Some(column.into()), ..self }
    }

    /// Compares the runs at this recorded generation.
    pub fn generation(self, generation: u64) -> Self {
        Self { generations: Some(NumberList(vec![(generation, generation, 1)])), ..self }
    }

    /// Chooses the condition that is subtracted from the others. The default is 0.
    pub fn baseline(self, baseline: usize) -> Self {
        Self { baseline, ..self }
    }

    /// Chooses the kind of interval. The default is that of the first experiment.
    pub fn interval(self, interval: Interval) -> Self {
        Self { interval: Some(interval), ..self }
    }

    /// Makes the comparison give up, with an error, once this flag is set.
    pub fn stop_flag(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// Compares the conditions of results folders, which are numbered on in the order given.
    pub fn of_folders(
        &self,
        folders: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Comparison> {
        let folders: Vec<_> = folders.into_iter().collect();
        let folders: Vec<_> = folders.iter().map(AsRef::as_ref).collect();
        self.of_own_study(&Study::open(&folders, &*self.stop)?)
    }

    /// Compares the conditions of results in memory, which are numbered on in the order given.
    pub fn of_results<'a>(
        &self,
        results: impl IntoIterator<Item = &'a Results>,
    ) -> Result<Comparison> {
        let members = results.into_iter().map(Member::of_results);
        self.of_own_study(&Study::new(members.collect())?)
    }

    fn of_own_study(&self, study: &Study) -> Result<Comparison> {
        self.of_study(study, &*self.stop, Progress::hidden())
    }

    pub(crate) fn of_study(
        &self,
        study: &Study,
        stop: &dyn Stop,
        progress: Progress,
    ) -> Result<Comparison> {
        Ok(Comparison::new(study, super::rows::find(self, study, stop, progress)?))
    }
}
