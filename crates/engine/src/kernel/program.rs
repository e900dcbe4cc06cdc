//! Turns a rule's list of gates into instructions for the interpreter.
//!
//! A gate may have any of 256 tables, but the interpreter has a loop for only 41 operations. Two
//! changes make that enough. A wire that is 1 in empty space is stored inverted, so that every gate
//! makes 0 of three zeros. And a gate's inputs may be given in any order.
//!
//! The gates that a fused loop can replace are then dropped, and each remaining wire gets a slot in
//! the interpreter's memory.

use std::sync::{Arc, Mutex};

use super::fused::{FusedLoop, RESULTS};
use super::operations::{INVERT, TABLES};
use crate::gates::{CELLS, Gate, Gates, truth_tables};
use crate::life::Rule;
use crate::vector::{OneLane, Vector};

/// The most rows that the interpreter steps at once (a pass). With more, the wires would not fit in
/// the fastest cache.
pub(crate) const MOST_ROWS: usize = 36;
/// The number of places at which a wire may start. It is a power of two, so that a mask can stand
/// in for a check of bounds.
pub(super) const PLACES: usize = 2048;
/// The vectors of one wire, with room for the two rows that a column has more than its result.
pub(super) const SLOT: usize = MOST_ROWS + 2;
/// The number of programs that are remembered, so that threads do not all compile the same rule.
const REMEMBERED: usize = 64;
/// A fused loop takes about as long as this many gates.
const GATES_OF_A_FUSED_LOOP: usize = 2;

/// How the rows of a pass lie to each other.
#[derive(Clone, Copy)]
pub(super) enum Feed {
    /// Each row lies below the one before.
    Column,
    /// Each row comes with its own rows above and below.
    Apart,
}

impl Feed {
    /// Where the cell at this row and column of the first block is kept.
    #[inline(always)]
    pub(super) const fn place(self, row: usize, column: usize) -> usize {
        match self {
            Self::Column => column * SLOT + row,
            Self::Apart => (3 * row + column) * SLOT,
        }
    }
}

/// One operation on many vectors. Its places are indices into the interpreter's memory.
#[derive(Clone, Copy)]
pub(super) struct Instruction {
    /// The operation's table, which is one of [`TABLES`].
    pub(super) table: u8,
    pub(super) inputs: [usize; 3],
    pub(super) output: usize,
}

pub(super) struct Program {
    pub(super) rule: Rule,
    /// The fused loops, which run first, each with the places of its results.
    pub(super) fused_loops: Vec<(FusedLoop, [usize; RESULTS])>,
    /// The instructions for each [`Feed`].
    pub(super) instructions: [Vec<Instruction>; 2],
    /// The place of the next generation.
    pub(super) result: usize,
}

impl Program {
    /// Compiles a rule, unless that was done recently.
    pub(super) fn of(rule: Rule) -> Arc<Self> {
        static RECENT: Mutex<Vec<Arc<Program>>> = Mutex::new(Vec::new());
        // A lock is never waited for, since a process that was forked while another thread held it
        // would wait for ever.
        let recent = || RECENT.try_lock().ok();
        let known = recent().and_then(|all| all.iter().find(|one| one.rule == rule).cloned());
        known.unwrap_or_else(|| {
            let program = Arc::new(Self::new(rule));
            if let Some(mut all) = recent() {
                all.insert(0, program.clone());
                all.truncate(REMEMBERED);
            }
            program
        })
    }

    fn new(rule: Rule) -> Self {
        let gates = operations(&Gates::new(rule));
        let (fused_loops, remaining) = fusedd(&gates);
        // Slot 0 takes the results of fused loops that nothing reads. Any other slot is used again
        // once its wire has been read for the last time, so that the wires stay in the fastest
        // cache.
        let mut needed_until = vec![usize::MAX];
        let mut places = vec![0; gates.len()];
        let mut give_place = |gate: usize, now: usize| {
            let reads = |&other: &usize| gates[other].inputs.contains(&((CELLS + gate) as u8));
            let last_read = remaining.iter().rposition(reads).map_or(usize::MAX, |last| last + 1);
            let slots = needed_until.len();
            let slot = needed_until.iter().position(|&last| last <= now).unwrap_or(slots);
            needed_until.resize(slots.max(slot + 1), 0);
            needed_until[slot] = last_read;
            assert!((CELLS + slot) * SLOT < PLACES, "128 cases need far fewer slots");
            places[gate] = (CELLS + slot) * SLOT;
            places[gate]
        };
        let unread = CELLS * SLOT;
        let with_places = |(fused, gates): (FusedLoop, Replaced)| {
            (fused, gates.map(|gate| gate.map_or(unread, |gate| give_place(gate, 0))))
        };
        let fused_loops = fused_loops.into_iter().map(with_places).collect();
        for (index, &gate) in remaining.iter().enumerate() {
            give_place(gate, index + 1);
        }

        let instructions = [Feed::Column, Feed::Apart].map(|feed| {
            let place = |wire: usize| match wire.checked_sub(CELLS) {
                None => feed.place(wire / 3, wire % 3),
                Some(gate) => places[gate],
            };
            let instruction = |&gate: &usize| Instruction {
                table: gates[gate].table,
                inputs: gates[gate].inputs.map(|input| place(input.into())),
                output: places[gate],
            };
            remaining.iter().map(instruction).collect()
        });
        Self { rule, fused_loops, instructions, result: places[gates.len() - 1] }
    }
}

/// Rewrites gates so that each has one of the interpreter's tables.
fn operations(gates: &Gates) -> Vec<Gate> {
    // Each wire's value in empty space, in all bits.
    let mut in_the_void = vec![0; CELLS];
    let mut operations = Vec::new();
    for &gate in gates.list() {
        let inverted = gate.inputs.map(|input| in_the_void[usize::from(input)]);
        let own = gate.apply(inverted);
        in_the_void.push(own);
        let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        let mut reordered = orders.into_iter().map(|order| {
            let mut values = inverted;
            for (input, column) in order.into_iter().zip([0xf0, 0xcc, 0xaa]) {
                values[input] ^= column;
            }
            Gate {
                table: (gate.apply(values) ^ own) as u8,
                inputs: order.map(|at| gate.inputs[at]),
            }
        });
        let operation = reordered.find(|gate| TABLES.contains(&gate.table));
        operations.push(operation.expect("the interpreter has each table in some order"));
    }
    if in_the_void[usize::from(gates.output())] != 0 {
        operations.push(Gate { table: INVERT, inputs: [gates.output(); 3] });
    }
    operations
}

/// For each result of a fused loop, the gate that it stands for, if any.
type Replaced = [Option<usize>; RESULTS];

/// Gives the fused loops that are worth their time, and the gates that must still be interpreted.
fn fusedd(gates: &[Gate]) -> (Vec<(FusedLoop, Replaced)>, Vec<usize>) {
    let tables = truth_tables(gates);
    let mut fused_loops = Vec::new();
    let mut remaining = needed(gates, &fused_loops);
    for fused in FusedLoop::ALL {
        let values: [_; 8] = std::array::from_fn(|word| {
            fused.compute(std::array::from_fn(|cell| OneLane::splat(tables[cell][word])))
        });
        let replaced = std::array::from_fn(|result| {
            let table = values.map(|results| results[result].lanes()[0]);
            let same = remaining.iter().copied().find(|gate| tables[CELLS + gate] == table);
            same.filter(|_| result < fused.results())
        });
        fused_loops.push((fused, replaced));
        match needed(gates, &fused_loops) {
            fewer if fewer.len() + GATES_OF_A_FUSED_LOOP < remaining.len() => remaining = fewer,
            _ => _ = fused_loops.pop(),
        }
    }
    (fused_loops, remaining)
}

/// The gates on which the last one depends, apart from those that fused loops replace.
fn needed(gates: &[Gate], fused_loops: &[(FusedLoop, Replaced)]) -> Vec<usize> {
    let mut is_read = vec![false; CELLS + gates.len()];
    is_read[CELLS + gates.len() - 1] = true;
    let mut needed = Vec::new();
    for (index, gate) in gates.iter().enumerate().rev() {
        let is_replaced = fused_loops.iter().any(|(_, replaced)| replaced.contains(&Some(index)));
        if is_read[CELLS + index] && !is_replaced {
            gate.inputs.iter().for_each(|&input| is_read[usize::from(input)] = true);
            needed.insert(0, index);
        }
    }
    needed
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Family;

    #[test]
    fn every_fused_is_used_and_together_they_halve_the_gates() {
        let known = ["tlife", "Just Friends", "B3/S23-a", "B3-i/S23", "B2c3/S2-k3"];
        let known = known.map(|rule| rule.parse().unwrap());
        let mut unused = FusedLoop::ALL.to_vec();
        let (mut gates, mut instructions) = (0, 0);
        for rule in (0..10).map(|seed| Rule::random(Family::Isotropic, seed)).chain(known) {
            let program = Program::new(rule);
            unused.retain(|&fused| program.fused_loops.iter().all(|&(used, _)| used != fused));
            gates += Gates::new(rule).list().len();
            instructions += program.instructions[0].len();
        }
        assert_eq!(unused, []);
        assert!(2 * instructions < gates, "{instructions} of {gates}");
    }
}
