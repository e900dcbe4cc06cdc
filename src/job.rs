//! A job: an experiment with the options for carrying it out. Its methods check the options, and
//! leave the work to `runner` or `update`.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use soupstat_engine::Engine;
use soupstat_message::{Message, Result, flag, message, refuse};

use crate::budget::Destination;
use crate::experiment::{Experiment, Shard};
use crate::forecast::{Forecast, forecast};
use crate::hardware_choice::{Choice, Division};
use crate::measure::Summary;
use crate::merge::{self, GivenShard, Shards};
use crate::results::{Gatherer, Results};
use crate::runner::in_memory::{SummarySink, TableSink};
use crate::runner::order::{Control, Ending};
use crate::runner::sink::Sink;
use crate::runner::stop::JobStop;
use crate::system::threads;
use crate::update::{self, FolderStatus, Outlook, Report, Request};
use crate::work::{Progress, Work};

/// An experiment, and how to carry it out. Its options may choose the runs, as a shard does, but
/// none changes what a run gives.
///
/// ```no_run
/// let experiment = soupstat::Experiment::builder().runs(1000).build()?;
/// let report = soupstat::Job::new(&experiment).threads(4).write_to("results/thousand")?;
/// assert_eq!(report.runs, 1000);
/// # Ok::<(), soupstat::Error>(())
/// ```
#[must_use]
pub struct Job<'a> {
    experiment: Experiment,
    hardware: Choice,
    shard: Option<Shard>,
    request: Request,
    on_progress: Box<dyn FnMut(Progress) + Send + 'a>,
    continue_while: Box<dyn FnMut(Progress) -> bool + Send + 'a>,
}

impl<'a> Job<'a> {
    /// A job on all threads and the fastest engine.
    pub fn new(experiment: &Experiment) -> Self {
        Self {
            experiment: experiment.clone(),
            hardware: Choice::default(),
            shard: None,
            request: Request::default(),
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
        let request = Request { shards: Some(shards), ..Request::default() };
        Ok(Self { request, ..Self::new(&experiment) })
    }

    /// Sets the number of threads. The default is one for each CPU that the process may use.
    pub fn threads(self, threads: usize) -> Self {
        Self {
            hardware: Choice { threads: Some(threads), opened: OnceLock::new(), ..self.hardware },
            ..self
        }
    }

    /// Chooses the vector instructions, or a GPU. The job fails if the machine lacks them.
    pub fn engine(self, engine: Engine) -> Self {
        Self { hardware: Choice { engine, ..self.hardware }, ..self }
    }

    /// Chooses the device for [`Engine::Gpu`], by its place among the [`devices`](crate::devices).
    /// The default is 0.
    pub fn device(self, device: usize) -> Self {
        Self {
            hardware: Choice { device: Some(device), opened: OnceLock::new(), ..self.hardware },
            ..self
        }
    }

    /// Does only one share of each condition's runs, and draws no charts.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// Sets whether to replace the results in a folder that holds another experiment, or more runs
    /// or series than were asked for, and whether to give up a growth that was stopped there. By
    /// default, such a folder is refused.
    pub fn force(mut self, force: bool) -> Self {
        self.request.force = force;
        self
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
    pub fn grow(mut self, grow: bool) -> Self {
        self.request.grow = grow;
        self
    }

    /// Keeps refusals from suggesting a growth, for a caller that offers none.
    #[cfg(feature = "cli")]
    pub(crate) fn unable_to_grow(mut self) -> Self {
        self.request.can_grow = false;
        self
    }

    /// Sets whether the charts are drawn. By default they are.
    pub fn charts(mut self, charts: bool) -> Self {
        self.request.charts = charts;
        self
    }

    /// Sets how often finished runs, and long runs midway, are saved to a folder. The default is
    /// five seconds. Unless the interval is zero, it grows so that saving takes at most 5% of the
    /// time.
    pub fn checkpoint_interval(mut self, checkpoint_interval: Duration) -> Self {
        self.request.checkpoint_interval = checkpoint_interval;
        self
    }

    /// Setting this flag makes the job end soon, with the runs that are done.
    pub fn stop_flag(mut self, stop: Arc<AtomicBool>) -> Self {
        self.request.stop = JobStop::by(stop);
        self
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

    /// Runs the job in memory, and gives all its tables. After a stop, the tables hold the runs
    /// that were done, and [`Results::is_finished`] is false.
    pub fn run(mut self) -> Result<Results> {
        self.request.shards.as_ref().map(Shards::check_whole).transpose()?;
        let is_shard = self.shard.is_some();
        let work =
            self.work(if is_shard { Destination::TablesAndSums } else { Destination::Tables })?;
        let gatherer = Gatherer::new(&work.experiment, work.shard);
        let mut sink = TableSink { gatherer, condition: 0 };
        let is_finished = self.run_into(&work, &mut sink)?;
        Ok(sink.gatherer.finish(is_finished, self.notes(&work)))
    }

    /// Runs the job in memory, and gives a summary of each condition without keeping any rows.
    /// After a stop, the conditions that have no runs yet are left out.
    pub fn summarise(mut self) -> Result<Vec<Summary>> {
        let (work, mut sink) = (self.work(Destination::Summaries)?, SummarySink::default());
        self.run_into(&work, &mut sink)?;
        Ok(sink.summaries)
    }

    /// Runs the job, and writes its results to a folder. A folder that already holds the same
    /// experiment is resumed or extended.
    pub fn write_to(mut self, folder: impl AsRef<Path>) -> Result<Report> {
        let work = self.work(Destination::Folder)?;
        let (request, notes) = (self.request.clone(), self.notes(&work));
        update::write_to(folder.as_ref(), request, work, notes, &mut |progress| {
            self.report(progress)
        })
    }

    /// Estimates the whole job from short trial runs, and writes nothing. Fails if it cannot fit
    /// in memory or on the disk, or if [`Job::write_to`] would refuse `folder`.
    pub fn forecast(&self, folder: impl AsRef<Path>) -> Result<Forecast> {
        Ok(self.forecast_with_outlook(folder.as_ref())?.0)
    }

    /// The forecast, and what is kept if the job grows the folder.
    pub(crate) fn forecast_with_outlook(
        &self,
        folder: &Path,
    ) -> Result<(Forecast, Option<Outlook>)> {
        let work = self.work(Destination::Folder)?;
        let outlook = match update::status(folder, &self.request, work.clone())? {
            FolderStatus::Smaller(outlook) => Some(outlook),
            _ => None,
        };
        let work = outlook.as_ref().map_or(&work, |outlook| &outlook.work);
        let draws_charts = self.request.charts && work.shard.is_none();
        let kept = outlook.as_ref().map_or(&[][..], |outlook| &outlook.kept);
        let forecast =
            threads::with_pool(1, |pool| pool.install(|| forecast(work, kept, draws_charts)));
        Ok((forecast??, outlook))
    }

    /// Fails if [`Job::write_to`] would refuse a folder, and writes nothing.
    pub(crate) fn check_folder(&self, folder: impl AsRef<Path>) -> Result<FolderStatus> {
        update::status(folder.as_ref(), &self.request, self.work(Destination::Folder)?)
    }

    /// How the conditions are shared between a GPU and the CPU, if the job asks for a GPU.
    pub(crate) fn division(&self) -> Result<Option<Division>> {
        self.hardware.division(&self.experiment)
    }

    /// Runs the job into `sink`. Returns whether all runs were done.
    fn run_into(&mut self, work: &Work, sink: &mut dyn Sink) -> Result<bool> {
        let Request { stop, shards, .. } = self.request.clone();
        let report = &mut |progress| self.report(progress);
        let control = Control { stop: &stop, report, paused: None, start: (0, 0) };
        let end = merge::run(work, shards.as_ref(), sink, control)?;
        end.failure.map_or(Ok(end.ending == Ending::Complete), Err)
    }

    /// The notes that follow from the options alone.
    fn notes(&self, work: &Work) -> Vec<Message> {
        let of_shards = self.request.shards.as_ref().and_then(Shards::note);
        work.hardware.notes.iter().cloned().chain(of_shards).collect()
    }

    /// Checks the options, and works out what the job must do.
    fn work(&self, destination: Destination) -> Result<Work> {
        if self.shard.is_some() {
            Self::check_shardable(&self.experiment)?;
            if let Some(shard) =
                self.shard.filter(|shard| shard.earlier_runs >= self.experiment.runs)
            {
                refuse!("the shard {shard} starts past the last run; write a shard as I/N");
            } else if self.request.shards.is_some() {
                refuse!("a merge joins all shards, so it cannot be one of them");
            }
        }
        let work = Work::new(
            &self.experiment,
            self.shard,
            self.hardware.open(&self.experiment)?,
            destination,
        )?;
        work.check_gpu(&self.request.stop)?;
        Ok(work)
    }

    /// Gives the progress to the callbacks, which may stop the job.
    fn report(&mut self, progress: Progress) {
        (self.on_progress)(progress);
        if !(self.continue_while)(progress) {
            self.request.stop.ask();
        }
    }
}
