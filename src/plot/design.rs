//! What charts need to know of an experiment: its settings in words and numbers, and its
//! recorded generations.

use soupstat_base::error::Result;
use soupstat_engine::life::{Boundary, Size, Symmetry};
use soupstat_stats::Confidence;

use crate::experiment::{Experiment, SWEPT, Shard, Swept};
use crate::measure::Measure;

/// The experiment behind the tables, and how much of it they cover.
#[derive(Clone, Copy)]
pub(super) struct Design<'a> {
    pub(super) experiment: &'a Experiment,
    pub(super) shard: Option<Shard>,
    pub(super) is_finished: bool,
}

/// A setting that can be swept, such as the density. It may have only one value in this experiment.
#[derive(Clone, Copy)]
pub(super) struct SweptSetting<'a> {
    experiment: &'a Experiment,
    /// The setting's index in `SWEPT`.
    position: usize,
    /// Whether all of the setting's values are numbers, so that they can lie along an axis.
    pub(super) is_numeric: bool,
}

impl<'a> Design<'a> {
    pub(super) fn settings(self) -> Vec<SweptSetting<'a>> {
        let experiment = self.experiment;
        let setting = |position: usize| {
            // The conditions that differ from the first in this setting alone have all its values.
            let shape = experiment.shape();
            let stride: usize = shape[position + 1..].iter().product();
            let mut conditions =
                (0..shape[position]).map(|index| experiment.condition(index * stride));
            let is_numeric =
                conditions.all(|condition| SWEPT[position].number(&condition).is_some());
            SweptSetting { experiment, position, is_numeric }
        };
        (0..SWEPT.len()).map(setting).collect()
    }

    pub(super) fn condition_count(self) -> usize {
        self.experiment.conditions().len()
    }

    /// Fails if there is no such condition.
    pub(super) fn check_condition(self, condition: usize) -> Result<()> {
        self.experiment.check_condition(condition)
    }

    /// The most runs that a condition can get.
    pub(super) fn runs(self) -> u64 {
        self.experiment.runs()
    }

    pub(super) fn confidence(self) -> Confidence {
        self.experiment.confidence
    }

    pub(super) fn size(self, condition: usize) -> Size {
        self.experiment.condition(condition).size
    }

    /// The number of cells in a condition's world. None on the plane.
    pub(super) fn area(self, condition: usize) -> Option<f64> {
        self.experiment.condition(condition).area()
    }

    pub(super) fn has_dead_edges(self, condition: usize) -> bool {
        self.experiment.condition(condition).boundary == Boundary::Dead
    }

    /// Whether a condition's runs can differ from each other.
    pub(super) fn runs_differ(self, condition: usize) -> bool {
        self.experiment.pattern.is_none() || self.experiment.condition(condition).has_random_steps()
    }

    pub(super) fn last_generation(self) -> u64 {
        self.experiment.generations() - 1
    }

    pub(super) fn recorded_generations(self) -> usize {
        self.experiment.timeline.len()
    }

    pub(super) fn records_every_generation(self) -> bool {
        self.recorded_generations() as u64 == self.experiment.generations()
    }

    /// Whether the gaps between recorded generations grow with time.
    pub(super) fn records_logarithmically(self) -> bool {
        self.experiment.timeline.is_logarithmic()
    }

    pub(super) fn burn_in(self) -> Option<u64> {
        self.experiment.measures.burn_in.map(u64::from)
    }

    pub(super) fn has_census(self) -> bool {
        self.experiment.measures.census
    }

    pub(super) fn has_avalanches(self) -> bool {
        self.experiment.measures.avalanches.is_some()
    }

    pub(super) fn has_occupancy(self) -> bool {
        self.experiment.measures.named.contains(&Measure::Occupancy)
    }

    /// Describes what some conditions have in common, as in `B3/S23, dead edges, 100x100, density
    /// 0.5, seed 1`.
    pub(super) fn common_facts(self, conditions: &[usize]) -> String {
        let first = self.experiment.condition(conditions[0]);
        let mut facts = Vec::from_iter(self.experiment.start_name().map(String::from));
        for setting in self.settings() {
            let says_something = match setting.key() {
                "soup" => first.soup.is_some(),
                "symmetry" => first.symmetry != Symmetry::C1,
                "density" => self.experiment.start_name().is_none(),
                "synchrony" => first.synchrony < 1.0,
                "noise" => first.noise > 0.0,
                _ => true,
            };
            if says_something && !setting.varies(conditions) {
                facts.push(setting.phrase(conditions[0]));
            }
        }
        let has_random_steps =
            |&number: &usize| self.experiment.condition(number).has_random_steps();
        if self.experiment.start_name().is_none()
            || conditions.iter().any(has_random_steps)
            || self.has_avalanches()
        {
            facts.push(format!("seed {}", self.experiment.seed()));
        }
        facts.join(", ")
    }
}

impl SweptSetting<'_> {
    fn swept(self) -> &'static Swept {
        &SWEPT[self.position]
    }

    /// The setting's name in an experiment file.
    pub(super) fn key(self) -> &'static str {
        self.swept().key
    }

    /// The setting's name in a chart's title.
    pub(super) fn label(self) -> &'static str {
        self.swept().label
    }

    /// The label of an axis that shows the setting as a number.
    pub(super) fn number_label(self) -> &'static str {
        match self.key() {
            "size" => "side of the world",
            "soup" => "side of the soup",
            _ => self.label(),
        }
    }

    /// The index of a condition's value among the setting's values, in the order they were given.
    pub(super) fn index(self, condition: usize) -> usize {
        self.experiment.indices(condition)[self.position]
    }

    pub(super) fn varies(self, conditions: &[usize]) -> bool {
        self.experiment.shape()[self.position] > 1
            && conditions
                .iter()
                .any(|&condition| self.index(condition) != self.index(conditions[0]))
    }

    /// A condition's value as a number. NaN unless the setting is numeric.
    pub(super) fn number(self, condition: usize) -> f64 {
        let number = self.swept().number(&self.experiment.condition(condition));
        number.filter(|_| self.is_numeric).unwrap_or(f64::NAN)
    }

    /// A condition's value, such as `0.3` or `torus`.
    pub(super) fn text(self, condition: usize) -> String {
        self.swept().text(&self.experiment.condition(condition))
    }

    /// A condition's value in words that need no label, such as `density 0.3` or `torus`.
    pub(super) fn phrase(self, condition: usize) -> String {
        match self.key() {
            "rule" | "boundary" | "size" | "symmetry" => self.text(condition),
            key => format!("{key} {}", self.text(condition)),
        }
    }
}
