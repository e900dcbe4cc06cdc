//! Runs of older formats whose values today's version would compute differently.
//!
//! Such runs are read as they are. No job builds on them, so no table mixes two meanings.

use std::fmt::Display;

use soupstat_engine::life::{Boundary, Rule};
use soupstat_message::{Message, message};

use crate::experiment::Experiment;

/// Whether the runs of a condition that were saved in `format` must be computed again.
pub(crate) fn is_outdated(format: u64, experiment: &Experiment, number: usize) -> bool {
    if format >= 3 {
        return false;
    }
    let condition = experiment.condition(number);
    // Versions 0.2 and 0.3 both wrote format 2, and their censuses of Life with dead edges agree.
    let is_sure =
        format == 2 && condition.rule == Rule::LIFE && condition.boundary == Boundary::Dead;
    // On the plane, `period` was the period of the population.
    condition.boundary == Boundary::Plane || (experiment.measures.census && !is_sure)
}

/// The numbers of the outdated conditions, in rising order.
pub(crate) fn conditions(format: u64, experiment: &Experiment) -> Vec<usize> {
    let numbers = 0..experiment.conditions().len();
    numbers.filter(|&number| is_outdated(format, experiment, number)).collect()
}

/// Tells that some runs of `place` cannot be used.
pub(crate) fn note_on_outdated_runs(place: impl Display) -> Message {
    message!(
        "{} holds runs from an older soupstat, which counted objects or periods on the plane in another way, so those runs are computed again",
        place.to_string()
    )
}
