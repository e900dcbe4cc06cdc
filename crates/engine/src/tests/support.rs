//! Checks each way of stepping worlds (scheduler) against the plain reference run, for everything
//! that the scheduler says it offers.

use super::*;
use crate::feature::Feature;
use crate::scheduler::Scheduler;

const RUNS: u64 = 5;

/// The features that can go with any boundary.
fn features() -> impl Iterator<Item = Feature> {
    use Feature::*;
    let others = [Synchrony, Noise, Chances, Squares, Settling, OneWorld, AnyWorlds, SettledWorld];
    others.into_iter().chain(Quantity::ALL.map(Count))
}

/// One of the CPU's schedulers, or a GPU.
#[derive(Debug)]
enum AnyScheduler {
    Cpu(Scheduler),
    Gpu(Arc<Gpu>),
}

impl AnyScheduler {
    fn offers(&self, feature: Feature) -> bool {
        match self {
            Self::Cpu(scheduler) => scheduler.offers(feature),
            Self::Gpu(_) => Obstacle::in_feature(feature).is_none(),
        }
    }

    fn supports(&self, plan: &Plan) -> bool {
        match self {
            Self::Cpu(scheduler) => scheduler.supports(&plan.outline()),
            Self::Gpu(gpu) => Workload::of(plan).on(Some(gpu)).is_on_gpu(),
        }
    }

    fn simulate(&self, plan: &Plan, supervisor: &mut dyn Supervisor) -> Result<()> {
        match self {
            Self::Cpu(scheduler) => scheduler.simulate(plan, supervisor),
            Self::Gpu(gpu) => gpu.simulate(plan, supervisor),
        }
    }
}

/// The schedulers that this machine can run.
fn schedulers(test: &str) -> impl Iterator<Item = AnyScheduler> {
    let on_cpu = [Scheduler::Slices, Scheduler::Lanes, Scheduler::Plane, Scheduler::Tiles];
    first_gpu(test).map(AnyScheduler::Gpu).into_iter().chain(on_cpu.map(AnyScheduler::Cpu))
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
fn cases(scheduler: &AnyScheduler, boundary: Boundary) -> Vec<Vec<Feature>> {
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
    for scheduler in schedulers("all that a GPU offers") {
        let boundaries = [Boundary::Dead, Boundary::Torus, Boundary::Plane].into_iter();
        let boundaries = boundaries.filter(|&one| scheduler.offers(Feature::Boundary(one)));
        let all_cases: Vec<_> =
            boundaries.flat_map(|boundary| cases(&scheduler, boundary)).collect();
        assert!(!all_cases.is_empty());
        // Life has a circuit of its own, and two of the others are interpreted. All stay small on
        // the plane.
        let rules = ["B3/S23", "B36/S125", "B3/S2-i34q", "B3/S23", "B2/S34H"];
        for (features, rule) in all_cases.iter().zip(rules.iter().cycle()) {
            // A GPU compiles a program for each rule, so its own tests try the others.
            let plan = plan_with(
                if matches!(scheduler, AnyScheduler::Gpu(_)) { "B3/S23" } else { rule },
                features,
            );
            assert!(scheduler.supports(&plan), "{scheduler:?} with {features:?}");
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
    for scheduler in schedulers("what a GPU declines") {
        for (boundary, feature) in boundaries.iter().flat_map(|&b| features().map(move |f| (b, f)))
        {
            let plan = plan_with("B3/S23", &[boundary, feature]);
            let is_offered = scheduler.offers(boundary) && scheduler.offers(feature);
            assert_eq!(scheduler.supports(&plan), is_offered, "{scheduler:?} {feature:?}");
        }
    }
}
