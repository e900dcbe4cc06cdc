//! A request for replayed worlds.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use soupstat_engine::life::{Every, Timeline};
use soupstat_engine::{Engine, Needs, Plan};
use soupstat_message::{Error, Result, grouped, refuse};

use super::avalanche;
use super::chunk::Frame;
use super::sharing::{RunsOf, Sharing};
use crate::experiment::Experiment;
use crate::folder::Contents;
use crate::limits;
use crate::simulation::Simulation;
use crate::system::threads;

/// The most runs and generations that a replay can list. Unit tests use lower limits.
const MAX_RUNS: usize = if cfg!(test) { 1000 } else { limits::RUNS as usize };
const MAX_GENERATIONS: usize = if cfg!(test) { 1000 } else { Simulation::MAX_GENERATIONS as usize };

/// Recovers worlds of an experiment by simulating its runs again. It uses all threads, and keeps
/// only a bounded number of worlds in memory. By default it gives the last generation of each run
/// of condition 0.
///
/// ```
/// use soupstat::{Experiment, Replay};
///
/// let experiment = Experiment::builder().build()?;
/// let replay = Replay::new(&experiment).runs(0..2).generations([0, 2000]);
/// assert_eq!(replay.map(|frame| frame.world.population())?[..2], [5081, 249]);
/// # Ok::<(), soupstat::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Replay {
    pub(super) experiment: Experiment,
    folder: Option<(PathBuf, Contents)>,
    pub(super) condition: usize,
    /// The runs that were asked for, or None for all. Ranges keep a billion consecutive runs small.
    runs: Option<Vec<Range<u64>>>,
    /// Whether more runs were asked for than `runs` holds.
    has_more_runs: bool,
    pub(super) generations: Vec<u64>,
    threads: Option<usize>,
    engine: Engine,
    pub(super) stop: Arc<AtomicBool>,
}

impl Replay {
    /// Replays an experiment. Any run can be asked for, even past the experiment's number of runs.
    pub fn new(experiment: &Experiment) -> Self {
        Self {
            experiment: experiment.clone(),
            folder: None,
            condition: 0,
            runs: None,
            has_more_runs: false,
            generations: vec![experiment.generations() - 1],
            threads: None,
            engine: Engine::Auto,
            stop: Arc::default(),
        }
    }

    /// Replays the runs that a results folder has, and refuses any other.
    pub fn from_folder(folder: impl AsRef<Path>) -> Result<Self> {
        let contents = Contents::require(folder.as_ref())?;
        let replay = Self::new(&contents.manifest.experiment);
        Ok(Self { folder: Some((folder.as_ref().into(), contents)), ..replay })
    }

    /// The experiment that is replayed.
    pub fn experiment(&self) -> &Experiment {
        &self.experiment
    }

    /// Replays this condition.
    pub fn condition(self, condition: usize) -> Self {
        Self { condition, ..self }
    }

    /// Replays these runs, in this order. With more than 10⁹ the replay ends in an error: at once,
    /// or for [`Replay::try_for_each`], which can stop sooner, after that many runs.
    pub fn runs(self, runs: impl IntoIterator<Item = u64>) -> Self {
        let mut ranges: Vec<Range<u64>> = Vec::new();
        let mut runs = runs.into_iter().fuse();
        for run in runs.by_ref().take(MAX_RUNS) {
            match ranges.last_mut() {
                Some(last) if last.end == run => last.end = run.saturating_add(1),
                _ => ranges.push(run.min(u64::MAX - 1)..run.saturating_add(1)),
            }
        }
        Self { runs: Some(ranges), has_more_runs: runs.next().is_some(), ..self }
    }

    /// Gives these generations of each run, in this order. They may lie past the experiment's last.
    /// With more than 10⁸ the replay fails.
    pub fn generations(self, generations: impl IntoIterator<Item = u64>) -> Self {
        // One item past the limit shows that the list is too long, even if it is endless.
        Self { generations: generations.into_iter().take(MAX_GENERATIONS + 1).collect(), ..self }
    }

    /// Sets how many threads simulate. The default is as many as the machine has.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Chooses the engine. The replay fails if the CPU lacks its instructions.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Gives the replay a flag to watch. Soon after the flag is set, the replay stops with an
    /// error.
    pub fn stop_flag(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// Calls `measure` on each world, in parallel, and returns the values in order of run and then
    /// of generation.
    pub fn map<T: Send>(&self, measure: impl Fn(Frame) -> T + Sync) -> Result<Vec<T>> {
        self.checked_runs().and(self.check_run_count())?;
        let mut values = Vec::new();
        self.replay(&measure, &mut |value| {
            values.push(value);
            Ok::<(), Error>(())
        })?;
        Ok(values)
    }

    /// Calls `visit` on each world, on the calling thread and in order of run and then of
    /// generation. Stops at the first error.
    pub fn try_for_each<E: From<Error>>(
        &self,
        mut visit: impl FnMut(Frame) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        self.replay(&|frame| frame, &mut visit)
    }

    /// Returns a simulation of one run at generation 0, for the caller to step.
    pub fn simulation(&self, run: u64) -> Result<Simulation> {
        self.clone().runs([run]).checked_runs()?;
        Simulation::new(&self.experiment, self.condition, run)
    }

    /// Returns a simulation of one of a run's avalanches, whose generation 0 is the world just
    /// after the flip. The run and all its earlier avalanches are simulated first.
    pub fn avalanche(&self, run: u64, avalanche: u64) -> Result<Simulation> {
        Ok(self.avalanche_and_length(run, avalanche)?.0)
    }

    /// Like `avalanche`, but also returns how many generations show the avalanche to its end.
    pub(crate) fn avalanche_and_length(&self, run: u64, number: u64) -> Result<(Simulation, u64)> {
        self.clone().runs([run]).checked_runs()?;
        avalanche::replay(&self.experiment, self.condition, run, number, &*self.stop)
    }

    /// The runs to replay. Fails if the condition or one of the runs does not exist.
    pub(super) fn checked_runs(&self) -> Result<Vec<Range<u64>>> {
        self.experiment.check_condition(self.condition)?;
        let (all, limit, place) = match (&self.folder, self.experiment.stack()) {
            (Some((path, contents)), _) => {
                let held = contents.runs_of(path, self.condition)?;
                let is_sweep = self.experiment.conditions().len() > 1;
                let condition = if is_sweep {
                    format!(" of condition {}", self.condition)
                } else {
                    String::new()
                };
                (held.clone(), held, format!("{condition} in {}", path.display()))
            }
            (None, stack) => (
                0..self.experiment.runs,
                0..stack.map_or(u64::MAX, |stack| stack.count),
                String::new(),
            ),
        };
        let runs = self.runs.clone().unwrap_or(vec![all]);
        for range in &runs {
            let run =
                if range.start < limit.start { range.start } else { range.start.max(limit.end) };
            if limit.is_empty() {
                refuse!("there is no run{place} yet");
            } else if range.contains(&run) {
                refuse!(
                    "there is no run {run}{place}; they are numbered from {} to {}",
                    limit.start,
                    limit.end - 1
                );
            }
        }
        Ok(runs)
    }

    pub(super) fn check_run_count(&self) -> Result<()> {
        if self.has_more_runs {
            let most = grouped(MAX_RUNS as u64);
            refuse!("more runs are listed than the limit of {most}; replay them in parts");
        }
        Ok(())
    }

    fn plan(&self, condition: usize) -> Result<Plan> {
        let last = self.generations.iter().copied().max().unwrap_or(0);
        if last >= Simulation::MAX_GENERATIONS {
            let (last, limit) = (grouped(last), grouped(Simulation::MAX_GENERATIONS));
            refuse!("generation {last} is past the limit of {limit} generations");
        } else if self.generations.len() > MAX_GENERATIONS {
            let most = grouped(MAX_GENERATIONS as u64);
            refuse!("more generations are listed than the limit of {most}; give fewer");
        }
        let mut worlds: Vec<_> =
            self.generations.iter().map(|&generation| generation as u32).collect();
        worlds.sort_unstable();
        worlds.dedup();
        let timeline = Timeline::new(last as u32, Every::Step(limits::GENERATIONS));
        let setup = self.experiment.setup(condition)?;
        Plan::new(setup, timeline, Needs { worlds, ..Needs::default() }, self.engine)
    }

    /// Replays the runs. `measure` is called in parallel, and `take` gets its values in order on
    /// the calling thread.
    fn replay<T: Send, E: From<Error>>(
        &self,
        measure: &(dyn Fn(Frame) -> T + Sync),
        take: &mut dyn FnMut(T) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let ranges = self.checked_runs()?;
        let count = ranges.iter().map(|range| range.end - range.start).sum();
        let runs = Box::new(ranges.into_iter().flatten());
        let all = vec![RunsOf { condition: self.condition, count, runs }];
        self.replay_conditions(all, &|_, frame| measure(frame), take)?;
        Ok(self.check_run_count()?)
    }

    /// Like [`Replay::replay`], but for these runs in place of the request's own. `measure` also gets
    /// the place of a frame's condition in the list.
    pub(crate) fn replay_conditions<T: Send, E: From<Error>>(
        &self,
        all: Vec<RunsOf>,
        measure: &(dyn Fn(usize, Frame) -> T + Sync),
        take: &mut dyn FnMut(T) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let sharing = Sharing {
            experiment: &self.experiment,
            generations: &self.generations,
            engine: self.engine,
            threads: self.threads.map(|asked| threads::count(Some(asked))).transpose()?,
            stop: &*self.stop,
            plan: &|condition| self.plan(condition),
        };
        sharing.replay(all, measure, take)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_past_the_limit_ends_in_an_error() {
        let experiment = Experiment::builder().size(4, 4).generations(2).build().unwrap();
        let replay = || Replay::new(&experiment).runs([0]).threads(1);
        let count = |replay: Replay| replay.map(|_| ()).map(|all| all.len());
        let is_refused = |error: Error| error.to_string().contains("listed than the limit");
        let zeros = || std::iter::repeat(0);
        assert_eq!(count(replay().runs(0..MAX_RUNS as u64)).unwrap(), MAX_RUNS);
        let generations = replay().generations(zeros().take(MAX_GENERATIONS));
        assert_eq!(count(generations).unwrap(), MAX_GENERATIONS);

        let folder = tempfile::tempdir().unwrap();
        for endless in [replay().runs(0..), replay().generations(zeros())] {
            assert!(endless.export(folder.path().join("worlds.npy"), None).is_err_and(is_refused));
            assert!(count(endless).is_err_and(is_refused));
        }
        assert!(crate::system::disk::entries(folder.path()).is_empty());

        let mut visited = 0;
        let search = replay().runs(0..).try_for_each(|_| {
            visited += 1;
            Ok::<(), Error>(())
        });
        assert!(search.is_err_and(is_refused) && visited == MAX_RUNS);
    }
}
