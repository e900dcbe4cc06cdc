//! Finds the boxes that lie near each other, without trying every pair.
//!
//! The world is cut into bands of rows. A box is listed in each band that it reaches, and a band
//! is swept from left to right.

use soupstat_message::Result;

use super::effort::Effort;
use crate::life::{Boundary, Grid, Rect};

/// A band has 2⁶ rows.
const BAND_BITS: u32 = 6;

/// A box as one band lists it. The gap is added to its right and below it, so that boxes that are
/// near each other overlap.
#[derive(Clone, Copy)]
struct BandedBox {
    band: i32,
    left: i32,
    right: i32,
    top: i32,
    bottom: i32,
    number: u32,
}

impl BandedBox {
    /// A key that sorts by band, and within a band from left to right.
    fn sweep_order(&self) -> i64 {
        (i64::from(self.band) << 32) + i64::from(self.left)
    }
}

/// Calls `visit` with the indices of each two boxes that are at most `gap` apart. A pair may be
/// visited more than once.
pub(super) fn pairs(
    boxes: impl Iterator<Item = (usize, Rect)>,
    gap: i64,
    grid: Grid,
    effort: &Effort,
    mut visit: impl FnMut(usize, usize),
) -> Result<()> {
    let mut banded = Vec::with_capacity(boxes.size_hint().1.unwrap_or(0) * 5 / 4);
    for (number, rect) in boxes {
        list(&mut banded, number as u32, rect, gap, grid);
        effort.add(1)?;
    }
    banded.sort_unstable_by_key(BandedBox::sweep_order);
    for (index, a) in banded.iter().enumerate() {
        let mut tried = 1;
        for b in banded[index + 1..].iter().take_while(|b| b.band == a.band && b.left <= a.right) {
            if a.top.max(b.top) <= a.bottom.min(b.bottom) && a.number != b.number {
                visit(a.number as usize, b.number as usize);
            }
            tried += 1;
        }
        effort.add(tried)?;
    }
    Ok(())
}

/// Lists a box in each band that it reaches. On a torus, a box that reaches past the seam is also
/// listed one width to the left, or one height up.
fn list(banded: &mut Vec<BandedBox>, number: u32, rect: Rect, gap: i64, grid: Grid) {
    let width = i64::from(rect.width) - 1 + gap;
    let height = i64::from(rect.height) - 1 + gap;
    // The limits of the plane keep every position within 32 bits.
    let mut push = |x: i64, y: i64| {
        let [left, right, top, bottom] = [x, x + width, y, y + height].map(|side| side as i32);
        for band in top >> BAND_BITS..(bottom >> BAND_BITS) + 1 {
            banded.push(BandedBox { band, left, right, top, bottom, number });
        }
    };
    if grid.boundary != Boundary::Torus {
        return push(rect.x, rect.y);
    }
    let starts = |start: i64, length: i64, side: i64| {
        let start = start.rem_euclid(side);
        [start, start - side].into_iter().filter(move |start| start + length >= 0)
    };
    for x in starts(rect.x, width, grid.size.width.into()) {
        for y in starts(rect.y, height, grid.size.height.into()) {
            push(x, y);
        }
    }
}
