//! Compiles each program once, and holds a few of its runs against the CPU before it is used.
//!
//! A compiler can take seconds and cannot be interrupted. So it works on a thread of its own, which
//! a job that is stopped leaves behind.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use soupstat_message::{Error, Never, Stop, system_error};
use soupstat_opencl::Context;
use soupstat_stats::Total;

use super::batch::{Batch, Memory};
use super::kernels::{Failure, Kernels};
use super::layout::Layout;
use super::on_cpu;
use super::sizes::MOST_HISTORY;
use super::source::{LOP3_GATE, PLAIN_GATE, Recipe};
use super::turns::lock;
use crate::life::{Every, Timeline};
use crate::plan::{FinishedRun, Needs, Plan, SeriesTotals, SeriesUse};
use crate::quantity::Quantity;
use crate::supervisor::ListedRuns;

/// A checked run is cut short after this many steps of single cells. A default world has as many.
const CHECKED_CELLS: u64 = 20_000_000;
/// Even the largest world is checked for more steps than one launch takes.
const LEAST_CHECKED_STEPS: u64 = 100;
/// A checked run fits in its history, so a sound device decides it.
const MOST_CHECKED_STEPS: u64 = MOST_HISTORY as u64 / 2;
/// A sweep has only so many programs in use at once, and older ones are dropped.
const MOST_PROGRAMS: usize = 64;

type Checked = OnceLock<Result<Arc<Kernels>, Failure>>;

/// The programs of one device.
pub(super) struct Programs {
    context: Arc<Context>,
    /// Whether programs are written with `lop3`. This ends once the compiler has refused one.
    uses_lop3: AtomicBool,
    /// The programs that are ready or under way, from the oldest.
    known: Mutex<Vec<(Recipe, Arc<Checked>)>>,
}

impl Programs {
    pub(super) fn new(context: Arc<Context>) -> Self {
        let uses_lop3 = AtomicBool::new(context.device().has_lop3);
        Self { context, uses_lop3, known: Mutex::default() }
    }

    /// Gives the kernels for a plan. If they are new, the first few of `numbers` are checked.
    pub(super) fn kernels_for(
        self: &Arc<Self>,
        plan: &Plan,
        numbers: &[u64],
        stop: &dyn Stop,
    ) -> Result<Arc<Kernels>, Failure> {
        let checked = self.find_or_begin(plan, numbers)?;
        loop {
            if let Some(result) = checked.get() {
                // A lack of room says nothing about the program, so it is checked again later.
                if let Err(Failure::NoRoom(_)) = result {
                    lock(&self.known).retain(|(_, other)| !Arc::ptr_eq(other, &checked));
                }
                return result.clone();
            }
            thread::sleep(Duration::from_millis(2));
            stop.check()?;
        }
    }

    fn find_or_begin(
        self: &Arc<Self>,
        plan: &Plan,
        numbers: &[u64],
    ) -> Result<Arc<Checked>, Error> {
        let (recipe, mut programs) = (Recipe::new(plan, self.context.device()), lock(&self.known));
        if let Some((_, checked)) = programs.iter().find(|(own, _)| *own == recipe) {
            return Ok(checked.clone());
        }
        let (checked, numbers) =
            (Arc::<Checked>::default(), &numbers[..numbers.len().min(self.checked_runs(plan))]);
        let (this, plan, numbers, result) =
            (self.clone(), shortened(plan), numbers.to_vec(), checked.clone());
        let work = move || drop(result.set(this.compile_and_check(&plan, &numbers)));
        // Compilers recurse deeply over long unrolled loops.
        let spawned = thread::Builder::new().stack_size(16 << 20).spawn(work);
        spawned.map_err(|cause| system_error(format!("cannot start a thread: {cause}")))?;
        if programs.len() == MOST_PROGRAMS {
            programs.remove(0);
        }
        programs.push((recipe, checked.clone()));
        Ok(checked)
    }

    /// The checked runs fill two work-groups, and begin a third.
    pub(super) fn checked_runs(&self, plan: &Plan) -> usize {
        2 * Layout::of(&plan.setup.condition, self.context.device()).worlds_in_group + 1
    }

    /// Compiles a plan's program with `lop3` if the device has that and its compiler takes it, and
    /// otherwise with plain logic.
    fn compile(&self, plan: &Plan) -> Result<Kernels, Failure> {
        let (recipe, layout) = (
            Recipe::new(plan, self.context.device()),
            Layout::of(&plan.setup.condition, self.context.device()),
        );
        let with =
            |gate| Kernels::compile(&self.context, &recipe.source(gate), layout.group_size());
        if self.uses_lop3.load(Relaxed)
            && let Ok(kernels) = with(LOP3_GATE)
        {
            return Ok(kernels);
        }
        with(PLAIN_GATE).inspect(|_| self.uses_lop3.store(false, Relaxed))
    }

    fn compile_and_check(&self, plan: &Plan, numbers: &[u64]) -> Result<Arc<Kernels>, Failure> {
        let kernels = self.compile(plan)?;
        let expected = on_cpu::simulate(plan, numbers, &Never)?;

        let mut memory = Memory::new(&self.context)?;
        let mut batch = Batch::new(plan, self.context.device(), &kernels, numbers, &mut memory);
        batch.simulate(&mut ListedRuns::new(&[], &Never))?;
        let outcomes = batch.read_outcomes(&Never)?;
        let found = batch.read_whole(&outcomes, 0..numbers.len())?;
        for ((expected, found), outcome) in expected.iter().zip(found).zip(&outcomes.all) {
            if found != *expected || outcome.is_undecided != 0 {
                let run = format!("run {} of {}", expected.number, plan.setup.condition);
                return Err(Failure::Disagrees(run));
            }
        }
        // Few runs are too scattered to be counted for quantiles, but a single run never is.
        for runs in [0..numbers.len(), 0..1] {
            let found = batch.read_totals(runs.clone(), &Never)?;
            if found.is_some_and(|found| found != totals_of(plan, &expected[runs])) {
                return Err(Failure::Disagrees("the sums of some runs".into()));
            }
        }
        Ok(Arc::new(kernels))
    }
}

/// A quick plan with the same program, which asks for all that the program can do.
fn shortened(plan: &Plan) -> Plan {
    let steps = CHECKED_CELLS / plan.setup.condition.size.cells();
    let steps = steps.clamp(LEAST_CHECKED_STEPS, MOST_CHECKED_STEPS) as u32;
    let last = plan.timeline.last.clamp(1, steps);
    let mut series = vec![Quantity::Population];
    series.extend(plan.needs.includes(Quantity::Activity).then_some(Quantity::Activity));
    let needs = Needs {
        sums: series.iter().map(|&quantity| (quantity, last / 2)).collect(),
        series,
        series_use: plan.needs.series_use,
        squares: true,
        worlds: vec![last],
        settling: true,
        avalanches: 0,
    };
    Plan { timeline: Timeline::new(last, Every::Step(1)), needs, ..plan.clone() }
}

/// Adds up some runs' series in the plainest way.
pub(crate) fn totals_of(plan: &Plan, runs: &[FinishedRun]) -> Vec<SeriesTotals> {
    let of_quantity = |&quantity: &Quantity| {
        let (mut totals, mut counts) = (Vec::new(), Vec::new());
        for index in 0..plan.timeline.len() {
            let values = || runs.iter().map(|run| run.series(quantity)[index]);
            let total = values().map(Total::of).reduce(Total::plus).unwrap_or_default();
            if plan.needs.series_use == SeriesUse::Counts {
                let count = |value| values().filter(|&own| own == value).count() as u32;
                counts.extend((total.least..=total.most).map(count));
            }
            totals.push(total);
        }
        SeriesTotals { quantity, totals, counts }
    };
    plan.needs.series.iter().map(of_quantity).collect()
}
