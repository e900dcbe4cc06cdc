//! Netpbm's plain bitmaps: `P1`, a width, a height, and digits whose line ends mean nothing.

use soupstat_base::error::{Result, refuse};

use super::parser::Parser;

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('#').next().unwrap_or(line).split_whitespace())
}

/// Whether a text starts like any of Netpbm's formats, including those that `read` refuses.
pub(super) fn recognises(text: &str) -> bool {
    let mut words = words(text);
    let is_side = |word: &str| word.parse::<u32>().is_ok_and(|side| side > 0);
    words.next().is_some_and(|magic| ["P1", "P2", "P3", "P4", "P5", "P6"].contains(&magic))
        && words.next().is_some_and(is_side)
        && words.next().is_some_and(is_side)
}

pub(super) fn read(parser: &mut Parser) -> Result<()> {
    let mut words = words(parser.text);
    if words.next() != Some("P1") {
        refuse!("this is a grey, coloured or binary Netpbm picture; save it as plain PBM (P1)");
    }
    let mut side = || words.next().and_then(|word| word.parse().ok()).unwrap_or(1);
    let width: usize = side();
    let height: usize = side();
    let mut count = 0;
    for digit in words.flat_map(|word| word.matches(|_| true)) {
        if digit != "0" && digit != "1" {
            return Err(parser.fault(digit, format!("{digit:?} is not a cell; expected 0 or 1")));
        }
        if count / width == height {
            let cause =
                format!("the picture has more than the {width}x{height} cells of its header");
            return Err(parser.fault(digit, cause));
        }
        parser.add_cell(digit, count % width, count / width, digit == "1")?;
        count += 1;
    }
    if count / width < height {
        refuse!("the {width}x{height} picture ends after {count} cells; is the file cut off?");
    }
    Ok(())
}
