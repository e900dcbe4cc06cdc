//! Netpbm's bitmaps, in which 1 is alive. After `P1` or `P4`, a width and a height, the plain form
//! has digits whose line ends mean nothing, and the raw form has eight cells to a byte.

use soupstat_engine::life::{Cells, checked_size};
use soupstat_engine::limits;
use soupstat_message::{Result, refuse};

use crate::netpbm::Netpbm;
use crate::parser::Parser;

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('#').next().unwrap_or(line).split_whitespace())
}

/// Whether a text starts like any of Netpbm's formats, including those that `read` refuses.
pub(crate) fn recognises(text: &str) -> bool {
    let mut words = words(text);
    let is_side = |word: &str| word.parse::<u32>().is_ok_and(|side| side > 0);
    words.next().is_some_and(|magic| ["P1", "P2", "P3", "P4", "P5", "P6"].contains(&magic))
        && words.next().is_some_and(is_side)
        && words.next().is_some_and(is_side)
}

pub(crate) fn read(parser: &mut Parser) -> Result<()> {
    let mut words = words(parser.text);
    if words.next() != Some("P1") {
        refuse!("this Netpbm picture is grey, coloured or damaged; save it as PBM");
    }
    let mut side = || words.next().and_then(|word| word.parse().ok()).unwrap_or(1);
    let width: usize = side();
    let height: usize = side();
    let mut count = 0;
    let mut digits = words.flat_map(|word| word.matches(|_| true));
    for y in 0..height {
        // One digit beyond the limit is enough for the parser to refuse the row.
        let row: Vec<&str> = digits.by_ref().take(width.min(limits::SIDE as usize + 1)).collect();
        parser.add_row(&row, (0, y), |parser, digit| match digit {
            "0" | "1" => Ok(digit == "1"),
            _ => Err(parser.fault(digit, format!("{digit:?} is not a cell; expected 0 or 1"))),
        })?;
        count += row.len();
        if row.len() < width {
            refuse!("the {width}x{height} picture ends after {count} cells; is the file cut off?");
        }
    }
    if let Some(digit) = digits.next() {
        let cause = format!("the picture has more than the {width}x{height} cells of its header");
        return Err(parser.fault(digit, cause));
    }
    Ok(())
}

/// Reads a raw bitmap, or returns `None` if the bytes are something else.
pub(crate) fn read_raw(bytes: &[u8]) -> Result<Option<Parser<'static>>> {
    let Some(Netpbm { kind: b'4', width, height, rest }) = Netpbm::of(bytes) else {
        return Ok(None);
    };
    let size = checked_size(width, height)?;
    let (width, row_bytes) = (width as usize, width.div_ceil(8) as usize);
    // One byte of white space ends the header, and a comment may come before it.
    let comment = match rest {
        [b'#', ..] => rest.iter().take_while(|byte| !b"\r\n".contains(byte)).count(),
        _ => 0,
    };
    let rest = rest.get(comment + 1..).unwrap_or_default();
    let Some((rows, after)) = rest.split_at_checked(row_bytes * height as usize) else {
        refuse!(
            "the {size} picture ends after {} rows; is the file cut off?",
            rest.len() / row_bytes
        );
    };
    // A header that ends in CR LF would shift all cells by a byte, so nothing may be left over then.
    let may_be_shifted = bytes[bytes.len() - rest.len() - 1..].starts_with(b"\r\n");
    if !after.trim_ascii().is_empty() || (may_be_shifted && !after.is_empty()) {
        refuse!(
            "more bytes follow the {size} picture; save each picture in a file of its own, \
             in binary mode"
        );
    }
    let mut cells = Cells::default();
    for (y, row) in (0..).zip(rows.chunks(row_bytes)) {
        for (x, eight) in (0..).step_by(64).zip(row.chunks(8)) {
            let mut word = [0; 8];
            word[..eight.len()].copy_from_slice(eight);
            // The leftmost cell is a byte's highest bit, and the bits past the width are padding.
            let inside = u64::MAX >> 64usize.saturating_sub(width - x);
            cells.insert_word((x as i64, y), u64::from_be_bytes(word).reverse_bits() & inside);
        }
    }
    Ok(Some(Parser::of_world(size, cells)))
}
