//! Writes worlds as RLE and as plaintext.

use soupstat_engine::life::{Cells, GollyRule, Grid, Rect, Rule, golly_origin};
use soupstat_engine::limits;
use soupstat_message::{Result, SIGNATURE, refuse};

use crate::bytes::FILE_BYTES;

const LINE_LENGTH: usize = 70;

/// The text of a whole RLE file, with its header and soupstat's signature.
pub fn rle_text(cells: &Cells, grid: Grid, rule: Rule, generation: Option<u64>) -> String {
    let (left, top) = golly_origin(grid.size);
    let Rect { x, y, width, height, .. } = cells.bounds().unwrap_or(Rect::new(left, top, 0, 0));
    let generation = generation.map_or(String::new(), |number| format!(" Gen={number}"));
    let rule = GollyRule { rule, grid: Some(grid) };
    format!(
        "#CXRLE Pos={},{}{generation}\n#C {SIGNATURE}\n\
         x = {width}, y = {height}, rule = {rule}\n{}",
        x - left,
        y - top,
        rle_runs(cells)
    )
}

/// Encodes cells as the body of an RLE file, starting at the corner of their bounding box.
pub fn rle_runs(cells: &Cells) -> String {
    let mut writer = RunWriter::default();
    let (left, top) = cells.bounds().map_or((0, 0), |bounds| (bounds.x, bounds.y));
    // The last `alive` live cells are not yet written, and end just before (x, y).
    let (mut x, mut y) = (left, top);
    let mut alive = 0;
    for ((mut start, row), mut word) in cells.words() {
        while word != 0 {
            let dead = word.trailing_zeros();
            let length = (word >> dead).trailing_ones();
            start += i64::from(dead);
            if (start, row) != (x, y) {
                writer.put(alive, 'o');
                writer.put(row - y, '$');
                writer.put(start - if row == y { x } else { left }, 'b');
                alive = 0;
            }
            alive += i64::from(length);
            start += i64::from(length);
            (x, y) = (start, row);
            word = word.unbounded_shr(dead + length);
        }
    }
    writer.put(alive, 'o');
    writer.put(1, '!');
    writer.text + "\n"
}

#[derive(Default)]
struct RunWriter {
    text: String,
    line_start: usize,
}

impl RunWriter {
    fn put(&mut self, count: i64, tag: char) {
        let mut buffer = itoa::Buffer::new();
        let digits = match count {
            0 => return,
            1 => "",
            _ => buffer.format(count),
        };
        if self.text.len() + digits.len() + 1 - self.line_start > LINE_LENGTH {
            self.text.push('\n');
            self.line_start = self.text.len();
        }
        self.text.push_str(digits);
        self.text.push(tag);
    }
}

/// The text of a `.cells` file. All of `view` is written, so the cells keep their position in it.
pub fn plaintext(cells: &Cells, view: Rect) -> Result<String> {
    let Rect { width, height, .. } = view;
    let bytes = (u64::from(width) + 1) * u64::from(height);
    if bytes > FILE_BYTES - 100 || width.max(height) > limits::SIDE {
        refuse!("{width}x{height} cells are too many for a .cells file; save them as .rle");
    }
    let mut text = format!("!{SIGNATURE}\n");
    for y in view.rows() {
        let words = view.columns().step_by(64).map(|x| cells.word((x, y)));
        let bits = words.flat_map(|word| (0..64).map(move |bit| word >> bit & 1));
        text.extend(bits.take(width as usize).map(|bit| if bit == 1 { 'O' } else { '.' }));
        text.push('\n');
    }
    Ok(text)
}
