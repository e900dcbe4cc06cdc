//! The size of an experiment's tables.

use std::path::Path;

use soupstat_message::{Message, Result, byte_size, flag, message, refuse};

use super::amount::{Amount, Representative, representatives, sums_bytes};
use crate::experiment::{Experiment, fewer_recorded};
use crate::results::rows;
use crate::table::{Column, Table, TableName, Values};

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
    pub(super) fn new(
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

    /// Fails if the tables cannot fit in the `free` bytes of the folder's disk.
    pub(crate) fn check_disk(self, folder: &Path, free: f64) -> Result<()> {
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
