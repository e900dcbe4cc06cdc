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

mod dice;
mod facts;
mod gate;
mod search;

use self::dice::Dice;
use self::facts::Facts;
pub(crate) use self::gate::{CELLS, Gate, Wire, truth_tables};
use self::search::Search;
use crate::life::{Family, Rule};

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
        let mut dice = Dice::default();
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
