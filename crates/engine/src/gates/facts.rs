//! The facts about a block of 3x3 cells from which the rules of a family are decided, and the
//! choice of those that one rule needs.

use super::dice::Dice;
use super::gate::{CELLS, Gate, Wire, push, truth_tables};
use crate::life::{Family, Rule, ones};

const NORTH_WEST: Wire = 0;
const NORTH: Wire = 1;
const NORTH_EAST: Wire = 2;
const WEST: Wire = 3;
const CELL: Wire = 4;
const EAST: Wire = 5;
const SOUTH_WEST: Wire = 6;
const SOUTH: Wire = 7;
const SOUTH_EAST: Wire = 8;

/// The inputs of a gate. An expression of these is the gate's table.
const A: u8 = 0xf0;
const B: u8 = 0xcc;
const C: u8 = 0xaa;

const ODD: u8 = A ^ B ^ C;
const MAJORITY: u8 = A & B | A & C | B & C;
const EXACTLY_ONE: u8 = ODD & !MAJORITY;
const EXACTLY_TWO: u8 = MAJORITY & !ODD;

/// A set of facts, with a bit for each.
pub(super) type FactSet = u32;
/// A set of cases, with a bit for each.
pub(super) type Cases = u128;

/// A wire that the search may use.
pub(super) struct Fact {
    pub(super) wire: Wire,
    /// The cases in which the wire is 1.
    pub(super) holds_in: Cases,
    /// A bit for each gate that it takes to compute the wire.
    gates: u128,
}

/// The facts of one rule's family, and what they say about that rule.
pub(super) struct Facts {
    pub(super) gates: Vec<Gate>,
    pub(super) list: Vec<Fact>,
    /// The cases that give life, and those that give death.
    pub(super) outcomes: [Cases; 2],
    /// For each case, the facts that hold in it.
    cases: Vec<FactSet>,
    /// For each case of life with each case of death, the facts that tell the two apart.
    differences: Vec<FactSet>,
}

impl Facts {
    pub(super) fn new(rule: Rule) -> Self {
        let mut gates = Vec::new();
        let mut wires = match rule.family() {
            Family::LifeLike => life_like(&mut gates),
            Family::Isotropic => isotropic(&mut gates),
            Family::VonNeumann => von_neumann(&mut gates),
            Family::Hexagonal => hexagonal(&mut gates),
        };
        wires.push(CELL);

        let tables = truth_tables(&gates);
        let (mut cases, mut outcomes) = (Vec::new(), [0; 2]);
        for block in 0..512 {
            let holds = |wire: Wire| tables[usize::from(wire)][block / 64] >> (block % 64) & 1;
            let facts = wires.iter().rfold(0, |facts, &wire| facts << 1 | holds(wire) as FactSet);
            let case = cases.iter().position(|&known| known == facts).unwrap_or(cases.len());
            cases.extend((case == cases.len()).then_some(facts));
            outcomes[usize::from(!rule.lives(block as u16))] |= 1 << case;
        }
        assert!(cases.len() <= 128 && outcomes[0] & outcomes[1] == 0, "the facts decide the rule");

        let mut needed = vec![0; CELLS];
        for (index, gate) in gates.iter().enumerate() {
            let [a, b, c] = gate.inputs.map(|input| needed[usize::from(input)]);
            needed.push(a | b | c | 1 << index);
        }
        let fact = |(index, &wire): (usize, &Wire)| Fact {
            wire,
            holds_in: cases
                .iter()
                .rfold(0, |all, facts| all << 1 | Cases::from(facts >> index & 1)),
            gates: needed[usize::from(wire)],
        };
        let list = wires.iter().enumerate().map(fact).collect();

        let gives_life = |case: &usize| outcomes[0] >> case & 1 == 1;
        let mut differences = Vec::new();
        for life in (0..cases.len()).filter(gives_life) {
            for death in (0..cases.len()).filter(|case| !gives_life(case)) {
                // Facts that meet a smaller difference also meet this one.
                let difference = cases[life] ^ cases[death];
                if differences.iter().all(|known| known & !difference != 0) {
                    differences.retain(|known| difference & !known != 0);
                    differences.push(difference);
                }
            }
        }
        Self { gates, list, outcomes, cases, differences }
    }

    /// Chooses a cheap set of facts that decides the rule. Each try adds a few facts to the best
    /// set so far, and drops all that it can do without.
    pub(super) fn choose(&self, dice: &mut Dice) -> FactSet {
        let all = (1 << self.list.len()) - 1;
        let mut best = self.thinned(all, 0, dice);
        let mut lowest = self.cost(best);
        for _ in 0..3 * self.list.len() {
            let more = (dice.word() & dice.word()) as FactSet & all & !best;
            let set = self.thinned(best | more, more, dice);
            let cost = self.cost(set);
            if cost <= lowest {
                (best, lowest) = (set, cost);
            }
        }
        // Facts that are computed on the way cost nothing.
        let paid = self.gates_of(best);
        self.list.iter().rfold(0, |set, fact| set << 1 | FactSet::from(fact.gates & !paid == 0))
    }

    /// Drops facts in a random order, those of `last` at the end, while the rest decides the rule.
    fn thinned(&self, mut set: FactSet, last: FactSet, dice: &mut Dice) -> FactSet {
        for mut untried in [set & !last, last] {
            while untried != 0 {
                let rank = dice.below(untried.count_ones() as usize);
                let fact =
                    1 << ones(untried.into()).nth(rank).expect("the rank is below the count");
                untried &= !fact;
                if self.differences.iter().all(|difference| difference & set & !fact != 0) {
                    set &= !fact;
                }
            }
        }
        set
    }

    fn gates_of(&self, set: FactSet) -> u128 {
        ones(set.into()).fold(0, |gates, fact| gates | self.list[fact].gates)
    }

    /// Estimates three times the length of a list that uses these facts. The search takes about a
    /// gate for every three distinct cases of the rarer outcome.
    fn cost(&self, set: FactSet) -> u32 {
        let distinct = |mut rest: Cases| {
            let mut count = 0;
            while rest != 0 {
                let facts = self.cases[rest.trailing_zeros() as usize];
                let alike = |fact: usize| match self.list[fact].holds_in {
                    cases if facts >> fact & 1 == 1 => cases,
                    cases => !cases,
                };
                rest &= !ones(set.into()).fold(Cases::MAX, |cases, fact| cases & alike(fact));
                count += 1;
            }
            count
        };
        let [life, death] = self.outcomes;
        let rarer = if life.count_ones() < death.count_ones() { life } else { death };
        3 * self.gates_of(set).count_ones() + distinct(rarer)
    }
}

/// A full adder, which gives the ones and the twos.
fn add(gates: &mut Vec<Gate>, inputs: [Wire; 3]) -> [Wire; 2] {
    [push(gates, ODD, inputs), push(gates, MAJORITY, inputs)]
}

/// Sums the eight neighbours as far as two wires that are worth one, and three that are worth two.
fn partial_sums(gates: &mut Vec<Gate>) -> ([Wire; 2], [Wire; 3]) {
    let above = add(gates, [NORTH_WEST, NORTH, NORTH_EAST]);
    let below = add(gates, [SOUTH_WEST, SOUTH, SOUTH_EAST]);
    let partial = add(gates, [WEST, EAST, above[0]]);
    ([below[0], partial[0]], [partial[1], below[1], above[1]])
}

/// The list for B3/S23. Its last four gates are the result of binary-banter's SAT search
/// (binary-banter.github.io/game-of-life).
pub(super) fn life() -> Vec<Gate> {
    let mut gates = Vec::new();
    let (ones, twos) = partial_sums(&mut gates);
    let first = push(&mut gates, 0x3e, [ones[0], ones[1], CELL]);
    let second = push(&mut gates, 0x5b, [first, CELL, twos[0]]);
    let third = push(&mut gates, 0x91, [second, twos[1], twos[2]]);
    push(&mut gates, 0x58, [third, first, second]);
    gates
}

fn life_like(gates: &mut Vec<Gate>) -> Vec<Wire> {
    let (ones, twos) = partial_sums(gates);
    let mut facts = [&ones[..], &twos].concat();
    facts.extend(functions_of_count(gates, twos));
    facts
}

fn von_neumann(gates: &mut Vec<Gate>) -> Vec<Wire> {
    let mut facts = vec![NORTH, WEST, EAST, SOUTH];
    facts.extend(functions_of_count(gates, [NORTH, WEST, EAST]));
    facts
}

fn hexagonal(gates: &mut Vec<Gate>) -> Vec<Wire> {
    let upper = functions_of_count(gates, [NORTH_WEST, NORTH, WEST]);
    let mut facts = functions_of_count(gates, [EAST, SOUTH, SOUTH_EAST]).to_vec();
    facts.extend(upper);
    facts
}

/// Three facts about the count of three wires, of which any two give that count.
fn functions_of_count(gates: &mut Vec<Gate>, inputs: [Wire; 3]) -> [Wire; 3] {
    [ODD, MAJORITY, ODD ^ MAJORITY].map(|table| push(gates, table, inputs))
}

/// Facts that no turn or mirror changes, so that each of the 51 arrangements is one case for a dead
/// cell and one for a live cell. Most were found by trying all small circuits.
fn isotropic(gates: &mut Vec<Gate>) -> Vec<Wire> {
    let edges = [NORTH, EAST, SOUTH, WEST];
    let corners = [NORTH_WEST, NORTH_EAST, SOUTH_EAST, SOUTH_WEST];
    let sides = [
        [NORTH_WEST, NORTH, NORTH_EAST],
        [NORTH_EAST, EAST, SOUTH_EAST],
        [SOUTH_WEST, SOUTH, SOUTH_EAST],
        [NORTH_WEST, WEST, SOUTH_WEST],
    ];
    let bends = [
        [WEST, NORTH_WEST, NORTH],
        [NORTH, NORTH_EAST, EAST],
        [EAST, SOUTH_EAST, SOUTH],
        [SOUTH, SOUTH_WEST, WEST],
    ];
    // The digits of the count serve the many rules that are nearly Life-like.
    let ([a, b], twos) = partial_sums(gates);
    let [two, four] = add(gates, twos);
    let carry = push(gates, A & B & C, [a, b, two]);
    let mut facts = vec![
        push(gates, A ^ B, [a, b, b]),
        push(gates, A & B ^ C, [a, b, two]),
        push(gates, A ^ B, [carry, four, four]),
        push(gates, A | B, [carry, four, four]),
    ];
    // The edges and the corners each form a ring of four. A ring has six arrangements, and the
    // first three facts tell them apart in five gates.
    for ring @ [p, q, r, s] in [edges, corners] {
        let (t, u) = (push(gates, EXACTLY_ONE, [p, q, r]), push(gates, 0x6c, [p, q, r]));
        let has_two = push(gates, 0xc2, [s, t, u]);
        let has_one_or_four = push(gates, 0x1c, [s, t, u]);
        let has_opposite = push(gates, 0xda, [q, s, u]);
        let is_mixed = push(gates, 0x7e, [q, s, t]);
        facts.extend([has_two, has_one_or_four, has_opposite, is_mixed]);
        facts.extend([has_adjacent(gates, ring), any(gates, ring)]);
    }
    // These tell how the edges lie to the corners. The first two are enough for any rule.
    let odd_sides = sides.map(|side| push(gates, ODD, side));
    let two_in_bends = bends.map(|bend| push(gates, EXACTLY_TWO, bend));
    let touching = sides.map(|side| push(gates, B & (A | C), side));
    let full_sides = sides.map(|side| push(gates, A & B & C, side));
    let full_bends = bends.map(|bend| push(gates, A & B & C, bend));
    facts.extend([has_adjacent(gates, odd_sides), has_adjacent(gates, two_in_bends)]);
    facts.extend([touching, full_sides, full_bends].map(|ring| any(gates, ring)));
    facts
}

/// Whether two adjacent wires of a ring are 1.
fn has_adjacent(gates: &mut Vec<Gate>, [p, q, r, s]: [Wire; 4]) -> Wire {
    let either = push(gates, A | C, [p, r, r]);
    push(gates, A & (B | C), [either, q, s])
}

fn any(gates: &mut Vec<Gate>, [p, q, r, s]: [Wire; 4]) -> Wire {
    let first_three = push(gates, A | B | C, [p, q, r]);
    push(gates, A | B, [first_three, s, s])
}
