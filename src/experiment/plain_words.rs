//! Says what was run, in words for a reader who has just met Life.

use soupstat_engine::life::{Boundary, Condition, Rule};
use soupstat_message::{excerpt, grouped, listed};

use super::definition::Experiment;
use super::keys;
use super::sweep::{SWEPT, Subject, Swept};

/// The rules that have a name, as people write it.
#[rustfmt::skip]
pub(crate) const RULE_NAMES: [&str; 15] = [
    "Life", "HighLife", "Seeds", "Day & Night", "Life without Death", "Replicator", "Maze", "Coral",
    "Diamoeba", "Morley", "Anneal", "2x2", "34 Life", "tlife", "Just Friends",
];

/// Of more values of a swept setting than this, only the first and the last are named.
const MAX_VALUES_NAMED: usize = 10;

/// Writes a rule with its name, if it has one, as in `HighLife (B36/S23)`.
fn with_name(rule: Rule) -> String {
    match RULE_NAMES.into_iter().find(|name| name.parse::<Rule>().is_ok_and(|own| own == rule)) {
        Some(name) => format!("{name} ({rule})"),
        None => rule.to_string(),
    }
}

impl Experiment {
    /// The settings that have several values, or those that have one.
    fn settings(&self, are_swept: bool) -> impl Iterator<Item = &'static Swept> {
        let settings = SWEPT.iter().zip(self.sweep.shape());
        settings.filter(move |&(_, values)| (values > 1) == are_swept).map(|(setting, _)| setting)
    }

    /// The names of the swept settings, such as `the rule and the density`.
    pub(crate) fn swept_names(&self) -> String {
        let names: Vec<_> = self.settings(true).map(|one| format!("the {}", one.label)).collect();
        listed(&names, "and")
    }

    /// A sentence for each swept setting, which gives its values.
    pub(crate) fn swept_values(&self) -> Vec<String> {
        let sentence = |swept: &Swept| {
            let setting = keys::find(swept.key);
            let values = setting.map(|setting| setting.values(self)).unwrap_or_default();
            let named = |value: &String| match (swept.key, value.as_str()) {
                ("rule", _) => value.parse().map_or(value.clone(), with_name),
                ("boundary", "dead") => "dead edges (the cells outside stay dead)".into(),
                ("boundary", "torus") => "a torus (opposite edges are joined)".into(),
                ("boundary", _) => "none (the unbounded plane)".into(),
                _ => value.clone(),
            };
            let values = match &values[..] {
                [first, .., last] if values.len() > MAX_VALUES_NAMED => {
                    let count = grouped(values.len() as u64);
                    format!("one of {count} values, from {} to {}", named(first), named(last))
                }
                _ => listed(&values.iter().map(named).collect::<Vec<_>>(), "or"),
            };
            format!("The {} is {values}.", swept.label)
        };
        self.settings(true).map(sentence).collect()
    }

    /// A sentence for each setting that makes some steps random, which says what it means.
    pub(crate) fn meanings_of_chances(&self) -> Vec<String> {
        let is_used = |swept: &&Swept| {
            swept.subject == Subject::Steps && self.conditions().any(|one| (swept.is_on)(&one))
        };
        let meaning = |swept: &Swept| {
            let help = keys::find(swept.key).ok()?.help;
            let words = help.split(" [").next()?.strip_prefix("The ")?;
            Some(format!("The {} is the {words}.", swept.label))
        };
        SWEPT.iter().filter(is_used).filter_map(meaning).collect()
    }

    /// What tells a condition from the others of its sweep, such as `torus, density 0.3`.
    pub(crate) fn contrast(&self, number: usize) -> String {
        let condition = self.condition(number);
        let phrase = |setting: &Swept| match setting.key {
            "rule" => with_name(condition.rule),
            "boundary" | "size" => setting.text(&condition),
            _ => setting.phrase(&condition),
        };
        let swept =
            self.settings(true).filter(|setting| self.takes_effect(setting.key, &condition));
        swept.map(phrase).collect::<Vec<_>>().join(", ")
    }

    /// Lines on what all conditions have in common: the rule, the world, the start and the steps.
    pub(crate) fn common_ground(&self) -> Vec<String> {
        let first = self.condition(0);
        let shared: Vec<_> = self.settings(false).map(|setting| setting.key).collect();
        let is_told = |key: &str| shared.contains(&key) && self.is_worth_naming(key, &first);
        let rule = is_told("rule").then(|| format!("The rule is {}.", with_name(first.rule)));
        let world: Vec<_> = rule.into_iter().chain(self.world(&first, &is_told)).collect();
        let random = SWEPT.iter().filter(|one| one.subject == Subject::Steps && is_told(one.key));
        let random: Vec<_> = random.map(|setting| setting.phrase(&first)).collect();
        let mut start = self.start(&first, &is_told);
        if !random.is_empty() {
            start += &format!(" The steps are random, with {}.", random.join(" and "));
        }
        [world.join(" "), start].into_iter().filter(|line| !line.is_empty()).collect()
    }

    fn world(&self, first: &Condition, is_told: &dyn Fn(&str) -> bool) -> Option<String> {
        let edges = match first.boundary {
            _ if !is_told("boundary") => None,
            Boundary::Plane => return Some("The world is the plane, which has no edges.".into()),
            Boundary::Dead => Some("dead edges: the cells outside it stay dead"),
            _ => Some("is a torus: its opposite edges are joined"),
        };
        let size = (self.sweep.sizes.len() == 1).then(|| format!("{} cells", self.sweep.sizes[0]));
        let verb = if size.is_some() || first.boundary == Boundary::Dead { "has " } else { "" };
        let facts: Vec<_> = size.as_deref().into_iter().chain(edges).collect();
        (!facts.is_empty()).then(|| format!("The world {verb}{}.", facts.join(", and ")))
    }

    fn start(&self, first: &Condition, is_told: &dyn Fn(&str) -> bool) -> String {
        match self.start_name().map(excerpt) {
            Some(name) if self.pattern.is_some() => return format!("Each run starts from {name}."),
            Some(name) => return format!("Each run starts from its own world of {name}."),
            None => {}
        }
        let has_size =
            is_told("soup") || (self.sweep.boundaries == [Boundary::Plane] && is_told("size"));
        let facts = [
            has_size.then(|| format!("{} cells", first.soup_size())),
            is_told("symmetry").then(|| format!("symmetry {}", first.symmetry)),
            is_told("density").then(|| format!("density {}", first.density)),
        ];
        let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(" and ");
        let with = if facts.is_empty() { "" } else { " with " };
        format!(
            "Each run starts from a random soup{with}{facts}. The density is a cell's chance to start alive."
        )
    }

    /// Whether any run can settle, which none does under noise.
    pub(crate) fn can_settle(&self) -> bool {
        self.sweep.noises.contains(&0.0)
    }

    /// What "settled" means in this experiment, as the end of a sentence about a run.
    pub(crate) fn meaning_of_settled(&self) -> &'static str {
        if self.sweep.boundaries == [Boundary::Plane] {
            "its number of live cells stays the same, or only repeats itself"
        } else if self.conditions().all(|condition| condition.has_random_steps()) {
            "none of its cells can change any more"
        } else {
            "its world stands still, or only repeats itself"
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_is_that_of_another_rule() {
        for name in RULE_NAMES {
            let rule: Rule = name.parse().unwrap();
            assert_eq!(with_name(rule), format!("{name} ({rule})"));
        }
    }
}
