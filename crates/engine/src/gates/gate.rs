//! One gate with three inputs, and the wires that join the gates of a list.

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

/// Appends a gate to a list that does not have it yet, and gives its wire.
pub(super) fn push(gates: &mut Vec<Gate>, table: u8, inputs: [Wire; 3]) -> Wire {
    let gate = Gate { table, inputs };
    let index = gates.iter().position(|&known| known == gate).unwrap_or(gates.len());
    gates.extend((index == gates.len()).then_some(gate));
    Wire::try_from(CELLS + index).expect("128 cases need far fewer gates")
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
