//! Writes worlds as RLE and as plaintext.

use std::path::Path;

use soupstat_engine::life::{Cells, GollyRule, Rect, Rule, golly_origin};
use soupstat_message::{Result, SIGNATURE, refuse};

use crate::limits;
use crate::system::disk::{self, Draft};
use crate::world::World;

const LINE_LENGTH: usize = 70;

impl World {
    /// Writes the world for Golly or [`Pattern::from_file`](crate::Pattern::from_file). The name
    /// must end in `.rle`, which keeps the rule, boundary and position, or in `.cells`. An existing
    /// file is replaced only if soupstat wrote it.
    pub fn save(&self, path: impl AsRef<Path>, rule: Rule) -> Result<()> {
        save(self, path.as_ref(), rule, None)
    }

    /// Saves the world as [`World::save`] does. An `.rle` file also records the generation.
    pub(crate) fn save_generation(
        &self,
        path: impl AsRef<Path>,
        rule: Rule,
        generation: u64,
    ) -> Result<()> {
        save(self, path.as_ref(), rule, Some(generation))
    }

    /// Fails if [`World::save`] would refuse this path. Call it before long work.
    pub fn check_save(path: impl AsRef<Path>) -> Result<()> {
        is_rle(path.as_ref()).and_then(|_| disk::refuse_if_foreign(path.as_ref()))
    }
}

fn save(world: &World, path: &Path, rule: Rule, generation: Option<u64>) -> Result<()> {
    let text = if is_rle(path)? { rle_text(world, rule, generation) } else { plaintext(world)? };
    Draft::beside_users_files(path)?.finish_with(text.as_bytes())
}

/// Whether a name asks for RLE, rather than plaintext.
fn is_rle(path: &Path) -> Result<bool> {
    match path.extension().map(|ending| ending.to_ascii_lowercase()) {
        Some(ending) if ending == "rle" || ending == "cells" => Ok(ending == "rle"),
        _ => {
            refuse!("cannot tell the format of {}; end its name in .rle or .cells", path.display())
        }
    }
}

/// The text of a whole RLE file, with its header and soupstat's signature.
pub(crate) fn rle_text(world: &World, rule: Rule, generation: Option<u64>) -> String {
    let (left, top) = golly_origin(world.grid.size);
    let Rect { x, y, width, height, .. } =
        world.cells.bounds().unwrap_or(Rect::new(left, top, 0, 0));
    let generation = generation.map_or(String::new(), |number| format!(" Gen={number}"));
    let rule = GollyRule { rule, grid: Some(world.grid) };
    format!(
        "#CXRLE Pos={},{}{generation}\n#C {SIGNATURE}\n\
         x = {width}, y = {height}, rule = {rule}\n{}",
        x - left,
        y - top,
        runs(&world.cells)
    )
}

/// Encodes cells as the body of an RLE file, starting at the corner of their bounding box.
pub(super) fn runs(cells: &Cells) -> String {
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

/// The text of a `.cells` file. A bounded world is written whole, so the cells keep their position.
fn plaintext(world: &World) -> Result<String> {
    let view @ Rect { width, height, .. } = world.bounds();
    let bytes = (u64::from(width) + 1) * u64::from(height);
    if bytes > limits::FILE_BYTES - 100 || width.max(height) > limits::SIDE {
        refuse!("{width}x{height} cells are too many for a .cells file; save them as .rle");
    }
    let mut text = format!("!{SIGNATURE}\n");
    for y in view.rows() {
        text.extend(world.row(view, y).map(|alive| if alive { 'O' } else { '.' }).chain(['\n']));
    }
    Ok(text)
}
