//! What two experiments have in common: which of their combinations of settings (conditions) are
//! the same, and whether the runs of one can serve the other.

use soupstat_stats::{Confidence, Interval};

use super::definition::Experiment;
use super::settings::{Group, SETTINGS, Setting, ValueForm, all};
use super::sweep::SWEPT;

/// Two experiments are equal if they write the same tables and charts.
impl PartialEq for Experiment {
    fn eq(&self, other: &Self) -> bool {
        let rest = |own: &Self| (own.runs, own.series, own.confidence, own.until_settled);
        rest(self) == rest(other) && self.differences(other).is_empty()
    }
}

impl Experiment {
    /// The keys that make `other` another experiment. The amounts of runs and series do not. Nor do
    /// the intervals, unless a precision lets them decide how many runs there are.
    pub(crate) fn differences(&self, other: &Self) -> Vec<&'static str> {
        let differs = |setting: &&Setting| match setting.key {
            _ if setting.group == Group::Amount => false,
            "confidence" | "interval" if self.precision.and(other.precision).is_none() => false,
            "pattern" => {
                self.pattern.as_ref().map(|p| &p.cells) != other.pattern.as_ref().map(|p| &p.cells)
            }
            // Comparing the texts of all rules would be slow.
            "rule" => self.sweep.rules != other.sweep.rules,
            "worlds" => all(self.stack()) != all(other.stack()),
            _ => setting.values(self) != setting.values(other),
        };
        SETTINGS.iter().filter(differs).map(|setting| setting.key).collect()
    }

    /// Whether the intervals are all the [`differences`](Self::differences) from `other`.
    pub(crate) fn differs_only_in_intervals(&self, other: &Self) -> bool {
        self.confidence != other.confidence
            && Self { confidence: other.confidence, ..self.clone() }.differences(other).is_empty()
    }

    /// A checksum that is equal for any two experiments without [`differences`](Self::differences).
    pub(crate) fn identity(&self) -> u32 {
        // Any fixed intervals would do. With these, most work of format 2 keeps its identity.
        let fixed = Confidence { level: 0.95, interval: Interval::Student };
        let confidence = if self.precision.is_some() { self.confidence } else { fixed };
        Self { confidence, ..self.clone() }.identity_with_intervals()
    }

    /// The identity under which format 2 saved its work.
    pub(crate) fn identity_with_intervals(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        for setting in
            SETTINGS.iter().filter(|s| s.group != Group::Amount && s.form != ValueForm::Name)
        {
            for value in setting.values(self) {
                hasher.update(format!("{} {value}\n", setting.key).as_bytes());
            }
        }
        let pattern = self.pattern.as_ref().map(|pattern| pattern.to_rle());
        for cells in pattern.into_iter().chain(all(self.stack())) {
            hasher.update(cells.as_bytes());
        }
        hasher.finalize()
    }

    /// For each condition, the number of the condition of `other` that has the same values.
    ///
    /// A setting that was not given counts with the value that it has all the same. So a soup
    /// without a symmetry is one with `C1`.
    pub(crate) fn numbers_in(&self, other: &Self) -> Vec<Option<usize>> {
        let theirs = other.values_of_conditions();
        let mut sorted: Vec<_> = (0..theirs.len()).collect();
        sorted.sort_by(|&a, &b| theirs[a].cmp(&theirs[b]));
        let find = |(number, values): (usize, String)| {
            // Conditions on the plane can repeat, and should then keep their own numbers.
            let first = sorted.get(sorted.partition_point(|&their| theirs[their] < values));
            let mut candidates = [number].into_iter().chain(first.copied());
            candidates.find(|&their| theirs.get(their) == Some(&values))
        };
        self.values_of_conditions().into_iter().enumerate().map(find).collect()
    }

    fn values_of_conditions(&self) -> Vec<String> {
        let values =
            |condition| SWEPT.iter().map(|setting| setting.text(&condition) + "\n").collect();
        self.conditions().map(values).collect()
    }

    /// The [`differences`](Self::differences) that reach into the conditions which both experiments
    /// have.
    pub(crate) fn differences_within_conditions(&self, other: &Self) -> Vec<&'static str> {
        let mut keys = self.differences(other);
        keys.retain(|&key| match key {
            // A centred start is written down only when it is smaller than the world.
            "at" => self.at != other.at,
            _ => SWEPT.iter().all(|setting| setting.key != key),
        });
        keys
    }

    /// The keys whose values keep this experiment from using the rows and the sums of `other`.
    pub(crate) fn obstacles_to_reuse(&self, other: &Self) -> Vec<&'static str> {
        let mut keys = self.differences_within_conditions(other);
        keys.retain(|&key| match key {
            "confidence" | "interval" | "precision" => false,
            // The sums are whole histograms, which give any quantile.
            "quantiles" => {
                self.measures.quantiles.is_empty() || other.measures.quantiles.is_empty()
            }
            _ => true,
        });
        keys
    }

    /// Whether a precision could end a condition before the runs that `other` gave it.
    pub(crate) fn may_stop_before(&self, other: &Self) -> bool {
        let rule = |own: &Self| (own.confidence, own.timeline.last);
        self.precision.is_some_and(|own| {
            rule(self) != rule(other) || other.precision.is_none_or(|theirs| theirs < own)
        })
    }
}
