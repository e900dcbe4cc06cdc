//! Estimates what a job will cost, from short trials of a few of its combinations of settings
//! (conditions).
//!
//! A trial times a few short runs, in a smaller world if the job's is large. The time is then
//! scaled up to the job's area, generations and runs.

mod chain_trial;

use std::ops::Range;
use std::path::Path;
use std::time::{Duration, Instant};

use soupstat_engine::life::{Boundary, Condition, Setup, Size, Start, Timeline};
use soupstat_engine::{
    FinishedRun, MOST_PLANE_BYTES, Needs, Order, Plan, SeriesTotals, Supervisor,
};
use soupstat_message::{Never, Result, Stop, stop_error};

use crate::budget::{CHART_MEMORY, CHART_THREADS, Destination, TableSizes};
use crate::experiment::PRECISION_STEP;
use crate::job::Job;
use crate::measure::{Context, Scratch, Selection, Tally};
use crate::results::rows::{self, ROWS_AT_ONCE};
use crate::runner::work::Work;
use crate::system::threads;
use crate::table::{Table, write_rows};
use crate::update::growth::Outlook;
use crate::update::steps::FolderStatus;

/// The most conditions that are tried.
const MAX_TRIALS: usize = 12;
/// A trial is made larger until it takes this long.
const TRIAL_SECONDS: f64 = 0.04;
/// A soup that fills its world is cut down to this width and height for a trial.
const TRIAL_SIDE: u32 = 512;
/// Soups on the plane with at most this many cells differ widely: most soon end, and under some
/// rules a few grow for ever. Their trials therefore start with `SMALL_SOUP_RUNS` runs.
const SMALL_SOUP_CELLS: u64 = 64 * 64;
const SMALL_SOUP_RUNS: u64 = 16;
/// A trial on the plane whose generations are getting cheaper may take this long, to see whether
/// its runs end.
const CALMING_SECONDS: f64 = 0.3;
/// A trial with more runs is given up after this long, since one of the runs may never end.
const TIME_LIMIT: Duration = Duration::from_secs(3);
/// The runs that a precision needs are proportional to the variance, and a trial needs this many
/// runs to estimate the variance.
const SPREAD_RUNS: u64 = 60;
/// A trial that takes this long is not made larger to reach `SPREAD_RUNS`.
const SPREAD_SECONDS: f64 = 0.5;
/// A world with at least this many cells keeps all threads busy by itself.
const SHARED_CELLS: u64 = 1 << 22;
/// The assumed speed of writing the tables.
const BYTES_PER_SECOND: f64 = 6e8;
const CHART_SECONDS: f64 = 0.15;
/// The assumed time to open a GPU and compile for it.
const GPU_START_SECONDS: f64 = 1.0;
/// What each further thread usually adds to the memory of the charts.
const CANVAS_MEMORY: f64 = 10e6;

/// What a job will take, to within a factor of about three.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Forecast {
    /// The runs of all conditions. With a precision, this is an estimate.
    pub runs: u64,
    /// The runs among `runs` that a growth keeps, and that `time` leaves out.
    pub runs_reused: u64,
    /// The time from start to end, with the job's number of threads.
    pub time: Duration,
    /// The size of the tables.
    pub disk_bytes: u64,
    /// The most memory in use.
    pub memory_bytes: u64,
}

impl Job<'_> {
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
        let outlook = match self.check_folder(folder)? {
            FolderStatus::Smaller(outlook) => Some(outlook),
            _ => None,
        };
        let work = match &outlook {
            Some(outlook) => Work::clone(&outlook.work),
            None => self.work(Destination::Folder)?,
        };
        let draws_charts = self.charts && work.shard.is_none();
        let forecast = || forecast(&work, outlook.as_ref(), draws_charts);
        Ok((threads::with_pool(1, |pool| pool.install(forecast))??, outlook))
    }
}

fn forecast(work: &Work, outlook: Option<&Outlook>, draws_charts: bool) -> Result<Forecast> {
    let conditions = work.experiment.conditions().len();
    let trials = conditions.min(MAX_TRIALS);
    let (mut runs, mut seconds, mut plane_bytes, mut least_runs) = (0.0, 0.0, 0.0, 1);
    let mut gpu_seconds = if work.hardware.gpu.is_some() { GPU_START_SECONDS } else { 0.0 };
    for trial in 0..trials {
        // The conditions are cut into equal stretches, and one condition stands for each. Its place
        // in the stretch varies, so that the trials meet different values of each swept setting.
        let stretch = trial * conditions / trials..(trial + 1) * conditions / trials;
        let number = stretch.start + (stretch.len() / 2 + trial) % stretch.len();
        let estimate = estimate_condition(work, number)?;
        for number in stretch {
            let kept = outlook.map_or(0, |outlook| outlook.kept_runs[number]) as f64;
            let expected = outlook.and_then(|outlook| outlook.expected_runs[number]);
            let all = expected.map_or(estimate.runs, |runs| runs as f64);
            runs += all;
            seconds += (all - kept) * estimate.seconds_per_run + estimate.seconds_for_tables;
            gpu_seconds += (all - kept) * estimate.gpu_seconds_per_run;
        }
        plane_bytes = estimate.plane_bytes.max(plane_bytes);
        let (condition, needs) = (work.experiment.condition(number), work.tally(number).needs());
        least_runs = least_runs.max(runs_at_once(work, &condition, &needs)?);
    }
    let busy = (runs / least_runs as f64).ceil().clamp(1.0, work.hardware.threads as f64);
    let is_shared = work.experiment.sizes.iter().all(|size| size.cells() >= SHARED_CELLS);
    let threads = if is_shared { work.hardware.threads as f64 } else { busy };
    let amount = work.amount.capped(runs / conditions as f64);
    let bytes = TableSizes::on_disk(&work.experiment, amount).total();
    let seconds = seconds / threads
        + gpu_seconds
        + bytes / BYTES_PER_SECOND
        + if draws_charts { CHART_SECONDS } else { 0.01 };
    let memory = work.budget.expected
        + busy * plane_bytes.min(work.budget.max_plane_bytes.min(MOST_PLANE_BYTES) / 2.0);
    let more_chart_threads = (work.hardware.threads.min(CHART_THREADS) - 1) as f64;
    // The allocator may keep some of the runs' memory for other threads than those that draw.
    let chart_memory = CHART_MEMORY + more_chart_threads * CANVAS_MEMORY + memory / 2.0;
    Ok(Forecast {
        runs: runs.round() as u64,
        runs_reused: outlook.map_or(0, |outlook| outlook.kept_runs.iter().sum()),
        time: Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX),
        disk_bytes: bytes as u64,
        memory_bytes: if draws_charts { memory.max(chart_memory) } else { memory } as u64,
    })
}

/// How many runs it takes to keep one thread busy.
fn runs_at_once(work: &Work, condition: &Condition, needs: &Needs) -> Result<u64> {
    let workload = work.hardware.workload(condition, &work.experiment.timeline, needs)?;
    Ok(workload.unit_size().least_runs)
}

struct ConditionEstimate {
    runs: f64,
    /// The time of one thread.
    seconds_per_run: f64,
    /// The time to make the rows that come from the sums.
    seconds_for_tables: f64,
    /// The time of the GPU, which more threads do not shorten.
    gpu_seconds_per_run: f64,
    /// The memory of one world on the plane at the last generation.
    plane_bytes: f64,
}

fn estimate_condition(work: &Work, number: usize) -> Result<ConditionEstimate> {
    // A trial is smaller than its condition, and must not get a GPU that the condition cannot use.
    let (mut work, needs) = (work.clone(), work.tally(number).needs());
    let condition = work.experiment.condition(number);
    if !work.hardware.workload(&condition, &work.experiment.timeline, &needs)?.is_on_gpu() {
        work.hardware.gpu = None;
    }
    let (work, experiment) = (&work, &work.experiment);
    let (whole, mut setup) = (&experiment.timeline, experiment.setup(number)?);
    let size = setup.condition.size;
    if matches!(setup.start, Start::Soup) && setup.condition.soup.is_none() {
        setup.condition.size =
            Size::new(size.width().min(TRIAL_SIDE), size.height().min(TRIAL_SIDE))?;
        setup = Setup::of_soups(setup.condition, setup.seed);
    }
    let shrinkage = size.cells() as f64 / setup.condition.size.cells() as f64;
    let most_runs = (work.amount.runs.ceil() as u64).clamp(1, experiment.runs);
    let is_plane = setup.condition.boundary == Boundary::Plane;
    let runs = if is_plane && size.cells() <= SMALL_SOUP_CELLS {
        SMALL_SOUP_RUNS.min(most_runs)
    } else {
        runs_at_once(work, &setup.condition, &Needs::default())?.min(most_runs)
    };

    // The runs are made longer, and then more are added, until they take long enough to time. Time
    // and memory are modelled as powers of a run's length, with the exponents `cost_growth` and
    // `size_growth`.
    let mut trial = Trial::run(work, &setup, whole.last.min(64), runs, None)?;
    let (mut cost_growth, mut size_growth) = (1.0, 0.0);
    while trial.last < whole.last {
        let is_calming = is_plane && cost_growth < 1.0;
        if trial.stepping >= if is_calming { CALMING_SECONDS } else { TRIAL_SECONDS } {
            break;
        }
        let longer = Trial::run(work, &setup, whole.last.min(4 * trial.last), runs, None)?;
        let lengthening = (f64::from(longer.last) / f64::from(trial.last)).ln();
        cost_growth = (longer.stepping / trial.stepping).ln() / lengthening;
        size_growth = (longer.plane_bytes.max(1.0) / trial.plane_bytes.max(1.0)).ln() / lengthening;
        trial = longer;
    }
    let wants_more = |trial: &Trial| match work.seeks_precision() {
        true if trial.tally.runs < SPREAD_RUNS => trial.stepping + trial.adding < SPREAD_SECONDS,
        _ => trial.stepping + trial.adding < TRIAL_SECONDS,
    };
    while trial.tally.runs < most_runs && wants_more(&trial) {
        let more = most_runs.min(4 * trial.tally.runs);
        match Trial::run(work, &setup, trial.last, more, Some(Instant::now() + TIME_LIMIT)) {
            Err(error) if error.is_stop() => break,
            larger => trial = larger?,
        }
    }
    // Runs on the plane that were proved to have settled would cost no more if they were longer.
    if is_plane
        && trial.steps < trial.tally.runs * u64::from(trial.last)
        && trial.tally.unsettled_runs() == 0
    {
        (cost_growth, size_growth) = (0.0, 0.0);
    }

    // Worlds that settle stop costing time, and only on the plane can a generation get slower.
    let steepest = if is_plane { 3.0 } else { 1.0 };
    let lengthening = f64::from(whole.last.max(1)) / f64::from(trial.last.max(1));
    let stepping = trial.stepping * lengthening.powf(cost_growth.clamp(0.0, steepest));
    let (stepping, on_gpu) =
        if work.hardware.gpu.is_some() { (0.0, stepping) } else { (stepping, 0.0) };
    // What is measured of the last world costs the same however long the run was.
    let per_run = (stepping + trial.adding) / trial.tally.runs as f64 * shrinkage
        + chain_trial::seconds(work, &setup)?;
    // Far parts of a world are independent, so the variance grows with its area.
    let reach = experiment.reach(number, trial.tally.final_populations(), trial.tally.runs);
    let needed =
        experiment.runs_needed(trial.tally.runs, reach.map(|reach| reach * shrinkage.sqrt()));
    let runs = needed.map_or(work.amount.runs, |needed| work.amount.runs.min(needed as f64));
    let rows = rows::count_of_condition(&trial.tally) - trial.tally.context.timeline.len();
    let rows = rows as f64 * shrinkage + whole.len() as f64;
    Ok(ConditionEstimate {
        runs,
        seconds_per_run: per_run,
        seconds_for_tables: trial.seconds_per_row() * rows * runs.min(1.0),
        gpu_seconds_per_run: on_gpu / trial.tally.runs as f64,
        plane_bytes: trial.plane_bytes * shrinkage * lengthening.powf(size_growth.clamp(0.0, 2.0)),
    })
}

/// A timed simulation of a few runs, up to the generation `last`.
struct Trial {
    last: u32,
    todo: Range<u64>,
    /// The most runs that the engine is told to expect.
    most_at_hand: u64,
    deadline: Option<Instant>,
    steps: u64,
    tally: Tally,
    scratch: Scratch,
    /// The seconds spent in the engine.
    stepping: f64,
    /// The seconds spent adding runs to the tally.
    adding: f64,
    /// The memory of the largest final world, on the plane.
    plane_bytes: f64,
}

impl Trial {
    fn run(
        work: &Work,
        setup: &Setup,
        last: u32,
        runs: u64,
        deadline: Option<Instant>,
    ) -> Result<Self> {
        let experiment = &work.experiment;
        let timeline = Timeline::new(last, experiment.timeline.every);
        let measures = Selection {
            burn_in: experiment.measures.burn_in.map(|_| 0),
            avalanches: None,
            ..experiment.measures.clone()
        };
        let (condition, engine) = (setup.condition, work.hardware.engine);
        let context =
            Context { condition, timeline: timeline.clone(), engine, ..experiment.context(0) };
        let tally = measures.tally(context);
        let mut plan = Plan::new(setup.clone(), timeline, tally.needs(), engine)?
            .limited_to(work.budget.max_plane_bytes);
        // Compiling for a GPU is no part of the time of a run.
        let gpu = work.hardware.gpu.as_deref();
        if let Some(gpu) = gpu {
            gpu.check(&plan, runs, &Never)?;
        }
        if condition.boundary == Boundary::Plane {
            plan.needs.add_world(last);
        }
        let scratch = tally.new_scratch();
        let mut trial = Self {
            last,
            todo: 0..runs,
            most_at_hand: if work.seeks_precision() { PRECISION_STEP } else { runs },
            deadline,
            steps: 0,
            tally,
            scratch,
            stepping: 0.0,
            adding: 0.0,
            plane_bytes: 0.0,
        };
        let start = Instant::now();
        soupstat_engine::simulate_on(gpu, &plan, &mut trial)?;
        trial.stepping = start.elapsed().as_secs_f64() - trial.adding;
        Ok(trial)
    }

    /// Times one row of the tables that are made from the sums when a condition ends.
    fn seconds_per_row(&self) -> f64 {
        let (start, mut count, mut text) = (Instant::now(), 0, Vec::new());
        for (name, rows) in self.tally.tables() {
            let rows = rows.min(ROWS_AT_ONCE);
            write_rows(&Table::new(self.tally.columns(name, 0..rows)), &mut text);
            count += rows;
        }
        start.elapsed().as_secs_f64() / count as f64
    }
}

impl Supervisor for Trial {
    fn stop(&self) -> &dyn Stop {
        &Never
    }

    fn next_run(&mut self) -> Option<u64> {
        self.todo.next()
    }

    fn runs_left(&self) -> u64 {
        // A precision keeps the job's units small, and the trial should get the same scheduler.
        self.most_at_hand.min(self.todo.end - self.todo.start)
    }

    fn poll(&mut self, steps: u32) -> Result<Order> {
        // The clock is read rarely, so that this does not slow what is timed.
        let is_due = (self.steps + u64::from(steps)) / 256 > self.steps / 256;
        self.steps += u64::from(steps);
        if is_due && self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
            return Err(stop_error());
        }
        Ok(Order::GoOn)
    }

    fn summable_from(&self, _: u64) -> u64 {
        u64::MAX
    }

    fn finish_summed(
        &mut self,
        totals: &[SeriesTotals],
        runs: &mut dyn Iterator<Item = FinishedRun>,
    ) -> Result<()> {
        self.tally.add_totals(totals);
        for run in runs {
            self.finish(run)?;
        }
        Ok(())
    }

    fn finish(&mut self, run: FinishedRun) -> Result<()> {
        let start = Instant::now();
        if self.tally.context.condition.boundary == Boundary::Plane {
            self.plane_bytes = self.plane_bytes.max(soupstat_engine::plane_bytes(run.last_world()));
        }
        self.tally.add(&run, &mut self.scratch, &Never)?;
        self.adding += start.elapsed().as_secs_f64();
        Ok(())
    }
}
