//! Measures avalanches: the activity that follows when one cell of a settled world is flipped.

use serde::{Deserialize, Serialize};
use soupstat_engine::life::{Boundary, Condition, padded_cells};
use soupstat_engine::{Avalanche, FinishedRun, Needs};
use soupstat_message::{Result, counted, flag, grouped, message, refuse, rounded};
use soupstat_stats::{Estimate, RatioSums};

use super::measurement::{Context, Cost, Estimator, Finding, Measurement, estimate_columns};
use crate::table::Column;

#[derive(Clone, Debug)]
pub(super) struct Avalanches {
    /// The most avalanches in a run.
    pub(super) most: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct AvalancheSums {
    count: u64,
    /// The avalanches that did not settle. Each of them ended its run's chain.
    unsettled: u64,
    /// The runs that had no avalanche.
    runs_without: u64,
    /// Sums for the mean duration. Each run gives the total duration of its settled avalanches as
    /// the numerator, and their number as the denominator.
    durations: RatioSums,
}

impl AvalancheSums {
    fn mean_duration(&self, estimator: &Estimator) -> Option<Estimate> {
        self.durations.estimate(estimator.context.confidence)
    }
}

/// The columns of `avalanches.csv` after `condition` and `run`, from avalanche `first` on.
pub(crate) fn avalanche_columns(first: u32, avalanches: &[Avalanche]) -> Vec<Column> {
    let ends = || avalanches.iter().map(|avalanche| avalanche.end);
    vec![
        Column::whole("avalanche", first..first + avalanches.len() as u32),
        Column::whole("x", avalanches.iter().map(|avalanche| avalanche.flip.0)),
        Column::whole("y", avalanches.iter().map(|avalanche| avalanche.flip.1)),
        Column::optional_whole("duration", ends().map(|end| Some(end?.duration))),
        Column::optional_whole("size", ends().map(|end| Some(end?.size))),
        Column::optional_whole("period", ends().map(|end| Some(end?.period))),
        Column::optional_whole("population", ends().map(|end| Some(end?.population))),
    ]
}

impl Measurement for Avalanches {
    type Sums = AvalancheSums;
    type Scratch = ();

    fn name(&self) -> String {
        "avalanches".into()
    }

    fn admit(&self, condition: &Condition) -> Result<()> {
        if condition.boundary == Boundary::Plane {
            refuse!(message!(
                "an avalanche ends when the world repeats, but on the plane escaping gliders prevent that; give a {}, with {} or torus",
                flag("size"),
                flag("boundary").set_to("dead")
            ));
        }
        Ok(())
    }

    fn ask(&self, needs: &mut Needs, _: &Context) {
        needs.settling = true;
        needs.avalanches = self.most;
    }

    fn add(&self, sums: &mut AvalancheSums, run: &FinishedRun, _: &mut (), _: &Context) {
        let totals = run.avalanches;
        sums.count += u64::from(totals.count);
        sums.unsettled += u64::from(totals.count - totals.settled);
        sums.runs_without += u64::from(totals.count == 0);
        if totals.settled > 0 {
            sums.durations.add(totals.duration, totals.settled.into());
        }
    }

    fn merge(sums: &mut AvalancheSums, other: AvalancheSums) {
        sums.count += other.count;
        sums.unsettled += other.unsettled;
        sums.runs_without += other.runs_without;
        sums.durations.merge(other.durations);
    }

    fn cost(&self, context: &Context, _: u64) -> Cost {
        // An avalanche may spread over the whole world, which is then copied up to five times. A
        // byte for each cell covers those copies.
        Cost { scratch: padded_cells(context.condition.size), ..Cost::default() }
    }

    fn condition_columns(&self, sums: &AvalancheSums, estimator: &Estimator) -> Vec<Column> {
        let mut columns = vec![
            Column::whole("avalanches", [sums.count]),
            Column::whole("unsettled_avalanches", [sums.unsettled]),
        ];
        let mean = [sums.mean_duration(estimator)];
        columns.extend(estimate_columns("mean_duration", "mean_duration_", &mean));
        columns
    }

    fn findings(&self, sums: &AvalancheSums, estimator: &Estimator) -> Vec<Finding> {
        let mut value = grouped(sums.count);
        if let Some(mean) = sums.mean_duration(estimator) {
            let (mean, ends) = rounded(mean.mean, mean.interval);
            value += &format!(", of mean duration {mean} generations");
            let level = estimator.context.confidence;
            value.extend(ends.map(|[low, high]| format!(" ({level} {low} to {high})")));
        }
        if sums.unsettled > 0 {
            value += &format!(
                "; the mean leaves out {} that did not settle within {}",
                grouped(sums.unsettled),
                counted(u64::from(estimator.context.timeline.last) + 1, "generation")
            );
        }
        if sums.runs_without > 0 {
            let runs = counted(sums.runs_without, "run");
            value += &format!("; none in {runs} that died out or never settled");
        }
        // These runs would all have a full chain, unless their world died out on the way.
        let lasting = estimator.runs - sums.runs_without - sums.unsettled;
        if sums.count < lasting * u64::from(self.most) {
            value += "; some chains ended early, when their world died out";
        }
        vec![Finding { what: "Avalanches".into(), value }]
    }
}
