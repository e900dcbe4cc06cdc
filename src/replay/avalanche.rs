//! Simulates a run's avalanches (its chain) again, up to a chosen avalanche.

use soupstat_engine::life::Grid;
use soupstat_engine::{Engine, Needs, Plan};
use soupstat_message::{Result, Stop, counted, flag, message, refuse};

use crate::experiment::Experiment;
use crate::simulation::Simulation;
use crate::world::World;

/// Returns a simulation that starts just after the flip of avalanche `number`, and the number of
/// generations that show the avalanche up to its first repeated world. If the avalanche does not
/// settle, that number is the experiment's generations.
pub(super) fn replay(
    experiment: &Experiment,
    condition: usize,
    run: u64,
    number: u64,
    stop: &dyn Stop,
) -> Result<(Simulation, u64)> {
    let Some(avalanches) = experiment.measures.avalanches else {
        refuse!(message!(
            "this experiment has no avalanches; replay one that was run with {}",
            flag("avalanches")
        ));
    };
    if number >= u64::from(avalanches) {
        let most = counted(avalanches.into(), "avalanche");
        refuse!("there is no avalanche {number}; a run has up to {most}, numbered from 0");
    }
    let needs = Needs { settling: true, avalanches, ..Needs::default() };
    let setup = experiment.setup(condition)?;
    let plan = Plan::new(setup, experiment.timeline.clone(), needs, Engine::Auto)?;
    let (avalanche, cells) = soupstat_engine::replay_avalanche(&plan, run, number, stop)?;
    let condition = plan.setup.condition;
    let simulation =
        Simulation::from_world(&World::holding(Grid::of(&condition), cells), condition.rule)?;
    let last = avalanche.end.map_or(plan.timeline.last, |end| end.duration + end.period);
    Ok((simulation, u64::from(last) + 1))
}
