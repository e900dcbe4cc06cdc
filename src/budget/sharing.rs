//! Shares the machine's free memory out among a job's threads and its waiting results.

use soupstat_message::{
    Explain, Result, byte_size, flag, message, refuse_for_memory, system_error,
};

use super::amount::{Amount, Destination};
use super::memory::{BASE_MEMORY, MemoryEstimate, PART_SUMS_MEMORY};
use crate::experiment::{Experiment, fewer_recorded};
use crate::hardware::Hardware;

/// The memory of the program before a job starts.
const PROGRAM_MEMORY: f64 = 5e6;
/// The memory allowed for results that wait for earlier runs, in a job with one thread.
const BACKLOG_MEMORY: f64 = 24e6;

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
    /// Fails if a job's sums and rows have grown past the memory that is left for them.
    pub(crate) fn check_held(&self, bytes: f64) -> Result<()> {
        if bytes - self.max_backlog > self.max_held {
            let cause = message!(
                "the results have grown to {}, which is all the memory that is left for them; use {}, fewer {}, or no {}",
                byte_size(bytes),
                fewer_recorded(),
                flag("runs"),
                flag("quantiles")
            );
            return Err(system_error(cause).for_lack_of_memory());
        }
        Ok(())
    }

    /// Fails if the work cannot fit in memory, even one world at a time.
    pub(crate) fn new(
        experiment: &Experiment,
        hardware: &Hardware,
        amount: Amount,
        destination: Destination,
    ) -> Result<Self> {
        let Hardware { threads, memory: available, .. } = *hardware;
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
