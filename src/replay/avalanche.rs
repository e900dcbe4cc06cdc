//! Simulates a run's avalanches (its chain) again, up to a chosen avalanche.

use soupstat_engine::life::Grid;
use soupstat_engine::{Engine, FinishedRun, Needs, Order, Plan, Supervisor};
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
    if number >= avalanches.into() {
        let most = counted(avalanches.into(), "avalanche");
        refuse!("there is no avalanche {number}; a run has up to {most}, numbered from 0");
    }
    let needs = Needs { settling: true, avalanches, ..Needs::default() };
    let setup = experiment.setup(condition)?;
    let plan = Plan::new(setup, experiment.timeline.clone(), needs, Engine::Auto)?;
    let (avalanche, cells) =
        soupstat_engine::replay_avalanche(&plan, run, number, &mut StopChecker(stop))?;
    let condition = plan.setup.condition;
    let simulation =
        Simulation::from_world(&World::holding(Grid::of(&condition), cells), condition.rule)?;
    let last = avalanche.end.map_or(plan.timeline.last, |end| end.duration + end.period);
    Ok((simulation, u64::from(last) + 1))
}

/// A supervisor that hands out no runs, and only tells the engine when to stop.
struct StopChecker<'a>(&'a dyn Stop);

impl Supervisor for StopChecker<'_> {
    fn next_run(&mut self) -> Option<u64> {
        None
    }

    fn poll(&mut self, _: u32) -> Result<Order> {
        self.0.check().map(|()| Order::GoOn)
    }

    fn finish(&mut self, _: FinishedRun) -> Result<()> {
        Ok(())
    }
}
