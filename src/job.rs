//! A job, and the ways in which it can be carried out.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use soupstat_engine::{Engine, Gpu};
use soupstat_message::{Result, flag, message, refuse};

use crate::budget::Destination;
use crate::experiment::{Experiment, Shard};
use crate::merge::shards::{GivenShard, Shards};
use crate::results::Results;
use crate::runner::progress::Progress;
use crate::runner::stop::JobStop;
use crate::runner::work::Work;

/// An experiment, and how to carry it out. None of its options changes a result.
///
/// ```no_run
/// let experiment = soupstat::Experiment::builder().runs(1000).build()?;
/// let report = soupstat::Job::new(&experiment).threads(4).write_to("results/thousand")?;
/// assert_eq!(report.runs, 1000);
/// # Ok::<(), soupstat::Error>(())
/// ```
#[must_use]
pub struct Job<'a> {
    pub(crate) experiment: Experiment,
    pub(crate) threads: Option<usize>,
    pub(crate) engine: Engine,
    pub(crate) device: Option<usize>,
    /// The device, once it is open. Opening it and compiling for it take about a second.
    pub(crate) gpu: OnceLock<Arc<Gpu>>,
    pub(crate) shard: Option<Shard>,
    /// The shards that are being merged.
    pub(crate) shards: Option<Shards>,
    pub(crate) force: bool,
    pub(crate) grow: bool,
    /// Whether the caller could ask for a growth, so that a refusal may suggest one.
    pub(crate) can_grow: bool,
    pub(crate) charts: bool,
    pub(crate) checkpoint_interval: Duration,
    pub(crate) stop: JobStop,
    on_progress: Box<dyn FnMut(Progress) + Send + 'a>,
    continue_while: Box<dyn FnMut(Progress) -> bool + Send + 'a>,
}

impl<'a> Job<'a> {
    /// A job on all threads and the fastest engine.
    pub fn new(experiment: &Experiment) -> Self {
        Self {
            experiment: experiment.clone(),
            threads: None,
            engine: Engine::Auto,
            device: None,
            gpu: OnceLock::new(),
            shard: None,
            shards: None,
            force: false,
            grow: false,
            can_grow: true,
            charts: true,
            checkpoint_interval: Duration::from_secs(5),
            stop: JobStop::default(),
            on_progress: Box::new(|_| {}),
            continue_while: Box::new(|_| true),
        }
    }

    /// A job that joins the folders of all shards of an experiment, given in any order.
    /// Fails if one is missing, doubled, unfinished, damaged or from another experiment.
    pub fn merging(shards: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let given = shards.into_iter().map(|folder| GivenShard::Folder(folder.as_ref().into()));
        Self::merging_given(given.collect())
    }

    /// Like [`Job::merging`], for shards that were run in memory or loaded.
    ///
    /// ```
    /// use soupstat::{Experiment, Job, Shard};
    ///
    /// let experiment = Experiment::builder().generations(101).build()?;
    /// let shard = |index| Job::new(&experiment).shard(Shard::new(index, 2)?).run();
    /// let merged = Job::merging_results([shard(2)?, shard(1)?])?.run()?;
    /// assert_eq!(merged.summary(), Job::new(&experiment).run()?.summary());
    /// # Ok::<(), soupstat::Error>(())
    /// ```
    pub fn merging_results(shards: impl IntoIterator<Item = Results>) -> Result<Self> {
        let given = |(place, results)| GivenShard::Memory(place, Arc::new(results));
        Self::merging_given(shards.into_iter().enumerate().map(given).collect())
    }

    pub(crate) fn merging_given(given: Vec<GivenShard>) -> Result<Self> {
        let (shards, experiment) = Shards::check(given)?;
        Ok(Self { shards: Some(shards), ..Self::new(&experiment) })
    }

    /// Sets the number of threads. The default is one for each CPU that the process may use.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), gpu: OnceLock::new(), ..self }
    }

    /// Chooses the vector instructions, or a GPU. The job fails if the machine lacks them.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Chooses the device for [`Engine::Gpu`], by its place among the [`devices`](crate::devices).
    /// The default is 0.
    pub fn device(self, device: usize) -> Self {
        Self { device: Some(device), gpu: OnceLock::new(), ..self }
    }

    /// Does only one share of each condition's runs, and draws no charts.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// Sets whether to replace the results in a folder that holds another experiment, or more runs
    /// or series than were asked for, and whether to give up a growth that was stopped there. By
    /// default, such a folder is refused.
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Sets whether a folder may take this experiment in place of a smaller one, such as one with
    /// fewer densities, generations or measures. The folder then has the tables of a fresh run, and
    /// keeps its old ones until those are complete. Runs are reused where they hold all that is
    /// needed. A change that would drop any result is refused, unless [`Job::force`] is set too.
    ///
    /// ```no_run
    /// use soupstat::{Experiment, Job};
    ///
    /// let sweep = |densities| Experiment::builder().set("density", densities)?.build();
    /// Job::new(&sweep("0.2,0.4")?).write_to("results/sweep")?;
    /// let report = Job::new(&sweep("0.2,0.3,0.4")?).grow(true).write_to("results/sweep")?;
    /// assert_eq!((report.runs, report.runs_reused), (60, 40));
    /// # Ok::<(), soupstat::Error>(())
    /// ```
    pub fn grow(self, grow: bool) -> Self {
        Self { grow, ..self }
    }

    /// Keeps refusals from suggesting a growth, for a caller that offers none.
    #[cfg(feature = "cli")]
    pub(crate) fn unable_to_grow(self) -> Self {
        Self { can_grow: false, ..self }
    }

    /// Sets whether the charts are drawn. By default they are.
    pub fn charts(self, charts: bool) -> Self {
        Self { charts, ..self }
    }

    /// Sets how often finished runs, and long runs midway, are saved to a folder. The default is
    /// five seconds. Unless the interval is zero, it grows so that saving takes at most 5% of the
    /// time.
    pub fn checkpoint_interval(self, checkpoint_interval: Duration) -> Self {
        Self { checkpoint_interval, ..self }
    }

    /// Setting this flag makes the job end soon, with the runs that are done.
    pub fn stop_flag(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop: JobStop::by(stop), ..self }
    }

    /// Sets a callback that is often given the progress, on the thread that started the job.
    pub fn on_progress(self, on_progress: impl FnMut(Progress) + Send + 'a) -> Self {
        Self { on_progress: Box::new(on_progress), ..self }
    }

    /// Sets a callback like [`Job::on_progress`], which stops the job by returning false.
    ///
    /// ```
    /// let experiment =
    ///     soupstat::Experiment::builder().size(20, 20).runs(1_000_000).series(0).build()?;
    /// let job = soupstat::Job::new(&experiment).threads(1);
    /// let results = job.continue_while(|progress| progress.runs_done < 100).run()?;
    /// assert!(!results.is_finished() && results.runs().len() < 1_000_000);
    /// # Ok::<(), soupstat::Error>(())
    /// ```
    pub fn continue_while(self, goes_on: impl FnMut(Progress) -> bool + Send + 'a) -> Self {
        Self { continue_while: Box::new(goes_on), ..self }
    }

    /// Fails for an experiment that cannot be cut into shards.
    pub fn check_shardable(experiment: &Experiment) -> Result<()> {
        if experiment.seed_is_drawn {
            refuse!(message!(
                "{} cannot be sharded, since each shard would draw its own seed; give a number, such as {}",
                flag("seed").set_to("random"),
                experiment.seed
            ));
        } else if experiment.precision.is_some() {
            refuse!(message!(
                "{} cannot be sharded, since where a condition stops depends on all of its runs; give {}, which {} estimates",
                flag("precision"),
                flag("runs"),
                flag("dry-run")
            ));
        }
        Ok(())
    }

    /// Checks the options, and works out what the job must do.
    pub(crate) fn work(&self, destination: Destination) -> Result<Work> {
        if self.shard.is_some() {
            Self::check_shardable(&self.experiment)?;
            if let Some(shard) =
                self.shard.filter(|shard| shard.earlier_runs >= self.experiment.runs)
            {
                refuse!("the shard {shard} starts past the last run; write a shard as I/N");
            } else if self.shards.is_some() {
                refuse!("a merge joins all shards, so it cannot be one of them");
            }
        }
        let work = Work::new(&self.experiment, self.shard, self.hardware()?, destination)?;
        self.check_gpu(&work)?;
        Ok(work)
    }

    /// Gives the progress to the callbacks, which may stop the job.
    pub(crate) fn report(&mut self, progress: Progress) {
        (self.on_progress)(progress);
        if !(self.continue_while)(progress) {
            self.stop.ask();
        }
    }
}
