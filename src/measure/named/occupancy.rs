//! For each cell, the runs in which it is alive at the last generation.

use std::ops::Range;

use soupstat_engine::life::Condition;
use soupstat_engine::{FinishedRun, Needs};
use soupstat_message::{Result, counted, grouped, refuse};

use crate::measure::measurement::{Context, Cost, Estimator, Finding, Measurement};
use crate::table::{Column, TableName};

#[derive(Clone, Debug)]
pub(super) struct Occupancy;

impl Measurement for Occupancy {
    /// A count for each cell, in reading order.
    type Sums = Vec<u32>;
    type Scratch = ();

    fn name(&self) -> String {
        "occupancy".into()
    }

    fn admit(&self, condition: &Condition) -> Result<()> {
        if condition.area().is_none() {
            refuse!(
                "the occupancy has a row for each cell, so it needs dead edges or a torus, not the plane"
            );
        }
        Ok(())
    }

    fn ask(&self, needs: &mut Needs, context: &Context) {
        needs.add_world(context.timeline.last);
    }

    fn add(&self, counts: &mut Vec<u32>, run: &FinishedRun, _: &mut (), context: &Context) {
        let size = context.condition.size;
        counts.resize(size.cells() as usize, 0);
        run.last_world().add_to_counts(counts, size.width() as usize);
    }

    fn merge(counts: &mut Vec<u32>, other: Vec<u32>) {
        counts.iter_mut().zip(other).for_each(|(count, other)| *count += other);
    }

    fn cost(&self, context: &Context, _: u64) -> Cost {
        let cells = context.condition.size.cells() as f64;
        Cost { sums: 4.0 * cells, rows: cells, ..Cost::default() }
    }

    fn bytes(counts: &Vec<u32>) -> usize {
        4 * counts.len()
    }

    fn own_table(&self, counts: &Vec<u32>) -> Option<(TableName, usize)> {
        Some((TableName::OCCUPANCY, counts.len()))
    }

    fn own_columns(
        &self,
        counts: &Vec<u32>,
        cells: Range<usize>,
        estimator: &Estimator,
    ) -> Vec<Column> {
        let width = u64::from(estimator.context.condition.size.width());
        let counts = || counts[cells.clone()].iter().copied();
        vec![
            Column::whole("x", cells.clone().map(|cell| cell as u64 % width)),
            Column::whole("y", cells.clone().map(|cell| cell as u64 / width)),
            Column::whole("count", counts()),
            Column::real("share", counts().map(|count| f64::from(count) / estimator.runs as f64)),
        ]
    }

    /// A cell's neighbours are alive together with it, so the counts alone give no interval for a
    /// region such as the edge. The finding therefore compares no regions.
    fn findings(&self, counts: &Vec<u32>, estimator: &Estimator) -> Vec<Finding> {
        let [least, most] = [counts.iter().min(), counts.iter().max()]
            .map(|count| grouped(count.copied().unwrap_or(0).into()));
        let range = if least == most { most } else { format!("{least} to {most}") };
        vec![Finding {
            what: format!("Occupancy at generation {}", estimator.context.timeline.last),
            value: format!("each cell is alive in {range} of {}", counted(estimator.runs, "run")),
        }]
    }
}
