//! What charts need to know of the experiments in their folders: the settings, the measures and the
//! recorded generations.

use std::collections::HashSet;

use soupstat_engine::life::{Boundary, Size};
use soupstat_message::listed;
use soupstat_stats::Confidence;

use super::setting::{SettingValues, SweptSetting};
use crate::analysis::Study;
use crate::experiment::Experiment;
use crate::measure::Measure;
use crate::results::rows;
use crate::table::TableName;

/// The experiments behind the tables.
pub(super) struct Design<'a> {
    pub(super) study: &'a Study<'a>,
    settings: Vec<SettingValues>,
    folders: SettingValues,
}

impl<'a> Design<'a> {
    pub(super) fn new(study: &'a Study<'a>) -> Self {
        let settings = SettingValues::of_settings(study);
        Self { study, settings, folders: SettingValues::of_folders(study) }
    }

    fn experiments(&self) -> impl Iterator<Item = &Experiment> {
        self.study.members().iter().map(|member| &member.experiment)
    }

    /// The experiments of some conditions, which come in rising order.
    fn experiments_of(&self, conditions: &[usize]) -> Vec<&Experiment> {
        let mut firsts = conditions.to_vec();
        firsts.dedup_by_key(|&mut condition| self.study.member_index(condition));
        firsts.into_iter().map(|condition| self.study.experiment(condition)).collect()
    }

    fn settings(&self) -> impl Iterator<Item = SweptSetting<'_>> {
        self.settings.iter().map(|values| SweptSetting::new(self.study, values))
    }

    pub(super) fn has_several_folders(&self) -> bool {
        self.study.members().len() > 1
    }

    /// The settings in which some conditions differ. The folder counts as one if the conditions
    /// have different starts, or if two of them differ in nothing else.
    pub(super) fn differences(&self, conditions: &[usize]) -> Vec<SweptSetting<'_>> {
        let mut settings: Vec<_> = self.settings().filter(|one| one.varies(conditions)).collect();
        let experiments = self.experiments_of(conditions);
        if let [first, others @ ..] = &experiments[..]
            && !others.is_empty()
        {
            let starts_differ = others.iter().any(|other| other.start_name() != first.start_name());
            let mut seen = HashSet::new();
            let is_repeat = |&condition: &usize| {
                let indices: Vec<_> = settings.iter().map(|one| one.index(condition)).collect();
                !seen.insert(indices)
            };
            if starts_differ || conditions.iter().any(is_repeat) {
                settings.insert(0, SweptSetting::new(self.study, &self.folders));
            }
        }
        settings
    }

    /// The most runs that a condition can get.
    pub(super) fn runs(&self, condition: usize) -> u64 {
        self.study.experiment(condition).runs()
    }

    /// The level and the kind of the intervals in a condition's tables.
    pub(super) fn confidence(&self, condition: usize) -> Confidence {
        self.study.experiment(condition).confidence
    }

    pub(super) fn size(&self, condition: usize) -> Size {
        self.study.condition(condition).size
    }

    /// The number of cells in a condition's world. None on the plane.
    pub(super) fn area(&self, condition: usize) -> Option<f64> {
        self.study.condition(condition).area()
    }

    /// The most cells that a count can reach in a condition.
    pub(super) fn most_cells(&self, condition: usize) -> f64 {
        self.area(condition).unwrap_or(f64::INFINITY)
    }

    pub(super) fn has_dead_edges(&self, condition: usize) -> bool {
        self.study.condition(condition).boundary == Boundary::Dead
    }

    pub(super) fn last_generation(&self, condition: usize) -> u64 {
        self.study.experiment(condition).generations() - 1
    }

    pub(super) fn recorded_generations(&self, condition: usize) -> usize {
        self.study.experiment(condition).timeline.len()
    }

    pub(super) fn records_every_generation(&self) -> bool {
        self.experiments().all(|one| one.timeline.len() as u64 == one.generations())
    }

    /// Whether the gaps between recorded generations grow with time.
    pub(super) fn records_logarithmically(&self) -> bool {
        self.experiments().any(|one| one.timeline.is_logarithmic())
    }

    pub(super) fn burn_in(&self, condition: usize) -> Option<u64> {
        self.study.experiment(condition).measures.burn_in.map(u64::from)
    }

    pub(super) fn asks_for_lifespans(&self) -> bool {
        self.experiments().all(|one| one.until_settled)
    }

    pub(super) fn has_census(&self) -> bool {
        self.experiments().all(|one| one.measures.census)
    }

    pub(super) fn has_avalanches(&self) -> bool {
        self.experiments().all(|one| one.measures.avalanches.is_some())
    }

    pub(super) fn has_occupancy(&self) -> bool {
        self.experiments().all(|one| one.measures.named.contains(&Measure::Occupancy))
    }

    /// Whether `runs.csv` has such a column. The file itself need not be present.
    pub(super) fn has_run_column(&self, name: &str) -> bool {
        self.experiments().all(|one| rows::header(one, TableName::RUNS).column(name).is_some())
    }

    /// Describes what some conditions have in common, as in `B3/S23, dead edges, 100x100, density
    /// 0.5, seed 1`.
    pub(super) fn common_facts(&self, conditions: &[usize]) -> String {
        let experiments = self.experiments_of(conditions);
        let start = experiments[0].start_name();
        let is_shared = |_: &&str| experiments.iter().all(|one| one.start_name() == start);
        let mut facts: Vec<_> = start.filter(is_shared).map(String::from).into_iter().collect();
        let are_soups = |one: &&Experiment| one.start_name().is_none();
        for setting in self.settings() {
            let is_worth_naming = |&number: &usize| {
                let condition = self.study.condition(number);
                self.study.experiment(number).is_worth_naming(setting.key(), &condition)
            };
            let says_something = conditions.iter().any(is_worth_naming)
                && (setting.key() != "density" || experiments.iter().all(are_soups));
            if says_something && !setting.varies(conditions) {
                facts.push(setting.phrase(conditions[0]));
            }
        }
        let mut seeds = Vec::new();
        for &number in conditions {
            let experiment = self.study.experiment(number);
            if experiment.takes_effect("seed", &self.study.condition(number))
                && !seeds.contains(&experiment.seed())
            {
                seeds.push(experiment.seed());
            }
        }
        if !seeds.is_empty() {
            let seeds: Vec<_> = seeds.iter().map(u64::to_string).collect();
            let noun = if seeds.len() > 1 { "seeds" } else { "seed" };
            facts.push(format!("{noun} {}", listed(&seeds, "and")));
        }
        facts.join(", ")
    }
}
