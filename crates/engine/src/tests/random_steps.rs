//! Checks births and survivals that may fail, and the list through which all draws are made.

use super::*;
use crate::life::mix;
use crate::vector::{Task, Vector};

fn with_chances(mut plan: Plan, [birth, survival, synchrony, noise]: [f64; 4]) -> Plan {
    let condition = &mut plan.setup.condition;
    (condition.birth_chance, condition.survival_chance) = (birth, survival);
    (condition.synchrony, condition.noise) = (synchrony, noise);
    plan
}

#[test]
fn chances_do_not_depend_on_the_layout() {
    let all_chances = [
        [0.8, 1.0, 1.0, 0.0],
        [1.0, 0.95, 1.0, 0.0],
        [0.0, 0.0, 1.0, 0.01],
        [0.7, 0.9, 0.6, 0.0],
        [0.9, 0.5, 0.9, 0.1],
    ];
    for chances in all_chances {
        for (size, boundary) in [((131, 3), BOUNDED[1]), ((3, 70), BOUNDED[0])] {
            check(&with_chances(plan("B3/S23", boundary, size, 20), chances), 5);
        }
    }
}

/// Every cell changes in every step, so the list fills up, and no entry leaves it for many passes.
#[test]
fn a_full_list_loses_no_draw() {
    for size in [(200, 70), (64, 300)] {
        let mut plan = plan("B012345678/S", Boundary::Torus, size, 1);
        plan.setup.condition.density = 0.0;
        check(&with_chances(plan, [0.5, 1.0, 0.1, 0.0]), 2);
    }
}

#[test]
fn tiles_in_several_groups_get_their_own_draws() {
    check(&with_chances(plan("B3/S23", Boundary::Dead, (4200, 2), 3), [0.9, 0.9, 0.9, 0.01]), 1);
}

#[test]
fn a_world_settles_once_no_cell_can_change() {
    for (chances, may_hold_cells) in [
        ([0.7, 1.0, 1.0, 0.0], true),
        ([0.0, 1.0, 0.8, 0.0], true),
        ([1.0, 0.7, 1.0, 0.0], false),
        ([0.0, 0.9, 0.5, 0.0], false),
    ] {
        let plan = with_chances(plan("B3/S23", Boundary::Dead, (7, 7), 60), chances);
        assert!(check(&plan, 12).iter().any(Option::is_some), "{chances:?}");
        let runs = (0..12).map(|run| reference::run(&plan, run));
        let mut settled = runs.filter(|run| run.settling.is_some());
        let holds_cells = settled.any(|run| run.series(Quantity::Population).last() != Some(&0));
        assert_eq!(holds_cells, may_hold_cells, "{chances:?}");
    }
}

#[test]
fn births_that_cannot_happen_do_not_keep_a_world_from_settling() {
    for (birth, settling) in [(0.0, Some(Settling { at: 0, period: 1 })), (1e-30, None)] {
        let mut plan = plan("B0/S", Boundary::Dead, (5, 5), 10);
        plan.setup.condition.density = 0.0;
        assert_eq!(check(&with_chances(plan, [birth, 0.5, 1.0, 0.0]), 1), [settling]);
    }
}

/// Checks the vector operations behind the draws, on words that runs would hardly ever meet.
struct EdgeCases;

impl Task for EdgeCases {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let words = [0, 1, (1 << 32) - 1, 1 << 32, (1 << 63) - 1, 1 << 63, u64::MAX, mix(1, 2)];
        let lanes_where = |holds: &dyn Fn(usize) -> bool| {
            (0..V::LANES).filter(|&lane| holds(lane)).map(|lane| 1 << lane).sum::<u8>()
        };
        let twice = [words, words].concat();
        for these in twice.windows(V::LANES) {
            let vector = V::load(these);
            assert_eq!(vector.low_half_is_set(), lanes_where(&|lane| these[lane] as u32 != 0));
            for other in words {
                let products: Vec<_> = these.iter().map(|word| word.wrapping_mul(other)).collect();
                assert_eq!(vector.multiply(V::splat(other)).lanes(), products);
                let expected = lanes_where(&|lane| these[lane] >= other);
                assert_eq!(vector.is_at_least(V::splat(other)), expected);
            }
        }
        for chosen in 0..=lanes_where(&|_| true) {
            let mut packed = [7; 9];
            V::load(&words).pack(chosen, &mut packed);
            let lanes = (0..V::LANES).filter(|lane| chosen >> lane & 1 == 1);
            assert!(packed.starts_with(&lanes.map(|lane| words[lane]).collect::<Vec<_>>()));
            assert_eq!(packed[V::LANES], 7);
        }
    }
}

#[test]
fn every_back_end_multiplies_compares_and_packs_exactly() {
    Backend::all().for_each(|backend| backend.run(EdgeCases));
}
