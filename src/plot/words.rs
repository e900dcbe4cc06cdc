//! The captions and labels that say what was run.

use super::view::View;
use crate::experiment::Experiment;
use crate::life::{Boundary, Condition};
use crate::text::{counted, grouped};

/// In the order of `Experiment::shape`.
pub(super) const AXES: [&str; 6] =
    ["rule", "boundary", "size", "starting density", "synchrony", "noise"];

fn short(number: f64) -> String {
    if number > 0.0 && number < 1e-4 { format!("{number:e}") } else { number.to_string() }
}

/// One of a condition's values.
pub(super) fn value(condition: &Condition, axis: usize) -> String {
    match axis {
        0 => condition.rule.to_string(),
        1 if condition.boundary == Boundary::Dead => "dead edges".into(),
        1 => condition.boundary.to_string(),
        2 => condition.size.to_string(),
        _ => short([condition.density, condition.synchrony, condition.noise][axis - 3]),
    }
}

/// A value as a number, if the values of its axis lie on a line.
pub(super) fn number(experiment: &Experiment, condition: &Condition, axis: usize) -> Option<f64> {
    match axis {
        0 | 1 => None,
        2 => experiment
            .sizes
            .iter()
            .all(|size| size.width == size.height)
            .then_some(condition.size.width.into()),
        _ => Some([condition.density, condition.synchrony, condition.noise][axis - 3]),
    }
}

/// The label of an axis with such numbers.
pub(super) fn number_label(axis: usize) -> &'static str {
    if axis == 2 { "side of the world" } else { AXES[axis] }
}

/// Some of a condition's values, such as `torus, density 0.3`.
pub(super) fn values(condition: &Condition, axes: impl IntoIterator<Item = usize>) -> String {
    let named = |axis| {
        format!(
            "{}{}",
            ["", "", "", "density ", "synchrony ", "noise "][axis],
            value(condition, axis)
        )
    };
    axes.into_iter().map(named).collect::<Vec<_>>().join(", ")
}

impl View<'_> {
    /// `20 runs: B3/S23, dead edges, 100x100, density 0.5, seed 1.` The swept values are left out.
    pub(super) fn what_was_run(&self, conditions: &[usize], swept: &[usize]) -> String {
        let (experiment, manifest) = (self.experiment, &self.held.manifest);
        let condition = experiment.condition(conditions[0]);
        let says_something = [
            true,
            true,
            true,
            experiment.pattern.is_none(),
            condition.synchrony < 1.0,
            condition.noise > 0.0,
        ];
        let is_fixed = |&axis: &usize| says_something[axis] && !swept.contains(&axis);
        let is_random =
            experiment.pattern.is_none() || experiment.conditions().any(|c| c.has_random_steps());
        let facts = [
            experiment.pattern.as_ref().map(|pattern| pattern.name.clone()),
            Some(values(&condition, (0..AXES.len()).filter(is_fixed)))
                .filter(|text| !text.is_empty()),
            is_random.then(|| format!("seed {}", experiment.seed)),
        ];
        let rows = self
            .rows
            .iter()
            .flatten()
            .filter(|row| conditions.binary_search(&row.condition).is_ok());
        let runs = match rows
            .map(|row| (row.runs, row.runs))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        {
            Some((least, most)) if least < most => {
                format!("{} to {}", grouped(least), counted(most, "run"))
            }
            Some((runs, _)) => counted(runs, "run"),
            None => format!("Up to {}", counted(experiment.runs, "run")),
        };
        format!(
            "{}{}{runs}{}: {}.",
            if manifest.state.finished { "" } else { "UNFINISHED. " },
            manifest.shard.map_or(String::new(), |shard| format!("Shard {shard}. ")),
            if conditions.len() > 1 {
                format!(" in each of {} conditions", grouped(conditions.len() as u64))
            } else {
                String::new()
            },
            facts.into_iter().flatten().collect::<Vec<_>>().join(", "),
        )
    }
}
