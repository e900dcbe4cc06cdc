//! The settings in which conditions differ, in words and numbers.

use std::collections::HashMap;

use soupstat_engine::life::Boundary;

use crate::analysis::{Member, Study};
use crate::experiment::{SWEPT, Swept};

/// The most characters of a rule on an axis or in a legend. Every Life-like rule is shorter.
const LONGEST_RULE: usize = 26;

/// A setting that can be swept, such as the density, or the folder that holds a condition. It may
/// have only one value.
#[derive(Clone, Copy)]
pub(super) struct SweptSetting<'a> {
    study: &'a Study<'a>,
    values: &'a SettingValues,
    /// Whether all of the setting's values are numbers, so that they can lie along an axis.
    pub(super) is_numeric: bool,
}

/// The values that a setting has in all the folders.
pub(super) struct SettingValues {
    /// The setting's index in `SWEPT`. None for the folder.
    position: Option<usize>,
    /// For each folder, the index among all values of each of its own values. Empty with one
    /// folder, whose own indices serve.
    indices: Vec<Vec<usize>>,
    /// The name of each folder, if the setting is the folder.
    names: Vec<String>,
    /// Whether there is more than one value.
    are_several: bool,
    is_numeric: bool,
}

impl SettingValues {
    /// The values of each setting in `SWEPT`.
    pub(super) fn of_settings(study: &Study) -> Vec<Self> {
        (0..SWEPT.len()).map(|position| Self::of_setting(study.members(), position)).collect()
    }

    fn of_setting(members: &[Member], position: usize) -> Self {
        let swept = &SWEPT[position];
        let mut values = Self {
            position: Some(position),
            indices: Vec::new(),
            names: Vec::new(),
            are_several: false,
            is_numeric: true,
        };
        let mut known: HashMap<String, usize> = HashMap::new();
        for Member { experiment, .. } in members {
            // The conditions that differ from the first in this setting alone have all its values.
            let shape = experiment.sweep.shape();
            let stride: usize = shape[position + 1..].iter().product();
            let examples =
                || (0..shape[position]).map(|index| experiment.condition(index * stride));
            values.is_numeric &= examples().all(|condition| swept.number(&condition).is_some());
            if members.len() == 1 {
                values.are_several = shape[position] > 1;
                break;
            }
            let mut own = Vec::new();
            for condition in examples() {
                // A soup that fills its world is one value, whatever the world's size.
                let fills_world = swept.key == "soup" && condition.soup.is_none();
                let text = if fills_world { String::new() } else { swept.text(&condition) };
                let next = known.len();
                own.push(*known.entry(text).or_insert(next));
            }
            values.indices.push(own);
            values.are_several = known.len() > 1;
        }
        values
    }

    /// The folders as the values of a setting. Each is named by its path, with its start and its
    /// seed where those differ.
    pub(super) fn of_folders(study: &Study) -> Self {
        let members = study.members();
        let start = |member: &Member| member.experiment.start_name().unwrap_or("soups").to_string();
        let seed = |member: &Member| format!("seed {}", member.experiment.seed());
        let last_part = |member: &Member| Some(member.folder?.file_name()?.display().to_string());
        let mut names = Vec::new();
        for (place, member) in members.iter().enumerate() {
            let namesakes = members.iter().filter(|other| last_part(other) == last_part(member));
            let name = match (member.folder, last_part(member)) {
                (_, Some(name)) if namesakes.count() == 1 => name,
                (Some(path), _) => path.display().to_string(),
                (None, _) => format!("results {}", place + 1),
            };
            let mut facts = Vec::new();
            for fact in [start, seed] {
                if members.iter().any(|other| fact(other) != fact(member)) && fact(member) != name {
                    facts.push(fact(member));
                }
            }
            names.push(if facts.is_empty() {
                name
            } else {
                format!("{name} ({})", facts.join(", "))
            });
        }
        Self {
            position: None,
            indices: Vec::new(),
            names,
            are_several: members.len() > 1,
            is_numeric: false,
        }
    }
}

impl<'a> SweptSetting<'a> {
    pub(super) fn new(study: &'a Study<'a>, values: &'a SettingValues) -> Self {
        Self { study, values, is_numeric: values.is_numeric }
    }

    fn swept(self) -> Option<&'static Swept> {
        self.values.position.map(|position| &SWEPT[position])
    }

    pub(super) fn is_folder(self) -> bool {
        self.values.position.is_none()
    }

    /// The setting's name in an experiment file.
    pub(super) fn key(self) -> &'static str {
        self.swept().map_or("folder", |swept| swept.key)
    }

    /// The setting's name in a table, and for the option `x`.
    pub(super) fn column(self) -> String {
        self.swept().map_or("folder".into(), Swept::column)
    }

    /// The setting's name in a chart's title.
    pub(super) fn label(self) -> &'static str {
        self.swept().map_or("folder", |swept| swept.label)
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
        let folder = self.study.member_index(condition);
        let Some(position) = self.values.position else { return folder };
        let (member, own_number) = self.study.locate(condition);
        let own_index = member.experiment.sweep.indices(own_number)[position];
        self.values.indices.get(folder).map_or(own_index, |indices| indices[own_index])
    }

    pub(super) fn varies(self, conditions: &[usize]) -> bool {
        let Some(first) = conditions.first().map(|&first| self.index(first)) else { return false };
        self.values.are_several
            && conditions.iter().any(|&condition| self.index(condition) != first)
    }

    /// A condition's value as a number. NaN unless the setting is numeric.
    pub(super) fn number(self, condition: usize) -> f64 {
        let number = self.swept().and_then(|swept| swept.number(&self.study.condition(condition)));
        number.filter(|_| self.is_numeric).unwrap_or(f64::NAN)
    }

    /// A condition's value, such as `0.3` or `dead edges`.
    pub(super) fn text(self, condition: usize) -> String {
        match self.swept() {
            Some(swept) => swept.text(&self.study.condition(condition)),
            None => self.values.names[self.index(condition)].clone(),
        }
    }

    /// A condition's value for a place among others, such as an axis. A long rule is cut short, and
    /// its number in the list of rules tells it from those that begin alike.
    pub(super) fn short_text(self, condition: usize) -> String {
        let text = self.text(condition);
        if self.key() != "rule" || text.len() <= LONGEST_RULE {
            return text;
        }
        format!("rule {}: {}…", self.index(condition) + 1, &text[..LONGEST_RULE / 2])
    }

    /// A condition's value as its flag takes it, for a table.
    pub(super) fn field(self, condition: usize) -> String {
        if self.key() == "boundary" && self.study.condition(condition).boundary == Boundary::Dead {
            return Boundary::Dead.to_string();
        }
        self.text(condition)
    }

    /// A condition's value in words that need no label, such as `density 0.3` or `torus`. Empty for
    /// the density of a start that is no soup.
    pub(super) fn phrase(self, condition: usize) -> String {
        match self.key() {
            "density" if self.study.experiment(condition).start_name().is_some() => String::new(),
            "rule" | "boundary" | "size" | "symmetry" | "folder" => self.text(condition),
            key => format!("{} {}", key.replace('-', " "), self.text(condition)),
        }
    }
}
