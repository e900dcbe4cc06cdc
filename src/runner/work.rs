//! Everything that a job decides before its first run.

use std::ops::Range;

use soupstat_engine::{Needs, Plan};
use soupstat_message::Result;

use crate::budget::{Amount, Budget, Destination};
use crate::experiment::{Experiment, FORMAT, Shard};
use crate::folder::{Goal, Inheritance, Unchecked};
use crate::hardware::Hardware;
use crate::measure::Tally;
use crate::results::rows;
use crate::rows::RowForm;
use crate::table::header_line;

/// A job's checked options, the runs that it must do, and its memory budget. All threads read it.
#[derive(Clone, Debug)]
pub(crate) struct Work {
    pub(crate) experiment: Experiment,
    pub(crate) shard: Option<Shard>,
    pub(crate) hardware: Hardware,
    pub(crate) row_form: RowForm,
    /// The runs below this number give their series, unless `fixed_series` is set.
    pub(crate) series_runs: u64,
    /// The number of runs in each condition, if it overrides the experiment's. See
    /// [`Work::repeating`].
    fixed_runs: Option<Vec<u64>>,
    /// The number of runs with a series in each condition, if it overrides `series_runs`.
    fixed_series: Option<Vec<u64>>,
    pub(crate) amount: Amount,
    pub(crate) budget: Budget,
}

impl Work {
    /// Fails if the work cannot fit in memory.
    pub(crate) fn new(
        experiment: &Experiment,
        shard: Option<Shard>,
        hardware: Hardware,
        destination: Destination,
    ) -> Result<Self> {
        let series_runs =
            if destination == Destination::Summaries { 0 } else { experiment.series_runs() };
        let conditions = experiment.conditions().len();
        let mut amount = Amount { runs: 0.0, series_runs: 0.0 };
        for share in (0..conditions).map(|number| Shard::share(shard, number, experiment.runs)) {
            amount.runs += (share.end - share.start) as f64;
            amount.series_runs += (series_runs.clamp(share.start, share.end) - share.start) as f64;
        }
        amount.runs /= conditions as f64;
        amount.series_runs /= conditions as f64;
        Ok(Self {
            experiment: experiment.clone(),
            shard,
            row_form: destination.row_form(),
            series_runs,
            fixed_runs: None,
            fixed_series: None,
            amount,
            budget: Budget::new(experiment, &hardware, amount, destination)?,
            hardware,
        })
    }

    /// The work for another experiment in a folder, with the same options.
    pub(crate) fn for_experiment(&self, experiment: &Experiment) -> Result<Self> {
        Self::new(experiment, self.shard, self.hardware.clone(), Destination::Folder)
    }

    /// The work that computes exactly the runs and series in `tables`, so that they can be checked.
    pub(crate) fn repeating(&self, tables: &Unchecked) -> Self {
        let (fixed_runs, fixed_series) = (Some(tables.runs.clone()), tables.series_runs.clone());
        Self { fixed_runs, fixed_series, ..self.clone() }
    }

    /// The end of the range of a condition's runs that give their series.
    pub(crate) fn series_end(&self, condition: usize) -> u64 {
        match &self.fixed_series {
            Some(series) => self.share(condition).start + series[condition],
            None => self.series_runs,
        }
    }

    /// The runs of a condition that fall to this job. With a precision, the job may stop before
    /// their end.
    pub(crate) fn share(&self, condition: usize) -> Range<u64> {
        let share = Shard::share(self.shard, condition, self.experiment.runs);
        self.fixed_runs
            .as_ref()
            .map_or(share.clone(), |runs| share.start..share.start + runs[condition])
    }

    /// Whether conditions stop when they are precise enough.
    pub(crate) fn seeks_precision(&self) -> bool {
        self.experiment.precision.is_some() && self.fixed_runs.is_none()
    }

    pub(crate) fn keeps_rows(&self) -> bool {
        self.row_form != RowForm::Dropped
    }

    /// An empty tally for a condition.
    pub(crate) fn tally(&self, condition: usize) -> Tally {
        self.experiment.tally_on(self.hardware.engine, condition)
    }

    /// The engine's plan for a condition. Runs that are not counted need only their series.
    pub(crate) fn plan(&self, condition: usize, is_counted: bool) -> Result<Plan> {
        let mut needs = self.tally(condition).needs();
        if !is_counted {
            needs = Needs { series: needs.series, ..Needs::default() };
        }
        let (setup, timeline) =
            (self.experiment.setup(condition)?, self.experiment.timeline.clone());
        let plan = Plan::new(setup, timeline, needs, self.hardware.engine)?;
        Ok(plan.limited_to(self.budget.max_plane_bytes))
    }

    /// The identity in the [`Goal`] of any job for this experiment and shard, and the one that such
    /// a job had in format 2.
    pub(crate) fn identities(experiment: &Experiment, shard: Option<Shard>) -> [u32; 2] {
        [experiment.identity(), experiment.identity_with_intervals()]
            .map(|identity| with_shard(identity, shard, experiment.runs))
    }

    pub(crate) fn goal(&self) -> Goal {
        let Self { experiment, series_runs, fixed_runs, fixed_series, .. } = self;
        let (runs, confidence) = (experiment.runs, experiment.confidence);
        let mut amount =
            format!("{FORMAT} {runs} {series_runs} {fixed_runs:?} {fixed_series:?} {confidence}");
        amount.extend(rows::headers(experiment).iter().map(|(_, header)| header_line(header)));
        Goal {
            identity: with_shard(experiment.identity(), self.shard, runs),
            amount: crc32fast::hash(amount.as_bytes()),
        }
    }

    /// What the job inherits from its own earlier attempts, and from those of an `earlier` experiment
    /// with the same conditions.
    pub(crate) fn inheritance(&self, earlier: Option<&Experiment>) -> Inheritance {
        let identities = |experiment| Self::identities(experiment, self.shard);
        Inheritance {
            experiment: self.experiment.clone(),
            identity: self.goal().identity,
            earlier: earlier.into_iter().flat_map(identities).collect(),
            numbers: None,
        }
    }
}

/// Makes an experiment's identity that of a shard of its `runs`, if there is a shard.
fn with_shard(identity: u32, shard: Option<Shard>, runs: u64) -> u32 {
    let shard = shard.map_or(String::new(), |shard| format!("{shard} of {runs}"));
    crc32fast::hash(format!("{identity} {shard}").as_bytes())
}
