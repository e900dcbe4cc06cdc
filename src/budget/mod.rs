//! The memory and the disk space that a job will need, worked out before its first run. All sizes
//! are in bytes.

use std::path::Path;

use soupstat_engine::Memory;
use soupstat_engine::life::{Boundary, Condition, Rule, Symmetry, padded_cells};
use soupstat_message::{Message, Result, byte_size, flag, message, refuse, refuse_for_memory};

use crate::experiment::{Experiment, PRECISION_STEP, fewer_recorded};
use crate::hardware::Hardware;
use crate::measure::{Context, Tally};
use crate::results::rows;
use crate::rows::RowForm;
use crate::system::machine;
use crate::table::{Column, Table, TableName, Values};

/// The memory of the program before a job starts.
const PROGRAM_MEMORY: f64 = 5e6;
/// The memory of a job apart from its worlds and results.
const BASE_MEMORY: f64 = 4e6;
/// The memory of each thread that draws charts. The runs have given their memory back by then.
pub(crate) const CHART_MEMORY: f64 = 25e6;
/// The most threads that draw charts.
pub(crate) const CHART_THREADS: usize = 4;
/// The memory allowed for results that wait for earlier runs, in a job with one thread.
const BACKLOG_MEMORY: f64 = 24e6;
/// The memory allowed for a unit's rows, unless the smallest unit needs more.
pub(crate) const UNIT_ROW_MEMORY: f64 = 4e6;
/// The most runs that a unit is assumed to have when the size of its sums is estimated.
const UNIT_RUNS: u64 = 1000;
/// The memory of a row of `runs.csv`.
const RUN_ROW_BYTES: f64 = 50.0;
/// The sums of a part may always take this much memory before the part is sent.
const PART_SUMS_MEMORY: f64 = 4e6;
/// The memory allowed for the sums of the parts that lie between a unit's unfinished runs.
const GAP_MEMORY: f64 = 4e6;

/// Where a job's results go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Destination {
    Folder,
    Tables,
    /// The tables of a shard, with the sums that a merge needs.
    TablesAndSums,
    Summaries,
}

impl Destination {
    pub(crate) fn row_form(self) -> RowForm {
        match self {
            Self::Folder => RowForm::Csv,
            Self::Tables | Self::TablesAndSums => RowForm::Typed,
            Self::Summaries => RowForm::Dropped,
        }
    }
}

/// A condition that stands for all the conditions with its boundary, size and soup. The other swept
/// settings are assumed not to affect memory or disk space.
struct Representative {
    tally: Tally,
    /// The number of conditions that this one stands for.
    weight: f64,
}

fn representatives(experiment: &Experiment) -> impl Iterator<Item = Representative> {
    let [_, boundaries, sizes, soups, later @ ..] = experiment.shape();
    let (count, stride) = (boundaries * sizes * soups, later.iter().product::<usize>());
    let weight = (experiment.conditions().len() / count) as f64;
    let numbers = (0..count).map(move |index| index * stride);
    numbers.map(move |number| Representative { tally: experiment.tally(number), weight })
}

/// How much of each condition a job does, on average.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Amount {
    pub(crate) runs: f64,
    pub(crate) series_runs: f64,
}

impl Amount {
    /// The smallest amount that the job may do. With a precision, a condition may stop at the first
    /// check.
    pub(crate) fn least(self, experiment: &Experiment) -> Self {
        self.capped(experiment.precision.map_or(f64::MAX, |_| PRECISION_STEP as f64))
    }

    pub(crate) fn capped(self, runs: f64) -> Self {
        Self { runs: self.runs.min(runs), series_runs: self.series_runs.min(runs) }
    }
}

/// The bytes of all tables, grouped by the setting that would shrink them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TableSizes {
    series: f64,
    runs: f64,
    avalanches: f64,
    others: f64,
}

impl TableSizes {
    /// Adds the tables up. `row_bytes` gives the size of one row, from the table's columns and the
    /// number of cells in a world.
    fn new(
        experiment: &Experiment,
        amount: Amount,
        row_bytes: impl Fn(&Table, u64) -> f64,
    ) -> Self {
        let (headers, recorded) = (rows::headers(experiment), experiment.timeline.len() as f64);
        let mut sizes = Self::default();
        for Representative { tally, weight } in representatives(experiment) {
            for (name, header) in &headers {
                let bytes = weight * row_bytes(header, tally.context.condition.size.cells());
                let own_rows = || {
                    let costs = tally.costs(amount.runs as u64);
                    costs
                        .filter(|(_, table)| *table == Some(*name))
                        .map(|(cost, _)| cost.rows)
                        .sum()
                };
                match *name {
                    TableName::POPULATIONS => sizes.series += bytes * amount.series_runs * recorded,
                    TableName::RUNS => sizes.runs += bytes * amount.runs,
                    TableName::AVALANCHES => {
                        sizes.avalanches +=
                            bytes * amount.runs * f64::from(tally.needs().avalanches);
                    }
                    TableName::SUMMARY => sizes.others += bytes * amount.runs.min(1.0) * recorded,
                    TableName::CONDITIONS => sizes.others += bytes * amount.runs.min(1.0),
                    _ => sizes.others += bytes * amount.runs.min(1.0) * f64::max(own_rows(), 1.0),
                }
            }
        }
        sizes
    }

    /// The size of the tables as CSV, with the stored sums and a copy of any stack. Each field is
    /// assumed to be as long as a typical value of its column.
    pub(crate) fn on_disk(experiment: &Experiment, amount: Amount) -> Self {
        let digits = |number: f64| number.max(1.0).log10().floor() + 1.0;
        let row_bytes = |header: &Table, cells: u64| {
            let field = |column: &Column| match (column.name(), column.values()) {
                ("condition", _) => digits(experiment.conditions().len() as f64 / 2.0),
                ("run", _) => digits(experiment.runs.min(amount.runs as u64 * 1000) as f64 / 2.0),
                ("generation" | "settled_at", _) => {
                    digits(f64::from(experiment.timeline.last) / 2.0)
                }
                ("avalanche", _) => {
                    digits(f64::from(experiment.measures.avalanches.unwrap_or(0)) / 2.0)
                }
                ("x" | "y", _) => digits((cells as f64).sqrt() / 2.0),
                ("duration" | "size", _) => 2.0,
                ("population", _) => digits(cells as f64 / 30.0),
                (_, Values::Real(_)) if amount.runs > 1.0 => 10.0,
                (_, Values::Real(_) | Values::OptionalWhole(_)) => 1.0,
                (_, Values::Text(_)) => 8.0,
                _ => digits(cells as f64 / 30.0),
            };
            header.columns().iter().map(|column| field(column) + 1.0).sum()
        };
        let mut sizes = Self::new(experiment, amount, row_bytes);
        // Sums are stored in about a third of the room that they take in memory.
        let sums = |sample: Representative| {
            sample.weight * sums_bytes(&sample.tally, amount.runs as u64) / 3.0
        };
        sizes.others += amount.runs.min(1.0) * representatives(experiment).map(sums).sum::<f64>();
        // A chain's rows lie in a file of their own until they are copied into the table.
        let chains = amount.runs * experiment.conditions().len() as f64;
        sizes.avalanches += sizes.avalanches / chains.max(1.0);
        sizes.runs += experiment.stack().map_or(0.0, |stack| stack.bytes() as f64);
        sizes
    }

    pub(crate) fn total(self) -> f64 {
        self.series + self.runs + self.avalanches + self.others
    }

    /// Names the settings that shrink the largest group of tables.
    fn remedy(self) -> Message {
        match self.series.max(self.runs).max(self.avalanches).max(self.others) {
            most if most == self.series => {
                message!("fewer {}, or {}", flag("series"), fewer_recorded())
            }
            most if most == self.runs => message!("fewer {}, or {}", flag("runs"), flag("shard")),
            most if most == self.avalanches => {
                message!("fewer {} or {}", flag("avalanches"), flag("runs"))
            }
            _ => message!("{}, or less to {}", fewer_recorded(), flag("measure")),
        }
    }

    /// Fails if the tables cannot fit on the folder's disk. The job will free or reuse `own_bytes`
    /// of what the folder takes now.
    pub(crate) fn check_disk(self, folder: &Path, own_bytes: u64) -> Result<()> {
        let free = machine::free_disk(folder) + own_bytes as f64;
        if self.total() > free {
            refuse!(message!(
                "the tables need about {} of disk, and {} are free at {}; use {}",
                byte_size(self.total()),
                byte_size(free),
                folder.display(),
                self.remedy()
            ));
        }
        Ok(())
    }
}

fn sums_bytes(tally: &Tally, runs: u64) -> f64 {
    tally.costs(runs).map(|(cost, _)| cost.sums).sum()
}

/// How many unfinished runs a worker may pass. Each leaves a gap, and so costs a part with sums of
/// its own.
pub(crate) fn most_passed(tally: &Tally) -> usize {
    ((GAP_MEMORY / sums_bytes(tally, 1)) as usize).clamp(1, 32)
}

/// Whether the runs differ no more than plain soups of Life do.
fn is_like_life(experiment: &Experiment) -> bool {
    experiment.rules.iter().all(|&rule| rule == Rule::LIFE)
        && experiment.symmetries.iter().all(|&symmetry| symmetry == Symmetry::C1)
        && experiment.stack().is_none()
        && !experiment.has_chance_after_the_start()
}

/// The memory that a job needs for each purpose, in the condition that needs the most.
#[derive(Clone, Copy, Debug, Default)]
struct MemoryEstimate {
    /// One thread's world, with the measures' scratch space.
    world: f64,
    /// The rows and sums of one thread's unit.
    unit: f64,
    /// All else that the engine needs on one thread.
    engine: f64,
    /// The sums of one condition.
    sums: f64,
    /// The further bytes of those sums if the runs spread as widely as they can.
    wider_sums: f64,
    /// The sums of one part.
    part_sums: f64,
    /// The rows and sums of all conditions together.
    all_results: f64,
    /// The results of all conditions at the end of a job in memory, or 0 for a job with a folder.
    kept: f64,
}

impl MemoryEstimate {
    fn new(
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
    fn least(self) -> f64 {
        let beside_sums = self.part_sums.max(self.sums / 2.0);
        BASE_MEMORY + self.kept + self.world + self.unit + self.engine + self.sums + beside_sums
    }
}

/// The memory of all the copies that one run keeps of its world.
fn world_bytes(experiment: &Experiment, condition: &Condition, memory: Memory) -> f64 {
    let mut bits_per_cell = memory.bits_per_cell;
    // A start that is not a plain soup is held whole while it is put in place.
    if experiment.start_name().is_some() || experiment.symmetries.iter().any(|&s| s != Symmetry::C1)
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

/// How a job keeps within its memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    /// The most units that are being simulated or are queued for a thread.
    pub(crate) max_in_flight: usize,
    /// The most conditions that are in progress at once.
    pub(crate) max_open: usize,
    /// When the results that wait for earlier runs take more than this, only the awaited runs
    /// start.
    pub(crate) max_backlog: f64,
    /// When the sums of a worker's part take more than this, the part is sent.
    pub(crate) max_part_sums: f64,
    /// When all sums and rows take more than this and `max_backlog` together, the job fails.
    pub(crate) max_held: f64,
    /// The most memory for one run on the plane, whose world can grow without end.
    pub(crate) max_plane_bytes: f64,
    /// The bytes that the work is expected to take at its peak.
    pub(crate) expected: f64,
}

impl Budget {
    /// Fails if the work cannot fit in memory, even one world at a time.
    pub(crate) fn new(
        experiment: &Experiment,
        hardware: &Hardware,
        amount: Amount,
        destination: Destination,
    ) -> Result<Self> {
        let threads = hardware.threads;
        let available = machine::available_memory(threads);
        let least =
            MemoryEstimate::new(experiment, hardware, amount.least(experiment), destination)?;
        if least.least() > available {
            let remedy =
                match least.world.max(least.kept).max(least.unit + least.engine + least.sums) {
                    most if most < BASE_MEMORY => {
                        message!("fewer {}, or a higher memory limit", flag("threads"))
                    }
                    most if most == least.world => message!("a smaller {}", flag("size")),
                    most if most == least.kept => {
                        message!(
                            "fewer {} or {}, {}, or a results folder",
                            flag("series"),
                            flag("runs"),
                            fewer_recorded()
                        )
                    }
                    _ if experiment.timeline.len() < 100 => {
                        message!("a smaller {}, or less to {}", flag("size"), flag("measure"))
                    }
                    _ => fewer_recorded(),
                };
            refuse_for_memory!(message!(
                "this job needs about {} of memory, and {} are available; use {}",
                byte_size(least.least()),
                byte_size(available),
                remedy
            ));
        }
        let needed = MemoryEstimate {
            kept: least.kept,
            ..MemoryEstimate::new(experiment, hardware, amount, destination)?
        };
        let spare = (available - needed.least()).max(0.0);
        let each = needed.world + needed.unit + needed.engine;
        let conditions = experiment.conditions().len();
        let runs = (amount.runs * conditions as f64).ceil().max(1.0);

        // A second unit for each thread is queued to keep the threads busy, but not with large
        // worlds. A thread that waits for others to step its world could start the queued unit, and
        // so hold two worlds.
        let wanted =
            if each > BACKLOG_MEMORY / 2.0 || needed.world > 1e6 { threads } else { 2 * threads };
        let fitting = 1.0 + spare / (2.0 * (each + needed.unit));
        let max_in_flight = (wanted as f64).min(fitting).min(runs) as usize;
        let busy = max_in_flight.min(threads) as f64;
        let max_backlog = (BACKLOG_MEMORY + (busy - 1.0) * needed.unit).min(spare / 8.0);
        let max_open = (max_backlog / needed.sums.max(1.0)) as usize;
        let in_workers = busy * (each + needed.part_sums);
        // The parts of each further thread wait in a tally of their own, until the runs before them
        // are done. Later conditions wait too.
        let sums = needed.sums + needed.wider_sums;
        let backlog = if max_in_flight > 1 && (threads > 1 || conditions > 1) {
            (max_backlog + (busy - 1.0) * sums).min(needed.all_results)
        } else {
            0.0
        };
        let expected =
            needed.least() + needed.wider_sums + in_workers - each - needed.part_sums + backlog;
        Ok(Self {
            max_in_flight,
            max_open: max_open.clamp(max_in_flight, 16 * max_in_flight),
            max_backlog,
            max_part_sums: needed.part_sums.max(PART_SUMS_MEMORY),
            max_held: ((available - BASE_MEMORY - in_workers - max_backlog) / 1.5)
                .max(needed.sums + needed.kept),
            max_plane_bytes: (spare * 0.8 + needed.world) / busy,
            expected: PROGRAM_MEMORY + expected.min(available),
        })
    }
}
