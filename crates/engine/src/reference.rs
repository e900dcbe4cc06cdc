//! A whole run by the plain definitions, written to be read. Every fast path is tested against it.

use std::collections::{BTreeSet, HashMap};

use rand_chacha::rand_core::Rng;

use crate::life::{Boundary, Cells, Decision, Grid, Point};
use crate::plan::{Avalanche, AvalancheEnd, FinishedRun, Plan, Settling};
use crate::quantity::Quantity;
use crate::squares::Squares;

type Generation = BTreeSet<Point>;

/// The generations of a world up to two past the run's end, and what the rule would make of each.
struct Trajectory {
    worlds: Vec<Generation>,
    by_the_rule: Vec<Generation>,
}

fn trajectory(plan: &Plan, run: u64, start: Cells) -> Trajectory {
    let condition = plan.setup.condition;
    let width = i64::from(condition.size.width);
    let mut chance = plan.setup.chance(run, 0);
    let mut world = start;
    let mut trajectory = Trajectory { worlds: Vec::new(), by_the_rule: Vec::new() };
    for _ in 0..=plan.timeline.last + 2 {
        let mut next = Grid::of(&condition).step(&world, condition.rule);
        let now: Generation = world.points().collect();
        let by_the_rule: Generation = next.points().collect();
        if let Some(draws) = chance.as_mut().map(|chance| chance.next_step()) {
            let is_alive_next = |cell: &&Point| {
                let succeeds =
                    |decision| draws.succeeds(decision, (cell.1 * width + cell.0) as u64);
                let is_alive = now.contains(cell);
                let event = if is_alive { Decision::Survival } else { Decision::Birth };
                let new_state = by_the_rule.contains(cell) && succeeds(event);
                if succeeds(Decision::Synchrony) { new_state } else { is_alive }
            };
            next = now.union(&by_the_rule).filter(is_alive_next).copied().collect();
            for cell in draws.flips() {
                next.flip((cell as i64 % width, cell as i64 / width));
            }
        }
        trajectory.worlds.push(now);
        trajectory.by_the_rule.push(by_the_rule);
        world = next;
    }
    trajectory
}

/// Gives the generation at which a run settles and its period, or None if it does not settle.
fn settling(
    plan: &Plan,
    Trajectory { worlds, by_the_rule }: &Trajectory,
) -> Option<(usize, usize)> {
    let (condition, last) = (plan.setup.condition, plan.timeline.last as usize);
    if condition.noise > 0.0 {
        None
    } else if condition.has_random_steps() {
        let is_still = |now: &Generation, next: &Generation| {
            let has_deaths = !now.is_subset(next);
            let has_births = !next.is_subset(now) && condition.birth_chance > 0.0;
            let has_unsure_survivals = !now.is_disjoint(next) && condition.survival_chance < 1.0;
            !(has_deaths || has_births || has_unsure_survivals)
        };
        (0..=last).find(|&t| is_still(&worlds[t], &by_the_rule[t])).map(|t| (t, 1))
    } else if condition.boundary == Boundary::Plane {
        let starts = 0..(last + 2).saturating_sub(240);
        let mut candidates = starts.flat_map(|t| (1..=60).map(move |period| (t, period)));
        candidates.find(|&(t, p)| (t..=last - p).all(|g| worlds[g].len() == worlds[g + p].len()))
    } else {
        let mut seen = HashMap::new();
        (0..=last).find_map(|g| seen.insert(&worlds[g], g).map(|t| (t, g - t)))
    }
}

pub(crate) fn avalanches(plan: &Plan, run: u64) -> Vec<Avalanche> {
    let grid = Grid::of(&plan.setup.condition);
    let first = trajectory(plan, run, plan.setup.cells(run).unwrap().into_owned());
    let mut settled = settling(plan, &first).map(|(t, _)| first.worlds[t].clone());
    let (mut draws, mut avalanches) = (plan.setup.flips(run, 0), Vec::new());
    while let Some(world) = settled.take().filter(|world| !world.is_empty())
        && avalanches.len() < plan.needs.avalanches as usize
    {
        let near = world.iter().flat_map(|&cell| grid.neighbours(cell).chain([cell]));
        let in_reading_order: BTreeSet<Point> = near.map(|(x, y)| (y, x)).collect();
        let index = (u128::from(draws.next_u64()) * in_reading_order.len() as u128) >> 64;
        let &(y, x) = in_reading_order.iter().nth(index as usize).unwrap();

        let mut flipped: Cells = world.into_iter().collect();
        flipped.flip((x, y));
        let after = trajectory(plan, run, flipped);
        let unrest = |t: usize| after.worlds[t].symmetric_difference(&after.worlds[t + 2]).count();
        let end = settling(plan, &after).map(|(t, p)| AvalancheEnd {
            duration: t as u32,
            size: (0..t).map(unrest).sum::<usize>() as u64,
            period: p as u32,
            population: after.worlds[t].len() as u32,
        });
        settled = end.map(|end| after.worlds[end.duration as usize].clone());
        avalanches.push(Avalanche { flip: (x as u32, y as u32), end });
    }
    avalanches
}

pub(crate) fn run(plan: &Plan, number: u64) -> FinishedRun {
    let mut start = plan.setup.cells(number).unwrap().into_owned();
    let own = trajectory(plan, number, start.clone());
    start.flip(plan.setup.twin_cell());
    let twin = plan.has_twin().then(|| trajectory(plan, number, start));

    let value = |quantity: Quantity, generation: u32| {
        let t = generation as usize;
        let differing = |other: &Generation| own.worlds[t].symmetric_difference(other).count();
        let cells = match quantity {
            Quantity::Population => own.worlds[t].len(),
            Quantity::Activity => differing(&own.by_the_rule[t]),
            Quantity::Unrest => differing(&own.worlds[t + 2]),
            Quantity::Damage => differing(&twin.as_ref().unwrap().worlds[t]),
        };
        cells as u32
    };

    let squares = Squares::new(plan.needs.squares);
    let mut run = FinishedRun { number, squares, ..FinishedRun::default() };
    for &quantity in &plan.needs.series {
        run.series[quantity as usize] =
            plan.timeline.recorded().map(|generation| value(quantity, generation)).collect();
    }
    for &(quantity, first) in &plan.needs.sums {
        let values: Vec<_> = (first..=plan.timeline.last).map(|at| value(quantity, at)).collect();
        run.sums[quantity as usize] = values.iter().map(|&value| u64::from(value)).sum();
        if let Some(squares) = run.squares.of_mut(quantity) {
            *squares = values.iter().map(|&value| u128::from(value).pow(2)).sum();
        }
    }
    for &generation in &plan.needs.worlds {
        run.worlds.push(own.worlds[generation as usize].iter().copied().collect());
    }
    if plan.needs.settling {
        let found = settling(plan, &own);
        run.settling = found.map(|(t, p)| Settling { at: t as u32, period: p as u32 });
    }
    if plan.needs.avalanches > 0 {
        run.settled_world =
            run.settling.map(|found| own.worlds[found.at as usize].iter().copied().collect());
    }
    run
}
