//! Checks the GPU's kernels against the plain reference run, on the machine's first OpenCL device.
//!
//! A program takes seconds to compile, so each is tried with many plans.

use super::*;
use crate::gpu::totals_of;
use crate::life::StartingWorlds;

/// A supervisor that lets `group` runs at a time be summed, from the run `summed_from` on.
struct Summing {
    todo: Range<u64>,
    summed_from: u64,
    group: u64,
    /// Each call's totals, if it had any, and its runs.
    groups: Vec<(Vec<SeriesTotals>, Vec<FinishedRun>)>,
}

impl Supervisor for Summing {
    fn stop(&self) -> &dyn Stop {
        &Never
    }

    fn next_run(&mut self) -> Option<u64> {
        self.todo.next()
    }

    fn finish(&mut self, run: FinishedRun) -> Result<()> {
        self.groups.push((Vec::new(), vec![run]));
        Ok(())
    }

    fn summable_from(&self, run: u64) -> u64 {
        if run < self.summed_from { 0 } else { self.group }
    }

    fn finish_summed(
        &mut self,
        totals: &[SeriesTotals],
        runs: &mut dyn Iterator<Item = FinishedRun>,
    ) -> Result<()> {
        self.groups.push((totals.into(), runs.collect()));
        Ok(())
    }
}

/// What a test has met, so that it can tell whether it tried the hard cases.
#[derive(Debug, Default)]
struct Met {
    settlings: Vec<Option<Settling>>,
    summed_runs: usize,
    counted_groups: usize,
    /// The runs among summed ones that the device left to the CPU.
    undecided_runs: usize,
}

/// Holds some runs on the device against `expected`, with whole series and then with totals.
fn check_against(
    gpu: &Gpu,
    plan: &Plan,
    runs: Range<u64>,
    expected: &dyn Fn(u64) -> FinishedRun,
    met: &mut Met,
) {
    assert!(Workload::of(plan).on(Some(gpu)).is_on_gpu(), "{plan:?}");
    let first = runs.start;
    let expected: Vec<_> = runs.clone().map(expected).collect();
    met.settlings.extend(expected.iter().map(|run| run.settling));
    for (summed_from, group) in [(u64::MAX, 0), (0, 25)] {
        let mut summing = Summing { todo: runs.clone(), summed_from, group, groups: Vec::new() };
        simulate_on(Some(gpu), plan, &mut summing).unwrap();
        let numbers = summing.groups.iter().flat_map(|(_, runs)| runs).map(|run| run.number);
        assert!(numbers.eq(runs.clone()));
        for (totals, runs) in summing.groups {
            let mut summed = Vec::new();
            for mut run in runs {
                let expected = &expected[(run.number - first) as usize];
                met.undecided_runs += usize::from(!totals.is_empty() && !run.is_summed);
                if std::mem::take(&mut run.is_summed) {
                    assert!(
                        plan.needs.series.iter().all(|&one| run.ends(one) == expected.ends(one))
                    );
                    run.series = expected.series.clone();
                    summed
                        .push(FinishedRun { series: run.series.clone(), ..FinishedRun::default() });
                }
                assert_eq!(run.settling, expected.settling, "run {} of {plan:?}", run.number);
                assert!(run == *expected, "run {} of {plan:?}", run.number);
            }
            assert!(summed.is_empty() || totals == totals_of(plan, &summed), "{plan:?}");
            met.summed_runs += summed.len();
            met.counted_groups += usize::from(totals.iter().any(|one| !one.counts.is_empty()));
        }
    }
}

fn check_against_reference(gpu: &Gpu, plan: &Plan, runs: Range<u64>, met: &mut Met) {
    check_against(gpu, plan, runs, &|run| reference::run(plan, run), met);
}

/// Large and long runs are too slow for the reference. The CPU's schedulers are tested against it.
fn check_against_cpu(gpu: &Gpu, plan: &Plan, runs: u64, met: &mut Met) {
    let on_cpu = |run| {
        let mut collector = collect(simulate, plan, run..run + 1);
        collector.finished.remove(&run).unwrap()
    };
    check_against(gpu, plan, 0..runs, &on_cpu, met);
}

#[derive(Debug)]
struct RandomStack(Size);

impl StartingWorlds for RandomStack {
    fn size(&self) -> Size {
        self.0
    }

    fn world(&self, index: u64) -> Result<Vec<u64>> {
        let mut rows = Vec::new();
        let soup = Setup::of_soups(Condition { size: self.0, ..Condition::default() }, 99);
        soup.draw(index, |_, row| rows.extend(row))?;
        Ok(rows)
    }
}

/// Gives a plan a random start, timeline and needs, none of which changes its program.
fn varied(plan: &Plan, longest: u64, seed: u64) -> Plan {
    let mut draws = (0..).map(|index| mix(seed, index));
    let mut draw = |below: u64| draws.next().unwrap() % below;
    let mut condition = plan.setup.condition;
    let Size { width, height } = condition.size;
    let mut size = checked_size(1 + draw(width.into()), 1 + draw(height.into())).unwrap();
    if draw(2) == 0 {
        size = condition.size;
    }
    condition.density = [0.5, 0.5, 0.3, 0.375, 0.0, 1.0, 0.61][draw(7) as usize];
    condition.symmetry = ["C1", "C1", "C1", "C2", "C4", "D2_+", "D2_x", "D4_+", "D4_x", "D8"]
        [draw(10) as usize]
        .parse()
        .unwrap();
    if condition.symmetry.needs_a_square() {
        size = Size { width: size.width.min(size.height), height: size.width.min(size.height) };
    }
    condition.soup = Some(size);
    for chance in
        [&mut condition.synchrony, &mut condition.birth_chance, &mut condition.survival_chance]
    {
        if 0.0 < *chance && *chance < 1.0 {
            *chance = [*chance, 0.1, 0.999][draw(3) as usize];
        }
    }
    if condition.noise > 0.0 {
        condition.noise = [1e-4, 0.01, 0.4, 1.0][draw(4) as usize];
    }
    let mut setup = Setup::of_soups(condition, seed);
    setup.place.x = draw((width - size.width + 1).into()) as i64;
    setup.place.y = draw((height - size.height + 1).into()) as i64;
    setup.start = match draw(5) {
        0 => Start::Stack(Arc::new(RandomStack(size))),
        1 => Start::Pattern(setup.cells(0).unwrap().into_owned()),
        _ => Start::Soup,
    };

    // Rounds end at multiples of 64, and so do the edges of their code.
    let last =
        if draw(3) == 0 { (64 * draw(5) + draw(3)).saturating_sub(1) } else { draw(longest) };
    let last = last.min(longest) as u32;
    let every = [Every::Step(1), Every::Step(1 + draw(70) as u32), Every::Log(1 + draw(9) as u32)];
    let mut quantities = plan.needs.series.clone();
    let mut needs = Needs { squares: draw(2) == 0, settling: draw(6) > 0, ..Needs::default() };
    needs.series_use = [SeriesUse::Sums, SeriesUse::Counts][draw(2) as usize];
    quantities.rotate_left(draw(2) as usize);
    for quantity in quantities {
        // A quantity has a series, a sum, or both.
        let uses = 1 + draw(3);
        needs.series.extend((uses & 1 > 0).then_some(quantity));
        needs.sums.extend((uses & 2 > 0).then(|| (quantity, draw(u64::from(last) + 1) as u32)));
    }
    if last > 0 && draw(3) > 0 {
        needs.add_world(if draw(2) == 0 { last } else { 1 + draw(last.into()) as u32 });
    }
    Plan { setup, timeline: Timeline::new(last, every[draw(3) as usize]), needs, ..plan.clone() }
}

/// A plan for a device that counts the population and, if asked, the activity.
fn gpu_plan(rule: &str, boundary: Boundary, size: (u64, u64), activity: bool) -> Plan {
    let mut plan = without(plan(rule, boundary, size, 1), if activity { 12 } else { 14 });
    plan.needs.worlds.clear();
    plan
}

#[test]
fn small_worlds_settle_as_defined_whatever_is_asked() {
    let Some(gpu) = first_gpu("settling on a GPU") else { return };
    let mut met = Met::default();
    let programs = [
        ("B3/S23", Boundary::Torus, (9, 8), true),
        ("B0136/S0235", Boundary::Dead, (5, 4), false),
        ("B2-a/S12", Boundary::Torus, (3, 19), false),
    ];
    for (rule, boundary, size, activity) in programs {
        let plan = gpu_plan(rule, boundary, size, activity);
        for seed in 0..25 {
            // ChaCha numbers its streams with 64 bits.
            let first = if seed % 5 == 0 { 1 << 33 } else { 0 };
            check_against_reference(&gpu, &varied(&plan, 330, seed), first..first + 12, &mut met);
        }
    }
    let has_period = |least| met.settlings.iter().flatten().any(|found| found.period >= least);
    assert!(has_period(65) && met.settlings.contains(&None), "{met:?}");
    assert!(met.summed_runs > 300 && met.counted_groups > 5, "{met:?}");
}

#[test]
fn a_period_longer_than_the_history_is_still_found() {
    let Some(gpu) = first_gpu("long periods on a GPU") else { return };
    // A glider on this torus has a period of 288, and a history holds 256 readings in these tests.
    let mut plan = gpu_plan("B3/S23", Boundary::Torus, (9, 8), true);
    plan.needs.series_use = SeriesUse::Counts;
    let mut met = Met::default();
    for last in [255, 256, 300, 320, 383, 384, 900] {
        plan.timeline = Timeline::new(last, Every::Step(1));
        plan.needs.worlds = vec![last];
        check_against_cpu(&gpu, &plan, 300, &mut met);
    }
    let gliders = met.settlings.iter().flatten().filter(|found| found.period == 288).count();
    assert!(gliders > 10 && met.undecided_runs >= gliders, "{gliders} {}", met.undecided_runs);
    assert!(met.undecided_runs < 2 * gliders, "the device should decide nearly all other runs");
}

#[test]
fn random_steps_have_the_draws_of_the_reference() {
    let Some(gpu) = first_gpu("random steps on a GPU") else { return };
    let mut met = Met::default();
    // The numbers are the synchrony, the noise, and the chances of a birth and of a survival.
    let programs = [
        (Boundary::Torus, (34, 17), [0.7, 0.0, 1.0, 1.0]),
        (Boundary::Dead, (35, 19), [0.9, 0.01, 0.8, 0.9]),
        (Boundary::Dead, (7, 6), [1.0, 0.0, 0.0, 1.0]),
        (Boundary::Torus, (7, 6), [1.0, 0.0, 1.0, 0.95]),
    ];
    for (boundary, size, [synchrony, noise, birth_chance, survival_chance]) in programs {
        let mut plan = gpu_plan("B3/S23", boundary, size, noise == 0.0);
        let condition = plan.setup.condition;
        plan.setup.condition =
            Condition { synchrony, noise, birth_chance, survival_chance, ..condition };
        for seed in 0..10 {
            check_against_reference(&gpu, &varied(&plan, 70, seed), 0..2, &mut met);
            check_against_cpu(&gpu, &varied(&plan, 400, 100 + seed), 10, &mut met);
        }
    }
    assert!(met.settlings.iter().flatten().any(|found| found.at > 64), "{met:?}");
}

#[test]
fn worlds_of_many_bands_and_words_have_the_cpus_cells() {
    let Some(gpu) = first_gpu("large worlds on a GPU") else { return };
    let programs = [
        ("B3/S23", Boundary::Dead, (100, 100)),
        ("B36/S23", Boundary::Torus, (512, 509)),
        ("B024/S13V", Boundary::Torus, (97, 31)),
        ("B2/S34H", Boundary::Dead, (64, 1)),
    ];
    for (rule, boundary, size) in programs {
        let plan = gpu_plan(rule, boundary, size, false);
        for seed in 0..6 {
            check_against_cpu(&gpu, &varied(&plan, 140, seed), 9, &mut Met::default());
        }
    }
}

#[test]
fn a_device_with_little_memory_takes_the_runs_in_small_batches() {
    let Some(gpu) = first_gpu("small batches on a GPU") else { return };
    gpu.use_less_than(100_000);
    let plan = gpu_plan("B3/S23", Boundary::Torus, (9, 8), true);
    let plan = Plan { timeline: Timeline::new(150, Every::Step(1)), ..plan };
    assert!(Workload::of(&plan).on(Some(&gpu)).unit_size().least_runs < 20);
    check_against_cpu(&gpu, &plan, 100, &mut Met::default());
}

#[test]
fn a_wider_warp_changes_the_layout_and_no_result() {
    let Some(gpu) = first_gpu("a wide warp on a GPU") else { return };
    let mut device = gpu.device().clone();
    device.warp = Some(64);
    let gpu = Gpu::open(&device, 1, u64::MAX).unwrap();
    let plan = gpu_plan("B3/S23", Boundary::Torus, (100, 100), false);
    for seed in 0..3 {
        check_against_cpu(&gpu, &varied(&plan, 140, seed), 20, &mut Met::default());
    }
}

#[test]
fn batches_do_not_shrink_with_threads_that_cannot_step_at_once() {
    let Some(gpu) = first_gpu("the batches of many threads") else { return };
    let runs_in_batch = |threads| {
        let gpu = Gpu::open(gpu.device(), threads, 1 << 20).unwrap();
        let plan = gpu_plan("B3/S23", Boundary::Torus, (9, 8), true);
        Workload::of(&plan).on(Some(&gpu)).unit_size().least_runs
    };
    assert!(runs_in_batch(3) > 100);
    assert_eq!(runs_in_batch(128), runs_in_batch(3));
}
