//! Checks each way of stepping worlds (scheduler) against the plain reference run, for everything
//! that the scheduler says it offers.

use std::sync::Arc;

use super::*;
use crate::feature::Feature;
use crate::scheduler::Scheduler;

const ALL_SCHEDULERS: [Scheduler; 5] =
    [Scheduler::Gpu, Scheduler::Slices, Scheduler::Lanes, Scheduler::Plane, Scheduler::Tiles];
const RUNS: u64 = 5;

/// The features that can go with any boundary.
fn features() -> impl Iterator<Item = Feature> {
    use Feature::*;
    let others = [Synchrony, Noise, Chances, Squares, Settling, OneWorld, AnyWorlds, SettledWorld];
    others.into_iter().chain(Quantity::ALL.map(Count))
}

/// The schedulers that this machine can run, each with the device that it needs.
fn schedulers(test: &str) -> Vec<(Scheduler, Option<Arc<Gpu>>)> {
    let with_device = |scheduler| match scheduler {
        Scheduler::Gpu => Some((scheduler, Some(gpu::first_gpu(test)?))),
        _ => Some((scheduler, None)),
    };
    ALL_SCHEDULERS.into_iter().filter_map(with_device).collect()
}

fn add_sum(needs: &mut Needs, quantity: Quantity, first: u32) {
    if !needs.sums.contains(&(quantity, first)) {
        needs.sums.push((quantity, first));
    }
}

fn ask_for(plan: &mut Plan, feature: Feature) {
    let (condition, needs, last) = (&mut plan.setup.condition, &mut plan.needs, plan.timeline.last);
    match feature {
        Feature::Boundary(boundary) => condition.boundary = boundary,
        Feature::Synchrony => condition.synchrony = 0.8,
        Feature::Noise => condition.noise = 0.02,
        Feature::Chances => (condition.birth_chance, condition.survival_chance) = (0.9, 0.97),
        Feature::Count(quantity) => {
            needs.add_series(quantity, SeriesUse::Whole);
            add_sum(needs, quantity, last / 3);
        }
        Feature::Squares => {
            add_sum(needs, Quantity::Population, last / 3);
            needs.squares = true;
        }
        Feature::Settling => needs.settling = true,
        Feature::OneWorld => needs.add_world(last - 7),
        Feature::AnyWorlds => [0, 9, last].into_iter().for_each(|at| needs.add_world(at)),
        Feature::SettledWorld => (needs.settling, needs.avalanches) = (true, 1),
    }
}

/// A small plan that asks for these features and nothing else.
fn plan_with(rule: &str, features: &[Feature]) -> Plan {
    // On the plane, settling takes 240 generations to show.
    let mut plan = Plan { needs: Needs::default(), ..plan(rule, Boundary::Dead, (7, 6), 280) };
    features.iter().for_each(|&feature| ask_for(&mut plan, feature));
    plan
}

/// Whether an experiment can ask for these together.
fn go_together(features: &[Feature]) -> bool {
    let has = |feature| features.contains(&feature);
    let others = [Feature::Boundary(Boundary::Plane), Feature::SettledWorld].map(has);
    let has_random_steps =
        [Feature::Synchrony, Feature::Noise, Feature::Chances].into_iter().any(has);
    others.into_iter().chain([has_random_steps]).filter(|&is_there| is_there).count() <= 1
}

/// Lists the sets of features to test: each one alone, and each with all others that the scheduler
/// offers and that can go with it.
fn cases(scheduler: Scheduler, boundary: Boundary) -> Vec<Vec<Feature>> {
    let offered = || features().filter(move |&feature| scheduler.offers(feature));
    let mut cases = Vec::new();
    for first in offered() {
        let mut features = vec![Feature::Boundary(boundary), first];
        cases.push(features.clone());
        for other in offered().filter(|&other| other != first) {
            features.push(other);
            if !go_together(&features) {
                features.pop();
            }
        }
        cases.push(features);
    }
    cases.retain(|features| go_together(features));
    cases
}

#[test]
fn each_scheduler_gives_the_reference_for_all_that_it_offers() {
    for (scheduler, gpu) in schedulers("all that a GPU offers") {
        let boundaries = [Boundary::Dead, Boundary::Torus, Boundary::Plane].into_iter();
        let boundaries = boundaries.filter(|&one| scheduler.offers(Feature::Boundary(one)));
        let all_cases: Vec<_> =
            boundaries.flat_map(|boundary| cases(scheduler, boundary)).collect();
        assert!(!all_cases.is_empty());
        // Life has a circuit of its own, and two of the others are interpreted. All stay small on
        // the plane.
        let rules = ["B3/S23", "B36/S125", "B3/S2-i34q", "B3/S23", "B2/S34H"];
        for (features, rule) in all_cases.iter().zip(rules.iter().cycle()) {
            // A GPU compiles a program for each rule, so its own tests try the others.
            let plan =
                plan_with(if gpu.is_some() { "B3/S23" } else { rule }, features).on(gpu.as_ref());
            assert!(scheduler.supports(&plan.workload()), "{scheduler:?} with {features:?}");
            let expected: Vec<_> = (0..RUNS).map(|run| reference::run(&plan, run)).collect();
            for backend in Backend::all() {
                let mut collector = Collector { todo: (0..RUNS).collect(), ..Collector::default() };
                scheduler.simulate(&Plan { backend, ..plan.clone() }, &mut collector).unwrap();
                let runs: Vec<_> = collector.finished.into_values().collect();
                assert!(runs == expected, "{scheduler:?} on {backend:?} with {features:?}");
            }
        }
    }
}

#[test]
fn a_scheduler_declines_what_it_does_not_offer() {
    let boundaries = [Boundary::Dead, Boundary::Torus, Boundary::Plane].map(Feature::Boundary);
    for (scheduler, gpu) in schedulers("what a GPU declines") {
        for (boundary, feature) in boundaries.iter().flat_map(|&b| features().map(move |f| (b, f)))
        {
            let plan = plan_with("B3/S23", &[boundary, feature]).on(gpu.as_ref());
            let is_offered = scheduler.offers(boundary) && scheduler.offers(feature);
            assert_eq!(
                scheduler.supports(&plan.workload()),
                is_offered,
                "{scheduler:?} {feature:?}"
            );
        }
    }
}
