//! Starts one run of an experiment, if its world fits in this machine's memory.

use soupstat_engine::Engine;
use soupstat_engine::life::{Size, Start, padded_cells};
use soupstat_message::{Result, byte_size, refuse_for_memory};

use crate::experiment::Experiment;
use crate::simulation::Simulation;
use crate::system::machine;

impl Simulation {
    /// Starts at generation 0 of one run of one condition, exactly as the experiment runs it.
    pub fn new(experiment: &Experiment, condition: usize, run: u64) -> Result<Self> {
        Self::on(Engine::Auto, experiment, condition, run)
    }

    pub(super) fn on(
        engine: Engine,
        experiment: &Experiment,
        condition: usize,
        run: u64,
    ) -> Result<Self> {
        let setup = experiment.setup(condition)?;
        if matches!(setup.start, Start::Soup) {
            check_memory(setup.condition.soup_size())?;
        }
        Self::of_run(engine, &setup, run)
    }
}

/// Fails if a world of this size does not fit in memory. It takes a little over four bits a cell:
/// two generations, the start and a copy.
fn check_memory(size: Size) -> Result<()> {
    let needed = padded_cells(size) * 4.4 / 8.0;
    if machine::memory_short_of(needed).is_some() {
        refuse_for_memory!(
            "a {size} world needs about {} of memory, which is more than is available",
            byte_size(needed)
        );
    }
    Ok(())
}
