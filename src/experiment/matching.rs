//! What two experiments have in common: which of their combinations of settings (conditions) are
//! the same, and whether the runs of one can serve the other.

use soupstat_base::sort::sort_by;

use super::definition::Experiment;
use super::swept::SWEPT;

impl Experiment {
    /// For each condition, the number of the condition of `other` that has the same values.
    ///
    /// A setting that was not given counts with the value that it has all the same. So a soup
    /// without a symmetry is one with `C1`.
    pub(crate) fn numbers_in(&self, other: &Self) -> Vec<Option<usize>> {
        let theirs = other.values_of_conditions();
        let mut sorted = Vec::from_iter(0..theirs.len());
        sort_by(&mut sorted, |&a, &b| theirs[a].cmp(&theirs[b]));
        let find = |(number, values): (usize, String)| {
            // Conditions on the plane can repeat, and should then keep their own numbers.
            let first = sorted.get(sorted.partition_point(|&their| theirs[their] < values));
            let mut candidates = [number].into_iter().chain(first.copied());
            candidates.find(|&their| theirs.get(their) == Some(&values))
        };
        self.values_of_conditions().into_iter().enumerate().map(find).collect()
    }

    fn values_of_conditions(&self) -> Vec<String> {
        let values = |condition| SWEPT.map(|setting| setting.text(&condition)).join("\n");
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
        let rule = |own: &Self| (own.precision, own.confidence, own.timeline.last);
        self.precision.is_some() && rule(self) != rule(other)
    }
}
