//! Catagolue's codes for objects: a prefix for the type, and the cells in extended Wechsler format.

use super::orbit::{Orbit, bounds, to_origin};
use crate::life::{Point, ones};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
/// Larger objects are only told apart by their type, as `ov_s1234`.
const MAX_SIDE: u32 = 40;

/// The code of an object: of all phases and orientations the shortest, then the first in order.
pub(super) fn encode(orbit: &Orbit) -> String {
    let kind = match orbit.period() {
        period if orbit.moves() => format!("q{period}"),
        1 => format!("s{}", orbit.phases[0].len()),
        period => format!("p{period}"),
    };
    let phases = orbit.phases[..orbit.period()].iter().filter(|phase| {
        let bounds = bounds(*phase);
        bounds.width.max(bounds.height) <= MAX_SIDE
    });
    let spellings =
        phases.flat_map(|phase| (0..8).map(|orientation| wechsler(&turned(phase, orientation))));
    match spellings.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))) {
        Some(cells) => format!("x{kind}_{cells}"),
        None => format!("ov_{kind}"),
    }
}

fn turned(cells: &[Point], orientation: u8) -> Vec<Point> {
    let turn = |&(x, y): &Point| {
        let (x, y) = if orientation & 4 == 0 { (x, y) } else { (y, x) };
        (if orientation & 1 == 0 { x } else { -x }, if orientation & 2 == 0 { y } else { -y })
    };
    to_origin(&cells.iter().map(turn).collect::<Vec<_>>()).0
}

/// Strips of five rows, joined by `z`, with a digit for each column and `w`, `x` and `y` for gaps.
fn wechsler(cells: &[Point]) -> String {
    let size = bounds(cells);
    let mut strips = vec![vec![0; size.width as usize]; size.height.div_ceil(5) as usize];
    cells.iter().for_each(|&(x, y)| strips[y as usize / 5][x as usize] |= 1 << (y % 5));
    let spell = |strip: Vec<usize>| {
        let (mut text, mut gap) = (String::new(), 0);
        for column in strip {
            if column == 0 {
                gap += 1;
                continue;
            }
            match std::mem::take(&mut gap) {
                short @ 0..4 => text.push_str(["", "0", "w", "x"][short]),
                long => text.extend(['y', char::from(DIGITS[long - 4])]),
            }
            text.push(char::from(DIGITS[column]));
        }
        text
    };
    strips.into_iter().map(spell).collect::<Vec<_>>().join("z")
}

/// The cells that a code spells; none for a code that spells no cells.
pub(crate) fn decode(code: &str) -> Option<Vec<Point>> {
    let mut digits = code.strip_prefix('x')?.split_once('_')?.1.chars();
    let (mut cells, mut x, mut top) = (Vec::new(), 0, 0);
    while let Some(digit) = digits.next() {
        match digit {
            'w' => x += 2,
            'x' => x += 3,
            'y' => x += 4 + i64::from(digits.next()?.to_digit(36)?),
            'z' => (x, top) = (0, top + 5),
            column => {
                cells.extend(ones(column.to_digit(32)?.into()).map(|y| (x, top + y as i64)));
                x += 1;
            }
        }
    }
    Some(cells)
}
