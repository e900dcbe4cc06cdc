//! Checks each run's avalanches (its chain) against the plain reference run.

use super::*;
use crate::census::decode;

const PULSAR: &str = "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401";

fn with_avalanches(plan: Plan, avalanches: u32) -> Plan {
    let sums = vec![(Quantity::Population, 0)];
    let needs = Needs { sums, squares: true, settling: true, avalanches, ..Needs::default() };
    Plan { needs, ..plan }
}

/// Checks the chains on every back end, and when resumed from saves. Gives all their avalanches.
fn check_chains(plan: &Plan, runs: u64) -> Vec<Avalanche> {
    let expected: Vec<_> = (0..runs).map(|run| reference::avalanches(plan, run)).collect();
    let squares: Vec<_> = (0..runs).map(|run| reference::run(plan, run).squares).collect();
    let whole =
        Backend::all().map(|backend| collect(simulate, &Plan { backend, ..plan.clone() }, 0..runs));
    for mut collector in whole.chain([collect_in_pieces(simulate, plan, runs)]) {
        for (run, expected) in (0..).zip(&expected) {
            let found = collector.avalanches.remove(&run).unwrap_or_default();
            assert_eq!(found, *expected, "run {run} of {plan:?}");
            assert_eq!(collector.finished[&run].avalanches.count as usize, expected.len());
            assert_eq!(collector.finished[&run].squares, squares[run as usize]);
        }
    }
    expected.concat()
}

fn periods(avalanches: &[Avalanche]) -> Vec<u32> {
    avalanches.iter().filter_map(|avalanche| Some(avalanche.end?.period)).collect()
}

#[test]
fn avalanches_under_random_rules_are_as_defined() {
    let mut all = Vec::new();
    for index in 0..300 {
        let draw = |below: u64| mix(below, index) % below;
        let (size, boundary) = ((1 + draw(6), 1 + draw(5)), BOUNDED[draw(2) as usize]);
        let plan = plan(&random_rule(index), boundary, size, draw(70) as u32);
        all.extend(check_chains(&with_avalanches(plan, 16), 2));
    }
    assert!(all.iter().any(|avalanche| avalanche.end.is_none()));
    let periods = periods(&all);
    assert!([1, 2, 3, 4, 6].iter().all(|period| periods.contains(period)));
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "the reference takes too long there")]
fn avalanches_cross_tiles_and_the_seams_of_a_torus() {
    let (dead, torus) = (Boundary::Dead, Boundary::Torus);
    for (size, boundary) in [((131, 14), torus), ((14, 129), torus), ((66, 12), dead)] {
        // Denser soups grow for ever around so narrow a torus.
        let mut plan = plan("B3/S23", boundary, size, 400);
        plan.setup.condition.density = 0.15;
        let all = check_chains(&with_avalanches(plan, 14), 4);
        assert!(all.len() >= 10, "{size:?}");
    }
}

/// With a blinker in a tile that sleeps, the world's period is twice the oscillator's.
#[test]
#[cfg_attr(target_family = "wasm", ignore = "the reference takes too long there")]
fn far_oscillators_count_towards_the_period_and_the_size() {
    for (others, period) in [("xs4_33", 3), ("xp2_111", 6)] {
        let cells = |code, at| decode(code).unwrap().into_iter().collect::<Cells>().moved(at);
        let mut start = cells(PULSAR, (58, 1));
        (0..12).for_each(|place| start.add(&cells(others, (132 + 5 * place, 6))));
        let mut plan = plan("B3/S23", Boundary::Dead, (200, 15), 170);
        plan.setup.start = Start::Pattern(start);
        let all = check_chains(&with_avalanches(plan, 5), 4);
        assert!(periods(&all).contains(&period));
    }
}
