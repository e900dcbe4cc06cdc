//! A matrix as R prints it: `[,1]` above each column, `[1,]` before each row, and a wide matrix in
//! several blocks of columns.

use soupstat_message::Result;

use super::marks::Marks;
use crate::lines::content;
use crate::parser::Parser;
use crate::tokeniser::Cut;

pub(super) fn recognises(text: &str) -> bool {
    content(text).any(|line| line.starts_with("[,"))
}

pub(super) fn read(parser: &mut Parser) -> Result<()> {
    let mut marks = Marks::default();
    let mut left = 0;
    // A line that starts with `>` is a command that was copied from R's console.
    for line in content(parser.text).filter(|line| !line.starts_with('>')) {
        let (label, rest) = line.split_once(']').unwrap_or((line, &line[line.len()..]));
        match label.trim_matches(['[', ',', ' ']).parse::<u16>().map(usize::from) {
            Ok(first @ 1..) if label.starts_with("[,") => left = first - 1,
            Ok(row @ 1..) => {
                let is_alive = |parser: &Parser, field| marks.read_field(parser, field);
                parser.add_row(&Cut::Spaces.fields(rest), (left, row - 1), is_alive)?;
            }
            _ => return Err(parser.fault(line, "expected a row of an R matrix, like [1,] 0 1 0")),
        }
    }
    marks.finish(parser)
}
