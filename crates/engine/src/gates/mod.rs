//! Compiles any rule to a short list of gates with three inputs each.
//!
//! The list has two parts. The first is fixed for each family of rules, and computes a few facts
//! about a block of 3x3 cells, such as the digits of its count (`facts`). Blocks with the same
//! facts are one case, and no family has more than 128 cases. The second part is found by a search
//! (`search`), and tells the cases that give life from the others. A rule pays only for the facts
//! that it needs.
//!
//! The choice of facts and the search are both tried several times, and the shortest list is kept.
//! Their draws are seeded, so a rule always gets the same list.

mod facts;
mod search;

use self::facts::Facts;
use self::search::Search;
use crate::life::{Family, Rule, mix};

/// The number of a signal. The wires 0 to 8 are the cells of a 3x3 block in reading order, and
/// wire 9 + i is the result of gate i.
pub(crate) type Wire = u8;

/// The number of wires that are cells.
pub(crate) const CELLS: usize = 9;

/// Any function of three wires.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Gate {
    /// The result for the inputs a, b and c is bit 4a + 2b + c.
    pub(crate) table: u8,
    pub(crate) inputs: [Wire; 3],
}

impl Gate {
    /// Computes the gate for 64 values of its inputs at once.
    pub(crate) fn apply(self, [a, b, c]: [u64; 3]) -> u64 {
        let choose = |input: u64, low: u64, high: u64| low & !input | high & input;
        let bit = |index: u8| 0u64.wrapping_sub(u64::from(self.table >> index & 1));
        let by_c = |index| choose(c, bit(index), bit(index + 1));
        choose(a, choose(b, by_c(0), by_c(2)), choose(b, by_c(4), by_c(6)))
    }
}

/// A rule as a list of gates, each of which reads only earlier wires.
///
/// Where the rows above and below a cell are summed, both get the same two gates, with the inputs
/// west, cell and east. So a compiler can share those gates between the rows of a world.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Gates(Vec<Gate>);

impl Gates {
    /// Compiles a rule, which takes a few milliseconds.
    pub(crate) fn new(rule: Rule) -> Self {
        if rule == Rule::LIFE {
            return Self(facts::life());
        }
        let facts = Facts::new(rule);
        // The fewer the cases, the quicker a search is, and the more a single gate counts.
        let (choices, searches) = match rule.family() {
            Family::Isotropic => (3, 6),
            Family::LifeLike => (4, 96),
            Family::VonNeumann | Family::Hexagonal => (4, 32),
        };
        let mut dice = Dice(0);
        let mut shortest: Option<Self> = None;
        for _ in 0..choices {
            let chosen = facts.choose(&mut dice);
            for _ in 0..searches {
                let gates = Self::without_unused(Search::new(&facts, chosen, &mut dice).finish());
                if shortest.as_ref().is_none_or(|shortest| gates.0.len() < shortest.0.len()) {
                    shortest = Some(gates);
                }
            }
        }
        shortest.expect("there was a search")
    }

    /// The gates in order. There is at least one.
    pub(crate) fn list(&self) -> &[Gate] {
        &self.0
    }

    /// The wire that has the cell's next state, which is that of the last gate.
    pub(crate) fn output(&self) -> Wire {
        (CELLS + self.0.len() - 1) as Wire
    }

    /// Keeps the gates on which the output depends. Each comes just before the first gate that
    /// needs it, so that few results wait at any time.
    fn without_unused((all, output): (Vec<Gate>, Wire)) -> Self {
        fn keep(wire: Wire, all: &[Gate], kept: &mut Vec<Gate>, new: &mut [Wire; 256]) -> Wire {
            let Some(index) = usize::from(wire).checked_sub(CELLS) else { return wire };
            if new[index] == 0 {
                let inputs = all[index].inputs.map(|input| keep(input, all, kept, new));
                new[index] = (CELLS + kept.len()) as Wire;
                kept.push(Gate { inputs, ..all[index] });
            }
            new[index]
        }
        let mut kept = Vec::new();
        keep(output, &all, &mut kept, &mut [0; 256]);
        Self(kept)
    }
}

/// Appends a gate to a list that does not have it yet, and gives its wire.
fn push(gates: &mut Vec<Gate>, table: u8, inputs: [Wire; 3]) -> Wire {
    let gate = Gate { table, inputs };
    let index = gates.iter().position(|&known| known == gate).unwrap_or(gates.len());
    gates.extend((index == gates.len()).then_some(gate));
    Wire::try_from(CELLS + index).expect("128 cases need far fewer gates")
}

/// The seeded draws of a search.
struct Dice(u64);

impl Dice {
    fn word(&mut self) -> u64 {
        self.0 += 1;
        mix(0, self.0)
    }

    fn below(&mut self, end: usize) -> usize {
        (((self.word() >> 32) * end as u64) >> 32) as usize
    }
}

/// The value of each wire for all 512 blocks, with a bit for each block.
pub(crate) fn truth_tables(gates: &[Gate]) -> Vec<[u64; 8]> {
    let mut wires = vec![[0; 8]; CELLS];
    for (cell, table) in wires.iter_mut().enumerate() {
        for block in 0..512 {
            table[block / 64] |= (block as u64 >> cell & 1) << (block % 64);
        }
    }
    for gate in gates {
        let [a, b, c] = gate.inputs.map(|input| wires[usize::from(input)]);
        wires.push(std::array::from_fn(|word| gate.apply([a[word], b[word], c[word]])));
    }
    wires
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The length of a rule's list, which must decide all blocks as the rule does.
    fn checked_length(rule: Rule) -> usize {
        let gates = Gates::new(rule);
        let output = truth_tables(gates.list())[usize::from(gates.output())];
        for block in 0..512 {
            let lives = output[usize::from(block / 64)] >> (block % 64) & 1 == 1;
            assert_eq!(lives, rule.lives(block), "{rule} on {block:o}");
        }
        gates.list().len()
    }

    #[test]
    fn known_rules_get_short_lists() {
        for (rule, most) in [
            ("life", 10),
            ("highlife", 13),
            ("B1358/S0247", 13),
            ("tlife", 25),
            ("justfriends", 22),
            ("B2/S013V", 5),
            ("B2/S34H", 9),
            ("B/S", 1),
            ("B/S012345678", 1),
            ("B012345678/S", 1),
            ("B012345678/S012345678", 1),
        ] {
            let length = checked_length(rule.parse().unwrap());
            assert!(length <= most, "{rule} takes {length} gates");
        }
    }

    #[test]
    fn random_rules_of_every_family_get_short_lists() {
        for (family, most) in [
            (Family::LifeLike, 14),
            (Family::Isotropic, 44),
            (Family::VonNeumann, 6),
            (Family::Hexagonal, 10),
        ] {
            for rule in (0..40).map(|seed| Rule::random(family, seed)) {
                let length = checked_length(rule);
                assert!(length <= most, "{rule} takes {length} gates");
            }
        }
    }
}
