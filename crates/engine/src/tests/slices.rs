//! Checks the stepping of one world in each bit of a vector (slices) against the plain reference
//! run.

use super::*;
use crate::{scheduler, slices};

const ROUNDS: [Simulate; 2] = [
    |plan, supervisor| slices::simulate(plan, 12, supervisor),
    |plan, supervisor| slices::simulate(plan, 36, supervisor),
];

/// Makes a plan that asks for all that slices offer.
fn sliced(rule: &str, boundary: Boundary, size: (u64, u64), last: u32) -> Plan {
    let mut plan = without(plan(rule, boundary, size, last), 14);
    plan.needs.worlds = (last > 0).then_some(last).into_iter().collect();
    plan
}

fn assert_as_expected(collector: &Collector, expected: &[FinishedRun], plan: &Plan) {
    assert_eq!(collector.finished.len(), expected.len());
    for (run, expected) in collector.finished.values().zip(expected) {
        assert_eq!(run, expected, "{plan:?}");
    }
}

fn check_slices(plan: &Plan, runs: u64) -> Vec<Option<Settling>> {
    let expected: Vec<_> = (0..runs).map(|run| reference::run(plan, run)).collect();
    for (backend, scheduler) in Backend::all().flat_map(|backend| ROUNDS.map(|r| (backend, r))) {
        let plan = Plan { backend, ..plan.clone() };
        assert_as_expected(&collect(scheduler, &plan, 0..runs), &expected, &plan);
    }
    expected.into_iter().map(|run| run.settling).collect()
}

#[test]
fn run_counts_around_every_boundary() {
    let plan = sliced("B3/S23", Boundary::Dead, (7, 6), 30);
    let expected: Vec<_> = (0..1025).map(|run| reference::run(&plan, run)).collect();
    for runs in [1, 63, 64, 65, 127, 128, 129, 255, 256, 257, 511, 512, 513, 1025] {
        for backend in Backend::all() {
            let plan = Plan { backend, ..plan.clone() };
            for scheduler in [ROUNDS[0], simulate] {
                let collector = collect(scheduler, &plan, 0..runs);
                assert_as_expected(&collector, &expected[..runs as usize], &plan);
            }
        }
    }
}

#[test]
fn sizes_around_the_counter_and_the_words() {
    for side in [1, 2, 3, 4, 5, 15, 16, 17, 19, 31, 32, 33, 61, 62, 63, 64, 65, 127, 128, 129] {
        for (boundary, size) in BOUNDED.into_iter().flat_map(|b| [(b, (side, 3)), (b, (2, side))]) {
            check_slices(&sliced("B3/S23", boundary, size, 7), 3);
            check_slices(&sliced(&random_rule(side), boundary, size, 7), 3);
        }
    }
}

#[test]
fn a_full_world_uses_every_digit_of_the_counter() {
    let mut plan = sliced("B3/S012345678", Boundary::Torus, (181, 182), 1);
    plan.setup.condition.density = 1.0;
    check_slices(&plan, 1);
}

#[test]
fn random_rules_settle_as_defined() {
    let mut periods = Vec::new();
    for index in 0..250 {
        let draw = |below: u64| mix(below, index) % below;
        let (size, last) =
            ((1 + draw(7), 1 + draw(6)), draw(if index % 8 == 0 { 700 } else { 70 }));
        let mut plan = sliced(&random_rule(index), BOUNDED[draw(2) as usize], size, last as u32);
        let every = [Every::Step(1), Every::Step(1 + draw(19) as u32), Every::Log(5)];
        plan.timeline = Timeline::new(last as u32, every[draw(3) as usize]);
        plan.needs.worlds =
            Some((last * draw(5) / 4) as u32).filter(|&at| at > 0).into_iter().collect();
        periods.extend(check_slices(&plan, 12).into_iter().flatten().map(|found| found.period));
    }
    assert!([1, 2, 3, 4, 6, 12].iter().all(|period| periods.contains(period)));
}

/// Most of these tori die at once, so a glider holds up the queue. Slices are used again and again.
#[test]
fn runs_that_hold_up_the_others_go_to_lanes() {
    for (last, worlds) in [(140, vec![]), (400, vec![1])] {
        let mut plan = sliced("B3/S23", Boundary::Torus, (6, 6), last);
        plan.needs.worlds = worlds;
        // Lanes stand in for the reference, which is too slow for 6000 runs.
        let expected: Vec<_> =
            collect(lanes::simulate, &plan, 0..6000).finished.into_values().collect();
        assert!(expected.iter().any(|run| run.settling.is_some_and(|found| found.period == 24)));
        for backend in Backend::all() {
            let plan = Plan { backend, ..plan.clone() };
            assert_as_expected(&collect(ROUNDS[0], &plan, 0..6000), &expected, &plan);
        }
    }
}

#[test]
fn a_period_that_ends_on_the_last_generation_counts() {
    for (last, settling) in [(139, None), (140, Some(Settling { at: 0, period: 140 }))] {
        let mut plan = without(glider(Boundary::Torus, (7, 5), last), 14);
        plan.needs.worlds.clear();
        assert_eq!(check_slices(&plan, 1), [settling]);
    }
}

#[test]
fn a_stop_hands_over_only_whole_runs() {
    let plan = sliced("B3/S23", Boundary::Dead, (12, 12), 100);
    let expected: Vec<_> = (0..60).map(|run| reference::run(&plan, run)).collect();
    assert_as_expected(&collect_in_pieces(ROUNDS[0], &plan, 60), &expected, &plan);
}

#[test]
fn narrow_worlds_whose_carries_pass_the_counter_are_left_to_lanes() {
    let fits = |size| {
        let plan = sliced("B3/S23", Boundary::Torus, size, 1);
        let portable = Backend::new(Engine::Portable).unwrap();
        slices::fits(&Plan { backend: portable, ..plan }.outline())
    };
    assert!(fits((49, 1023)) && !fits((49, 1024)));
    check_slices(&sliced("B3/S23", Boundary::Torus, (49, 1023), 1), 1);
}

#[test]
fn slices_are_chosen_for_many_runs_with_short_periods() {
    let plan = sliced("B3/S23", Boundary::Torus, (20, 20), 2000);
    let round = |period, runs| {
        scheduler::round_of_slices(&plan, &[Some(Settling { at: 200, period })], runs)
    };
    // Whether runs are few depends on how many slices they would leave idle.
    let few = slices::count(plan.backend) as u64 / 25;
    assert_eq!([round(2, 10_000), round(2, few), round(4, 10_000)], [Some(24), None, None]);
}

/// Notes the most finished runs that ever waited for an earlier one.
struct Overtaking {
    collector: Collector,
    first_unfinished: u64,
    most: usize,
}

impl Supervisor for Overtaking {
    fn stop(&self) -> &dyn Stop {
        &Never
    }

    fn next_run(&mut self) -> Option<u64> {
        self.collector.next_run()
    }

    fn poll(&mut self, steps: u32) -> Result<Order> {
        self.collector.poll(steps)
    }

    fn finish(&mut self, run: FinishedRun) -> Result<()> {
        self.collector.finish(run)?;
        while self.collector.finished.remove(&self.first_unfinished).is_some() {
            self.first_unfinished += 1;
        }
        self.most = self.most.max(self.collector.finished.len());
        Ok(())
    }
}

#[test]
fn no_more_runs_overtake_another_than_the_workload_says() {
    // In so small a world with dead edges, hardly any run needs a lane, so each waits for long.
    for (backend, last) in Backend::all().flat_map(|backend| [(backend, 400), (backend, 10_000)]) {
        let plan = Plan { backend, ..sliced("B3/S23", Boundary::Dead, (12, 12), last) };
        let collector = Collector { todo: (0..5000).rev().collect(), ..Collector::default() };
        let mut overtaking = Overtaking { collector, first_unfinished: 0, most: 0 };
        slices::simulate(&plan, 12, &mut overtaking).unwrap();
        let allowed = slices::most_waiting(&plan.outline());
        assert_eq!(overtaking.first_unfinished, 5000);
        assert!((allowed / 2..=allowed).contains(&overtaking.most), "{} {plan:?}", overtaking.most);
        assert!(allowed <= Workload::of(&plan).most_waiting());
    }
}
