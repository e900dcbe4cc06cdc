//! Checks runs that move between tiles and a sheet.

use super::*;
use crate::kernel::CompiledRule;
use crate::sheet::Sheet;

/// A plan that counts only the population, as a sheet needs.
fn for_a_sheet(rule: &str, boundary: Boundary, size: (u64, u64), last: u32) -> Plan {
    without(plan(rule, boundary, size, last), 2 + 4 + 8)
}

#[test]
fn a_sheet_steps_any_shape_as_the_reference_does() {
    let widths = [1, 2, 63, 64, 65, 129, 257, 320, 321];
    let heights = [8, 9, 15, 16, 17, 63, 64, 65, 128, 135, 201];
    for (index, height) in (0..).zip(heights.repeat(3)) {
        let size = (widths[index as usize % widths.len()], height);
        let rule = if index % 3 == 0 { "B3/S23".into() } else { random_rule(index) };
        let plan = for_a_sheet(&rule, BOUNDED[index as usize / 2 % 2], size, 3);
        let (condition, start) = (plan.setup.condition, plan.setup.cells(0).unwrap());
        let (grid, rule) = (Grid::of(&condition), condition.rule);
        let mut worlds = vec![start.into_owned()];
        (0..3).for_each(|generation| worlds.push(grid.step(&worlds[generation], rule)));

        let mut fingerprints = Vec::new();
        for backend in Backend::all() {
            let mut sheet = Sheet::new(backend, grid, CompiledRule::new(rule), &worlds[0]);
            for generation in 1..=3 {
                let population = sheet.step(generation == 3);
                assert_eq!(u64::from(population), worlds[generation].population(), "{plan:?}");
                assert!(sheet.cells() == worlds[generation], "{plan:?}");
                assert!(sheet.previous_cells() == worlds[generation - 1], "{plan:?}");
            }
            let places = (0..6).flat_map(|column| (0..4).map(move |row| (column, row)));
            let stirred = places.filter(|&place| worlds[3].block(place) != worlds[1].block(place));
            assert_eq!(sheet.stirred_tiles(), stirred.count());
            fingerprints.push(sheet.fingerprint(7));
            fingerprints.push(Sheet::new(backend, grid, plan.rule, &worlds[3]).fingerprint(7));
        }
        assert!(fingerprints.iter().all(|&one| one == fingerprints[0]), "{plan:?}");
    }
}

#[test]
fn soups_leave_the_sheet_as_they_calm_down() {
    for boundary in BOUNDED {
        let mut plan = for_a_sheet("B3/S23", boundary, (135, 70), 150);
        plan.setup.condition.density = 0.04;
        assert!(check(&plan, 3).iter().any(Option::is_some));
    }
}

#[test]
fn a_repeat_is_found_across_a_change_of_layout() {
    // The glider keeps its only tile in motion, so it moves to the sheet after generation 0. Its
    // mark from the tiles is the only one that comes back by the last generation.
    let period = 4 * 9 * 8;
    for (last, settling) in [(period - 1, None), (period, Some(Settling { at: 0, period }))] {
        assert_eq!(check(&without(glider(Boundary::Torus, (9, 8), last), 14), 1), [settling]);
    }
    // Here the glider stirs from one tile in four to all of them, so it changes layout again and
    // again.
    let settling = Some(Settling { at: 0, period: 4 * 128 });
    for last in [4 * 128, 600, 1300] {
        assert_eq!(check(&without(glider(Boundary::Torus, (128, 128), last), 14), 1), [settling]);
    }
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "there are no threads")]
fn threads_share_a_sheet() {
    let (on_sheet, in_tiles) = {
        let all = plan("B3/S23", Boundary::Torus, (2200, 2100), 9);
        (without(all.clone(), 14), without(all, 12))
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let shared = pool.install(|| collect(simulate, &on_sheet, 0..1)).finished;
    let expected = collect(simulate, &in_tiles, 0..1).finished;
    assert!(shared[&0].worlds == expected[&0].worlds);
    assert_eq!(shared[&0].series[0], expected[&0].series[0]);
}
