//! Life 1.05 and 1.06, as Golly reads them: blocks of rows at `#P x y`, and lines of `x y`.

use soupstat_message::Result;

use crate::lines::{is_comment, rule_after};
use crate::numbers::pair;
use crate::parser::Parser;
use crate::placement::Origin;

const ROW_MARKS: [char; 4] = ['.', '*', 'O', 'o'];

pub(crate) fn is_row(line: &str) -> bool {
    !line.is_empty() && line.chars().all(|c| ROW_MARKS.contains(&c))
}

pub(crate) fn read(parser: &mut Parser) -> Result<()> {
    parser.origin = Origin::Golly((0, 0));
    let (mut left, mut y) = (0, 0);
    let mut is_in_block = false;
    let mut follows_empty_line = false;
    let mut first_after_gap = None;
    for line in parser.text.lines().map(str::trim) {
        let corner =
            line.strip_prefix("#P").filter(|rest| !rest.trim().starts_with(char::is_alphabetic));
        if let Some(corner) = corner {
            if !corner.is_empty() {
                (left, y) = pair(parser, corner)?;
            }
            is_in_block = false;
        } else if let Some(rule) = rule_after("#R", line).or(rule_after("#r", line)) {
            parser.set_rule(rule)?;
        } else if line == "#N" {
            // In Life 1.05, `#N` selects the normal rule, which is Life.
            parser.rule = None;
        } else if line.starts_with(ROW_MARKS) {
            if is_in_block && follows_empty_line {
                first_after_gap.get_or_insert(line);
            }
            read_row(parser, line, left, y)?;
            y += 1;
            is_in_block = true;
        } else if !line.is_empty() && !is_comment(line) {
            parser.add(line, pair(parser, line)?, 1)?;
        }
        follows_empty_line = line.is_empty();
    }
    if let Some(line) = first_after_gap {
        parser.note_line(line, "follows an empty line, which as in Golly is not a dead row");
    }
    Ok(())
}

fn read_row(parser: &mut Parser, row: &str, left: i64, y: i64) -> Result<()> {
    for (x, (at, c)) in (left..).zip(row.char_indices()) {
        if !ROW_MARKS.contains(&c) {
            let cause = format!("{c:?} is not a cell; expected . (dead) or * (alive)");
            return Err(parser.fault(&row[at..], cause));
        }
        if c != '.' {
            parser.add(&row[at..], (x, y), 1)?;
        }
    }
    Ok(())
}
