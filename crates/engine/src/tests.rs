//! Checks every set of vector instructions (back end) and every way of stepping worlds (scheduler)
//! against the plain reference run.

mod avalanches;
#[cfg(feature = "gpu")]
mod gpu;
mod plane;
mod random_steps;
mod sheet;
mod slices;
mod support;

use std::collections::BTreeMap;
use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

use soupstat_message::{Never, Stop, stop_error};

use crate::life::{
    Boundary, Cells, Condition, Every, Grid, Rect, Rule, Setup, Size, Start, Symmetry, Timeline,
    checked_size, mix,
};
use crate::plan::Settling;
use crate::quantity::Reading;
use crate::tracker::{Rewindable, Snapshot, TrackedWorld, Tracker};
use crate::vector::Backend;
use crate::*;

type Simulate = fn(&Plan, &mut dyn Supervisor) -> Result<()>;
const SCHEDULERS: [Simulate; 2] = [simulate, tiles::simulate];
const BOUNDED: [Boundary; 2] = [Boundary::Dead, Boundary::Torus];

/// The quantities that lanes, tiles and the plane all count.
const COMMON: [Quantity; 4] =
    [Quantity::Population, Quantity::Activity, Quantity::Unrest, Quantity::Damage];

/// A plan that asks for the common quantities, the settling and several worlds.
fn plan(rule: &str, boundary: Boundary, (width, height): (u64, u64), last: u32) -> Plan {
    let (rule, size) = (rule.parse().unwrap(), checked_size(width, height).unwrap());
    let condition = Condition { rule, boundary, size, density: 0.4, ..Condition::default() };
    let mut needs = Needs {
        series: COMMON.into(),
        series_use: SeriesUse::Whole,
        sums: COMMON.map(|quantity| (quantity, last / 3)).into(),
        squares: true,
        worlds: Vec::new(),
        settling: true,
        avalanches: 0,
    };
    [0, last / 2, last - last / 7, last].into_iter().for_each(|at| needs.add_world(at));
    let timeline = Timeline::new(last, Every::Step(1));
    Plan::new(Setup::of_soups(condition, 1), timeline, needs, Engine::Auto).unwrap()
}

/// Leaves out what `bits` names: 1 the population, 2 the activity, 4 the unrest, 8 the damage and
/// the squares, and 16 the settling.
fn without(mut plan: Plan, bits: u64) -> Plan {
    let is_kept = |quantity: Quantity| bits >> quantity as u32 & 1 == 0;
    plan.needs.series.retain(|&quantity| is_kept(quantity));
    plan.needs.sums.retain(|&(quantity, _)| is_kept(quantity));
    plan.needs.squares = bits & 8 == 0;
    plan.needs.settling = bits & 16 == 0;
    plan
}

/// Opens the first device. Without one it says what is left out, or fails if SOUPSTAT_NEEDS_GPU is
/// set.
fn first_gpu(test: &str) -> Option<Arc<Gpu>> {
    let device = devices().unwrap().first();
    if device.is_none() {
        assert!(std::env::var_os("SOUPSTAT_NEEDS_GPU").is_none(), "there is no OpenCL device");
        // The test harness would hide what `eprintln!` prints.
        let _ = writeln!(std::io::stderr(), "left out, since there is no OpenCL device: {test}");
    }
    device.map(|device| Gpu::open(device, 1, u64::MAX).unwrap())
}

/// A supervisor that keeps all results. If `polls` is set, it orders a save at that poll, and a
/// stop at the next.
#[derive(Default)]
struct Collector {
    todo: Vec<u64>,
    finished: BTreeMap<u64, FinishedRun>,
    /// Only the plane's own scheduler finds these, so they are taken out of the finished runs.
    object_periods: BTreeMap<u64, Option<u32>>,
    avalanches: BTreeMap<u64, Vec<Avalanche>>,
    saved: BTreeMap<u64, Vec<u8>>,
    polls: Option<i32>,
    steps: u64,
}

impl Supervisor for Collector {
    fn stop(&self) -> &dyn Stop {
        &Never
    }

    fn next_run(&mut self) -> Option<u64> {
        self.todo.pop()
    }

    fn runs_left(&self) -> u64 {
        self.todo.len() as u64
    }

    fn poll(&mut self, steps: u32) -> Result<Order> {
        self.steps += u64::from(steps);
        self.polls = self.polls.map(|polls| polls - 1);
        match self.polls {
            Some(0) => Ok(Order::Save),
            Some(..0) => Err(stop_error()),
            _ => Ok(Order::GoOn),
        }
    }

    fn finish(&mut self, mut run: FinishedRun) -> Result<()> {
        self.object_periods.insert(run.number, run.object_period.take());
        assert!(self.finished.insert(run.number, run).is_none());
        Ok(())
    }

    fn take_avalanches(&mut self, run: u64, first: u32, more: &[Avalanche]) -> Result<()> {
        let all = self.avalanches.entry(run).or_default();
        assert_eq!(all.len(), first as usize);
        all.extend(more);
        Ok(())
    }

    fn save(&mut self, run: u64, state: WriteState) -> Result<()> {
        let mut bytes = Vec::new();
        state(&mut bytes).unwrap();
        self.saved.insert(run, bytes);
        Ok(())
    }

    fn saved(&mut self, run: u64) -> Result<Option<Vec<u8>>> {
        Ok(self.saved.get(&run).cloned())
    }
}

fn collect(scheduler: Simulate, plan: &Plan, runs: Range<u64>) -> Collector {
    let mut collector = Collector { todo: runs.rev().collect(), ..Collector::default() };
    scheduler(plan, &mut collector).unwrap();
    collector
}

/// Stops the runs again and again, and resumes them each time on the next back end.
fn collect_in_pieces(scheduler: Simulate, plan: &Plan, runs: u64) -> Collector {
    let mut collector = Collector::default();
    for (piece, backend) in (0..).zip(Backend::all().collect::<Vec<_>>().into_iter().cycle()) {
        assert!(piece < 10_000, "the runs make no progress");
        collector.todo = (0..runs).rev().collect();
        collector.todo.retain(|run| !collector.finished.contains_key(run));
        collector.polls = Some(1 + (mix(5, piece) % (9 + piece)) as i32);
        match scheduler(&Plan { backend, ..plan.clone() }, &mut collector) {
            Ok(()) => break,
            Err(error) => assert!(error.is_stop()),
        }
    }
    collector
}

/// Checks each of [`SCHEDULERS`] on each back end against the reference, and gives the settlings.
fn check(plan: &Plan, runs: u64) -> Vec<Option<Settling>> {
    let expected: Vec<FinishedRun> = (0..runs).map(|run| reference::run(plan, run)).collect();
    for scheduler in SCHEDULERS {
        let whole = Backend::all()
            .map(|backend| collect(scheduler, &Plan { backend, ..plan.clone() }, 0..runs));
        for (way, collector) in whole.chain([collect_in_pieces(scheduler, plan, runs)]).enumerate()
        {
            assert_eq!(collector.finished.len(), expected.len());
            for (run, expected) in collector.finished.values().zip(&expected) {
                assert_eq!(run.settling, expected.settling, "way {way} of {plan:?}");
                assert!(run == expected, "run {}, way {way} of {plan:?}", run.number);
            }
        }
    }
    expected.into_iter().map(|run| run.settling).collect()
}

/// A rule of any family. Half of them are Life-like.
fn random_rule(index: u64) -> String {
    use crate::life::Family::*;
    let family = [LifeLike, LifeLike, LifeLike, Isotropic, VonNeumann, Hexagonal];
    Rule::random(family[(mix(2, index) % 6) as usize], mix(3, index)).to_string()
}

#[test]
fn sizes_around_every_word_and_band_boundary() {
    let sides = [1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 66, 127, 128, 129, 130, 131];
    for side in sides.into_iter().chain([191, 192, 193, 194, 195, 255, 256, 257]) {
        for boundary in BOUNDED {
            for size in [(side, 1), (side, 5), (2, side), (6, side)] {
                check(&plan("B3/S23", boundary, size, 6), 2);
                check(&without(plan(&random_rule(side), boundary, size, 6), 8), 2);
            }
        }
    }
    for size in [(63, 65), (64, 64), (65, 129), (130, 70)] {
        for boundary in BOUNDED {
            check(&plan("B3/S23", boundary, size, 20), 1);
        }
    }
}

#[test]
fn run_counts_around_every_lane_boundary() {
    for runs in [1, 2, 3, 4, 5, 7, 8, 9, 17] {
        check(&plan("B3/S23", Boundary::Dead, (9, 8), 40), runs);
    }
}

#[test]
fn random_rules_settle_as_defined_whatever_is_asked() {
    let mut periods = Vec::new();
    for index in 0..400 {
        let draw = |below: u64| mix(below, index) % below;
        let size = (1 + draw(7), 1 + draw(6));
        let last = draw(250) as u32;
        let mut plan = plan(&random_rule(index), BOUNDED[draw(2) as usize], size, last);
        let every = match index % 4 {
            0 | 1 => Every::Step(1),
            2 => Every::Step(1 + draw(19) as u32),
            _ => Every::Log(1 + draw(19) as u32),
        };
        plan.timeline = Timeline::new(last, every);
        plan.setup.condition.density = draw(11) as f64 / 10.0;
        let plan = without(plan, draw(16) + if draw(5) == 0 { 16 } else { 0 });
        periods.extend(check(&plan, 5).into_iter().flatten().map(|settling| settling.period));
    }
    assert!(periods.iter().any(|&period| period > 16 && period % 12 != 0));
}

#[test]
fn soups_of_any_place_and_symmetry_start_alike_in_lanes_and_tiles() {
    for (x, width) in [(0, 9), (60, 9), (63, 66), (64, 64), (131, 69)] {
        let mut plan = plan("B3/S23", Boundary::Torus, (200, 8), 4);
        plan.setup.condition.soup = Size::new(width, 5).ok();
        plan.setup.condition.symmetry = if x % 2 == 0 { Symmetry::C1 } else { Symmetry::C2 };
        plan.setup.place = Rect::new(x, 2, width, 5);
        assert!(plan.setup.place.encloses(plan.setup.cells(0).unwrap().bounds().unwrap()));
        check(&plan, 2);
    }
}

fn glider(boundary: Boundary, size: (u64, u64), last: u32) -> Plan {
    let mut plan = plan("B3/S23", boundary, size, last);
    let cells = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
    plan.setup.start = Start::Pattern(cells.into_iter().collect());
    plan
}

#[test]
fn a_glider_circles_a_torus_and_counts_on_the_last_generation() {
    assert_eq!(check(&glider(Boundary::Torus, (7, 5), 139), 1), [None]);
    for last in [140, 141, 500, 3000] {
        let settling = Some(Settling { at: 0, period: 140 });
        assert_eq!(check(&glider(Boundary::Torus, (7, 5), last), 1), [settling]);
    }
}

#[test]
fn long_periods_after_a_transient_are_found_and_filled_in() {
    for (length, bits) in [(1, 0), (3, 8), (5, 14), (7, 8), (9, 0)] {
        let mut plan = without(glider(Boundary::Torus, (17, 11), 2500), bits);
        let Start::Pattern(cells) = &mut plan.setup.start else { unreachable!() };
        // A diagonal line loses its two ends in each step.
        (0..length).for_each(|i| cells.insert((6 + i, i)));
        let settling = Settling { at: length as u32 / 2 + 1, period: 4 * 17 * 11 };
        assert_eq!(check(&plan, 1), [Some(settling)]);
    }
}

#[test]
fn a_period_longer_than_all_marks_is_found() {
    let period = 4 * 67 * 71;
    for (last, settling) in [(period - 1, None), (period, Some(Settling { at: 0, period }))] {
        for scheduler in SCHEDULERS {
            let collector = collect(scheduler, &glider(Boundary::Torus, (67, 71), last), 0..1);
            assert_eq!(collector.finished[&0].settling, settling);
        }
    }
}

#[test]
fn a_settled_run_is_not_stepped_to_the_end() {
    for (bits, synchrony) in [(0, 1.0), (16, 1.0), (0, 0.98)] {
        let mut plan = without(plan("B3/S23", Boundary::Dead, (12, 12), 50_000_000), bits);
        plan.timeline = Timeline::new(plan.timeline.last, Every::Log(10));
        plan.setup.condition.synchrony = synchrony;
        for scheduler in SCHEDULERS {
            assert!(collect(scheduler, &plan, 0..10).steps < 100_000);
        }
    }
}

#[test]
fn a_saved_run_is_not_stepped_again() {
    let mut plan = plan("B3/S23", Boundary::Torus, (20, 20), 5000);
    plan.setup.condition.noise = 0.01;
    for scheduler in SCHEDULERS {
        let pieces = collect_in_pieces(scheduler, &plan, 1);
        assert!(pieces.saved.len() == 1 && pieces.steps < 5500, "{}", pieces.steps);
    }
}

#[test]
fn tiles_sleep_and_wake_without_a_trace() {
    for boundary in BOUNDED {
        let mut plan = plan("B3/S23", boundary, (135, 70), 150);
        plan.setup.condition.density = 0.12;
        check(&plan, 2);
    }
}

#[test]
fn the_plane_is_exact() {
    let settlings = check(&plan("B3/S23", Boundary::Plane, (7, 7), 400), 8);
    assert!(settlings.iter().any(Option::is_some));
    check(&plan("B2/S", Boundary::Plane, (3, 3), 70), 2);
    for (last, settling) in [(238, None), (239, Some(Settling { at: 0, period: 1 }))] {
        assert_eq!(check(&glider(Boundary::Plane, (3, 3), last), 1), [settling]);
    }
    // Far enough for empty tiles to be dropped and used again.
    check(&glider(Boundary::Plane, (3, 3), 9000), 1);
}

#[test]
fn random_steps_do_not_depend_on_the_layout() {
    for (synchrony, noise) in [(0.9, 0.0), (0.0, 0.0), (1.0, 0.01), (0.5, 0.2), (1.0, 1.0)] {
        for (size, boundary) in
            [((6, 6), BOUNDED[0]), ((131, 3), BOUNDED[1]), ((3, 70), BOUNDED[1])]
        {
            let mut plan = plan("B3/S23", boundary, size, 40);
            (plan.setup.condition.synchrony, plan.setup.condition.noise) = (synchrony, noise);
            check(&plan, 5);
        }
    }
}

#[test]
fn stillness_counts_up_to_the_last_generation_and_waits_for_the_twin() {
    let mut settlings = Vec::new();
    for last in 0..40 {
        let mut plan = without(plan("B3/S23", Boundary::Dead, (5, 5), last), u64::from(last) % 16);
        plan.setup.condition.synchrony = 0.7;
        settlings.extend(check(&plan, 12).into_iter().flatten().map(|found| last - found.at));
    }
    assert!(settlings.contains(&0));
}

#[test]
#[cfg(target_family = "wasm")]
fn webassembly_steps_with_its_vectors() {
    assert_eq!(Backend::best(), Backend::new(Engine::Simd128).expect("compiled with +simd128"));
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "there are no threads")]
fn threads_share_a_large_world() {
    // The world has enough tiles for each thread to prefetch them, up to the end of its share.
    let plan = plan("B3/S23", Boundary::Torus, (3150, 2900), 5);
    let on_threads = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| collect(simulate, &plan, 0..1)).finished
    };
    assert!(on_threads(1) == on_threads(3));
}

/// A world whose fingerprints collide often under the first three salts.
struct Muddled {
    start: Cells,
    now: Cells,
}

impl Rewindable for Muddled {
    type Cells = Cells;

    fn restore(&mut self, _: u32, snapshot: Snapshot<Cells>) {
        self.now = snapshot.own;
    }

    fn snapshot(&self) -> Snapshot<Cells> {
        Snapshot { own: self.cells(), twin: None }
    }

    fn take_rewind_point(&mut self) -> Option<(u32, Snapshot<Cells>)> {
        None
    }

    fn fingerprint(&mut self, salt: u64, _: bool) -> u64 {
        let hash = self.now.points().fold(0, |hash, (x, y)| mix(hash, (x << 8 | y) as u64));
        if salt < 3 { hash % (1 + 2 * salt) } else { hash }
    }
}

impl TrackedWorld for Muddled {
    const SAVED_AS: &'static str = "";

    fn restart(&mut self) -> Result<Reading> {
        self.now = self.start.clone();
        Ok(Reading::first(self.now.population() as u32))
    }

    fn previous_snapshot(&self) -> Snapshot<Cells> {
        unreachable!("it is never saved")
    }

    fn cells(&self) -> Cells {
        self.now.clone()
    }
}

#[test]
fn colliding_fingerprints_change_nothing() {
    for run in 0..400 {
        let plan = plan("B3/S23", Boundary::Torus, (6, 6), run as u32 % 90);
        let plan = without(plan, if run % 3 == 0 { 12 + 16 } else { 12 });
        let start = plan.setup.cells(run).unwrap().into_owned();

        let mut world = Muddled { now: start.clone(), start };
        let mut tracker = Tracker::begin(&plan, 12, None, &mut world).unwrap();
        while !tracker.is_over() {
            let next = Grid::of(&plan.setup.condition).step(&world.now, Rule::LIFE);
            let differs =
                |i: &i64| next.contains((i % 6, i / 6)) != world.now.contains((i % 6, i / 6));
            let activity = (0..36).filter(differs).count() as u32;
            let mut reading = Reading::first(next.population() as u32);
            reading[Quantity::Activity] = activity;
            world.now = next;
            tracker.observe(&plan, reading, &mut world).unwrap();
        }
        assert_eq!(tracker.finish(run), reference::run(&plan, run));
    }
}
