//! Converts worlds to and from the layout of `numpy.packbits(bitorder="little")`: row by row, with
//! the cell at x = 8j + i in bit i of byte j.

use std::path::Path;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use soupstat_engine::life::{Cells, Rect, Size, StartingWorlds, checked_size, words_per_row};
use soupstat_message::{Explain, Result, all_with_keywords, refuse, system_error};

use super::waiting::wait_for;
use crate::files;
use crate::limits;
use crate::pattern::Pattern;
use crate::stack::Stack;

/// Packs the cells inside `window`. Each row is padded to whole 64-bit words. The padding may hold
/// cells from outside the window, and numpy drops it when it unpacks.
pub(super) fn pack(cells: &Cells, window: Rect) -> Vec<u8> {
    let (words, height) = (i64::from(window.width.div_ceil(64)), i64::from(window.height));
    let mut rows = vec![0u64; (words * height) as usize];
    for ((column, row), block) in cells.blocks() {
        let (left, top) = (64 * column - window.x, 64 * row - window.y);
        // A block straddles two columns of words, unless it is aligned with the window's left edge.
        for (place, is_second) in [(left >> 6, false), ((left >> 6) + 1, true)] {
            if !(0..words).contains(&place) || (is_second && left & 63 == 0) {
                continue;
            }
            for y in top.max(0)..(top + 64).min(height) {
                let both = u128::from(block[(y - top) as usize]) << (left & 63);
                let word = if is_second { both >> 64 } else { both };
                rows[(y * words + place) as usize] |= word as u64;
            }
        }
    }
    rows.into_iter().map(u64::to_le_bytes).collect::<Vec<_>>().into_flattened()
}

/// Copies `bytes` into a Python object. Unlike `PyBytes::new`, this raises `MemoryError` instead of
/// panicking.
pub(super) fn to_bytes<'py>(py: Python<'py>, bytes: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
    PyBytes::new_with(py, bytes.len(), |copy| {
        copy.copy_from_slice(bytes);
        Ok(())
    })
}

/// Builds a stack of starting worlds from packed rows, which may arrive in pieces of any length.
#[pyclass(module = "soupstat._lib")]
pub(super) struct StackWriter {
    size: Size,
    stack: files::StackWriter,
    /// The rows received so far of the current world.
    rows: Vec<u64>,
}

#[pymethods]
impl StackWriter {
    #[new]
    pub(super) fn new(width: u64, height: u64) -> Result<Self> {
        let size = checked_size(width, height)?;
        Ok(Self { size, stack: files::StackWriter::default(), rows: Vec::new() })
    }

    /// Appends whole rows of ⌈width/8⌉ bytes each.
    pub(super) fn add(&mut self, rows: &[u8]) -> Result<()> {
        let world_words = words_per_row(self.size) * self.size.height() as usize;
        for row in rows.chunks_exact(self.size.width().div_ceil(8) as usize) {
            let (words, rest) = row.as_chunks();
            self.rows.extend(words.iter().copied().map(u64::from_le_bytes));
            if !rest.is_empty() {
                self.rows.push(rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)));
            }
            if self.rows.len() == world_words {
                self.stack.add(self.size, &self.rows)?;
                self.rows.clear();
            }
        }
        Ok(())
    }
}

impl StackWriter {
    pub(super) fn finish(&mut self) -> Result<Stack> {
        std::mem::take(&mut self.stack).finish()
    }
}

/// Packs all worlds of a stack, in the form that [`StackWriter::add`] takes.
pub(super) fn rows_of(stack: &Stack) -> Result<Vec<u8>> {
    let row_bytes = stack.size.width().div_ceil(8) as usize;
    let mut rows = Vec::new();
    let bytes = stack.count as usize * stack.size.height() as usize * row_bytes;
    if rows.try_reserve_exact(bytes).is_err() {
        return Err(system_error("the starting worlds do not fit in memory").for_lack_of_memory());
    }
    for index in 0..stack.count {
        for row in stack.world(index)?.chunks(words_per_row(stack.size)) {
            rows.extend(row.iter().flat_map(|word| word.to_le_bytes()).take(row_bytes));
        }
    }
    Ok(rows)
}

/// Looks up a pattern. Returns the width and the packed rows of its bounding box, and any notes on
/// how it was read.
#[pyfunction]
pub(super) fn pattern(
    py: Python<'_>,
    name: String,
) -> PyResult<(u32, Bound<'_, PyBytes>, Vec<String>)> {
    let (width, rows, notes) = wait_for(py, move |_| {
        let pattern = Pattern::find(&name, Path::new(""))?;
        let all = pattern.size.rect();
        if pattern.cells.bounds().is_some_and(|cells| !all.encloses(cells)) {
            refuse!(
                "{name} is too large for an array, whose sides can be at most {} cells",
                limits::SIDE
            );
        }
        Ok((all.width, pack(&pattern.cells, all), all_with_keywords(pattern.notes.messages())))
    })?;
    Ok((width, to_bytes(py, &rows)?, notes))
}
