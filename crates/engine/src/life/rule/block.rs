//! A cell with its eight neighbours is a block. In the code a block is a number with a bit for each
//! of its nine cells, in reading order, so each octal digit is one row.

/// The cell in the middle of a block.
pub(crate) const CELL: u16 = 0o020;
/// The other eight cells of a block.
pub(super) const NEIGHBOURS: u16 = 0o757;
