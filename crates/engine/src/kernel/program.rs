//! Turns a rule's list of gates into instructions for the interpreter.
//!
//! A gate may have any of 256 tables, but the interpreter has a loop for only 41 operations. Two
//! changes make that enough. A wire that is 1 in empty space is stored inverted, so that every gate
//! makes 0 of three zeros. And a gate's inputs may be given in any order.

use std::sync::{Arc, Mutex};

use super::interpreter::{Feed, INVERT, MOST_ROWS, TABLES};
use crate::gates::{CELLS, Gate, Gates};
use crate::life::Rule;

/// The vectors of one wire, with room for the two rows that a column has more than its result.
pub(super) const SLOT: usize = MOST_ROWS + 2;
/// The number of programs that are remembered, so that threads do not all compile the same rule.
const REMEMBERED: usize = 64;

/// One operation on many vectors. Its places are indices into the interpreter's memory.
#[derive(Clone, Copy)]
pub(super) struct Instruction {
    /// The operation's table, which is one of [`TABLES`].
    pub(super) table: u8,
    pub(super) inputs: [u16; 3],
    pub(super) output: u16,
}

pub(super) struct Program {
    pub(super) rule: Rule,
    /// The instructions for each [`Feed`]. The last one writes the result.
    pub(super) instructions: [Vec<Instruction>; 2],
    /// The number of vectors that the instructions use.
    pub(super) vectors: usize,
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
        let slots = slots(&gates);
        let instructions = [Feed::Column, Feed::Apart].map(|feed| {
            let place = |wire: usize| match wire.checked_sub(CELLS) {
                None => feed.place(wire / 3, wire % 3) as u16,
                Some(gate) => ((CELLS + slots[gate]) * SLOT) as u16,
            };
            let instruction = |(index, gate): (usize, &Gate)| Instruction {
                table: gate.table,
                inputs: gate.inputs.map(|input| place(input.into())),
                output: place(CELLS + index),
            };
            gates.iter().enumerate().map(instruction).collect()
        });
        let most_slots = slots.iter().max().map_or(0, |slot| slot + 1);
        Self { rule, instructions, vectors: (CELLS + most_slots) * SLOT }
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

/// Gives each gate a slot for its result. A slot is used again once its wire has been read for the
/// last time, so that the wires stay in the fastest cache.
fn slots(gates: &[Gate]) -> Vec<usize> {
    // For each slot, the last gate that reads it.
    let mut needed_until: Vec<usize> = Vec::new();
    let slot = |index: usize| {
        let reads = |gate: &Gate| gate.inputs.contains(&((CELLS + index) as u8));
        let slot =
            needed_until.iter().position(|&last| last <= index).unwrap_or(needed_until.len());
        needed_until.resize(needed_until.len().max(slot + 1), 0);
        needed_until[slot] = gates.iter().rposition(reads).unwrap_or(index);
        slot
    };
    (0..gates.len()).map(slot).collect()
}
