//! The settings that take a list of values (are swept), in the order of the nested loops that
//! combine the values.

use soupstat_engine::life::{Boundary, Condition, Size};

/// A setting that can be swept, with its label and its values for charts.
pub(crate) struct Swept {
    pub(crate) key: &'static str,
    pub(crate) label: &'static str,
    text: fn(&Condition) -> String,
    number: fn(&Condition) -> Option<f64>,
}

impl Swept {
    /// The setting's name in the header of a table, such as `birth_chance`.
    pub(crate) fn column(&self) -> String {
        self.key.replace('-', "_")
    }

    /// The setting with its value in a condition, such as `birth chance 0.9`.
    pub(crate) fn phrase(&self, condition: &Condition) -> String {
        format!("{} {}", self.key.replace('-', " "), self.text(condition))
    }

    /// The setting's value in a condition, as text.
    pub(crate) fn text(&self, condition: &Condition) -> String {
        (self.text)(condition)
    }

    /// The setting's value in a condition as a number for an axis, if it has one. The number of a
    /// square size is its side.
    pub(crate) fn number(&self, condition: &Condition) -> Option<f64> {
        (self.number)(condition)
    }
}

fn side(size: Size) -> Option<f64> {
    (size.width() == size.height()).then_some(size.width().into())
}

fn short(number: f64) -> String {
    if number > 0.0 && number < 1e-4 { format!("{number:e}") } else { number.to_string() }
}

pub(crate) const SWEPT: [Swept; 10] = [
    Swept { key: "rule", label: "rule", text: |c| c.rule.to_string(), number: |_| None },
    Swept {
        key: "boundary",
        label: "boundary",
        text: |c| match c.boundary {
            Boundary::Dead => "dead edges".into(),
            other => other.to_string(),
        },
        number: |_| None,
    },
    Swept { key: "size", label: "size", text: |c| c.size.to_string(), number: |c| side(c.size) },
    Swept {
        key: "soup",
        label: "soup",
        text: |c| c.soup_size().to_string(),
        number: |c| side(c.soup_size()),
    },
    Swept {
        key: "symmetry",
        label: "symmetry",
        text: |c| c.symmetry.to_string(),
        number: |_| None,
    },
    Swept {
        key: "density",
        label: "starting density",
        text: |c| short(c.density),
        number: |c| Some(c.density),
    },
    Swept {
        key: "synchrony",
        label: "synchrony",
        text: |c| short(c.synchrony),
        number: |c| Some(c.synchrony),
    },
    Swept { key: "noise", label: "noise", text: |c| short(c.noise), number: |c| Some(c.noise) },
    Swept {
        key: "birth-chance",
        label: "birth chance",
        text: |c| short(c.birth_chance),
        number: |c| Some(c.birth_chance),
    },
    Swept {
        key: "survival-chance",
        label: "survival chance",
        text: |c| short(c.survival_chance),
        number: |c| Some(c.survival_chance),
    },
];
