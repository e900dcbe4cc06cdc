//! The memory that a job needs.

use soupstat_engine::Memory;
use soupstat_engine::life::{Boundary, Condition, Rule, Symmetry, padded_cells};
use soupstat_message::Result;

use super::amount::{Amount, Destination, Representative, representatives, sums_bytes};
use super::tables::TableSizes;
use crate::experiment::Experiment;
use crate::hardware::Hardware;
use crate::measure::{Context, Tally};
use crate::results::rows;
use crate::rows::RowForm;
use crate::table::{Table, TableName};

/// The memory of a job apart from its worlds and results.
pub(super) const BASE_MEMORY: f64 = 4e6;
/// The sums of a part may always take this much memory before the part is sent.
pub(super) const PART_SUMS_MEMORY: f64 = 4e6;
/// The memory of each thread that draws charts. The runs have given their memory back by then.
pub(crate) const CHART_MEMORY: f64 = 25e6;
/// The most threads that draw charts.
pub(crate) const CHART_THREADS: usize = 4;
/// The memory allowed for a unit's rows, unless the smallest unit needs more.
pub(crate) const UNIT_ROW_MEMORY: f64 = 4e6;
/// The most runs that a unit is assumed to have when the size of its sums is estimated.
const UNIT_RUNS: u64 = 1000;
/// The memory of a row of `runs.csv`.
const RUN_ROW_BYTES: f64 = 50.0;
/// The memory allowed for the sums of the parts that lie between a unit's unfinished runs.
const GAP_MEMORY: f64 = 4e6;

/// How many unfinished runs a worker may pass. Each leaves a gap, and so costs a part with sums of
/// its own.
pub(crate) fn most_passed(tally: &Tally) -> usize {
    ((GAP_MEMORY / sums_bytes(tally, 1)) as usize).clamp(1, 32)
}

/// Whether the runs differ no more than plain soups of Life do.
fn is_like_life(experiment: &Experiment) -> bool {
    experiment.sweep.rules.iter().all(|&rule| rule == Rule::LIFE)
        && experiment.sweep.symmetries.iter().all(|&symmetry| symmetry == Symmetry::C1)
        && experiment.stack().is_none()
        && !experiment.has_chance_after_the_start()
}

/// The memory that a job needs for each purpose, in the condition that needs the most.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct MemoryEstimate {
    /// One thread's world, with the measures' scratch space.
    pub(super) world: f64,
    /// The rows and sums of one thread's unit.
    pub(super) unit: f64,
    /// All else that the engine needs on one thread.
    pub(super) engine: f64,
    /// The sums of one condition.
    pub(super) sums: f64,
    /// The further bytes of those sums if the runs spread as widely as they can.
    pub(super) wider_sums: f64,
    /// The sums of one part.
    pub(super) part_sums: f64,
    /// The rows and sums of all conditions together.
    pub(super) all_results: f64,
    /// The results of all conditions at the end of a job in memory, or 0 for a job with a folder.
    pub(super) kept: f64,
}

impl MemoryEstimate {
    pub(super) fn new(
        experiment: &Experiment,
        hardware: &Hardware,
        amount: Amount,
        destination: Destination,
    ) -> Result<Self> {
        let (runs, mut needed) = (amount.runs.ceil() as u64, Self::default());
        let header = rows::header(experiment, TableName::POPULATIONS);
        let row_bytes = if destination == Destination::Folder {
            6 * header.columns().len()
        } else {
            header.row_bytes()
        };
        let (recorded, is_like_life) = (experiment.timeline.len() as f64, is_like_life(experiment));
        for Representative { tally, weight } in representatives(experiment) {
            let (Context { condition, timeline, .. }, needs) = (&tally.context, tally.needs());
            let workload = hardware.workload(condition, timeline, &needs)?;
            let memory = workload.memory(runs);
            let worlds = workload.unit_size().least_series_runs.min(runs) as f64;
            let run_rows = row_bytes as f64 * recorded;
            let rows =
                (run_rows * amount.series_runs.ceil()).min(UNIT_ROW_MEMORY.max(run_rows * worlds));
            let most_runs = workload.unit_size().most_runs.min(runs);
            let rows = rows + RUN_ROW_BYTES / 2.0 * most_runs as f64;
            let scratch: f64 = tally.costs(runs).map(|(cost, _)| cost.scratch).sum();
            let sums = sums_bytes(&tally, runs);
            needed.world = needed.world.max(world_bytes(experiment, condition, memory) + scratch);
            let wider_sums = match is_like_life {
                true => 0.0,
                false => tally.costs(runs).map(|(cost, _)| cost.wider_sums).sum(),
            };
            // A part is sent once its sums pass `part_sums`.
            let part_sums = sums_bytes(&tally, runs.min(UNIT_RUNS));
            let part_sums = part_sums.max(PART_SUMS_MEMORY.min(sums + wider_sums));
            let gaps = most_passed(&tally).min(workload.most_waiting()).min(runs as usize / 2);
            // A vector that grows may be half empty.
            let unit = 2.0 * rows + part_sums + gaps as f64 * sums_bytes(&tally, 1);
            needed.unit = needed.unit.max(unit);
            needed.engine = needed.engine.max(memory.other_bytes);
            needed.sums = needed.sums.max(sums);
            needed.wider_sums = needed.wider_sums.max(wider_sums);
            needed.part_sums = needed.part_sums.max(part_sums);
            needed.all_results += weight
                * (sums + wider_sums + run_rows * amount.series_runs + RUN_ROW_BYTES * amount.runs);
            if destination == Destination::Summaries {
                needed.kept += weight * sums;
            } else if destination == Destination::TablesAndSums {
                needed.kept += weight * sums / 2.0;
            }
        }
        if destination.row_form() == RowForm::Typed {
            let row_bytes = |header: &Table, _| 1.5 * header.row_bytes() as f64;
            needed.kept += TableSizes::new(experiment, amount, row_bytes).total();
        }
        Ok(needed)
    }

    /// The memory with only one unit in flight. Beside the sums there is either a part on its way
    /// to them, or their stored form while a job resumes, which takes about half their size.
    pub(super) fn least(self) -> f64 {
        let beside_sums = self.part_sums.max(self.sums / 2.0);
        BASE_MEMORY + self.kept + self.world + self.unit + self.engine + self.sums + beside_sums
    }
}

/// The memory of all the copies that one run keeps of its world.
fn world_bytes(experiment: &Experiment, condition: &Condition, memory: Memory) -> f64 {
    let mut bits_per_cell = memory.bits_per_cell;
    // A start that is not a plain soup is held whole while it is put in place.
    if experiment.start_name().is_some()
        || experiment.sweep.symmetries.iter().any(|&s| s != Symmetry::C1)
    {
        bits_per_cell += 2.2;
    }
    let cells = match &experiment.pattern {
        Some(pattern) if condition.boundary == Boundary::Plane => {
            // Each block of the pattern may need its own tile and the eight around it.
            let around = 9.0 * 4096.0 * pattern.cells.block_count() as f64;
            around.min(padded_cells(condition.size))
        }
        _ => padded_cells(condition.size),
    };
    cells * bits_per_cell / 8.0
}
