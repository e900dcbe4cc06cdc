//! Everything that a job decides before its first run.

use std::ops::Range;

use soupstat_engine::{Needs, Plan};
use soupstat_message::{Result, Stop};

use crate::budget::{Amount, Budget, Destination};
use crate::experiment::{Experiment, Shard};
use crate::hardware::Hardware;
use crate::measure::Tally;
use crate::results::Recording;
use crate::rows::RowForm;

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
    pub(crate) fixed_runs: Option<Vec<u64>>,
    /// The number of runs with a series in each condition, if it overrides `series_runs`.
    pub(crate) fixed_series: Option<Vec<u64>>,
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

    /// The work that computes exactly so many runs and series of each condition, so that tables
    /// which hold them can be checked.
    pub(crate) fn repeating(&self, runs: &[u64], series: Option<&[u64]>) -> Self {
        let (fixed_runs, fixed_series) = (Some(runs.into()), series.map(Vec::from));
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

    /// About how many runs this job has of the conditions from `first` on.
    pub(crate) fn runs_from(&self, first: usize) -> u64 {
        ((self.experiment.conditions().len() - first) as f64 * self.amount.runs) as u64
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

    pub(crate) fn recording(&self, condition: usize, is_counted: bool) -> Recording<'_> {
        Recording {
            experiment: &self.experiment,
            condition,
            engine: self.hardware.engine,
            row_form: self.row_form,
            series_end: self.series_end(condition),
            is_counted,
        }
    }

    /// Fails if the device disagrees with the CPU about a few runs. A stop is left for the job to
    /// notice.
    pub(crate) fn check_gpu(&self, stop: &dyn Stop) -> Result<()> {
        let Hardware { gpu: Some(gpu), first_on_gpu: Some(condition), .. } = &self.hardware else {
            return Ok(());
        };
        match gpu.check(&self.plan(*condition, true)?, self.experiment.runs, stop) {
            Err(error) if error.is_stop() => Ok(()),
            checked => checked,
        }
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
}
