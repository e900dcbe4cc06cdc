//! Says what was run, without the settings that had no effect.

use soupstat_engine::life::{Boundary, Condition};

use super::definition::Experiment;
use super::sweep::{SWEPT, Subject, Swept};

impl Experiment {
    /// Whether the setting `key` can make a difference to the runs of a condition.
    pub(crate) fn takes_effect(&self, key: &str, condition: &Condition) -> bool {
        let has_soups = self.start_name().is_none();
        match key {
            _ if Swept::named(key).is_some_and(|setting| setting.subject == Subject::Soup) => {
                has_soups
            }
            // On the plane, the size is that of the soup.
            "size" => has_soups || condition.boundary != Boundary::Plane,
            "seed" => {
                let has_random_start = has_soups && ![0.0, 1.0].contains(&condition.density);
                has_random_start
                    || condition.has_random_steps()
                    || self.measures.avalanches.is_some()
            }
            _ => true,
        }
    }

    /// Whether the setting `key` can make a difference to any run.
    pub(crate) fn takes_effect_anywhere(&self, key: &str) -> bool {
        self.conditions().any(|condition| self.takes_effect(key, &condition))
    }

    /// Whether a reader should be told a condition's value of a [`SWEPT`] setting: it has an
    /// effect, and it is not the value that turns the setting off.
    pub(crate) fn is_worth_naming(&self, key: &str, condition: &Condition) -> bool {
        let is_on = Swept::named(key).is_none_or(|setting| (setting.is_on)(condition));
        is_on && self.takes_effect(key, condition)
    }

    /// Describes a condition in one line, such as `B3/S23 dead 100x100, density 0.5`.
    pub(crate) fn describe(&self, number: usize) -> String {
        let condition = self.condition(number);
        let mut line = format!("{} {}", condition.rule, condition.boundary);
        for (setting, values) in SWEPT.iter().zip(self.sweep.shape()) {
            // In a sweep, even `noise 0` tells one condition from the others.
            let is_swept = values > 1 && self.takes_effect(setting.key, &condition);
            match setting.key {
                "rule" | "boundary" => {}
                key if !is_swept && !self.is_worth_naming(key, &condition) => {}
                "size" => line += &format!(" {}", condition.size),
                _ => line += &format!(", {}", setting.phrase(&condition)),
            }
        }
        line
    }
}
