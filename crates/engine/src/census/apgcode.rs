//! Encodes objects as Catagolue, the online census of Life, does: a prefix for the type, and the
//! cells in extended Wechsler format, which `decode` describes.

use super::shape::Patch;

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
/// The largest bounding box of a phase that lifelib encodes, including a border of one cell.
const MAX_AREA: u64 = 40_000;
/// The most characters that lifelib allows for a phase. An object with no phase within this limit
/// and [`MAX_AREA`] gets a code that only tells its type, such as `ov_s1234`.
const MAX_LENGTH: usize = 1280;
/// The most empty columns that one `y` stands for.
const LONGEST_GAP: usize = 39;

/// Finds an object's code. It is the shortest spelling among all phases and orientations, and ties
/// go to the first in alphabetical order.
pub(super) struct Encoder {
    kind: String,
    best: Option<String>,
}

impl Encoder {
    pub(super) fn new(period: u32, moves: bool, population: u64) -> Self {
        let kind = match period {
            _ if moves => format!("q{period}"),
            1 => format!("s{population}"),
            _ => format!("p{period}"),
        };
        Self { kind, best: None }
    }

    pub(super) fn add_phase(&mut self, phase: &Patch) {
        let bounds = phase.bounds();
        if (u64::from(bounds.width) + 2) * (u64::from(bounds.height) + 2) > MAX_AREA {
            return;
        }
        for orientation in 0..8 {
            let text = wechsler(phase, orientation);
            let is_better = match &self.best {
                Some(best) => (text.len(), &text) < (best.len(), best),
                None => text.len() <= MAX_LENGTH,
            };
            if is_better {
                self.best = Some(text);
            }
        }
    }

    pub(super) fn finish(self) -> String {
        match self.best {
            Some(cells) => format!("x{}_{cells}", self.kind),
            None => format!("ov_{}", self.kind),
        }
    }
}

/// Spells a phase in extended Wechsler format, which the module `decode` describes. Bit 0 of
/// `orientation` mirrors left and right, bit 1 mirrors top and bottom, and bit 2 swaps x and y.
fn wechsler(phase: &Patch, orientation: u8) -> String {
    let bounds = phase.bounds();
    let (width, height) = (bounds.width as usize, bounds.height as usize);
    let swaps = orientation & 4 != 0;
    let (columns, rows) = if swaps { (height, width) } else { (width, height) };
    let mut strips = vec![0u8; columns * rows.div_ceil(5)];
    for (x, y) in phase.points() {
        let (x, y) = ((x - bounds.x) as usize, (y - bounds.y) as usize);
        let x = if orientation & 1 == 0 { x } else { width - 1 - x };
        let y = if orientation & 2 == 0 { y } else { height - 1 - y };
        let (column, row) = if swaps { (y, x) } else { (x, y) };
        strips[row / 5 * columns + column] |= 1 << (row % 5);
    }

    let mut text = String::new();
    for (index, strip) in strips.chunks(columns).enumerate() {
        if index > 0 {
            text.push('z');
        }
        let mut gap = 0;
        for &column in strip {
            if column == 0 {
                gap += 1;
            } else {
                spell_gap(&mut text, gap);
                text.push(DIGITS[usize::from(column)].into());
                gap = 0;
            }
        }
    }
    text
}

fn spell_gap(text: &mut String, mut gap: usize) {
    while gap >= 4 {
        let length = gap.min(LONGEST_GAP);
        text.extend(['y', DIGITS[length - 4].into()]);
        gap -= length;
    }
    text.push_str(["", "0", "w", "x"][gap]);
}
